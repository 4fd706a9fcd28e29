"""`shapecli check`."""

from __future__ import annotations

import sys

import click

from shapecli.cli.options import env_option, opdefs_option, stubs_option, target_option
from shapecli.files import Files
from shapecli.findings import Failure
from shapecli.program import Diagnostic, Options, exit_status, failed_report
from shapecli.program.check.project import Checked, check_paths
from shapecli.program.loader.settings import settings_for
from shapecli.render.annotations import concise_line, github_line
from shapecli.render.json_lines import json_line
from shapecli.render.progress import with_progress
from shapecli.render.summary import check_summary

_FORMATS = ("text", "concise", "json", "github", "sarif")


@click.command("check")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(readable=False))
@click.option("--strict/--no-strict", default=None, help="Fail on warnings too.")
@click.option(
    "--update", is_flag=True, help="Write each program's outputs and guards into it as its contract."
)
@env_option
@target_option
@opdefs_option
@stubs_option
@click.option("--no-cache", is_flag=True, help="Neither use nor store earlier results.")
@click.option("--format", "style", type=click.Choice(_FORMATS), default="text", show_default=True)
def command(
    paths: tuple[str, ...],
    strict: bool | None,
    update: bool,
    env: str | None,
    target: str | None,
    opdefs: tuple[str, ...],
    stubs: dict[str, str],
    no_cache: bool,
    style: str,
) -> None:
    """Report only the findings of programs, for hooks and CI.

    Searches the given folders, or the current one. For a file, also checks the programs that use it.
    Exits with 0 if there is no error, 1 if there is one, and 2 if a file or the call is invalid.
    """
    if update and env is not None:
        raise click.UsageError(
            "--update writes the contract of the program as declared, so it takes no --env"
        )
    try:
        settings = settings_for("", Files())
    except Failure as failure:
        checked, programs = Checked([failed_report("pyproject.toml", failure)], []), 0
    else:
        options = Options(env=env, target=target, opdefs=opdefs, stubs=stubs)
        checked = check_paths(
            paths, options, settings, use_cache=not no_cache, update=update, watch=with_progress
        )
        strict, programs = settings.strict if strict is None else strict, len(checked.reports)
    diagnostics = checked.diagnostics
    _print(checked, diagnostics, style)
    summary = check_summary(programs, len(checked.updated), checked.excluded, diagnostics, checked.unchecked)
    sys.stdout.flush()
    print(summary, file=sys.stdout if style == "text" else sys.stderr)
    sys.exit(exit_status(diagnostics, bool(strict)))


def _print(checked: Checked, diagnostics: tuple[Diagnostic, ...], style: str) -> None:
    if style == "json":
        for report in checked.reports:
            print(json_line(report))
    elif style == "sarif":
        from shapecli.render.sarif import sarif_log

        print(sarif_log(diagnostics))
    elif style != "text":
        for diagnostic in diagnostics:
            print(concise_line(diagnostic) if style == "concise" else github_line(diagnostic))
    elif diagnostics:
        from shapecli.render.text import print_diagnostics

        print_diagnostics(diagnostics)
