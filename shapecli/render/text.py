"""A whole report for a person to read."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import groupby

from shapecli.program.report.data import (
    Diagnostic,
    Guard,
    Place,
    Report,
    Step,
    Symbol,
    Value,
    leaves_in,
    line_of,
)
from shapecli.render.diagnostics import GUTTER, SEVERITY_STYLES, clipped, write_diagnostic
from shapecli.render.sections.module_tree import module_rows
from shapecli.render.summary import tally, unchecked_clause
from shapecli.render.terminal import Piece, Terminal

_SIZES = "cyan"
# A `runtime` guard may come from a branch, of which nothing is checked when the program runs.
_GUARD_PHRASES = {"requires": "required", "branch": "branch taken", "runtime": "assumed of the data"}


def print_report(report: Report, *, one_of_many: bool = False) -> None:
    terminal = Terminal()
    if one_of_many:
        terminal.line((f"== {report.program} ==", "bold"))
    write_report(terminal, report)
    if one_of_many:
        terminal.line()
    terminal.flush()


def print_diagnostics(diagnostics: Iterable[Diagnostic], *, stderr: bool = False) -> None:
    terminal = Terminal(stderr=stderr)
    for diagnostic in diagnostics:
        write_diagnostic(terminal, diagnostic)
        terminal.line()
    terminal.flush()


def write_report(terminal: Terminal, report: Report) -> None:
    if report.trace or report.worked_out:
        title = "inputs" + f", worked out for {report.worked_out}" * bool(report.worked_out)
        rows = [_value_row(name, value) for name, value in report.inputs.items()]
        _section(terminal, title, rows or [["no tensors"]] * bool(report.worked_out))
    if report.trace:
        _write_trace(terminal, "trace", report.trace, report)
    if report.inner_trace:
        _write_trace(terminal, "inside", report.inner_trace, report)
    _section(terminal, "modules", module_rows(report.modules) if report.modules else [])
    _write_outputs(terminal, report)
    if report.paths:
        from shapecli.render.sections.paths import path_rows

        _section(terminal, "paths", path_rows(report))
    if report.required:
        _write_guards(terminal, report)
    symbols = report.symbols.items()
    if report.ok or report.required:  # else the ranges would only stand between the reader and the error
        _section(terminal, "symbols", [_backed_row(name, s) for name, s in symbols if s.kind == "backed"])
    if report.paths or any(s.kind == "unbacked" for _, s in symbols):
        from shapecli.render.sections.paths import unbacked_rows

        _section(terminal, "unbacked symbols", unbacked_rows(report))
    _section(terminal, "written inputs", [[", ".join(report.written)]] if report.written else [])
    if report.without_gradient or any(path.without_gradient for path in report.paths):
        from shapecli.render.sections.gradients import parameter_rows

        _section(terminal, "parameters without a gradient", parameter_rows(report))
    if report.cost:
        from shapecli.render.sections.costs import write_cost

        write_cost(terminal, report, partial(_write_code, terminal, report=report))
    if report.unchecked:
        _write_unchecked(terminal, report)
    for diagnostic in report.diagnostics:
        write_diagnostic(terminal, diagnostic)
        terminal.line()
    _write_verdict(terminal, report)


def _section(terminal: Terminal, title: str, rows: list[list[Piece]]) -> None:
    if rows:
        terminal.line((title, "bold"))
        terminal.table(rows)
        terminal.line()


def _write_outputs(terminal: Terminal, report: Report) -> None:
    aliases = report.aliases
    first_holder: dict[str, str] = {}
    rows = []
    for name, value in leaves_in(report.outputs).items():
        shared = ""
        if name in aliases:
            shared = f"aliases input {', '.join(aliases[name])}"
        elif value.storage and first_holder.setdefault(value.storage, name) != name:
            shared = f"aliases {first_holder[value.storage]}"
        rows.append(_value_row(name, value, shared))
    if any(value.type != "unknown" for value in report.outputs.values()):
        is_cut_short = any(entry.reason == "path-budget" for entry in report.unchecked)
        _section(terminal, "outputs" + ", only of the paths that were run" * is_cut_short, rows)


def _value_row(name: str, value: Value, remark: str = "") -> list[Piece]:
    device = f"on {value.device}" if value.device not in (None, "cpu") else ""
    remarks = ", ".join(
        filter(
            None,
            ["jagged" * (value.layout == "jagged"), device, "requires grad" * value.requires_grad, remark],
        )
    )
    return [name, (str(value), "dim" if value.type == "unknown" else _SIZES), (remarks, "dim")]


def _write_guards(terminal: Terminal, report: Report) -> None:
    terminal.line(("guards", "bold"))
    for place, run in groupby(report.required, key=lambda guard: guard.place):
        guards = list(run)
        terminal.table([[(guard.expr, "yellow"), (_cause(guard), "dim")] for guard in guards])
        if place.source:
            _write_code(terminal, "    ", place, report)
        for guard in guards:
            if guard.failure:
                where = "" if guard.failure.place == place else f" in {line_of(guard.failure.place, report)}"
                reason = f": {guard.failure.text}" if where else ""
                terminal.paragraph("    ", (f"fails at {guard.witness}{where}", "yellow"), reason, indent=6)
    terminal.line()


def _write_unchecked(terminal: Terminal, report: Report) -> None:
    terminal.line(("unchecked", "bold"))
    for place, entries in groupby(report.unchecked, key=lambda entry: entry.place):
        for entry in entries:
            terminal.paragraph("  ", entry.message, indent=4)
        if place.source:
            _write_code(terminal, "    ", place, report)
    terminal.line()


def _cause(guard: Guard) -> str:
    phrase = _GUARD_PHRASES.get(guard.kind, guard.kind)
    return f"{phrase} {'in' if guard.kind == 'branch' else 'by'} {guard.op}" if guard.op else phrase


def _write_code(terminal: Terminal, margin: str, place: Place, report: Report) -> None:
    where = f"{margin}{line_of(place, report)}: "
    if terminal.width - len(where) < 24:
        terminal.line((where, GUTTER))
        where = margin + "  "
    terminal.line((where, GUTTER), clipped(place.source, terminal.width - len(where)))


def _write_trace(terminal: Terminal, title: str, steps: Sequence[Step], report: Report) -> None:
    terminal.line((title, "bold"))
    for step in steps:
        _write_code(terminal, "  ", step.place, report)
        terminal.table([_value_row(name, value) for name, value in leaves_in(step.values).items()], indent=4)
    terminal.line()


def _backed_row(name: str, symbol: Symbol) -> list[Piece]:
    return [symbol.range_text(name), ("" if symbol.hint is None else f"hint {symbol.hint}", "dim")]


def _write_verdict(terminal: Terminal, report: Report) -> None:
    if not report.ok:
        verdict = [(tally(report.diagnostics), SEVERITY_STYLES["error"])]
    else:
        verdict = [("ok", "bold green"), (f" on {report.path_count:,} paths" * (report.path_count > 1), "")]
        verdict.append(("" if report.required else ", no guards", ""))
        if report.diagnostics:
            verdict += [(", ", ""), (tally(report.diagnostics), SEVERITY_STYLES["warning"])]
    verdict.append((unchecked_clause(report.unchecked), "yellow"))
    if report.ok and not report.outputs and not report.trace:
        verdict.append(("; to see shapes, list names under `outputs:` or pass --trace", ""))
    terminal.paragraph((report.program, "bold"), ": ", *verdict, indent=2)
