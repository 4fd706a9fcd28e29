"""Remembering a program's report for as long as nothing that it rests on changes."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from hashlib import blake2b
from typing import NamedTuple

from shapecli import cache, codes
from shapecli.files import Answer, Files
from shapecli.ops.definitions.builtin import OPDEFS
from shapecli.program.model import Options
from shapecli.program.report.data import Report
from shapecli.program.report.json_form import report_from_json, report_to_json
from shapecli.version import __version__


class Outcome(NamedTuple):
    report: Report
    # The files that the run read or looked for, and the folders that it listed or missed.
    looked_at: tuple[str, ...]


def looked_at(files: Files) -> tuple[str, ...]:
    return _looked_at((*question, answer) for question, answer in files.seen.items())


def _looked_at(questions: Iterable[tuple[str, str, Answer]]) -> tuple[str, ...]:
    about_names = (question for question in questions if question[0] not in ("installs", "withheld"))
    return tuple(
        [path for kind, path, answer in about_names if kind not in ("real", "dir") or answer is False]
    )


class ResultCache:
    """One entry for each program, holding every question that its run asked of the file system."""

    def __init__(self, options: Options, new_files: Callable[[], Files]) -> None:
        self._new_files = new_files
        self._call = _digest(ascii((os.getcwd(), tuple(options))).encode())
        self._installation = _digest(repr((__version__, sys.version, sorted(_installed_files()))).encode())
        self._answers: dict[tuple[str, str], Answer] = {}

    def load(self, path: str) -> Outcome | None:
        data = cache.load(self._name(path))
        if data is None:
            return None
        try:
            installation, questions, report = json.loads(data)
            if installation != self._installation:
                return None
            for kind, asked, answer in questions:
                if (kind, asked) not in self._answers:
                    self._answers[kind, asked] = _stored(self._new_files().answer(kind, asked))
                if self._answers[kind, asked] != answer:
                    return None
            return Outcome(report_from_json(report), _looked_at(questions))
        except (ValueError, TypeError, LookupError, AttributeError):
            return None

    def store(self, report: Report, files: Files) -> None:
        # A crash, a lack of memory or an unreadable file may be the machine's doing.
        if any(codes.named(d.code).aborts for d in report.diagnostics) or None in files.seen.values():
            return
        questions = [(kind, path, _stored(answer)) for (kind, path), answer in files.seen.items()]
        entry = (self._installation, questions, report_to_json(report))
        cache.store(self._name(report.program), json.dumps(entry).encode())

    def _name(self, path: str) -> str:
        return "result-" + _digest(ascii((self._call, path)).encode())


def _stored(answer: Answer) -> Answer:
    return _digest(answer) if isinstance(answer, bytes) else answer


def _digest(data: bytes) -> str:
    return blake2b(data, digest_size=16).hexdigest()


def _installed_files() -> Iterator[tuple[str, int, int]]:
    """Two installs from a repository can differ and still have one version number."""
    package = os.path.dirname(cache.__file__)
    for top in {package, OPDEFS}:
        for folder, below, names in os.walk(top):
            below[:] = [name for name in below if name != "__pycache__"]
            for name in names:
                try:
                    status = os.stat(path := os.path.join(folder, name))
                except OSError:
                    continue
                yield path, status.st_size, status.st_mtime_ns
