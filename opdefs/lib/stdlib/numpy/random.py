"""Random arrays have a shape but no known values. One uniform number is drawn as `random` draws it."""

from _interpreter import import_module, opaque

from ._array import as_array, build, ndarray
from ._creation import as_shape
from ._dtypes import FLOAT, INT
from ._dtypes import dtype as as_dtype
from ._layout import broadcast_shape

_OF_PYTHON = {"rand": "random", "random": "random", "uniform": "uniform", "randint": "randrange"}
_OF_PYTHON["beta"] = "betavariate"


def _drawn(name, size, kind, *parameters):
    if size is None:
        size = broadcast_shape([(), *[as_array(given).shape for given in parameters if given is not None]])
    shape = as_shape(size)
    if shape or name not in _OF_PYTHON:
        return build(shape, kind) if shape else opaque(f"numpy.random.{name}")()
    given = [parameter for parameter in parameters if parameter is not None]
    return getattr(import_module("random"), _OF_PYTHON[name])(*given)


def rand(*shape):
    return _drawn("rand", shape, FLOAT)


def randn(*shape):
    return _drawn("randn", shape, FLOAT)


def random(size=None):
    return _drawn("random", size, FLOAT)


def normal(loc=0.0, scale=1.0, size=None):
    return _drawn("normal", size, FLOAT, loc, scale)


def uniform(low=0.0, high=1.0, size=None):
    return _drawn("uniform", size, FLOAT, low, high)


def beta(a, b, size=None):
    return _drawn("beta", size, FLOAT, a, b)


def randint(low, high=None, size=None, dtype=int):
    return _drawn("randint", size, as_dtype(dtype), low, high)


def permutation(x):
    return build([x], INT) if isinstance(x, int) else build(as_array(x).shape, as_array(x).dtype)


def choice(a, size=None, replace=True, p=None):
    return _drawn("choice", size, INT if isinstance(a, int) else as_array(a).dtype)


def shuffle(x):
    if isinstance(x, ndarray):
        x[...] = build((), x.dtype)
    else:
        opaque("numpy.random.shuffle")(x)


class Generator:
    def random(self, size=None, dtype=float):
        return _drawn("random", size, as_dtype(dtype))

    def normal(self, loc=0.0, scale=1.0, size=None):
        return normal(loc, scale, size)

    def standard_normal(self, size=None, dtype=float):
        return _drawn("standard_normal", size, as_dtype(dtype))

    def uniform(self, low=0.0, high=1.0, size=None):
        return uniform(low, high, size)

    def integers(self, low, high=None, size=None, dtype=int, endpoint=False):
        low, high = (0, low) if high is None else (low, high)
        return randint(low, high + 1 if endpoint else high, size, dtype)

    def choice(self, a, size=None, replace=True, p=None, axis=0, shuffle=True):
        if isinstance(a, int) or as_array(a).ndim == 1:
            return choice(a, size)
        return as_array(a).take(build(() if size is None else as_shape(size), INT), axis)

    def permutation(self, x, axis=0):
        return permutation(x)

    def shuffle(self, x, axis=0):
        shuffle(x)

    def __getattr__(self, name):
        return opaque(f"numpy.random.Generator.{name}")


def default_rng(seed=None):
    return Generator()


def seed(seed=None):
    return None
