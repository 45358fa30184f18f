"""Defines when a response shows each of the three biases."""

from collections.abc import Iterator, Sequence

from fastmapping.instructions.episodes import Item
from fastmapping.instructions.grammar import Words

Lexicon = dict[str, Words]


def is_word_by_word(instruction: Words, symbols: Words, study: Sequence[Item]) -> bool:
    """Say whether a response has one symbol for each word, with known words in place.

    A word is known if it was studied alone.
    """
    meanings = dict(study)
    return len(symbols) == len(instruction) and all(
        meanings.get((word,), (symbol,)) == (symbol,)
        for word, symbol in zip(instruction, symbols, strict=True)
    )


def is_concatenation(instruction: Words, symbols: Words, study: Sequence[Item]) -> bool:
    """Say whether a response is the studied meanings of its words, in their order."""
    return symbols == tuple(symbol for word in instruction for symbol in dict(study)[word,])


def lexicons(items: Sequence[Item], known: Lexicon | None = None) -> Iterator[Lexicon]:
    """Yield every lexicon that gives all of these responses by concatenation.

    A lexicon gives each word a meaning that is not empty. `known` holds meanings that are already
    fixed.
    """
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
    """Say whether no two words share a meaning."""
    return len(set(lexicon.values())) == len(lexicon)


def is_one_to_one(lexicon: Lexicon) -> bool:
    """Say whether each word means exactly one symbol."""
    return all(len(meaning) == 1 for meaning in lexicon.values())
