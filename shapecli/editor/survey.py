"""The shapes, findings and reached lines of one file, as plain data."""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Callable, Iterable, Sequence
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

    @property
    def key(self) -> tuple[object, ...]:
        return *self.place[1:5], self.role

    def summary(self, most: int) -> str:
        more = ["..."] if len(self.shapes) > most or len(self.shapes) >= MOST_SHAPES else []
        return " | ".join([*self.shapes[:most], *more])


class Survey(NamedTuple):
    source: Source
    programs: tuple[str, ...] = ()  # what was run
    marks: tuple[Mark, ...] = ()  # in the order of the text
    reached: frozenset[tuple[int, int]] = frozenset()  # the line and column of each statement that ran
    diagnostics: tuple[Diagnostic, ...] = ()  # in any file
    unchecked: tuple[Unchecked, ...] = ()
    read: frozenset[str] = frozenset()  # the real paths of the files that it rests on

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
    statements_of(source)
    surveys = [_survey(source, run, options, files, Sightings(poll)) for run in runs]
    read = frozenset(os.path.realpath(path) for kind, path in files.seen if kind == "read")
    return joined([Survey(source, read=read), *surveys])


def statements_of(source: Source) -> list[ast.stmt]:
    return parse(Snippet(source, source.text)) if source.path.endswith(".py") else []


def joined(surveys: Sequence[Survey]) -> Survey:
    """They are of one text, by different programs."""
    marks: dict[tuple[object, ...], Mark] = {}
    for mark in (mark for survey in surveys for mark in survey.marks):
        marks[mark.key] = _both(marks[mark.key], mark) if mark.key in marks else mark
    return Survey(
        surveys[0].source,
        tuple(program for survey in surveys for program in survey.programs),
        tuple(marks[key] for key in sorted(marks)),
        frozenset(start for survey in surveys for start in survey.reached),
        tuple(dict.fromkeys(found for survey in surveys for found in survey.diagnostics)),
        tuple(dict.fromkeys(entry for survey in surveys for entry in survey.unchecked)),
        frozenset(path for survey in surveys for path in survey.read),
    )


def _survey(source: Source, run: Run, options: Options, files: Files, sightings: Sightings) -> Survey:
    report = apply_ignores(run(options._replace(sightings=sightings), files), files)
    own = os.path.realpath(source.path)
    is_own = cache(lambda path: os.path.realpath(path) == own)
    return Survey(
        source,
        (report.program,),
        tuple(_mark(site, seen, report) for site, seen in sightings.sites.items() if is_own(site.place.file)),
        frozenset((line, column) for path, line, column in sightings.reached if is_own(path)),
        report.diagnostics,
        report.unchecked,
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


def _both(first: Mark, second: Mark) -> Mark:
    return first._replace(
        shapes=tuple(dict.fromkeys(first.shapes + second.shapes)),
        ranges=tuple(dict.fromkeys(first.ranges + second.ranges)),
        guards=tuple(dict.fromkeys(first.guards + second.guards)),
    )
