"""What the report calls the learners and the measures of the instruction paper."""

import pandas as pd

from fastmapping.experiment.settings import OWN, OWN_SIMULATED
from fastmapping.instructions.settings import EVEN_ODDS, TRANSFER

COMPARED = (OWN, OWN_SIMULATED, "biased", TRANSFER, "rules", "lstm", "attention")
LABELS = {
    "people": "People",
    OWN: "Your participants",
    OWN_SIMULATED: "Your simulated participants",
    "biased": "biased",
    TRANSFER: "biased, fitted to the other experiments",
    EVEN_ODDS: "biased, fitted to the other experiments, with errors at even odds a priori",
    "rules": "rules",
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
    return LABELS.get(who, who)


def beside_people(measures: pd.DataFrame) -> list[str]:
    """A lab's participants, our learners without the ablations, and then the user's learners."""
    found = list(dict.fromkeys(measures.who))
    return [who for who in COMPARED if who in found] + [who for who in found if who not in LABELS]
