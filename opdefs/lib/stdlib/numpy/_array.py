"""`ndarray`: a view of a block of memory, whose values are kept while they are few and known."""

import math

from _interpreter import (
    import_module,
    in_dependency,
    is_foreign,
    is_opaque,
    opaque,
    take_on_trust,
    unsupported,
)
from _numerics import number_in, place_of, telling_numbers

from ._dtypes import BOOL, FLOAT, INT, Refused, promote
from ._dtypes import dtype as as_dtype
from ._layout import (
    broadcast_shape,
    broadcast_strides,
    dense_strides,
    expect,
    is_dense,
    order_named,
    positions,
    same,
)
from ._scalars import OPERATORS, UNARY_OPERATORS, generic, named, scalar_of

_MOST_VALUES = 4096
_NUMBER_KINDS = {bool: BOOL, int: INT, float: FLOAT}
_COMPARISONS = {"eq": "equal", "ne": "not_equal", "lt": "less", "gt": "greater"}
_COMPARISONS |= {"le": "less_equal", "ge": "greater_equal"}
# The methods that are functions of the same name and arguments.
_FUNCTIONS = """all any argmax argmin argsort clip cumprod cumsum diagonal dot max mean min nonzero prod put
    ravel repeat round searchsorted squeeze std sum swapaxes take trace var"""
_UNMODELLED = """argpartition base byteswap choose compress conj conjugate ctypes data device dump dumps
    getfield imag partition setfield setflags to_device tobytes tofile view"""


class Memory:
    def __init__(self, count, values=None):
        self.count = count
        self.values = values
        self.link = None  # to a tensor over the same memory

    def read(self):
        if self.link is not None:
            self.link.refresh(self)
        return self.values

    def write(self, places, values):
        """Either may be None, for unknown."""
        if self.read() is None or places is None or values is None:
            self.values = None
        else:
            for place, value in zip(places, values):
                self.values[place] = value
        if self.link is not None:
            self.link.written(self)


def is_small(shape):
    return not any(map(is_foreign, shape)) and math.prod(shape) <= _MOST_VALUES


def view_of(memory, shape, strides, offset, kind):
    array = object.__new__(ndarray)
    vars(array).update(
        _memory=memory, _shape=tuple(shape), _strides=tuple(strides), _offset=offset, dtype=kind
    )
    return array


def build(shape, kind, compute=None, order=None):
    """A new array. `compute` lists its values in C's order; it is called only if they are few."""
    for size in shape:
        if not isinstance(size, int):
            raise Refused(f"a size must be an integer, not {size!r}")
        expect(size >= 0, "a shape has a negative size")
    shape = [number_in(size) for size in shape]
    strides = dense_strides(shape, order)
    try:
        values = [kind._cast(value) for value in compute()] if compute and is_small(shape) else None
    except (ArithmeticError, LookupError, ValueError, Unknown):
        values = None  # numpy has an infinity or a NaN here, or an operand's values are not known
    if values is not None and order is not None:
        values = [value for _, value in sorted(zip(positions(shape, strides), values), key=lambda p: p[0])]
    return view_of(Memory(math.prod(shape), values), shape, strides, 0, kind)


class Unknown(Exception):
    """The values of an array are needed, and not known."""


def unknown_number(value, kind):
    """What stands for an opaque value that is written into an array."""
    take_on_trust(value, "to fit the numpy array that it is written into")
    return build((), kind)


def as_array(value):
    if isinstance(value, ndarray):
        return value
    if is_foreign(value) and hasattr(value, "numpy"):
        return value.numpy()
    shape, first = [], value
    while isinstance(first, (list, tuple, range)) and len(shape) < 64:
        shape.append(len(first))
        first = first[0] if len(first) else 0.0
    items = (math.prod(shape) > _MOST_VALUES and telling_numbers(value, shape)) or _items_of(value, shape)
    kinds = [_NUMBER_KINDS.get(cls) or _kind_of_class(cls) for cls in set(map(type, items))]
    if None in kinds:
        return _stacked(shape, items)
    return build(shape, common_kind(kinds or [FLOAT]), lambda: map(number_in, items))


def _items_of(value, shape):
    items = [value]
    for size in shape:
        for item in items:
            is_row = isinstance(item, (list, tuple, range)) or getattr(item, "shape", ())
            expect(is_row and len(item) == size, "the rows of an array differ in length")
        rows, items = items, []
        for row in rows:
            items.extend(row)
    return items


def _kind_of_class(cls):
    return cls.dtype if not is_foreign(cls) and isinstance(cls, type) and issubclass(cls, generic) else None


