"""Partial application, caches and the other helpers for functions."""

from _interpreter import bound_method, is_foreign, is_opaque

_NOTHING = object()


class partial:
    def __init__(self, func, /, *args, **keywords):
        if type(func) is partial:
            func, args, keywords = func.func, func.args + args, func.keywords | keywords
        self.func = func
        self.args = args
        self.keywords = keywords

    def __call__(self, /, *args, **keywords):
        return self.func(*self.args, *args, **(self.keywords | keywords))


class partialmethod:
    def __init__(self, func, /, *args, **keywords):
        self.func = func
        self.args = args
        self.keywords = keywords

    def __get__(self, instance, owner=None):
        def method(receiver, /, *args, **keywords):
            return self.func(receiver, *self.args, *args, **(self.keywords | keywords))

        return method if instance is None else bound_method(method, instance)


def reduce(function, iterable, initial=_NOTHING, /):
    if is_opaque(iterable):
        return iterable
    values = iter(iterable)
    result = next(values, _NOTHING) if initial is _NOTHING else initial
    if result is _NOTHING:
        raise TypeError("reduce() of an empty iterable needs an initial value")
    for value in values:
        result = function(result, value)
    return result


def update_wrapper(
    wrapper, wrapped, assigned=("__module__", "__name__", "__qualname__", "__doc__"), updated=("__dict__",)
):
    if not is_foreign(wrapped) and not is_opaque(wrapped):
        for name in assigned:
            if hasattr(wrapped, name):
                setattr(wrapper, name, getattr(wrapped, name))
        for name in updated:
            getattr(wrapper, name).update(getattr(wrapped, name, {}))
    wrapper.__wrapped__ = wrapped
    return wrapper


def wraps(wrapped, *args, **options):
    return lambda wrapper: update_wrapper(wrapper, wrapped, *args, **options)


def _key(value):
    """A symbolic size counts as itself, so that a cache does not pin it to a number."""
    if is_foreign(value) or is_opaque(value):
        return _NOTHING, id(value)
    return tuple([_key(part) for part in value]) if isinstance(value, tuple) else value


def cache(function, /):
    results = {}

    def cached(*args, **keywords):
        key = _key((args, tuple(keywords.items())))
        if key not in results:
            # The arguments are kept so that their ids stay theirs.
            results[key] = function(*args, **keywords), args, keywords
        return results[key][0]

    cached.cache_clear = results.clear
    return update_wrapper(cached, function)


def lru_cache(maxsize=128, typed=False):
    if callable(maxsize):
        return cache(maxsize)
    return (lambda function: function) if maxsize == 0 else cache


class cached_property:
    def __init__(self, func):
        self.func = func

    def __set_name__(self, owner, name):
        self.attrname = name

    def __get__(self, instance, owner=None):
        if instance is None:
            return self
        vars(instance)[self.attrname] = value = self.func(instance)
        return value


def total_ordering(cls):
    given = next(name for name in ("__lt__", "__le__", "__gt__", "__ge__") if hasattr(cls, name))

    def sign(self, other):
        if self == other:
            return 0
        return -1 if getattr(self, given)(other) == (given[2] == "l") else 1

    for name, signs in {"__lt__": (-1,), "__le__": (-1, 0), "__gt__": (1,), "__ge__": (0, 1)}.items():
        if not hasattr(cls, name):
            setattr(cls, name, lambda self, other, signs=signs: sign(self, other) in signs)
    return cls


def cmp_to_key(mycmp):
    class Key:
        def __init__(self, obj):
            self.obj = obj

        def __lt__(self, other):
            return mycmp(self.obj, other.obj) < 0

    return Key
