"""Ops: their definitions, calls of them, and what `torch` means to interpreted code."""

from shapecli.ops.definitions.registry import Registry
from shapecli.ops.definitions.targets import ALL_TARGETS, TARGETS, TRACERS
from shapecli.ops.record import declare_input
from shapecli.ops.runtime import Runtime

__all__ = [
    "ALL_TARGETS",
    "TARGETS",
    "TRACERS",
    "Registry",
    "Runtime",
    "declare_input",
]
