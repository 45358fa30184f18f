"""Picks the inputs that tell most about a concept, and turns each into a tile of a page."""

import base64
import io
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from PIL import Image, ImageOps

from fastmapping._io.images import eight_bit
from fastmapping.concepts.inputs import Inputs

SIDE, LONGEST_TEXT = 144, 400
MOST_PICTURED = 100  # concepts on one page

# Given a row, it returns how much the evidence falls without each word, or each cell of the image.
Sources = Callable[[int], np.ndarray]


@dataclass(frozen=True)
class Tile:
    """One input on a page. It has a picture or words."""

    name: str
    evidence: float | None
    picture: str = ""  # a data URL
    lit: str = ""  # the same picture, dark except where its evidence comes from
    words: list[tuple[str, float]] = field(default_factory=list)  # each with a weight from 0 to 1


@dataclass(frozen=True)
class Group:
    """Some tiles under one heading, out of `count` such inputs."""

    title: str
    count: int
    tiles: list[Tile]


@dataclass(frozen=True)
class Gallery:
    concept: str
    cut: float
    detected: int
    groups: list[Group]


def groups_of(
    inputs: Inputs,
    rows: np.ndarray,
    evidence: np.ndarray,
    cut: float,
    shows: np.ndarray | None,
    most: int,
    sources: Sources | None = None,
) -> list[Group]:
    """Sort the rows by what the read-out said, and by whether they show the concept if known."""
    found, missed = evidence > cut, evidence <= cut  # NaN is neither
    kinds = [("Strongest detections", found, -1), ("Just under the cut", missed, -1)]
    if shows is not None:
        kinds = [
            ("Best hits", found & shows, -1),
            ("Worst misses", missed & shows, 1),
            ("Worst false alarms", found & ~shows, -1),
        ]
    groups = []
    for title, belongs, sign in kinds:
        places = belongs.nonzero()[0]
        chosen = places[np.argsort(sign * evidence[places], kind="stable")[:most]]
        tiles = [
            tile(inputs, rows[n], evidence[n], sources(rows[n]) if sources and found[n] else None)
            for n in chosen
        ]
        groups.append(Group(title, len(places), tiles))
    return groups


def tile(
    inputs: Inputs, row: int, evidence: float | None = None, falls: np.ndarray | None = None
) -> Tile:
    name, content = inputs.names[row], inputs[row]
    weights = None if falls is None else falls.clip(0) / max(falls.max(), 1e-12)
    if isinstance(content, str):
        words = (content[:LONGEST_TEXT] + "…" * (len(content) > LONGEST_TEXT)).split()
        marks = [*([] if weights is None else weights.tolist()), *[0.0] * len(words)]
        return Tile(name, evidence, words=[*zip(words, marks, strict=False)])
    image = eight_bit(content)
    is_small = max(image.size) < SIDE / 2  # its pixels are then shown as they are
    filters = Image.Resampling.NEAREST if is_small else Image.Resampling.LANCZOS
    scale = SIDE / max(image.size)
    image = image.resize([max(round(scale * side), 1) for side in image.size], filters)
    return Tile(name, evidence, _url(image), "" if weights is None else _url(_lit(image, weights)))


def _lit(image: Image.Image, weights: np.ndarray) -> Image.Image:
    """Keep the picture's colours where the weights are high, and tint a dark copy elsewhere."""
    mask = Image.fromarray(np.uint8(255 * weights**2)).resize(image.size, Image.Resampling.BICUBIC)
    glowing = Image.blend(image, Image.new("RGB", image.size, "#ffd54a"), 0.35)
    dark = ImageOps.colorize(image.convert("L"), "#05081a", "#454b66")
    return Image.composite(glowing, dark, mask)


def _url(image: Image.Image) -> str:
    image.save(buffer := io.BytesIO(), "JPEG", quality=85, exif=b"", comment=b"")
    return f"data:image/jpeg;base64,{base64.b64encode(buffer.getvalue()).decode()}"
