"""`shapecli init`."""

from __future__ import annotations

import os
import shlex
import sys

import click

from shapecli.cli.commands.options import python_option, stubs_option
from shapecli.files import reason_of, write_atomically
from shapecli.program import Options
from shapecli.render.escape import printable

_FIRST_PROGRAM = """\
# Sizes that vary. A name used in a shape needs an entry only to have a range or a hint.
symbols:
  batch: {max: 64}
  seq: {max: 2048}

inputs:
  x: f32[batch, seq, 768]

# PyTorch code, which is interpreted and never executed. It can import your model:
#   from model import Net
#   out = Net().eval()(x)
body: |
  hidden = nn.Linear(768, 256)(x).relu()
  out = hidden.view(batch, seq // 2, 512)

# `shapecli check --update` turns this list into a contract of shapes and guards.
outputs: [out]
"""


@click.command("init")
@click.argument("path", required=False, type=click.Path(readable=False))
@click.option("--scan", "scans", is_flag=True, help="Write a program for each model in PATH.")
@click.option(
    "--all", "takes_all", is_flag=True, help="With --scan, try every model, however long that takes."
)
@click.option(
    "--hook", "url", metavar="URL", help="Add the pre-commit hook, from shapecli's repository at URL."
)
@click.option("--rev", metavar="REVISION", help="The tag or commit for --hook, in place of this version's.")
@python_option
@stubs_option
def command(
    path: str | None,
    scans: bool,
    takes_all: bool,
    url: str | None,
    rev: str | None,
    python: str | None,
    stubs: dict[str, str],
) -> None:
    """Write a first program to PATH (model.shapes.yaml by default).

    With --scan, find the models in the folder PATH (the current one by default), and write their programs
    into shapes/ there. PATH may also be one Python file of the project. No file is ever overwritten.
    """
    if not scans and (takes_all or python or stubs):
        raise click.UsageError("--all, --python and --stub go with --scan")
    if url is None and rev is not None:
        raise click.UsageError("--rev goes with --hook")
    if not scans and url is None:
        return _write_first(path or "model.shapes.yaml")
    folder, only = os.path.normpath(path or "."), None
    if scans and folder.endswith(".py") and os.path.isfile(folder):
        is_outside = os.path.relpath(folder).split(os.sep)[0] == os.pardir
        folder, only = (os.path.dirname(folder), folder) if is_outside else (".", os.path.relpath(folder))
    if not os.path.isdir(folder):
        raise click.UsageError(f"there is no folder{' or Python file' * scans} {printable(folder)}")
    if any(text is not None and not text.strip() for text in (url, rev)):
        raise click.UsageError("--hook needs the address of a repository, and --rev a tag or a commit")
    from shapecli.cli import scan

    options = Options(python=python, stubs=stubs)
    status = scan.scan(folder, only, options, takes_all=takes_all) if scans else 0
    sys.exit(max(status, scan.hook(folder, url, rev) if url and status < 2 else 0))


def _write_first(path: str) -> None:
    if os.path.isdir(path):
        path = os.path.join(path, "model.shapes.yaml")
    if os.path.lexists(path):
        raise click.UsageError(f"{printable(path)} already exists; give another path")
    try:
        write_atomically(path, _FIRST_PROGRAM.encode())
    except OSError as error:
        raise click.UsageError(f"cannot write {printable(path)}: {reason_of(error)}") from None
    print(printable(f"Wrote {path}. Now run: shapecli infer {shlex.quote(path)}"))
