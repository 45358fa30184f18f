"""How a run's settings differ from the paper's, which are those of the `paper` preset."""

from collections.abc import Mapping
from typing import Any

from fastmapping._runtime.settings import merged
from fastmapping.report.departures import Departure, departures_in

# For each section of the settings: what the report calls it, and why a preset changes it.
REASONS = {
    "tower": ("Frames", "Frames of 84 pixels cost a quarter as much."),
    "network": ("Input", "Contrast input removes a frame's tint. Every network gets it."),
    "agent_steps": ("Agent training steps", "The paper's budget takes days."),
    "ppo": ("PPO", "Tuned to learn within minutes, on other seeds and towers than are reported."),
    "rewarded_ppo": (
        "The rewarded agent's PPO",
        "It must climb within minutes, to collect frames.",
    ),
    "curiosity": ("Curiosity", "With the raw vector, every reward is clipped in our tower."),
    "both_rewards": ("Curiosity beside the game's reward", "Chosen for this run."),
    "collect": (
        "Training frames",
        "In the tower, starting in any room shows what lies behind locks and puzzles.",
    ),
    "autoencoder": ("Autoencoder", "Fewer epochs, at a higher rate."),
    "classifier": ("Classifier", "Fewer epochs, at a higher rate."),
    "test_set": ("Test set", "A smaller set is quicker."),
    "test_run": ("Test run", "A shorter run is quicker."),
    "concepts": ("Read-out", "Chosen for this run."),
    "protocol": ("Protocol", "Holding the examples out of the test is the stricter measure."),
    "projection": ("t-SNE", "Fewer frames are quicker."),
}
AGENTS = ("curious", "rewarded")
# The paper gives no value for these, so the `paper` preset's is our choice.
UNSTATED = {"ppo.worlds", "ppo.steps_per_update", "ppo.value_weight", "classifier.learning_rate"}
UNSTATED |= {"tower.dense_reward"}
# Only these sections shape these figures. Every section shapes the other figures.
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


def find_departures(config: Mapping[str, Any], paper_preset: Mapping[str, Any]) -> list[Departure]:
    """The run's departures. The explorer is ours alone, so its steps are none."""
    sections = [name for name in REASONS if name != "tower" or config["world"] == "tower"]
    ppo, collectors = (merged(config["ppo"], config["agent_ppo"].get(e) or {}) for e in AGENTS)
    collectors = {key: value for key, value in collectors.items() if value != ppo[key]}
    ours = {**config, "ppo": ppo, "rewarded_ppo": collectors}
    theirs = {**paper_preset, "rewarded_ppo": paper_preset["ppo"]}
    found = departures_in(sections, ours, theirs, UNSTATED)
    ignored = {("agent_steps", "explorer")}
    ignored |= set() if config["world"] == "tower" else {("collect", "start_anywhere")}
    return [each for each in found if (each.section, each.key) not in ignored]


def affects(departure: Departure, source: str, figure: str) -> bool:
    """Whether the departure shapes that figure of that source."""
    if departure.section not in SECTIONS_OF_FIGURE.get(figure, set(REASONS) - {"projection"}):
        return False
    if departure.section == "protocol":
        return (departure.key == "published") == (source == "published")
    return source != "published" or departure.section == "concepts"
