"""Measuring, in PyTorch's process, the FLOPs and the memory that a call and its backward pass take."""

from __future__ import annotations

import weakref
from collections.abc import Callable
from typing import Any

from shapecli.optools.verify import eager
from shapecli.optools.verify.observations import Expense, GraphProbe
from shapecli.optools.verify.probing import tensors_within


class Watch:
    """Follows each kernel of one pass."""

    def __init__(self) -> None:
        self.flops = self.most = 0
        self.uncounted: set[str] = set()
        self._sizes: weakref.WeakKeyDictionary[Any, int] = weakref.WeakKeyDictionary()  # by storage

    def run(self, work: Callable[[], Any]) -> Any:
        import torch
        from torch.utils._python_dispatch import TorchDispatchMode

        def dispatch(mode: Any, kernel: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
            result = kernel(*args, **(kwargs or {}))
            self._count(kernel.overloadpacket, args, kwargs or {}, result)
            self._weigh(tensors_within((args, kwargs)), tensors_within(result))
            return result

        # The fused kernel of recurrent layers has no count, and that of plain PyTorch is made of products.
        with torch.backends.mkldnn.flags(enabled=False):  # noqa: SIM117
            with type("Watcher", (TorchDispatchMode,), {"__torch_dispatch__": dispatch})():
                return work()

    def _count(self, packet: Any, args: Any, kwargs: dict[str, Any], result: Any) -> None:
        import torch
        from torch.utils.flop_counter import flop_registry

        name = packet.__name__
        formula = flop_registry.get(getattr(torch.ops.aten, name.replace("_for_cpu", ""), packet))
        # PyTorch counts the gradient of a grouped weight as if there were one group.
        is_overcounted = name == "convolution_backward" and args[9] > 1
        if formula is None or is_overcounted:
            self.uncounted.add(packet._qualified_op_name)
        else:
            self.flops += formula(*args, **kwargs, out_val=result)

    def _weigh(self, operands: list[Any], results: list[Any]) -> None:
        for tensor in operands:
            self._sizes.setdefault(tensor.untyped_storage(), 0)
        for tensor in results:
            self._sizes.setdefault(storage := tensor.untyped_storage(), storage.nbytes())
        self.most = max(self.most, sum(self._sizes.values()))

    @property
    def expense(self) -> Expense:
        return Expense(self.flops, self.most, frozenset(self.uncounted))


def expenses_of(probe: GraphProbe) -> list[Expense]:
    import torch

    forward, backward, inputs = Watch(), Watch(), []

    def prepare(number: int, tensor: Any) -> Any:
        if number in probe.needs:
            inputs.append(tensor.requires_grad_())
        return tensor

    try:
        with torch.enable_grad():
            results = tensors_within(forward.run(lambda: eager.evaluate(probe.trial, prepare)))
    except Exception:
        return []
    outputs = [result for result in results if result.requires_grad]
    try:
        starts = [torch.ones_like(output) for output in outputs]
        backward.run(lambda: torch.autograd.grad(outputs, inputs, starts, allow_unused=True))
    except Exception:
        return [forward.expense]
    return [forward.expense, backward.expense]
