"""A device that computes on the CPU but, like a GPU, refuses NumPy and the CPU's tensors.

Importing this changes PyTorch for good, so test_device.py does that in a process of its own.
"""

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only
from torch.utils.backend_registration import _setup_privateuseone_for_python_backend

_setup_privateuseone_for_python_backend("other")
DEVICE = torch.device("other", 0)
aten = torch.ops.aten
MAY_MIX = (aten.copy_.default, aten._to_copy.default)


class Remote(torch.Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl

    def __new__(cls, held):
        self = cls._make_wrapper_subclass(
            cls, held.shape, held.stride(), held.storage_offset(), dtype=held.dtype, device=DEVICE
        )
        self.held = held
        return self

    @classmethod
    def __torch_dispatch__(cls, function, types, arguments=(), keywords=None):
        return Crossings().__torch_dispatch__(function, types, arguments, keywords)


class Crossings(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.sent = []

    def __torch_dispatch__(self, function, _types, arguments=(), keywords=None):
        keywords = dict(keywords or {})
        tensors = [each for each in tree_leaves((arguments, keywords)) if torch.is_tensor(each)]
        local = [each for each in tensors if not isinstance(each, Remote) and each.dim()]
        is_remote = any(isinstance(each, Remote) for each in tensors)
        assert not (is_remote and local) or function in MAY_MIX, f"{function} mixes devices"
        if device := keywords.get("device"):
            is_remote, keywords["device"] = device.type == DEVICE.type, torch.device("cpu")
        if is_remote:
            self.sent += [(each.dtype, each.shape) for each in local]
        plain, keywords = tree_map_only(Remote, lambda each: each.held, (arguments, keywords))
        result = function(*plain, **keywords)
        if arguments and torch.is_tensor(result) and result is plain[0]:
            return arguments[0]
        return tree_map_only(torch.Tensor, Remote, result) if is_remote else result
