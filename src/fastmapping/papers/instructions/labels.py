"""What the report calls the learners and the measures of the instruction paper."""

import pandas as pd

from fastmapping.experiment.settings import OWN, OWN_SIMULATED
from fastmapping.instructions.settings import EVEN_ODDS, FRESH, PRETRAINED, TRANSFER

COMPARED = (
    OWN,
    OWN_SIMULATED,
    "biased",
    TRANSFER,
    "rules",
    "meta",
    "meta-biased",
    "lstm",
    "attention",
)
LABELS = {
    "people": "People",
    OWN: "Your participants",
    OWN_SIMULATED: "Your simulated participants",
    "biased": "biased",
    TRANSFER: "biased, fitted to the other experiments",
    EVEN_ODDS: "biased, fitted to the other experiments, with errors at even odds a priori",
    "rules": "rules",
    "meta": "meta",
    "meta-biased": "meta-biased",
    "lstm": "Two-layer LSTM",
    "attention": "LSTM with attention",
    "biased-no-exclusivity": "biased without exclusivity",
    "biased-no-one-to-one": "biased without one-to-one",
    "biased-no-iconic": "biased without iconic concatenation",
    "biased-none": "biased with no bias",
    "uniform": "Uniform guessing",
    "true-grammar": "The true grammar",
    "other-participants": "The other participants' responses",
    "own-frequencies": "The data's own frequencies (a ceiling)",
    "networks": "Networks",
}
# What each had before it was tested. They stand in this order, with the language models last.
GIVEN = {
    "people": "A lifetime of language, and each stage's study items",
    "rules": "The family of grammars, which it searches",
    "biased": "That family, and biases and errors fitted to people's other items",
    "meta": "Training on random grammars of that family, but never the paper's",
    "meta-biased": "The same, with some errors like people's",
    "lstm": "Only the 14 study items, on which it is trained",
    "attention": "Only the 14 study items, on which it is trained",
    PRETRAINED: "Pretraining on text, and the study items in its prompt",
}
BIAS_MEASURES = {
    "one-to-one errors": "1: errors that are one-to-one",
    "iconic errors": "1: kiki errors that are iconic",
    "exclusivity strict": "2: exactly the unused colour",
    "concatenation": "2: concatenation",
    "conflict one-to-one": "2: one-to-one in a conflict",
    "free all three": "3: all three biases",
    "free concatenation": "3: concatenation",
    "free exclusivity": "3: of those, exclusive",
}


def label_of(who: str) -> str:
    if who.startswith(PRETRAINED):
        name = who.removeprefix(PRETRAINED)
        return name.removesuffix(FRESH) + ", with fresh words" * name.endswith(FRESH)
    return LABELS.get(who, who)


def given_to_each(measures: pd.DataFrame) -> dict[str, str]:
    """People and each kind of learner in the table, with what they had before the test."""
    found = list(dict.fromkeys(measures.who))
    models = {who: GIVEN[PRETRAINED] for who in found if who.startswith(PRETRAINED)}
    return {who: given for who, given in GIVEN.items() if who in found} | models


def compared_learners(measures: pd.DataFrame) -> list[str]:
    """One learner of each kind in the table."""
    return [who for who in given_to_each(measures) if who != "people"]


def beside_people(measures: pd.DataFrame) -> list[str]:
    """A lab's participants, our learners without the ablations, and then any others."""
    found = list(dict.fromkeys(measures.who))
    others = [who for who in found if who not in LABELS and not who.endswith(FRESH)]
    return [who for who in COMPARED if who in found] + others
