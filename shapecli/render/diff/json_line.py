"""Comparisons as one line of JSON."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from shapecli.compare import Comparison, Witness
from shapecli.program import Diagnostic, Place
from shapecli.program.report.json_form import diagnostic_to_json, unchecked_to_json
from shapecli.render.json_lines import ascii_line

DIFF_VERSION = 1


def diff_json(comparisons: Sequence[Comparison], troubles: Sequence[Diagnostic]) -> str:
    data = {
        "version": DIFF_VERSION,
        "comparisons": [_comparison(comparison) for comparison in comparisons],
        "diagnostics": [diagnostic_to_json(diagnostic) for diagnostic in troubles],
    }
    return ascii_line(data)


def _comparison(comparison: Comparison) -> dict[str, Any]:
    return {
        "left": comparison.left,
        "right": comparison.right,
        "relation": comparison.relation,
        "witness": _sizes(comparison.witnesses[0]) if comparison.witnesses else None,
        "changes": [
            {
                "kind": change.kind,
                "message": change.message,
                "differs": change.differs,
                **_place(change.place),
            }
            for change in comparison.changes
        ],
        "witnesses": [_witness(witness) for witness in comparison.witnesses],
        "kept": dict(comparison.kept),
        "note": comparison.note,
        "unchecked": [unchecked_to_json(entry) for entry in comparison.unchecked],
    }


def _sizes(witness: Witness) -> dict[str, Any]:
    return {**witness.shapes, **witness.values}


def _witness(witness: Witness) -> dict[str, Any]:
    return {
        "inputs": _sizes(witness),
        "accepted_by": witness.accepted_by,
        "outcome": witness.outcome,
        "message": witness.message,
        "reason": witness.reason,
        "ran": witness.ran,
        **_place(witness.place),
    }


def _place(place: Place | None) -> dict[str, Any]:
    return {} if place is None else {"file": place.file, "line": place.line}
