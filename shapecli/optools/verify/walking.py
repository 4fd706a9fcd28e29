"""Evaluating an example on real objects by walking its syntax tree, so that its text is never executed."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from shapecli.optools.verify.reach import OutOfReach

_OPERATORS: dict[type, Callable[..., Any]] = {
    **{ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv},
    **{ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod, ast.Pow: pow, ast.MatMult: operator.matmul},
    **{ast.BitAnd: operator.and_, ast.BitOr: operator.or_, ast.BitXor: operator.xor},
    **{ast.LShift: operator.lshift, ast.RShift: operator.rshift},
    **{ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Is: operator.is_, ast.IsNot: operator.is_not},
    **{ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge},
    **{ast.In: lambda item, items: item in items, ast.NotIn: lambda item, items: item not in items},
}
_UNARY: dict[type, Callable[[Any], Any]] = {
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
    ast.Not: operator.not_,
}
_BUILTINS: dict[str, Any] = {
    function.__name__: function
    for function in (
        *(abs, all, any, bool, complex, divmod, float, int, isinstance, len, list, max, min, pow),
        *(range, reversed, round, slice, sorted, sum, tuple, zip),
    )
}


class Walker(ast.NodeVisitor):
    def __init__(self, names: dict[str, Any], attribute: Callable[[Any, str], Any]) -> None:
        self._names = _BUILTINS | names
        self._attribute = attribute

    def generic_visit(self, node: ast.AST) -> Any:
        raise OutOfReach(f"`{ast.unparse(node)}` is not a kind of expression that can be verified")

    def _with(self, names: dict[str, Any]) -> Walker:
        return Walker(self._names | names, self._attribute)

    def _items(self, nodes: Sequence[ast.expr]) -> list[Any]:
        items = []
        for node in nodes:
            items += list(self.visit(node.value)) if isinstance(node, ast.Starred) else [self.visit(node)]
        return items

    def visit_Constant(self, node: ast.Constant) -> Any:
        return node.value

    def visit_Name(self, node: ast.Name) -> Any:
        return self._names[node.id] if node.id in self._names else self.generic_visit(node)

    def visit_NamedExpr(self, node: ast.NamedExpr) -> Any:
        self._names[node.target.id] = value = self.visit(node.value)
        return value

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        return self._attribute(self.visit(node.value), node.attr)

    def visit_Call(self, node: ast.Call) -> Any:
        if any(keyword.arg is None for keyword in node.keywords):
            return self.generic_visit(node)
        function, args = self.visit(node.func), self._items(node.args)
        return function(*args, **{str(keyword.arg): self.visit(keyword.value) for keyword in node.keywords})

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        return self.visit(node.value)[self.visit(node.slice)]

    def visit_Slice(self, node: ast.Slice) -> Any:
        return slice(*(part and self.visit(part) for part in (node.lower, node.upper, node.step)))

    def visit_Tuple(self, node: ast.Tuple) -> Any:
        return tuple(self._items(node.elts))

    def visit_List(self, node: ast.List) -> Any:
        return self._items(node.elts)

    def visit_UnaryOp(self, node: ast.UnaryOp) -> Any:
        return _UNARY[type(node.op)](self.visit(node.operand))

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        return _OPERATORS[type(node.op)](self.visit(node.left), self.visit(node.right))

    def visit_Compare(self, node: ast.Compare) -> Any:
        left, result = self.visit(node.left), True
        for comparison, operand in zip(node.ops, node.comparators):
            if not result:
                break
            right = self.visit(operand)
            left, result = right, _OPERATORS[type(comparison)](left, right)
        return result

    def visit_BoolOp(self, node: ast.BoolOp) -> Any:
        for operand in node.values[:-1]:
            if bool(value := self.visit(operand)) == isinstance(node.op, ast.Or):
                return value
        return self.visit(node.values[-1])

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        return self.visit(node.body if self.visit(node.test) else node.orelse)

    def visit_Lambda(self, node: ast.Lambda) -> Any:
        parameters = [parameter.arg for parameter in node.args.args]
        if ast.unparse(node.args) != ", ".join(parameters):
            return self.generic_visit(node)
        return lambda *args: self._with(dict(zip(parameters, args, strict=True))).visit(node.body)

    def visit_ListComp(self, node: ast.ListComp | ast.GeneratorExp) -> Any:
        return [walker.visit(node.elt) for walker in self._rounds(node.generators)]

    visit_GeneratorExp = visit_ListComp

    def _rounds(self, loops: Sequence[ast.comprehension]) -> Iterator[Walker]:
        if not loops:
            yield self
            return
        target = loops[0].target
        for item in self.visit(loops[0].iter):
            walker = (
                self._with({target.id: item}) if isinstance(target, ast.Name) else self.generic_visit(target)
            )
            if all(map(walker.visit, loops[0].ifs)):
                yield from walker._rounds(loops[1:])
