"""Makes a DataLoader give every input once, in the order of its data set."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import chain, islice, pairwise
from typing import Any

import numpy as np
from torch import Tensor
from torch.utils.data import BatchSampler, DataLoader, IterableDataset, default_collate

from fastmapping.errors import InputError

PROBED = 16  # inputs on which a collate function is tried


def in_order(loader: DataLoader, values_of: Callable[[Any], Tensor]) -> Iterable[Any]:
    """Return the loader's batches, unshuffled and with no last batch dropped.

    `values_of` takes a batch and returns the tensor that holds its inputs.
    A collate function that sorts its batch, as is usual before packing, gets one input at a time.
    """
    data: Any = loader.dataset
    groups, size = loader.batch_sampler, getattr(loader.batch_sampler, "batch_size", None)
    may_sort = groups is not None and loader.collate_fn is not default_collate
    if isinstance(data, IterableDataset):  # workers would take turns, or each give all of it
        items = iter(data)
        first = list(islice(items, PROBED))
        size = 1 if may_sort and _sorts(loader, first, values_of) else size
        return DataLoader(_Stream(chain(first, items)), size, collate_fn=loader.collate_fn)
    everything, sampler = list(range(len(data))), None
    is_regular = groups is None or type(groups) is BatchSampler
    if is_regular:
        order: Any = getattr(groups, "sampler", loader.sampler)
        sampler = order if isinstance(order, Sequence | np.ndarray) else None
        is_whole = sampler is not None or sorted(order) == everything
    else:
        is_whole = list(chain.from_iterable(groups or ())) == everything
    if not is_whole:
        raise InputError(
            "the DataLoader's sampler picks or groups the inputs, so the rows could not be matched "
            "with them: pass its dataset, or a torch.utils.data.Subset of that"
        )
    probed = everything[:: len(data) // PROBED + 1] if may_sort else []
    if _sorts(loader, [data[row] for row in probed], values_of):
        size = 1
    elif not is_regular:  # the sampler makes its own groups, and they are in order
        return loader
    return DataLoader(
        data,
        size,
        sampler=sampler,
        num_workers=loader.num_workers,
        collate_fn=loader.collate_fn,
        worker_init_fn=loader.worker_init_fn,
    )


class _Stream(IterableDataset):
    def __init__(self, items: Iterable[Any]) -> None:
        self.items = items

    def __iter__(self) -> Any:
        return iter(self.items)


def _sorts(loader: DataLoader, items: list[Any], values_of: Callable[[Any], Tensor]) -> bool:
    """Say whether two different inputs make the same batch in either order."""

    def collated(*pair: Any) -> Tensor:
        return values_of(loader.collate_fn([*pair]))

    for a, b in pairwise(items):
        with suppress(RuntimeError):  # packing refuses an order that nobody sorted
            if collated(a, b).equal(collated(b, a)) and not collated(a, b).equal(collated(a, a)):
                return True
    return False
