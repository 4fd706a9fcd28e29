"""Partial application, caches and the other helpers for functions."""

from _interpreter import bound_method, holds, import_module, is_foreign, is_opaque, remembering, take_on_trust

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
    if is_opaque(wrapped):
        wrapper.__name__ = wrapper.__qualname__ = wrapped.__name__
    elif not is_foreign(wrapped):
        for name in assigned:
            if hasattr(wrapped, name):
                setattr(wrapper, name, getattr(wrapped, name))
        for name in updated:
            getattr(wrapper, name).update(getattr(wrapped, name, {}))
    wrapper.__wrapped__ = wrapped
    return wrapper


def wraps(wrapped, *args, **options):
    return lambda wrapper: update_wrapper(wrapper, wrapped, *args, **options)


class _Cache:
    """Keys with a symbolic size are compared with each other key, since hashing would pin the size."""

    def __init__(self, maxsize, typed):
        self.maxsize, self.typed = maxsize, typed
        self.clear()

    def clear(self):
        self.entries = {}  # the least recently used comes first
        self.symbolic = set()
        self.hits = self.misses = 0

    def _parts(self, value):
        if isinstance(value, tuple):
            return [tuple, len(value), *[part for item in value for part in self._parts(item)]]
        if is_opaque(value):
            take_on_trust(value, "to differ from the other arguments of a cached function")
            return [_Identity(value)]
        return [value]

    def find(self, args, keywords):
        """The key under which this call is, or will be, kept."""
        parts = self._parts((*args, _NOTHING, *keywords.items()))
        if self.typed:
            parts += map(type, [*args, *keywords.values()])
        elif len(args) == 1 and not keywords and type(args[0]) in (int, str):
            parts.append(_NOTHING)  # Python keeps these apart from equal values of other types
        is_symbolic = any(is_foreign(part) and isinstance(part, (int, float)) for part in parts)
        key = _Identity(parts) if is_symbolic else tuple(parts)
        for other in self.entries if is_symbolic else self.symbolic:
            others = other.value if type(other) is _Identity else other
            if len(parts) == len(others) and holds(all(list(map(_same, parts, others)))):
                return other
        return key

    def keep(self, key, result):
        self.entries[key] = result
        if type(key) is _Identity:
            self.symbolic.add(key)
        if self.maxsize is not None and len(self.entries) > self.maxsize:
            oldest = next(iter(self.entries))
            del self.entries[oldest]
            self.symbolic.discard(oldest)

    def info(self):
        kind = import_module("collections").namedtuple("CacheInfo", "hits misses maxsize currsize")
        return kind(self.hits, self.misses, self.maxsize, len(self.entries))


class _Identity:
    def __init__(self, value):
        self.value = value


def _same(a, b):
    is_tensor = any(is_foreign(value) and hasattr(value, "shape") for value in (a, b))
    return a is b or (not is_tensor and a == b)


def lru_cache(maxsize=128, typed=False):
    if callable(maxsize):
        return lru_cache(128, typed)(maxsize)

    def decorate(function):
        store = _Cache(maxsize, typed)

        def cached(*args, **keywords):
            return remembering(function, look_up, args, keywords)

        def look_up(args, keywords):
            key = store.find(args, keywords)
            result = store.entries.pop(key, _NOTHING)
            if result is _NOTHING:
                store.misses += 1
                result = function(*args, **keywords)
            else:
                store.hits += 1
            store.keep(key, result)
            return result

        cached.cache_clear, cached.cache_info = store.clear, store.info
        cached.cache_parameters = lambda: {"maxsize": maxsize, "typed": typed}
        return update_wrapper(cached, function)

    return decorate


def cache(user_function, /):
    return lru_cache(None)(user_function)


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
