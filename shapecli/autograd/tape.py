"""Following each call, to add its node to the graph and count its writes.

The call has already been checked and has its result. A composite op is then rehearsed part by part, and its
results take over the history of the rehearsal's.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from shapecli import codes
from shapecli.autograd import errors, sparse
from shapecli.autograd.derivation import Derivation, all_tensors
from shapecli.autograd.entries import Entries, has_key
from shapecli.autograd.graph import Node, Saved, Site, Tensor, bare, version_of
from shapecli.autograd.links import Links
from shapecli.autograd.saving import Saving
from shapecli.autograd.views import Making
from shapecli.findings import Failure
from shapecli.lang import UNKNOWN, Opaque
from shapecli.lang.frames import Unit
from shapecli.ops import Runtime
from shapecli.ops.calls.interceptors import Interceptor, TakeStep
from shapecli.ops.definitions.builtin import is_builtin
from shapecli.ops.definitions.entries import Op
from shapecli.ops.definitions.overloads import OpFunction
from shapecli.ops.operands import tensors_in
from shapecli.ops.record import Call
from shapecli.symbolic import DataDependent
from shapecli.tensor import FakeTensor, JaggedTensor, Storage
from shapecli.tensor.layout import strides_for


def _site_of(call: Call) -> Site:
    return Site(str(call.op).removeprefix("aten."), call.position)


def _writes(tensors: Sequence[Tensor]) -> int:
    return sum([tensor.storage.writes for tensor in tensors])


def _targets(op: Op, values: dict[str, Any]) -> list[Tensor]:
    """The operands whose version the op advances. ATen leaves out those that it writes on the side."""
    on_the_side = op.schema.parameters[1:] if op.schema.name.startswith("aten::") else ()
    written = [p for p in op.schema.parameters if p.type.written and (p.keyword_only or p not in on_the_side)]
    return [tensor for parameter in written for tensor in tensors_in(values[parameter.name])]


def _copy_of(tensor: Tensor) -> Tensor:
    if isinstance(tensor, JaggedTensor):
        return bare(tensor)
    return FakeTensor(
        tensor.mode, tensor.meta, Storage(tensor.meta._replace(stride=strides_for(tensor.shape), offset=0))
    )


class Tape(Interceptor):
    def __init__(self, runtime: Runtime, links: Links, saving: Saving) -> None:
        self._interpreter = runtime.interpreter
        self._mode = runtime.mode
        self._dispatcher = runtime.dispatcher
        self._entries = Entries(runtime.interpreter, runtime.rules)
        self._links = links
        self._saving = saving
        self._derive = Derivation(runtime.interpreter, self._entries, links, saving).derive
        self._site: Site  # of the step in hand
        self._saved: list[Saved] = []  # by that step so far
        self.cuts: errors.Cuts = {}
        self.is_whole = True  # no tensor has got a gradient's way from code that cannot be read

    def step(
        self, function: OpFunction, args: Sequence[Any], kwargs: dict[str, Any], proceed: TakeStep
    ) -> Any:
        tensors = all_tensors(args, tuple(kwargs.values()))
        writes, dispatcher = _writes(tensors), self._dispatcher
        if dispatcher.follower is self:  # a part of a composite op
            dispatcher.follower = None
            try:
                result = proceed(function, args, kwargs)
                if self._matters(tensors, writes, result):
                    self._follow(*dispatcher.bind(function, args, kwargs), result)
                return result
            finally:
                dispatcher.follower = self
        result = proceed(function, args, kwargs)
        if not tensors or result is UNKNOWN:
            return result
        call, needs = dispatcher.record[-1], any(tensor.requires_grad for tensor in tensors)
        if self._matters(tensors, writes, result):
            self._site = _site_of(call)
            self._follow_step(function, args, kwargs, result)
        if needs and not any(tensor.requires_grad for tensor in tensors_in(result)):
            self._note_cut(call, tensors, result)
        return result

    def _note_cut(self, call: Call, operands: Sequence[Tensor], result: Any) -> None:
        site, unit = _site_of(call), call.position[0]
        if not self._mode.records:
            self.cuts[call] = site, "gradients are off here"
        elif type(unit) is Unit and unit.snippet in self._interpreter.stubs.values():
            self._links.join(site, tensors_in(result), operands)  # a stub gives only shapes
        else:
            self.cuts[call] = site, f"no gradient passes through `{site.name}`"

    def view(self, view: Tensor, base: Tensor) -> None:
        if self._mode.records:
            self._links.join(self._site, [view], [base])
        self._links.view(view, base, self._site, Making.of(self._mode, one_of_several=False))

    def _matters(self, operands: Sequence[Tensor], writes: int, result: Any) -> bool:
        if self._mode.records and any(operand.requires_grad for operand in operands):
            return True
        storages = {operand.storage for operand in operands}
        return writes != _writes(operands) or any(made.storage in storages for made in tensors_in(result))

    def _follow_step(
        self, function: OpFunction, args: Sequence[Any], kwargs: dict[str, Any], result: Any
    ) -> None:
        def follow() -> None:
            op, values = self._dispatcher.bind(function, args, kwargs)
            self._check_numbers(op, values, all_tensors(args, tuple(kwargs.values())))
            self._follow(op, values, result)
            if any(values.get(name) is True for name in sparse.SWITCHES) and is_builtin(op.entry.meta):
                self._make_sparse(result)

        try:
            self._dispatcher.rehearse(follow)
        except (Failure, DataDependent) as error:
            if isinstance(error, Failure) and error.finding.code in (codes.LIMIT, codes.INTERNAL):
                raise
            self._recover(error, all_tensors(args, tuple(kwargs.values())), result)
        finally:
            saved, self._saved = self._saved, []
        self._saving.pack(saved)

    def _make_sparse(self, result: Any) -> None:
        for made in all_tensors(result)[:1]:
            if edge := self._links.made_by(made):
                edge[0].is_sparse = True

    def _recover(self, error: Exception, operands: Sequence[Tensor], result: Any) -> None:
        """The shapes are right all the same, so the run goes on."""
        interpreter, op = self._interpreter, self._dispatcher.record[-1].op
        if isinstance(error, Failure) and error.finding.code == codes.AUTOGRAD:
            errors.complain(interpreter, error)
        elif isinstance(error, Failure) and not is_builtin(op.entry.meta):
            message = f"what the entry of {op} says of gradients fails: {error.finding.message}"
            interpreter.report(Failure(codes.INVALID_OPDEF, message, op.entry.span))
        else:
            cause = f": {error.finding.message}" if isinstance(error, Failure) else ""
            message = f"what `{self._site.name}` saves for the backward pass is not known{cause}"
            interpreter.unchecked("gradient", message)
        results = [made for made in all_tensors(result) if made not in operands]
        if self._mode.records:
            self._links.join(
                self._site, results, [o for o in operands if not (o.variable and o.variable.view)]
            )

    def _check_numbers(self, op: Op, values: dict[str, Any], given: Sequence[Tensor]) -> None:
        if op.schema.name.startswith("aten::") and not all(tensor.shape for tensor in given):
            bound = all_tensors(
                [values[p.name] for p in op.schema.parameters if p.type.base in ("Tensor", "Any")]
            )
            for tensor in given:
                if tensor.requires_grad and tensor not in bound:
                    raise errors.as_number(tensor, self._site)

    def _follow(self, op: Op, values: dict[str, Any], result: Any) -> None:
        operands, targets = all_tensors(tuple(values.values())), _targets(op, values)
        is_recorded = self._mode.records and any(operand.requires_grad for operand in operands)
        if type(result) is Opaque:
            self._lose_track(targets)
        elif has_key(op, "composite") and not op.form and not any(map(_is_out, op.schema.parameters)):
            self._graft(all_tensors(result), all_tensors(self._parts(op, values)), operands)
        elif is_recorded and any(map(_is_out, op.schema.parameters)):
            is_computed = len(operands) > len(targets) and any(t.dtype.is_differentiable for t in targets)
            if is_computed and not self._is_constant(op, values, result):
                raise errors.out_argument(self._site)
            self._advance(targets)
        elif is_recorded and len(targets) == 1 and (result is targets[0] or op.form):
            self._write(op, values, targets[0])
        else:
            results = [made for made in all_tensors(result) if made not in operands]
            if is_recorded:
                self._saved += self._derive(op, values, result, results, self._site, in_place=False)
            self._share(op, values, result, results, operands)
            self._advance(targets)

    def _parts(self, op: Op, values: dict[str, Any]) -> Any:
        """As a rule, since a look at strides from outside one would make the whole run start again."""
        self._dispatcher.follower, held = self, self._mode.env.held
        outer = held.enter_rule(is_builtin=True)
        try:
            return self._entries.parts(op, values)
        finally:
            held.pending, held.is_trusting = outer
            self._dispatcher.follower = None

    def _graft(
        self, results: Sequence[Tensor], rehearsed: Sequence[Tensor], operands: Sequence[Tensor]
    ) -> None:
        for result, twin in zip(results, rehearsed):
            if result in operands or twin.variable is None:
                continue
            if twin in operands:
                if self._mode.records:
                    self._links.join(self._site, [result], [twin])
                continue
            variable, view = result.own_variable(), twin.variable.view
            variable.edge, variable.view, variable.version = twin.variable.edge, view, twin.variable.version
            if variable.edge and twin.meta is not result.meta:  # the parts need not end in the result's shape
                node, position = variable.edge
                node.results = [result.meta if n == position else meta for n, meta in enumerate(node.results)]
            if not any(twin.storage is operand.storage for operand in operands):
                for held in [view and view.base, *(saved.tensor for saved in self._saved)]:
                    if type(held) is FakeTensor and held.storage is twin.storage:
                        held.move_to(result.storage)

    def _is_constant(self, op: Op, values: dict[str, Any], result: Any) -> bool:
        constant = self._entries.under(op, "no_gradient", {"result": result, **values})
        return all(made in constant for made in all_tensors(result))

    def _advance(self, targets: Sequence[Tensor]) -> None:
        for target in targets:
            self._saving.advance(target, self._site)

    def _lose_track(self, targets: Sequence[Tensor]) -> None:
        """Something that cannot be read went into them, and it may well have required a gradient."""
        self._advance(targets)
        for target in targets if self._mode.records else ():
            self.is_whole = False
            if target.dtype.is_differentiable and not target.requires_grad:
                self._links.hang(target, (Node(self._site, [], [target.meta]), 0))

    def _write(self, op: Op, values: dict[str, Any], target: Tensor) -> None:
        """An in-place op is the plain one on a copy of the target, whose result takes the target's place."""
        if not target.dtype.is_differentiable:
            self._advance([target])
            return
        self._links.check_write(target, self._site)
        before, first = _copy_of(target), len(self._saved)
        if target.requires_grad:
            before.own_variable().edge = self._links.edge(target) or (Node(self._site, [], [target.meta]), 0)
        name = next(parameter.name for parameter in op.schema.parameters if parameter.type.written)
        values = values | {name: before}
        after = _copy_of(target)
        if has_key(op, "composite"):
            after = self._parts(op, values | {"in_place": True})
        else:
            self._saved += self._derive(op, values, after, [after], self._site, in_place=True)
        self._advance([target])
        for saved in self._saved[first:]:
            if (
                type(saved.tensor) is FakeTensor
                and saved.tensor.storage is after.storage is not before.storage
            ):
                saved.tensor.move_to(target.storage)
                saved.version = version_of(target)
                saved.watch = saved.version.watch()
        if edge := self._links.made_by(after):
            self._links.rebase(target, edge, self._site)

    def _share(
        self,
        op: Op,
        values: dict[str, Any],
        result: Any,
        results: Sequence[Tensor],
        operands: Sequence[Tensor],
    ) -> None:
        """Only what the schema marks as an alias shares its operand's version, and can be a view."""
        for made in results if any(declared.type.alias for declared in op.schema.results) else ():
            base = next((operand for operand in operands if operand.storage is made.storage), None)
            if base is None:
                continue
            if op.entry.backward and self._is_constant(op, values, result):
                made.own_variable().version = version_of(base)
            else:
                is_several = isinstance(result, list | tuple)
                self._links.view(made, base, self._site, Making.of(self._mode, one_of_several=is_several))


def _is_out(parameter: Any) -> bool:
    return bool(parameter.keyword_only and parameter.type.written)
