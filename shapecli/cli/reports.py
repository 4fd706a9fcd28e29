"""What `infer` does once its command line is read."""

from __future__ import annotations

import gc
from collections.abc import Sequence

from shapecli.cli.operands import is_python, is_saved_model, source_of
from shapecli.files import Files
from shapecli.program import Options, Report, exit_status, failed_report, infer_source
from shapecli.render.json_lines import json_line


def print_reports(
    arguments: Sequence[str],
    options: Options,
    style: str,
    inputs: Sequence[str] = (),
    folders: Sequence[str] = (),
    output: str | None = None,
    force: bool = False,
) -> int:
    """Gives the exit status. The last four parameters are for models."""
    status = 0
    for position, argument in enumerate(arguments):
        if position:
            gc.collect(0)  # the last run is garbage now, and the final one is left to the exit
        if is_python(argument) or is_saved_model(argument):
            from shapecli.cli.models import infer_model

            report = infer_model(
                argument, inputs, folders, options, output, force, is_for_scripts=style == "json"
            )
        else:
            report = _report(argument, options)
        status = max(status, exit_status(report.diagnostics))
        if style == "json":
            print(json_line(report), flush=True)
        else:
            from shapecli.render.text import print_report

            print_report(report, one_of_many=len(arguments) > 1)
    return status


def _report(argument: str, options: Options) -> Report:
    files = Files()
    try:
        source, left_out = source_of(argument, files)
    except Exception as error:
        return failed_report(argument, error)
    return infer_source(source, options, files).also_unchecked(left_out)
