"""Draws frames by casting one ray a column, and notes which thing each pixel shows.

Drawing only records each pixel's texel and tint. shading.py then turns those into colours.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit

from fastmapping._runtime.cores import in_parts
from fastmapping.tower import art, shading
from fastmapping.tower import state as s
from fastmapping.tower.camera import (
    Camera,
    columns_around,
    depth_at,
    follow,
    height_at,
    ray,
    row_of,
)
from fastmapping.tower.physics import is_open

NEAR = 0.02
FOG = 0.05  # light falls as 1 / (1 + FOG * depth)
SIDE_SHADE = 0.82  # for faces along one axis, so that corners show
SLANT = 2  # ground and ceiling flicker at half the distance that a wall does
BLOCK_HEIGHT, PLATE_HEIGHT = 0.7, 0.02
BLUR_LEVELS = len(art.BLURS)
LAST_TEXEL = art.TEXELS - 1


class Canvas(NamedTuple):
    """The buffers of one frame. They are indexed [column, row], which is the order of drawing."""

    texels: np.ndarray
    tints: np.ndarray
    things: np.ndarray
    depths: np.ndarray  # of the nearest box or sprite
    wall_depths: np.ndarray  # one a column


def render_games(
    states: np.ndarray, textures: np.ndarray, sprites: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return each game's frame, and the thing that each of its pixels shows."""
    frames = np.empty((len(states), size, size, 3), np.uint8)
    things = np.zeros((len(states), size, size), np.uint8)
    in_parts(_render, [states, frames, things], textures, sprites)
    return frames, things.transpose(0, 2, 1)


@njit(cache=True, nogil=True)
def _render(
    states: np.ndarray,
    frames: np.ndarray,
    things: np.ndarray,
    textures: np.ndarray,
    sprites: np.ndarray,
) -> None:
    size = frames.shape[1]
    texels, tints = np.empty((size, size), np.uint32), np.empty((size, size), np.uint32)
    depths = np.empty((size, size), np.float32)
    for n in range(len(states)):
        state = states[n]
        depths.fill(np.inf)
        canvas = Canvas(texels, tints, things[n], depths, np.empty(size))
        camera = follow(state, size)
        surfaces = textures[state["theme"]].ravel()
        _draw_rooms(canvas, camera, state)
        shading.look_up(texels.ravel(), surfaces)
        _draw_boxes(canvas, camera, state, surfaces)
        _draw_sprites(canvas, camera, state, sprites)
        shading.shade(texels.ravel(), tints.ravel())
        shading.unpack(texels, frames[n])


@njit(cache=True)
def _light_at(state: s.State, x: float, y: float) -> int:
    light = state["lights"][state["room_of"][int(x), int(y)]]
    return light[0] | light[1] << 8 | light[2] << 16


@njit(cache=True)
def _surface(state: s.State, thing: int) -> int:
    """Return the number of the surface that shows a thing in its paint."""
    return thing + art.SURFACES * int(state["paints"][thing])


@njit(cache=True, error_model="numpy")
def _fog(depth: float, shade: float) -> int:
    return int(255 * shade / (1 + FOG * depth)) << shading.FOG_SHIFT


@njit(cache=True, error_model="numpy")
def _sheet(camera: Camera, surface: int, depth: float) -> int:
    """Return where, in a theme's texels, the copy of a surface with this depth's blur starts."""
    texels_a_pixel = art.TEXELS * depth / camera.focal
    blur = (texels_a_pixel > 2) + (texels_a_pixel > 4) + (texels_a_pixel > 8)
    return (surface * BLUR_LEVELS + blur) * art.TEXELS**2


@njit(cache=True)
def _texel(across: float, down: float) -> np.int32:
    """Return a point's offset into a sheet. The texture repeats at every whole unit."""
    return _offset(across * art.TEXELS, down * art.TEXELS)


