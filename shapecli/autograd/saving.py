"""Saving tensors for the backward pass, noticing writes to them, and getting them back."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from shapecli import codes
from shapecli.autograd import errors
from shapecli.autograd.graph import Leaf, Node, Saved, Site, Tensor, Write, bare, version_of
from shapecli.autograd.links import Links
from shapecli.findings import Finding
from shapecli.lang import Interpreter
from shapecli.ops.operands import TENSORS
from shapecli.tensor import FakeMode


class Saving:
    def __init__(self, interpreter: Interpreter, mode: FakeMode, links: Links) -> None:
        self._interpreter = interpreter
        self._mode = mode
        self._links = links
        self.hooks: list[tuple[Any, Any]] = []  # of the open `saved_tensors_hooks` blocks: pack and unpack

    def operand(self, tensor: Tensor, site: Site) -> Saved:
        if tensor.storage.is_inference:
            raise errors.saved_inference(tensor, site)
        return Saved(tensor, self._links.edge(tensor))

    def advance(self, tensor: Tensor, site: Site, *, is_recorded: bool = True) -> None:
        for version in version_of(tensor).kin():
            if version.minds_writes:
                self._links.seal()
            if watch := version.advance(site):
                watch.write = Write(site, self._place(), is_recorded and self._mode.records)

    def _place(self) -> Finding:
        interpreter = self._interpreter
        steps = interpreter.steps_left  # the charge is for errors, and this may never become one
        place = interpreter.locate(Finding(codes.AUTOGRAD, ""))
        interpreter.steps_left = steps - 100
        return place

    def pack(self, kept: Sequence[Saved]) -> None:
        """PyTorch does not notice writes to what went through a hook."""
        if not self.hooks:
            return
        pack, unpack = self.hooks.pop()  # what the hook itself saves is not packed
        enabled, self._mode.grad_enabled = self._mode.grad_enabled, False
        try:
            for saved in kept:
                if saved.tensor is not None:
                    tensor, saved.tensor, saved.watch = saved.tensor, None, None
                    saved.packed = self._interpreter.call(pack, [tensor]), unpack
        finally:
            self._mode.grad_enabled = enabled
            self.hooks.append((pack, unpack))

    def unpack(self, saved: Saved, node: Node) -> Any:
        """The tensor, with the history that it had."""
        node_before = saved.edge[0] if saved.edge and saved.packed is None else None
        # A `requires_grad_()` within an arm of a branch may have been wound back since.
        if type(node_before) is Leaf and node_before.tensor.requires_grad:
            return node_before.tensor
        held: Any = (
            self._interpreter.call(saved.packed[1], saved.packed[:1]) if saved.packed else saved.tensor
        )
        if type(held) not in TENSORS:
            return held
        tensor = bare(held)
        variable = tensor.own_variable()
        variable.edge = saved.edge if saved.result is None else (node, saved.result)
        variable.version = saved.version
        return tensor
