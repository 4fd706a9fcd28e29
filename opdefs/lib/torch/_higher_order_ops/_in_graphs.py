"""The names of `torch.ops.higher_order`: the flat forms that traced graphs call."""

from _interpreter import require

import torch
from torch import _higher_order_ops as nested

from ._turns import at_any_turn

cond = torch.cond


def while_loop(cond_fn, body_fn, carried_inputs, additional_inputs):
    def given_the_rest(function):
        return lambda *carried: function(*carried, *additional_inputs)

    return nested.while_loop(given_the_rest(cond_fn), given_the_rest(body_fn), carried_inputs)


def scan(combine_fn, init, xs, additional_inputs):
    def combine(carry, slices):
        results = combine_fn(*carry, *slices, *additional_inputs)
        return results[: len(init)], results[len(init) :]

    carry, ys = nested.scan(combine, init, xs)
    return *carry, *ys


def map_impl(f, xs, pos_args):
    return nested.map(lambda slices: f(*slices, *pos_args), xs)


def associative_scan(combine_fn, xs, additional_inputs):
    def combine(left, right):
        return list(combine_fn(*left, *right, *additional_inputs))

    return tuple(nested.associative_scan(combine, list(xs), 0, combine_mode="generic"))


def flex_attention(
    query, key, value, score_mod, block_mask, scale, kernel_options, score_buffers=(), mask_buffers=()
):
    from torch.nn.attention._flex import attend

    def with_buffers(function, buffers):
        return lambda *args: function(*args, *buffers)

    functions = with_buffers(score_mod, score_buffers), with_buffers(block_mask[-1], mask_buffers)
    out, sums = attend(query, key, value, *functions, positions=torch.int32)
    return out, sums, sums.clone()


def with_effects(token, op, *args, **kwargs):
    return token, *_spread(op(*args, **kwargs))


def auto_functionalized(op, /, **kwargs):
    """The op's results, then a written copy of each argument that it writes."""
    names = op.mutates_args if isinstance(op, torch.library.CustomOpDef) else _written_by(op, kwargs)
    copies = {name: torch.utils._pytree.tree_map(_copy, kwargs[name]) for name in names}
    return *_spread(op(**kwargs | copies)), *copies.values()


def _written_by(op, kwargs):
    names = op._written_parameters
    if not names:
        op(**kwargs)  # if it has no rule, that is the thing to say
    require(names, f"{op} writes an argument, but its schema marks none as `Tensor(a!)`", "invalid-argument")
    return names


def auto_functionalized_v2(op, /, *, _all_bases, **kwargs):
    """The op's results, then a written copy of each base. Keys that start with `_` name views of those."""
    bases = [_copy(base) for base in _all_bases]
    lists = {
        key.removesuffix("_length"): [f"{key.removesuffix('_length')}_{n}" for n in range(length or 0)]
        for key, length in kwargs.items()
        if key.startswith("_") and key.endswith("_length")
    }
    stems = [key.removesuffix("_base_index") for key in kwargs if key.endswith("_base_index")]
    written = {stem: _view(bases, kwargs, stem) for stem in stems}
    written |= {stem: [written.pop(item) for item in items] for stem, items in lists.items()}
    plain = {key: value for key, value in kwargs.items() if not key.startswith("_")}
    return *_spread(op(**plain, **{stem[1:]: value for stem, value in written.items()})), *bases


def _view(bases, kwargs, stem):
    if (position := kwargs[f"{stem}_base_index"]) is None:
        return None
    base = bases[position]
    if f"{stem}_size" in kwargs:
        return base.as_strided(*[kwargs[f"{stem}_{part}"] for part in ("size", "stride", "storage_offset")])
    if f"{stem}_slice_dim" in kwargs:
        return torch.ops.aten.slice(
            base, *[kwargs[f"{stem}_slice_{part}"] for part in ("dim", "start", "end")]
        )
    return base


def _copy(tensor):
    return None if tensor is None else at_any_turn(tensor)


def _spread(result):
    return result if isinstance(result, tuple) else (result,)
