"""The names of what an agent sees and does in the tower, whether ours or Unity's."""

CONCEPTS = ("level_door", "green_door", "key_door", "other_door", "key", "orb")
CLASSES = ("no_door", *CONCEPTS, "puzzle")  # the classifier's outputs
ACTION_BRANCHES = {
    "walk": ("", "forward", "back"),
    "camera": ("", "look left", "look right"),
    "jump": ("", "jump"),
    "strafe": ("", "step right", "step left"),
}
ACTION_SIZES = tuple(len(choices) for choices in ACTION_BRANCHES.values())

KEY_SLOTS = 6  # the number of keys held is one-hot, from 0 to 5
VECTOR = (*(f"{count} keys" for count in range(KEY_SLOTS)), "time", "floor")
PLACES = ("tower", "floor", "theme")  # Unity does not report the theme
