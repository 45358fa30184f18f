"""The job that writes a world's labelled test set."""

from itertools import chain
from pathlib import Path

import pandas as pd

from fastmapping._io.writers import frame_writer, write_table
from fastmapping._runtime.progress import Progress
from fastmapping.errors import InputError
from fastmapping.world import WorldChoice, load_world


def build_test_set(
    world: WorldChoice, frames_per_concept: int, seed: int, frames: Path, labels: Path, cases: Path
) -> None:
    """Write the test frames, each frame's labels, and which frames test which concept.

    Each concept gets `frames_per_concept` frames that show it, and as many that do not.
    """
    source = load_world(world)
    count = 2 * len(source.concepts) * frames_per_concept
    progress = Progress("test set", count, "frames")
    supply = iter(source.test_cases(frames_per_concept, seed))
    if (first := next(supply, None)) is None:
        raise InputError(f"the world {source.name} gave no test cases")
    label_rows, case_rows = [], []
    with frame_writer(frames, count, len(first.image)) as file:
        for frame, case in enumerate(chain([first], supply)):
            file.write(case.image.tobytes())
            case_rows.append((case.concept, frame, int(case.present), case.share))
            label_rows.append((*case.place, *map(int, case.labels)))
            progress.update(frame + 1)
        if len(case_rows) != count:
            raise InputError(f"the world {source.name} gave {len(case_rows)} cases, not {count}")
    write_table(labels, pd.DataFrame(label_rows, columns=[*source.places, *source.classes]))
    table = pd.DataFrame(case_rows, columns=["concept", "frame", "present", "share"])
    write_table(cases, table.dropna(axis="columns", how="all"))  # not every world knows the share
