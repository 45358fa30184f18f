"""The shuffled tower and the test set, which must leave nothing but the concept to go by."""

import hashlib

import gymnasium
import numpy as np
import pytest
from scipy.stats import chisquare

import fastmapping.tower  # noqa: F401 (registers the environment)
from fastmapping.errors import InputError
from fastmapping.tower import art
from fastmapping.tower import state as s
from fastmapping.tower.built_in import Tower
from fastmapping.tower.game import Game
from fastmapping.tower.render import render_games
from fastmapping.tower.solver import solver_action
from fastmapping.tower.vocabulary import CLASSES, CONCEPTS

ONE = np.ones(1, bool)


def walk(colours, floor=12, steps=150):
    game = Game(1, colours=colours)
    game.start(0, np.random.default_rng(0), {"tower": 7, "floor": floor})
    for _ in range(steps):
        yield game, *game.observe()
        game.step(solver_action(game.states[0])[None], ONE)


def test_shuffling_changes_only_the_colours_of_the_painted_things():
    changed = 0
    for (game, usual, truth), (_, shuffled, same) in zip(
        walk("usual"), walk("shuffled"), strict=True
    ):
        np.testing.assert_equal([usual["vector"], truth], [shuffled["vector"], same])
        things = render_games(game.states, art.textures(), art.sprites(), 84)[1]
        differs = (usual["image"] != shuffled["image"]).any(axis=-1)
        assert np.isin(things[differs], [*s.PAINTED, s.PLATE]).all()
        changed += differs.any()
    assert changed > 100


def test_each_thing_gets_each_paint_equally_often_and_no_two_share_one():
    game, rng, dealt = Game(1, colours="shuffled"), np.random.default_rng(0), []
    for _ in range(800):
        game.start(0, rng, {"floor": "any"})
        dealt.append(game.states[0]["paints"][[*s.PAINTED]])
    assert (np.sort(dealt) == 1 + np.arange(len(art.PAINTS))).all()
    counts = [np.bincount(paints)[1:] for paints in np.transpose(dealt)]
    assert chisquare(counts, axis=1).pvalue.min() > 1e-3


def test_the_environment_takes_its_colours_by_name():
    def first_frame(**settings):
        return gymnasium.make("fastmapping/Tower-v0", **settings).reset(seed=3)[0]["image"]

    assert (first_frame() == first_frame(colours="usual")).all()
    assert (Tower().name, Tower(colours="shuffled").name) == ("tower", "tower-shuffled")
    with pytest.raises(InputError, match="'usual' or 'shuffled'"):
        first_frame(colours="grey")


@pytest.mark.parametrize(
    ("colours", "digest"), [("usual", "63b4c0ab2dbcbf60"), ("shuffled", "289e78e98d50face")]
)
def test_the_tower_is_frozen(colours, digest):
    """The usual digest is that of release 0.1.0. A change to either outdates every result."""
    frames = b"".join(seen["image"].tobytes() for f in (6, 12) for _, seen, _ in walk(colours, f))
    assert hashlib.sha256(frames).hexdigest()[:16] == digest


def test_a_negative_shows_the_other_objects_of_its_positive_or_else_one_stand_in():
    cases = [*Tower(colours="shuffled").test_cases(15, seed=1)]
    stand_ins = 0
    for positive, negative in zip(cases[::2], cases[1::2], strict=True):
        shown, instead = (
            {*np.array(CLASSES)[c.labels]} - {"no_door"} for c in (positive, negative)
        )
        assert (positive.present, negative.present, negative.share) == (True, False, 0)
        assert positive.place == negative.place
        assert shown - instead == {positive.concept}
        is_alone = shown & {*CONCEPTS} == {positive.concept}
        assert len(instead - shown) == is_alone
        assert instead - shown <= {*CONCEPTS}
        stand_ins += is_alone
    assert 0 < stand_ins < len(cases) / 2
