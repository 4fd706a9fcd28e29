"""Setting aside branch guards that only choose strides, such as whether `reshape` copies."""

from __future__ import annotations

from shapecli.compare.sides import Need, Side
from shapecli.program import infer_loaded
from shapecli.program.report.data import leaves_of
from shapecli.symbolic import Region, eq, negate

MOST_RUNS = 4


def without_layout_guards(side: Side) -> Side:
    """The side with a guard dropped wherever a second run shows that the other branch needs nothing more."""
    needs = list(side.needs)
    suspects = [need for need in needs if need.guard.kind == "branch" and need.guard.op is not None]
    for suspect in suspects[:MOST_RUNS] if side.status == "runs" else ():
        others = [need for need in needs if need is not suspect]
        if _runs_alike(side, _beyond(side, others, suspect)):
            needs = others
    if len(needs) == len(side.needs):
        return side
    wider = Side(side.label, side.report, side.program, side.options, side.constants)
    wider.needs = needs
    return wider


def _beyond(side: Side, others: list[Need], suspect: Need) -> Region:
    return Region(side.ranges, [*[need.cond for need in others], negate(suspect.cond)])


def _runs_alike(side: Side, region: Region) -> bool:
    """Whether the program runs throughout the region, with the outputs' shapes that its report gives."""
    program, hints = side.program, region.example(least=2)
    if program is None or hints is None:
        return False
    symbols = {name: spec._replace(hint=hints.get(name, spec.hint)) for name, spec in program.symbols.items()}
    report = infer_loaded(side.report.program, lambda: program._replace(symbols=symbols), side.options)
    other = Side(side.label, report)
    if other.status != "runs" or other.ranges != side.ranges or other.shapes != side.shapes:
        return False
    if not all(region.proves(need.cond) for need in other.needs):
        return False
    ours, theirs = _extents(side), _extents(other)
    return [(name, len(sizes)) for name, sizes in ours] == [
        (name, len(sizes)) for name, sizes in theirs
    ] and all(
        a == b or region.proves(eq(side.size(a), side.size(b)))
        for (_, first), (_, second) in zip(ours, theirs)
        for a, b in zip(first, second)
    )


def _extents(side: Side) -> list[tuple[str, tuple[int | str, ...]]]:
    leaves = (leaf for name, value in side.basis.outputs.items() for leaf in leaves_of(name, value))
    return [(name, (value.value or 0,) if value.type == "int" else value.shape) for name, value in leaves]
