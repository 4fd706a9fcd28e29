"""How tensors hang in the graph: leaves, views, and what a write changes."""

from __future__ import annotations

import weakref
from collections.abc import Sequence

from shapecli.autograd import errors
from shapecli.autograd.graph import Edge, Leaf, Node, Saved, Site, Tensor, version_of
from shapecli.autograd.views import Making, View
from shapecli.lang import Interpreter


class Links:
    def __init__(self, interpreter: Interpreter) -> None:
        self._interpreter = interpreter

    def site(self, name: str) -> Site:
        return Site(name, self._interpreter.position())

    def seal(self) -> None:
        """Before a change that another arm must not see. Nodes and versions cannot be wound back."""
        if self._interpreter.journal is not None:
            self._interpreter.journal.seal()

    def made_by(self, tensor: Tensor) -> Edge | None:
        """The tensor's own edge; a leaf has none. After a write to its memory, a view hangs on its base."""
        variable = tensor.variable
        if variable is None:
            return None
        view: View | None = variable.view
        if view and view.version != variable.version.count and (variable.edge or view.base.requires_grad):
            if view.making is not Making.ORDINARY:
                raise errors.stale_view(tensor, view, variable.version.latest, self.site(""))
            view.version = variable.version.count
            self.hang(tensor, (Node(view.site, [self.edge(view.base)], [tensor.meta]), 0))
        edge: Edge | None = variable.edge
        return edge

    def edge(self, tensor: Tensor) -> Edge | None:
        """Where the tensor's gradient goes."""
        variable = tensor.variable
        if variable is None:
            return None
        edge = self.made_by(tensor)
        if edge is not None or not variable.flag:
            return edge
        leaf = variable.accumulator and variable.accumulator()
        if leaf is None or leaf.results[0] is not tensor.meta:
            leaf = Leaf(self.site("a leaf"), tensor)
            variable.accumulator = weakref.ref(leaf)
        return leaf, 0

    def hang(self, tensor: Tensor, edge: Edge) -> None:
        """Makes the tensor that result of that node."""
        variable = tensor.own_variable()
        if variable.retains_grad:
            if variable.edge and variable.edge[0].retainers:
                variable.edge[0].retainers.pop(variable.edge[1], None)
            edge[0].retainers = {**(edge[0].retainers or {}), edge[1]: weakref.ref(variable)}
        variable.edge = edge
        if variable.view:
            variable.view.version = variable.version.count

    def view(self, result: Tensor, operand: Tensor, site: Site, making: Making) -> None:
        if operand.storage.is_inference:
            return
        version, parent = version_of(operand), operand.own_variable().view
        variable = result.own_variable()
        variable.version = version
        version.has_fragile_views |= making is not Making.ORDINARY and operand.requires_grad
        if parent and parent.making.outlasts(making):
            variable.view = View(parent.base, parent.making, parent.site, version.count)
        else:
            variable.view = View(parent.base if parent else operand, making, site, version.count)

    def check_write(self, target: Tensor, site: Site) -> None:
        """For a write that is recorded: gradients are on, and some operand requires one."""
        view: View | None = target.own_variable().view
        if view and view.making is not Making.ORDINARY:
            raise errors.written_view(target, view, site)
        owner = view.base if view else target
        if target.requires_grad and self.made_by(owner) is None:
            raise errors.written_leaf(target, owner, site)

    def rebase(self, target: Tensor, edge: Edge, site: Site) -> None:
        """The target was written, and now holds that result. For a view, that changes its base's history."""
        view: View | None = target.own_variable().view
        if view is None:
            self.hang(target, edge)
            return
        patch = Node(site, [self.edge(view.base), edge], [view.base.meta])
        patch.saved = [Saved(None)]  # the op that wrote; a backward pass frees it
        self.hang(view.base, (patch, 0))
        self.made_by(target)

    def join(self, site: Site, results: Sequence[Tensor], operands: Sequence[Tensor]) -> Node | None:
        """Makes the results depend on the operands, through a node that saves nothing."""
        if not any(operand.requires_grad for operand in operands):
            return None
        node = Node(site, [self.edge(operand) for operand in operands], [result.meta for result in results])
        for position, result in enumerate(results):
            if result.dtype.is_differentiable:
                self.hang(result, (node, position))
        return node
