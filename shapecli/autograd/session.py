"""The gradients of one run, as the layers below and the interpreted `torch.autograd` reach them."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any

from shapecli.autograd import errors, sparse
from shapecli.autograd.arms import Arms, any_of
from shapecli.autograd.backward import Pass
from shapecli.autograd.functions import Functions
from shapecli.autograd.graph import (
    Edge,
    Leaf,
    Node,
    Site,
    Tensor,
    new_gradient,
    reachable,
    version_of,
)
from shapecli.autograd.links import Links
from shapecli.autograd.parameters import unreached
from shapecli.autograd.saving import Saving
from shapecli.autograd.tape import Tape
from shapecli.autograd.views import Making
from shapecli.findings import Finding
from shapecli.lang import Native
from shapecli.lang.positions import Position
from shapecli.ops import Runtime
from shapecli.ops.calls.results import named_result
from shapecli.ops.operands import TENSORS, leaves
from shapecli.ops.record import snapshot_of
from shapecli.symbolic import Cond, eq, product
from shapecli.tensor.variable import Variable

_FOR_THE_LIBRARY = (
    *("backward", "skip_backward", "grad", "leaves_under", "hooks_of", "retain_grad", "detach_", "is_view"),
    *("apply_function", "keep", "count_writes", "push_saving_hooks", "pop_saving_hooks"),
    *("refuse_sparse", "refuse_dense", "running_pass"),
)


class Session:
    """Implements `tensor.variable.History`."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._mode = runtime.mode
        self._links = Links(runtime.interpreter)
        self._saving = Saving(runtime.interpreter, runtime.mode, self._links)
        self._tape = Tape(runtime, self._links, self._saving)
        self.arms = Arms(runtime, self._links)
        self.apply_function = Functions(runtime, self._links, self._saving).apply
        self.functions = named_result(_FOR_THE_LIBRARY)(Native(getattr(self, n), n) for n in _FOR_THE_LIBRARY)
        self._presumes = False
        self._running: list[Pass] = []  # a custom backward may start another
        # After a backward pass: the leaves that got a `grad`, and on which paths.
        self._reached: weakref.WeakKeyDictionary[Variable, Cond] | None = None
        runtime.dispatcher.interceptors.push_under(self._tape)
        runtime.modules.outermost = {}

    def without_gradient(self, scope: dict[str, Any]) -> dict[str, Cond] | None:
        """When no backward pass reaches each parameter; None without one, or if its graph is unknown."""
        if self._reached is None or not self._tape.is_whole:
            return None
        names = unreached(scope, (self._runtime.modules.outermost or {}).values(), self._reached)
        for stub in list(self._runtime.interpreter.stubs.values())[:1] if names else ():
            message = "a stub may leave out a parameter that the code which it stands for gives a gradient"
            self._runtime.interpreter.unchecked("gradient", message, stub.span(1, 0, 1, 0))
        return names

    def derivatives_for(self, outputs: Sequence[Tensor]) -> dict[Position, Finding | None]:
        nodes = reachable([edge for edge in map(self._links.edge, outputs) if edge])
        return dict.fromkeys(node.site.position for node in nodes) | {
            node.site.position: errors.no_derivative(node, node.site).finding
            for node in nodes
            if any(node.edges[operand] for operand in node.lacks_derivative)
        }

    def grad_fn(self, tensor: Tensor) -> Node | None:
        edge = self._links.made_by(tensor)
        return edge and edge[0]

    def check_copy(self, tensor: Tensor) -> None:
        if node := self.grad_fn(tensor):
            raise errors.copied(tensor, node, self._links.site("deepcopy"))

    def deferred_views(self, base: Tensor, op: str, make: Callable[[Any], Any]) -> Callable[[Any], Any]:
        mode, site = self._mode, self._links.site(op.removeprefix("aten."))
        then, making = (mode.grad_enabled, mode.inferring), Making.of(mode, one_of_several=True)
        version, count = version_of(base), version_of(base).count
        version.has_fragile_views |= base.requires_grad

        def view(position: Any) -> Any:
            now = mode.grad_enabled, mode.inferring
            mode.grad_enabled, mode.inferring = then
            try:
                made = make(position)
            finally:
                mode.grad_enabled, mode.inferring = now
            if type(made) in TENSORS and made.variable and (own := made.variable.view):
                own.making, own.site, own.version = making, site, count
            return made

        return view

    def is_node(self, value: Any) -> bool:
        return isinstance(value, Node)

    def inherit(self, result: Any, sources: Iterable[Any]) -> None:
        if self._mode.records and type(result) in TENSORS:
            operands = [source for source in leaves(sources) if type(source) in TENSORS]
            self._links.join(self._links.site("this call"), [result], operands)

    def backward(
        self, outputs: Sequence[Tensor], gradients: Sequence[Any], inputs: Any, retains: bool, creates: bool
    ) -> None:
        site = self._links.site("backward")
        roots = self._roots(outputs, gradients, site)
        wanted = None if inputs is None else self._wanted(inputs, site)
        for tensor in inputs or ():
            self.retain_grad(tensor)
        with self._pass(site, retains, creates) as backward:
            backward.run(roots, wanted, accumulates=True)
        self._presumes |= not self._tape.is_whole
        env = self._mode.env
        reached = self._reached = self._reached or weakref.WeakKeyDictionary()
        for variable, when in backward.reached.items():
            reached[variable] = any_of(env, (when, reached.get(variable, False)))
        if backward.reached and inputs is None and not self._running:
            self.arms.insist_on(any_of(env, backward.reached.values()), "the loss is taken to have a history")

    def grad(
        self,
        outputs: Sequence[Tensor],
        gradients: Sequence[Any],
        inputs: Sequence[Tensor],
        retains: bool,
        creates: bool,
        allows_unused: bool,
    ) -> list[Tensor | None]:
        site = self._links.site("autograd.grad")
        roots, wanted = self._roots(outputs, gradients, site), self._wanted(inputs, site)
        with self._pass(site, retains, creates) as backward:
            found = backward.run(roots, wanted, accumulates=False)
        for position, edge in enumerate(wanted):
            if edge not in found and not allows_unused:
                if self._tape.is_whole:
                    raise errors.unused(inputs[position], position, site)
                found[edge] = new_gradient(edge, self._mode)
            elif edge in found and not self._running:
                self.arms.insist_on(
                    backward.conditions[edge[0]], f"input {position} is taken to have a gradient"
                )
        for gradient in found.values():
            sparse.note_use(self._runtime.interpreter, gradient)
        for gradient in () if creates else found.values():
            self._tape.cuts[snapshot_of(gradient)] = (
                site,
                "without `create_graph`, this gradient has no history",
            )
        return [found.get(edge) for edge in wanted]

    def skip_backward(self) -> None:
        """Its graph cannot be read."""
        self._presumes, self._tape.is_whole = True, False

    def grad_of(self, tensor: Tensor) -> Any:
        variable = tensor.variable
        if variable is None or variable.grad is None:
            return self._presumed_grad(tensor)
        # Optimisers and clipping pass over a parameter without one.
        is_plain = variable.grad_when is True and not sparse.source_of(variable.grad)
        if not is_plain and not self._runtime.interpreter.frame.function.code.internal:
            sparse.note_use(self._runtime.interpreter, variable.grad)
            self.arms.insist_on(variable.grad_when, "a tensor is taken to have a gradient")
        return variable.grad

    def refuse_sparse(self, gradients: Sequence[Any], taker: str) -> None:
        for gradient in gradients:
            source = sparse.source_of(gradient)
            if source and not sparse.is_in_order(self._mode.env, self.arms, gradient, wants_sparse=False):
                failure = errors.sparse_gradient(gradient, taker, source, self._links.site(taker))
                errors.complain(self._runtime.interpreter, failure)

    def refuse_dense(self, gradients: Sequence[Any], taker: str) -> None:
        known = (
            [] if self._lost_track() else [gradient for gradient in gradients if type(gradient) in TENSORS]
        )
        for gradient in known:
            if not sparse.is_in_order(self._mode.env, self.arms, gradient, wants_sparse=True):
                errors.complain(self._runtime.interpreter, errors.dense_gradient(gradient, taker))

    def _lost_track(self) -> bool:
        """After an error, or a backward pass that was not followed, any leaf may have any gradient."""
        return self._presumes or any(finding.severity == "error" for finding in self._runtime.findings)

    def _presumed_grad(self, tensor: Tensor) -> Tensor | None:
        edge = self._links.edge(tensor) if self._lost_track() else None
        return new_gradient(edge, self._mode) if edge and type(edge[0]) is Leaf else None

    def running_pass(self) -> int | None:
        """A number that tells the innermost backward pass from all others."""
        return self._running[-1].number if self._running else None

    @contextmanager
    def _pass(self, site: Site, retains: bool, creates: bool) -> Iterator[Pass]:
        self._links.seal()
        when = self._running[-1].when if self._running else True
        self._running.append(
            Pass(self._runtime, self._links, self._saving, site, when, retains=retains, creates=creates)
        )
        try:
            with self._mode.meter.gradients.backward(creates) if self._mode.meter else nullcontext():
                yield self._running[-1]
        finally:
            self._running.pop()

    def _roots(
        self, outputs: Sequence[Tensor], gradients: Sequence[Any], site: Site
    ) -> list[tuple[Edge, Tensor | None]]:
        roots, env = [], self._mode.env
        for output, gradient in zip(outputs, gradients):
            edge = self._links.edge(output)
            if edge is None:
                raise errors.constant_output(output, self._tape.cuts, site)
            if type(gradient) in TENSORS:
                sizes = map(eq, gradient.shape, output.shape)
                is_alike = (
                    gradient.ndim == output.ndim and gradient.dtype.is_complex == output.dtype.is_complex
                )
                if not is_alike or not all(map(env.require, sizes)):
                    raise errors.bad_start(output, gradient, site)
            elif gradient is None:
                is_one = eq(product(output.shape), 1)
                # A size that may be 1 is no reason to take a batch of losses for a scalar.
                if output.dtype.is_complex or env.decide_layout(is_one) is False or not env.require(is_one):
                    raise errors.no_scalar(output, site)
            roots.append((edge, gradient if type(gradient) in TENSORS else None))
        return roots

    def _wanted(self, inputs: Sequence[Tensor], site: Site) -> list[Edge]:
        edges = []
        for tensor in inputs:
            if not tensor.requires_grad:
                raise errors.constant_input(tensor, self._tape.cuts, site)
            edges.append(self._links.edge(tensor) or (Node(site, [], [tensor.meta]), 0))
        return edges

    def leaves_under(self, tensor: Tensor) -> list[Tensor]:
        edge = self._links.edge(tensor)
        nodes = reachable([edge] if edge else [])
        self._runtime.interpreter.tick(len(nodes))
        return [node.tensor for node in nodes if type(node) is Leaf]

    def hooks_of(self, tensor: Tensor, is_later: bool) -> dict[object, Any]:
        """The table that a hook goes into."""
        self._require_gradient(tensor, "a hook")
        self._links.seal()
        edge, variable = self._links.made_by(tensor), tensor.own_variable()
        if edge is not None and is_later:
            raise errors.no_leaf(tensor)
        if edge is not None:
            edge[0].hooks = edge[0].hooks or {}
            return edge[0].hooks.setdefault(edge[1], {})
        if variable.hooks is None or variable.later_hooks is None:
            variable.hooks, variable.later_hooks = {}, {}
        return variable.later_hooks if is_later else variable.hooks

    def retain_grad(self, tensor: Tensor) -> None:
        self._require_gradient(tensor, "a retained gradient")
        if edge := self._links.made_by(tensor):
            self._links.seal()
            tensor.own_variable().retains_grad = True
            self._links.hang(tensor, edge)

    def _require_gradient(self, tensor: Tensor, what: str) -> None:
        if not tensor.requires_grad:
            raise errors.needs_none(tensor, what, self._tape.cuts, self._links.site(what))

    def detach_(self, tensor: Tensor) -> None:
        variable = tensor.own_variable()
        if self._mode.inferring:
            return
        if variable.view:
            raise errors.detached_view(tensor, variable.view, self._links.site("detach_"))
        self._mode.before_change(tensor)
        variable.flag, variable.edge = False, None

    def is_view(self, tensor: Tensor) -> bool:
        return tensor.own_variable().view is not None

    def version(self, tensor: Tensor) -> int:
        return version_of(tensor).count

    def count_writes(self, name: str, tensors: Sequence[Any]) -> None:
        """For an update of many tensors without gradients, where calling an op on each would tell nothing."""
        site = self._links.site(name)
        self._runtime.interpreter.tick(10 * len(tensors))
        for tensor in tensors:
            if type(tensor) in TENSORS:
                tensor.storage.mark_written()
                self._saving.advance(tensor, site, is_recorded=False)

    def keep(self, name: str, tensors: Sequence[Tensor | None]) -> Native:
        """Saves tensors outside the graph. The function that it gives gets them back in a backward pass."""
        holder = Node(self._links.site(name), [], [])
        kept = [tensor and self._saving.operand(tensor, holder.site) for tensor in tensors]
        holder.saved = [saved for saved in kept if saved]
        self._saving.pack(holder.saved)

        def restore() -> list[Any]:
            for backward in self._running[-1:]:
                backward.check_saved(holder)
            return [saved and self._saving.unpack(saved, holder) for saved in kept]

        return Native(restore, name)

    def push_saving_hooks(self, pack: Any, unpack: Any) -> None:
        self._saving.hooks.append((pack, unpack))

    def pop_saving_hooks(self) -> None:
        self._saving.hooks.pop()
