"""Generates floors. A floor depends only on its tower and its number, and is always solvable.

The rooms form one path from the entrance to the level door, with at most one side room. The key
lies before the key door, and the block cannot be pushed against a wall, so no state is a dead end.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from fastmapping.tower import state as s

Place = tuple[int, int]

LATTICE = 3
DIRECTIONS = ((1, 0), (0, 1), (-1, 0), (0, -1))  # a quarter turn apart, as headings are
FIRST_ORB_FLOOR, FIRST_HURDLE_FLOOR, FIRST_KEY_FLOOR, FIRST_PUZZLE_FLOOR = 2, 3, 5, 10
SECOND_THEME_FLOOR = 10
ORB_CHANCE, HURDLE_CHANCE, SIDE_ROOM_CHANCE = 0.5, 0.3, 0.5
HURDLE_HALF_WIDTH = 0.06


@dataclass(frozen=True)
class Room:
    """A rectangle of the cells with x0 <= x < x1 and y0 <= y < y1."""

    x0: int
    y0: int
    x1: int
    y1: int

    def cells(self, margin: int = 0) -> list[Place]:
        xs = range(self.x0 + margin, self.x1 - margin)
        return [(x, y) for x in xs for y in range(self.y0 + margin, self.y1 - margin)]

    def wall_cells(self, direction: Place) -> list[Place]:
        """Return the cells of that wall that may hold a door, which are not beside a corner."""
        dx, dy = direction
        if dx:
            return [
                (self.x1 if dx > 0 else self.x0 - 1, y) for y in range(self.y0 + 1, self.y1 - 1)
            ]
        return [(x, self.y1 if dy > 0 else self.y0 - 1) for x in range(self.x0 + 1, self.x1 - 1)]


@dataclass(frozen=True)
class Plan:
    """The rooms' places on the lattice, path first, and the doors as (room, direction, kind)."""

    places: list[Place]
    doors: list[tuple[int, Place, int]]
    key_room: int | None
    puzzle_room: int | None


def room_count(floor: int) -> int:
    first_floors = (0, 1, FIRST_ORB_FLOOR, FIRST_KEY_FLOOR, FIRST_KEY_FLOOR, FIRST_PUZZLE_FLOOR)
    return sum(floor >= first for first in first_floors)


