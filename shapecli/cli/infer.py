"""`shapecli infer`."""

from __future__ import annotations

import sys

import click

from shapecli.cli.operands import source_of
from shapecli.cli.options import env_option, opdefs_option, sizes_option, target_option
from shapecli.files import Files
from shapecli.program import Options, Report, exit_status, infer_loaded, load_program_text
from shapecli.render.json_lines import json_line


@click.command("infer")
@click.argument("arguments", metavar="FILE...", nargs=-1, required=True, type=click.Path(readable=False))
@sizes_option
@env_option
@target_option
@opdefs_option
@click.option("--trace", is_flag=True, help="Show the values of every statement.")
@click.option("--format", "style", type=click.Choice(["text", "json"]), default="text", show_default=True)
def command(
    arguments: tuple[str, ...],
    sizes: dict[str, int],
    env: str | None,
    target: str | None,
    opdefs: tuple[str, ...],
    trace: bool,
    style: str,
) -> None:
    """Show the output shapes, guards and findings of programs.

    Exits with 0 if there is no error, 1 if there is one, and 2 if a file or the call is invalid.
    """
    options = Options(sizes, env, target, opdefs, trace)
    status = 0
    for argument in arguments:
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
    return infer_loaded(
        argument, lambda: load_program_text(source_of(argument, files), files, options), options
    )
