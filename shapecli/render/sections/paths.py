"""The paths of a report in words: where the shapes differ, and the unbacked symbols on all of them."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import groupby

from shapecli.program.report.data import Report, Symbol, Value, leaves_in, line_of
from shapecli.render.terminal import Piece

_MOST_PATHS = 12
_LONGEST_RUN = 3
_FATE_STYLES = {"bound": "green", "consumed": "green", "leaked": "bold red"}
_STEPS = 2**53  # the symbol of `random.random()` counts steps of this many to 1
# A whole comparison of one symbol with numbers.
_COMPARISON = re.compile(
    r"(?:^|(?<=\()|(?<=and )|(?<=or ))(?:(\d+) <= )?(u\d+) ([<>])= (\d+)(?=$|\)|,| and | or )"
)


def path_rows(report: Report) -> list[list[Piece]]:
    """A row for each condition and each output that differs there. Paths that differ in layout are one."""
    own, conditions = _shapes(report.outputs), {path.when: path for path in reversed(report.paths)}
    listed = [
        conditions[when] for when in dict.fromkeys(path.when for path in report.paths) if when != report.when
    ]
    if not listed:
        return []
    rows: list[list[Piece]] = []
    if report.when:
        rows.append([(_worded(report.when, report.symbols, report), "yellow"), ("as above", "dim")])
    for path in listed[:_MOST_PATHS]:
        shapes = _shapes(path.outputs)
        if shapes.keys() != own.keys():
            shapes = {name: str(value) for name, value in path.outputs.items()}
        differing = [f"{name}: {shape}" for name, shape in shapes.items() if own.get(name) != shape]
        cell = (", ".join(differing), "cyan") if differing else ("as above", "dim")
        rows.append([(_worded(path.when, path.symbols, report) or "otherwise", "yellow"), cell])
    if len(listed) > _MOST_PATHS:
        rows.append([(f"and {len(listed) - _MOST_PATHS} more, which --format json lists", "dim")])
    return rows


def _worded(condition: str, symbols: dict[str, Symbol], report: Report) -> str:
    """A test of the data that came out false reads `u0 == 0`, as its other side reads `u0 == 1`."""

    def pinned(match: re.Match[str]) -> str:
        low, name, _, bound = match.groups()
        symbol = symbols.get(name)
        return (
            f"{name} == {bound}"
            if symbol and not low and symbol.min == symbol.max == int(bound)
            else match[0]
        )

    return _COMPARISON.sub(pinned, with_chances(condition, report))


def _shapes(outputs: dict[str, Value]) -> dict[str, str]:
    return {
        name: str(value) + f" on {value.device}" * (value.device not in (None, "cpu"))
        for name, value in leaves_in(outputs).items()
    }


def with_chances(condition: str, report: Report) -> str:
    """Conditions on `random.random()`, as the program wrote them."""

    def reworded(match: re.Match[str]) -> str:
        low, name, side, steps = match.groups()
        symbol = report.symbols.get(name)
        if not (symbol and symbol.maker == "random" and symbol.place and symbol.max == _STEPS - 1):
            return match[0]
        start = " ".join(_limit(int(low), "<")) + " " if low else ""
        fraction, sign = _limit(int(steps), side)
        return f"{start}random() {sign} {fraction} at {line_of(symbol.place, report)}"

    return _COMPARISON.sub(reworded, condition)


def _limit(steps: int, sign: str) -> tuple[str, str]:
    """The round fraction next to so many steps, which is in the range only if it is hit exactly."""
    fraction = f"{steps / _STEPS:.10g}"
    return fraction, sign + "=" * (float(fraction) * _STEPS == steps)


def unbacked_rows(report: Report) -> list[list[Piece]]:
    """A run of like symbols, as a loop makes them, is one row."""
    rows: list[list[Piece]] = []
    symbols = _on_all_paths(report)
    order = {name: position for position, name in enumerate(symbols)}
    for symbol, run in groupby(_spoken_of(symbols, report).items(), key=lambda item: item[1]):
        names = [name for name, _ in run]
        fate = symbol.fate or ""
        made = f"made by {symbol.maker} at {line_of(symbol.place, report)}" if symbol.place else ""
        is_unbroken = order[names[-1]] - order[names[0]] == len(names) - 1
        is_long = len(names) > _LONGEST_RUN and symbol.fate != "leaked" and is_unbroken
        for title, name in [(f"{names[0]} to {names[-1]}", "each")] if is_long else zip(names, names):
            rows.append([title, symbol.range_text(name), (fate, _FATE_STYLES.get(fate, "")), (made, "dim")])
    return rows


def _spoken_of(symbols: dict[str, Symbol], report: Report) -> dict[str, Symbol]:
    """Every `loss.item()` binds a symbol, and most lead nowhere. Only a trace lists them all."""
    if report.trace:
        return symbols
    texts = [guard.expr for guard in report.required] + [entry.message for entry in report.unchecked]
    for path in report.on_each_path():
        texts += [path.when, *map(str, path.outputs.values())]
    for diagnostic in report.diagnostics:
        texts += [diagnostic.message, *diagnostic.notes, *(label.text for label in diagnostic.labels)]
    shown = set(re.findall(r"\w+", " ".join(texts)))
    return {name: symbol for name, symbol in symbols.items() if name in shown or symbol.fate != "bound"}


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
