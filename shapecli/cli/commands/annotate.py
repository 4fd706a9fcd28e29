"""`shapecli annotate`."""

from __future__ import annotations

import sys
from collections.abc import Sequence

import click

from shapecli import codes
from shapecli.cli.commands.options import folders_option, inputs_option, run_options
from shapecli.editor.readers import annotated_runs, own_runs, programs_reading, run_of_call
from shapecli.editor.remarks import remarks_of, unreached_in
from shapecli.editor.survey import Run, Survey, survey_of
from shapecli.files import Files
from shapecli.findings import Failure
from shapecli.program import Options, exit_status, failed_report
from shapecli.render.diagnostics import write_diagnostic
from shapecli.render.listing import write_listing
from shapecli.render.summary import tally, unchecked_clause
from shapecli.render.terminal import Terminal
from shapecli.render.text import print_diagnostics


@click.command("annotate")
@click.argument("argument", metavar="FILE", type=click.Path(readable=False))
@inputs_option
@folders_option
@run_options()
def command(argument: str, inputs: tuple[str, ...], folders: tuple[str, ...], options: Options) -> None:
    """Print a source file with the shapes beside its lines.

    The shapes come from the programs that read FILE, or else from the models that it defines. To choose
    the call yourself, give it as for `infer`: model.py:'Net(width=64)' --input 'f32[batch, 8]'.

    Exits with 0 if there is no error, 1 if there is one, and 2 if a file or the call is invalid.
    """
    path = argument.partition(".py:")[0] + ".py" if ".py:" in argument else argument
    try:
        files = Files()
        source = files.read_source(path)
        survey = survey_of(source, _runs(argument, path, inputs, folders, options), options, files)
        if not survey.programs:
            raise _nothing_to_run(path)
    except Exception as error:
        diagnostics = failed_report(path, error).diagnostics
        print_diagnostics(diagnostics)
        sys.exit(exit_status(diagnostics))
    if survey.is_unreadable:
        print_diagnostics(survey.diagnostics)
    else:
        _print(survey)
    sys.exit(exit_status(survey.diagnostics))


def _runs(
    argument: str, path: str, inputs: Sequence[str], folders: Sequence[str], options: Options
) -> list[Run]:
    if argument != path or inputs or folders:
        return [run_of_call(argument, inputs, folders, options, Files())]
    runs = programs_reading(path, options, Files) or own_runs(path, options, Files())
    return runs + annotated_runs(path, Files())


def _nothing_to_run(path: str) -> Failure:
    if not path.endswith(".py"):
        return Failure(codes.INVALID_PROGRAM, f"{path} is neither a Python file nor a program")
    return Failure(
        codes.INVALID_PROGRAM,
        f"no program reads {path}, and it defines no model that can be built as it stands",
        fix=f"give a call: shapecli annotate {path}:'Net(width=64)' --input 'f32[batch, 8]'",
    )


def _print(survey: Survey) -> None:
    terminal = Terminal()
    unreached = unreached_in(survey)
    faint = {line for lines, is_inline in unreached for line in lines[is_inline:]}
    write_listing(terminal, survey.source.text, remarks_of(survey, unreached), faint)
    terminal.line()
    for diagnostic in survey.diagnostics:
        write_diagnostic(terminal, diagnostic)
        terminal.line()
    found = f"; {tally(survey.diagnostics)}" if survey.diagnostics else ""
    unchecked = (unchecked_clause(survey.unchecked), "yellow")
    terminal.paragraph(f"shapes from {', '.join(survey.programs)}{found}", unchecked, indent=2)
    terminal.flush()
