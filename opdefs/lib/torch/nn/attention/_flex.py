"""Running a `score_mod` or a `mask_mod` on 0-d tensors that stand for every position."""

import _shapecli
from _interpreter import is_opaque, is_unknown, require

import torch
from torch._higher_order_ops._turns import at_any_turn


def _is_position(item):
    return torch.is_tensor(item) and item.ndim == 0 and item.dtype in (torch.int32, torch.int64)


def _read_tables(op, args, kwargs, proceed):
    """In `bias[h]`, `h` is no number to be read from the data: the table must hold its whole range."""
    items = () if op.name != "getitem" else args[1] if isinstance(args[1], tuple) else (args[1],)
    if not any(map(_is_position, items)):
        return proceed(args, kwargs)
    checked = proceed([args[0], tuple([i.view(1) if _is_position(i) else i for i in items])], kwargs)
    if is_unknown(checked):
        return checked
    entry = proceed([args[0], tuple([0 if _is_position(item) else item for item in items])], kwargs)
    return at_any_turn(entry) if torch.is_tensor(entry) else entry


def _with_tables(function, args):
    interceptor = _shapecli.push_interceptor(_read_tables)
    try:
        return _shapecli.call_traced("a function of FlexAttention", function, args, False, True)
    finally:
        _shapecli.remove_interceptor(interceptor)


def at_any_position(function, sizes, device, *score, positions=torch.int64):
    """`sizes` are those of the batch, the heads, the queries and the keys."""

    def within(low, high):
        index = torch.empty((), dtype=positions, device=device)
        return (
            _shapecli.with_progression(index, low)
            if low is high
            else _shapecli.with_range(index, (low, high))
        )

    for size in sizes:
        if is_opaque(size):
            return size
    lasts = [size - 1 for size in sizes]
    result = _with_tables(function, [*score, *[within(0, last) for last in lasts]])
    if is_unknown(result) or is_opaque(result):
        return result
    what = "score_mod" if score else "mask_mod"
    require(torch.is_tensor(result), f"a {what} must return a tensor, not {result!r}", "invalid-argument")
    require(result.ndim == 0, f"a {what} must return one number for each position, not {result}")
    # Two ranges do not add up, but a sum or a difference of positions is at its extremes in the corners.
    for corner in ((0, lasts[3]), (lasts[2], 0), lasts[2:]):
        if is_unknown(_with_tables(function, [*score, *[within(at, at) for at in (*lasts[:2], *corner)]])):
            break
    return result


def require_mask(kept):
    require(kept.dtype == torch.bool, f"a mask_mod must return a bool, not {kept}", "dtype-mismatch")


def attend(query, key, value, score_mod, mask_mod, positions=torch.int64):
    """The output, and a statistic for each query."""
    out, sums = torch.ops.functional.flex_attention(query, key, value)
    sizes, score = [*query.shape[:3], key.shape[2]], sums.new_empty(())
    if mask_mod is not None:
        require_mask(at_any_position(mask_mod, sizes, query.device, positions=positions))
    if score_mod is not None:
        score = at_any_position(score_mod, sizes, query.device, score, positions=positions)
    if score.requires_grad:
        out = out + score.to(out.dtype)  # the tables of the score_mod get gradients too
    return out, sums.to(torch.promote_types(sums.dtype, score.dtype))
