"""Names, literals, containers, attributes, subscripts, arithmetic and f-strings."""

from __future__ import annotations

import ast
from collections.abc import Callable
from operator import add, floordiv, mod, mul, sub

from shapecli.lang.builtin.tables import METHODS
from shapecli.lang.compiler.dispatch import expression
from shapecli.lang.compiler.scopes import Scope
from shapecli.lang.compiler.variables import loader, storer
from shapecli.lang.errors import INTEGER_BOUND, Abandon, too_large
from shapecli.lang.frames import Evaluate, Frame
from shapecli.lang.runtime.attributes import attribute
from shapecli.lang.runtime.formatting import format_field
from shapecli.lang.runtime.operators import binary, unary
from shapecli.lang.runtime.protocols import as_key, collect, mapping_items, reserve, text_key
from shapecli.lang.runtime.subscripts import subscript
from shapecli.lang.uses import note_converted
from shapecli.lang.values import MISSING, OWN_TYPES, UNKNOWN, VAGUE, Instance, Value, vaguest

SYMBOLS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**",
    ast.MatMult: "@", ast.LShift: "<<", ast.RShift: ">>", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^",
    ast.USub: "-", ast.UAdd: "+", ast.Invert: "~",
}  # fmt: skip
# Integers below this cost the same to compute with, so the fast paths need not count them.
SMALL = 1 << 128
ON_INTEGERS: dict[str, Callable[[int, int], int]] = {"+": add, "-": sub, "*": mul, "//": floordiv, "%": mod}


def constant_value(node: ast.expr) -> Value:
    """The value of a literal, a negative number or a tuple of these; otherwise `MISSING`."""
    if type(node) is ast.Constant:
        value = node.value
        return MISSING if type(value) is int and value >= INTEGER_BOUND else value
    if type(node) is ast.UnaryOp and type(node.op) is ast.USub and type(node.operand) is ast.Constant:
        number = constant_value(node.operand)
        return -number if type(number) is int or type(number) is float else MISSING
    if type(node) is ast.Tuple:
        items = []
        for element in node.elts:
            if (item := constant_value(element)) is MISSING:
                return MISSING
            items.append(item)
        return tuple(items)
    return MISSING


def compile_constant(node: ast.Constant, scope: Scope) -> Evaluate:
    value = constant_value(node)
    if value is MISSING:
        failure = too_large()
        failure.finding = failure.finding._replace(span=scope.unit.span(node))
        raise failure
    return lambda frame: value


def compile_name(node: ast.Name, scope: Scope) -> Evaluate:
    return loader(node.id, scope, node)


def compile_named_expression(node: ast.NamedExpr, scope: Scope) -> Evaluate:
    evaluate, store = expression(node.value, scope), storer(node.target.id, scope)

    def run(frame: Frame) -> Value:
        value = evaluate(frame)
        store(frame, value)
        return value

    return run


def items(nodes: list[ast.expr], scope: Scope) -> Evaluate:
    """A new list of the values, spreading starred ones; unknown or opaque if one of those is."""
    if ast.Starred in map(type, nodes):
        return _spread_items(nodes, scope)
    return plain_items(nodes, scope)


def plain_items(nodes: list[ast.expr], scope: Scope) -> Callable[[Frame], list[Value]]:
    """A new list of the values, none of which is starred."""
    parts = [expression(node, scope) for node in nodes]
    if not parts:
        return lambda frame: []
    if len(parts) == 1:
        (a,) = parts
        return lambda frame: [a(frame)]
    if len(parts) == 2:
        a, b = parts
        return lambda frame: [a(frame), b(frame)]
    if len(parts) == 3:
        a, b, c = parts
        return lambda frame: [a(frame), b(frame), c(frame)]
    if len(parts) == 4:
        a, b, c, d = parts
        return lambda frame: [a(frame), b(frame), c(frame), d(frame)]
    return lambda frame: [part(frame) for part in parts]


def _spread_items(nodes: list[ast.expr], scope: Scope) -> Evaluate:
    parts = [
        (node, expression(node.value, scope))
        if type(node) is ast.Starred
        else (None, expression(node, scope))
        for node in nodes
    ]

    def run(frame: Frame) -> Value:
        values: list[Value] = []
        for starred, part in parts:
            value = part(frame)
            if starred is None:
                values.append(value)
            elif type(value) in VAGUE:
                return value
            else:
                frame.at = starred
                try:
                    values += collect(frame.interpreter, value)
                except Abandon:
                    return UNKNOWN
                reserve(frame.interpreter, len(values), 0)
        return values

    return run


def compile_list(node: ast.List, scope: Scope) -> Evaluate:
    scope.cost += 2
    constants = [constant_value(element) for element in node.elts]
    if constants and all(value is not MISSING for value in constants):
        scope.cost += len(constants)
        return lambda frame: constants.copy()
    return items(node.elts, scope)


def compile_tuple(node: ast.Tuple, scope: Scope) -> Evaluate:
    if (value := constant_value(node)) is not MISSING:
        return lambda frame: value
    scope.cost += 2
    if len(node.elts) == 2 and not any(type(element) is ast.Starred for element in node.elts):
        a, b = (expression(element, scope) for element in node.elts)
        return lambda frame: (a(frame), b(frame))
    gather = items(node.elts, scope)
    return lambda frame: tuple(values) if type(values := gather(frame)) is list else values


