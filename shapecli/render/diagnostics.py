"""A finding as a compiler shows one: the message, the source with marks under it, notes and help."""

from __future__ import annotations

from itertools import groupby
from typing import NamedTuple

from rich.cells import cell_len

from shapecli.program.report.data import Diagnostic, Place, Remark
from shapecli.render.escape import printable
from shapecli.render.terminal import Terminal

SEVERITY_STYLES = {"error": "bold red", "warning": "bold yellow"}
GUTTER = "bold blue"
_MOST_CALLS = 12


class _Mark(NamedTuple):
    place: Place
    sign: str
    style: str
    text: str = ""


def write_diagnostic(terminal: Terminal, diagnostic: Diagnostic) -> None:
    style = SEVERITY_STYLES[diagnostic.severity]
    heading = (f"{diagnostic.severity}[{diagnostic.code}]", style)
    terminal.paragraph(heading, (": " + diagnostic.message.replace("\n", " "), "bold"), indent=2)
    marks = [_Mark(diagnostic.place, "^", style)]
    marks += [_Mark(label.place, "-", GUTTER, label.text) for label in dict.fromkeys(diagnostic.labels)]
    margin = " " * max(len(str(mark.place.line)) for mark in marks)
    for file in dict.fromkeys(mark.place.file for mark in marks):
        in_file, is_first = [mark for mark in marks if mark.place.file == file], file == diagnostic.place.file
        if file:
            terminal.line(margin, ("-->" if is_first else ":::", GUTTER), " ", location(in_file[0].place))
            _write_source(terminal, in_file, margin)
        if is_first and diagnostic.module:
            _write_remark(terminal, margin, "module", diagnostic.module)
    if diagnostic.stack:
        _write_stack(terminal, margin, diagnostic.stack)
    for note in diagnostic.notes:
        _write_remark(terminal, margin, "note", note)
    if diagnostic.fix:
        _write_remark(terminal, margin, "help", diagnostic.fix)


def location(place: Place) -> str:
    return place.file if place == Place(place.file) else f"{place.file}:{place.line}:{place.column}"


def clipped(text: str, width: int) -> str:
    """Source text on one line of at most `width` columns."""
    shown = _shown(text.strip())
    return shown if cell_len(shown) <= width else _fitting(shown, max(width - 3, 1)) + "..."


def _write_source(terminal: Terminal, marks: list[_Mark], margin: str) -> None:
    marks = sorted((mark for mark in marks if mark.place.source or mark.text), key=lambda m: m.place.line)
    if not marks:
        return
    bar = (f"{margin} | ", GUTTER)
    room = terminal.width - len(bar[0])
    terminal.line(bar)
    previous = None
    for number, on_line in groupby(marks, key=lambda mark: mark.place.line):
        if previous is not None and number > previous + 1:
            terminal.line(("...", GUTTER))
        previous, printed = number, None
        for mark in on_line:
            text, start, length = _window(mark.place, room)
            if text != printed:
                terminal.line((f"{number:>{len(margin)}} | ", GUTTER), text)
            printed = text
            underline = (" " * start + mark.sign * length, mark.style)
            if start + length + 1 + cell_len(mark.text) <= room:
                terminal.line(bar, underline, (" " + mark.text, mark.style))
            else:
                terminal.line(bar, underline)
                if mark.text:
                    inset = " " * min(start, max(room - cell_len(mark.text), 0))
                    terminal.paragraph(bar, (inset + mark.text, mark.style), indent=len(bar[0]))
    terminal.line(bar)


def _window(place: Place, room: int) -> tuple[str, int, int]:
    """The part of the line that fits, and the first column and the width of the place in it."""
    line, first = place.source.rstrip(), place.column - 1
    last = max(place.end_column - 1 if place.end_line == place.line else len(line), first)
    before, marked, after = _shown(line[:first]), _shown(line[first:last]), _shown(line[last:])
    if cell_len(before + marked + after) > room:
        lead = max(room - cell_len(marked) - min(cell_len(after), 12), room // 4)
        if cell_len(before) > lead:
            before = "..." + _fitting(before[::-1], lead - 3)[::-1]
        left = room - cell_len(before)
        if cell_len(marked + after) > left:
            kept = _fitting(marked + after, left - 3)
            marked, after = kept[: len(marked)], kept[len(marked) :] + "..."
    return before + marked + after, cell_len(before), max(cell_len(marked), 1)


def _shown(source: str) -> str:
    return printable(source.replace("\t", "    "))


def _fitting(text: str, width: int) -> str:
    text = text[: max(width, 0)]
    while text and cell_len(text) > width:
        text = text[:-1]
    return text


def _write_remark(terminal: Terminal, margin: str, kind: str, text: str) -> None:
    """Lines after the first are code to copy, so they are not wrapped."""
    first, *rest = text.rstrip("\n").split("\n")
    indent = len(margin) + len(kind) + 5
    terminal.paragraph((f"{margin} = ", GUTTER), (f"{kind}: ", "bold"), first, indent=indent)
    for line in rest:
        terminal.line(" " * indent, line)


def _write_stack(terminal: Terminal, margin: str, stack: tuple[Remark, ...]) -> None:
    terminal.line((f"{margin} = ", GUTTER), ("called from", "bold"), " (innermost first):")
    calls = list(reversed(stack))
    hidden = len(calls) - _MOST_CALLS
    for number, call in enumerate(calls):
        if hidden > 0 and _MOST_CALLS // 2 <= number < _MOST_CALLS // 2 + hidden:
            if number == _MOST_CALLS // 2:
                terminal.line(margin, f"     ... {hidden} more")
            continue
        where = f"{margin}     {call.place.file}:{call.place.line}"
        function = f" in {call.text}" if call.text and not call.text.startswith("<") else ""
        room = terminal.width - cell_len(where + function) - 2
        code = ": " + clipped(call.place.source, room) if room >= 20 else ""
        terminal.line(where, function, (code, "dim"))
