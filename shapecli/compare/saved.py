"""Reading a report that `infer --format json` wrote."""

from __future__ import annotations

import json
from typing import Any

from shapecli import codes
from shapecli.compare.sides import Side
from shapecli.findings import Failure
from shapecli.program import Place, Report
from shapecli.program.report.data import leaves_of
from shapecli.program.report.json_form import REPORT_VERSION, report_from_json
from shapecli.source import Source, Span
from shapecli.symbolic import parse_condition, parse_size, symbol


def is_report(source: Source) -> bool:
    """A program may be written in JSON too; only a program has a body."""
    text = source.text.lstrip()
    if text.startswith('{"version"') and '"program":' in text[:100]:
        return True
    return source.path.endswith((".json", ".jsonl")) and '"body"' not in text


def saved_side(label: str, source: Source) -> Side:
    """Raises `Failure`."""
    start = Span(source, 1, 1, 1, 1)
    data = _decoded(source)
    version = data.get("version") if isinstance(data, dict) else None
    if type(version) is not int or "program" not in data:
        raise Failure(codes.INVALID_PROGRAM, "this is not a report of `shapecli infer --format json`", start)
    if version > REPORT_VERSION:
        message = f"the report has version {version}, and this shapecli reads version {REPORT_VERSION}"
        raise Failure(codes.INVALID_PROGRAM, message, start, fix="upgrade shapecli")
    try:
        report = report_from_json(data)
        for path in report.on_each_path():
            _check(path)
    except KeyError as error:
        raise Failure(codes.INVALID_PROGRAM, f"the report is damaged: it lacks {error}", start) from None
    except (TypeError, AttributeError, RecursionError):
        raise Failure(
            codes.INVALID_PROGRAM, "the report is damaged: a field has the wrong type", start
        ) from None
    except Failure as failure:
        raise Failure(codes.INVALID_PROGRAM, f"the report is damaged: {failure}", start) from None
    return Side(label, report, knows_paths="paths" in data)


def _decoded(source: Source) -> Any:
    try:
        return json.loads(source.text)
    except json.JSONDecodeError as error:
        span = Span(source, error.lineno, error.colno, error.lineno, error.colno + 1)
        if error.msg == "Extra data":
            fix = "save the report of one program in each file"
            raise Failure(
                codes.INVALID_PROGRAM, "the file holds more than one report", span, fix=fix
            ) from None
        raise Failure(codes.INVALID_PROGRAM, f"invalid JSON: {error.msg}", span) from None
    except (ValueError, RecursionError):
        raise Failure(
            codes.INVALID_PROGRAM, f"{source.path} is too large or too deep to be a report"
        ) from None


def _expect(kind: type, *values: object) -> None:
    if not all(type(value) is kind for value in values):
        raise TypeError


def _check(report: Report) -> None:
    """Everything that a comparison reads has its type, and every size and guard parses."""
    names = {name: symbol(name) for name in report.symbols}
    sizes: list[object] = []
    places: list[Place] = []
    _expect(str, report.program, report.when, *report.written)
    _expect(int, report.path_count)
    for info in report.symbols.values():
        bounds = [bound for bound in (info.min, info.max) if bound is not None]
        _expect(int, *(bounds if info.kind == "backed" else ()))
        _expect(str, info.kind, info.fate or "", info.maker or "")
        sizes += bounds
        places += [info.place] if info.place else []
    for name, whole in (*report.inputs.items(), *report.outputs.items()):
        for _, value in leaves_of(name, whole):
            _expect(str, value.type, value.dtype or "", value.device or "", value.storage or "")
            sizes += [*value.shape, *value.stride, value.offset]
            sizes += [value.value] if value.type == "int" and value.value is not None else []
    for guard in (*report.guards, *report.requires):
        _expect(str, guard.expr, guard.kind)
        parse_condition(guard.expr, names)
        places.append(guard.place)
    for diagnostic in report.diagnostics:
        _expect(str, diagnostic.code, diagnostic.severity, diagnostic.message)
        places.append(diagnostic.place)
    for entry in report.unchecked:
        _expect(str, entry.reason, entry.message)
        places.append(entry.place)
    for size in sizes:
        if isinstance(size, str):
            parse_size(size, names)
        else:
            _expect(int, size)
    for place in places:
        _expect(str, place.file, place.source)
        _expect(int, *place[1:5])
