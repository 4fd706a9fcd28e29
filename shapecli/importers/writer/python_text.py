"""Writing values and statements as Python. All text from a file is quoted or renamed here."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import reduce

from shapecli import limits
from shapecli.importers.graph.model import (
    Assign,
    Call,
    Function,
    Global,
    Item,
    Member,
    Operation,
    Statement,
    Symbol,
    Value,
    Variable,
    With,
    parts,
)
from shapecli.importers.graph.syntax import Unreadable, excerpt
from shapecli.importers.writer.names import Names, is_identifier

_LEVELS = (
    ("or",), ("and",), ("not",), ("==", "!=", "<", "<=", ">", ">=", "is", "is not"), ("|",), ("^",), ("&",),
    ("<<", ">>"), ("+", "-"), ("*", "/", "//", "%", "@"), ("sign",), ("**",), ("atom",),
)  # fmt: skip
_LEVEL = {operator: level for level, operators in enumerate(_LEVELS) for operator in operators}
_INDENT = "    "


def comment(text: str) -> str:
    """One line, which cannot pass for a `shapecli: ignore` comment."""
    return "# " + re.sub(r"shapecli\s*:", "shapecli", excerpt(text, 300))


def quoted(text: str) -> str:
    return ascii(text).replace("#", r"\x23")


class CodeWriter:
    def __init__(self, names: Names) -> None:
        self.names = names
        self.lines: list[str] = []
        self.variables: dict[str, Variable] = {}  # those that statements assign, in order
        self._origin: str | None = None

    def write_block(self, statements: list[Statement], indent: str = "") -> None:
        start = len(self.lines)
        for statement in statements:
            if statement.origin and statement.origin != self._origin:
                self._separate(start)
                self.lines.append(indent + comment(statement.origin))
                self._origin = statement.origin
            if isinstance(statement, With):
                self.lines.append(f"{indent}with {self.expression(statement.context)}:")
                self.write_block(statement.body, indent + _INDENT)
                if not statement.body:
                    self.lines.append(f"{indent}{_INDENT}pass")
            else:
                self._write_assignment(statement, indent)

    def _separate(self, start: int) -> None:
        if len(self.lines) > start and self.lines[-1]:
            self.lines.append("")

    def _write_assignment(self, statement: Assign, indent: str) -> None:
        for part in parts(statement.value):
            if isinstance(part, Function):
                self._write_function(part, indent)
        line = self.expression(statement.value)
        if statement.target is not None:
            line = f"{self._target(statement.target, outermost=True)} {statement.operator} {line}"
        if statement.returned is not None:
            results = (f"{each.path}[{self._items(each.args)}]" for each in statement.returned)
            self.lines.append(f"{indent}# returned {'; '.join(results) or 'nothing'}")
        self.lines.append(indent + line)

    def _items(self, values: Iterable[Value]) -> str:
        return ", ".join(map(self.expression, values))

    def _write_function(self, function: Function, indent: str) -> None:
        parameters = ", ".join(map(self.expression, function.parameters))
        self.lines.append(f"{indent}def {self.names.give(function, function.name)}({parameters}):")
        self.write_block(function.body, indent + _INDENT)
        self.lines += [f"{indent}{_INDENT}return {self.expression(function.result)}", ""]

    def _target(self, target: Value, outermost: bool = False) -> str:
        if isinstance(target, tuple):
            items = ", ".join(map(self._target, target))
            return items if outermost and len(target) > 1 else f"({items}{',' * (len(target) == 1)})"
        if isinstance(target, Variable):
            self.variables[self.expression(target)] = target
        return "_" if target is None else self.expression(target)

    def expression(self, value: Value, level: int = 0) -> str:
        """In parentheses if it binds less tightly than `level`."""
        match value:
            case Variable(name) | Function(name) | Symbol(name):
                return self.names.give(value, name)
            case Call(function, args, kwargs):
                arguments = [*map(self.expression, args), *map(self._keyword, kwargs.items())]
                return f"{self._atom(function)}({', '.join(arguments)})"
            case Global(path):
                root, *rest = path.split(".")
                return reduce(_member, rest, root)
            case Member(owner, name):
                return _member(self._atom(owner), name)
            case Item(owner, key):
                keys = key if isinstance(key, tuple) and len(key) > 1 else [key]
                return f"{self._atom(owner)}[{', '.join(map(self._index, keys))}]"
            case Operation(operator, operands):
                text, own = self._operation(operator, operands)
                return f"({text})" if own < level else text
            case list():
                return f"[{self._items(value)}]"
            case tuple():
                return f"({self._items(value)}{',' * (len(value) == 1)})"
            case dict():
                entries = (f"{self.expression(key)}: {self.expression(item)}" for key, item in value.items())
                return f"{{{', '.join(entries)}}}"
        text = _constant(value)
        return f"({text})" if text.startswith("-") and level > _LEVEL["sign"] else text

    def _atom(self, value: Value) -> str:
        text = self.expression(value, _LEVEL["atom"])
        return f"({text})" if text[0].isdigit() else text

    def _keyword(self, entry: tuple[str, Value]) -> str:
        name, value = entry[0], self.expression(entry[1])
        return f"{name}={value}" if is_identifier(name) else f"**{{{quoted(name)}: {value}}}"

    def _index(self, key: Value) -> str:
        match key:
            case Call(Global("slice"), (start, stop, step)):
                bounds = (start, stop) if step is None else (start, stop, step)
                return ":".join("" if bound is None else self.expression(bound) for bound in bounds)
        return self.expression(key)

    def _operation(self, operator: str, operands: tuple[Value, ...]) -> tuple[str, int]:
        if len(operands) == 1:
            level = _LEVEL["not" if operator == "not" else "sign"]
            return ("not " if operator == "not" else operator) + self.expression(operands[0], level), level
        level = _LEVEL[operator]
        first, *rest = operands
        if operator == "+" and isinstance(first, int) and first < 0:  # sympy writes `-1 + n`
            return self._operation("-", (Operation("+", tuple(rest)) if rest[1:] else rest[0], -first))
        if operator == "+" and len(rest) == 1 and isinstance(rest[0], int) and rest[0] < 0:
            return self._operation("-", (first, -rest[0]))
        groups_leftwards = operator != "**" and level != _LEVEL["=="]
        texts = [self.expression(first, level if groups_leftwards else level + 1)]
        texts += [self.expression(operand, level + 1) for operand in rest]
        return f" {operator} ".join(texts), level


def _member(owner: str, name: str) -> str:
    return f"{owner}.{name}" if is_identifier(name) else f"getattr({owner}, {quoted(name)})"


def _constant(value: Value) -> str:
    if isinstance(value, str):
        return quoted(value)
    if isinstance(value, complex):
        return f"complex({_constant(value.real)}, {_constant(value.imag)})"
    if isinstance(value, int) and value.bit_length() > limits.INTEGER_BITS:
        raise Unreadable(f"it has an integer of more than {limits.INTEGER_BITS} bits")
    return "..." if value is ... else repr(value)  # `inf` and `nan` are in scope
