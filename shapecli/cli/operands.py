"""The program text that a command-line argument stands for."""

from __future__ import annotations

from shapecli.files import Files
from shapecli.source import Source


def is_python(argument: str) -> bool:
    return ".py:" in argument or argument.endswith(".py")


def source_of(argument: str, files: Files) -> Source:
    """Raises `Failure`."""
    if argument.endswith(".pt2"):
        from shapecli.importers import archive_source

        return archive_source(argument)
    return files.read_source(argument)
