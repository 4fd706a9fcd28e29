"""`ndarray`: a shape, a dtype, and the values themselves while they are few and known."""

import math
import operator
from itertools import accumulate, product

from _interpreter import is_foreign, is_opaque, lend_to_numbers, opaque, require, unsupported

from ._dtypes import BOOL, FLOAT, INT, dtype, promote
from ._scalars import Float64

_MOST_VALUES = 4096
# Scalars other than `float64` are Python's numbers. Those that numpy made, by id, have its attributes.
_SCALARS = {}
_FLOATS = {float, Float64}
_NUMBERS = {int, *_FLOATS}


def build(shape, kind, compute):
    """An array whose values `compute` gives, if it is small enough to keep them."""
    shape = tuple(shape)
    small = not any(map(is_foreign, shape)) and math.prod(shape) <= _MOST_VALUES
    return ndarray(shape, kind, compute() if small and compute else None)


def as_array(value):
    if isinstance(value, ndarray):
        return value
    if type(value) is Float64:
        return ndarray((), FLOAT, [float(value)])
    if isinstance(value, (bool, int, float)):
        return ndarray(
            (), BOOL if isinstance(value, bool) else INT if isinstance(value, int) else FLOAT, [value]
        )
    if is_opaque(value):
        value = list(value)
    if is_foreign(value) and hasattr(value, "numpy"):
        return value.numpy()
    if not isinstance(value, (list, tuple, range)):
        unsupported(f"making a numpy array of a {type(value).__name__}")
    if value and set(map(type, value)) <= _FLOATS:
        return build([len(value)], FLOAT, lambda: [float(item) for item in value])
    rows = [as_array(item) for item in value]
    if not rows:
        return ndarray((0,), FLOAT, [])
    kind = rows[0].dtype
    for row in rows:
        require(row.shape == rows[0].shape, "the rows of an array differ in shape", "invalid-argument")
        kind = kind if row.dtype is kind else promote(kind, row.dtype)
    known = all(row._values is not None for row in rows)
    gather = known and (
        lambda: [v if row.dtype is kind else kind.cast(v) for row in rows for v in row._values]
    )
    return build((len(rows), *rows[0].shape), kind, gather)


def _strides(shape):
    return [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]


def _safely(function):
    def apply(*args):
        try:
            return function(*args)
        except (ArithmeticError, ValueError):
            return opaque("numpy.nan")

    return apply


def broadcast_shape(shapes):
    rank = max(map(len, shapes))
    result = [1] * rank
    for shape in shapes:
        for axis, size in enumerate(shape, rank - len(shape)):
            if not is_foreign(result[axis]) and result[axis] == 1:
                result[axis] = size
            elif is_foreign(size) or size != 1:
                require(
                    size == result[axis], f"arrays of shapes {shapes} do not broadcast", "invalid-argument"
                )
    return tuple(result)


def elementwise(function, operands, result_kind=None):
    """`result_kind` maps the operands' common dtype to the result's."""
    types = set(map(type, operands))
    if types <= _NUMBERS:
        # Tables are often filled one number at a time.
        kind = FLOAT if types & _FLOATS else INT
        if (result_kind(kind) if result_kind else kind) is FLOAT:
            value = _safely(function)(*[n if type(n) is int else float(n) for n in operands])
            return value if is_opaque(value) else Float64(value)
    if any(is_foreign(operand) and not isinstance(operand, (int, float)) for operand in operands):
        unsupported("mixing numpy arrays and tensors")
    arrays = [as_array(operand) for operand in operands]
    kind = None
    for array in sorted(arrays, key=lambda array: not array.shape):
        if kind is None or array.shape:
            kind = array.dtype if kind is None else promote(kind, array.dtype)
        elif array.dtype.kind != kind.kind and (array.dtype.kind == "f" or kind.kind == "b"):
            # A number counts only when it is of a higher kind than the arrays.
            kind = promote(kind, array.dtype)
    if Float64 in types:
        kind = FLOAT
    kind = result_kind(kind) if result_kind else kind
    shape, apply = broadcast_shape([array.shape for array in arrays]), _safely(function)
    known = all(array._values is not None for array in arrays)
    compute = known and (lambda: [kind.cast(apply(*row)) for row in zip(*[a.spread(shape) for a in arrays])])
    return build(shape, kind, compute).item_or_self()