@njit(cache=True)
def _offset(column: float, row: float) -> np.int32:
    """Return the same offset for a point that is measured in texels."""
    # AVX2 turns floats into 32-bit integers four at a time, but into 64-bit ones singly.
    return (np.int32(column) & LAST_TEXEL) * art.TEXELS + (np.int32(row) & LAST_TEXEL)


@njit(cache=True, error_model="numpy")
def _level_rows(
    camera: Camera, surface: int, height: float, slant: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the depth, sheet and fog of each row of a level surface. All columns share them."""
    depths = np.empty(camera.size)
    sheets, fogs = np.empty(camera.size, np.uint32), np.empty(camera.size, np.uint32)
    for row in range(camera.size):
        depths[row] = depth = abs(depth_at(camera, row, height))
        sheets[row], fogs[row] = _sheet(camera, surface, slant * depth), _fog(depth, 1.0)
    return depths, sheets, fogs


@njit(cache=True, error_model="numpy")
def _draw_rooms(canvas: Canvas, camera: Camera, state: s.State) -> None:
    """Walk each ray cell by cell, filling its column from both ends, up to a wall or door.

    It records each texel's position in the theme's surfaces, and not yet the texel itself.
    """
    cells = state["cells"]
    ground = _level_rows(camera, art.GROUND, 0.0, SLANT)
    ceiling = _level_rows(camera, art.CEILING, s.WALL_HEIGHT, SLANT)
    lintel = _level_rows(camera, art.CEILING, s.DOOR_HEIGHT, SLANT)
    for column in range(camera.size):
        strip = canvas.texels[column], canvas.tints[column]
        ray_x, ray_y = direction = ray(camera, column)
        x, y = int(camera.x), int(camera.y)
        next_x, next_y = (x + (ray_x > 0) - camera.x) / ray_x, (y + (ray_y > 0) - camera.y) / ray_y
        top, bottom = 0, camera.size
        cell, light = cells[x, y], _light_at(state, camera.x, camera.y)
        while is_open(cell):
            previous = cell
            crosses_x = next_x < next_y
            depth = max(min(next_x, next_y), NEAR)
            if crosses_x:
                x, next_x = x + (1 if ray_x > 0 else -1), next_x + abs(1 / ray_x)
            else:
                y, next_y = y + (1 if ray_y > 0 else -1), next_y + abs(1 / ray_y)
            cell = cells[x, y]
            if cell == previous:
                continue

            roof, height = (
                (lintel, s.DOOR_HEIGHT) if previous == s.DOORWAY else (ceiling, s.WALL_HEIGHT)
            )
            roof_end = max(top, row_of(camera, height, depth))
            ground_start = min(bottom, row_of(camera, 0.0, depth))
            _draw_level(strip, top, roof_end, camera, direction, roof, light)
            _draw_level(strip, ground_start, bottom, camera, direction, ground, light)
            top, bottom = roof_end, ground_start
            if cell == s.NOTHING:
                light = _light_at(state, x + 0.5, y + 0.5)
                continue

            # Measured to the viewer's right, so that no symbol is mirrored.
            if crosses_x:
                across = s.GRID - math.copysign(camera.y + depth * ray_y, ray_x)
            else:
                across = s.GRID + math.copysign(camera.x + depth * ray_x, ray_y)
            face = (depth, across, SIDE_SHADE if crosses_x else 1.0)
            wall_end = bottom if cell == s.WALL else max(top, row_of(camera, s.DOOR_HEIGHT, depth))
            _draw_upright(strip, top, wall_end, camera, face, s.WALL, light)
            top = wall_end
            if cell != s.DOORWAY:
                _draw_upright(strip, top, bottom, camera, face, _surface(state, cell), light)
                canvas.things[column, top:bottom] = cell
            canvas.wall_depths[column] = depth


@njit(cache=True)
def _draw_level(
    strip: tuple[np.ndarray, np.ndarray],
    first: int,
    end: int,
    camera: Camera,
    direction: tuple[float, float],
    rows: tuple[np.ndarray, np.ndarray, np.ndarray],
    light: int,
) -> None:
    (texels, tints), (depths, sheets, fogs) = strip, rows
    x, y = camera.x * art.TEXELS, camera.y * art.TEXELS
    ray_x, ray_y = direction[0] * art.TEXELS, direction[1] * art.TEXELS
    for row in range(np.uint64(first), np.uint64(end)):  # unsigned indices skip a sign check
        offset = _offset(x + depths[row] * ray_x, y + depths[row] * ray_y)
        texels[row], tints[row] = sheets[row] + offset, light | fogs[row]


@njit(cache=True, error_model="numpy")
def _draw_upright(
    strip: tuple[np.ndarray, np.ndarray],
    first: int,
    end: int,
    camera: Camera,
    face: tuple[float, float, float],
    surface: int,
    light: int,
) -> None:
    (texels, tints), (depth, across, shade) = strip, face
    height = s.WALL_HEIGHT if surface == s.WALL else s.DOOR_HEIGHT
    start, tint = _sheet(camera, surface, depth) + _texel(across, 0.0), light | _fog(depth, shade)
    scale = art.TEXELS * 2**16 / height  # texels with 16 bits of fraction
    down = np.uint32(int((height - height_at(camera, first, depth)) * scale))
    step = int(depth / camera.focal * scale)
    for row in range(np.uint64(first), np.uint64(end)):
        texels[row], tints[row] = start + (down >> 16 & LAST_TEXEL), tint
        down = np.uint32(down + step)


@njit(cache=True)
def _draw_boxes(canvas: Canvas, camera: Camera, state: s.State, surfaces: np.ndarray) -> None:
    for n in range(state["hurdle_count"]):
        x0, y0, x1, y1 = state["hurdles"][n]
        _draw_box(canvas, camera, state, surfaces, s.HURDLE, (x0, y0, x1, y1, s.HURDLE_HEIGHT))
    if state["has_puzzle"]:
        x, y = state["plate"].astype(np.float64)
        _draw_box(canvas, camera, state, surfaces, s.PLATE, (x, y, x + 1, y + 1, PLATE_HEIGHT))
        x, y = state["block_drawn"]
        _draw_box(canvas, camera, state, surfaces, s.BLOCK, (x, y, x + 1, y + 1, BLOCK_HEIGHT))


@njit(cache=True, error_model="numpy")
def _draw_box(
    canvas: Canvas,
    camera: Camera,
    state: s.State,
    surfaces: np.ndarray,
    thing: int,
    box: tuple[float, float, float, float, float],
) -> None:
    texels, tints, things, depths, wall_depths = canvas
    x0, y0, x1, y1, height = box
    first, end = columns_around(camera, x0, y0, x1, y1)
    if first >= end:
        return
    light = _light_at(state, (x0 + x1) / 2, (y0 + y1) / 2)
    surface = _surface(state, thing)
    top_depths, top_sheets, top_fogs = _level_rows(camera, surface, height, slant=1)
    # A hurdle's stripes run across it, whichever way it lies.
    striped_by_y = thing == s.HURDLE and x1 - x0 <= y1 - y0
    for column in range(first, end):
        ray_x, ray_y = ray(camera, column)
        at_x0, at_x1 = (x0 - camera.x) / ray_x, (x1 - camera.x) / ray_x
        at_y0, at_y1 = (y0 - camera.y) / ray_y, (y1 - camera.y) / ray_y
        enters_x, enters_y = min(at_x0, at_x1), min(at_y0, at_y1)
        near = max(enters_x, enters_y, NEAR)
        far = min(max(at_x0, at_x1), max(at_y0, at_y1), wall_depths[column])
        if near >= far:
            continue
        top, edge = row_of(camera, height, far), row_of(camera, height, near)
        for row in range(np.uint64(top), np.uint64(edge)):
            depth = top_depths[row]
            if depth < depths[column, row]:
                x, y = camera.x + depth * ray_x - x0, camera.y + depth * ray_y - y0
                texel = surfaces[top_sheets[row] + np.uint32(_texel(y if striped_by_y else x, y))]
                texels[column, row], tints[column, row] = texel, light | top_fogs[row]
                things[column, row], depths[column, row] = thing, depth

        by_y = striped_by_y if thing == s.HURDLE else enters_x > enters_y
        across = camera.y + near * ray_y - y0 if by_y else camera.x + near * ray_x - x0
        start = _sheet(camera, surface, near) + _texel(across, 0.0)
        tint = light | _fog(near, SIDE_SHADE)
        for row in range(np.uint64(edge), np.uint64(row_of(camera, 0.0, near))):
            if near < depths[column, row]:
                down = 1 - height_at(camera, row, near) / height
                texel = surfaces[np.uint32(start + _texel(0.0, down))]
                texels[column, row], tints[column, row] = texel, tint
                things[column, row], depths[column, row] = thing, near


@njit(cache=True)
def _draw_sprites(canvas: Canvas, camera: Camera, state: s.State, sprites: np.ndarray) -> None:
    for n in range(s.MAX_ITEMS):
        x, y = state["item_places"][n]
        phase = state["time"] / s.STEP_TIME * 0.3 + n
        lift = 0.25 + 0.05 * math.sin(phase)
        light = _light_at(state, x, y)
        if state["items"][n] == s.KEY:
            place = (x, y, lift, 0.36 + 0.08 * math.cos(phase), 0.66)  # it sways as it floats
            key = sprites[state["paints"][s.KEY], art.KEY_SPRITE]
            _draw_sprite(canvas, camera, key, s.KEY, place, light)
        elif state["items"][n] == s.ORB:
            place = (x, y, lift, 0.46, 0.46)
            orb = sprites[state["paints"][s.ORB], art.ORB_SPRITE]
            _draw_sprite(canvas, camera, orb, s.ORB, place, light)

    pose = art.LEFT_STEP + state["stride"] // 2 % 2 if state["stride"] else art.STANDING
    if state["rise"] != 0:
        pose = art.JUMPING
    place = (state["x"], state["y"], state["z"], 0.32, 0.58)
    light = _light_at(state, state["x"], state["y"])
    _draw_sprite(canvas, camera, sprites[0, pose], s.AVATAR, place, light)


@njit(cache=True, error_model="numpy")
def _draw_sprite(
    canvas: Canvas,
    camera: Camera,
    sprite: np.ndarray,
    thing: int,
    place: tuple[float, float, float, float, float],
    light: int,
) -> None:
    """Draw an upright picture that faces the camera. `place` is x, y, base, width and height."""
    texels, tints, things, depths, wall_depths = canvas
    x, y, base, width, height = place
    depth = (x - camera.x) * camera.ahead_x + (y - camera.y) * camera.ahead_y
    if depth < NEAR:
        return
    right = (x - camera.x) * camera.ahead_y - (y - camera.y) * camera.ahead_x
    span = width * camera.focal / depth
    left = camera.size / 2 + right * camera.focal / depth - span / 2
    first, end = math.ceil(left - 0.5), math.ceil(left + span - 0.5)
    top, bottom = row_of(camera, base + height, depth), row_of(camera, base, depth)
    downs = np.empty(camera.size, np.uint8)
    for row in range(top, bottom):
        downs[row] = _texel(0.0, 1 - (height_at(camera, row, depth) - base) / height)
    tint = light | _fog(depth, 1.0)
    for column in range(max(first, 0), min(end, camera.size)):
        if depth >= wall_depths[column]:
            continue
        across = np.uint32(_texel((column + 0.5 - left) / span, 0.0))
        for row in range(np.uint64(top), np.uint64(bottom)):
            texel = sprite[across + downs[row]]
            if texel and depth < depths[column, row]:
                texels[column, row], tints[column, row] = texel, tint
                things[column, row], depths[column, row] = thing, depth
