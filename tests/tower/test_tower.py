"""The tower as a Gymnasium environment, and its rules."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from scipy import ndimage

import fastmapping.tower  # noqa: F401 (registers the environment)
from fastmapping.errors import InputError
from fastmapping.names import CLASSES
from fastmapping.tower import art
from fastmapping.tower import state as s
from fastmapping.tower.game import Game
from fastmapping.tower.labels import OBJECTS
from fastmapping.tower.render import render_games
from fastmapping.tower.solver import solver_action
from fastmapping.tower.vocabulary import ACTION_SIZES

TOWER = "fastmapping/Tower-v0"
STILL, FORWARD, BACK, JUMP_FORWARD = [0, 0, 0, 0], [1, 0, 0, 0], [2, 0, 0, 0], [1, 0, 1, 0]
ONE = np.ones(1, bool)


class Room:
    """One bare room, cells 1 to 6 each way, with the avatar at (3.5, 3.5) facing +x."""

    def __init__(self, **settings):
        self.game = Game(1, **settings)
        self.game.start(0, np.random.default_rng(0))
        self.state = self.game.states[0]
        self.state["cells"], self.state["room_of"] = s.WALL, 0
        self.state["cells"][1:7, 1:7] = s.NOTHING
        self.state["x"], self.state["y"], self.state["heading"] = 3.5, 3.5, 0

    def put(self, thing, x, y):
        self.state["items"][0], self.state["item_places"][0] = thing, (x, y)

    def do(self, action, times=1):
        return sum(self.game.step(np.array([action]), ONE)[0][0] for _ in range(times))

    def sees(self):
        return {
            name
            for name, on in zip(CLASSES, self.game.observe()[1]["labels"][0], strict=True)
            if on
        }

    def share(self, name):
        return self.game.observe()[1]["visible"][0, OBJECTS.index(name)]


def solve(game, rng=None, stray=0):
    """Play one floor, after `stray` random steps that cost no time. Returns the reward."""
    state, floor, reward = game.states[0], int(game.states["floor"][0]), 0
    for step in range(stray):
        if step % 6 == 0:
            action = rng.integers(ACTION_SIZES)
        if state["floor"] == floor:
            state["time"] = s.START_TIME
            game.step(action[None], ONE)
    while state["floor"] == floor:
        assert state["time"] > 0, f"out of time on floor {floor} of tower {state['tower']}"
        reward += game.step(solver_action(state)[None], ONE)[0][0]
    return reward


@pytest.mark.parametrize("size", [84, 168])
def test_passes_gymnasiums_checker(size):
    env = gymnasium.make(TOWER, frame_size=size, render_mode="rgb_array")
    check_env(env.unwrapped)
    assert env.reset(seed=0)[0]["image"].shape == (size, size, 3)
    assert env.action_space.nvec.prod() == 54


def test_a_seed_repeats_exactly_and_the_vector_env_equals_single_ones():
    actions = np.random.default_rng(0).integers(ACTION_SIZES, size=(700, 3, 4))

    def play(mode, seed):
        envs = gymnasium.make_vec(TOWER, 3, vectorization_mode=mode)
        envs.reset(seed=seed, options={"floor": "any"})
        return [envs.step(action) for action in actions]

    ours = play("vector_entry_point", 7)
    assert any(step[2].any() for step in ours[:-5]), "the run must cross an episode's end"
    assert data_equivalence(ours, play("vector_entry_point", 7), exact=True)
    assert data_equivalence(ours, play("sync", 7), exact=True)
    assert not np.array_equal(ours[0][0]["image"], play("vector_entry_point", 70)[0][0]["image"])


def reset(seed=None, mask=None, **options):
    masked = {"reset_mask": np.array(mask, bool)} if mask else {}
    return lambda envs: envs.reset(seed=seed, options=options | masked)


def steps(count):
    actions = np.random.default_rng(count).integers(ACTION_SIZES, size=(count, 3, 4))
    return lambda envs: [envs.step(action) for action in actions]


@pytest.mark.parametrize(
    ("limit", "calls"),
    [
        (None, [reset([1, None, 2]), steps(2), reset((None, 5, None)), reset()]),
        (None, [steps(3), reset(mask=[0, 1, 0]), steps(2), reset(4, [1, 0, 1], floor=7), reset()]),
        (4, [steps(11)]),
        (4, [steps(2), reset(mask=[1, 0, 0]), steps(2), reset(mask=[0, 1, 0]), steps(7)]),
        (600, [steps(602)]),
        (-1, [steps(3)]),
    ],
    ids=["seeds", "masks", "a limit", "a mask at the limit", "both ends at once", "no limit"],
)
def test_seeds_masks_and_limits_work_as_in_gymnasiums_vector_environment(limit, calls):
    def play(mode):
        envs = gymnasium.make_vec(TOWER, 3, vectorization_mode=mode, max_episode_steps=limit)
        return [call(envs) for call in (reset(0), *calls)]

    assert data_equivalence(play("vector_entry_point"), play("sync"), exact=True)


@pytest.mark.parametrize(
    "call",
    [
        reset([1, 2]),
        reset(mask=[1, 0]),
        reset(mask=[0, 0, 0]),
        lambda envs: envs.reset(options={"reset_mask": np.array([0, 1, 2])}),
    ],
)
def test_a_reset_that_gymnasium_refuses_is_refused(call):
    for mode, error in (("sync", Exception), ("vector_entry_point", InputError)):
        envs = gymnasium.make_vec(TOWER, 3, vectorization_mode=mode)
        envs.reset(seed=0)
        with pytest.raises(error, match=r"seeds|reset_mask"):
            call(envs)


def test_a_snapshot_keeps_the_steps_to_the_limit():
    first, second = (gymnasium.make_vec(TOWER, 3, max_episode_steps=5) for _ in range(2))
    first.reset(seed=0)
    steps(3)(first)
    second.restore(first.snapshot())
    assert data_equivalence(steps(6)(first), steps(6)(second), exact=True)


@pytest.mark.slow
def test_the_solver_finishes_a_thousand_floors():
    game, rng = Game(1), np.random.default_rng(0)
    for n in range(1000):
        game.start(0, rng, {"floor": n % s.FLOORS})
        assert solve(game) >= 1


@pytest.mark.slow
def test_no_wandering_makes_a_floor_unsolvable():
    game, rng = Game(1), np.random.default_rng(1)
    for n in range(60):
        game.start(0, rng, {"floor": 10 + n % 10})
        solve(game, rng, stray=1500)
        assert game.states["floor"][0] == 11 + n % 10


def test_the_top_floor_ends_the_episode():
    env = gymnasium.make(TOWER).unwrapped
    env.reset(seed=0, options={"floor": s.FLOORS - 1})
    ended = False
    while not ended:
        observation, reward, ended, _, truth = env.step(solver_action(env.game.states[0]))
    assert (reward, truth["floor"]) == (1, s.FLOORS)
    assert observation in env.observation_space


@pytest.mark.parametrize(
    ("floor", "rooms"), [(0, 1), (1, 2), (2, 3), (4, 3), (5, 5), (9, 5), (10, 6)]
)
def test_floors_grow_as_obstacle_towers_do(floor, rooms):
    game, rng = Game(1), np.random.default_rng(floor)
    for _ in range(20):
        game.start(0, rng, {"floor": floor})
        state = game.states[0]
        doors = np.bincount(state["cells"].ravel(), minlength=s.THINGS)
        assert ndimage.label(state["cells"] == s.NOTHING)[1] == rooms
        assert doors[s.LEVEL_DOOR] == doors[s.ENTRANCE_DOOR] == 1
        assert doors[s.KEY_DOOR] == (state["items"] == s.KEY).sum() == (floor >= 5)
        assert doors[s.PUZZLE_DOOR] == state["theme"] == (floor >= 10)
        assert (s.ORB in state["items"]) == (floor >= 2)


@pytest.mark.parametrize(("light_by", "lights"), [("room", 6), ("floor", 1)])
def test_light_varies_by_room_or_by_floor(light_by, lights):
    game = Game(1, light_by=light_by)
    game.start(0, np.random.default_rng(0), {"floor": 10})
    assert len(np.unique(game.states["lights"][0], axis=0)) == lights


def test_standing_still_lasts_600_steps():
    env = gymnasium.make(TOWER)
    assert env.reset(seed=0)[0]["vector"].tolist() == [1, 0, 0, 0, 0, 0, 3000, 0]
    assert [env.step(np.array(STILL))[2] for _ in range(600)] == [False] * 599 + [True]


@pytest.mark.parametrize(
    ("action", "place"),
    [
        (FORWARD, (3.75, 3.5)),
        (BACK, (3.25, 3.5)),
        ([0, 0, 0, 1], (3.5, 3.25)),
        ([0, 0, 0, 2], (3.5, 3.75)),
    ],
)
def test_movement_is_relative_to_the_camera(action, place):
    room = Room()
    room.do(action)
    assert (room.state["x"], room.state["y"]) == pytest.approx(place)


def test_five_turns_left_bring_what_was_on_the_left_ahead():
    room = Room()
    room.state["cells"][3, 7] = s.GREEN_DOOR
    assert room.sees() == {"no_door"}
    room.do([0, 1, 0, 0], 5)
    assert room.sees() == {"green_door"}


def test_an_orb_gives_time_and_a_floor_gives_time_and_reward():
    room = Room()
    room.put(s.ORB, 4.5, 3.5)
    room.state["cells"][7, 3] = s.LEVEL_DOOR
    assert room.do(FORWARD, 4) == 0
    assert room.state["time"] == 3000 - 4 * 5 + 500
    assert room.do(FORWARD, 10) == 1
    assert (room.state["floor"], room.state["time"]) == (1, 3000 - 14 * 5 + 500 + 1000)


@pytest.mark.parametrize(("dense", "reward"), [(True, 0.2), (False, 0)])
def test_a_key_door_needs_a_key_and_uses_it(dense, reward):
    room = Room(dense_reward=dense)
    room.state["cells"][7, 3] = s.KEY_DOOR
    room.put(s.KEY, 1.5, 3.5)
    assert room.do(FORWARD, 20) == 0
    assert room.state["cells"][7, 3] == s.KEY_DOOR
    earned = room.do(BACK, 22)
    assert room.game.observe()[0]["vector"][0, :6].tolist() == [0, 1, 0, 0, 0, 0]
    assert earned + room.do(FORWARD, 25) == pytest.approx(reward)
    assert (room.state["cells"][7, 3], room.state["keys"]) == (s.DOORWAY, 0)


def test_brushing_past_a_door_does_not_open_it():
    room = Room()
    room.state["cells"][5, 7], room.state["y"] = s.GREEN_DOOR, 6.84
    assert room.do(FORWARD, 12) == 0


def test_a_hurdle_must_be_jumped():
    room = Room()
    room.state["hurdle_count"], room.state["hurdles"][0] = 1, (4.94, 1, 5.06, 7)
    room.do(FORWARD, 15)
    assert room.state["x"] < 5
    room.do(JUMP_FORWARD, 6)
    assert room.state["x"] > 5.5


def test_the_block_on_its_plate_opens_the_puzzle_door():
    room = Room()
    state = room.state
    state["cells"][3, 7], state["puzzle_door"], state["has_puzzle"] = s.PUZZLE_DOOR, (3, 7), True
    state["block"] = state["block_drawn"] = (4, 3)
    state["plate"], state["block_range"] = (5, 3), (2, 2, 5, 5)
    assert state["cells"][3, 7] == s.PUZZLE_DOOR
    assert room.do(FORWARD, 20) == pytest.approx(0.1)
    assert (state["block"].tolist(), state["cells"][3, 7]) == ([5, 3], s.DOORWAY)


@pytest.mark.parametrize("size", [84, 168])
def test_a_door_covers_what_perspective_says(size):
    room = Room(frame_size=size)
    room.state["cells"][7, 4] = s.LEVEL_DOOR  # beside the avatar, 5 cells from the camera
    frame_side = 2 * 5 * np.tan(np.radians(35))
    assert room.share("level_door") == pytest.approx(s.DOOR_HEIGHT / frame_side**2, rel=0.08)


def test_a_hidden_object_has_no_label():
    room = Room()
    room.put(s.ORB, 5.5, 4.5)
    assert room.sees() == {"no_door", "orb"}
    room.state["cells"][4, 4] = s.WALL
    assert room.share("orb") == 0


def test_labelled_pixels_are_those_that_change_when_the_object_goes():
    game, rng = Game(200), np.random.default_rng(0)
    for n in range(200):
        game.start(n, rng, {"floor": "any", "anywhere": True})
    frames, things = render_games(game.states, art.textures(), art.sprites(), 84)
    for thing in (s.LEVEL_DOOR, s.GREEN_DOOR, s.KEY_DOOR, s.ENTRANCE_DOOR, s.KEY, s.ORB):
        bare = game.states.copy()
        bare["cells"][bare["cells"] == thing] = s.WALL
        bare["items"][bare["items"] == thing] = s.NOTHING
        changed = (render_games(bare, art.textures(), art.sprites(), 84)[0] != frames).any(axis=3)
        assert changed.sum() > 100
        assert not (changed & (things != thing)).any()
        assert changed[things == thing].mean() > 0.99


def test_the_agent_sees_no_labels():
    observation, truth = gymnasium.make(TOWER).reset(seed=0)
    assert set(observation) == {"image", "vector"}
    assert len(truth["labels"]) == len(CLASSES)


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda env: gymnasium.make(TOWER, frame_size=100), "84 or 168"),
        (lambda env: env.step(np.array(STILL)), "reset"),
        (lambda env: env.render(), "reset"),
        (lambda env: env.reset(options={"floor": 20}), "floor must be"),
        (lambda env: env.reset(options={"flor": 2}), "flor"),
        (lambda env: (env.reset(), env.step(np.array([0, 0, 2, 0]))), "four whole numbers"),
        (lambda env: (env.reset(), env.step(53)), "four whole numbers"),
    ],
)
def test_misuse_is_named(misuse, message):
    with pytest.raises(InputError, match=message):
        misuse(gymnasium.make(TOWER, render_mode="rgb_array").unwrapped)
