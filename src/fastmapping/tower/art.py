"""Textures and sprites, drawn from shapes so that the project ships no image files.

A texel packs red, green, blue and glow into one number, low byte first. Glow is the share of its
colour that the room's light leaves alone. In a sprite, a texel of 0 is transparent.
"""

from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from fastmapping.tower import state as s

Colour = tuple[int, int, int]

TEXELS = 64
BLURS = (0.0, 1.0, 2.0, 4.0)  # one copy for each doubling of distance, to prevent flicker
GROUND, CEILING = s.THINGS, s.THINGS + 1  # two more surfaces, after those that things index
SURFACES = s.THINGS + 2
THEME_NAMES = ("sandstone", "blue tile")
KEY_SPRITE, ORB_SPRITE, STANDING, LEFT_STEP, RIGHT_STEP, JUMPING = range(6)

DOOR_COLOURS: dict[int, Colour] = {
    s.LEVEL_DOOR: (255, 190, 30),
    s.GREEN_DOOR: (50, 230, 90),
    s.KEY_DOOR: (240, 45, 45),
    s.ENTRANCE_DOOR: (175, 175, 180),
    s.PUZZLE_DOOR: (175, 85, 245),
}
GOLD, BLUE, CYAN = (255, 214, 64), (20, 110, 255), (40, 220, 220)
PAINTS = (*DOOR_COLOURS.values(), GOLD, BLUE, CYAN)  # one for each of the things in PAINTED
SLABS = ((72, 52, 38), (48, 54, 66))  # the background of a door, in each theme


@cache
def textures(shuffled: bool = False) -> np.ndarray:
    """Return the texels of every surface, indexed [theme, paint, surface, blur, texel]."""
    rng, paints = np.random.default_rng(0), _paints(shuffled)
    sheets = np.zeros((len(THEME_NAMES), len(paints), SURFACES, len(BLURS), TEXELS**2), np.uint32)
    for theme, rooms in enumerate((_sandstone(rng), _blue_tile(rng))):
        for number, paint in enumerate(paints):
            doors = {kind: _door(kind, SLABS[theme], paint) for kind in DOOR_COLOURS}
            for surface, image in (rooms | doors | _props(paint)).items():
                for level, blur in enumerate(BLURS):
                    blurred = [band.filter(ImageFilter.BoxBlur(blur)) for band in image.split()]
                    sheets[theme, number, surface, level] = _pack(Image.merge("RGBA", blurred))
    return sheets


@cache
def sprites(shuffled: bool = False) -> np.ndarray:
    """Return the texels of every sprite, indexed [paint, sprite, texel]."""
    poses = [_avatar(left, right) for left, right in ((0, 0), (9, 0), (0, 9), (10, 10))]
    return np.array([[*map(_pack, (_key(p), _orb(p), *poses))] for p in _paints(shuffled)])


def _paints(shuffled: bool) -> tuple[Colour | None, ...]:
    """List the paints in the order of their numbers. None leaves a thing in its usual colour."""
    return (None, *PAINTS) if shuffled else (None,)


def _mix(colour: Colour, grey: int, share: float) -> Colour:
    """Move a colour by that share of the way towards a grey."""
    red, green, blue = (int(each + share * (grey - each)) for each in colour)
    return red, green, blue


def _pack(image: Image.Image) -> np.ndarray:
    """Pack an image into texels, column by column, which is how the renderer reads them."""
    return np.asarray(image).view("<u4").ravel(order="F")


def _canvas(colour: Colour) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    image = Image.new("RGBA", (TEXELS, TEXELS), (*colour, 0))
    return image, ImageDraw.Draw(image)


def _masonry(
    stone: Colour, joint: Colour, size: tuple[int, int], stagger: int, rng: np.random.Generator
) -> Image.Image:
    image, pen = _canvas(joint)
    width, height = size
    for row, top in enumerate(range(0, TEXELS, height)):
        for left in range(0, TEXELS, width):
            fill = (*(np.multiply(stone, rng.uniform(0.88, 1.1))).astype(int).tolist(), 0)
            for wrap in (0, -TEXELS):
                x = left + stagger * (row % 2) + wrap
                pen.rectangle((x + 1, top + 1, x + width - 2, top + height - 1), fill)
    return image


def _sandstone(rng: np.random.Generator) -> dict[int, Image.Image]:
    wall = _masonry((186, 160, 124), (122, 102, 80), (32, 8), 16, rng)
    ImageDraw.Draw(wall).rectangle((0, 60, 63, 63), (104, 86, 68, 0))
    return {
        s.WALL: wall,
        GROUND: _masonry((138, 126, 108), (94, 84, 72), (32, 32), 0, rng),
        CEILING: _masonry((98, 78, 60), (62, 48, 38), (64, 16), 0, rng),
    }