def build_floor(state: s.State, floor: int, light_by_room: bool, shuffled: bool = False) -> None:
    """Lay out that floor of the game's tower, and stand the avatar inside its entrance."""
    rng = np.random.default_rng([int(state["tower"]), floor])
    while (plan := _try_plan(floor, rng)) is None:
        pass
    rooms = _size_rooms(plan.places, rng)
    state["floor"], state["theme"] = floor, floor >= SECOND_THEME_FLOOR
    state["cells"], state["room_of"] = s.WALL, 0
    for number, room in enumerate(rooms):
        state["cells"][room.x0 : room.x1, room.y0 : room.y1] = s.NOTHING
        state["room_of"][room.x0 : room.x1, room.y0 : room.y1] = number
    for number, direction, kind in plan.doors:
        cell = _pick(rooms[number].wall_cells(direction), rng)
        state["cells"][cell], state["room_of"][cell] = kind, number
        if kind == s.ENTRANCE_DOOR:
            inward = (DIRECTIONS.index(direction) + 2) % 4
            start = (cell[0] - 2 * direction[0], cell[1] - 2 * direction[1])
            _stand(state, start, heading=inward * s.HEADINGS // 4)
    lights = rng.uniform(190, 255, (s.MAX_ROOMS, 1)) * rng.uniform(0.6, 1, (s.MAX_ROOMS, 3))
    state["lights"] = lights if light_by_room else lights[0]
    _place_puzzle(state, None if plan.puzzle_room is None else rooms[plan.puzzle_room], rng)
    _place_hurdles(state, [r for n, r in enumerate(rooms) if n != plan.puzzle_room], rng)
    _place_items(state, rooms, plan.key_room, rng)
    if shuffled:  # drawn last, so that both towers have the same layouts and lights
        state["paints"][[*s.PAINTED]] = 1 + rng.permutation(len(s.PAINTED))
        state["paints"][s.PLATE] = state["paints"][s.BLOCK]


def stand_anywhere(state: s.State, rng: np.random.Generator) -> None:
    """Move the avatar to any free cell of the floor, facing any way. It may be locked in."""
    free = [(int(x), int(y)) for x, y in np.argwhere(state["cells"] == s.NOTHING)]
    free = [cell for cell in free if cell != tuple(state["block"])]
    _stand(state, _pick(free, rng), heading=int(rng.integers(s.HEADINGS)))


def _pick(options: list[Place], rng: np.random.Generator) -> Place:
    return options[rng.integers(len(options))]


def _stand(state: s.State, cell: Place, heading: int) -> None:
    state["x"], state["y"], state["heading"] = cell[0] + 0.5, cell[1] + 0.5, heading
    state["z"] = state["rise"] = state["stride"] = 0


def _try_plan(floor: int, rng: np.random.Generator) -> Plan | None:
    """Make one random attempt at a plan. Return None if the rooms wall themselves in."""
    has_key = floor >= FIRST_KEY_FLOOR
    has_side_room = has_key and rng.random() < SIDE_ROOM_CHANCE
    length = room_count(floor) - has_side_room
    parents = list(range(length - 1))  # room n + 1 is entered from parents[n]
    kinds = [s.GREEN_DOOR] * (length - 1)
    key_room = puzzle_room = None
    if has_key:
        locked = int(rng.integers(length - 1))
        kinds[locked] = s.KEY_DOOR
        key_room = int(rng.integers(locked + 1))
        if floor >= FIRST_PUZZLE_FLOOR:
            puzzle_room = int(rng.choice([n for n in range(1, length - 1) if n != locked]))
            kinds[puzzle_room] = s.PUZZLE_DOOR
        if has_side_room:
            parents.append(key_room)
            kinds.append(s.GREEN_DOOR)
            key_room = length

    places = [(int(rng.integers(LATTICE)), int(rng.integers(LATTICE)))]
    doors = []
    for parent, kind in zip(parents, kinds, strict=True):
        x, y = places[parent]
        free = _free_directions(places, parent)
        inside = [(dx, dy) for dx, dy in free if 0 <= x + dx < LATTICE and 0 <= y + dy < LATTICE]
        if not inside:
            return None
        dx, dy = _pick(inside, rng)
        places.append((x + dx, y + dy))
        doors.append((parent, (dx, dy), kind))
    # These two lead out of the floor, so no room may see their backs.
    for number, kind in ((0, s.ENTRANCE_DOOR), (length - 1, s.LEVEL_DOOR)):
        taken = [direction for room, direction, _ in doors if room == number]
        free = [d for d in _free_directions(places, number) if d not in taken]
        if not free:
            return None
        doors.append((number, _pick(free, rng), kind))
    return Plan(places, doors, key_room, puzzle_room)


def _free_directions(places: list[Place], room: int) -> list[Place]:
    x, y = places[room]
    return [(dx, dy) for dx, dy in DIRECTIONS if (x + dx, y + dy) not in places]


def _size_rooms(places: list[Place], rng: np.random.Generator) -> list[Room]:
    """Give rooms in one row or column the same size, so that neighbours share a whole wall."""
    columns, rows = (
        [(before + 1, after) for before, after in pairwise([0, *np.cumsum(sizes + 1).tolist()])]
        for sizes in rng.integers(4, 7, (2, LATTICE))
    )
    return [Room(columns[x][0], rows[y][0], columns[x][1], rows[y][1]) for x, y in places]


def _place_puzzle(state: s.State, room: Room | None, rng: np.random.Generator) -> None:
    state["has_puzzle"] = room is not None
    state["block"] = state["plate"] = state["block_range"] = state["puzzle_door"] = -1
    if room is not None:
        inner = room.cells(margin=1)
        state["block"], state["plate"] = rng.choice(inner, 2, replace=False)
        state["block_range"] = (*inner[0], *inner[-1])
        state["puzzle_door"] = np.argwhere(state["cells"] == s.PUZZLE_DOOR)[0]
    state["block_drawn"] = state["block"]


def _place_hurdles(state: s.State, rooms: list[Room], rng: np.random.Generator) -> None:
    """Lay hurdles across rooms on the lines between cells, clear of anything at a cell's centre."""
    hurdles: list[tuple[float, float, float, float]] = []
    for room in rooms:
        if state["floor"] < FIRST_HURDLE_FLOOR or rng.random() >= HURDLE_CHANCE:
            continue
        if rng.random() < 0.5:
            x = int(rng.integers(room.x0 + 1, room.x1))
            hurdles.append((x - HURDLE_HALF_WIDTH, room.y0, x + HURDLE_HALF_WIDTH, room.y1))
        else:
            y = int(rng.integers(room.y0 + 1, room.y1))
            hurdles.append((room.x0, y - HURDLE_HALF_WIDTH, room.x1, y + HURDLE_HALF_WIDTH))
    state["hurdle_count"], state["hurdles"] = len(hurdles), 0
    state["hurdles"][: len(hurdles)] = np.reshape(hurdles, (-1, 4))


def _place_items(
    state: s.State, rooms: list[Room], key_room: int | None, rng: np.random.Generator
) -> None:
    wanted = [] if key_room is None else [(s.KEY, rooms[key_room])]
    if state["floor"] >= FIRST_ORB_FLOOR:
        with_orb = rng.random(len(rooms)) < ORB_CHANCE
        with_orb[rng.integers(len(rooms))] = True
        wanted += [(s.ORB, room) for room, has in zip(rooms, with_orb, strict=True) if has]
    taken = {tuple(state["block"]), tuple(state["plate"]), (int(state["x"]), int(state["y"]))}
    state["items"], state["item_places"] = s.NOTHING, 0
    for slot, (thing, room) in enumerate(wanted):
        cell = _pick([cell for cell in room.cells() if cell not in taken], rng)
        taken.add(cell)
        state["items"][slot], state["item_places"][slot] = thing, np.add(cell, 0.5)
