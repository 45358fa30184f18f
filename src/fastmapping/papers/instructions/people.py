"""The responses that Lake, Linzen and Baroni collected, put into the paper's words and colours."""

from collections.abc import Iterator
from itertools import permutations
from pathlib import Path

from fastmapping.errors import InputError
from fastmapping.instructions.episodes import Episode, Item, read_episode
from fastmapping.instructions.grammar import Words
from fastmapping.instructions.responses import Response, write_responses
from fastmapping.instructions.stimuli import (
    BIAS_TRIALS,
    COLOURS,
    CURRICULUM,
    FREE_FORM,
    STUDY,
    WORDS,
)
from fastmapping.papers.instructions.dataset import PEOPLE_DATA

FEW_SHOT_WORDS = {"1": "dax", "2": "lug", "3": "wif", "DAX": "zup"}
FEW_SHOT_WORDS |= {"thrice": "fep", "surround": "blicket", "after": "kiki"}
SYMBOLS = {"1": "RED", "2": "BLUE", "3": "GREEN", "DAX": "YELLOW"}
SYMBOLS |= {"undefined_action": "TEAL"}  # either of the two colours that no word means
SYMBOLS |= {f"c{number}": colour for number, colour in enumerate(COLOURS, 1)}
SYMBOLS |= {
    f"color:#{shade};": colour
    for shade, colour in zip(
        ("ff0000", "33cc33", "0000ff", "b7b600", "00b0b3", "ce9fcf"), COLOURS, strict=False
    )
}


def unpack_people(people: Path) -> None:
    write_responses(people, read_people(PEOPLE_DATA.fetch()))


def read_people(folder: Path) -> list[Response]:
    readers = {
        "few_shot/val_behavior": _few_shot,
        "data_behavior_probes/val": _bias_trial,
        "open_ended_all/val": _free_form,
    }
    responses = []
    for subfolder, reader in readers.items():
        for name in sorted(n for n in PEOPLE_DATA.sha256 if subfolder in n):
            found = list(reader(read_episode(folder / name), Path(name).stem))
            if not found:
                raise InputError(f"{folder / name} shows none of the paper's tasks")
            responses += found
    return responses


def _few_shot(episode: Episode, _name: str) -> Iterator[Response]:
    """Each file lists all the study items, whatever its stage."""
    if set(_renamed(episode.study, FEW_SHOT_WORDS)) == set(STUDY):
        for item in _renamed(episode.test, FEW_SHOT_WORDS):
            stage = next(stage for stage in CURRICULUM if item.instruction in stage.queries)
            yield Response(stage.name, "", *item)


def _bias_trial(episode: Episode, _name: str) -> Iterator[Response]:
    names = dict.fromkeys(episode.queries[0], "zup")
    names |= {item.instruction[0]: word for item, word in zip(episode.study, WORDS, strict=False)}
    study, test = _renamed(episode.study, names), _renamed(episode.test, names)
    shown = (study, (test[0].instruction,), _symbols(episode.pool))
    for trial in BIAS_TRIALS:
        if (trial.study, trial.queries, trial.pool) == shown:
            yield from (Response(trial.name, "", *item) for item in test)


def _free_form(episode: Episode, participant: str) -> Iterator[Response]:
    """Each participant had other words, and only one renaming gives the paper's instructions."""
    theirs, ours = (sorted(set().union(*each.queries)) for each in (episode, FREE_FORM))
    for order in permutations(ours):
        test = _renamed(episode.test, dict(zip(theirs, order, strict=True)))
        if {item.instruction for item in test} == set(FREE_FORM.queries):
            yield from (Response(FREE_FORM.name, participant, *item) for item in test)


def _renamed(items: tuple[Item, ...], names: dict[str, str]) -> tuple[Item, ...]:
    return tuple(Item(tuple(names[word] for word in words), _symbols(s)) for words, s in items)


def _symbols(symbols: Words) -> Words:
    return tuple(SYMBOLS[symbol] for symbol in symbols)
