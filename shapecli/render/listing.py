"""A source file with a remark beside some of its lines."""

from __future__ import annotations

from collections.abc import Container, Mapping

from rich.cells import cell_len

from shapecli.render.diagnostics import GUTTER
from shapecli.render.terminal import Terminal

_FURTHEST_COLUMN = 64  # a longer line does not push the remarks of its neighbours out


def write_listing(terminal: Terminal, text: str, remarks: Mapping[int, str], faint: Container[int]) -> None:
    """The remarks of a paragraph share a column. One that does not fit goes below its line."""
    lines = [line.expandtabs(4).rstrip() for line in text.removesuffix("\n").split("\n")]
    margin, column = len(str(len(lines))), 0
    for number, line in enumerate(lines, 1):
        if number == 1 or not lines[number - 2]:
            column = _column(lines, number, remarks)
        gutter = (f"{number:>{margin}} | ", GUTTER)
        code = (line, "dim" if number in faint else "")
        if number not in remarks:
            terminal.line(gutter, code)
            continue
        remark = (f"# {remarks[number]}", "dim" if number in faint else "cyan")
        gap = " " * (max(column - cell_len(line), 0) + 2)
        if cell_len(gutter[0] + line + gap + remark[0]) <= terminal.width:
            terminal.line(gutter, code, gap, remark)
        else:
            room = terminal.width - len(gutter[0]) - cell_len(remark[0])
            terminal.line(gutter, code)
            terminal.line((f"{'':>{margin}} | ", GUTTER), " " * max(min(column + 2, room), 0), remark)


def _column(lines: list[str], first: int, remarks: Mapping[int, str]) -> int:
    widths = [0]
    for number in range(first, len(lines) + 1):
        if not lines[number - 1]:
            break
        if number in remarks and (width := cell_len(lines[number - 1])) <= _FURTHEST_COLUMN:
            widths.append(width)
    return max(widths)
