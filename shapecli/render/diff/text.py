"""Comparisons for a person at a terminal."""

from __future__ import annotations

from collections.abc import Sequence

from shapecli.compare import Comparison, Witness
from shapecli.program import Place
from shapecli.render.diagnostics import GUTTER, clipped
from shapecli.render.diff.sentences import MOST_CHANGES, NOT_RUN, is_quiet, kept_text, meaning, summary
from shapecli.render.terminal import Piece, Terminal

_STYLES = {"same": "bold green", "stricter": "bold red", "incomparable": "bold red"}


def print_comparisons(comparisons: Sequence[Comparison], *, hide_quiet: bool) -> None:
    terminal = Terminal()
    shown = [comparison for comparison in comparisons if not (hide_quiet and is_quiet(comparison))]
    has_summary = hide_quiet or len(comparisons) > 1 or any(c.unchecked for c in comparisons)
    for comparison in shown:
        _write_comparison(terminal, comparison)
        if has_summary:
            terminal.line()
    if has_summary:
        terminal.paragraph(summary(comparisons))
    terminal.flush()


def _write_comparison(terminal: Terminal, comparison: Comparison) -> None:
    terminal.paragraph((comparison.left, "bold"), " -> ", (comparison.right, "bold"), indent=2)
    relation = (comparison.relation, _STYLES.get(comparison.relation, "bold yellow"))
    witnesses = comparison.witnesses
    if len(witnesses) == 1 and comparison.relation != "unknown":
        terminal.paragraph(relation, ": ", witnesses[0].message, indent=2)
        _write_reason(terminal, witnesses[0], "  ")
    else:
        terminal.paragraph(relation, ": ", meaning(comparison), indent=2)
        for witness in witnesses:
            terminal.paragraph("  ", witness.message, indent=4)
            _write_reason(terminal, witness, "    ")
    rows: list[list[Piece]] = [[("kept", "dim"), kept_text(comparison)]] if comparison.kept else []
    for change in comparison.changes[:MOST_CHANGES]:
        rows.append([(change.kind, "cyan"), change.message + _where(change.place)])
    if len(comparison.changes) > MOST_CHANGES:
        rows.append(["...", f"{len(comparison.changes) - MOST_CHANGES} more; --format json has them all"])
    if rows and witnesses:
        terminal.line()
    terminal.table(rows)


def _where(place: Place | None) -> str:
    return "" if place is None else f"  ({place.file}:{place.line})"


def _write_reason(terminal: Terminal, witness: Witness, margin: str) -> None:
    place = witness.place
    if place is not None and place.source:
        gutter = f"{margin}{place.line} | "
        terminal.line((gutter, GUTTER), clipped(place.source, terminal.width - len(gutter)))
    terminal.paragraph(margin, witness.reason, indent=len(margin) + 2)
    if not witness.ran:
        terminal.paragraph(margin, (NOT_RUN, "dim"), indent=len(margin) + 2)
