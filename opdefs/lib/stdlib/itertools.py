"""Lazy combinations of streams."""

from _interpreter import index

_NOTHING = object()


def count(start=0, step=1):
    while True:
        yield start
        start += step


def repeat(object, times=None):
    return (object for _ in (count() if times is None else range(times)))


def cycle(iterable, /):
    seen = []
    for value in iterable:
        seen.append(value)
        yield value
    while seen:
        yield from seen


def _flatten(iterables, /):
    return (value for iterable in iterables for value in iterable)


def chain(*iterables):
    return _flatten(iterables)


chain.from_iterable = _flatten


def accumulate(iterable, func=None, *, initial=None):
    values = iter(iterable)
    total = next(values, _NOTHING) if initial is None else initial
    if total is not _NOTHING:
        yield total
        for value in values:
            total = total + value if func is None else func(total, value)
            yield total


def islice(iterable, *bounds):
    wanted = slice(*[bound if bound is None else index(bound) for bound in bounds])
    start, step = wanted.start or 0, wanted.step or 1
    if min(start, step, wanted.stop or 0) < 0:
        raise ValueError("the bounds of islice() cannot be negative")
    positions = count() if wanted.stop is None else range(max(start, wanted.stop))
    return (value for n, value in zip(positions, iterable) if n >= start and (n - start) % step == 0)


def starmap(function, iterable, /):
    return (function(*args) for args in iterable)


def compress(data, selectors):
    return (value for value, keep in zip(data, selectors) if keep)


def filterfalse(predicate, iterable, /):
    return (value for value in iterable if not (value if predicate is None else predicate(value)))


def takewhile(predicate, iterable, /):
    for value in iterable:
        if not predicate(value):
            return
        yield value


def dropwhile(predicate, iterable, /):
    values = iter(iterable)
    for value in values:
        if not predicate(value):
            yield value
            yield from values


def pairwise(iterable, /):
    values = iter(iterable)
    previous = next(values, None)
    for value in values:
        yield previous, value
        previous = value


def batched(iterable, n):
    values = iter(iterable)
    while batch := tuple(islice(values, n)):
        yield batch


def zip_longest(*iterables, fillvalue=None):
    streams = [iter(iterable) for iterable in iterables]
    while True:
        row = [next(stream, _NOTHING) for stream in streams]
        if all(value is _NOTHING for value in row):
            return
        yield tuple([fillvalue if value is _NOTHING else value for value in row])


def groupby(iterable, key=None):
    group, label = [], None
    for value in iterable:
        current = value if key is None else key(value)
        if group and current != label:
            yield label, iter(group)
            group = []
        label = current
        group.append(value)
    if group:
        yield label, iter(group)


def tee(iterable, n=2, /):
    values, seen = iter(iterable), []

    def follow():
        for position in count():
            if position == len(seen):
                seen.append(next(values, _NOTHING))
            if seen[position] is _NOTHING:
                return
            yield seen[position]

    return tuple([follow() for _ in range(n)])


def _extended(rows, pool):
    return ((*row, value) for row in rows for value in pool)


def product(*iterables, repeat=1):
    rows = iter([()])
    for pool in [tuple(iterable) for iterable in iterables] * repeat:
        rows = _extended(rows, pool)
    return rows


def _selections(pool, size, remaining):
    if size == 0:
        yield ()
        return
    for position, value in enumerate(pool):
        for rest in _selections(remaining(pool, position), size - 1, remaining):
            yield value, *rest


def permutations(iterable, r=None):
    pool = tuple(iterable)
    return _selections(pool, len(pool) if r is None else r, lambda pool, n: pool[:n] + pool[n + 1 :])


def combinations(iterable, r):
    return _selections(tuple(iterable), r, lambda pool, n: pool[n + 1 :])


def combinations_with_replacement(iterable, r):
    return _selections(tuple(iterable), r, lambda pool, n: pool[n:])
