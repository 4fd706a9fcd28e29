"""What a tracer refuses only while a module runs.

The body itself may seed, make weights, print and go backward: it stands for the code around a model.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from shapecli.ops.definitions.targets import EXPORT
from shapecli.ops.host.gradient_attributes import requires_grad_
from shapecli.ops.operands import leaves, tensors_in
from shapecli.ops.record import snapshot_of
from shapecli.ops.tracers.traced_code import is_lazy_initialisation
from shapecli.ops.unbacked.rewrites import text_at
from shapecli.source import Span
from shapecli.tensor import FakeTensor

if TYPE_CHECKING:
    from shapecli.ops.host.primitives import RuleContext

_BREAKS_THE_GRAPH = "it breaks the graph, and the target stands for `fullgraph=True`"
_BEFOREHAND = "do that in `__init__`, or before the model is called"


class InModule:
    def __init__(self, run: RuleContext, target: str, refuse: Callable[[str, str, str], None]) -> None:
        self._run = run
        self._it = run.interpreter
        self._is_compile = target != EXPORT
        self._refuse_anywhere = refuse
        self._untracked: WeakKeyDictionary[FakeTensor, Span] = WeakKeyDictionary()  # with where it was taken

    def _is_running(self) -> bool:
        return self._run.modules.innermost is not None and not is_lazy_initialisation(self._it.frame)

    def _refuse(self, subject: str, reason: str, fix: str, *, when: bool) -> None:
        if when and self._is_running():
            self._refuse_anywhere(subject, reason, fix)

    def see_new_leaf(self) -> None:
        reason = "it makes a parameter, or sets `requires_grad`, while a module runs"
        self._refuse("this line", reason, _BEFOREHAND, when=self._is_compile)

    def set_requires_grad(self, tensor: FakeTensor, requires_grad: Any = True) -> FakeTensor:
        """`requires_grad_`, which compile takes if nothing changes, or on a result with gradients off."""
        before = tensor.requires_grad
        is_changed = requires_grad_(self._it, tensor, requires_grad).requires_grad != before
        if is_changed and (self._run.mode.records or snapshot_of(tensor).made_by is None):
            self.see_new_leaf()
        return tensor

    def see_break(self, name: str, fix: str | None = None) -> None:
        """From the library's function of that name. Others, such as those of `torch.func`, may call it."""
        caller = self._it.frame.back
        if caller and not caller.function.code.internal:
            fix = fix or "do that outside the compiled model"
            self._refuse(f"`{name}`", _BREAKS_THE_GRAPH, fix, when=self._is_compile)

    def see_message(self, subject: str) -> None:
        fix = "put this statement under `if not torch.compiler.is_compiling():`"
        self._refuse(subject, _BREAKS_THE_GRAPH, fix, when=self._is_compile)

    def see_deep_copy(self) -> None:
        fix = "use `.clone()` for a tensor, and copy a module in `__init__`"
        self._refuse("`deepcopy`", "it copies a tensor's storage", fix, when=True)

    def see_conversion(self) -> None:
        reason = "it replaces a module's parameters, even if their dtype and device stay"
        self._refuse("this call", reason, _BEFOREHAND, when=not self._is_compile)

    def see_step(
        self, name: str, operands: Sequence[FakeTensor], kwargs: dict[str, Any], result: Any
    ) -> None:
        if kwargs.get("requires_grad") is True and not name.startswith("Tensor."):
            self.see_new_leaf()
        if kwargs.get("generator") is not None:
            fix = "leave it out, and seed before the model is called"
            self._refuse("`generator=`", _BREAKS_THE_GRAPH, fix, when=self._is_compile)
        if not self._is_compile:
            self._follow_data(name, operands, result)

    def _follow_data(self, name: str, operands: Sequence[FakeTensor], result: Any) -> None:
        """Export loses track of what `.data` gives, and fails once an op takes that."""
        is_traced = self._untracked and name != "Tensor.new" and tensors_in(leaves([result]))
        for tensor in operands if is_traced else ():
            if span := self._untracked.pop(tensor, None):
                text = text_at(span)
                fix = f"write `{text.removesuffix('data')}detach()` for `{text}`"
                self._refuse("this line", f"export loses track of `{text}`", fix, when=True)
        is_users = not self._it.frame.function.code.internal
        if name == "Tensor.data" and type(result) is FakeTensor and is_users and self._is_running():
            self._untracked[result] = self._it.where()
