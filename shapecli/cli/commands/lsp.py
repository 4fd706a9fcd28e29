"""`shapecli lsp`."""

from __future__ import annotations

import gc
import sys
from importlib.util import find_spec

import click

from shapecli.cli.commands.options import python_option

_USUAL_THRESHOLD = 700


@click.command("lsp")
@python_option
@click.option("--stdio", is_flag=True, hidden=True)  # some clients always pass it
def command(python: str | None, stdio: bool) -> None:
    """Serve shapes, findings and fixes to an editor, over standard input and output."""
    if find_spec("pygls") is None:
        click.echo("error: the language server needs the extra shapecli[lsp]: pip install pygls", err=True)
        sys.exit(2)
    from shapecli.editor.lsp.server import serve

    gc.freeze()
    gc.set_threshold(_USUAL_THRESHOLD)  # unlike the other commands, this one lives for days
    serve(python)
