"""The jobs that import labelled frames from folders of images, since Unity gives no labels."""

import hashlib
import json
import re
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image, ImageOps

from fastmapping._io.images import find_images, read_image
from fastmapping._io.texts import natural_key
from fastmapping._io.writers import frame_writer, write_table
from fastmapping._runtime.progress import Progress
from fastmapping.errors import InputError
from fastmapping.tower import holdout
from fastmapping.tower.settings import TestSetSettings
from fastmapping.tower.vocabulary import CLASSES, CONCEPTS

# The classes of the authors' data set, in the order in which its folder names count them.
DOORS, ITEMS = ("level_door", "green_door", "key_door", "other_door"), ("key", "orb", "puzzle")
FOUR_NUMBERS = re.compile(r"[\[(]\s*" + r"[\s,]+".join([r"(\d+)\.?0*"] * 4) + r"\s*[\])]")
NEGATION = re.compile(r"(no[tn]?|neg(atives?)?|without|absent|false)($|[\s_-])", re.IGNORECASE)
NAMES = {name.replace("_", ""): name for name in CLASSES} | {"none": "no_door"}


def classes_named(folder: str) -> set[str] | None:
    """Return the classes that a folder's name gives, or None if it gives none.

    The name is a class, such as `Level doors`, or four numbers, such as `[2, 0, 1, 0]`. The numbers
    stand for the kind of door, the key, the orb and the puzzle.
    """
    if numbers := FOUR_NUMBERS.fullmatch(folder.strip()):
        door, *items = map(int, numbers.groups())
        if door > len(DOORS):
            raise InputError(f"the folder {folder} begins with no door kind: they are 0 to 4")
        kind = DOORS[door - 1] if door else "no_door"
        return {kind, *(name for name, count in zip(ITEMS, items, strict=True) if count)}
    name = NAMES.get(re.sub(r"[\s_-]", "", folder.lower()).removesuffix("s"))
    return {name} if name else None


def read_labels(folder: Path, size: int) -> pd.DataFrame:
    """Return a row for each distinct picture, with its file, thumbnail and folders' classes.

    The rows are in the order of recording, as far as the numbers in the paths tell it.
    """
    paths = sorted(find_images(folder), key=lambda path: _frame_numbers(path.relative_to(folder)))
    named = [_classes_of(path, folder) for path in paths]
    _show_folders(paths, named)
    progress = Progress(f"reading {folder}", len(paths), "images")
    files: dict[str, tuple[Path, bytes]] = {}
    shown: dict[str, set[str]] = {}
    for done, (path, classes) in enumerate(zip(paths, named, strict=True), start=1):
        frame = _frame(path, size)
        digest = hashlib.sha256(frame.tobytes()).hexdigest()
        files.setdefault(digest, (path, holdout.thumbnail(frame)))
        shown.setdefault(digest, set()).update(classes)
        progress.update(done)
    table = pd.DataFrame({c: [c in each for each in shown.values()] for c in CLASSES}, list(shown))
    has_door = table[list(DOORS)].any(axis=1)
    disputed = has_door & table["no_door"]
    for digest in table.index[disputed]:
        print(
            f"{files[digest][0]}: left out, as it is filed with a door and with none",
            file=sys.stderr,
        )
    table = table.assign(no_door=~has_door).astype(int)
    table["file"], table["thumbnail"] = zip(*files.values(), strict=True)
    return table[~disputed]


