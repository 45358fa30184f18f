"""A toy world: walk along a corridor of shapes, and pick up the discs."""

import numpy as np

from fastmapping.simple_world import SimpleWorld, View

ROWS, COLUMNS = np.ogrid[-42:42, -42:42]
SHAPES = {
    "disc": ROWS**2 + COLUMNS**2 < 20**2,
    "square": (abs(ROWS) < 18) & (abs(COLUMNS) < 18),
    "cross": (abs(ROWS) < 5) | (abs(COLUMNS) < 5),
}
LENGTH = 30


class Corridor:
    """One episode. The layout seeds the shape and the colours of each cell."""

    def __init__(self, layout):
        rng = np.random.default_rng(layout)
        self.cells = rng.choice([*SHAPES, "nothing"], LENGTH).tolist()
        self.colours = rng.integers(100, size=(LENGTH, 3), dtype=np.uint8)
        self.position = self.discs = 0

    def step(self, action):
        move, hand = action
        picked = hand == 1 and self.cells[self.position] == "disc"
        if picked:
            self.cells[self.position], self.discs = "nothing", self.discs + 1
        self.position = max(self.position + (0, 1, 2, -1)[move], 0) % LENGTH
        return float(picked), "disc" not in self.cells

    def view(self):
        image = np.tile(self.colours[self.position], (84, 84, 1))
        shown = {self.cells[self.position]} & SHAPES.keys()
        for shape in shown:
            image[SHAPES[shape]] += 150
        return View(image, shown, vector=(self.position, self.discs), progress=self.discs)


class Toy(SimpleWorld):
    name = "toy"
    concepts = tuple(SHAPES)
    actions = {"move": ("", "step", "leap", "back"), "hand": ("", "pick up")}  # noqa: RUF012
    vector = ("position", "discs")
    max_steps = 100

    def new_episode(self, layout):
        return Corridor(layout)
