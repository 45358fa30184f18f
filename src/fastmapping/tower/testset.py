"""The labelled test cases of the built-in tower.

A scripted player walks through one floor of each tower, and strays at random on the way. For each
concept, that floor gives at most one pair of frames. One frame shows the concept, and the other
shows not a pixel of it. They match in tower, floor and theme, and in the other objects in view.
"""

from collections.abc import Iterator

import numpy as np

from fastmapping.tower import state as s
from fastmapping.tower.game import Game
from fastmapping.tower.labels import OBJECTS
from fastmapping.tower.solver import solver_action
from fastmapping.tower.vocabulary import ACTION_SIZES, CLASSES, CONCEPTS, PLACES
from fastmapping.world import Arrays, Case

STRAY_CHANCE, LONGEST_STRAY = 0.1, 12
STEPS_BETWEEN_FRAMES = 3


def matched_cases(game: Game, frames_per_concept: int, seed: int) -> Iterator[Case]:
    """Play in a batch of one game, and yield that many pairs of frames for each concept."""
    rng = np.random.default_rng(seed)
    missing = dict.fromkeys(CONCEPTS, frames_per_concept)
    walks = 0
    while any(missing.values()):
        walk = _walk_floor(game, walks % s.FLOORS, rng)
        walks += 1
        for concept in CONCEPTS:
            matches = _matches(walk, concept)
            if not (missing[concept] and matches.any()):
                continue
            missing[concept] -= 1
            positive = rng.choice(np.flatnonzero(matches.any(axis=1)))
            negative = rng.choice(np.flatnonzero(matches[positive]))
            share = walk["visible"][:, OBJECTS.index(concept)]
            for present, step in ((True, positive), (False, negative)):
                image, place = walk["image"][step], [walk[name][step] for name in PLACES]
                yield Case(concept, present, image, place, walk["labels"][step], share[step])


def _matches(walk: Arrays, concept: str) -> np.ndarray:
    """Mark the pairs of a walk's frames that may test the concept, as [positive, negative].

    Where the concept is the only one in view, another stands in for it in the negative. An empty
    negative could be told apart by a code that only knows whether there is something to see.
    """
    others = walk["labels"][:, [CLASSES.index(name) for name in CONCEPTS if name != concept]]
    counts, puzzle = others.sum(axis=1), walk["labels"][:, CLASSES.index("puzzle")]
    is_alike = np.where(counts[:, None] > 0, (others[:, None] == others).all(axis=2), counts == 1)
    shows = walk["labels"][:, CLASSES.index(concept)]
    lacks = walk["visible"][:, OBJECTS.index(concept)] == 0
    return shows[:, None] & lacks & is_alike & (puzzle[:, None] == puzzle)


def _walk_floor(game: Game, floor: int, rng: np.random.Generator) -> Arrays:
    """Walk through one floor of a new tower. Return the observations and truth on the way."""
    game.start(0, rng, {"floor": floor})
    state, views = game.states[0], []
    straying = step = 0
    while state["floor"] == floor and state["time"] > 0:
        if step % STEPS_BETWEEN_FRAMES == 0:
            seen, truth = game.observe()
            views.append(seen | truth)
        if straying:
            straying -= 1
        elif rng.random() < STRAY_CHANCE:
            action, straying = rng.integers(ACTION_SIZES), int(rng.integers(LONGEST_STRAY))
        else:
            action = solver_action(state)
        game.step(action[None], np.ones(1, bool))
        step += 1
    return {name: np.concatenate([view[name] for view in views]) for name in views[0]}
