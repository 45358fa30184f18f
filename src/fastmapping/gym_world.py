"""Makes a `World` of a Gymnasium environment, as docs/add-a-world.md shows."""

import weakref
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from PIL import Image

from fastmapping.errors import InputError
from fastmapping.simple_world import SimpleWorld, View

Env = gymnasium.Env[Any, Any]
MOST_CHOICES = 1000  # in one branch of an action


class GymWorld(SimpleWorld):
    """A world made from an environment with image observations and discrete actions.

    Args:
        name: The `source` in tables, in small letters and hyphens.
        make: A function that returns a new environment, or the id of a registered one. The seed
            that it is reset with must decide all of an episode's random choices.
        concepts: The names of what FCM is tested on.
        label: A function that is given the environment, and returns the concepts in view.
        vector: The numbers that an agent gets beside the frame, each as a name and a function of
            the environment.
        actions: The names of the choices of a `Discrete` action, in their order.
        max_steps: The number of steps after which an episode ends, if it has not ended before.
        frame_size: The side of the square that frames are scaled to, 84 or 168.
    """

    def __init__(
        self,
        name: str,
        make: Callable[[], Env] | str,
        concepts: Sequence[str],
        label: Callable[[Env], Collection[str]],
        vector: Mapping[str, Callable[[Env], float]] | None = None,
        actions: Sequence[str] | None = None,
        max_steps: int = 1000,
        frame_size: int = 84,
    ) -> None:
        if isinstance(make, gymnasium.Env):
            raise InputError(f"the world {name} needs a function that makes its environment")
        if isinstance(concepts, str):
            raise InputError(f"the world {name} needs a list of concepts, not {concepts!r}")
        self.name, self.concepts, self.label = name, tuple(concepts), label
        self.make = (lambda: gymnasium.make(make)) if isinstance(make, str) else make
        self.max_steps, self.frame_size = max_steps, frame_size
        self.numbers = vector or {"unused": lambda _env: 0}
        self.vector = tuple(self.numbers)
        self.idle = [env := self.make()]  # making an environment may take far longer than a reset
        self.image_key = _image_key(name, env.observation_space)
        self.actions = _branches(name, env.action_space, actions)
        first, again = (self.new_episode(0).view().image for _ in range(2))
        if not np.array_equal(first, again):
            raise InputError(f"the world {name} must start alike in two resets with one seed")

    def new_episode(self, layout: int) -> "_Episode":
        env = self.idle.pop() if self.idle else self.make()
        weakref.finalize(episode := _Episode(self, env, layout), self.idle.append, env)
        return episode


class _Episode:
    """Its progress is the number of its steps that were rewarded."""

    def __init__(self, world: GymWorld, env: Env, layout: int) -> None:
        self.world, self.env, self.progress = world, env, 0
        self.observation = env.reset(seed=layout)[0]

    def step(self, action: Sequence[int]) -> tuple[float, bool]:
        space: Any = self.env.action_space
        chosen = np.reshape(action, space.shape) + space.start
        self.observation, reward, terminated, truncated, _ = self.env.step(
            chosen.astype(space.dtype) if space.shape else int(chosen)
        )
        self.progress += float(reward) > 0
        return float(reward), terminated or truncated

    def view(self) -> View:
        world, key = self.world, self.world.image_key
        pixels = np.asarray(self.observation if key is None else self.observation[key])
        if pixels.dtype != np.uint8:
            raise InputError(f"the world {world.name} gave an image of {pixels.dtype}, not uint8")
        image = Image.fromarray(_channels_last(pixels)).convert("RGB")
        frame = np.asarray(image.resize((world.frame_size,) * 2, Image.Resampling.BOX))
        shown = world.label(self.env)
        if isinstance(shown, Mapping):  # such as {"key": True, "ball": False}
            shown = [name for name, is_shown in shown.items() if is_shown]
        shown = [shown] if isinstance(shown, str) else shown or ()
        numbers = [read(self.env) for read in world.numbers.values()]
        return View(frame, shown, numbers, self.progress)


def _image_key(name: str, space: spaces.Space[Any]) -> str | None:
    """Return the key of the image in an observation, or None if it is the image itself."""
    parts = dict(space.items()) if isinstance(space, spaces.Dict) else {None: space}
    images = [key for key, part in parts.items() if _is_image(part)]
    if len(images) != 1:
        found = ", ".join(map(_described, parts.values()))
        raise InputError(
            f"the world {name} needs one image in its observations, a uint8 Box in grey or RGB "
            f"of at least 16 by 16 pixels, not {found}"
        )
    return images[0]


def _is_image(space: spaces.Space[Any]) -> bool:
    if not isinstance(space, spaces.Box) or space.dtype != np.uint8 or len(space.shape) > 3:
        return False
    shape = _channels_last(space.low).shape if len(space.shape) > 1 else (0,)
    return min(shape[:2]) >= 16 and shape[2:] in ((), (3,))


def _channels_last(pixels: np.ndarray) -> np.ndarray:
    """Return [row, column] for a grey image, and [row, column, channel] for any other."""
    is_first = pixels.ndim == 3 and pixels.shape[0] in (1, 3)
    pixels = pixels.transpose(1, 2, 0) if is_first else pixels
    return pixels[..., 0] if pixels.shape[2:] == (1,) else pixels


def _branches(
    name: str, space: spaces.Space[Any], names: Sequence[str] | None
) -> dict[str, tuple[str, ...]]:
    if not isinstance(space, spaces.Discrete | spaces.MultiDiscrete):
        raise InputError(
            f"the world {name} needs Discrete or MultiDiscrete actions, not {_described(space)}"
        )
    sizes = np.ravel(space.n if isinstance(space, spaces.Discrete) else space.nvec).tolist()
    if max(sizes) > MOST_CHOICES:
        raise InputError(f"the world {name} has over the limit of {MOST_CHOICES:,} actions")
    if names is not None and sizes != [len(names)]:
        raise InputError(f"the world {name} names {len(names)} actions, but has {space}")
    choices = [tuple(names or (f"action {n}" for n in range(size))) for size in sizes]
    return {f"action_{n}" if len(sizes) > 1 else "action": each for n, each in enumerate(choices)}


def _described(space: spaces.Space[Any]) -> str:
    kind = type(space).__name__
    return f"a {kind} of {space.dtype} with shape {space.shape}" if space.shape else f"a {kind}"
