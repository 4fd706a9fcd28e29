"""The program text that a command-line argument stands for."""

from __future__ import annotations

import os

from shapecli.files import Files
from shapecli.program import Unchecked
from shapecli.source import Source


def is_python(argument: str) -> bool:
    return ".py:" in argument or argument.endswith(".py")


def is_saved_model(argument: str) -> bool:
    """A folder, or a name in the local Hugging Face cache."""
    if os.path.lexists(argument):
        return os.path.isdir(argument)
    from shapecli.stored.hub import is_cached

    return is_cached(argument)


def source_of(argument: str, files: Files) -> tuple[Source, tuple[Unchecked, ...]]:
    """The text, and what of the file it leaves out. Raises `Failure`."""
    if argument.endswith(".pt2"):
        from shapecli.importers import archive_programs

        (program,) = archive_programs(argument, argument, 1).values()
        return program
    return files.read_source(argument), ()
