"""The `shapecli` command. Each subcommand is a module that is imported only when it runs."""

from __future__ import annotations

import gc
import importlib
import sys
from typing import Any

import click

from shapecli.cli import streams
from shapecli.version import __version__

_MODULES = {
    "infer": "infer",
    "check": "check",
    "annotate": "annotate",
    "diff-envs": "diff_envs",
    "dims": "dims",
    "import": "import_",
    "ops": "ops",
    "explain": "explain",
    "lsp": "lsp",
    "schema": "schema",
    "init": "init",
}
_TROUBLE = 2
_INTERRUPTED = 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        command: click.Command = importlib.import_module(f"shapecli.cli.{_MODULES[cmd_name]}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()  # here click still turns a closed pipe into a quiet exit
        except KeyboardInterrupt:
            ctx.exit(_INTERRUPTED)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """The entry point of the process."""
        streams.prepare()
        gc.set_threshold(1_000_000)  # imports and runs make many objects that stay alive
        try:
            return super().__call__(*args, **kwargs)
        except OSError as error:
            streams.report(error)
            sys.exit(_TROUBLE)
        finally:
            gc.freeze()  # spares the exit a last collection


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(__version__, prog_name="shapecli")
def main() -> None:
    """Symbolic shapes, guards and unbacked-symbol leaks of PyTorch programs, without PyTorch."""
