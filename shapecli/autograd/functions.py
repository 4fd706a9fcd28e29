"""Custom Functions: a node whose backward is the user's code, and the checks on what that gives."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from shapecli.autograd import errors
from shapecli.autograd.graph import Edge, Node, Saved, Site, Tensor, bare, new_gradient, version_of
from shapecli.autograd.links import Links
from shapecli.autograd.saving import Saving
from shapecli.autograd.views import Making, View
from shapecli.lang import UNKNOWN, Native, Opaque
from shapecli.ops import Runtime
from shapecli.ops.operands import TENSORS
from shapecli.symbolic import eq
from shapecli.tensor import FakeTensor, Metadata

if TYPE_CHECKING:
    from shapecli.autograd.backward import Pass


class Functions:
    """Puts the call of a Function into the graph, once its `forward` has run without gradients."""

    def __init__(self, runtime: Runtime, links: Links, saving: Saving) -> None:
        self.interpreter = runtime.interpreter
        self.mode = runtime.mode
        self.links = links
        self.saving = saving

    def apply(self, name: str, context: Any, inputs: Sequence[Any], outputs: Sequence[Any]) -> list[Any]:
        """The outputs as the caller gets them. `context` is a `FunctionCtx` of the interpreted library."""
        site = self.links.site(name)
        dirty, constant, kept = (
            self.told(context, key) for key in ("dirty_tensors", "non_differentiable", "to_save")
        )
        operands = [value for value in inputs if type(value) in TENSORS]
        node = None
        if self.mode.records and any(operand.requires_grad for operand in operands):
            edges = [self.links.edge(value) if type(value) in TENSORS else None for value in inputs]
            node = FunctionNode(site, edges, [_meta(value) for value in outputs])
            node.functions, node.context = self, context
            node.arguments = [_meta(value) for value in inputs]
            if self.mode.meter:
                self.mode.meter.note_function(node)
        for tensor in dirty:
            self.saving.advance(tensor, site)
        results = list(outputs)
        varying = [
            position
            for position, value in enumerate(outputs)
            if node and type(value) in TENSORS and value.dtype.is_differentiable and value not in constant
        ]
        for position, value in enumerate(outputs):
            if node and position in varying:
                results[position] = self._hung(value, (node, position), value in operands, value in dirty)
            elif type(value) in TENSORS and value in operands and value not in dirty:
                results[position] = self._alias(value, site, None if value.requires_grad else Making.NO_GRAD)
        if node is not None:
            made = {results[position]: position for position in varying}
            node.saved = [self._saved(tensor, made, site) for tensor in kept]
            self.saving.pack(node.saved)
        return results

    def told(self, context: Any, key: str) -> list[Any]:
        return list(self.interpreter.iterate(self.interpreter.attribute(context, key)))

    def _alias(self, operand: Tensor, site: Site, making: Making | None) -> Tensor:
        alias = bare(operand)
        alias.origin, alias.own_variable().version = operand.origin, version_of(operand)
        if making:
            self.links.view(alias, operand, site, making)
        return alias

    def _hung(self, output: Tensor, edge: Edge, is_operand: bool, is_dirty: bool) -> Tensor:
        site = edge[0].site
        if is_dirty:
            self.links.check_write(output, site)
            self.links.rebase(output, edge, site)
            return output
        output = self._alias(output, site, Making.FUNCTION) if is_operand else output
        self.links.hang(output, edge)
        view: View | None = output.own_variable().view
        if view:
            view.making, view.site = Making.FUNCTION, site
            version_of(output).has_fragile_views = True
        return output

    def _saved(self, value: Any, made: dict[Tensor, int], site: Site) -> Saved:
        if type(value) not in TENSORS:
            saved = Saved(None)
            saved.packed = value, Native(lambda same: same, "unpack")
            return saved
        return Saved(value, result=made[value]) if value in made else self.saving.operand(value, site)


def _meta(value: Any) -> Metadata | None:
    return value.meta if type(value) in TENSORS else None


class FunctionNode(Node):
    """It has an edge for each argument of `apply`, tensor or not."""

    __slots__ = ("arguments", "context", "functions")
    arguments: Sequence[Metadata | None]
    context: Any
    functions: Functions

    def run(
        self, backward: Pass, gradients: dict[int, Tensor], needed: Sequence[bool]
    ) -> list[Tensor | None]:
        interpreter = self.functions.interpreter

        def saved_tensors() -> tuple[Any, ...]:
            backward.check_saved(self)
            if self.freed_by is not None:
                raise errors.Reported
            return tuple([self.functions.saving.unpack(saved, self) for saved in self.saved])

        makes_zeros = interpreter.truth(interpreter.attribute(self.context, "materialize_grads"))
        arrived = [
            gradients.get(position)
            or (new_gradient((self, position), self.functions.mode) if meta and makes_zeros else None)
            for position, meta in enumerate(self.results)
        ]
        arguments = [arrived, Native(saved_tensors, "saved_tensors"), backward.is_partial]
        try:
            given: Any = interpreter.call(interpreter.attribute(self.context, "_run_backward"), arguments)
        except errors.Reported:
            given = UNKNOWN
        if given is NotImplemented:
            backward.complain(self.site.position, errors.no_derivative(self, backward.site))
        elif (fault := self._fault(given)) is not None:
            function = interpreter.attribute(self.context, "_backward")
            backward.complain(self.site.position, errors.bad_gradients(self, function, fault, backward.site))
        elif isinstance(given, list | tuple):
            return [
                self._fitted(e, g) if e and needs else None for e, g, needs in zip(self.edges, given, needed)
            ]
        elif type(given) is Opaque:
            interpreter.unchecked("gradient", f"the backward of `{self.site.name}` cannot be read")
        return [
            new_gradient(edge, self.functions.mode) if edge and needs else None
            for edge, needs in zip(self.edges, needed)
        ]

    def _fault(self, given: Any) -> str | None:
        if not isinstance(given, list | tuple):
            return None
        count = len(self.arguments)
        if len(given) < count or any(extra is not None for extra in given[count:]):
            return (
                f"gives {len(given)} gradient{'s' * (len(given) != 1)}, but `forward` takes {count} arguments"
            )
        for number, (meta, edge, gradient) in enumerate(zip(self.arguments, self.edges, given), 1):
            if gradient is None or gradient is UNKNOWN or type(gradient) is Opaque:
                continue
            shown = self.functions.interpreter.describe(gradient)
            if meta is None:
                return f"gives {shown} for argument {number}, which is no tensor and takes None"
            if type(gradient) not in TENSORS:
                return f"gives {shown} for argument {number}, which takes a tensor or None"
            if edge and not self._fits(gradient, meta):
                return f"gives {shown} for argument {number}, which is {errors.shown(meta, gradient.device)}"
        return None

    def _fits(self, gradient: Tensor, meta: Metadata) -> bool:
        """PyTorch sums a gradient down to a shape that broadcasts to it, and casts it."""
        env = self.functions.mode.env
        if gradient.ndim < len(meta.shape) or (gradient.ndim and gradient.device.type != meta.device.type):
            return False
        pairs = zip(reversed(meta.shape), reversed(gradient.shape))
        return all(env.decide(eq(own, 1)) or env.require(eq(own, given)) for own, given in pairs)

    def _fitted(self, edge: Edge, gradient: Any) -> Tensor | None:
        if gradient is None:
            return None
        fitted = new_gradient(edge, self.functions.mode)
        if type(gradient) is FakeTensor and gradient.meta == fitted.meta:
            return gradient
        if type(gradient) in TENSORS and self.functions.mode.records:
            self.functions.links.join(self.site, [fitted], [gradient])
        return fitted
