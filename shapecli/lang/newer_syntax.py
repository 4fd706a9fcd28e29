"""Telling a mistake from syntax that is too new for the Python that shapecli runs on."""

from __future__ import annotations

import re
import sys

from shapecli import codes
from shapecli.findings import Failure
from shapecli.source import Span

# The version that brought it, its name, and what the older parser's message and the line look like.
_FEATURES = (
    ((3, 14), "a template string", "invalid syntax", r"""(?<![\w'"])(?i:t|rt|tr)['"].*\{"""),
    ((3, 14), "`except` with a list of classes", "multiple exception types", r"^(?!.*\bas\b)"),
    ((3, 13), "the default of a type parameter", "", r"^\s*((async )?def|class|type) +\w+ *\[[^\]()]*="),
    ((3, 12), "a type parameter", "", r"^\s*((async )?def|class) +\w+ *\[\s*($|[\w*])"),
    ((3, 12), "the `type` statement", "invalid syntax", r"^\s*type +\w+ *[=\[]"),
    ((3, 12), "this f-string", "f-string expression part cannot include", ""),
    ((3, 12), "this f-string", "f-string: (unmatched|expecting)", r"""[fF]r?(['"]).*\{[^}]*\1.*\1.*\}"""),
)
_LONGEST_LINE = 300  # the patterns backtrack


def newer_syntax(message: str, line: str, span: Span) -> Failure | None:
    """The failure to give for a syntax error in `line`, if a later Python has such syntax."""
    running = sys.version_info[:2]
    for version, feature, says, looks in _FEATURES:
        if version > running and re.match(says, message) and re.search(looks, line[:_LONGEST_LINE]):
            needed, used = (f"{major}.{minor}" for major, minor in (version, running))
            return Failure(
                codes.UNSUPPORTED,
                f"{feature} needs Python {needed}, and shapecli is running on {used}",
                span,
                fix=f"run shapecli with Python {needed} or later; "
                f"for the pre-commit hook, set `language_version: python{needed}`",
            )
    return None
