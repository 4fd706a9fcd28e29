"""The program text that a command-line argument stands for."""

from __future__ import annotations

import os

from shapecli import codes
from shapecli.files import Files
from shapecli.findings import Failure
from shapecli.program import Unchecked
from shapecli.source import Source

_CHECKPOINTS = (".bin", ".ckpt", ".pt", ".pth", ".safetensors")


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
    try:
        return files.read_source(argument), ()
    except Failure:
        if argument.endswith(_CHECKPOINTS) and os.path.isfile(argument):
            raise _no_model_in(argument) from None
        raise


def _no_model_in(checkpoint: str) -> Failure:
    folder = os.path.dirname(checkpoint) or "."
    if os.path.isfile(os.path.join(folder, "config.json")) and checkpoint.endswith((".safetensors", ".bin")):
        fix = f"give its folder: shapecli infer {folder}"
    else:
        fix = f"build the model in a program, and call `model.load_state_dict(torch.load({checkpoint!r}))`"
    return Failure(codes.INVALID_PROGRAM, f"{checkpoint} is a checkpoint, not a program", fix=fix)
