"""Rewrite grammars, in the notation of episode files: `x1 kiki x2 -> [x2] [x1]`."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from fastmapping.errors import InputError

# These are the words of an instruction, or the symbols of a response.
Words: TypeAlias = tuple[str, ...]
MAX_WORDS, MAX_SYMBOLS = 100, 1000  # The longest items of SCAN have 9 words and 48 symbols.
VARIABLE = re.compile(r"[ux]\d*")  # u stands for one word, and x for one or more


def words_of(text: str) -> Words:
    return tuple(text.split())


@dataclass(frozen=True)
class Rule:
    """Rewrites an instruction that fits the pattern, as the template says."""

    pattern: Words
    template: Words  # It holds symbols, and variables in brackets that are interpreted in turn.

    @classmethod
    def parse(cls, text: str) -> "Rule":
        """Read a rule such as `u1 fep -> [u1] [u1] [u1]`, or raise an `InputError`."""
        if text.count("->") != 1:
            raise InputError(f"a rule has one ->, as in `u1 fep -> [u1] [u1]`, unlike `{text}`")
        rule = cls(*map(words_of, text.split("->")))
        variables = [part for part in rule.pattern if VARIABLE.fullmatch(part)]
        if not rule.pattern or len(rule.pattern) == len(variables) == 1:
            raise InputError(f"the rule `{rule}` needs a word, or two variables, before the ->")
        if len(set(variables)) < len(variables):
            raise InputError(f"the rule `{rule}` names a variable twice before the ->")
        for part in rule.template:
            if part.startswith("[") and part[1:-1] not in variables:
                raise InputError(f"the rule `{rule}` uses {part}, which it does not match")
        return rule

    def match(self, words: Words) -> dict[str, Words] | None:
        """Return the words that each variable stands for, or None if the pattern does not fit."""
        found = self._expression.fullmatch(" ".join(words))
        return found and {f"[{name}]": words_of(text) for name, text in found.groupdict().items()}

    @cached_property
    def _expression(self) -> re.Pattern[str]:
        # x is greedy, so a word between two x variables matches at its rightmost occurrence.
        spans = {"u": r"\S+", "x": ".+"}
        parts = [
            f"(?P<{part}>{spans[part[0]]})" if VARIABLE.fullmatch(part) else re.escape(part)
            for part in self.pattern
        ]
        return re.compile(" ".join(parts))

    def __str__(self) -> str:
        return " ".join((*self.pattern, "->", *self.template))


CONCATENATION = Rule.parse("u1 x1 -> [u1] [x1]")


@dataclass(frozen=True)
class Grammar:
    """A list of rules. The first rule that fits an instruction decides its meaning."""

    rules: tuple[Rule, ...]

    @classmethod
    def parse(cls, text: str) -> "Grammar":
        """Read a grammar that has one rule on each line."""
        return cls(tuple(Rule.parse(line) for line in text.splitlines() if line.strip()))

    def interpret(self, instruction: Words, longest: int = MAX_SYMBOLS) -> Words | None:
        """Return the symbols that an instruction means.

        The result is None if some part fits no rule, or if the meaning has more than `longest`
        symbols.
        """
        if len(instruction) > MAX_WORDS:
            raise InputError(f"an instruction has at most {MAX_WORDS} words")
        for rule in self.rules:
            if (bound := rule.match(instruction)) is not None:
                meanings = {slot: self.interpret(part, longest) for slot, part in bound.items()}
                symbols: list[str] = []
                for part in rule.template:
                    if (meaning := meanings.get(part, (part,))) is None:
                        return None
                    symbols += meaning
                return tuple(symbols) if len(symbols) <= longest else None
        return None

    def __str__(self) -> str:
        return "\n".join(map(str, self.rules))
