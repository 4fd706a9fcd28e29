"""Outputs that share memory with an input, or with each other, on only some of the arms that were joined.

That needs no further run: the join kept the condition for each storage, so the path is split by it here.
"""

from __future__ import annotations

from typing import NamedTuple

from shapecli.program.analysis import Analysis
from shapecli.program.report.data import Report, Value, leaves_in
from shapecli.symbolic import Cond, Origin, ShapeEnv, SymBool, both, either, negate
from shapecli.symbolic.choices import Imprecise, Turn
from shapecli.symbolic.guards.records import Record
from shapecli.symbolic.guards.unions import Route
from shapecli.tensor import Storage
from shapecli.tensor.either import EitherStorage, family_of, on_first_way, when_it_is

_MOST_VARIANTS = 16


class Variant(NamedTuple):
    env: ShapeEnv
    route: Route
    names: dict[str, str]  # the storages that turn out to be others

    def report(self, report: Report) -> Report:
        return report._replace(outputs={name: self._renamed(value) for name, value in report.outputs.items()})

    def _renamed(self, value: Value) -> Value:
        if isinstance(value.items, dict):
            return value._replace(items={key: self._renamed(item) for key, item in value.items.items()})
        storage = self.names.get(value.storage or "", value.storage)
        return value._replace(items=tuple(map(self._renamed, value.items)), storage=storage)


def variants_of(analysis: Analysis, route: Route) -> list[Variant]:
    """That of the hints, and of the arms that the data was first taken to choose, comes first."""
    variants = [Variant(analysis.env, route, {})]
    if not analysis.runtime.explorer.has_joined:
        return variants
    describer = analysis.describer
    wanted = {leaf.storage for leaf in leaves_in(describer.reportable(analysis.outputs)).values()}
    storages = [(name, s) for name, s in describer.storages().items() if name in wanted or s.name]
    for position, (name, storage) in enumerate(storages):
        for earlier_name, earlier in storages[:position] if name in wanted else ():
            if isinstance(storage, EitherStorage) or isinstance(earlier, EitherStorage):
                same, origin = _when_same(storage, earlier)
                is_usual = analysis.env.hinted(same) if isinstance(same, SymBool) else None
                is_first = on_first_way(storage) is on_first_way(earlier) if is_usual is None else is_usual
                variants = [
                    part for v in variants for part in _split(v, name, earlier_name, same, origin, is_first)
                ]
            if len(variants) > _MOST_VARIANTS:
                raise Imprecise
    return variants


def _when_same(a: Storage, b: Storage) -> tuple[Cond, Origin]:
    shared = [storage for storage in family_of(a) & family_of(b) if not isinstance(storage, EitherStorage)]
    origin = next(storage.origin for storage in (a, b) if isinstance(storage, EitherStorage))
    return either(*[both(when_it_is(a, storage), when_it_is(b, storage)) for storage in shared]), origin


def _split(
    variant: Variant, name: str, other: str, same: Cond, origin: Origin, is_first: bool
) -> list[Variant]:
    env, (turns, needs) = variant.env, variant.route
    if name in variant.names or (isinstance(same, SymBool) and not same.symbols <= env.symbols.keys()):
        return [variant]
    names = variant.names | {name: variant.names.get(other, other)}
    if (answer := env.decide(same)) is not None:
        return [variant._replace(names=names) if answer else variant]
    parts = []
    for side, renamed in ((same, names), (negate(same), variant.names)):
        assert isinstance(side, SymBool)
        narrower = env.with_guards([*env.records, Record(side, "branch", origin)])
        parts.append(Variant(narrower, Route((*turns, Turn(side, origin)), needs), renamed))
    return parts if is_first else parts[::-1]
