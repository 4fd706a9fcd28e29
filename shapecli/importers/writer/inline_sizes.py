"""Writing size arithmetic where it is used, as a person would, instead of one operator to a line."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from shapecli.importers.graph.model import (
    Assign,
    Call,
    Function,
    Member,
    Model,
    Operation,
    Output,
    ScalarType,
    Statement,
    Symbol,
    Value,
    Variable,
    With,
    parts,
    rewrite,
)
from shapecli.importers.writer.declarations import Declarations

_LONGEST_FOLDED = 12  # operators and operands


def fold(model: Model, declarations: Declarations) -> None:
    folding = _Folding(model, declarations)
    model.body = folding.block(model.body)
    model.outputs = [Output(name, folding.resolve(value)) for name, value in model.outputs]


def values_read(statements: list[Statement]) -> Iterator[Value]:
    """Every part of every value that the statements read, in subgraphs too."""
    for statement in statements:
        if isinstance(statement, With):
            yield from parts(statement.context)
            yield from values_read(statement.body)
            continue
        if statement.operator != "=" or not isinstance(statement.target, Variable | tuple):
            yield from parts(statement.target)
        for part in parts(statement.value):
            yield part
            if isinstance(part, Function):
                yield from values_read([*part.body, Assign(None, part.result)])


class _Folding:
    def __init__(self, model: Model, declarations: Declarations) -> None:
        read = values_read([*model.body, Assign(None, [value for _, value in model.outputs])])
        self.uses = Counter(part for part in read if isinstance(part, Variable))
        self.folded: dict[Variable, Value] = dict(declarations.scalars)
        self.shapes = {tensor.variable: tensor.shape for tensor in declarations.tensors}

    def resolve(self, value: Value) -> Value:
        return rewrite(value, self._resolve_part)

    def _resolve_part(self, part: Value) -> Value:
        match part:
            case Variable():
                return self.folded.get(part, part)
            case Function(name, parameters, body, result):
                return Function(name, parameters, self.block(body), self.resolve(result))
            case Call(Member(Variable() as tensor, "size"), (int(dim),)) if tensor in self.shapes:
                if 0 <= dim < len(self.shapes[tensor]) and isinstance(self.shapes[tensor][dim], Symbol):
                    return self.shapes[tensor][dim]
        return part

    def block(self, statements: list[Statement]) -> list[Statement]:
        kept: list[Statement] = []
        for statement in statements:
            if isinstance(statement, With):
                kept.append(With(statement.context, self.block(statement.body), statement.origin))
                continue
            target, value = self.resolve(statement.target), self.resolve(statement.value)
            if _writes_in_place(value):  # an op such as `t_` changes the declared shape
                self.shapes.clear()
            if isinstance(target, Variable) and statement.operator == "=" and self._folds(target, value):
                self.folded[target] = value
            else:
                if statement.operator == "=":
                    target = self._wanted(target, value)
                kept.append(Assign(target, value, statement.origin, statement.operator))
        return kept

    def _folds(self, target: Variable, value: Value) -> bool:
        if isinstance(value, Symbol):
            return True
        is_arithmetic = isinstance(value, Operation) or (
            isinstance(value, Call) and value.path.startswith(("math.", "torch.sym_"))
        )
        return (
            is_arithmetic
            and isinstance(target.recorded, ScalarType)
            and self.uses[target] <= 1
            and next(islice(parts(value), _LONGEST_FOLDED, None), self) is self
        )

    def _wanted(self, target: Value, value: Value) -> Value:
        """The target without the names that nothing reads. An op's one new tensor keeps its name."""
        if isinstance(target, tuple):
            return tuple(
                None if isinstance(item, Variable) and not self.uses[item] else self._wanted(item, value)
                for item in target
            )
        if isinstance(target, Variable) and not self.uses[target]:
            return None if target.recorded is None or _writes_in_place(value) else target
        return target


def _writes_in_place(value: Value) -> bool:
    match value:
        case Call(Member(_, name)):
            names = [name]
        case Call():
            names = value.path.split(".")[1:]
        case _:
            return False
    return any(name.endswith("_") and not name.endswith("__") for name in names)
