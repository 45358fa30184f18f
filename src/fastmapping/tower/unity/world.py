"""The real Obstacle Tower as a `World`.

The workflow reads its names on every run, so the players' code is imported only when it is needed.
"""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from fastmapping._io.files import write_text
from fastmapping.errors import InputError
from fastmapping.tower.settings import UnitySettings
from fastmapping.tower.vocabulary import ACTION_BRANCHES, CLASSES, CONCEPTS, PLACES, VECTOR
from fastmapping.world import Case, GameBatch, World, WorldChoice, load_world

TRAINING_TOWERS, TEST_TOWERS = (0, 90_000), (90_000, 99_999)  # Unity has no other seeds


class UnityTower(World):
    """Unity's tower. `build` is the path of the player, and `unity` holds the `unity` section."""

    name = "unity"
    concepts = CONCEPTS
    classes = CLASSES
    actions = ACTION_BRANCHES
    vector = VECTOR
    places = PLACES[:2]
    frames_a_visit = 150  # Unity is slow to build a floor, and starts only at its entrance

    def __init__(
        self, build: str, dense_reward: bool = True, unity: dict[str, Any] | None = None
    ) -> None:
        self.build, self.dense_reward = Path(build), dense_reward
        self.unity = UnitySettings.model_validate(unity or {})
        self.games_at_once = self.unity.players

    @contextmanager
    def open_games(self, count: int, for_test: bool = False) -> Iterator[GameBatch]:
        from fastmapping.tower.unity.game import UnityGame

        towers = TEST_TOWERS if for_test else TRAINING_TOWERS
        with closing(UnityGame(count, self.build, self.dense_reward, self.unity, towers)) as game:
            game.launch()
            yield game

    def test_cases(self, frames_per_concept: int, seed: int) -> Iterator[Case]:
        """Always fails. `fastmapping.tower.folders` makes Unity's test set from image folders."""
        raise InputError("Unity gives no labels: set unity.images to a folder of labelled images")


def probe_player(world: WorldChoice, player: Path, machine: dict[str, Any] | None = None) -> None:
    """Start one player, and write the size of its frames to the JSON file `player`."""
    with load_world(world, machine).open_games(1) as game:
        write_text(player, json.dumps({"frame_size": game.frame_size}) + "\n")
