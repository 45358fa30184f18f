"""Shares the rows of a batch among the cores that a training was given."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import pairwise
from typing import Any, TypeVar

T = TypeVar("T")

_helpers: ContextVar[tuple[ThreadPoolExecutor, int] | None] = ContextVar("helpers", default=None)


@contextmanager
def using_cores(count: int) -> Iterator[None]:
    """Within this block, `in_parts` uses so many cores. Outside any, it uses one."""
    with ThreadPoolExecutor(count) as pool:
        token = _helpers.set((pool, count) if count > 1 else None)
        try:
            yield
        finally:
            _helpers.reset(token)


def in_parts(function: Callable[..., T], batches: Sequence[Any], *more: Any) -> list[T]:
    """Call `function(*batches, *more)` with each core's rows, and return the results in order.

    That gains time only if the function releases Python's global lock.
    """
    if not (helpers := _helpers.get()) or (rows := len(batches[0])) < 2 * helpers[1]:
        return [function(*batches, *more)]
    pool, count = helpers
    bounds = pairwise(rows * part // count for part in range(count + 1))
    first, *others = ([each[start:end] for each in batches] for start, end in bounds)
    waiting = [pool.submit(function, *part, *more) for part in others]
    return [function(*first, *more), *(each.result() for each in waiting)]
