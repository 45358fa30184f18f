"""Chooses the ink that can be read on a shade."""

from PIL import ImageColor


def ink_on(shade: str) -> str:
    """Return black for a light shade such as `#f5df20`, and white for a dark one."""
    grey = ImageColor.getcolor(shade, "L")
    assert isinstance(grey, int)
    return "#000000" if grey > 140 else "#ffffff"
