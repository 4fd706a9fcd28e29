"""The builtins that make, combine and consume streams of values."""

from __future__ import annotations

from collections.abc import Iterator as PythonIterator
from functools import cmp_to_key
from typing import TYPE_CHECKING, Any

from shapecli.lang.builtin.entries import MethodsByType, constructors, functions, methods
from shapecli.lang.doubts import require_real_text
from shapecli.lang.errors import Raised, checked_integer, python_error
from shapecli.lang.runtime.comparisons import compare, join_all, same
from shapecli.lang.runtime.exceptions import failure_for
from shapecli.lang.runtime.protocols import (
    advancing,
    call_special,
    collect,
    index,
    iterate,
    length,
    truth,
    type_name,
)
from shapecli.lang.runtime.subscripts import subscript
from shapecli.lang.values import MISSING, SETS, VAGUE, Instance, Iterator, Object, Value, is_foreign

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter


def _range(it: Interpreter, *bounds: Value) -> range:
    return range(*[bound if type(bound) is int else index(it, bound) for bound in bounds])


def _slice(it: Interpreter, *parts: Value) -> slice:
    return slice(*parts)


def _indices(it: Interpreter, whole: slice, size: Value) -> tuple[int, int, int]:
    parts = [part if part is None else index(it, part) for part in (whole.start, whole.stop, whole.step)]
    return slice(*parts).indices(index(it, size))


def _enumerate(it: Interpreter, iterable: Value, start: Value = 0) -> Iterator:
    return Iterator(enumerate(iterate(it, iterable), checked_integer(index(it, start))), "enumerate")


def _zip(it: Interpreter, *iterables: Value, strict: Value = False) -> Iterator:
    streams = [iter(iterate(it, iterable)) for iterable in iterables]
    if len(streams) <= 4 and strict is False and Iterator not in map(type, iterables):
        return Iterator(zip(*streams), "zip")
    return Iterator(_paid_zip(it, streams, truth(it, strict)), "zip")


def _paid_zip(
    it: Interpreter, streams: list[PythonIterator[Value]], strict: bool
) -> PythonIterator[tuple[Value, ...]]:
    while streams:
        it.tick(4 * len(streams))
        row: list[Value] = []
        for stream in streams:
            value = next(stream, MISSING)
            if value is MISSING:
                if strict and (row or any(next(other, MISSING) is not MISSING for other in streams[1:])):
                    raise python_error("ValueError", "the arguments of zip() differ in length")
                return
            row.append(value)
        yield tuple(row)


def _map(it: Interpreter, function: Value, first: Value, /, *others: Value) -> Iterator:
    rows = _paid_zip(it, [iter(iterate(it, values)) for values in (first, *others)], False)
    return Iterator((it.call(function, row) for row in rows), "map")


def _filter(it: Interpreter, function: Value, values: Value, /) -> Iterator:
    def keeps(value: Value) -> bool:
        it.tick(5)
        return truth(it, value if function is None else it.call(function, [value]))

    return Iterator((value for value in iterate(it, values) if keeps(value)), "filter")


def _reversed(it: Interpreter, values: Value, /) -> Value:
    if isinstance(values, tuple | list | range | str):
        return Iterator(reversed(values), "reversed")
    if isinstance(values, Object):
        result = call_special(it, values, "__reversed__")
        if result is not MISSING:
            return result
        positions = reversed(range(index(it, length(it, values))))
        return Iterator((subscript(it, values, position) for position in positions), "reversed")
    if type(values) is Iterator or type(values) in SETS:
        raise python_error("TypeError", f"'{type_name(values)}' object is not reversible")
    if is_foreign(values) and it.host.has_attribute(values, "__reversed__"):
        return it.call(it.attribute(values, "__reversed__"), ())
    return Iterator(reversed(collect(it, values)), "reversed")


def _iter(it: Interpreter, values: Value, sentinel: Value = MISSING, /) -> Value:
    if sentinel is not MISSING:
        return Iterator(_until(it, values, sentinel), "iterator")
    if type(values) is Instance and (stream := call_special(it, values, "__iter__")) is not MISSING:
        return stream
    return values if type(values) is Iterator else Iterator(iter(iterate(it, values)), "iterator")


def _until(it: Interpreter, function: Value, sentinel: Value) -> PythonIterator[Value]:
    while not truth(it, same(it, value := it.call(function, ()), sentinel)):
        yield value


def _next(it: Interpreter, stream: Value, default: Value = MISSING, /) -> Value:
    if type(stream) in VAGUE:
        return stream
    if type(stream) is Iterator:
        advancing(it, stream)
        if default is not MISSING:
            return next(stream, default)
        from shapecli.lang.runtime.generators import stopping

        return stopping(stream.__next__)
    try:
        value = call_special(it, stream, "__next__") if type(stream) is Instance else MISSING
    except Raised as error:
        if default is MISSING or not error.is_a("StopIteration"):
            raise
        return default
    if value is MISSING:
        raise python_error("TypeError", f"'{type_name(stream)}' object is not an iterator")
    return value


def _send(it: Interpreter, generator: Iterator, value: Value) -> Value:
    from shapecli.lang.runtime.generators import send

    return send(it, advancing(it, generator), value)


def _throw(
    it: Interpreter, generator: Iterator, kind: Value, value: Value = None, traceback: Value = None
) -> Value:
    from shapecli.lang.runtime.generators import throw

    return throw(it, advancing(it, generator), failure_for(it, value if type(value) is Instance else kind))


def _close(it: Interpreter, generator: Iterator) -> None:
    from shapecli.lang.runtime.generators import close

    close(it, advancing(it, generator))


def sorted_list(
    it: Interpreter, iterable: Value, /, *, key: Value = None, reverse: Value = False
) -> list[Value]:
    values = collect(it, iterable)
    # Python itself orders plain numbers and strings, and any other rank through `compare`.
    ranks: list[Any] = values if key is None else [it.call(key, [value]) for value in values]
    it.tick(len(values) * len(values).bit_length())
    kinds = set(map(type, ranks))
    if kinds == {str}:
        it.tick(sum(map(len, ranks)))
        require_real_text("".join(ranks) if ranks[1:] else "")
    elif not kinds <= {int, float, bool}:
        as_rank = cmp_to_key(lambda a, b: -1 if truth(it, compare(it, "<", a, b)) else 0)
        ranks = [as_rank(rank) for rank in ranks]
    order = sorted(range(len(values)), key=ranks.__getitem__, reverse=truth(it, reverse))
    return [values[position] for position in order]


FUNCTIONS = functions(
    {
        "len": length,
        "all": lambda it, values, /: join_all(it, "&", iterate(it, values)),
        "any": lambda it, values, /: join_all(it, "|", iterate(it, values)),
        "enumerate": _enumerate,
        "zip": _zip,
        "map": _map,
        "filter": _filter,
        "reversed": _reversed,
        "iter": _iter,
        "next": _next,
        "sorted": sorted_list,
    }
)
CONSTRUCTORS = constructors({range: _range, slice: _slice})
METHODS: MethodsByType = {
    slice: methods({"indices": _indices}),
    Iterator: methods(
        {"__next__": _next, "__iter__": _iter}, with_effects={"send": _send, "throw": _throw, "close": _close}
    ),
}
