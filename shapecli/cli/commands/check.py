"""`shapecli check`."""

from __future__ import annotations

import os
import sys

import click

from shapecli.cli.commands.options import run_options
from shapecli.cli.streams import print_file
from shapecli.program import Diagnostic, Options
from shapecli.program.check.project import Checked, check_paths
from shapecli.render.annotations import concise_line, github_line, in_repository
from shapecli.render.escape import printable
from shapecli.render.json_lines import json_line
from shapecli.render.progress import with_progress
from shapecli.render.summary import check_summary, function_lines, requirement_line

_FORMATS = ("text", "concise", "json", "github", "sarif")


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """A file such as `-x.py` is a path: pre-commit cannot put `--` between a user's options and it."""
        options = {name: p for p in self.get_params(ctx) for name in (*p.opts, *p.secondary_opts)}
        with_value = {name for name, p in options.items() if isinstance(p, click.Option) and not p.is_flag}

        def is_path(argument: str, before: str) -> bool:
            is_option = argument in options or before in with_value
            return argument.startswith("-") and not is_option and os.path.lexists(argument)

        marked = [f"./{own}" if is_path(own, before) else own for own, before in zip(args, ["", *args])]
        return super().parse_args(ctx, args if "--" in args else marked)


@click.command("check", cls=_Command)
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(readable=False))
@click.option("--strict/--no-strict", default=None, help="Fail on warnings too.")
@click.option(
    "--update", is_flag=True, help="Write each program's outputs and guards into it as its contract."
)
@click.option("--hook", is_flag=True, help="Check what a commit holds, as the pre-commit hook does.")
@run_options(without=("sizes",))
@click.option("--no-cache", is_flag=True, help="Neither use nor store earlier results.")
@click.option("--format", "style", type=click.Choice(_FORMATS), default="text", show_default=True)
def command(
    paths: tuple[str, ...],
    strict: bool | None,
    update: bool,
    hook: bool,
    options: Options,
    no_cache: bool,
    style: str,
) -> None:
    """Report only the findings of programs, for hooks and CI.

    Searches the given folders, or the current one. For a file, also checks the programs that use it.
    Exits with 0 if there is no error, 1 if there is one, and 2 if a file or the call is invalid.
    """
    if update and options.env is not None:
        raise click.UsageError(
            "--update writes the contract of the program as declared, so it takes no --env"
        )
    checked = check_paths(
        paths, options, hook=hook, use_cache=not no_cache, update=update, watch=with_progress
    )
    diagnostics = checked.diagnostics
    _print(checked, diagnostics, style)
    summary = check_summary(checked)
    sys.stdout.flush()
    if checked.git_failure:
        remark = f"note: tracked programs that match an ignore pattern were not found: {checked.git_failure}"
        print(printable(remark), file=sys.stderr, flush=True)
    for report in checked.reports if style == "text" else ():
        if report.requirement:
            print(printable(requirement_line(report)))
        for line in function_lines(report) if report.program in checked.functions else ():
            print(printable(line))
    if not (checked.reports or checked.excluded or hook):
        summary += " To start, `shapecli init --scan` writes one for each model that it finds."
    print(summary, file=sys.stdout if style == "text" else sys.stderr)
    sys.exit(checked.status(strict))


def _print(checked: Checked, diagnostics: tuple[Diagnostic, ...], style: str) -> None:
    if style == "json":
        for report in checked.reports:
            print(json_line(report))
    elif style == "sarif":
        from shapecli.render.sarif import sarif_log

        print(sarif_log(list(map(in_repository, diagnostics))))
    elif style == "github":
        print_file("".join(github_line(in_repository(diagnostic)) + "\n" for diagnostic in diagnostics))
    elif style == "concise":
        for diagnostic in diagnostics:
            print(concise_line(diagnostic))
    elif diagnostics:
        from shapecli.render.text import print_diagnostics

        print_diagnostics(diagnostics)
