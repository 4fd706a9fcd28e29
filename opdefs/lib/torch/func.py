"""Transforms of functions. `vmap` runs the function on one sample, and puts the batch back."""

import _shapecli
from _interpreter import require, unsupported

import torch
from torch._cost import repeated
from torch.utils._pytree import tree_leaves, tree_map

# Whether eager allows these depends on which operands are batched, and that is not followed.
_READS_DATA = (
    "item tolist is_nonzero __bool__ nonzero argwhere masked_select equal allclose __setitem__ setitem"
)
_RANDOM = "rand randn randint randperm rand_like randn_like randint_like normal bernoulli multinomial poisson"
_DROPOUT = "dropout dropout1d dropout2d dropout3d alpha_dropout feature_alpha_dropout"


def _check_call(name, args, kwargs, randomness):
    indices = tree_leaves(args[1:]) if "getitem" in name else []
    has_mask = any(torch.is_tensor(index) and index.dtype == torch.bool for index in indices)
    writes = (name.endswith("_") and not name.endswith("__")) or kwargs.get("out") is not None
    if has_mask or writes or name in _READS_DATA.split() or "unique" in name:
        unsupported(f"`{name}` within vmap")
    drops = name in _DROPOUT.split() and kwargs.get("training", True) and kwargs.get("p", 1) != 0
    if randomness == "error" and (drops or name in _RANDOM.split()):
        unsupported(f"`{name}` within vmap, unless `randomness` allows it,")


def _with_plain_indices(key):
    """An index of no dimensions stands for one from each sample. It selects like an int, but is not read."""
    if isinstance(key, tuple):
        return tuple([_with_plain_indices(index) for index in key])
    return 0 if torch.is_tensor(key) and key.ndim == 0 and key.dtype in (torch.int64, torch.int32) else key


def _with_dims(function, tree, dims):
    """Map over the leaves, each with its dimension. One dimension stands for a whole subtree."""
    if isinstance(dims, dict):
        return {key: _with_dims(function, item, dims[key]) for key, item in tree.items()}
    if not isinstance(dims, (list, tuple)):
        return tree_map(lambda leaf: function(leaf, dims), tree)
    if not isinstance(tree, (list, tuple)) or len(tree) != len(dims):
        raise ValueError(f"the dimensions {dims} do not match the values that they are for")
    items = [_with_dims(function, item, dim) for item, dim in zip(tree, dims)]
    return items if isinstance(tree, list) else tuple(items)


def _sample_of(batch, dim):
    """In new storage, so that what is known of the first sample's values is not taken for all."""
    return _shapecli.inherit_gradient(_shapecli.same_place_in_new_storage(batch.select(dim, 0)), batch)


def _batch_of(sample, size, dim):
    return _shapecli.inherit_gradient(sample.new_empty(size, *sample.shape), sample).movedim(0, dim)


def vmap(func, in_dims=0, out_dims=0, randomness="error", *, chunk_size=None):
    def batched(*args, **kwargs):
        sizes = []

        def sample(leaf, dim):
            if dim is None:
                return leaf
            if not torch.is_tensor(leaf):
                raise ValueError(f"vmap maps over tensors, not over {leaf!r}")
            sizes.append(leaf.size(dim))
            require(
                sizes[-1] == sizes[0],
                f"vmap maps over {sizes[0]} samples, but {leaf} has {sizes[-1]}",
                raises="ValueError",
            )
            return _sample_of(leaf, dim)

        def batch(leaf, dim):
            if dim is None:
                return leaf
            if not torch.is_tensor(leaf):
                raise ValueError(f"a function under vmap returns tensors, not {leaf!r}")
            return _batch_of(leaf, sizes[0], dim)

        def checked(op, args, kwargs, proceed):
            _check_call(op.name, args, kwargs, randomness)
            if op.name == "getitem":
                args = [args[0], _with_plain_indices(args[1])]
            return proceed(args, kwargs)

        samples = _with_dims(sample, args, in_dims)
        if not sizes:
            raise ValueError("vmap needs a tensor to map over")
        interceptor = _shapecli.push_interceptor(checked)
        try:
            result = repeated(sizes[0], lambda: func(*samples, **kwargs), at_once=True)
        finally:
            _shapecli.remove_interceptor(interceptor)
        return _with_dims(batch, result, out_dims)

    return batched


def functional_call(
    module, parameter_and_buffer_dicts, args=None, kwargs=None, *, tie_weights=True, strict=False
):
    given = parameter_and_buffer_dicts
    tensors = given if isinstance(given, dict) else {name: t for part in given for name, t in part.items()}
    tables = [
        (f"{path}.{name}".lstrip("."), table, name, old)
        for path, inner in module.named_modules(remove_duplicate=False)
        for table in (inner._parameters, inner._buffers)
        for name, old in table.items()
        if old is not None
    ]
    if strict and {path for path, *_ in tables} != set(tensors):
        raise RuntimeError("with strict=True, the names must be those of the module's parameters and buffers")
    tied = {id(old): tensors[path] for path, _, _, old in tables if tie_weights and path in tensors}
    for path, table, name, old in tables:
        table[name] = tensors.get(path, tied.get(id(old), old))
    try:
        return module(
            *(args if isinstance(args, tuple) else () if args is None else (args,)), **(kwargs or {})
        )
    finally:
        for _, table, name, old in tables:
            table[name] = old


def stack_module_state(models):
    def stacked(tables):
        return {name: torch.stack([table[name] for table in tables]).detach() for name in tables[0]}

    parameters = stacked([dict(model.named_parameters()) for model in models])
    for name, first in models[0].named_parameters():
        parameters[name].requires_grad_(first.requires_grad)
    return parameters, stacked([dict(model.named_buffers()) for model in models])


def __getattr__(name):
    if name in ("grad", "grad_and_value", "vjp", "jvp", "jacrev", "jacfwd", "hessian"):
        return getattr(torch._derivatives, name)
    return torch._unmodelled.member(__name__, name)
