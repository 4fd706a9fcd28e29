"""`shapecli dims`."""

from __future__ import annotations

import sys

import click

from shapecli.cli.commands.options import inputs_option, read_sizes, run_options
from shapecli.cli.operands import is_python, source_of
from shapecli.files import Files
from shapecli.ops.definitions.targets import EXPORT
from shapecli.program import (
    Options,
    Unchecked,
    exit_status,
    failed_report,
    load_program_text,
    report_of,
    run_program,
)
from shapecli.program.dims.dimensions import dimensions_of
from shapecli.program.dims.example import with_hints
from shapecli.program.dims.python_text import dynamic_shapes_text
from shapecli.program.loader.model_call import model_call
from shapecli.scan.inputs.naming import with_parameter_names


@click.command("dims")
@click.argument("argument", metavar="FILE", type=click.Path(readable=False))
@inputs_option
@click.option("--named", is_flag=True, help="Use named Dims, which state equal sizes and multiples too.")
@click.option(
    "--hint", "hints", multiple=True, metavar="NAME=SIZE", callback=read_sizes, help="A size of your example."
)
@run_options(without=("grad",))
def command(
    argument: str, inputs: tuple[str, ...], named: bool, hints: dict[str, int], options: Options
) -> None:
    """Print a dynamic_shapes value for torch.export.

    FILE is a program, or a model as for infer. Exits with 0 if it has no error, 1 if it has one, and 2
    if the file or the call is invalid.
    """
    if inputs and not is_python(argument):
        raise click.UsageError("--input goes with a model, such as model.py:'Net()'")
    files, text, options = Files(), "", options._replace(target=options.target or EXPORT)
    left_out: tuple[Unchecked, ...] = ()
    try:
        if is_python(argument):
            source = with_parameter_names(model_call(argument, inputs, (), files), options, files).source()
        else:
            source, left_out = source_of(argument, files)
        analysis = run_program(with_hints(load_program_text(source, files, options), hints), options)
        report = report_of(analysis).also_unchecked(left_out)
        if report.ok:
            text = dynamic_shapes_text(dimensions_of(analysis), named=named)
    except Exception as error:
        report = failed_report(argument, error)
    if not report.ok:
        from shapecli.render.text import print_diagnostics

        print_diagnostics(report.diagnostics, stderr=True)
        sys.exit(exit_status(report.diagnostics))
    print(text)
    if report.unchecked:
        print(f"# Not all of the code was checked; `shapecli infer` lists what ({len(report.unchecked)}).")
