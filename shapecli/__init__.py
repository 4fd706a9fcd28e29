"""Symbolic shapes of PyTorch programs, without PyTorch. Only the names exported here are public."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from shapecli.program import (
        Diagnostic,
        Guard,
        ModuleCall,
        Path,
        Place,
        Remark,
        Report,
        Step,
        Symbol,
        Unchecked,
        Value,
        infer,
    )

__all__ = [
    "Diagnostic",
    "Guard",
    "ModuleCall",
    "Path",
    "Place",
    "Remark",
    "Report",
    "Step",
    "Symbol",
    "Unchecked",
    "Value",
    "infer",
]

if not TYPE_CHECKING:

    def __getattr__(name):
        # Loaded on first use, so that `shapecli --help` does not pay for the engine.
        if name not in __all__:
            raise AttributeError(f"module 'shapecli' has no attribute {name!r}")
        from shapecli import program

        return getattr(program, name)
