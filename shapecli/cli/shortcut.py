"""The way around click for `infer` of files without options. Importing click is a sixth of a short run.

Nothing is refused or explained here: any other command line is left to `commands/`.
"""

from __future__ import annotations

import os
import sys

from shapecli.cli import streams


def plain_infer(words: list[str]) -> tuple[list[str], str] | None:
    """The files and the format, if the command line says no more than those."""
    if words[:1] != ["infer"] or os.name == "nt":  # there, click expands wildcards
        return None
    files, style = words[1:], "text"
    if "--format" in files[:-1]:
        position = files.index("--format")
        style = files[position + 1]
        del files[position : position + 2]
    if not files or style not in ("text", "json") or any(file.startswith("-") for file in files):
        return None
    return files, style


def run_and_exit(files: list[str], style: str) -> None:
    """Ends as click does, but without freeing each object first."""
    try:
        try:
            from shapecli.cli.reports import print_reports
            from shapecli.program import Options

            status = print_reports(files, Options(), style)
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        status = streams.INTERRUPTED
    except BrokenPipeError:
        status = 1
    sys.stderr.flush()
    os._exit(status)
