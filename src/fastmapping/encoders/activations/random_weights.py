"""Tells weights that were drawn at random from those that were loaded, set or trained."""

import re
from collections.abc import Callable
from typing import Any
from weakref import WeakSet

from torch import Tensor, UntypedStorage, nn
from torch.overrides import TorchFunctionMode

from fastmapping.encoders.activations.unit_axes import plain_tensors

DRAWS = re.compile(r"rand\w*|\w*(normal|uniform|bernoulli)_?")
CONSTANTS = re.compile(r"(fill|zero|constant|eye)_?|\w+_like|new_\w+")


class Draws(TorchFunctionMode):
    """Notes which tensors hold random numbers. Build a model, and load it, inside its block."""

    def __init__(self) -> None:
        super().__init__()
        self.random: WeakSet[UntypedStorage] = WeakSet()

    def __torch_function__(
        self, func: Callable, types: Any, args: tuple = (), kwargs: dict | None = None
    ) -> Any:
        result = func(*args, **(kwargs or {}))
        name = getattr(func, "__name__", "")
        if name == "backward":  # the builder trains the model
            self.random.clear()
        elif name == "copy_":
            self._note(args[0], self._drew_any(args[1]))
        elif name == "__setitem__" and isinstance(args[2], Tensor):
            self._note(args[0], self._drew_any(args[2]))
        elif name == "__setitem__":
            self._note_constant(args[0][args[1]])
        elif CONSTANTS.fullmatch(name) and not DRAWS.fullmatch(name):
            self._note_constant(result)
        else:
            self._note(result, bool(DRAWS.fullmatch(name)) or self._drew_any(args[:1]))
        return result

    def names_in(self, model: nn.Module) -> dict[int, str]:
        """Return the names of the model's random tensors, by the `id` of each."""
        named = (*model.named_parameters(), *model.named_buffers())
        return {id(tensor): name for name, tensor in named if self._drew_any(tensor)}

    def _drew_any(self, value: object) -> bool:
        return any(tensor.untyped_storage() in self.random for tensor in _stored(value))

    def _note(self, value: object, is_random: bool) -> None:
        for tensor in _stored(value):
            (self.random.add if is_random else self.random.discard)(tensor.untyped_storage())

    def _note_constant(self, value: object) -> None:
        """Note a constant fill. Filling one part, such as a padding row, leaves the rest random."""
        self._note([t for t in _stored(value) if t.nbytes >= t.untyped_storage().nbytes()], False)


def _stored(value: object) -> list[Tensor]:
    return [tensor for tensor in plain_tensors(value) if not nn.parameter.is_lazy(tensor)]


class FirstUse(TorchFunctionMode):
    """Finds the first of those tensors that a model computes with before `layer` has finished."""

    def __init__(self, names: dict[int, str], layer: nn.Module) -> None:
        super().__init__()
        self.names, self.is_finished = names, False
        self.found: str | None = None
        layer.register_forward_hook(self._finish)

    def __torch_function__(
        self, func: Callable, types: Any, args: tuple = (), kwargs: dict | None = None
    ) -> Any:
        result = func(*args, **(kwargs or {}))
        if not (self.is_finished or self.found) and any(True for _ in plain_tensors(result)):
            used = map(id, plain_tensors([args, list((kwargs or {}).values())]))
            self.found = next((self.names[each] for each in used if each in self.names), None)
        return result

    def _finish(self, *_: object) -> None:
        self.is_finished = True
