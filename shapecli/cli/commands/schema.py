"""`shapecli schema`."""

from __future__ import annotations

import json

import click

from shapecli.render.json_schema import json_schema


@click.command("schema")
def command() -> None:
    """Print a JSON Schema of programs and op files, for editors."""
    print(json.dumps(json_schema(), indent=2))
