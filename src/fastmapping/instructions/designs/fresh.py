"""Gives a design new made-up words, which no earlier study has made public."""

from dataclasses import replace

import numpy as np

from fastmapping.instructions.designs.design import Design, Stage
from fastmapping.instructions.grammar import Grammar, Rule, Words
from fastmapping.instructions.stimuli import WORDS

# Few English words have five letters in these forms, which are easy to say.
SOUNDS = {"C": "bdfgklmnpstvz", "V": "aeiou", "N": "lmnr", "E": "aiou"}
FORMS = ("CVCEC", "CVNCE")
FEWEST_DIFFERENCES = 3  # Any two words differ in this many places, so that nobody confuses them.


def with_fresh_words(design: Design, rng: np.random.Generator) -> Design:
    """Replace every word of a design. A stage that is named after a word follows it."""
    words, colours = design.drawn_from(2)
    new = dict(zip(words, draw_words(len(words), (*WORDS, *words, *colours), rng), strict=True))

    def rename(parts: Words) -> Words:
        return tuple(new.get(part, part) for part in parts)

    rules = (Rule(rename(rule.pattern), rule.template) for rule in design.grammar.rules)
    return replace(
        design,
        words=rename(design.words),
        more_words=rename(design.more_words),
        grammar=Grammar(tuple(rules)),
        stages=tuple(
            Stage(new.get(name, name), tuple(map(rename, study)), tuple(map(rename, test)))
            for name, study, test in design.stages
        ),
    )


def draw_words(count: int, taken: Words, rng: np.random.Generator) -> Words:
    """Draw pronounceable words that are unlike each other, and unlike those that are `taken`."""
    words: list[str] = []
    while len(words) < count:
        word = "".join(rng.choice(list(SOUNDS[sound])) for sound in rng.choice(FORMS))
        if all(_differences(word, other) >= FEWEST_DIFFERENCES for other in (*taken, *words)):
            words.append(word)
    return tuple(words)


def _differences(word: str, other: str) -> int:
    same = sum(ours == theirs for ours, theirs in zip(word, other.lower(), strict=False))
    return max(len(word), len(other)) - same
