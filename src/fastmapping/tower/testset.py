"""The labelled test set, from towers that no training sees.

A scripted player walks one floor of each tower, straying at random. For each concept that floor
gives at most one pair of frames: one shows the concept, and one shows another concept and not a
pixel of this one. So negatives match positives in tower, floor and theme.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from fastmapping._io.writers import frame_writer, write_table
from fastmapping._runtime.progress import Progress
from fastmapping.names import ACTION_SIZES, CLASSES, CONCEPTS
from fastmapping.tower import world as w
from fastmapping.tower.game import Arrays, Game
from fastmapping.tower.labels import OBJECTS
from fastmapping.tower.settings import TestSetSettings, TowerSettings
from fastmapping.tower.solver import solver_action

STRAY_CHANCE, LONGEST_STRAY = 0.1, 12
STEPS_BETWEEN_FRAMES = 3


def build_test_set(
    tower: TowerSettings, test_set: TestSetSettings, frames: Path, labels: Path, cases: Path
) -> None:
    """Write the frames, each frame's labels, and which frames test which concept."""
    count = 2 * len(CONCEPTS) * test_set.frames_per_concept
    progress = Progress("test set", count, "frames")
    frame_rows, case_rows = [], []
    with frame_writer(frames, count, tower.frame_size) as file:
        for frame, (concept, present, view) in enumerate(_cases(tower, test_set)):
            file.write(view["image"].tobytes())
            case_rows.append((concept, frame, present, view["visible"][OBJECTS.index(concept)]))
            frame_rows.append((*(view[name] for name in Game.places), *view["labels"].astype(int)))
            progress.update(frame + 1)
    write_table(labels, pd.DataFrame(frame_rows, columns=[*Game.places, *CLASSES]))
    write_table(cases, pd.DataFrame(case_rows, columns=["concept", "frame", "present", "share"]))


def _cases(tower: TowerSettings, test_set: TestSetSettings) -> Iterator[tuple[str, int, Arrays]]:
    """Each frame's concept, whether it is present, and what the frame shows."""
    rng = np.random.default_rng(test_set.seed)
    game = Game(1, towers=w.TEST_TOWERS, **tower.of_built_in())
    missing = dict.fromkeys(CONCEPTS, test_set.frames_per_concept)
    walks = 0
    while any(missing.values()):
        walk = _walk_floor(game, walks % w.FLOORS, rng)
        walks += 1
        shows_a_concept = walk["labels"][:, [CLASSES.index(name) for name in CONCEPTS]].any(axis=1)
        for concept in CONCEPTS:
            share = walk["visible"][:, OBJECTS.index(concept)]
            positives = np.flatnonzero(walk["labels"][:, CLASSES.index(concept)])
            negatives = np.flatnonzero((share == 0) & shows_a_concept)
            if not (missing[concept] and len(positives) and len(negatives)):
                continue
            missing[concept] -= 1
            for present, step in ((1, rng.choice(positives)), (0, rng.choice(negatives))):
                yield concept, present, {name: values[step] for name, values in walk.items()}


def _walk_floor(game: Game, floor: int, rng: np.random.Generator) -> Arrays:
    game.start(0, rng, {"floor": floor})
    world, views = game.worlds[0], []
    straying = step = 0
    while world["floor"] == floor and world["time"] > 0:
        if step % STEPS_BETWEEN_FRAMES == 0:
            seen, truth = game.observe()
            views.append(seen | truth)
        if straying:
            straying -= 1
        elif rng.random() < STRAY_CHANCE:
            action, straying = rng.integers(ACTION_SIZES), int(rng.integers(LONGEST_STRAY))
        else:
            action = solver_action(world)
        game.step(action[None], np.ones(1, bool))
        step += 1
    return {name: np.concatenate([view[name] for view in views]) for name in views[0]}
