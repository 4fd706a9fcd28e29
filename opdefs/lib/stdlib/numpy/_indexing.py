"""Subscripts of arrays: views by integers and slices, and copies by arrays of positions or masks."""

from _interpreter import is_foreign, is_opaque, unsupported
from _numerics import number_in

from ._array import Unknown, as_array, build, is_small, ndarray
from ._dtypes import BOOL, INT, Refused
from ._layout import broadcast_shape, expect, own_order, positions, same
from ._scalars import named


def _position(index, size):
    index = number_in(index)
    expect(-size <= index < size, f"index {index} is out of bounds for the size {size}", "IndexError")
    return index + size if index < 0 else index


def _sliced(part, size):
    """The start, the step and the count."""
    start, stop, step = [
        bound if bound is None else _whole(bound) for bound in (part.start, part.stop, part.step)
    ]
    step = 1 if step is None else step
    expect(step != 0, "the step of a slice is zero")
    low, high = (0, size) if step > 0 else (-1, size - 1)

    def clamped(bound, default):
        return default if bound is None else max(bound + size, low) if bound < 0 else min(bound, high)

    start, stop = (
        (clamped(start, low), clamped(stop, high)) if step > 0 else (clamped(start, high), clamped(stop, low))
    )
    count = max(-((start - stop) // step), 0)
    return (0, 1, 0) if same(count, 0) else (start, step, count)


def _whole(bound):
    if isinstance(bound, float):
        raise Refused(f"the bound of a slice must be an integer, not {bound}")
    return int(bound)


def _parts(array, key):
    """One part for each axis, and None for each new one. A mask becomes the positions that it keeps."""
    parts = []
    for part in key if type(key) is tuple else [key]:
        if type(part) is bool:
            unsupported("a bool as a subscript of a numpy array")
        if not (part is None or part is ... or isinstance(part, (slice, int))):
            part = build([0], INT, list) if isinstance(part, list) and not part else as_array(part)
            expect(part.dtype.kind != "f", "an index of an array must be an integer", "IndexError")
        parts.append(part)
    masked = [part.ndim - 1 for part in parts if _is_mask(part)]
    free = array.ndim - sum(masked) - len([part for part in parts if part is not None and part is not ...])
    expect(free >= 0, f"too many indices for {array}", "IndexError")
    if not any(part is ... for part in parts):
        parts.append(...)
    found, axis = [], 0
    for part in parts:
        more = [slice(None)] * free if part is ... else [part]
        if _is_mask(part):
            fits = part.shape == array.shape[axis : axis + part.ndim]
            expect(fits, f"the mask {part} does not fit {array}", "IndexError")
            more = named("nonzero")(part)
            if is_opaque(more):
                unsupported("a mask whose values are not known as a subscript of a numpy array")
        found += more
        if part is not None:
            axis += len(more)
    return found


def _is_mask(part):
    return isinstance(part, ndarray) and part.dtype is BOOL


def _plan(array, key):
    """The view of the sliced axes, each array of positions with its size and stride, and where those go."""
    parts = _parts(array, key)
    is_advanced = any(isinstance(part, ndarray) for part in parts)
    shape, strides, shift, picks, gaps = [], [], 0, [], set()
    axes = iter(zip(array.shape, array._strides))
    for part in parts:
        size, stride = (1, 0) if part is None else next(axes)
        if part is None or isinstance(part, slice):
            start, step, count = _sliced(part or slice(None), size)
            shape.append(count)
            strides.append(stride * step)
            shift += start * stride
        elif is_advanced:
            picks.append((as_array(part), size, stride))
            gaps.add(len(shape))
        else:
            shift += _position(part, size) * stride
    return array._view(shape, strides, shift), picks, min(gaps) if len(gaps) == 1 else 0


def _gathered(rest, picks, at):
    """The shape that arrays of positions select, and where in memory those elements lie, if that is known."""
    try:
        picked = broadcast_shape([pick.shape for pick, _, _ in picks])
    except ValueError as error:
        raise IndexError(str(error)) from None
    shape = (*rest.shape[:at], *picked, *rest.shape[at:])
    for pick, size, _ in picks:
        for index in pick._listed() or ():
            _position(index, size)
    places = None
    if is_small(shape) and rest._places() is not None and rest._memory.read() is not None:
        try:
            steps = [
                [_position(n, size) * stride for n in pick._known(picked)] for pick, size, stride in picks
            ]
        except Unknown:
            return shape, None
        before = positions(rest.shape[:at], rest._strides[:at], rest._offset)
        after = positions(rest.shape[at:], rest._strides[at:])
        places = [first + sum(row) + last for first in before for row in zip(*steps) for last in after]
        places = None if any(map(is_foreign, places)) else places
    return shape, places


def get(array, key):
    values = array._memory.read()
    rest, picks, at = _plan(array, key)
    if not picks:
        has_ellipsis = any(part is ... for part in (key if type(key) is tuple else [key]))
        return rest if has_ellipsis else rest._or_scalar()
    shape, places = _gathered(rest, picks, at)
    count = len(shape) - rest.ndim
    # In memory, the picked axes come first wherever they stand in the shape.
    order = [*range(at, at + count), *[axis + count if axis >= at else axis for axis in own_order(rest)]]
    return build(
        shape, array.dtype, places is not None and (lambda: [values[n] for n in places]), order
    )._or_scalar()


def put(array, key, value):
    expect(array._is_writeable, f"{array} is read-only")
    parts = key if type(key) is tuple else (key,)
    if len(parts) == 1 and _is_mask(parts[0]) and parts[0]._listed() is None and not as_array(value).shape:
        expect(parts[0].shape == array.shape[: parts[0].ndim], f"the mask does not fit {array}", "IndexError")
        return array._memory.write(None, None)
    rest, picks, at = _plan(array, key)
    rest._assign(value, *(_gathered(rest, picks, at) if picks else ()))
