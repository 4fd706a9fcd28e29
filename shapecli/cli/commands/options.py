"""The options that several commands share."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import wraps
from typing import Any

import click

from shapecli.ops import ALL_TARGETS
from shapecli.program import Options

_Command = Callable[..., None]


def read_sizes(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> dict[str, int]:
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


def _read_stubs(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    stubs: dict[str, str] = {}
    for value in values:
        name, _, text = (piece.strip() for piece in value.partition("="))
        if not text or not all(part.isidentifier() for part in name.split(".")):
            raise click.BadParameter(f"{value!r} is not NAME=EXPR, as in 'fused.norm=lambda x: x'")
        if stubs.setdefault(name, text) != text:
            raise click.BadParameter(f"{name!r} is given two stubs")
    return stubs


_sizes_option = click.option(
    "--set", "sizes", multiple=True, metavar="NAME=SIZE", callback=read_sizes, help="Fix a symbol's size."
)
inputs_option = click.option(
    "--input",
    "inputs",
    multiple=True,
    metavar="[NAME=]TENSOR",
    help="An argument of a model, as f32[batch, 4].",
)
folders_option = click.option(
    "--path", "folders", multiple=True, metavar="FOLDER", help="Look here too for a model's imports."
)
_env_option = click.option("--env", metavar="NAME", help="Use one of the program's envs, or shared or fresh.")
target_option = click.option(
    "--target",
    type=click.Choice(ALL_TARGETS),
    help="The PyTorch whose tracer must accept the program, or `eager` for none.",
)
python_option = click.option(
    "--python", metavar="PATH", help="Read packages from this interpreter, environment or site-packages."
)
opdefs_option = click.option(
    "--opdefs", multiple=True, type=click.Path(), metavar="PATH", help="Add an op file, or a folder of them."
)
_grad_option = click.option("--grad", is_flag=True, help="Turn gradients on, as they are in plain PyTorch.")
stubs_option = click.option(
    "--stub",
    "stubs",
    multiple=True,
    metavar="NAME=EXPR",
    callback=_read_stubs,
    help="Stand in for a Python name that cannot be read.",
)

_BY_FIELD = {
    "sizes": _sizes_option,
    "env": _env_option,
    "target": target_option,
    "opdefs": opdefs_option,
    "stubs": stubs_option,
    "python": python_option,
    "grad": _grad_option,
}


def run_options(*, without: Collection[str] = ()) -> Callable[[_Command], _Command]:
    """Give a command the flags that change a run. It gets them as one argument, `options`."""
    fields = [field for field in _BY_FIELD if field not in without]

    def decorate(command: _Command) -> _Command:
        @wraps(command)
        def gather(**arguments: Any) -> None:
            options = Options(**{field: arguments.pop(field) for field in fields})
            command(options=options, **arguments)

        decorated: _Command = gather
        for field in reversed(fields):
            decorated = _BY_FIELD[field](decorated)
        return decorated

    return decorate
