"""`%`, `str.format` and the fields of f-strings. Python's own formatters only ever see one scalar."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import count
from typing import TYPE_CHECKING

from shapecli.lang.errors import python_error, too_long, translated, unsupported
from shapecli.lang.runtime.protocols import call_special, index, reserve, type_name
from shapecli.lang.runtime.subscripts import key_error
from shapecli.lang.values import MISSING, SCALARS, Instance, Object, Value, is_foreign, payload, vaguest
from shapecli.limits import SEQUENCE_LENGTH

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

_PERCENT = r"%(?:\(([^()]*)\))?([-+ #0]*)(\*|\d*)(?:\.(\*|\d*))?[hlL]?(.?)"
_BRACES = r"\{\{|\}\}|\{((?:[^{}]|\{[^{}]*\})*+)\}|[{}]"
_FIELD = r"([^.\[!:]*)((?:\.\w+|\[[^\]]+\])*+)(?:!(.))?(?::(.*))?"


def _check_widths(it: Interpreter, spec: str) -> None:
    for digits in re.findall(r"\d+", spec):
        if len(digits) > 20 or int(digits) > SEQUENCE_LENGTH:
            raise too_long()
        it.tick(int(digits))


def _converted(it: Interpreter, value: Value, conversion: str) -> str:
    if conversion not in "sra":
        raise python_error("ValueError", f"unknown conversion !{conversion}")
    text = it.describe(value) if conversion == "s" else it.represent(value)
    return text.encode("ascii", "backslashreplace").decode() if conversion == "a" else text


def format_field(it: Interpreter, value: Value, conversion: str, spec: str) -> str:
    if conversion:
        value = _converted(it, value, conversion)
    if isinstance(value, Object):
        text = call_special(it, value, "__format__", spec)
        if text is not MISSING:
            return it.describe(text)
    if not spec:
        return it.describe(value)
    value = payload(value)
    if is_foreign(value) and (sample := it.host.builtin("format", [value])) is not NotImplemented:
        format_field(it, sample, "", spec)  # it has no digits to lay out, but the format must suit
        return it.describe(value)
    if type(value) not in SCALARS:
        raise python_error("TypeError", f"a '{type_name(value)}' does not take the format '{spec[:50]}'")
    _check_widths(it, spec)
    try:
        return format(value, spec)
    except (TypeError, ValueError, OverflowError) as error:
        raise translated(error) from None


def percent_format(it: Interpreter, template: str, operand: Value) -> Value:
    inner = payload(operand)
    values = inner if isinstance(inner, tuple) else (operand,)
    if vague := vaguest(*values):
        return vague
    pending, size = list(reversed(values)), len(template)
    it.tick(size + len(values))

    def take() -> Value:
        if not pending:
            raise python_error("TypeError", "not enough arguments for format string")
        return pending.pop()

    def replace(match: re.Match[str]) -> str:
        nonlocal size
        key, flags, width, precision, kind = match.groups()
        if kind == "%":
            return "%"
        width = str(index(it, take())) if width == "*" else width
        precision = str(max(index(it, take()), 0)) if precision == "*" else precision
        layout = flags + width + ("" if precision is None else f".{precision}")
        text = _percent_field(it, take() if key is None else it.subscript(operand, key), layout, kind)
        size += len(text)
        reserve(it, size, 0)
        it.tick(len(text) + 30)
        return text

    result = re.sub(_PERCENT, replace, template, flags=re.DOTALL)
    if pending and type(inner) not in (dict, list):
        raise python_error("TypeError", "not all arguments converted during string formatting")
    return result


def _percent_field(it: Interpreter, value: Value, layout: str, kind: str) -> str:
    _check_widths(it, layout)
    if kind and kind in "sra":
        value, kind = _converted(it, value, kind), "s"
    elif is_foreign(value):
        return it.describe(value)
    elif type(value) is Instance and type(payload(value)) not in SCALARS:
        value = it.call(float if kind in "eEfFgG" else int, [value])
    if type(value := payload(value)) not in SCALARS:
        raise python_error("TypeError", f"%{kind} needs a number, not '{type_name(value)}'")
    try:
        return f"%{layout}{kind}" % (value,)
    except (TypeError, ValueError, OverflowError) as error:
        raise translated(error) from None


def brace_format(
    it: Interpreter,
    template: str,
    args: Sequence[Value],
    kwargs: dict[str, Value],
    turns: Iterator[int] | None = None,
) -> str:
    numbers, size = turns or count(), len(template)
    it.tick(size)

    def replace(match: re.Match[str]) -> str:
        nonlocal size
        if match[0] in ("{{", "}}"):
            return match[0][0]
        field = None if match[1] is None else re.fullmatch(_FIELD, match[1], re.DOTALL)
        if field is None:
            raise python_error("ValueError", f"a format string has a malformed field: {match[0][:50]}")
        name, path, conversion, spec = field.groups("")
        value = _follow(it, _argument(it, name or str(next(numbers)), args, kwargs), path)
        spec = brace_format(it, spec, args, kwargs, numbers) if "{" in spec else spec
        text = format_field(it, value, conversion, spec)
        size += len(text)
        reserve(it, size, 0)
        it.tick(len(text) + 40)
        return text

    return re.sub(_BRACES, replace, template)


def _argument(it: Interpreter, name: str, args: Sequence[Value], kwargs: dict[str, Value]) -> Value:
    if name.isdecimal():
        if len(name) > 9 or int(name) >= len(args):
            raise python_error("IndexError", f"the format string has no argument {name[:20]}")
        return args[int(name)]
    if name not in kwargs:
        raise key_error(it, name, kwargs)
    return kwargs[name]


def _follow(it: Interpreter, value: Value, path: str) -> Value:
    for name, key in re.findall(r"\.(\w+)|\[([^\]]+)\]", path):
        if name.startswith("_"):
            raise unsupported(f"the private attribute `{name}` in a format field")
        if name:
            value = it.attribute(value, name)
        else:
            value = it.subscript(value, int(key) if key.isdecimal() and len(key) < 20 else key)
    return value
