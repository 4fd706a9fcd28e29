"""`shapecli infer model.py:EXPR` or `FOLDER`, and saving that call as a program."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

import click

from shapecli import codes
from shapecli.cli.operands import is_python
from shapecli.files import Files, save
from shapecli.findings import Failure
from shapecli.lang.stubs import as_options
from shapecli.program import Diagnostic, Options, Report, exit_status, failed_report, infer_source
from shapecli.program.loader.call_text import COMMAND_LINE
from shapecli.program.loader.model_call import model_call
from shapecli.program.report.data import Place


def infer_model(
    argument: str,
    inputs: Sequence[str],
    folders: Sequence[str],
    options: Options,
    output: str | None,
    force: bool,
    *,
    is_for_scripts: bool,
) -> Report:
    """A model with findings is saved too; an invalid call is not.

    Scripts look positional inputs up as `x`, `x2` and so on. People get the names of the parameters.
    """
    files = Files()
    try:
        if not is_python(argument):
            from shapecli.program.saved_models import infer_saved_model

            call, report = infer_saved_model(argument, inputs, folders, options, files)
        elif inputs:
            call = model_call(argument, inputs, folders, files)
            if not is_for_scripts:
                from shapecli.scan.inputs.naming import with_parameter_names

                call = with_parameter_names(call, options, files)
            report = infer_source(call.source(), options, files)
        else:
            from shapecli.scan.calls import with_inputs

            call, report = with_inputs(argument, folders, options, files)
        if output and exit_status(report.diagnostics) < 2:
            _save(output, call.source(output, options).text, force)
    except Exception as error:
        return failed_report(argument, error)
    return report._replace(program=argument, diagnostics=tuple(map(_for_command_line, report.diagnostics)))


def _for_command_line(found: Diagnostic) -> Diagnostic:
    """There is no program to write a stub into, or to show as a caller. A label in it becomes a note."""
    if found.place.file == COMMAND_LINE and found.place.source.startswith("outputs:"):
        found = _about_the_result(found)
    is_inside = found.place.file != COMMAND_LINE
    given = [label for label in found.labels if is_inside and label.place.file == COMMAND_LINE]
    notes = [label.text.replace("here", f"`{label.place.source.strip()}`") for label in given]
    return found._replace(
        fix=found.fix and as_options(found.fix),
        notes=(*map(as_options, found.notes), *notes),
        labels=tuple(label for label in found.labels if label not in given),
        stack=tuple(caller for caller in found.stack if caller.place.file != COMMAND_LINE),
    )


def _about_the_result(found: Diagnostic) -> Diagnostic:
    """The user wrote no `outputs:`, so the finding moves to its first label."""
    message = re.sub(r"^the output `\w+`", "the model's result", found.message)
    return found._replace(
        message=message,
        place=found.labels[0].place if found.labels else Place(COMMAND_LINE),
        labels=found.labels[1:],
    )


def _save(path: str, text: str, force: bool) -> None:
    if os.path.realpath(path).endswith(".py"):
        raise Failure(codes.INVALID_PROGRAM, f"{path} would be a program, not Python", fix="name it *.yaml")
    if os.path.lexists(path) and not force:
        raise Failure(codes.INVALID_PROGRAM, f"{path} exists already", fix="pass --force to replace it")
    save(path, text.encode())
    click.echo(f"wrote {path}", err=True)
