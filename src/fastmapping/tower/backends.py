"""Opens the tower that the settings name: the built-in one, or Unity's."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from fastmapping._io.files import write_text
from fastmapping.tower import world
from fastmapping.tower.game import Game
from fastmapping.tower.settings import TowerSettings, UnitySettings
from fastmapping.tower.unity import game as real


@contextmanager
def open_game(
    count: int, tower: TowerSettings, unity: UnitySettings, for_test: bool = False
) -> Iterator[Game | real.UnityGame]:
    """`count` worlds. No tower that is opened `for_test` is ever trained in."""
    if tower.backend == "built-in":
        towers = world.TEST_TOWERS if for_test else world.TRAINING_TOWERS
        yield Game(count, towers=towers, **tower.of_built_in())
        return
    towers = real.TEST_TOWERS if for_test else real.TRAINING_TOWERS
    with closing(real.UnityGame(count, tower, unity, towers)) as game:
        game.launch()
        yield game


def worlds_at_once(wanted: int, tower: TowerSettings, unity: UnitySettings) -> int:
    return min(wanted, unity.players) if tower.backend == "unity" else wanted


def probe_player(tower: TowerSettings, unity: UnitySettings, player: Path) -> None:
    """Start one player, and note the size of its frames."""
    with open_game(1, tower, unity) as game:
        write_text(player, json.dumps({"frame_size": game.frame_size}) + "\n")