def import_test_set(
    folder: Path | None,
    player: Path,
    test_set: TestSetSettings,
    frames: Path,
    labels: Path,
    cases: Path,
    shared: bool = True,
) -> None:
    """Write the test frames, their labels, and which frames test which concept.

    The set has `frames_per_concept` frames of each concept, and up to as many that show none.
    As in the paper, no frame shows a puzzle, and all the other frames are a concept's negatives.
    `shared` says that the classifier trains on the same folder.
    """
    size, wanted = _frame_size(player), test_set.frames_per_concept
    table, rng = read_labels(given_folder(folder), size), np.random.default_rng(test_set.seed)
    table = table[table.puzzle == 0]
    shows = table[list(CONCEPTS)] == 1
    _need(shows.sum(), wanted, f"puzzles aside, {folder} has too few different images of")
    drawn = {
        kind: holdout.draw(table.index[marked], wanted, shared, rng)
        for kind, marked in shows.assign(nothing=~shows.any(axis=1)).items()
    }
    table = table[table.index.isin(np.concatenate(list(drawn.values())))]
    _need((1 - table[list(CONCEPTS)]).sum(), wanted, f"{folder} has too few images without")
    _write(table, size, frames, labels)
    rows = [
        (concept, frame, present)
        for concept in CONCEPTS
        for frame, (digest, present) in enumerate(table[concept].items())
        if not present or digest in drawn[concept]
    ]
    write_table(cases, pd.DataFrame(rows, columns=["concept", "frame", "present"]))


def import_training_set(folder: Path | None, test_frames: Path, frames: Path, labels: Path) -> None:
    """Write the folder's pictures and labels, except test frames, neighbours and look-alikes."""
    tested = np.load(test_frames, mmap_mode="r")
    table = read_labels(given_folder(folder), tested.shape[1])
    in_test = table.index.isin([hashlib.sha256(frame).hexdigest() for frame in tested])
    apart = ~holdout.neighbours(table.file, in_test) & ~holdout.look_alikes(table.thumbnail, tested)
    print(f"{apart.sum():,} of {len(table):,} images are apart from the test set", file=sys.stderr)
    table = table[apart]
    complaint = f"beside the test frames and their neighbours, {folder} has no image of"
    _need(table[list(CONCEPTS)].sum(), 1, complaint)
    _write(table, tested.shape[1], frames, labels)


def _frame_numbers(path: Path) -> list[str | int]:
    """Return the numbers in a path like `episode 3/[2, 0, 1, 0]/step_17.png`, except a label's."""
    parts = [name for name in path.parent.parts if not classes_named(name)]
    return natural_key("/".join([*parts, path.stem]))[1::2]


def _classes_of(path: Path, root: Path) -> set[str]:
    """Return an image's classes, which exactly one of the folders above it must name."""
    found: set[str] = set()
    for name in path.parent.relative_to(root).parts:
        classes = classes_named(name)
        if found and (classes not in (None, found) or (not classes and NEGATION.match(name))):
            raise InputError(
                f"the label of {path.parent} is unclear, since {name} is inside a folder that "
                "labels it otherwise: move it out, to the folder of each concept that it shows"
            )
        found = classes or found
    if not found:
        raise InputError(
            f"{path} is in no folder that labels it. Name one {', '.join(CLASSES)}, "
            "or like [2, 0, 1, 0]"
        )
    return found


def _show_folders(paths: list[Path], named: list[set[str]]) -> None:
    labels = (", ".join(sorted(classes)) for classes in named)
    counts = Counter(zip((path.parent for path in paths), labels, strict=True))
    for (folder, label), count in sorted(counts.items()):
        print(f"{folder}: {count:,} images of {label}", file=sys.stderr)


def given_folder(folder: Path | str | None) -> Path:
    """Return the folder of labelled images, or raise InputError if none is set."""
    if folder is None:
        raise InputError("Unity gives no labels: set unity.images to a folder of labelled images")
    return Path(folder).expanduser()


def _need(counts: pd.Series, least: int, complaint: str) -> None:
    if len(short := counts[counts < least]):
        lacking = (f"{name} ({count} of {least})" for name, count in short.items())
        raise InputError(f"{complaint} {', '.join(lacking)}")


def _frame_size(player: Path) -> int:
    return json.loads(player.read_bytes())["frame_size"]


def _frame(path: Path, size: int) -> Image.Image:
    return ImageOps.fit(read_image(path), (size, size))


def _write(table: pd.DataFrame, size: int, frames: Path, labels: Path) -> None:
    with frame_writer(frames, len(table), size) as file:
        for path in table.file:
            file.write(_frame(path, size).tobytes())
    table = table.drop(columns="thumbnail")
    write_table(labels, table.reset_index(drop=True).rename_axis("frame").reset_index())