def _blue_tile(rng: np.random.Generator) -> dict[int, Image.Image]:
    wall = _masonry((196, 196, 188), (160, 160, 156), (64, 16), 32, rng)
    pen = ImageDraw.Draw(wall)
    pen.rectangle((0, 44, 63, 63), (76, 112, 136, 0))
    for x in (16, 48):
        pen.polygon([(x - 14, 54), (x, 47), (x + 14, 54), (x, 61)], (160, 180, 186, 0))
    ground, pen = _canvas((150, 146, 140))
    pen.polygon([(0, 32), (32, 0), (63, 32), (32, 63)], (112, 116, 124, 0))
    return {
        s.WALL: wall,
        GROUND: ground,
        CEILING: _masonry((104, 112, 126), (72, 78, 92), (32, 32), 0, rng),
    }


def _door(kind: int, slab: Colour, paint: Colour | None) -> Image.Image:
    """Draw a door, with a glowing frame and the symbol of its kind."""
    image, pen = _canvas(slab)
    glow = (*(paint or DOOR_COLOURS[kind]), 200)
    pen.rectangle((1, 1, 62, 68), outline=glow, width=4)
    if kind == s.LEVEL_DOOR:
        pen.polygon([(32, 9), (52, 26), (39, 26), (39, 44), (25, 44), (25, 26), (12, 26)], glow)
    elif kind == s.GREEN_DOOR:
        pen.ellipse((13, 12, 50, 39), outline=glow, width=7)
    elif kind == s.KEY_DOOR:
        pen.ellipse((19, 9, 44, 26), outline=glow, width=5)
        for bar in ((28, 25, 35, 46), (35, 34, 45, 37), (35, 42, 45, 46)):
            pen.rectangle(bar, glow)
    elif kind == s.ENTRANCE_DOOR:
        pen.rectangle((13, 21, 50, 30), glow)
    else:
        pen.polygon([(32, 9), (52, 26), (32, 43), (12, 26)], glow)
    return image


def _props(paint: Colour | None) -> dict[int, Image.Image]:
    glow = (*(paint or DOOR_COLOURS[s.PUZZLE_DOOR]), 160)
    block, pen = _canvas(_mix(paint, 50, 0.55) if paint else (104, 70, 140))
    pen.rectangle((3, 3, 60, 60), outline=glow, width=6)
    pen.polygon([(32, 18), (46, 32), (32, 46), (18, 32)], glow)
    plate, pen = _canvas(_mix(paint, 40, 0.85) if paint else (60, 48, 74))
    pen.rectangle((0, 0, 63, 63), outline=glow, width=10)
    hurdle, pen = _canvas((200, 196, 186))
    pen.rectangle((0, 0, 31, 63), (66, 62, 60, 0))
    return {s.BLOCK: block, s.PLATE: plate, s.HURDLE: hurdle}


def _key(paint: Colour | None) -> Image.Image:
    image, pen = _canvas((0, 0, 0))
    bow = _mix(paint, 255, 0.25) if paint else (255, 228, 110)
    pen.ellipse((4, 0, 59, 29), outline=(*bow, 160), width=11)
    for bar in ((23, 26, 40, 63), (40, 39, 58, 46), (40, 54, 58, 63)):
        pen.rectangle(bar, (*(paint or GOLD), 160))
    return image


def _orb(paint: Colour | None) -> Image.Image:
    image, pen = _canvas((0, 0, 0))
    for inset in range(0, 28, 2):
        shine = inset / 28
        usual = (int(20 + 200 * shine**2), int(110 + 135 * shine), 255)
        fill = (*(_mix(paint, 255, 0.85 * shine**2) if paint else usual), 160)
        pen.ellipse((inset * 0.8, inset * 0.7, 63 - inset * 1.2, 63 - inset * 1.3), fill)
    return image


def _avatar(left_lift: int, right_lift: int) -> Image.Image:
    """Draw the avatar from behind, with each foot lifted by the given number of texels."""
    image, pen = _canvas((0, 0, 0))
    for x, lift, swing in ((17, left_lift, right_lift), (34, right_lift, left_lift)):
        pen.rectangle((x, 38, x + 12, 63 - lift), (58, 56, 72, 0))
        pen.rectangle((x, 59 - lift, x + 12, 63 - lift), (30, 26, 26, 0))
        arm = 2 if x < 32 else 52
        pen.rounded_rectangle((arm, 18, arm + 9, 40 - swing), 3, (214, 166, 130, 0))
    pen.rounded_rectangle((11, 16, 52, 41), 6, (214, 212, 204, 0))
    pen.rounded_rectangle((19, 20, 44, 36), 4, (128, 84, 56, 0))
    pen.ellipse((18, 0, 45, 17), (60, 40, 30, 0))
    return image
