"""What is done with the value of an expression, where the syntax around it tells. The compiler notes it."""

from __future__ import annotations

import ast

from shapecli.lang.frames import Frame

_CONVERSIONS = frozenset({"int", "float", "round", "ceil", "floor", "trunc", "sqrt", "log", "log2"})


def note_call(node: ast.Call) -> None:
    vars(node.func)["is_called"] = True
    match node.func:
        case ast.Name("round") if node.args[1:] or node.keywords:
            pass  # with digits it keeps the type, as `torch.round` does
        case ast.Name(name) | ast.Attribute(ast.Name("math"), name) if name in _CONVERSIONS and node.args:
            note_converted(node.args[0])


def note_converted(node: ast.expr) -> None:
    """Only the value of this number matters, and not whether it is an int or a float."""
    if type(node) is ast.BinOp:
        note_converted(node.left)
        note_converted(node.right)
    elif type(node) is ast.Call and getattr(node.func, "id", None) in ("min", "max"):
        vars(node)["is_converted"] = True
        for argument in node.args:
            note_converted(argument)


def note_discarded(node: ast.expr) -> None:
    vars(node)["is_discarded"] = True


def is_discarded(frame: Frame) -> bool:
    return hasattr(frame.at, "is_discarded")


def is_called(frame: Frame) -> bool:
    """Of the expression that is running."""
    return hasattr(frame.at, "is_called")


def is_converted(frame: Frame) -> bool:
    return hasattr(frame.at, "is_converted")
