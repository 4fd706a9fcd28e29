"""Finding out, in PyTorch's process, what graph a call builds, by seeing which backward passes fail."""

from __future__ import annotations

import re
import weakref
from contextlib import nullcontext
from typing import Any

from shapecli.optools.verify import eager
from shapecli.optools.verify.observations import Graph, GraphProbe, Returned
from shapecli.optools.verify.probing import tensors_within

_NO_DERIVATIVE = (
    r"not implemented|no autograd formula|not supported|not differentiable|does not support|Found dtype"
)


class _Run:
    """The call, on inputs that are no leaves, so that it may write to them."""

    def __init__(self, probe: GraphProbe, context: Any = None) -> None:
        import torch

        self.inputs: dict[int, Any] = {}
        self.leaves: dict[int, Any] = {}

        def prepare(number: int, tensor: Any) -> Any:
            if number in probe.needs:
                self.leaves[number] = tensor.clone().requires_grad_()
                tensor.copy_(self.leaves[number])
            self.inputs[number] = tensor
            return tensor

        with torch.enable_grad(), context or nullcontext():
            self.results = tensors_within(eager.evaluate(probe.trial, prepare))
        self.named = {f"input {n}": tensor for n, tensor in self.inputs.items()}
        self.named |= {f"result {n}": tensor for n, tensor in enumerate(self.results)}

    def failure(self, outputs: list[Any] | None = None, **options: Any) -> str:
        """What a backward pass raises; nothing if it succeeds."""
        import torch

        outputs = [result for result in outputs or self.results if result.requires_grad]
        starts = [torch.ones_like(output).requires_grad_("create_graph" in options) for output in outputs]
        for leaf in self.leaves.values():
            leaf.grad = None
        try:
            torch.autograd.backward(outputs, starts, **options)
        except Exception as error:
            return f"{type(error).__name__}: {error}"
        return ""


def graph_of(probe: GraphProbe) -> Graph | None:
    """None if the call or its backward pass fails for a reason that says nothing of the entry."""
    if not isinstance(eager.observe(probe.trial).outcome, Returned):
        return None
    try:
        run = _Run(probe)
    except Exception as error:
        return Graph(eager.message_of(error))
    reaches: list[frozenset[int] | str | None] = []
    for result in run.results:
        failure = result.requires_grad and run.failure([result], retain_graph=True)
        if failure and (not re.search(_NO_DERIVATIVE, failure) or "not implemented for '" in failure):
            return None
        reached = frozenset(number for number, leaf in run.leaves.items() if leaf.grad is not None)
        reaches.append("nothing" if failure else reached if result.requires_grad else None)
    if "nothing" in reaches or all(reach is None for reach in reaches):
        return Graph(None, tuple(reaches))
    watched = frozenset(name for name in run.named if _is_watched(probe, name))
    saves = "second time" in (run.failure() or run.failure())
    return Graph(None, tuple(reaches), watched, saves, _hidden_bytes(probe), _is_once_differentiable(probe))


def _is_watched(probe: GraphProbe, name: str) -> bool:
    import torch

    run = _Run(probe)
    # A copy of each result stands in for it, since a view that is written has another history.
    copies = [result.clone() for result in run.results if result.requires_grad]
    torch.autograd.graph.increment_version(run.named[name])
    return bool(run.failure(copies))


class _Held:
    def __init__(self, tensor: Any) -> None:
        self.tensor = tensor.detach()


def _hidden_bytes(probe: GraphProbe) -> tuple[int, ...]:
    """Of the saved storages that are neither inputs nor results, and hold more than one number."""
    import torch

    alive: weakref.WeakSet[_Held] = weakref.WeakSet()

    def pack(tensor: Any) -> _Held:
        alive.add(held := _Held(tensor))
        return held

    run = _Run(probe, torch.autograd.graph.saved_tensors_hooks(pack, lambda held: held.tensor))
    sizes = {
        id(storage): storage.nbytes()
        for held in alive
        if (storage := held.tensor.untyped_storage()).nbytes() > held.tensor.itemsize
        and all(storage is not known.untyped_storage() for known in run.named.values())
    }
    return tuple(sorted(sizes.values()))


def _is_once_differentiable(probe: GraphProbe) -> bool | None:
    run = _Run(probe)
    if run.failure(create_graph=True):
        return None
    gradients = [
        leaf.grad for leaf in run.leaves.values() if leaf.grad is not None and leaf.grad.requires_grad
    ]
    if not gradients:
        return None
    return (
        re.search(r"derivative for .* is not implemented|double backwards", run.failure(gradients))
        is not None
    )
