"""What code does with one of its parameters, followed through variables, attributes of `self`, and calls."""

from __future__ import annotations

import ast
import re
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Protocol

from shapecli.program.loader.call_text import is_name
from shapecli.scan.usage import Usage, span_of

_DEEPEST_CALL, _MOST_VISITS = 8, 400
_SAME_AFTER = ("to", "cuda", "cpu", "copy", "clone", "detach", "deepcopy", "vars")
_MAKING_TENSORS = ("tensor", "as_tensor", "from_numpy", "Tensor", "FloatTensor")
_TAKING_TABLES = ("Embedding.from_pretrained", "nn.Parameter", "weight.data.copy_")
_CONVERSIONS = ("float", "long", "contiguous")
_TAKING_AXES = ("size", "transpose", "squeeze", "sum", "mean")
_PLAIN_CLASSES = re.compile(r"\b(dict|list|tuple|Dict|List|Tuple|Mapping|Sequence|(Simple)?Namespace)\b")
_TAKING_SIZES = re.compile(r"Linear|Embedding|Conv\w+|\w+Norm\w*|(LSTM|GRU|RNN)(Cell)?|range")


class Routine(Protocol):
    """A function, in a setting that tells what its calls lead to."""

    @property
    def node(self) -> ast.FunctionDef: ...

    @property
    def owner(self) -> Hashable:
        """Stands for `self`."""

    def receivers(self, call: ast.Call, argument: ast.expr) -> Iterable[tuple[Routine, str]]:
        """The functions that get this argument, each with its parameter."""

    def looks_up(self, call: ast.Call) -> bool:
        """Whether it is known to be that of an embedding."""

    def siblings(self) -> Iterable[Routine]:
        """Those that see what it keeps in `self`."""


def usage_of(routine: Routine, parameter: str) -> Usage:
    usage, trail = Usage(), _Trail()
    with suppress(RecursionError):  # what was seen until then still holds
        trail.enter(routine, {parameter: usage})
        while trail.keepers and trail.visits < _MOST_VISITS:
            for sibling in trail.keepers.pop().siblings():
                trail.enter(sibling, {})
    return usage


def parameter_for(function: ast.FunctionDef, call: ast.Call, argument: ast.expr, bound: int) -> str | None:
    """`bound` parameters are filled before the call's own arguments."""
    names = [parameter.arg for parameter in (*function.args.posonlyargs, *function.args.args)][bound:]
    for position, given in enumerate(call.args[: len(names)]):
        if given is argument:
            return names[position]
        if isinstance(given, ast.Starred):
            break
    names += [parameter.arg for parameter in function.args.kwonlyargs]
    return next((k.arg for k in call.keywords if k.value is argument and k.arg in names), None)


class _Trail:
    def __init__(self) -> None:
        self.kept: dict[tuple[Hashable, str], Usage] = {}
        self.keepers: list[Routine] = []
        self.is_conditional = False  # under a test of whether a member is there
        self.visits = self._depth = 0
        self._entered: set[Hashable] = set()

    def enter(self, routine: Routine, held: dict[str, Usage]) -> None:
        key = routine.node, routine.owner, *held.items(), 0 if held else len(self.kept)
        if key in self._entered or self._depth >= _DEEPEST_CALL or self.visits >= _MOST_VISITS:
            return
        self._entered.add(key)
        self.visits, self._depth = self.visits + 1, self._depth + 1
        _Visit(self, routine, held).block(routine.node.body)
        self._depth -= 1

    @contextmanager
    def conditional(self, is_so: bool) -> Iterator[None]:
        before = self.is_conditional
        self.is_conditional |= is_so
        yield
        self.is_conditional = before


