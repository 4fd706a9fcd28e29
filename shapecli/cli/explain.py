"""`shapecli explain`."""

from __future__ import annotations

import click

from shapecli.findings import CODES, did_you_mean
from shapecli.render.explanations import explanations
from shapecli.render.terminal import Terminal


def _complete(ctx: click.Context, param: click.Parameter, start: str) -> list[str]:
    return [code for code in CODES if code.startswith(start)]


@click.command("explain")
@click.argument("code", required=False, shell_complete=_complete)
def command(code: str | None) -> None:
    """Explain a finding's code, with examples. Without CODE, list the codes."""
    terminal = Terminal()
    if code is None:
        terminal.table([[(name, "bold"), entry.summary] for name, entry in explanations().items()], indent=0)
    elif code not in CODES:
        advice = did_you_mean(code, CODES) or f"the codes are {', '.join(CODES)}"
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
