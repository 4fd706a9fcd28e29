"""Finding input shapes that one side accepts and the other does not."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from shapecli.compare.matching import Slot, View
from shapecli.compare.model import Outcome, Witness
from shapecli.compare.sides import Side, doubts_of, failures_of
from shapecli.program import Place, Report
from shapecli.program.report.data import line_of, range_text
from shapecli.symbolic import Cond, Region, eq, evaluate, free_symbols, ge, holds, negate, symbol

MOST_DEMANDS = 24
MOST_CANDIDATES = 40
MOST_RUNS = 8
MOST_NAMED_INPUTS = 4
# Small sizes read best, but 1 broadcasts and 2 hides strides, so larger ones are tried next.
LEAST_SIZES = (1, 2, 5, 16)

Sizes = dict[str, int]


class _Refusal(NamedTuple):
    outcome: Outcome
    reason: str
    place: Place | None = None
    sizes: Sizes | None = None  # their symbols' values, if the shapes are ones that they declare


def is_inside(view: View) -> bool:
    """Whether it is proved that they accept every shape that I do."""
    if view.mine.status == "fails":
        return True
    if view.theirs.status == "runs" and not view.best[1]:
        return True
    return view.mine.region.is_empty()


def find_witness(view: View, side: Literal["left", "right"]) -> Witness | None:
    """Shapes that I accept and they do not. Where a side can be run, running it must bear that out."""
    runs = 0
    for sizes in islice(_candidates(view), MOST_CANDIDATES):
        try:
            refusal = _refusal(view, sizes)
        except (ArithmeticError, ValueError):
            continue
        if refusal is None:
            continue
        confirmed = _confirmed(view, sizes, refusal)
        if confirmed is not None:
            return _witness(view, side, sizes, *confirmed)
        if (runs := runs + 1) == MOST_RUNS:
            break
    return None


def _candidates(view: View) -> Iterator[Sizes]:
    region = view.mine.region
    demands: list[Cond] = view.best[1][:MOST_DEMANDS]
    if view.theirs.status != "runs":
        demands = [False, *demands]
    seen = []
    for least in LEAST_SIZES:
        examples = [_example(region, negate(demand), least) for demand in demands]
        demands = [demand for demand, example in zip(demands, examples) if example is not None]
        for sizes in sorted(filter(None, examples), key=lambda sizes: sum(map(abs, sizes.values()))):
            if sizes not in seen:
                seen.append(sizes)
                yield sizes
        if {} in examples and not seen:
            yield {}
            return
    for demand in demands:
        if (smallest := region.example(negate(demand), least=0)) and smallest not in seen:
            yield smallest


def _example(region: Region, cond: Cond, least: int) -> Sizes | None:
    """An odd length of 3 shows a fault better than one of 1, so the symbols at fault start at 2."""
    larger = [ge(symbol(name), 2) for name in sorted(free_symbols(cond))] if least == 1 else []
    return (region.example(cond, *larger) if larger else None) or region.example(cond, least=least)


def _refusal(view: View, sizes: Sizes) -> _Refusal | None:
    """Why their report excludes the shapes that I have at these sizes; None unless it surely does."""
    theirs = view.theirs
    if view.clashes:
        name = view.inputs[view.clashes[0]]
        return _Refusal("undeclared", f"`{name}` is declared {theirs.basis.inputs[name]}")
    equations = {eq(slot.theirs, evaluate(slot.mine, sizes)): slot for slot in reversed(view.slots)}
    declared = Region(theirs.ranges, equations)
    their_sizes = declared.example()
    if their_sizes is None:
        return _Refusal("undeclared", _why_undeclared(view, equations)) if declared.is_empty() else None
    guarded = declared.within(need.cond for need in theirs.needs)
    if not guarded.is_empty():
        admitted = guarded.example()
        if theirs.status == "runs" or admitted is None:
            return None
        errors = failures_of(theirs.basis) or doubts_of(theirs.basis)
        return _Refusal("fails", errors[0].message, errors[0].place, admitted)
    guard = next(need.guard for need in theirs.needs if not holds(need.cond, their_sizes))
    if guard.kind == "branch":
        return _Refusal("branch", f"the branch that was checked has {guard.expr}", guard.place, their_sizes)
    return _Refusal("fails", f"it needs {guard.expr}", guard.place, their_sizes)


def _why_undeclared(view: View, equations: dict[Cond, Slot]) -> str:
    theirs = view.theirs
    alone = [slot for cond, slot in reversed(equations.items()) if Region(theirs.ranges, [cond]).is_empty()]
    slots = alone[:1] or [slot for slot in view.slots if not isinstance(slot.theirs, int)]
    parts = []
    for slot in slots:
        if slot.dim is not None:
            name = view.inputs[slot.input]
            parts.append(f"`{name}` is declared {theirs.basis.inputs[name]}")
        elif isinstance(slot.theirs, int):
            parts.append(f"`{slot.input}` is declared {slot.theirs}")
    names = sorted(free_symbols(alone[0].theirs)) if alone else []
    parts = list(dict.fromkeys(parts))[:MOST_NAMED_INPUTS]
    return ", and ".join([*parts, *[range_text(name, *theirs.ranges[name]) for name in names]])


def _verdict(report: Report | None) -> bool | None:
    """Whether a run at fixed sizes got through; None if that is not known."""
    if report is None:
        return None
    return False if failures_of(report) else None if doubts_of(report) else True


def _confirmed(view: View, sizes: Sizes, refusal: _Refusal) -> tuple[_Refusal, bool] | None:
    """The refusal as running shows it, and whether both sides ran. None if running contradicts it."""
    they_ran = True
    if refusal.sizes is not None:
        report = view.theirs.run_at(refusal.sizes)
        verdict = _verdict(report)
        they_ran = verdict is not None
        if report is not None and verdict is False:
            error = failures_of(report)[0]
            refusal = _Refusal("fails", error.message, error.place)
        elif refusal.outcome == "fails" and (verdict or view.theirs.status == "unknown"):
            return None
    verdict = _verdict(view.mine.run_at(sizes))
    if verdict is False or (verdict is None and view.mine.status != "runs"):
        return None
    return refusal, they_ran and verdict is True


def _witness(
    view: View, side: Literal["left", "right"], sizes: Sizes, refusal: _Refusal, ran: bool
) -> Witness:
    mine = view.mine
    shapes = {name: [evaluate(size, sizes) for size in shape] for name, shape in mine.shapes.items()}
    values = {name: sizes[name] for name in mine.free}
    values |= {slot.input: evaluate(slot.mine, sizes) for slot in view.slots if slot.dim is None}
    varying = list(dict.fromkeys([*view.clashes, *[s.input for s in view.slots if s.dim is not None]]))
    named = [f"`{name}` of {shapes[name]}" for name in varying[:MOST_NAMED_INPUTS]]
    named += [f"{name} = {value}" for name, value in list(values.items())[:MOST_NAMED_INPUTS]]
    subject = " with ".join(filter(None, [*named[:1], ", ".join(named[1:])])) or "the program"
    message = f"{subject} {_fate(side, refusal, view.theirs)}"
    shapes |= _inputs_only_they_have(view, refusal)
    return Witness(shapes, values, side, refusal.outcome, message, refusal.reason, refusal.place, ran)


def _inputs_only_they_have(view: View, refusal: _Refusal) -> dict[str, list[int]]:
    theirs, matched = view.theirs, set(view.inputs.values())
    extra = {name: shape for name, shape in theirs.shapes.items() if name not in matched}
    sizes = (refusal.sizes or theirs.region.example()) if extra else None
    if sizes is None:
        return {}
    return {name: [evaluate(size, sizes) for size in shape] for name, shape in extra.items()}


def _fate(side: str, refusal: _Refusal, refuser: Side) -> str:
    where = f" at {line_of(refusal.place, refuser.report)}" if refusal.place else ""
    if side == "left":
        now = {
            "fails": "fails",
            "branch": "takes another branch",
            "undeclared": "is outside the declared shapes",
        }
        return f"ran before and now {now[refusal.outcome]}{where}"
    before = {
        "fails": "failed",
        "branch": "took another branch",
        "undeclared": "was outside the declared shapes",
    }
    return f"runs now and {before[refusal.outcome]} before{where and ',' + where}"
