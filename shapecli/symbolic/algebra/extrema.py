"""The normal form of `min` and `max`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from shapecli.symbolic.algebra.kinds import MAX, MIN
from shapecli.symbolic.algebra.polynomials import atom, order_key, remember, split

if TYPE_CHECKING:
    from shapecli.symbolic.terms.sizes import Size, SymInt

_extrema: dict[tuple[int, tuple[Size, ...]], Size] = {}


def size_min(*sizes: Size) -> Size:
    return extremum(MIN, sizes)


def size_max(*sizes: Size) -> Size:
    return extremum(MAX, sizes)


def extremum(kind: int, sizes: tuple[Size, ...]) -> Size:
    found = _extrema.get((kind, sizes))
    if found is not None:
        return found
    # Of sizes that differ by a constant, only one can win.
    best: dict[object, tuple[int, Size]] = {}
    for size in _flattened(kind, sizes):
        body, const = (None, size) if isinstance(size, int) else (size.body, size.const)
        score = const if kind == MAX else -const
        if body not in best or score > best[body][0]:
            best[body] = score, size
    args = sorted([size for _, size in best.values()], key=order_key)
    return remember(_extrema, (kind, sizes), args[0] if len(args) == 1 else atom(kind, tuple(args)))


def _flattened(kind: int, sizes: Iterable[Size]) -> Iterable[Size]:
    """`min(a, min(b, c) + d)` has the arguments `a`, `b + d` and `c + d`."""
    for size in sizes:
        if isinstance(size, int):
            yield int(size)
            continue
        found = lone_extremum(size)
        if found is not None and found[0] == kind:
            yield from found[1]
        else:
            yield size


def lone_extremum(size: SymInt) -> tuple[int, list[Size]] | None:
    """The whole size as one `min` or `max`, if it has just one and that with an integer coefficient."""
    inner = [factor for factor in size.atoms if factor.kind in (MIN, MAX)]
    if len(inner) != 1:
        return None
    coefficient, rest = split(size, inner[0])
    if not isinstance(coefficient, int):
        return None
    kind = inner[0].kind if coefficient > 0 else MIN + MAX - inner[0].kind
    return kind, [coefficient * arg + rest for arg in inner[0].args]
