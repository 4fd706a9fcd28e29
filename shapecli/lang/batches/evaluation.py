"""Expressions and statements, for many turns at once. All that is not listed here is `Irregular`."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from shapecli.lang.batches.arrays import Arrays, is_array
from shapecli.lang.batches.columns import Column, Columns, Irregular, box_of, kinds_of
from shapecli.lang.batches.effects import Effects, Turns
from shapecli.lang.batches.functions import call_builtin, call_on_floats
from shapecli.lang.batches.surroundings import Surroundings
from shapecli.lang.values import Builtin, Function, Instance, Method, Value

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod, ast.Pow: operator.pow,
    ast.LShift: operator.lshift, ast.RShift: operator.rshift, ast.USub: operator.neg, ast.UAdd: operator.pos,
    ast.BitAnd: operator.and_, ast.BitOr: operator.or_, ast.BitXor: operator.xor,
    ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Lt: operator.lt, ast.LtE: operator.le,
    ast.Gt: operator.gt, ast.GtE: operator.ge,
}  # fmt: skip
Arm = Callable[[Turns], Value]

_STEPS_PER_NODE = 20
_DEEPEST_CALL = 10


def _operator(node: ast.AST) -> Callable[..., Any]:
    if type(node) not in _OPERATORS:
        raise Irregular
    return _OPERATORS[type(node)]


class Evaluator:
    """The body of a loop, or of a function that it calls. Only the loop's own has `effects`."""

    def __init__(
        self, it: Interpreter, columns: Columns, around: Surroundings, effects: Effects | None, depth: int = 0
    ) -> None:
        self._it = it
        self._columns = columns
        self._around = around
        self._effects = effects
        self._depth = depth

    @property
    def _arrays(self) -> Arrays:
        if self._effects is None:
            raise Irregular  # such a call belongs to the running line, and this function is not running
        return self._effects.arrays

    def value(self, node: ast.expr, turns: Turns) -> Value:
        """A column, a specimen, or the one value of all turns."""
        self._it.tick(_STEPS_PER_NODE)
        if type(node) is ast.Name:
            return turns.variables[node.id] if node.id in turns.variables else self._around.variable(node)
        if type(node) is ast.Constant:
            return node.value
        if type(node) is ast.BinOp:
            left, right = self.value(node.left, turns), self.value(node.right, turns)
            if is_array(left) or is_array(right):
                return self._arrays.binary(node, left, right)
            return self._arithmetic(_operator(node.op), left, right)
        if type(node) is ast.Attribute:
            if is_array(owner := self.value(node.value, turns)):
                return self._arrays.attribute(node, owner, node.attr)
            return self._around.attribute(owner, node)
        if type(node) is ast.Call:
            callee, args = self.value(node.func, turns), [self.value(arg, turns) for arg in node.args]
            named = {keyword.arg or "**": self.value(keyword.value, turns) for keyword in node.keywords}
            if is_array(callee):
                return self._arrays.call(node, callee, args, named)
            return self._call(callee, args, named, turns)
        if type(node) is ast.Subscript:
            if is_array(owner := self.value(node.value, turns)):
                return self._arrays.item(node, owner, self._key([node.slice], turns))
            return self._item(owner, self.value(node.slice, turns))
        return self._logic(node, turns)

    def _logic(self, node: ast.expr, turns: Turns) -> Value:
        match node:
            case ast.Compare(left, [op], [right]):
                return self._columns.apply(_operator(op), self.value(left, turns), self.value(right, turns))
            case ast.Compare(left, [op, *ops], [middle, *rest]):
                links: list[ast.expr] = [ast.Compare(left, [op], [middle]), ast.Compare(middle, ops, rest)]
                return self.value(ast.BoolOp(ast.And(), links), turns)
            case ast.UnaryOp(ast.Not(), operand):
                return self._columns.apply(operator.not_, self.value(operand, turns))
            case ast.UnaryOp(op, operand):
                return self._arithmetic(_operator(op), self.value(operand, turns))
            case ast.IfExp(test, body, orelse):
                return self._either(test, turns, partial(self.value, body), partial(self.value, orelse))
            case ast.BoolOp(op, [first, *rest]):
                stop, go_on = (
                    partial(self.value, first),
                    partial(self.value, ast.BoolOp(op, rest) if rest[1:] else rest[0]),
                )
                return self._either(first, turns, *((go_on, stop) if type(op) is ast.And else (stop, go_on)))
        raise Irregular

    def _arithmetic(self, function: Callable[..., Any], *operands: Value) -> Value:
        box = box_of(operands[0]) or box_of(operands[-1])
        if box and any(bool in kinds_of(operand) for operand in operands):
            raise Irregular
        return self._columns.apply(function, *operands, box=box)

    def _item(self, sequence: Value, key: Value) -> Value:
        items = self._around.items_of(sequence)
        if kinds_of(key) != {int}:
            raise Irregular
        try:
            if type(key) is int:
                return items[key]
            assert type(key) is Column
            self._it.tick(2 * len(key.values))
            return self._columns.of_list(list(map(items.__getitem__, key.values)))
        except IndexError:
            raise Irregular from None

    def _either(self, test: ast.expr, turns: Turns, then: Arm, otherwise: Arm) -> Value:
        mask = self._columns.apply(bool, self.value(test, turns))
        low, high = self._columns.bounds(mask)
        if low == high:
            return (then if low else otherwise)(turns)
        opposite = self._columns.apply(operator.not_, mask)
        assert type(mask) is Column and type(opposite) is Column
        picked, others = then(self._where(turns, mask)), otherwise(self._where(turns, opposite))
        return None if picked is others is None else self._columns.merged(mask, picked, others)

    def _where(self, turns: Turns, mask: Column) -> Turns:
        self._it.tick(_STEPS_PER_NODE * len(turns.variables))
        items = self._columns.where(turns.items, mask)
        assert type(items) is Column
        return Turns(
            items, {name: self._columns.where(value, mask) for name, value in turns.variables.items()}
        )

    def _call(self, callee: Value, args: list[Value], named: dict[str, Value], turns: Turns) -> Value:
        if type(callee) is Method:
            return self._call(callee.function, [callee.receiver, *args], named, turns)
        if type(callee) is Function and self._depth < _DEEPEST_CALL:
            around, body, variables = self._around.entered(callee, args, named)
            inner = Evaluator(self._it, self._columns, around, None, self._depth + 1)
            return inner.run(body, Turns(turns.items, variables))
        if named:
            raise Irregular
        if type(callee) is Builtin and callee.name == "len" and len(args) == 1:
            return len(self._around.items_of(args[0]))
        if type(callee) is Instance:
            return call_on_floats(self._columns, callee, args, partial(self._call, named={}, turns=turns))
        return call_builtin(self._columns, callee, args)

    def run(self, body: Sequence[ast.stmt], turns: Turns) -> Value:
        """What a function returns. After an `if`, each side goes through the rest of the body by itself."""
        for position, statement in enumerate(body):
            self._it.tick(_STEPS_PER_NODE)
            match statement:
                case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                    self._assign(target, self.value(value, turns), turns)
                case ast.AugAssign(ast.Name() as target, op, value):
                    operands = self.value(target, turns), self.value(value, turns)
                    self._assign(target, self._arithmetic(_operator(op), *operands), turns)
                case ast.If(test, then, otherwise):
                    rest = body[position + 1 :]
                    self._it.tick(2 * len(rest))
                    arms = partial(self.run, [*then, *rest]), partial(self.run, [*otherwise, *rest])
                    return self._either(test, turns, *arms)
                case ast.Assert(test):
                    if not self._columns.bounds(self._columns.apply(bool, self.value(test, turns)))[0]:
                        raise Irregular
                case ast.Expr(ast.Call(ast.Attribute(owner, "append"), [item], [])) if self._effects:
                    self._effects.append(self.value(owner, turns), self.value(item, turns), turns)
                case ast.Return(ast.expr() as value) if not self._effects:
                    return self.value(value, turns)
                case ast.Continue():
                    break
                case ast.Pass() | ast.Expr(ast.Constant()):
                    pass
                case _:
                    raise Irregular
        return None

    def _assign(self, target: ast.expr, value: Value, turns: Turns) -> None:
        if type(target) is ast.Name and (self._effects or self._around.is_local(target.id)):
            turns.variables[target.id] = value
            if self._effects:
                self._effects.assign(target.id, value, turns)
        elif type(target) is ast.Subscript and self._effects:
            self._store(self._effects, target, value, turns)
        else:
            raise Irregular

    def _store(self, effects: Effects, target: ast.Subscript, value: Value, turns: Turns) -> None:
        """`table[i][j]` of an array is `table[i, j]`, while a list of lists is taken apart."""
        node: ast.expr = target
        subscripts = []
        while type(node) is ast.Subscript:
            subscripts.append(node.slice)
            node = node.value
        owner = self.value(node, turns)
        while len(subscripts) > 1 and isinstance(owner, (list, tuple)):
            owner = self._item(owner, self.value(subscripts.pop(), turns))
        if type(owner) is list:
            effects.set_item(owner, self.value(subscripts[0], turns), value, turns)
        else:
            effects.arrays.store(target, owner, self._key(subscripts[::-1], turns), value)

    def _key(self, subscripts: list[ast.expr], turns: Turns) -> list[Value]:
        parts = [part for key in subscripts for part in (key.elts if type(key) is ast.Tuple else [key])]
        key = [self._slice(p, turns) if type(p) is ast.Slice else self.value(p, turns) for p in parts]
        if len(subscripts) > 1 and slice in map(type, key):
            raise Irregular
        return key

    def _slice(self, node: ast.Slice, turns: Turns) -> slice:
        ends = [end and self.value(end, turns) for end in (node.lower, node.upper, node.step)]
        if not all(end is None or type(end) is int for end in ends):
            raise Irregular
        return slice(*ends)
