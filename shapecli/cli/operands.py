"""The program text that a command-line argument stands for."""

from __future__ import annotations

from shapecli.files import Files
from shapecli.program import Unchecked
from shapecli.source import Source


def is_python(argument: str) -> bool:
    return ".py:" in argument or argument.endswith(".py")


def source_of(argument: str, files: Files) -> tuple[Source, tuple[Unchecked, ...]]:
    """The text, and what of the file it leaves out. Raises `Failure`."""
    if argument.endswith(".pt2"):
        from shapecli.importers import archive_programs

        (program,) = archive_programs(argument, argument, 1).values()
        return program
    return files.read_source(argument), ()
