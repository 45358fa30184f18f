"""Reads and writes episodes, which are sets of study items and queries.

There are two kinds of file. An episode file has the sections `*SUPPORT*`, `*QUERY*` and
`*GRAMMAR*`. A plain SCAN file has only lines of the form `IN: words OUT: symbols`.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from fastmapping._io.files import write_text
from fastmapping._io.texts import at_line, read_text
from fastmapping.errors import InputError
from fastmapping.instructions.grammar import MAX_SYMBOLS, MAX_WORDS, Grammar, Rule, Words, words_of

MAX_MEGABYTES = 20  # The whole of SCAN has 4 MB.
SUPPORT, QUERY, GRAMMAR = "*SUPPORT*", "*QUERY*", "*GRAMMAR*"
POOL = "allowed outputs:"
MARKER = re.compile(r"(?<!\S)(IN|OUT):", re.IGNORECASE)
Lines = list[tuple[int, str]]  # Each line comes with its number in the file.


class Item(NamedTuple):
    """An instruction with its meaning.

    Attributes:
        instruction: The words, as a tuple of strings.
        response: The symbols that they mean. It is empty for a query whose answer is not given.
    """

    instruction: Words
    response: Words = ()

    def __str__(self) -> str:
        return " ".join(("IN:", *self.instruction, "OUT:", *self.response))


@dataclass(frozen=True)
class Episode:
    """The items that a learner studies, and those on which it is tested.

    Attributes:
        study: The study items, each with its answer.
        test: The items that are asked. They may or may not have their answers.
        pool: The symbols that a response may use. It is empty if the episode does not say.
        grammar: The grammar that made the items, if it is known.
    """

    study: tuple[Item, ...]
    test: tuple[Item, ...]
    pool: Words = ()
    grammar: Grammar | None = None

    @property
    def queries(self) -> tuple[Words, ...]:
        """The instructions of the test items, without their answers."""
        return tuple(item.instruction for item in self.test)

    def __str__(self) -> str:
        lines: list[object] = [SUPPORT, *self.study, "", QUERY, *self.test, "", GRAMMAR]
        lines += self.grammar.rules if self.grammar else []
        lines += [POOL, " ".join(self.pool)] if self.pool else []
        return "".join(f"{line}\n" for line in lines)


def write_episode(path: Path, episode: Episode) -> None:
    """Write an episode file with sections.

    Args:
        path: The file to write. An existing file is replaced.
        episode: The episode to write.
    """
    write_text(path, str(episode))


def write_items(path: Path, items: Iterable[Item]) -> None:
    """Write a plain SCAN file, with one line for each item.

    Args:
        path: The file to write. An existing file is replaced.
        items: The items, in the order of their lines.
    """
    write_text(path, "".join(f"{item}\n" for item in items))


def read_items(path: Path) -> tuple[Item, ...]:
    """Read a plain SCAN file.

    Args:
        path: The file to read.

    Returns:
        Its items, in the order of their lines.

    Raises:
        InputError: The file is empty or too large, or one of its lines is not an item.
    """
    return _items(path, _lines(path))


def read_episode(path: Path) -> Episode:
    """Read an episode from either kind of file.

    In a plain SCAN file, the lines with an answer are the study items, and the others are the
    queries.

    Args:
        path: The file to read.

    Returns:
        The episode. It has a pool and a grammar only if the file gives them.

    Raises:
        InputError: The file is empty, too large or malformed. The message names any wrong line.
    """
    lines = _lines(path)
    return _with_sections(path, lines) if _has_sections(lines) else _plain(path, lines)


def read_queries(path: Path) -> tuple[Item, ...]:
    """Return the queries of an episode file, or every item of a plain SCAN file."""
    lines = _lines(path)
    return _with_sections(path, lines).test if _has_sections(lines) else _items(path, lines)


def _items(path: Path, lines: Lines) -> tuple[Item, ...]:
    items = []
    for number, line in lines:
        with at_line(path, number):
            items.append(_item(line))
    return tuple(items)


def _plain(path: Path, lines: Lines) -> Episode:
    items = _items(path, lines)
    symbols = {symbol for item in items for symbol in item.response}
    symbols -= {word for item in items if item.response for word in item.instruction}
    for (number, _), item in zip(lines, items, strict=True):
        if not item.response and (stray := symbols.intersection(item.instruction)):
            raise InputError(f"{path}, line {number}: is OUT: missing? {min(stray)} is a symbol")
    return Episode(
        tuple(item for item in items if item.response),
        tuple(item for item in items if not item.response),
    )


def _with_sections(path: Path, lines: Lines) -> Episode:
    found: dict[str, list] = {SUPPORT: [], QUERY: [], GRAMMAR: [], POOL: []}
    section = None
    for number, line in lines:
        with at_line(path, number):
            if line.upper() in found:
                section = line.upper()
            elif line.lower().startswith(POOL):
                section = POOL
                found[POOL] += words_of(line[len(POOL) :])
            elif line.startswith("*") or section is None:
                raise InputError(f"expected {SUPPORT}, {QUERY} or {GRAMMAR}, not `{line[:60]}`")
            elif section == POOL and not MARKER.search(line) and "->" not in line:
                found[POOL] += words_of(line)
            elif section in (GRAMMAR, POOL):
                found[GRAMMAR].append(Rule.parse(line))
            else:
                found[section].append(_item(line))
                if section == SUPPORT and not found[SUPPORT][-1].response:
                    raise InputError("a study item needs its answer after OUT:")
    return Episode(
        tuple(found[SUPPORT]),
        tuple(found[QUERY]),
        tuple(dict.fromkeys(found[POOL])),
        Grammar(tuple(found[GRAMMAR])) if found[GRAMMAR] else None,
    )


def _has_sections(lines: Lines) -> bool:
    return any(line.upper() in (SUPPORT, QUERY, GRAMMAR) for _, line in lines)


def _lines(path: Path) -> Lines:
    """Return the lines that are not blank, each with its number."""
    text = read_text(path, MAX_MEGABYTES)
    lines = [
        (n, " ".join(line.split())) for n, line in enumerate(text.split("\n"), 1) if line.strip()
    ]
    if not lines:
        raise InputError(f"{path} is empty")
    return lines


def _item(line: str) -> Item:
    before, *parts = MARKER.split(line)
    if before or [marker.upper() for marker in parts[::2]] not in (["IN"], ["IN", "OUT"]):
        raise InputError(f"expected `IN: words OUT: symbols`, not `{line[:60]}`")
    item = Item(*map(words_of, parts[1::2]))
    if not item.instruction:
        raise InputError("there is no instruction after IN:")
    # Such a word is a mistyped marker. If we accepted it, the answer would become part of the
    # instruction.
    if damaged := [w for w in item.instruction if "OUT:" in w.upper() or w in ("OUT", "->")]:
        raise InputError(f"write ` OUT: ` before the answer, not `{damaged[0]}`")
    if len(item.instruction) > MAX_WORDS or len(item.response) > MAX_SYMBOLS:
        raise InputError(f"an item has at most {MAX_WORDS} words and {MAX_SYMBOLS:,} symbols")
    return item