def compile_set(node: ast.Set, scope: Scope) -> Evaluate:
    gather = items(node.elts, scope)
    scope.cost += 12 + 2 * len(node.elts)

    def run(frame: Frame) -> Value:
        values = gather(frame)
        if type(values) is not list:
            return values
        frame.at = node
        return vaguest(*values) or {as_key(frame.interpreter, value) for value in values}

    return run


def compile_dict(node: ast.Dict, scope: Scope) -> Evaluate:
    pairs = [
        (key and expression(key, scope), expression(value, scope))
        for key, value in zip(node.keys, node.values)
    ]
    scope.cost += 12 + 2 * len(pairs)

    def run(frame: Frame) -> Value:
        result = {}
        for key_of, value_of in pairs:
            key = key_of(frame) if key_of else None
            value = value_of(frame)
            frame.at = node
            if type(deciding := key if key_of else value) in VAGUE:
                return deciding
            if key_of:
                it = frame.interpreter
                result[text_key(it, key) if type(key) is str else as_key(it, key)] = value
            else:
                result.update(mapping_items(frame.interpreter, value))
        return result

    return run


def compile_attribute(node: ast.Attribute, scope: Scope) -> Evaluate:
    owner, name = expression(node.value, scope), scope.mangle(node.attr)
    asks_host = name not in METHODS[tuple]
    scope.cost += 2

    def run(frame: Frame) -> Value:
        value = owner(frame)
        frame.at = node
        if type(value) is Instance:
            cls = value.cls
            if cls.found.get(name) is MISSING and not cls.intercepts:
                if name in value.attrs:
                    return value.attrs[name]
                if name == "__dict__" and "__slots__" not in cls.attrs:
                    return value.attrs
        elif asks_host and type(value) not in OWN_TYPES:
            found = frame.interpreter.host.attribute(value, name)
            if found is not NotImplemented:
                return found
        return attribute(frame.interpreter, value, name)

    return run


def compile_subscript(node: ast.Subscript, scope: Scope) -> Evaluate:
    owner, key_of = expression(node.value, scope), expression(node.slice, scope)
    scope.cost += 1

    def run(frame: Frame) -> Value:
        value = owner(frame)
        key = key_of(frame)
        if type(key) is int and isinstance(value, (tuple, list)):
            try:
                return value[key]
            except IndexError:
                pass
        elif type(key) is str and type(value) is dict and key in value:
            return value[key]
        frame.at = node
        return subscript(frame.interpreter, value, key)

    return run


def compile_slice(node: ast.Slice, scope: Scope) -> Evaluate:
    parts = (node.lower, node.upper, node.step)
    constants = [part and constant_value(part) for part in parts]
    if all(value is not MISSING for value in constants):
        whole = slice(*constants)
        return lambda frame: whole
    start, stop, step = (part and expression(part, scope) for part in parts)
    return lambda frame: slice(start and start(frame), stop and stop(frame), step and step(frame))


def compile_binary(node: ast.BinOp, scope: Scope) -> Evaluate:
    symbol = SYMBOLS[type(node.op)]
    left, right = expression(node.left, scope), expression(node.right, scope)
    scope.cost += 1
    if symbol == "/":
        note_converted(node)

    def run_ring(frame: Frame) -> Value:
        a = left(frame)
        b = right(frame)
        if type(a) is int and type(b) is int:
            result = on_ints(a, b)
            if -SMALL < result < SMALL:
                return result
        frame.at = node
        return binary(frame.interpreter, symbol, a, b)

    def run_division(frame: Frame) -> Value:
        a = left(frame)
        b = right(frame)
        if type(a) is int and type(b) is int and b and -SMALL < a < SMALL:
            return on_ints(a, b)
        frame.at = node
        return binary(frame.interpreter, symbol, a, b)

    def run(frame: Frame) -> Value:
        a = left(frame)
        b = right(frame)
        frame.at = node
        return binary(frame.interpreter, symbol, a, b)

    if symbol not in ON_INTEGERS:
        return run
    on_ints = ON_INTEGERS[symbol]
    return run_division if symbol in ("//", "%") else run_ring


def arithmetic_unary(node: ast.UnaryOp, scope: Scope) -> Evaluate:
    if (constant := constant_value(node)) is not MISSING:
        return lambda frame: constant
    symbol, operand = SYMBOLS[type(node.op)], expression(node.operand, scope)

    def run(frame: Frame) -> Value:
        value = operand(frame)
        if symbol == "-" and type(value) is int:
            return -value
        frame.at = node
        return unary(frame.interpreter, symbol, value)

    return run


def compile_joined_string(node: ast.JoinedStr, scope: Scope) -> Evaluate:
    gather = plain_items(node.values, scope)

    def run(frame: Frame) -> Value:
        parts = gather(frame)
        texts = [part for part in parts if type(part) is str]
        if len(texts) < len(parts):
            return vaguest(*parts)
        frame.at = node
        reserve(frame.interpreter, sum(map(len, texts)))
        return "".join(texts)

    return run


def compile_formatted_value(node: ast.FormattedValue, scope: Scope) -> Evaluate:
    evaluate = expression(node.value, scope)
    spec_of = node.format_spec and expression(node.format_spec, scope)
    conversion = chr(node.conversion) if node.conversion > 0 else ""
    scope.cost += 20

    def run(frame: Frame) -> Value:
        value = evaluate(frame)
        spec = spec_of(frame) if spec_of else ""
        if type(value) is str and not (spec or conversion):
            return value
        frame.at = node.value
        if type(value) in VAGUE or type(spec) is not str:
            return vaguest(value, spec)
        return format_field(frame.interpreter, value, conversion, spec)

    return run
