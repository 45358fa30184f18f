"""The film of `fastmapping tower watch`: each frame, with the evidence for each concept."""

from collections.abc import Iterable
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from fastmapping._io.files import atomic
from fastmapping.concepts.settings import PAPER_THRESHOLD
from fastmapping.papers.fcm.watching import Moment

SIDE, WIDTH, MARGIN, ROW = 252, 580, 14, 27  # in pixels
BAR_LEFT, BAR_WIDTH, DOT_LEFT = 350, 160, 539
MILLISECONDS = 110
INK, FAINT, TRACK, DETECTED = "#222222", "#999999", "#e8e8e8", "#0072b2"


def write_evidence_film(moments: Iterable[Moment], shots: int, gif: Path) -> None:
    # The default palette would drop the colours of small things, such as orbs.
    first, *others = (
        _draw(each, shots).quantize(128, Image.Quantize.FASTOCTREE) for each in moments
    )
    with atomic(gif) as scratch:
        first.save(
            scratch, "GIF", save_all=True, append_images=others, duration=MILLISECONDS, loop=0
        )


def _draw(moment: Moment, shots: int) -> Image.Image:
    picture = Image.new("RGB", (WIDTH, SIDE), "white")
    picture.paste(Image.fromarray(moment.frame).resize((SIDE, SIDE), Image.Resampling.NEAREST))
    pen, font, left = ImageDraw.Draw(picture), ImageFont.load_default(13), SIDE + MARGIN

    def write(x: float, y: float, text: str, colour: str = INK, anchor: str = "lm") -> None:
        pen.text((x, y), text, colour, font, anchor)

    write(left, 20, f"Floor {moment.floor}")
    write(BAR_LEFT, 20, f"Evidence, from {shots} example{'s' * (shots > 1)}")
    write(DOT_LEFT + 6, 20, "In view", anchor="mm")
    cut = BAR_LEFT + PAPER_THRESHOLD * BAR_WIDTH
    for row, (name, evidence) in enumerate(moment.evidence.items()):
        y, colour = 50 + ROW * row, DETECTED if evidence >= PAPER_THRESHOLD else FAINT
        write(left, y, name.replace("_", " ").capitalize())
        pen.rectangle((BAR_LEFT, y - 8, BAR_LEFT + BAR_WIDTH, y + 8), TRACK)
        pen.rectangle((BAR_LEFT, y - 8, BAR_LEFT + evidence * BAR_WIDTH, y + 8), colour)
        pen.line((cut, y - 11, cut, y + 11), INK)
        dot = INK if name in moment.in_view else "white"
        pen.ellipse((DOT_LEFT, y - 6, DOT_LEFT + 12, y + 6), dot, FAINT)
    write(left, SIDE - 36, "A concept is detected if its bar reaches the line.")
    write(left, SIDE - 18, "The dots are the truth, which the agent never gets.")
    return picture
