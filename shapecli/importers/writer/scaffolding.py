"""Replacing the tracer's scaffolding with the Python that it stands for."""

from __future__ import annotations

from shapecli.importers.graph.functions import autocast
from shapecli.importers.graph.model import (
    Assign,
    Call,
    Function,
    Global,
    Item,
    Member,
    Model,
    Output,
    Statement,
    TensorType,
    Value,
    Variable,
    With,
    call,
    rewrite,
)

_HIGHER_ORDER = "torch.ops.higher_order."
# Export puts a metadata assertion before each `.to()`. It is no part of the model, and would get in
# the way of a user who edits an input's dtype.
_SCAFFOLDING = {
    "aten._assert_tensor_metadata.default",
    "torch._C._set_grad_enabled",
    "torch._C._log_api_usage_once",
}


def lower(model: Model) -> None:
    lowering = _Lowering()
    model.body = lowering.block(model.body)
    model.outputs = [Output(name, lowering.resolve(value)) for name, value in model.outputs]


class _Lowering:
    def __init__(self) -> None:
        self.aliases: dict[Variable, Value] = {}

    def resolve(self, value: Value) -> Value:
        return rewrite(value, self._resolve_part)

    def _resolve_part(self, part: Value) -> Value:
        match part:
            case Variable():
                return self.aliases.get(part, part)
            case Item(tuple(items) | list(items), int(index)) if -len(items) <= index < len(items):
                return items[index]
        return part

    def block(self, statements: list[Statement]) -> list[Statement]:
        lowered: list[Statement] = []
        for statement in statements:
            if isinstance(statement, With):
                context = self.resolve(statement.context)
                assert isinstance(context, Call)
                lowered.append(With(context, self.block(statement.body), statement.origin))
            else:
                target, value = self.resolve(statement.target), self.resolve(statement.value)
                lowered += self._assign(Assign(target, value, statement.origin, statement.operator))
        return lowered

    def _assign(self, statement: Assign) -> list[Statement]:
        target, value, origin = statement.target, statement.value, statement.origin
        if not isinstance(value, Call):
            is_alias = statement.operator == "=" and (value is None or isinstance(value, Variable))
            return self._bind(target, value) if is_alias else [statement]
        if value.path in _SCAFFOLDING:
            return self._bind(target, None)
        match value.path.removeprefix(_HIGHER_ORDER), value.args:
            case "aten._assert_scalar.default", (condition, *_):
                return [Assign(None, call("torch._check", condition), origin), *self._bind(target, None)]
            case "aten.sym_size.int", (tensor, dim):
                return [Assign(target, Call(Member(tensor, "size"), (dim,)), origin)]
            case "torch.cond", (_, Function() as first, Function() as second, list() | tuple()):
                return self._cond(statement, value, first, second)
            case "wrap_with_set_grad_enabled", (enabled, Function() as body, *operands):
                context = call("torch.enable_grad" if enabled else "torch.no_grad")
                return self._inline(statement, body, operands, context)
            case "wrap_with_autocast", (_, _, _, _, Function() as body, *operands):
                return self._inline(statement, body, operands, autocast(value.args))
            case (
                ("wrap" | "tag_activation_checkpoint", (Function() as body, *operands))
                | ("invoke_subgraph", (Function() as body, _, *operands))
                | ("hints_wrapper" | "strict_mode", (Function() as body, [*operands], *_))
            ):
                return self._inline(statement, body, operands, None)
            case "with_effects", (_, Global() as op, *operands):
                return self._with_effects(statement, Call(op, tuple(operands), value.kwargs))
            case "auto_functionalized_v2", (Global() as op,):
                if lowered := self._mutating_op(statement, op, value.kwargs):
                    return lowered
        return [Assign(target, rewrite(value, self._function), origin, statement.operator)]

    def _function(self, part: Value) -> Value:
        if isinstance(part, Function):
            return Function(part.name, part.parameters, self.block(part.body), self.resolve(part.result))
        return part

    def _bind(self, target: Value, value: Value) -> list[Statement]:
        """Make `target` another name for `value`; only what cannot be an alias needs a statement."""
        match target, value:
            case None, _:
                return []
            case Variable(recorded=TensorType()), (only,):
                return self._bind(target, only)
            case Variable() as variable, _ if _is_plain(value):
                if isinstance(value, Variable):
                    value.recorded = value.recorded or variable.recorded
                self.aliases[variable] = value
                return []
            case tuple(targets), (tuple(values) | list(values)) if len(targets) == len(values):
                return [statement for pair in zip(targets, values) for statement in self._bind(*pair)]
            case (only,), Variable():
                return self._bind(only, value)
        return [Assign(target, value)]

    def _inline(
        self, statement: Assign, function: Function, operands: list[Value], context: Call | None
    ) -> list[Statement]:
        body = self._bind(tuple(function.parameters), operands) + self.block(function.body)
        after = self._bind(statement.target, self.resolve(function.result))
        return [With(context, body, statement.origin), *after] if context else body + after

    def _cond(self, statement: Assign, cond: Call, first: Function, second: Function) -> list[Statement]:
        branches = [self._function(first), self._function(second)]
        target = statement.target
        if isinstance(target, Variable) and isinstance(first.result, tuple | list):
            names = [f"{target.name}_{n}" for n in range(len(first.result))]
            items = tuple(map(Variable, names if len(names) > 1 else [target.name] * len(names)))
            self.aliases[target] = items
            target = items
        match target, branches:
            case (only,), [Function(result=[one]) as true, Function(result=[other]) as false]:
                target, true.result, false.result = only, one, other
        operands = cond.args[3]
        assert isinstance(operands, list | tuple)
        return [
            Assign(target, call("torch.cond", cond.args[0], *branches, tuple(operands)), statement.origin)
        ]

    def _with_effects(self, statement: Assign, op: Call) -> list[Statement]:
        """The node returns a token, and then whatever the op returns."""
        match statement.target:
            case (token, *results):
                target = results[0] if len(results) == 1 else tuple(results) or None
                return [*self._bind(token, None), Assign(target, op, statement.origin)]
        # A printed graph does not say how many results the op has.
        return [statement]

    def _mutating_op(self, statement: Assign, op: Global, kwargs: dict[str, Value]) -> list[Statement]:
        """The node copies the tensors that the op writes, and returns the op's results and then the copies.

        Returns no statements if the op writes through views, or if the number of its results is not known.
        """
        bases, targets = kwargs.get("_all_bases"), statement.target
        if not isinstance(bases, list) or not isinstance(targets, tuple) or len(targets) <= len(bases):
            return []
        count = len(targets) - len(bases)
        copies = [target or Variable("copy") for target in targets[count:]]
        arguments: dict[str, Value] = {}
        for key, value in kwargs.items():
            name = key[1:].removesuffix("_base_index")
            if not key.startswith("_"):
                arguments[key] = value
            elif name != key[1:] and (value is None or value in range(len(copies))):
                arguments[name] = copies[value] if isinstance(value, int) else None
            elif key != "_all_bases":
                return []
        origin = statement.origin
        cloning = [Assign(copy, Call(Member(base, "clone")), origin) for copy, base in zip(copies, bases)]
        results = targets[0] if count == 1 else targets[:count]
        return [*cloning, Assign(results, Call(op, (), arguments), origin)]


def _is_plain(value: Value) -> bool:
    """Whether it can be repeated at each use without computing anything again, or growing with each."""
    items = value if isinstance(value, tuple | list) else [value]
    return all(item is None or isinstance(item, Variable | int | float) for item in items)
