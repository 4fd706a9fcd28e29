"""`shapecli init`."""

from __future__ import annotations

import os
import shlex

import click

from shapecli.files import reason_of, write_atomically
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
@click.argument("path", default="model.shapes.yaml", type=click.Path(readable=False))
def command(path: str) -> None:
    """Write a first program to PATH (model.shapes.yaml by default)."""
    if os.path.isdir(path):
        path = os.path.join(path, "model.shapes.yaml")
    if os.path.lexists(path):
        raise click.UsageError(f"{printable(path)} already exists; give another path")
    try:
        write_atomically(path, _FIRST_PROGRAM.encode())
    except OSError as error:
        raise click.UsageError(f"cannot write {printable(path)}: {reason_of(error)}") from None
    print(printable(f"Wrote {path}. Now run: shapecli infer {shlex.quote(path)}"))
