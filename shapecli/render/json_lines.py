"""One report a line."""

from __future__ import annotations

import json

from shapecli.program.report.data import Report
from shapecli.program.report.json_form import report_to_json


def json_line(report: Report) -> str:
    return ascii_line(report_to_json(report))


def ascii_line(data: object) -> str:
    """Pure ASCII, so that no text of a file can act on a terminal or break the line."""
    return json.dumps(data, check_circular=False).replace("\x7f", "\\u007f")
