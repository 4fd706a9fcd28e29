"""Trying the repairs that findings offer: the program is run again on the edited source."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from io import BytesIO
from itertools import islice
from typing import BinaryIO

from shapecli.files import Files, LayeredFiles
from shapecli.findings import Failure, Finding, Repair
from shapecli.program.analysis import Analysis
from shapecli.program.model import Program
from shapecli.source import Source

# Each trial is a whole run, so a program gets as many as fit in these steps, and a few anyway.
_STEPS_FOR_TRIALS = 10_000_000
_FEWEST_TRIALS, _MOST_TRIALS = 3, 40
_MOST_FOR_ONE = 12


class EditedFiles(LayeredFiles):
    def __init__(self, files: Files, source: Source) -> None:
        super().__init__(files)
        self._edited = source

    def fetch_bytes(self, path: str) -> bytes:
        is_edited = path == self._edited.path
        return self._edited.text.encode(errors="replace") if is_edited else super().fetch_bytes(path)

    def fetch_stream(self, path: str) -> BinaryIO:
        return BytesIO(self.fetch_bytes(path)) if path == self._edited.path else super().fetch_stream(path)


def with_tried_fixes(analysis: Analysis, run: Callable[[Program], Analysis]) -> list[Finding]:
    """The findings, each with the advice of its first repair that ends it and brings no other."""
    trials = iter(range(affordable_trials(analysis)))

    def mends(repair: Repair, finding: Finding) -> bool:
        before = _rivals(finding, analysis.findings)
        try:
            after = _rivals(finding, run(edited(analysis.program, repair)).findings)
        except Failure:
            return False
        return (
            not after - before
            and after[finding.code, finding.message] < before[finding.code, finding.message]
        )

    findings = []
    for finding in analysis.findings:
        offered = islice(finding.repairs() if finding.repairs else (), _MOST_FOR_ONE)
        if repair := next((repair for _, repair in zip(trials, offered) if mends(repair, finding)), None):
            finding = finding._replace(fix=repair.advice, edits=repair.edits)
        findings.append(finding._replace(repairs=None))
    return findings


def affordable_trials(analysis: Analysis) -> int:
    runtime = analysis.runtime  # the statements of a long body are partly free, so its calls are counted too
    affordable = _STEPS_FOR_TRIALS // max(runtime.interpreter.steps_taken, 300 * len(runtime.record), 1)
    return min(max(affordable, _FEWEST_TRIALS), _MOST_TRIALS)


def _rivals(mended: Finding, findings: Iterable[Finding]) -> Counter[object]:
    """The errors, and the warnings of its own kind."""
    return Counter((f.code, f.message) for f in findings if f.severity == "error" or f.code == mended.code)


def edited(program: Program, repair: Repair) -> Program:
    old = repair.edits[0][0].source
    lines = old.text.split("\n")
    for span, new in sorted(repair.edits, key=lambda edit: edit[0][1:], reverse=True):
        text = lines[span.line - 1][: span.column - 1] + new + lines[span.end_line - 1][span.end_column - 1 :]
        lines[span.line - 1 : span.end_line] = text.split("\n")
    source, body = Source(old.path, "\n".join(lines)), program.body
    if old is not body.source:
        return program._replace(files=EditedFiles(program.files, source))
    count = body.text.rstrip("\n").count("\n") + 1 + source.text.count("\n") - old.text.count("\n")
    own = lines[body.first_line - 1 : body.first_line - 1 + count]
    text = "\n".join(line[body.indent :] for line in own)
    return program._replace(body=body._replace(source=source, text=text))
