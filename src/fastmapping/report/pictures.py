"""Embeds a figure and the table of its values, so that the report needs no other file."""

import base64
import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image


class Picture(NamedTuple):
    stem: str
    suffix: str
    source: str
    printed_as: str


def embedded(picture: Picture, files: Mapping[str, Path]) -> dict[str, Any]:
    """Its fields, with its title and size, and with the image and the values as data URLs."""
    encoded, table = io.BytesIO(), files.get(f"{picture.stem}.csv")
    with Image.open(files[f"{picture.stem}.{picture.suffix}"]) as image:
        about = {"title": image.info.get("Title", ""), "size": image.size}
        # WebP takes a third of the size of the PNG or GIF.
        if picture.suffix == "gif":
            image.save(encoded, "WEBP", quality=30, save_all=True)
        else:
            with_palette(image).save(encoded, "WEBP", lossless=True)
    values = table.read_bytes() if table else b""
    urls = {"image": _url("image/webp", encoded.getvalue())}
    return picture._asdict() | about | urls | {"table": values and _url("text/csv", values)}


def with_palette(figure: Image.Image) -> Image.Image:
    """The figure in 256 colours, which take far less room and leave its text sharp."""
    return figure.convert("RGB").quantize(256, Image.Quantize.FASTOCTREE)


def _url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
