"""One backward pass: from the last node to the first, each freeing what it saved."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any

from shapecli.autograd import errors, sparse
from shapecli.autograd.arms import any_of
from shapecli.autograd.functions import FunctionNode
from shapecli.autograd.graph import Edge, Either, Leaf, Node, Saved, Site, Tensor, new_gradient, reachable
from shapecli.autograd.links import Links
from shapecli.autograd.saving import Saving
from shapecli.findings import Failure
from shapecli.ops import Runtime
from shapecli.ops.operands import TENSORS
from shapecli.symbolic import Cond, both, eq
from shapecli.tensor.variable import Variable

_STEPS_PER_NODE = 20
_MOST_ERRORS = 8
_numbers = count()


class Pass:
    def __init__(
        self,
        runtime: Runtime,
        links: Links,
        saving: Saving,
        site: Site,
        when: Cond,
        *,
        retains: bool,
        creates: bool,
    ) -> None:
        self._interpreter = runtime.interpreter
        self._mode = runtime.mode
        self._meter = runtime.mode.meter.gradients if runtime.mode.meter else None
        self._links = links
        self._saving = saving
        self.site = site
        self.number = next(_numbers)
        self._retains = retains
        self._creates = creates  # gradients get a history of their own
        self._arrived: dict[Node, dict[int, Tensor]] = {}
        self._blamed: set[object] = set()
        self._targets: set[Edge] = set()
        self._leading: set[Node] | None = None  # the nodes that it visits, if not all
        self.when = when  # the paths on which it runs, and then those on which the node in hand does
        self.conditions: dict[Node, Cond] = {}  # the same for each node that a gradient has arrived at
        self.reached: dict[Variable, Cond] = {}  # and for the leaves whose `grad` it set

    def run(
        self, roots: Sequence[tuple[Edge, Tensor | None]], wanted: Sequence[Edge] | None, *, accumulates: bool
    ) -> dict[Edge, Tensor]:
        """The gradients at the `wanted` edges. Without any, it goes to all leaves."""
        nodes = reachable([edge for edge, _ in roots])
        self._interpreter.tick(_STEPS_PER_NODE * len(nodes))
        self._targets = set(wanted or ())
        self._leading = None if wanted is None else _leading_to(nodes, {node for node, _ in wanted})
        for edge, gradient in roots:
            self._send(edge, gradient or new_gradient(edge, self._mode), self.when)
        found: dict[Edge, Tensor] = {}
        enabled, self._mode.grad_enabled = self._mode.grad_enabled, self._creates
        try:
            for node in filter(self._is_needed, nodes):
                found |= self._visit(node, accumulates=accumulates)
        finally:
            self._mode.grad_enabled = enabled
        return found

    @property
    def is_partial(self) -> bool:
        return self._leading is not None

    def _is_needed(self, node: Node) -> bool:
        return self._leading is None or node in self._leading

    def _visit(self, node: Node, *, accumulates: bool) -> dict[Edge, Tensor]:
        """Gives those of the node's gradients that are wanted. The others end with this call."""
        self.when = self.conditions.get(node, False)
        if self._meter:
            self._meter.reach(node)
        gradients = self._gradients_at(node)
        needed = [edge is not None and self._is_needed(edge[0]) for edge in node.edges]
        if type(node) is Leaf:
            if accumulates and gradients:
                self._accumulate(node.tensor, gradients[0])
        elif any(needed) or not self.is_partial:
            self._run_node(node, gradients, needed)
        return {(node, n): gradient for n, gradient in gradients.items() if (node, n) in self._targets}

    def complain(self, cause: object, failure: Failure) -> None:
        """One write may spoil many saved tensors, and is reported once."""
        if cause not in self._blamed and len(self._blamed) < _MOST_ERRORS:
            self._blamed.add(cause)
            errors.complain(self._interpreter, failure)

    def check_saved(self, node: Node) -> None:
        if node.freed_by is not None and "freed" not in self._blamed:
            self.complain("freed", errors.freed(node, node.freed_by, self.site))
        for saved in node.saved:
            if saved.watch and (write := saved.watch.write) and write.site.position not in self._blamed:
                self.complain(write.site.position, errors.overwritten(node, saved, write, self.site))

    def _send(self, edge: Edge, gradient: Tensor, when: Cond, sender: Edge | None = None) -> None:
        known = self.conditions.setdefault(edge[0], when)
        if known is not when:
            self.conditions[edge[0]] = any_of(self._mode.env, (known, when))
        arrived = self._arrived.setdefault(edge[0], {})
        earlier = arrived.get(edge[1])
        total = None
        if earlier is not None and (
            self._creates or self._meter or any(map(sparse.source_of, (earlier, gradient)))
        ):
            total = new_gradient(edge, self._mode)
            sparse.mark_sum(self._mode.env, total, (earlier, known), (gradient, when))
            if self._creates:
                self._links.join(self.site, [total], [earlier, gradient])
        if self._meter:
            self._meter.note_sent(sender, edge[0], total)
        arrived[edge[1]] = total or gradient

    def _gradients_at(self, node: Node) -> dict[int, Tensor]:
        """What has arrived for the node's results, once their hooks have seen it."""
        gradients = self._arrived.pop(node, {})
        hooks = {0: node.tensor.own_variable().hooks} if type(node) is Leaf else node.hooks
        for position, table in (hooks or {}).items():
            for hook in list(table.values()) if table and position in gradients else ():
                gradients[position] = self._hooked(hook, gradients[position])
        for position, reference in (node.retainers or {}).items():
            if position in gradients and (variable := reference()) is not None:
                self._add_to(variable, (node, position), gradients[position])
        return gradients

    def _hooked(self, hook: Any, gradient: Tensor) -> Tensor:
        sparse.note_use(self._interpreter, gradient)
        new: Any = self._interpreter.call(hook, [gradient])
        if type(new) not in TENSORS:
            return gradient
        is_alike = new.ndim == gradient.ndim and new.dtype is gradient.dtype
        if is_alike and all(map(self._mode.env.require, map(eq, new.shape, gradient.shape))):
            sparse.mark_like(new, gradient)
            return new  # type: ignore[no-any-return]
        self.complain(hook, errors.bad_hook(hook, gradient, new, self.site))
        return gradient

    def _add_to(self, variable: Variable, edge: Edge, gradient: Tensor) -> None:
        earlier, parts = variable.grad, [(gradient, self.when)]
        parts += [(earlier, variable.grad_when)] if type(earlier) in TENSORS else []
        variable.grad_when = any_of(self._mode.env, (self.when, earlier is not None and variable.grad_when))
        if type(earlier) in TENSORS and not self._creates:
            earlier.storage.mark_written()
            self._saving.advance(earlier, self.site)
        else:
            variable.grad = new_gradient(edge, self._mode)
        sparse.mark_sum(self._mode.env, variable.grad, *parts)
        if self._creates:
            self._links.join(self.site, [variable.grad], [part for part, _ in reversed(parts)])

    def _accumulate(self, leaf: Tensor, gradient: Tensor) -> None:
        variable = leaf.own_variable()
        if variable.flag and (edge := self._links.edge(leaf)):
            self._add_to(variable, edge, gradient)
            self.reached[variable] = self.when
            if self._meter:
                self._meter.note_leaf(leaf, variable.grad)
            for hook in list((variable.later_hooks or {}).values()):
                self._interpreter.call(hook, [leaf])

    def _run_node(self, node: Node, gradients: dict[int, Tensor], needed: Sequence[bool]) -> None:
        held: list[tuple[Saved, Any]] = []  # what hooks gave back lives until the gradients are made
        if type(node) is FunctionNode:
            given = node.run(self, gradients, needed)
        else:
            given = self._derivatives(node, gradients, needed, held)
        if self._meter:
            self._meter.note_made(node, list(gradients.values()), given)
        held.clear()
        sparse.mark_derivatives(self._interpreter, node, list(gradients.values()), given)
        if node.once_differentiable and self._creates:
            self._forbid_another(node, [gradient for gradient in given if gradient], gradients.values())
        if node.saved and not self._retains:
            node.saved, node.freed_by = (), self.site
        for position, (edge, gradient) in enumerate(zip(node.edges, given)):
            if edge and gradient:
                when = both(self.when, node.conditions[position]) if type(node) is Either else self.when
                self._send(edge, gradient, when, (node, position))

    def _derivatives(
        self, node: Node, gradients: dict[int, Tensor], needed: Sequence[bool], held: list[tuple[Saved, Any]]
    ) -> list[Tensor | None]:
        self.check_saved(node)
        if any(needed[position] for position in node.lacks_derivative):
            self.complain(node.site.position, errors.no_derivative(node, self.site))
        held += [
            (saved, self._saving.unpack(saved, node)) for saved in node.saved if saved.packed or self._creates
        ]
        given = [
            new_gradient(e, self._mode) if e and needs and gradients else None
            for e, needs in zip(node.edges, needed)
        ]
        for position, gradient in enumerate(given) if self._creates else ():
            if gradient is not None:
                taken = [(saved, tensor) for saved, tensor in held if saved.needed_by in (None, position)]
                self._give_history(node, gradient, list(gradients.values()), taken)
        return given

    def _give_history(
        self, node: Node, gradient: Tensor, arrived: list[Tensor], taken: Sequence[tuple[Saved, Any]]
    ) -> None:
        """A gradient is taken as a product of those that arrived and of what was saved for it."""
        factors = arrived + [tensor for _, tensor in taken if type(tensor) in TENSORS]
        edges = [self._links.edge(factor) for factor in factors]
        if any(saved.is_own for saved, _ in taken):
            edges += node.edges
        if varying := sum(edge is not None for edge in edges):
            product = Node(node.site, edges, [gradient.meta])
            others = [(factor, edge) for factor, edge in zip(factors, edges) if varying > (edge is not None)]
            product.saved = [Saved(factor, edge) for factor, edge in others if len(factors) > len(arrived)]
            self._links.hang(gradient, (product, 0))

    def _forbid_another(self, node: Node, given: Sequence[Tensor], arrived: Iterable[Tensor]) -> None:
        site = Site(f"the backward of {node.site.name}", node.site.position)
        sources = [*arrived, *given]
        if barrier := self._links.join(site, given, sources):
            barrier.lacks_derivative = range(len(sources))


def _leading_to(nodes: Sequence[Node], targets: set[Node]) -> set[Node]:
    """The targets, and the nodes from which one can be reached."""
    leading = set(targets)
    for node in reversed(nodes):
        if any(edge and edge[0] in leading for edge in node.edges):
            leading.add(node)
    return leading
