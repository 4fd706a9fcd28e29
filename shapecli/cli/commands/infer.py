"""`shapecli infer`."""

from __future__ import annotations

import sys

import click

from shapecli.cli.commands.options import folders_option, inputs_option, run_options
from shapecli.cli.operands import is_python, is_saved_model
from shapecli.cli.reports import print_reports
from shapecli.program import Options


def _bytes(context: click.Context, parameter: click.Parameter, text: str | None) -> int | None:
    if text is None:
        return None
    from shapecli.cost.units import parse_bytes

    try:
        return parse_bytes(text)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


@click.command("infer")
@click.argument("arguments", metavar="FILE...", nargs=-1, required=True, type=click.Path(readable=False))
@inputs_option
@folders_option
@click.option("-o", "--output", metavar="FILE", help="Save the call of a model as a program.")
@click.option("--force", is_flag=True, help="Replace the output file if it exists.")
@run_options()
@click.option("--trace", is_flag=True, help="Show the values of every statement and module.")
@click.option("--cost", is_flag=True, help="Show the parameters, FLOPs and memory.")
@click.option("--memory", metavar="AMOUNT", callback=_bytes, help="Say whether the run fits in 24GB, say.")
@click.option("--fit", metavar="SYMBOL", help="With --memory, find its largest value that fits.")
@click.option("--format", "style", type=click.Choice(["text", "json"]), default="text", show_default=True)
def command(
    arguments: tuple[str, ...],
    inputs: tuple[str, ...],
    folders: tuple[str, ...],
    output: str | None,
    force: bool,
    options: Options,
    trace: bool,
    cost: bool,
    memory: int | None,
    fit: str | None,
    style: str,
) -> None:
    """Show the output shapes, guards and findings of programs.

    FILE may be a model in Python source: model.py:'Net(width=64)' --input 'f32[batch, 8]'.
    Without --input, its inputs are worked out. It may also be the folder of a saved transformers model.

    Exits with 0 if there is no error, 1 if there is one, and 2 if a file or the call is invalid.
    """
    if fit is not None and memory is None:
        raise click.UsageError(f"--fit needs the memory to fit in: --memory 24GB --fit {fit}")
    options = options._replace(trace=trace, cost=cost or memory is not None, memory=memory, fit=fit)
    if (inputs or folders or output) and not any(is_python(a) or is_saved_model(a) for a in arguments):
        raise click.UsageError("--input, --path and -o go with a model, such as model.py:'Net()'")
    if output and len(arguments) > 1:
        raise click.UsageError("-o saves one model, not several")
    sys.exit(print_reports(arguments, options, style, inputs, folders, output, force))
