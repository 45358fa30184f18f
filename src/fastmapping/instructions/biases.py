"""The definitions: when a response shows one of the three biases."""

from collections.abc import Iterator, Sequence

from fastmapping.instructions.episodes import Item
from fastmapping.instructions.grammar import Words
from fastmapping.instructions.stimuli import PRIMITIVES, answer

Lexicon = dict[str, Words]


def is_word_by_word(instruction: Words, symbols: Words, study: Sequence[Item] = PRIMITIVES) -> bool:
    """One symbol a word, with each word that was studied alone translated in its place."""
    meanings = dict(study)
    return len(symbols) == len(instruction) and all(
        meanings.get((word,), (symbol,)) == (symbol,)
        for word, symbol in zip(instruction, symbols, strict=True)
    )


def is_unreversed(instruction: Words, symbols: Words) -> bool:
    """The two arguments of kiki, each right, in the order of the input."""
    place = instruction.index("kiki")
    return symbols == answer(instruction[:place]) + answer(instruction[place + 1 :])


def is_concatenation(instruction: Words, symbols: Words, study: Sequence[Item]) -> bool:
    return symbols == tuple(symbol for word in instruction for symbol in dict(study)[word,])


def lexicons(items: Sequence[Item], known: Lexicon | None = None) -> Iterator[Lexicon]:
    """Every way to give each word a non-empty meaning such that each response concatenates them."""
    known = known or {}
    if not items:
        yield known
        return
    (words, symbols), *rest = items
    if not words:
        yield from lexicons(rest, known) if not symbols else ()
        return
    beginnings = [symbols[:length] for length in range(1, len(symbols) + 1)]
    for meaning in beginnings:
        if known.get(words[0], meaning) == meaning:
            remainder = Item(words[1:], symbols[len(meaning) :])
            yield from lexicons([remainder, *rest], known | {words[0]: meaning})


def is_exclusive(lexicon: Lexicon) -> bool:
    return len(set(lexicon.values())) == len(lexicon)


def is_one_to_one(lexicon: Lexicon) -> bool:
    return all(len(meaning) == 1 for meaning in lexicon.values())