def _operator(function, result_kind=None):
    def forward(self, other):
        return other if is_opaque(other) else elementwise(function, (self, other), result_kind)

    def reflected(self, other):
        if is_foreign(other) and hasattr(other, "numpy"):
            return as_array(reflected(self, other.numpy())).to_tensor()
        return other if is_opaque(other) else elementwise(function, (other, self), result_kind)

    def in_place(self, other):
        self[...] = forward(self, other)
        return self

    return forward, reflected, in_place


def _test(function):
    return _operator(function, lambda kind: BOOL)[0]


def _quotient_kind(kind):
    return kind if kind.kind == "f" else FLOAT


class ndarray:
    def __init__(self, shape, kind, values):
        self.shape = shape
        self.dtype = kind
        self._stored = values
        self._revision = 0
        # For a view: the array that owns the values, and how often that had been written.
        self._base = self._seen = None
        self._transposed = None  # the array and the axes that this one is a transpose of
        self._laid_out = None  # gives a tensor the strides of the one whose `numpy()` this is
        self._watchers = ()  # called after a write; each stands for a tensor over the same memory

    @property
    def _values(self):
        stale = self._base is not None and self._base._revision != self._seen
        return None if stale else self._stored

    def _view(self, shape, pick):
        """`pick` gives the positions, among this array's values, of the view's."""
        values = self._values
        view = build(shape, self.dtype, values is not None and (lambda: [values[n] for n in pick()]))
        view._base = self._owner()
        view._seen = view._base._revision
        return view

    ndim = property(lambda self: len(self.shape))
    size = property(lambda self: math.prod(self.shape))
    T = property(lambda self: self.transpose())

    __add__, __radd__, __iadd__ = _operator(operator.add)
    __sub__, __rsub__, __isub__ = _operator(operator.sub)
    __mul__, __rmul__, __imul__ = _operator(operator.mul)
    __truediv__, __rtruediv__, __itruediv__ = _operator(operator.truediv, _quotient_kind)
    __floordiv__, __rfloordiv__, __ifloordiv__ = _operator(operator.floordiv)
    __mod__, __rmod__, __imod__ = _operator(operator.mod)
    __pow__, __rpow__, __ipow__ = _operator(operator.pow)
    __and__, __rand__, __iand__ = _operator(operator.and_)
    __or__, __ror__, __ior__ = _operator(operator.or_)
    __eq__, __ne__, __lt__ = _test(operator.eq), _test(operator.ne), _test(operator.lt)
    __le__, __gt__, __ge__ = _test(operator.le), _test(operator.gt), _test(operator.ge)

    def __matmul__(self, other):
        from ._linear import matmul

        return matmul(self, other)

    def dot(self, other):
        from ._linear import dot

        return dot(self, other)

    def __neg__(self):
        return elementwise(operator.neg, [self])

    def __abs__(self):
        return elementwise(abs, [self])

    def __invert__(self):
        return elementwise(operator.not_ if self.dtype is BOOL else operator.invert, [self])

    def __getattr__(self, name):
        if name.startswith("_"):
            raise AttributeError(name)
        unsupported(f"`ndarray.{name}`")

    def __len__(self):
        if not self.shape:
            raise TypeError("an array with no dimensions has no len()")
        return self.shape[0]

    def __iter__(self):
        return (self[position] for position in range(len(self)))

    def __contains__(self, value):
        return value in self.flatten().tolist()

    def __repr__(self):
        return f"array of {self.dtype}{list(self.shape)}"

    def item(self):
        if self.size != 1:
            raise ValueError(f"an array of shape {self.shape} is not one number")
        return opaque("numpy.ndarray.item") if self._values is None else self._values[0]

    def item_or_self(self):
        if self.shape:
            return self
        if self.dtype is FLOAT and type(self.item()) is float:
            return Float64(self.item())
        _SCALARS[id(self.item())] = self
        return self.item()

    def __bool__(self):
        return bool(self.item())

    def __int__(self):
        return int(self.item())

    def __float__(self):
        return float(self.item())

    __index__ = __int__

    def tolist(self):
        if self._values is None:
            return opaque("numpy.ndarray.tolist")
        if len(self.shape) <= 1:
            return list(self._values) if self.shape else self._values[0]
        return [row.tolist() for row in self]

    def to_tensor(self):
        """What `torch.from_numpy` gives."""
        import torch

        if self._transposed is not None:
            return self._transposed[0].to_tensor().permute(list(self._transposed[1]))
        kind, values = getattr(torch, self.dtype.name), self._values
        if values and not any(is_opaque(value) or is_foreign(value) for value in values):
            tensor = torch.tensor(self.tolist(), dtype=kind)
        else:
            tensor = torch.empty(self.shape, dtype=kind)
        return tensor if self._laid_out is None else self._laid_out(tensor)

    def spread(self, shape):
        if shape == self.shape or len(self._values) == 1:
            return self._values * (1 if shape == self.shape else math.prod(shape))
        strides = [0 if size == 1 else stride for size, stride in zip(self.shape, _strides(self.shape))]
        return [self._values[n] for n in _positions(shape, [0] * (len(shape) - self.ndim) + strides)]

    def astype(self, kind, copy=True):
        kind, values = dtype(kind), self._values
        return build(
            self.shape, kind, values is not None and (lambda: [kind.cast(value) for value in values])
        )

    def round(self, decimals=0):
        return elementwise(lambda value: round(value, decimals) if decimals else round(value), [self])

    def copy(self):
        return ndarray(self.shape, self.dtype, self._values and list(self._values))

    __copy__ = copy

    def reshape(self, *shape):
        shape = list(shape[0] if len(shape) == 1 and not isinstance(shape[0], int) else shape)
        free = [axis for axis, size in enumerate(shape) if not is_foreign(size) and size == -1]
        if free:
            shape[free[0]] = self.size // -math.prod(shape)
        require(math.prod(shape) == self.size, f"{self} cannot have the shape {shape}", "invalid-argument")
        return self._view(shape, lambda: range(self.size))

    def ravel(self):
        return self.reshape(-1)

    def flatten(self):
        return self.reshape(-1).copy()

    def squeeze(self, axis=None):
        dropped = (
            [n for n, size in enumerate(self.shape) if size == 1] if axis is None else [axis % self.ndim]
        )
        return self.reshape([size for n, size in enumerate(self.shape) if n not in dropped])

    def transpose(self, *axes):
        axes = (axes[0] if len(axes) == 1 else axes) or range(self.ndim)[::-1]
        shape = [self.shape[axis] for axis in axes]
        view = self._view(shape, lambda: _positions(shape, [_strides(self.shape)[axis] for axis in axes]))
        view._transposed = self, axes
        return view

    def _select(self, key):
        """The shape that a subscript picks, and a function that lists the picked positions."""
        parts = list(key) if type(key) is tuple else [key]
        used = sum(part is not None and part is not ... for part in parts)
        if used > self.ndim:
            raise IndexError(f"too many indices for {self}")
        if not any(part is ... for part in parts):
            parts.append(...)
        at = [part is ... for part in parts].index(True)
        parts[at : at + 1] = [slice(None)] * (self.ndim - used)
        shape, choices = [], []
        for part in parts:
            if part is None:
                shape.append(1)
            else:
                sizes, chosen = _choose(part, self.shape[len(choices)], len(parts) == 1 or used == 1)
                shape += sizes
                choices.append(chosen)
        strides = _strides(self.shape)
        return shape, lambda: [sum(map(operator.mul, place, strides)) for place in product(*choices)]

    def __getitem__(self, key):
        if type(key) is int and len(self.shape) == 1 and self._values is not None:
            return ndarray((), self.dtype, [self._values[key]]).item_or_self()
        return self._view(*self._select(key)).item_or_self()

    def __setitem__(self, key, value):
        shape, pick = self._select(key)
        value = ndarray((), self.dtype, None) if is_opaque(value) else as_array(value)
        fits = broadcast_shape([tuple(shape), value.shape])
        require(
            math.prod(fits) == math.prod(shape), f"{value} does not fit the shape {shape}", "invalid-argument"
        )
        values = None if value._values is None else self._values
        if values is not None:
            for position, new in zip(pick(), value.spread(fits)):
                values[position] = self.dtype.cast(new)
        self._stored = values
        self._revision += 1
        # Views hold copies, so a write makes every other array over the same values forget them.
        if self._base is not None:
            self._base._stored = None
            self._base._revision += 1
            self._seen = self._base._revision
        for watcher in self._owner()._watchers:
            watcher()

    def _owner(self):
        return self if self._base is None else self._base

    def watch(self, on_write):
        self._owner()._watchers += (on_write,)

    def _lines(self, axis):
        """The shape without `axis`, and the runs of values along it."""
        if axis is None:
            return (), self._values is not None and (lambda: [self._values])
        axis = range(self.ndim)[axis]
        moved = self.transpose([n for n in range(self.ndim) if n != axis] + [axis])
        values, length = moved._values, self.shape[axis]
        count = math.prod(moved.shape[:-1])
        return moved.shape[:-1], values is not None and (
            lambda: [values[n * length :][:length] for n in range(count)]
        )

    def _reduce(self, function, kind, axis=None, keepdims=False):
        shape, lines = self._lines(axis)
        result = build(shape, kind, lines and (lambda: [kind.cast(function(line)) for line in lines()]))
        if keepdims:
            return result.reshape(
                [1 if axis in (None, n, n - self.ndim) else s for n, s in enumerate(self.shape)]
            )
        return result.item_or_self()

    def _total_kind(self):
        return self.dtype if self.dtype.kind == "f" else INT

    def sum(self, axis=None, keepdims=False):
        return self._reduce(sum, self._total_kind(), axis, keepdims)

    def prod(self, axis=None, keepdims=False):
        return self._reduce(math.prod, self._total_kind(), axis, keepdims)

    def mean(self, axis=None, keepdims=False):
        return self._reduce(lambda line: sum(line) / len(line), _quotient_kind(self.dtype), axis, keepdims)

    def max(self, axis=None, keepdims=False):
        return self._reduce(max, self.dtype, axis, keepdims)

    def min(self, axis=None, keepdims=False):
        return self._reduce(min, self.dtype, axis, keepdims)

    def all(self, axis=None, keepdims=False):
        return self._reduce(all, BOOL, axis, keepdims)

    def any(self, axis=None, keepdims=False):
        return self._reduce(any, BOOL, axis, keepdims)

    def argmax(self, axis=None):
        return self._reduce(lambda line: line.index(max(line)), INT, axis)

    def argmin(self, axis=None):
        return self._reduce(lambda line: line.index(min(line)), INT, axis)

    def _running(self, function, axis):
        source = self.ravel() if axis is None else self
        known = source.ndim == 1 and source._values is not None
        return build(
            source.shape, self._total_kind(), known and (lambda: list(accumulate(source._values, function)))
        )

    def cumsum(self, axis=None):
        return self._running(operator.add, axis)

    def cumprod(self, axis=None):
        return self._running(operator.mul, axis)


