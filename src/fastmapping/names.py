"""The names that the stages share through their tables."""

CONCEPTS = ("level_door", "green_door", "key_door", "other_door", "key", "orb")
CLASSES = ("no_door", *CONCEPTS, "puzzle")  # the classifier's eight outputs
ACTION_BRANCHES = {
    "walk": ("", "forward", "back"),
    "camera": ("", "look left", "look right"),
    "jump": ("", "jump"),
    "strafe": ("", "step right", "step left"),
}
ACTION_SIZES = tuple(len(choices) for choices in ACTION_BRANCHES.values())
AGENTS = ("curious", "explorer", "rewarded", "rewarded-curious")
KINDS = (*AGENTS, "autoencoder", "classifier")  # of trained network


def kind_of(encoder: str) -> str:
    """A variant's name is its kind's and a suffix. Any other name is its own kind."""
    return max((k for k in KINDS if f"{encoder}-".startswith(f"{k}-")), key=len, default=encoder)
