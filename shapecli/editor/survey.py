"""The shapes, findings and unreached lines of one file, as plain data."""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from shapecli import codes
from shapecli.files import Files
from shapecli.lang import parse
from shapecli.program import Diagnostic, Options, Place, Report, Symbol, Unchecked, Value
from shapecli.program.check.ignores import apply_ignores
from shapecli.program.sightings import MOST_SHAPES, Sighting, Sightings, Site
from shapecli.source import Snippet, Source

if TYPE_CHECKING:
    from shapecli.lang.compiler.lookouts import Role

Run = Callable[[Options, Files], Report]


class Mark(NamedTuple):
    """The tensors that one name or expression holds."""

    role: Role
    place: Place
    text: str
    shapes: tuple[str, ...]  # the distinct ones
    ranges: tuple[str, ...]  # of the symbols in them
    guards: tuple[tuple[str, Place], ...]  # those on such a symbol, each with what requires it

    def summary(self, most: int) -> str:
        more = ["..."] if len(self.shapes) > most or len(self.shapes) >= MOST_SHAPES else []
        return " | ".join([*self.shapes[:most], *more])


class Survey(NamedTuple):
    source: Source
    programs: tuple[str, ...]  # what was run
    marks: tuple[Mark, ...]  # in the order of the text
    unreached: tuple[range, ...]  # of lines
    diagnostics: tuple[Diagnostic, ...]  # in any file
    unchecked: tuple[Unchecked, ...]
    read: frozenset[str]  # the real paths of the files that it rests on

    @property
    def is_unreadable(self) -> bool:
        """Whether a malformed file kept the programs from getting here."""
        return not self.marks and any(codes.named(found.code).invalid for found in self.diagnostics)


def survey_of(
    source: Source,
    runs: Iterable[Run],
    options: Options,
    files: Files,
    poll: Callable[[], None] = lambda: None,
) -> Survey:
    """Raises `Failure` if the source does not parse. `poll` may raise to end the work."""
    statements = parse(Snippet(source, source.text)) if source.path.endswith(".py") else []
    real_path = cache(os.path.realpath)
    own = real_path(source.path)
    marks: dict[tuple[object, ...], Mark] = {}
    reports, reached = [], set()
    for run in runs:
        sightings = Sightings(poll)
        report = apply_ignores(run(options._replace(sightings=sightings), files), files)
        reports.append(report)
        reached |= {line for path, line, _ in sightings.reached if real_path(path) == own}
        for site, seen in sightings.sites.items():
            if real_path(site.place.file) == own:
                key, mark = (*site.place[1:5], site.role), _mark(site, seen, report)
                marks[key] = _joined(marks[key], mark) if key in marks else mark
    return Survey(
        source,
        tuple(report.program for report in reports),
        tuple(marks[key] for key in sorted(marks)),
        tuple(_unreached(statements, reached)),
        tuple(dict.fromkeys(found for report in reports for found in report.diagnostics)),
        tuple(dict.fromkeys(entry for report in reports for entry in report.unchecked)),
        frozenset(real_path(path) for kind, path in files.seen if kind == "read"),
    )


def _mark(site: Site, seen: Sighting, report: Report) -> Mark:
    guards = [g for g in report.required if not seen.symbols.isdisjoint(re.findall(r"\w+", g.expr))]
    return Mark(
        site.role,
        site.place,
        seen.text,
        tuple(dict.fromkeys(map(_text, seen.values))),
        tuple(_range(name, report.symbols[name]) for name in report.symbols if name in seen.symbols),
        tuple((guard.expr, guard.place) for guard in guards),
    )


def _text(value: Value) -> str:
    if isinstance(value.items, dict):
        return "{" + ", ".join(f"{key}: {_text(item)}" for key, item in value.items.items()) + "}"
    if value.type == "list":
        items = list(map(_text, value.items))
        return (
            f"[{items[0]}] * {len(items)}" if len(set(items)) == 1 < len(items) else f"[{', '.join(items)}]"
        )
    return {"none": "None", "unknown": "_"}.get(value.type) or str(value)


def _range(name: str, symbol: Symbol) -> str:
    return symbol.range_text(name) + (", which depends on data" if symbol.kind == "unbacked" else "")


def _joined(first: Mark, second: Mark) -> Mark:
    return first._replace(
        shapes=tuple(dict.fromkeys(first.shapes + second.shapes)),
        ranges=tuple(dict.fromkeys(first.ranges + second.ranges)),
        guards=tuple(dict.fromkeys(first.guards + second.guards)),
    )


def _unreached(block: Sequence[ast.stmt], reached: set[int]) -> Iterator[range]:
    """Neighbouring statements that did not run make one stretch."""
    start = None
    for node, following in zip(block, [*block[1:], None]):
        if _has_run(node, reached):
            for part in (node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())):
                for field in ("body", "orelse", "finalbody"):
                    yield from _unreached(getattr(part, field, ()), reached)
            continue
        start = start or node.lineno
        if following is None or _has_run(following, reached):
            yield range(start, (node.end_lineno or start) + 1)
            start = None


def _has_run(node: ast.stmt, reached: set[int]) -> bool:
    return not reached.isdisjoint(range(node.lineno, (node.end_lineno or 0) + 1))
