"""`shapecli infer`."""

from __future__ import annotations

import gc
import sys

import click

from shapecli.cli.operands import is_python, is_saved_model, source_of
from shapecli.cli.options import folders_option, inputs_option, run_options
from shapecli.files import Files
from shapecli.program import Options, Report, exit_status, failed_report, infer_source
from shapecli.render.json_lines import json_line


@click.command("infer")
@click.argument("arguments", metavar="FILE...", nargs=-1, required=True, type=click.Path(readable=False))
@inputs_option
@folders_option
@click.option("-o", "--output", metavar="FILE", help="Save the call of a model as a program.")
@click.option("--force", is_flag=True, help="Replace the output file if it exists.")
@run_options()
@click.option("--trace", is_flag=True, help="Show the values of every statement and module.")
@click.option("--format", "style", type=click.Choice(["text", "json"]), default="text", show_default=True)
def command(
    arguments: tuple[str, ...],
    inputs: tuple[str, ...],
    folders: tuple[str, ...],
    output: str | None,
    force: bool,
    options: Options,
    trace: bool,
    style: str,
) -> None:
    """Show the output shapes, guards and findings of programs.

    FILE may be a model in Python source: model.py:'Net(width=64)' --input 'f32[batch, 8]'.
    Without --input, its inputs are worked out. It may also be the folder of a saved transformers model.

    Exits with 0 if there is no error, 1 if there is one, and 2 if a file or the call is invalid.
    """
    options = options._replace(trace=trace)
    if (inputs or folders or output) and not any(is_python(a) or is_saved_model(a) for a in arguments):
        raise click.UsageError("--input, --path and -o go with a model, such as model.py:'Net()'")
    if output and len(arguments) > 1:
        raise click.UsageError("-o saves one model, not several")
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
    sys.exit(status)


def _report(argument: str, options: Options) -> Report:
    files = Files()
    try:
        source, left_out = source_of(argument, files)
    except Exception as error:
        return failed_report(argument, error)
    return infer_source(source, options, files).also_unchecked(left_out)