class _Visit:
    """Of one function, in the order of its text."""

    def __init__(self, trail: _Trail, routine: Routine, held: dict[str, Usage]) -> None:
        self._trail, self._routine, self._held = trail, routine, held

    def block(self, statements: Iterable[ast.AST]) -> None:
        for statement in statements:
            match statement:
                case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
                    for target, usage in zip(targets, list(map(self._value, values))):
                        self._bind(target, usage)
                case ast.Assign(targets, value):
                    usage = self._value(value)
                    for target in targets:
                        self._bind(target, usage)
                case ast.AnnAssign(target, _, ast.expr() as value):
                    self._bind(target, self._value(value))
                case ast.For(target, items, body, orelse):
                    self._loop(target, items)
                    self.block([*body, *orelse])
                case ast.If(test, body, orelse):
                    self._branch(test, body, orelse)
                case ast.Assert(ast.Compare(ast.Call(ast.Name("len"), [whole]), [ast.Eq()], [length])):
                    if (usage := self._value(whole)) and (count := _integer(length)):
                        usage.item(count - 1)
                case ast.expr():
                    self._use(statement)
                case _:
                    self.block(ast.iter_child_nodes(statement))

    def _branch(self, test: ast.expr, body: Iterable[ast.AST], orelse: Iterable[ast.AST]) -> None:
        is_present = self._test(test)
        before, after = self._held, dict(self._held)
        for arm, needs_presence in ((body, is_present is True), (orelse, is_present is False)):
            self._held = dict(before)
            with self._trail.conditional(needs_presence):
                self.block(arm)
            after |= self._held
        self._held = after

    def _test(self, test: ast.expr) -> bool | None:
        """Whether it asks that a member be there, or that it be absent. None if it asks something else."""
        match test:
            case ast.BoolOp(_, operands):
                return next((found for found in list(map(self._test, operands)) if found is not None), None)
            case ast.UnaryOp(ast.Not(), operand):
                return None if (found := self._test(operand)) is None else not found
            case ast.Compare(ast.Constant(str(key)), [ast.In() | ast.NotIn() as relation], [whole]):
                if usage := self._value(whole):
                    usage.member(key, by_key=True, is_needed=False).is_spared = True
                    return isinstance(relation, ast.In)
            case ast.Call(ast.Name("isinstance"), [whole, classes]) if self._value(whole):
                # What is made for a parameter has a plain class, so a branch for any other is not taken.
                return None if _PLAIN_CLASSES.search(ast.unparse(classes)) else True
            case _ if usage := self._value(test):
                usage.is_tested = True
                return True if isinstance(test, ast.Call) else None
        return None

    def _bind(self, target: ast.expr, usage: Usage | None) -> None:
        match target:
            case ast.Name(name) if usage:
                self._held[name], usage.name = usage, usage.name or name
            case ast.Name(name):
                self._held.pop(name, None)
            case ast.Attribute(ast.Name("self"), name):
                if usage and (self._routine.owner, name) not in self._trail.kept:
                    self._trail.kept[self._routine.owner, name] = usage
                    self._trail.keepers.append(self._routine)
            case ast.Attribute(whole, name) | ast.Subscript(whole, ast.Constant(str(name))):
                if owner := self._value(whole):
                    owner.write(name)
            case ast.Tuple(parts) | ast.List(parts):
                is_known = usage is not None and not any(isinstance(part, ast.Starred) for part in parts)
                for position, part in enumerate(parts):
                    self._bind(part, usage.item(position, is_unpacked=True) if usage and is_known else None)

    def _loop(self, target: ast.expr, items: ast.expr) -> None:
        match target, items:
            case ast.Tuple([_, item]), ast.Call(ast.Name("enumerate"), [counted, *_]):
                self._loop(item, counted)
            case ast.Tuple(parts), ast.Call(ast.Name("zip"), zipped) if len(parts) == len(zipped):
                for part, one in zip(parts, zipped):
                    self._loop(part, one)
            case _:
                usage = self._value(items)
                self._bind(target, usage and usage.each())

    def _use(self, node: ast.expr, *, as_number: bool = False) -> Usage | None:
        if usage := self._value(node):
            usage.is_used_whole = True
            usage.is_number |= as_number
        return usage

    def _value(self, node: ast.expr) -> Usage | None:
        """What an expression stands for, if that is the parameter or a part of it."""
        is_needed = not self._trail.is_conditional
        match node:
            case ast.Name(name):
                return self._held.get(name)
            case ast.Attribute(ast.Name("self"), name):
                return self._trail.kept.get((self._routine.owner, name))
            case ast.Attribute(whole, "__dict__"):
                return self._value(whole)
            case ast.Attribute(whole, name) | ast.Subscript(whole, ast.Constant(str(name))):
                usage = self._value(whole)
                return usage and usage.member(name, by_key=type(node) is ast.Subscript, is_needed=is_needed)
            case ast.Subscript(whole, ast.Constant(int(position))):
                return (usage := self._value(whole)) and usage.item(position)
            case ast.Subscript(whole, index) if not isinstance(index, ast.Slice | ast.Tuple):
                if usage := self._use(index):
                    usage.is_position = True
                return (usage := self._value(whole)) and usage.each()
            case ast.Subscript(whole, ast.Tuple(indices)):
                if usage := self._use(whole):
                    axes = [index for index in indices if getattr(index, "value", 0) not in (None, ...)]
                    usage.least_rank = max(usage.least_rank, len(axes))
                self.block(indices)
            case ast.Call():
                return self._call(node)
            case ast.IfExp(test, body, orelse):
                self._branch(test, [body], [orelse])
            case ast.BinOp(left, operator, right):
                is_text = any(_words(side) or isinstance(side, ast.JoinedStr) for side in (left, right))
                self._use(left, as_number=not is_text)
                if usage := self._use(right, as_number=not is_text):
                    usage.is_count |= isinstance(operator, ast.Mod) and not is_text
            case ast.Compare(left, [_], [ast.Constant(None | bool() as constant)]):
                if usage := self._value(left):
                    usage.may_be_none |= constant is None
                    usage.is_tested |= constant is not None
            case ast.Compare(left, [_], [right]) if words := _words(right):
                if usage := self._value(left):
                    usage.words += [word for word in words if word not in usage.words]
            case ast.UnaryOp(ast.Not()):
                self._test(node)
            case ast.ListComp() | ast.GeneratorExp() | ast.SetComp() | ast.DictComp():
                before = dict(self._held)
                for loop in node.generators:
                    self._loop(loop.target, loop.iter)
                    self.block(loop.ifs)
                self.block([node.value if isinstance(node, ast.DictComp) else node.elt])
                self._held = before
            case _:
                self.block(ast.iter_child_nodes(node))
        return None

    def _call(self, call: ast.Call) -> Usage | None:
        name = getattr(call.func, "attr", getattr(call.func, "id", ""))
        match call.func, call.args:
            case ast.Name("getattr" | "hasattr"), [whole, ast.Constant(str(key)), *default] if is_name(key):
                self.block(default)
                is_needed = name == "getattr" and not default and not self._trail.is_conditional
                usage = self._value(whole)
                if member := usage and usage.member(key, by_key=False, is_needed=is_needed):
                    member.is_spared |= name == "hasattr"
                return member
            case ast.Name("len" | "isinstance"), [whole, *_]:
                if usage := self._value(whole):
                    usage.is_measured |= name == "len"
                return None
            case ast.Name() | ast.Attribute(ast.Name("copy")), [whole] if name in _SAME_AFTER:
                return self._value(whole)
            case ast.Attribute(ast.Name("torch")), [whole, *_] if name in _MAKING_TENSORS:
                if usage := self._value(whole):
                    usage.is_used_whole, usage.is_array = True, usage.is_array or name == "from_numpy"
                return usage
            case ast.Attribute(whole), _:
                if usage := self._value(whole):
                    return self._method(usage, name, call)
        if usage := self._value(call.func) if name != getattr(call.func, "attr", "") else None:
            usage.methods.add("__call__")
        self._hand_on(call, name)
        return None

    def _method(self, usage: Usage, name: str, call: ast.Call) -> Usage | None:
        self.block([*call.args, *call.keywords])
        axes = [axis for node in call.args if (axis := _integer(node)) is not None]
        if name == "permute" and len(axes) == len(call.args) > 1:
            usage.rank = usage.rank or len(axes)
        elif name in _TAKING_AXES:
            usage.least_rank = max(usage.least_rank, span_of(axes))
        match name, call.args:
            case "size", []:
                usage.methods.add(name)
                return usage.member("shape", by_key=False, is_needed=False)
            case "get" | "pop", [ast.Constant(str(key)), *default]:
                return usage.member(key, by_key=True, is_needed=name == "pop" and not default)
            case "update", [ast.Dict(keys)]:
                for written in (word for key in keys if key for word in _words(key)):
                    usage.write(written)
            case _ if name in _SAME_AFTER:
                return usage
            case _ if name in _CONVERSIONS:
                usage.methods.add(name)
                return usage
            case _:
                usage.methods.add(name)
        return None

    def _hand_on(self, call: ast.Call, name: str) -> None:
        spread = [keyword.value for keyword in call.keywords if keyword.arg is None]
        for position, argument in enumerate([*call.args, *(keyword.value for keyword in call.keywords)]):
            if (usage := self._value(argument)) is None:
                continue
            if argument in spread:
                usage.is_spread = True
                continue
            receivers = list(self._routine.receivers(call, argument))
            for routine, parameter in receivers:
                self._trail.enter(routine, {parameter: usage})
            if not receivers:
                usage.is_used_whole = True
                usage.is_count |= name == "range"
                usage.is_index |= self._routine.looks_up(call)
                usage.is_table |= not position and ast.unparse(call.func).endswith(_TAKING_TABLES)
                usage.is_list |= not position and ast.unparse(call.func) in ("torch.cat", "torch.stack")
                usage.is_number |= position < 2 and bool(_TAKING_SIZES.fullmatch(name))


def _integer(node: ast.expr) -> int | None:
    match node:
        case ast.Constant(int(number)):
            return number
        case ast.UnaryOp(ast.USub(), ast.Constant(int(number))):
            return -number
    return None


def _words(node: ast.expr) -> list[str]:
    items = node.elts if isinstance(node, ast.List | ast.Tuple | ast.Set) else [node]
    return [item.value for item in items if isinstance(item, ast.Constant) and isinstance(item.value, str)]
