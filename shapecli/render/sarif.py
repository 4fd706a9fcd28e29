"""Findings as a SARIF 2.1.0 log, for code scanning services."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from shapecli.program.report.data import Diagnostic, Place
from shapecli.render.annotations import full_message
from shapecli.render.escape import printable
from shapecli.render.explanations import explanations
from shapecli.version import __version__


def sarif_log(diagnostics: Sequence[Diagnostic]) -> str:
    codes = sorted({diagnostic.code for diagnostic in diagnostics})
    driver = {"name": "shapecli", "version": __version__, "rules": [_rule(code) for code in codes]}
    results = [_result(diagnostic, codes.index(diagnostic.code)) for diagnostic in diagnostics]
    run = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
    return json.dumps({"version": "2.1.0", "runs": [run]}, indent=2)


def _rule(code: str) -> dict[str, Any]:
    explanation = explanations().get(code)
    if explanation is None:
        return {"id": code}
    return {
        "id": code,
        "shortDescription": _message(explanation.summary),
        "help": _message("\n\n".join(explanation.paragraphs)),
    }


def _result(diagnostic: Diagnostic, rule_index: int) -> dict[str, Any]:
    related = [
        {"id": number, **_location(remark.place), "message": _message(printable(remark.text))}
        for number, remark in enumerate((*diagnostic.labels, *diagnostic.stack))
    ]
    return {
        "ruleId": diagnostic.code,
        "ruleIndex": rule_index,
        "level": diagnostic.severity,
        "message": _message(full_message(diagnostic)),
        "locations": [_location(diagnostic.place)],
        "relatedLocations": related,
    }


def _message(text: str) -> dict[str, str]:
    """Even in plain text, SARIF reads braces as placeholders and `[a](b)` as a link."""
    return {"text": text.replace("{", "{{").replace("}", "}}").replace("](", "] (")}


def _location(place: Place) -> dict[str, Any]:
    path = Path(place.file)
    uri = path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
    region = {
        "startLine": place.line,
        "startColumn": place.column,
        "endLine": place.end_line,
        "endColumn": place.end_column,
    }
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}
