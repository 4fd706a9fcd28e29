"""What many tests need: a report of program text, and a run of the command line."""

from __future__ import annotations

import subprocess
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Any

from click.testing import CliRunner, Result

if TYPE_CHECKING:
    from shapecli import Report

ROOT = Path(__file__).resolve().parent.parent


def infer_text(text: str, **options: Any) -> Report:
    """The report of a program given as text, which may be indented. Options are those of `infer`."""
    from shapecli.program import Options, infer_source
    from shapecli.source import Source

    source = Source("program.yaml", textwrap.dedent(text).removeprefix("\n"))
    return infer_source(source, Options(**options))


def codes(report: Report) -> list[str]:
    return [diagnostic.code for diagnostic in report.diagnostics]


def shapes(report: Report) -> dict[str, str]:
    """The outputs as text, such as `{"out": "f32[batch, 8]"}`, of a report that must have no error."""
    assert report.ok, [str(diagnostic) for diagnostic in report.diagnostics]
    return {name: str(value) for name, value in report.outputs.items()}


def guards(report: Report) -> list[str]:
    return [guard.expr for guard in report.guards]


def write(path: Path, text: str) -> Path:
    """Write text, which may be indented, making the folders on the way."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text).removeprefix("\n"), encoding="utf-8")
    return path


def run_cli(*args: object, env: dict[str, str | None] | None = None) -> Result:
    """Run `shapecli` in this process. The result has `exit_code`, `stdout`, `stderr` and `output`."""
    from shapecli.cli.commands import group

    arguments = [str(argument) for argument in args]
    return CliRunner().invoke(group, arguments, env=env, prog_name="shapecli", catch_exceptions=False)


def git(*arguments: object) -> None:
    settings = [
        "user.name=test",
        "user.email=test@example.invalid",
        "commit.gpgsign=false",
        "protocol.file.allow=always",
    ]
    options = [word for setting in settings for word in ("-c", setting)]
    subprocess.run(["git", *options, *map(str, arguments)], check=True, capture_output=True)


def commit(folder: object = ".") -> None:
    git("-C", folder, "add", "-A")
    git("-C", folder, "commit", "-qm", "step", "--no-verify")


def run_body(body: str, outputs: str = "", **options: Any) -> Report:
    """The report of a body that has `x: f32[batch, 2]`, as a program in the working folder."""
    lines = "".join(f"  {line}\n" for line in textwrap.dedent(body).strip().split("\n"))
    return infer_text(f'inputs: {{x: "f32[batch, 2]"}}\noutputs: [{outputs}]\nbody: |\n{lines}', **options)


def holds(body: str, **options: Any) -> None:
    """The body's own assertions must hold, with nothing taken on trust."""
    report = run_body(body, **options)
    assert not report.diagnostics, [str(diagnostic) for diagnostic in report.diagnostics]
    assert not report.unchecked, [entry.message for entry in report.unchecked]
