"""The names that a figure or a table gives to what it shows."""

from fastmapping._runtime.settings import Section

SOURCE_NAMES = {"published": "authors' data", "tower": "built-in tower", "unity": "Unity"}
SOURCE_NAMES |= {"tower-shuffled": "shuffled tower"}
OUR_WORLDS = ("tower", "tower-shuffled", "unity")  # which have floors, doors and keys
CONTROL_LABELS = {
    "untrained": "Untrained",
    "random-features": "Random features",
    "mean-colour": "Mean colour",
    "colour-histogram": "Colour histogram",
    "random": "Random bits",
}


class Legend(Section):
    """The concepts and the encoders of one source."""

    source: str  # as a title gives it
    concepts: list[str]  # the first is the one that is featured
    labels: dict[str, str]  # of each objective and control, in the order of a legend
    kinds: dict[str, str]  # the objective of each trained network
    agents: list[str]  # the objectives that act
    progress: str = "top floor"  # what the column `top_floor` stands for


def progress_in(world: str) -> str:
    return "top floor" if world in OUR_WORLDS else "progress"
