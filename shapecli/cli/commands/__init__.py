"""The commands, with their options and help. Each is a module that is imported only when it runs."""

from __future__ import annotations

import importlib
import sys
from typing import Any

import click

from shapecli.cli.streams import INTERRUPTED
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


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = importlib.import_module(f"shapecli.cli.commands.{_MODULES[cmd_name]}")
        command: click.Command = module.command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()  # here click still turns a closed pipe into a quiet exit
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(__version__, prog_name="shapecli")
def group() -> None:
    """Symbolic shapes, guards and unbacked-symbol leaks of PyTorch programs, without PyTorch."""
