"""Findings as a SARIF 2.1.0 log, for code scanning services."""

from __future__ import annotations

import json
import os
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from pathlib import Path
from typing import Any
from urllib.parse import quote

from shapecli.program.report.data import Diagnostic, Place
from shapecli.render.annotations import full_message
from shapecli.render.escape import printable
from shapecli.render.explanations import explanations
from shapecli.version import __version__

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LONGEST_DESCRIPTION = 1000  # GitHub's limit


def sarif_log(diagnostics: Sequence[Diagnostic]) -> str:
    codes = sorted({diagnostic.code for diagnostic in diagnostics})
    driver = {"name": "shapecli", "version": __version__, "rules": [_rule(code) for code in codes]}
    results = [
        _result(diagnostic, codes.index(diagnostic.code), fingerprint)
        for diagnostic, fingerprint in zip(diagnostics, _fingerprints(diagnostics))
    ]
    run = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)


def _rule(code: str) -> dict[str, Any]:
    explanation = explanations().get(code)
    if explanation is None:
        return {"id": code}
    return {
        "id": code,
        "shortDescription": _message(explanation.summary),
        "fullDescription": _message(textwrap.shorten(explanation.paragraphs[0], _LONGEST_DESCRIPTION)),
        "help": _message("\n\n".join(explanation.paragraphs)),
    }


def _fingerprints(diagnostics: Sequence[Diagnostic]) -> Iterator[str]:
    """What identifies a finding while lines around it come and go, and the sizes in its message change."""
    seen: Counter[str] = Counter()
    for diagnostic in diagnostics:
        identity = (diagnostic.code, diagnostic.place.file, diagnostic.place.source.split())
        digest = blake2b(ascii(identity).encode(), digest_size=8).hexdigest()
        seen[digest] += 1
        yield f"{digest}:{seen[digest]}"


def _result(diagnostic: Diagnostic, rule_index: int, fingerprint: str) -> dict[str, Any]:
    calls = [call._replace(text=f"called from {call.text}") for call in diagnostic.stack]
    related = [
        {"id": number, **_location(remark.place), "message": _message(printable(remark.text))}
        for number, remark in enumerate((*diagnostic.labels, *calls))
    ]
    return {
        "ruleId": diagnostic.code,
        "ruleIndex": rule_index,
        "level": diagnostic.severity,
        "message": _message(full_message(diagnostic)),
        "locations": [_location(diagnostic.place)],
        "relatedLocations": related,
        "partialFingerprints": {"primaryLocationLineHash": fingerprint},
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
