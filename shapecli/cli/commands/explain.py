"""`shapecli explain`."""

from __future__ import annotations

import click

from shapecli import codes
from shapecli.findings import did_you_mean
from shapecli.render.explanations import explanations
from shapecli.render.terminal import Terminal


def _complete(ctx: click.Context, param: click.Parameter, start: str) -> list[str]:
    return [code for code in codes.BY_NAME if code.startswith(start)]


@click.command("explain")
@click.argument("code", required=False, shell_complete=_complete)
def command(code: str | None) -> None:
    """Explain a finding's code, with examples. Without CODE, list the codes."""
    terminal = Terminal()
    if code is None:
        terminal.table([[(name, "bold"), entry.summary] for name, entry in explanations().items()], indent=0)
    elif code not in codes.BY_NAME:
        advice = did_you_mean(code, codes.BY_NAME) or f"the codes are {', '.join(codes.BY_NAME)}"
        raise click.UsageError(f"{code!r} is not a finding code; {advice}")
    else:
        entry = explanations()[code]
        terminal.paragraph((f"{code}: {entry.summary}", "bold"))
        for paragraph in entry.paragraphs:
            terminal.line()
            terminal.paragraph(paragraph)
        for title, example in (("This has the finding:", entry.failing), ("This is mended:", entry.mended)):
            if example:
                for line in ("", title, "", *(f"    {line}" for line in example.splitlines())):
                    terminal.line((line, "bold" if line == title else ""))
    terminal.flush()
