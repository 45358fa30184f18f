"""How a run's settings differ from the paper's, which are those of the `paper` preset."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from fastmapping.config import Config, merge

# By section of the config: what it is called, and why a preset changes it.
REASONS = {
    "tower": ("Frames", "Frames of 84 pixels cost a quarter as much."),
    "network": ("Input", "Contrast input removes a room's tint. Every network gets it."),
    "agent_steps": ("Agent training steps", "The paper's budget takes days."),
    "ppo": ("PPO", "Tuned to learn within minutes, on other seeds and towers than are reported."),
    "curiosity": ("Curiosity", "The paper's text and its released model differ in the reward."),
    "collect": (
        "Training frames",
        "Starting in any room shows what lies behind locks and puzzles.",
    ),
    "autoencoder": ("Autoencoder", "Fewer epochs, at a higher rate."),
    "classifier": ("Classifier", "Fewer epochs, at a higher rate."),
    "test_set": ("Test set", "A smaller set is quicker."),
    "test_run": ("Test run", "A shorter run is quicker."),
    "concepts": ("Read-out", "Chosen for this run."),
    "protocol": ("Protocol", "Holding the examples out of the test is the stricter measure."),
    "projection": ("t-SNE", "Fewer frames are quicker."),
    "rnn": ("Networks", "The paper's training takes half an hour; the extended preset has it."),
}
# The paper gives no value for these, so the `paper` preset's is our choice.
UNSTATED = {"ppo.worlds", "ppo.steps_per_update", "ppo.value_weight", "classifier.learning_rate"}
UNSTATED |= {"curiosity.strength", "tower.dense_reward"}
# Figures that only some sections shape; every section shapes the others.
_AGENT = {"tower", "network", "agent_steps", "ppo", "curiosity"}
_READOUT = _AGENT | {"test_set", "concepts", "protocol"}
SECTIONS_OF_FIGURE = {
    "parameters": _READOUT,
    "extraction": _READOUT,
    "detection": _READOUT,
    "tsne": _AGENT | {"test_run", "projection"},
    "reconstructions": {"tower", "network", "collect", "autoencoder"},
    "views": {"tower"},
    "contact-sheet": {"tower", "test_set"},
    "film": _AGENT,
}


@dataclass(frozen=True)
class Departure:
    section: str
    key: str
    ours: Any
    paper: Any

    @property
    def origin(self) -> str:
        return "paper preset" if f"{self.section}.{self.key}" in UNSTATED else "paper"

    def affects(self, source: str, figure: str) -> bool:
        if self.section not in SECTIONS_OF_FIGURE.get(figure, set(REASONS) - {"projection"}):
            return False
        if self.section == "protocol":
            return (self.key == "published") == (source == "published")
        return source != "published" or self.section == "concepts"


def find_departures(config: Config, paper_preset: Mapping[str, Any]) -> list[Departure]:
    ours = config.model_dump()
    paper = merge(ours, paper_preset)
    return [
        Departure(section, key, value, paper[section][key])
        for section in REASONS
        for key, value in ours[section].items()
        if value != paper[section][key] and (section, key) != ("agent_steps", "explorer")
    ]
