"""Where guards take away sizes that the user declared."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from shapecli.source import Span
from shapecli.symbolic.algebra.division import as_congruence
from shapecli.symbolic.algebra.kinds import EQ, NE
from shapecli.symbolic.guards.records import Guard, Origin
from shapecli.symbolic.solver.assumptions import learn
from shapecli.symbolic.solver.facts import Declarations, Facts
from shapecli.symbolic.solver.search import find_sizes
from shapecli.symbolic.solver.size_simplifier import shown
from shapecli.symbolic.terms.conditions import SymBool, eq, negate
from shapecli.symbolic.terms.sizes import Size, free_symbols, symbol, symbol_name
from shapecli.tuples import NamedTuple


class SymbolInfo(NamedTuple):
    """A symbol as it was declared. `hint` is None unless the user wrote one."""

    name: str
    backed: bool
    min: Size | None
    max: Size | None
    hint: int | None = None
    span: Span | None = None
    written: tuple[bool, bool] = (False, False)  # whether the user wrote `min` and `max`


class Narrowing(NamedTuple):
    message: str
    guard: Guard
    failing: dict[str, int]  # sizes in the declared ranges at which the guard is false
    symbol: str

    @property
    def origin(self) -> Origin:
        return self.guard.origin


def find_narrowings(
    declared: Declarations, symbols: Mapping[str, SymbolInfo], guards: Sequence[Guard]
) -> list[Narrowing]:
    """Replay the guards, and see after which one each symbol lost what it lost."""
    facts = Facts(declared)
    found: dict[tuple[str, str], Narrowing] = {}
    for guard in guards:
        cond = guard.condition
        if guard.kind == "runtime" or _is_divisibility(cond):
            continue
        watched = {*cond.symbols}
        for name in cond.symbols:
            watched |= free_symbols(shown(facts, facts.resolve(symbol(name))))
        names = [name for name in sorted(watched, key=declared.rank) if name in symbols]
        before = {name: _state(facts, name) for name in names}
        if not learn(facts, cond):
            break
        for name in names:
            for aspect, message, edge in _losses(facts, symbols[name], before[name], cond):
                at_edge = edge is None or eq(symbol(name), edge)
                failing = find_sizes(declared, [negate(cond), at_edge])
                if failing is None:
                    failing = find_sizes(declared, [negate(cond)]) or {}
                if aspect == "value":
                    found.pop((name, "min"), None)
                    found.pop((name, "max"), None)
                found[name, aspect] = Narrowing(message, guard, failing, name)
    return list(found.values())


def _state(facts: Facts, name: str) -> tuple[Size, float, float]:
    value = facts.resolve(symbol(name))
    return shown(facts, value), *facts.interval(value)


def _is_divisibility(cond: SymBool) -> bool:
    if cond.parts:
        return any(map(_is_divisibility, cond.parts))
    return cond.kind in (EQ, NE) and as_congruence(cond.size) is not None


def _losses(
    facts: Facts, info: SymbolInfo, before: tuple[Size, float, float], cond: SymBool
) -> Iterator[tuple[str, str, int | None]]:
    name = info.name
    value, low, high = _state(facts, name)
    if info.min == info.max:
        return
    if before[0] is symbol(name) and name not in free_symbols(value):
        if isinstance(value, int):
            yield "value", f"`{name}` is declared as a symbol, but it can only be {value}", None
        elif symbol_name(value):
            yield "value", f"`{value}` and `{name}` are declared apart, but they must be equal", None
        else:
            yield "value", f"`{name}` is declared on its own, but it is tied to others by {cond}", None
        return
    if name not in free_symbols(value):
        return
    if info.written[0] and isinstance(info.min, int) and low > before[1]:
        yield "min", f"`{name}` is declared with min {info.min}, but it must be at least {low}", info.min
    if info.written[1] and isinstance(info.max, int) and high < before[2]:
        yield "max", f"`{name}` is declared with max {info.max}, but it can be at most {high}", info.max
