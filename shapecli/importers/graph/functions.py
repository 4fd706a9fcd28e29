"""How a program spells the functions that PyTorch names in its graphs."""

from __future__ import annotations

import re
from functools import lru_cache

from shapecli.importers.graph.model import Call, Global, Item, Operation, Value
from shapecli.importers.graph.syntax import Unreadable, excerpt

_BINARY = {
    "add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%", "pow": "**",
    "matmul": "@", "lshift": "<<", "rshift": ">>", "and_": "&", "or_": "|", "xor": "^",
    "eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">=", "is_": "is", "is_not": "is not",
}  # fmt: skip
_UNARY = {"neg": "-", "pos": "+", "invert": "~", "not_": "not"}
_BUILTINS = {"abs", "bool", "complex", "float", "getattr", "int", "len", "max", "min", "round", "slice"}

# The first pattern that matches a whole name rewrites it.
_SPELLINGS = (
    (r"torch\.ops\.aten\.(.+)", r"aten.\1"),
    (r"torch\.ops\.higher_order\.cond", "torch.cond"),
    (r"torch\._C\._nn\.(linear|gelu|scaled_dot_product_attention)", r"F.\1"),
    (r"torch\._C\._(?:nn|linalg|fft|special)\.(\w+)", r"aten.\1"),
    (r"torch\.nn\.functional\.(\w+)", r"F.\1"),
    (r"torch\.functional\.(\w+)", r"torch.\1"),
    (r"torch\._?sym_(sqrt|log2|a?(?:sin|cos|tan)h?)", r"math.\1"),
    (r"math[._](\w+)", r"math.\1"),
    (r"_?operator[._](\w+)", r"operator.\1"),
    (r"builtins\.(\w+)", r"\1"),
    (r"#(\w+):(.+)", r"torch.ops.\1.\2"),
)


@lru_cache(maxsize=2048)
def global_named(name: str) -> Global:
    """A function from outside PyTorch becomes the op `python::NAME`, for which a user can write a rule."""
    if not re.fullmatch(r"(#\w+:)?[A-Za-z_]\w*(\.[A-Za-z_]\w*)*", name, re.ASCII):
        raise Unreadable(f"`{excerpt(name)}` is not the name of a function")
    for pattern, spelling in _SPELLINGS:
        if match := re.fullmatch(pattern, name):
            name = match.expand(spelling)
            break
    root, dot, _ = name.partition(".")
    if name in _BUILTINS or (dot and root in ("aten", "F", "torch", "math")):
        return Global(name)
    return Global("torch.ops.python." + name.replace(".", "_"))


def apply(function: Global, args: tuple[Value, ...], kwargs: dict[str, Value]) -> Value:
    """A call, or the operator that it stands for."""
    name = function.path.removeprefix("torch.ops.python.operator_")
    if name != function.path and not kwargs:
        if name in _BINARY and len(args) == 2:
            return Operation(_BINARY[name], args)
        if name in _UNARY and len(args) == 1:
            return Operation(_UNARY[name], args)
        if name == "getitem" and len(args) == 2:
            return Item(*args)
        if name == "abs":
            return Call(Global("abs"), args)
    return Call(function, args, kwargs)


def device_named(kind: object, index: object = None) -> str:
    return str(kind) if index is None else f"{kind}:{index}"


def autocast(args: tuple[Value, ...]) -> Call:
    """The context for the device, dtype and switch that a graph records. The cache changes no shape."""
    device, dtype, enabled = (*args, *(None, None, True)[len(args) :])[:3]
    kwargs: dict[str, Value] = {} if dtype is None else {"dtype": dtype}
    return Call(Global("torch.autocast"), (device,), kwargs if enabled is True else {"enabled": enabled})
