"""What a run costs, for a person to read."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping

from shapecli.cost.pieces import as_data, from_data, renamed
from shapecli.cost.units import show_bytes, show_figure, show_sizes
from shapecli.program.report.costs import NAMES, Cost, Held, Peak
from shapecli.program.report.data import Place, Report, line_of
from shapecli.render.terminal import Piece, Terminal

_LONGEST_FORMULA = 200
_MOST_PATHS = 4


def write_cost(terminal: Terminal, report: Report, write_code: Callable[[str, Place], None]) -> None:
    cost = report.cost
    assert cost is not None
    fit, sizes = cost.fit, cost.sizes or {}
    when = f", if {report.when}" if report.when else ""
    terminal.line(("cost", "bold"), (show_sizes(sizes) + when, "dim"))
    terminal.table(_figure_rows(cost))
    if arbitrary := [name for name in cost.unhinted or () if not (fit and name == fit.symbol)]:
        flags = " ".join(f"--set {name}=N" for name in arbitrary)
        *firsts, last = arbitrary
        sizes_are = f"sizes of {', '.join(firsts)} and {last} are" if firsts else f"size of {last} is"
        terminal.paragraph("  ", (f"the {sizes_are} arbitrary; give a hint, or {flags}", "yellow"), indent=2)
    if cost.parameters and cost.has_backward is False:
        terminal.paragraph("  ", ("no backward pass runs, so training needs more than this", "dim"), indent=2)
    terminal.line()
    others = {path.when: path.cost for path in report.paths if path.cost and path.when != report.when}
    for when, other in list(others.items())[:_MOST_PATHS]:
        rows = [row for row, own, usual in zip(_figure_rows(other, every=True), other, cost) if own != usual]
        if rows:
            terminal.paragraph(("cost", "bold"), (f" if {when}" if when else " on another path", "dim"))
            terminal.table(rows)
            terminal.line()
    peak = fit.peak if fit and fit.peak else cost.peak
    if peak and peak.bytes:
        at = sizes | {fit.symbol: fit.shown_at} if fit and fit.symbol and fit.shown_at is not None else sizes
        terminal.paragraph(("peak", "bold"), (f"{show_sizes(at)}, {_moment(peak)}", "dim"), indent=2)
        if peak.op and peak.place.source:
            write_code("  ", peak.place)
        _write_peak(terminal, peak, report, fit.memory if fit else None)
    if fit:
        terminal.line(("memory", "bold"))
        terminal.paragraph("  ", (fit.message, "green" if fit.fits else "yellow"), indent=2)
        terminal.paragraph(
            "  ",
            ("that counts tensors only; leave room for the allocator, workspaces and CUDA's context", "dim"),
            indent=2,
        )
        terminal.line()


def _shortened(formula: str, sizes: Mapping[str, int]) -> str:
    """A long formula gets the hints of its last symbols put in."""
    if len(formula) <= _LONGEST_FORMULA:
        return formula
    amount, names = from_data(formula), list(sizes)
    for kept in range(len(names) - 1, 0, -1):
        fixed = {name: sizes[name] for name in names[kept:] if re.search(rf"\b{re.escape(name)}\b", formula)}
        if fixed and len(text := str(as_data(renamed(amount, fixed)))) <= _LONGEST_FORMULA:
            return text + show_sizes(fixed)
    return "a long formula; see --format json"


def _figure_rows(cost: Cost, *, every: bool = False) -> list[list[Piece]]:
    rows: list[list[Piece]] = []
    for figure, formula in cost.formulas.items():
        value = formula if isinstance(formula, int) else (cost.at_hints or {}).get(figure)
        unknown = "by the data" if cost.at_hints else ""
        amount = unknown if value is None else show_figure(figure, value)
        if isinstance(formula, int):
            exact = f"{formula:,}" if formula >= 1000 else ""
        else:
            exact = _shortened(formula, cost.sizes or {})
        if every or formula != 0 or figure != "saved_bytes":
            rows.append([NAMES[figure], (amount, "cyan"), (exact, "dim")])
    return rows


def _moment(peak: Peak) -> str:
    if not peak.op:
        return "at the end"
    moment = f"in the backward of {peak.op}" if peak.backward else f"in {peak.op}"
    return f"{moment}, in {peak.module}" if peak.module else moment


def _write_peak(terminal: Terminal, peak: Peak, report: Report, like: int | None) -> None:
    terminal.table(
        [
            [NAMES[kind], (show_bytes(held, like), "cyan"), (f"{held / peak.bytes:.0%}", "dim")]
            for kind, held in peak.parts.items()
            if held
        ]
    )
    terminal.line()
    terminal.line(("largest tensors there", "bold"))
    terminal.table(
        [
            [
                (show_bytes(held.bytes, like), "cyan"),
                f"{held.copies} x {held.tensor}" if held.copies > 1 else held.tensor,
                (_origin(held, report), "dim"),
            ]
            for held in peak.largest
        ]
    )
    terminal.line()


def _origin(held: Held, report: Report) -> str:
    if held.name:
        return f"{held.name}, ..." if held.copies > 1 else held.name
    if held.kind != "activations" or not held.op:
        return NAMES[held.kind]
    return f"from {held.op}, {line_of(held.place, report)}"
