"""The options that several commands share."""

from __future__ import annotations

import click

from shapecli.ops import TARGETS


def _read_sizes(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> dict[str, int]:
    sizes: dict[str, int] = {}
    for assignment in (part for value in values for part in value.split(",")):
        name, _, number = (piece.strip() for piece in assignment.partition("="))
        try:
            size = int(number)
        except ValueError:
            raise click.BadParameter(f"{assignment!r} is not NAME=INTEGER, as in seq=128") from None
        if sizes.setdefault(name, size) != size:
            raise click.BadParameter(f"{name!r} is given two sizes")
    return sizes


sizes_option = click.option(
    "--set", "sizes", multiple=True, metavar="NAME=SIZE", callback=_read_sizes, help="Fix a symbol's size."
)
env_option = click.option("--env", metavar="NAME", help="Use one of the program's envs, or shared or fresh.")
target_option = click.option(
    "--target", type=click.Choice(TARGETS), help="The PyTorch whose tracer must accept the program."
)
opdefs_option = click.option(
    "--opdefs", multiple=True, type=click.Path(), metavar="PATH", help="Add an op file, or a folder of them."
)