def _positions(shape, strides):
    positions = [0]
    for size, stride in zip(shape, strides):
        positions = [position + n * stride for position in positions for n in range(size)]
    return positions


def _choose(part, size, alone):
    """The sizes that one part of a subscript leaves, and the positions that it picks along its axis."""
    if isinstance(part, slice):
        if is_foreign(size) and part == slice(None):
            return [size], None
        chosen = range(size)[part]
        return [len(chosen)], chosen
    if isinstance(part, int):
        return [], [range(size)[part]]
    picks = as_array(part)
    if not alone or picks._values is None or (picks.dtype is BOOL and picks.shape != (size,)):
        unsupported("this way of indexing a numpy array")
    if picks.dtype is BOOL:
        chosen = [position for position, keep in enumerate(picks._values) if keep]
        return [len(chosen)], chosen
    return list(picks.shape), [range(size)[position] for position in picks._values]


def _scalar_attribute(number, name):
    if id(number) not in _SCALARS:
        unsupported(f"`.{name}` of a number that may be one of numpy's")
    scalar = _SCALARS[id(number)]
    return (lambda kind: scalar.astype(kind).item_or_self()) if name == "astype" else getattr(scalar, name)


lend_to_numbers(
    ("astype", "dtype", "item", "max", "mean", "min", "round", "shape", "sum", "tolist"), _scalar_attribute
)
