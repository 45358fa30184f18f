"""The built-in tower as a `World`.

The workflow reads its names on every run, so the renderer is imported only when a game is needed.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext

from fastmapping.tower.state import TEST_TOWERS, TRAINING_TOWERS
from fastmapping.tower.vocabulary import ACTION_BRANCHES, CLASSES, CONCEPTS, PLACES, VECTOR
from fastmapping.world import Case, GameBatch, World

SHUFFLED_TOWER = "tower-shuffled"  # its name as a source of results


class Tower(World):
    """Our own tower. Its arguments are the keys of the `tower` section of config.yaml."""

    concepts = CONCEPTS
    classes = CLASSES
    actions = ACTION_BRANCHES
    vector = VECTOR
    places = PLACES

    def __init__(
        self,
        frame_size: int = 84,
        light_by: str = "room",
        dense_reward: bool = True,
        colours: str = "usual",
    ) -> None:
        self.name = SHUFFLED_TOWER if colours == "shuffled" else "tower"
        self.settings, self.colours = (frame_size, light_by, dense_reward), colours

    def open_games(self, count: int, for_test: bool = False) -> AbstractContextManager[GameBatch]:
        from fastmapping.tower.game import Game

        towers = TEST_TOWERS if for_test else TRAINING_TOWERS
        return nullcontext(Game(count, *self.settings, towers, self.colours))

    def test_cases(self, frames_per_concept: int, seed: int) -> Iterator[Case]:
        from fastmapping.tower.game import Game
        from fastmapping.tower.testset import matched_cases

        game = Game(1, *self.settings, TEST_TOWERS, self.colours)
        return matched_cases(game, frames_per_concept, seed)
