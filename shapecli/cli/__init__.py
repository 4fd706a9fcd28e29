"""The `shapecli` command."""

from __future__ import annotations

import gc
import sys

from shapecli.cli import shortcut, streams


def main(arguments: list[str] | None = None, prog_name: str | None = None) -> None:
    """The entry point of the process."""
    streams.prepare()
    gc.set_threshold(1_000_000)  # imports and runs make many objects that stay alive
    try:
        if arguments is None and (call := shortcut.plain_infer(sys.argv[1:])):
            shortcut.run_and_exit(*call)
        from shapecli.cli.commands import group

        group(arguments, prog_name)
    except OSError as error:
        streams.report(error)
        sys.exit(streams.TROUBLE)
    finally:
        gc.freeze()  # spares the exit a last collection
