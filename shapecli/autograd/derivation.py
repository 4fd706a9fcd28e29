"""Making the node of one op, from what its entry says."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from shapecli.autograd import errors
from shapecli.autograd.entries import Entries, has_key
from shapecli.autograd.graph import Node, Saved, Site, Tensor, bare
from shapecli.autograd.links import Links
from shapecli.autograd.saving import Saving
from shapecli.lang import Interpreter
from shapecli.ops.definitions.builtin import is_builtin
from shapecli.ops.definitions.entries import Op
from shapecli.ops.definitions.overloads import map_leaves
from shapecli.ops.operands import TENSORS, leaves, tensors_in


def all_tensors(*values: Any) -> list[Tensor]:
    return [value for value in leaves(values) if type(value) in TENSORS]


class Derivation:
    def __init__(self, interpreter: Interpreter, entries: Entries, links: Links, saving: Saving) -> None:
        self._interpreter = interpreter
        self._entries = entries
        self._links = links
        self._saving = saving

    def derive(
        self,
        op: Op,
        values: dict[str, Any],
        result: Any,
        results: Sequence[Tensor],
        site: Site,
        *,
        in_place: bool,
    ) -> Sequence[Saved]:
        """Gives the results of an op that is no composite their node, and tells what that has saved."""
        values = self._with_distinct_tensors(op, values)
        operands = all_tensors(tuple(values.values()))
        scope, entries = {"result": result, "in_place": in_place, **values}, self._entries
        for refused in entries.under(op, "refuses_gradient", scope):
            if type(refused) in TENSORS and refused.requires_grad:
                name = next(name for name, value in values.items() if refused in tensors_in(value))
                raise errors.refused(name, refused, site)
        constant = entries.under(op, "no_gradient", scope)
        varying = [made.dtype.is_differentiable and made not in constant for made in results]
        needed = [operand.requires_grad and operand not in constant for operand in operands]
        if not any(varying) or not any(needed):
            return ()
        edges = [self._links.edge(operand) if needs else None for operand, needs in zip(operands, needed)]
        node = Node(site, edges, [made.meta for made in results])
        node.op, node.operands = op.schema.full_name, [operand.meta for operand in operands]
        node.once_differentiable = has_key(op, "once_differentiable")
        if lacking := entries.under(op, "no_derivative", scope):
            node.lack = "".join(f" {words}" for words in lacking if isinstance(words, str))
            node.lacks_derivative = [
                n for n, operand in enumerate(operands) if operand in lacking or True in lacking
            ]
        node.saved = self._save(op, scope, operands, needed, results, site)
        if meter := operands[0].mode.meter:
            node.bill = meter.bill(op, scope, operands, node.saved)
        for position, made in enumerate(results):
            if varying[position]:
                self._links.hang(made, (node, position))
        if not op.entry.backward and not is_builtin(op.entry.meta):
            message = (
                f"the entry of {op} has no `saves`, so it is taken to save nothing for the backward pass"
            )
            self._interpreter.unchecked("gradient", message, op.entry.span)
        return node.saved

    def _with_distinct_tensors(self, op: Op, values: dict[str, Any]) -> dict[str, Any]:
        """Keys name operands by identity, so a tensor that is given twice gets a double."""
        seen: set[Tensor] = set()

        def distinct(value: Any) -> Any:
            if type(value) not in TENSORS:
                return value
            if value in seen:
                double = bare(value)
                double.variable = value.own_variable()
                return double
            seen.add(value)
            return value

        return (
            {name: map_leaves(value, distinct) for name, value in values.items()}
            if op.entry.backward
            else values
        )

    def _save(
        self,
        op: Op,
        scope: dict[str, Any],
        operands: Sequence[Tensor],
        needed: Sequence[bool],
        results: Sequence[Tensor],
        site: Site,
    ) -> list[Saved]:
        found: dict[int, tuple[Any, Saved]] = {}
        for key, name, text in op.entry.backward:
            takers = [operands.index(tensor) for tensor in tensors_in(scope.get(name))]
            if key != "saves" or (name and not any(needed[taker] for taker in takers)):
                continue
            for value in self._entries.listed(op, text, scope):
                if id(value) in found:
                    found[id(value)][1].needed_by = None
                    continue
                if type(value) not in TENSORS and not _is_held(op, scope, value):
                    continue
                saved = self._saved_form(value, operands, results, site)
                saved.needed_by = takers[0] if len(takers) == 1 else None
                found[id(value)] = value, saved
        return [saved for _, saved in found.values()]

    def _saved_form(
        self, value: Any, operands: Sequence[Tensor], results: Sequence[Tensor], site: Site
    ) -> Saved:
        if type(value) not in TENSORS:
            return Saved(None, is_own=value is ...)
        given = [*results, *operands]
        owner = (
            value if value in given else next((one for one in given if one.storage is value.storage), None)
        )
        if owner is None:
            return Saved(value, is_own=True)
        if owner in results:
            return Saved(owner, result=results.index(owner))
        return self._saving.operand(owner, site)


def _is_held(op: Op, values: dict[str, Any], value: Any) -> bool:
    """PyTorch makes a tensor of a number that stands for one, and saves that. Other numbers it just keeps."""
    return value is ... or any(
        p.type.base == "Tensor" and values[p.name] is value for p in op.schema.parameters
    )
