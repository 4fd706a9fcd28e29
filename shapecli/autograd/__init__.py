"""Gradients: the graph that a run's calls build, and backward passes over it.

A gradient has the shape and dtype of its tensor, so no derivative is ever computed. What matters is which
results depend on which operands, and what each op saves. Only a run that uses gradients imports this.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from shapecli.autograd.graph import version_of
from shapecli.autograd.session import Session
from shapecli.ops import Runtime
from shapecli.ops.operands import TENSORS

__all__ = ["Session", "attach"]


def attach(runtime: Runtime, inputs: Iterable[Any], *, enabled: bool) -> Session:
    """Follows the run from its start. `enabled` is the mode that it starts in."""
    session = runtime.mode.history = Session(runtime)
    runtime.mode.grad_enabled = runtime.mode.starts_with_gradients = enabled
    owners: dict[object, Any] = {}
    for tensor in (tensor for tensor in inputs if type(tensor) in TENSORS):
        tensor.own_variable().version = version_of(owners.setdefault(tensor.storage, tensor))
    return session
