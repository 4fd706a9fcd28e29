"""The table of unbacked symbols."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import groupby

from shapecli.program.report.data import Place, Report, Symbol
from shapecli.render.terminal import Piece

_FATE_STYLES = {"bound": "green", "consumed": "green", "leaked": "bold red"}
_LONGEST_RUN = 3


def unbacked_rows(report: Report, line_of: Callable[[Place], str]) -> list[list[Piece]]:
    """A run of like symbols, as a loop makes them, is one row."""
    rows: list[list[Piece]] = []
    for symbol, run in groupby(_on_all_paths(report).items(), key=lambda item: item[1]):
        names = [name for name, _ in run]
        fate = symbol.fate or ""
        made = f"made by {symbol.maker} at {line_of(symbol.place)}" if symbol.place else ""
        is_long = len(names) > _LONGEST_RUN and symbol.fate != "leaked"
        for title, name in [(f"{names[0]} to {names[-1]}", "each")] if is_long else zip(names, names):
            rows.append([title, symbol.range_text(name), (fate, _FATE_STYLES.get(fate, "")), (made, "dim")])
    return rows


def _on_all_paths(report: Report) -> dict[str, Symbol]:
    """What the condition of a path says of a symbol is no part of its range."""
    symbols = {name: symbol for name, symbol in report.symbols.items() if symbol.kind == "unbacked"}
    for path in report.paths:
        for name in re.findall(r"\w+", path.when):
            other = path.symbols.get(name)
            if other and other.kind == "unbacked" and symbols.setdefault(name, other).place == other.place:
                own = symbols[name]
                low, high = _outer(min, own.min, other.min), _outer(max, own.max, other.max)
                symbols[name] = own._replace(min=low, max=high)
    return symbols


def _outer(pick: Callable[[int, int], int], a: int | str | None, b: int | str | None) -> int | str | None:
    if isinstance(a, int) and isinstance(b, int):
        return pick(a, b)
    if a == b or a is None or b is None:
        return a if a == b else None
    return f"{pick.__name__}({a}, {b})"