def _stacked(shape, items):
    for item in items:
        if is_opaque(item):
            list(item)  # which says what is missing
        if not (hasattr(item, "shape") or isinstance(item, (int, float, list, tuple))):
            unsupported(f"making a numpy array of a {type(item).__name__}")
    parts = [as_array(item) for item in items]
    for part in parts:
        expect(part.shape == parts[0].shape, "the rows of an array differ in shape")
    kind = common_kind([part.dtype for part in parts])
    return build((*shape, *parts[0].shape), kind, lambda: [v for part in parts for v in part._known()])


def common_kind(kinds):
    kind = kinds[0]
    for other in kinds:
        kind = promote(kind, other)
    return kind


def _tensor_view():
    return import_module("torch._numpy_view")


class ndarray:
    __module__ = "numpy"
    __hash__ = None
    _is_writeable = True

    def __new__(cls, shape, dtype=float):
        return named("empty")(shape, dtype)

    ndim = property(lambda self: len(self._shape))
    size = property(lambda self: math.prod(self._shape))
    itemsize = property(lambda self: self.dtype.itemsize)
    nbytes = property(lambda self: self.size * self.itemsize)
    strides = property(lambda self: tuple([stride * self.itemsize for stride in self._strides]))
    T = property(lambda self: self.transpose())
    mT = property(lambda self: self.swapaxes(-1, -2))
    real = property(lambda self: self)
    flat = property(lambda self: self.reshape(-1, copy=False))
    flags = property(lambda self: _Flags(self))

    @property
    def shape(self):
        return self._shape

    @shape.setter
    def shape(self, shape):
        vars(self).update(vars(self.reshape(shape, copy=False)))

    def _view(self, shape, strides, shift=0, is_writeable=True):
        view = view_of(self._memory, shape, strides, self._offset + shift, self.dtype)
        view._is_writeable = is_writeable and self._is_writeable
        return view

    def _places(self):
        is_concrete = is_small(self._shape) and not any(map(is_foreign, (*self._strides, self._offset)))
        return positions(self._shape, self._strides, self._offset) if is_concrete else None

    def _listed(self):
        """The values in C's order, or None."""
        values = self._memory.read()
        places = None if values is None else self._places()
        return None if places is None else [values[place] for place in places]

    def _known(self, shape=None):
        """The same, after broadcasting to `shape`; for `compute`."""
        source = self if shape is None else self._view(shape, broadcast_strides(self, len(shape)))
        if (values := source._listed()) is None:
            raise Unknown
        return values

    def _fitted(self, shape):
        """This array as the value of an assignment to one of `shape`."""
        source = self
        while source.ndim > len(shape):
            expect(source.shape[0] == 1, f"{self} does not fit the shape {shape}")
            source = source._view(source.shape[1:], source._strides[1:])
        fits = broadcast_shape([shape, source.shape]) == tuple(shape)
        expect(fits, f"{self} does not fit the shape {shape}")
        return source._view(shape, broadcast_strides(source, len(shape)), is_writeable=False)

    def _assign(self, value, shape=None, places=None):
        """Writes all elements, or those at `places` of the memory, which have the `shape`."""
        expect(self._is_writeable, f"{self} is read-only")
        if is_opaque(value):
            value = unknown_number(value, self.dtype)
        self.dtype._check_fits(value)
        source = as_array(value)._fitted(self._shape if shape is None else shape)
        values = None if self._memory.read() is None else source.astype(self.dtype, copy=False)._listed()
        self._memory.write(values and (self._places() if shape is None else places), values)

    def _or_scalar(self):
        if self._shape:
            return self
        values = self._listed()
        return opaque("numpy.ndarray.item") if values is None else scalar_of(self.dtype, values[0])

    def _tensor(self):
        return _tensor_view().to_tensor(self)

    def __getattr__(self, name):
        if name in _FUNCTIONS.split():
            return lambda *args, **options: named(name)(self, *args, **options)
        if name in _UNMODELLED.split():
            unsupported(f"`ndarray.{name}`")
        raise AttributeError(f"'numpy.ndarray' object has no attribute '{name}'")

    def __len__(self):
        if not self._shape:
            raise Refused("an array with no dimensions has no len()")
        return self._shape[0]

    def __iter__(self):
        return (self[position] for position in range(len(self)))

    def __contains__(self, value):
        return (self == value).any()

    def __repr__(self):
        return f"array of {self.dtype}{list(self._shape)}"

    def __getitem__(self, key):
        values = self._memory.read()
        if values and (place := place_of(key, self._shape, self._strides, self._offset)) is not None:
            return scalar_of(self.dtype, values[place])
        return import_module("numpy._indexing").get(self, key)

    def __setitem__(self, key, value):
        place = place_of(key, self._shape, self._strides, self._offset)
        if place is None or not (isinstance(value, float) and self.dtype.kind == "f" and self._is_writeable):
            import_module("numpy._indexing").put(self, key, value)
        elif self._memory.values or self._memory.link:
            self._memory.write([place], self._memory.values and [self.dtype._cast(value)])

    def _stores_alike(self, spans, bounds, has_floats):
        """For long loops: whether no such store can fail, or change a value that is known."""
        if self._memory.values or self._memory.link or len(spans) > self.ndim:
            return False
        if (
            bounds is not None
            and self.dtype.kind != "f"
            and (has_floats or not 0 <= bounds[0] <= bounds[1] < 128)
        ):
            return False
        return all(
            type(span) is slice or (not is_foreign(size) and -size <= span[0] and span[1] < size)
            for span, size in zip(spans, self._shape)
        )

    def __matmul__(self, other):
        return named("matmul")(self, other)

    def __rmatmul__(self, other):
        return named("matmul")(other, self)

    def __divmod__(self, other):
        return self // other, self % other

    def item(self, *args):
        source = (self.ravel() if len(args) == 1 else self)[(*args, ...)]
        expect(source.size == 1, f"{source} is not one number")
        values = source._listed()
        if values is None and in_dependency() and self.dtype.kind in "iuf":
            torch = import_module("torch")  # for a number that depends on the data
            return torch.empty((), dtype=torch.float64 if self.dtype.kind == "f" else torch.int64).item()
        return opaque("numpy.ndarray.item") if values is None else values[0]

    def _number(self):
        if self._shape:
            raise Refused(f"{self} has dimensions, so it is no number")
        return self.item()

    def __bool__(self):
        return bool(self.item())

    def __int__(self):
        return int(self._number())

    def __float__(self):
        return float(self._number())

    def __index__(self):
        if self.dtype.kind not in "ui":
            raise Refused(f"{self} is no integer")
        return self._number()

    def tolist(self):
        rows = self._listed()
        if rows is None:
            return opaque("numpy.ndarray.tolist")
        for axis in reversed(range(self.ndim)):
            size = self._shape[axis]
            rows = [rows[n * size : (n + 1) * size] for n in range(math.prod(self._shape[:axis]))]
        return rows[0]

    def astype(self, dtype, order="K", casting="unsafe", subok=True, copy=True):
        kind = as_dtype(dtype)
        layout = order_named(order, self.ndim, self)
        if (
            kind is self.dtype
            and not copy
            and (order in ("K", None) or is_dense(self._shape, self._strides, layout))
        ):
            return self
        return build(self._shape, kind, self._known, layout)

    def copy(self, order="C"):
        return self.astype(self.dtype, order)

    def __copy__(self, memo=None):
        return self.copy("K")

    __deepcopy__ = __copy__

    def reshape(self, *shape, order="C", copy=None):
        return named("reshape")(self, shape[0] if len(shape) == 1 else shape, order, copy=copy)

    def transpose(self, *axes):
        return named("transpose")(self, axes[0] if len(axes) == 1 else axes or None)

    def flatten(self, order="C"):
        return self.ravel(order).copy()

    def fill(self, value):
        self._assign(value)

    def sort(self, axis=-1, kind=None, order=None, *, stable=None):
        self._assign(named("sort")(self, axis))

    def resize(self, *new_shape, refcheck=True):
        shape = new_shape[0] if len(new_shape) == 1 and not isinstance(new_shape[0], int) else new_shape
        if not is_dense(self._shape, self._strides) or not same(math.prod(shape), self.size):
            unsupported("`ndarray.resize` to another number of elements")
        self.shape = shape


class _Flags:
    def __init__(self, array):
        self.c_contiguous = self.contiguous = is_dense(array.shape, array._strides)
        self.f_contiguous = is_dense(array.shape[::-1], array._strides[::-1])

    def __getattr__(self, name):
        return opaque(f"numpy.ndarray.flags.{name}")

    def __getitem__(self, name):
        return getattr(self, name.lower())


def _add_operator(name, function, reflects):
    def forward(self, other):
        if is_foreign(other) and hasattr(other, "numpy"):
            unsupported("a numpy array on the left of a tensor")
        return named(function)(self, other)

    setattr(ndarray, f"__{name}__", forward)
    if reflects:
        setattr(ndarray, f"__r{name}__", lambda self, other: named(function)(other, self))
        setattr(ndarray, f"__i{name}__", lambda self, other: named(function)(self, other, out=self))


for _name, _function in (OPERATORS | _COMPARISONS).items():
    _add_operator(_name, _function, _name in OPERATORS)
for _name, _function in UNARY_OPERATORS.items():
    setattr(ndarray, f"__{_name}__", lambda self, function=_function: named(function)(self))
