"""A project's defaults, from `[tool.shapecli]` in `pyproject.toml`."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from shapecli import codes
from shapecli.files import Files, beside
from shapecli.findings import Failure, did_you_mean
from shapecli.program.loader.sections import check_target
from shapecli.program.loader.stubs import stub_at
from shapecli.source import Snippet, Source, Span
from shapecli.tuples import NamedTuple

_KINDS = {
    "target": str,
    "opdefs": list,
    "strict": bool,
    "exclude": list,
    "path": list,
    "stubs": dict,
    "python": str,
    "grad": bool,
}
_KIND_NAMES = {str: "a string", list: "a list of strings", bool: "true or false", dict: "a table"}


class Settings(NamedTuple):
    folder: str = ""
    target: str | None = None
    opdefs: tuple[str, ...] = ()
    opdefs_span: Span | None = None
    strict: bool | None = None
    grad: bool = False
    exclude: tuple[str, ...] = ()
    path: tuple[str, ...] = ()
    path_span: Span | None = None
    stubs: Mapping[str, Snippet] = {}
    python: str | None = None


def settings_for(folder: str, files: Files) -> Settings:
    """The nearest settings in the folder or above it."""
    for path in _candidates(folder, os.getcwd()):
        if settings := settings_in(path, files):
            return settings
    return Settings()


def settings_in(path: str, files: Files) -> Settings | None:
    if files.is_file(path) and b"shapecli" in files.read_bytes(path):
        return _parse(path, files.read_source(path).text)
    return None


@lru_cache(maxsize=256)
def _candidates(folder: str, working_folder: str) -> list[str]:
    paths, current = [], os.path.normpath(os.path.join(working_folder, folder))
    while True:
        path = os.path.join(current, "pyproject.toml")
        paths.append(path if os.path.isabs(folder) else os.path.relpath(path, working_folder))
        if current == (current := os.path.dirname(current)):
            return paths


@lru_cache(maxsize=64)
def _parse(path: str, text: str) -> Settings | None:
    if not re.search(r"(?m)^[^#\n=]*\bshapecli\b[\"' ]*[\].=]", text):
        return None
    import tomllib

    source = Source(path, text)
    try:
        tools = tomllib.loads(text).get("tool")
    except (ValueError, RecursionError) as error:
        place = re.search(r" \(at line (\d+), column (\d+)\)", str(error))
        line, column = (int(place[1]), int(place[2])) if place else (text.count("\n") + 1, 1)
        message = f"invalid TOML: {str(error).partition(' (at ')[0]}"
        raise Failure(codes.INVALID_PROGRAM, message, Span(source, line, column, line, column + 1)) from None
    table = tools.get("shapecli") if isinstance(tools, dict) else None
    if not isinstance(table, dict):
        return None
    for key, value in table.items():
        _check_entry(key, value, _span_of(key, source))
    return Settings(
        folder=os.path.dirname(path),
        target=check_target(table["target"], _span_of("target", source)) if "target" in table else None,
        opdefs=tuple(beside(path, relative) for relative in table.get("opdefs", ())),
        opdefs_span=_span_of("opdefs", source),
        strict=table.get("strict"),
        grad=table.get("grad", False),
        exclude=tuple(table.get("exclude", ())),
        path=tuple(beside(path, relative) for relative in table.get("path", ())),
        path_span=_span_of("path", source),
        stubs=dict(_stubs(table.get("stubs", {}), "", source)),
        python=_python(table["python"], path) if "python" in table else None,
    )


def _stubs(table: dict[str, Any], prefix: str, source: Source) -> Iterator[tuple[str, Snippet]]:
    """TOML reads a dotted name without quotes as nested tables."""
    for key, value in table.items():
        name = prefix + key
        if isinstance(value, dict):
            yield from _stubs(value, f"{name}.", source)
        elif isinstance(value, (str, int, float)):
            yield name, stub_at(name, str(value), _span_of(name, source))
        else:
            message = f"the stub of `{name}` must be a string of Python"
            raise Failure(codes.INVALID_PROGRAM, message, _span_of(name, source))


def _python(chosen: str, path: str) -> str:
    """A path from the settings' folder, unless it is the name of a command."""
    is_command = re.fullmatch(r"(python|pypy)[\d.]*", chosen)
    return chosen if is_command else os.path.abspath(beside(path, os.path.expanduser(chosen)))


def _check_entry(key: str, value: Any, span: Span) -> None:
    if key not in _KINDS:
        message, note = f"unknown key `{key}` in [tool.shapecli]", f"the keys are {', '.join(_KINDS)}"
        raise Failure(codes.INVALID_PROGRAM, message, span, notes=[note], fix=did_you_mean(key, _KINDS))
    kind = _KINDS[key]
    if not isinstance(value, kind) or (
        isinstance(value, list) and not all(isinstance(v, str) for v in value)
    ):
        raise Failure(codes.INVALID_PROGRAM, f"`{key}` must be {_KIND_NAMES[kind]}", span)


def _span_of(key: str, source: Source) -> Span:
    """Where a key is written. The TOML reader keeps no positions, so this searches the text."""
    table = max(source.text.find("tool.shapecli"), 0)
    found = re.compile(rf"""(?m)^[^#\n]*?(?<![\w-])({re.escape(key)})["' \t]*[=.\]]""").search(
        source.text, table
    )
    index = found.start(1) if found else table
    line, column = source.text.count("\n", 0, index) + 1, index - source.text.rfind("\n", 0, index)
    return Span(source, line, column, line, column + len(key))
