"""Collectives that return their result. Of a group, only its size matters."""

import _shapecli
from _interpreter import is_opaque, require, take_on_trust

import torch
from torch._switch import unmodelled

_ops = torch.ops._c10d_functional
_ANY_GROUP = "0"
wait_tensor = _ops.wait_tensor


def _size(group):
    """No process group is modelled, so a stub of `get_world_size` has to say."""
    if isinstance(group, list):
        return len(group[0] if isinstance(group[0], list) else group)
    if isinstance(group, tuple):
        mesh, dim = group
        return torch.distributed.get_world_size(mesh) if is_opaque(mesh) else mesh.size(dim)
    if is_opaque(group) or isinstance(group, str):
        return torch.distributed.get_world_size(group)
    return group.size()


def _regrouped(tensor, size, source, target):
    """Cuts one dimension into a part for each member of the group, and joins the parts along another."""
    length = tensor.shape[source]
    require(length % size == 0, f"dimension {source} of {tensor} does not split among {size} processes")
    if source == target:
        return tensor
    parts = tensor.unflatten(source, (size, length // size))
    return parts.movedim(source, target).flatten(target, target + 1).contiguous()


def broadcast(self, src, group, tag=""):
    return _ops.broadcast(self, src, _ANY_GROUP)


def all_reduce(self, reduceOp, group, tag=""):
    return _ops.all_reduce(self, reduceOp.lower(), _ANY_GROUP)


def all_reduce_coalesced(self, reduceOp, group, tag=""):
    return _ops.all_reduce_coalesced(self, reduceOp.lower(), _ANY_GROUP)


def all_gather_single(self, gather_dim, group, tag=""):
    size = _size(group)
    gathered = _ops.all_gather_into_tensor(self, size, _ANY_GROUP)
    if is_opaque(gathered):
        return gathered
    return _regrouped(gathered, size, 0, _shapecli.wrap_dim(gather_dim, gathered.ndim))


def all_gather_single_coalesced(self, group, tag=""):
    return _ops.all_gather_into_tensor_coalesced(self, _size(group), _ANY_GROUP)


def reduce_scatter_single(self, reduceOp, scatter_dim, group, tag=""):
    size = _size(group)
    if is_opaque(size):
        return size
    parts = _regrouped(self, size, _shapecli.wrap_dim(scatter_dim, self.ndim), 0)
    return _ops.reduce_scatter_tensor(parts, reduceOp.lower(), size, _ANY_GROUP)


def reduce_scatter_single_coalesced(inputs, reduceOp, scatter_dim, group, tag=""):
    return [
        reduce_scatter_single(x, reduceOp, dim, group) for x, dim in zip(inputs, scatter_dim, strict=True)
    ]


def all_to_all_single(self, output_split_sizes, input_split_sizes, group, tag=""):
    size = _size(group)
    if (output_split_sizes is None) != (input_split_sizes is None):
        raise ValueError("all_to_all_single takes both lists of sizes, or neither")
    if is_opaque(size):
        take_on_trust(size, "to suit the sizes that all_to_all_single exchanges")
    elif input_split_sizes is None:
        _regrouped(self, size, 0, 0)
    else:
        for sizes in (output_split_sizes, input_split_sizes):
            require(len(sizes) == size, f"{size} processes need as many sizes, not {list(sizes)}")
    if input_split_sizes is None:
        output_split_sizes = input_split_sizes = self.shape[:1]
    return _ops.all_to_all_single(self, output_split_sizes, input_split_sizes, _ANY_GROUP)


def permute_tensor(self, src_dst, group, tag=""):
    return all_to_all_single(self, *[[self.numel(), *[0] * (len(src_dst) - 1)]] * 2, group)


all_gather_tensor = all_gather_tensor_autograd = all_gather_single_autograd = all_gather_single
all_gather_into_tensor_coalesced = all_gather_single_coalesced
reduce_scatter_tensor = reduce_scatter_tensor_autograd = reduce_scatter_single
reduce_scatter_single_autograd = reduce_scatter_single
reduce_scatter_tensor_coalesced = reduce_scatter_single_coalesced
all_to_all_single_autograd = all_to_all_single
__getattr__ = unmodelled(__name__)
