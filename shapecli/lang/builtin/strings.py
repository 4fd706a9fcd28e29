"""Strings and bytes."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, AnyStr

from shapecli.lang.builtin.entries import MethodsByType, constructors, functions, methods
from shapecli.lang.doubts import INEXACT_MARK, derived_from
from shapecli.lang.errors import python_error, unsupported
from shapecli.lang.runtime.formatting import brace_format, format_field
from shapecli.lang.runtime.protocols import as_key, collect, index, mapping_items, reserve, type_name
from shapecli.lang.values import (
    MISSING,
    SCALARS,
    VAGUE,
    Opaque,
    OpaqueUse,
    Value,
    is_foreign,
    payload,
    vaguest,
)

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

# Methods whose results are at most a few times as long as the string.
_BOUNDED = """capitalize casefold count endswith find index isalnum isalpha isascii isdecimal isdigit
    isidentifier islower isnumeric isprintable isspace istitle isupper lower lstrip partition removeprefix
    removesuffix rfind rindex rpartition rsplit rstrip split splitlines startswith strip swapcase title
    upper"""
_ENCODINGS = ("utf-8", "utf8", "ascii", "latin-1", "latin1")


def _argument(it: Interpreter, value: Value) -> Any:
    """An argument that Python's own string methods can safely be given. They check its type."""
    value = payload(value)
    if type(value) in SCALARS or type(value) in VAGUE:
        return value
    if isinstance(value, tuple):
        it.tick(4 * len(value))
        return tuple(payload(part) for part in value)
    if is_foreign(value):
        return index(it, value)
    raise python_error("TypeError", f"a string method cannot take a '{type_name(value)}'")


def _is_settled_outside_marks(name: str, text: str, args: tuple[Value, ...]) -> bool:
    """Whether the exact text at one end is enough to answer `startswith` or `endswith`."""
    if name not in ("startswith", "endswith") or len(args) != 1 or type(args[0]) is not str:
        return False
    step = 1 if name == "startswith" else -1
    exact, wanted = text[::step].partition(INEXACT_MARK)[0], args[0][::step]
    return INEXACT_MARK not in wanted and (len(wanted) <= len(exact) or not wanted.startswith(exact))


def _bounded(name: str) -> Callable[..., Value]:
    def apply(it: Interpreter, text: str | bytes, /, *args: Value, **kwargs: Value) -> Value:
        args = tuple(_argument(it, arg) for arg in args)
        longest = max([len(arg) for arg in args if isinstance(arg, (str, bytes, tuple))], default=0)
        it.tick(len(text) * (1 + (longest >> 6)))
        result = getattr(text, name)(*args, **{key: _argument(it, arg) for key, arg in kwargs.items()})
        if type(result) in (str, list):
            reserve(it, len(result), 6 if type(result) is list else 0)
        inexact = [part for part in (text, *args) if type(part) is str and INEXACT_MARK in part]
        if inexact and not _is_settled_outside_marks(name, str(text), args):
            return derived_from(inexact[0], result)
        return result

    return apply


def _padding(name: str) -> Callable[..., Value]:
    def apply(it: Interpreter, text: str, width: Value, /, *fill: Value) -> Value:
        width = index(it, width)
        reserve(it, max(width, len(text)))
        return getattr(text, name)(width, *[_argument(it, arg) for arg in fill])

    return apply


def _replace(it: Interpreter, text: str, old: Value, new: Value, count: Value = -1, /) -> str:
    before, after, most = _argument(it, old), _argument(it, new), index(it, count)
    found = text.count(before)
    it.tick(len(text))
    reserve(it, len(text) + (found if most < 0 else min(found, most)) * (len(after) - len(before)))
    return text.replace(before, after, most)


def _translate(it: Interpreter, text: str, table: Value, /) -> str:
    it.tick(4 * len(text))
    mapping = dict(mapping_items(it, table))
    parts = [_argument(it, mapping.get(ord(character), character)) for character in text]
    return str(
        _join(it, "", [chr(part) if type(part) is int else part for part in parts if part is not None])
    )


def make_table(it: Interpreter, /, *args: Value) -> Value:
    """`str.maketrans`."""
    parts: list[Any] = [
        dict(mapping_items(it, arg)) if len(args) == 1 else _argument(it, arg) for arg in args
    ]
    it.tick(6 * sum(map(len, parts)))
    return str.maketrans(*parts)


def _join(it: Interpreter, separator: AnyStr, values: Value, /) -> Value:
    parts = [payload(part) for part in collect(it, values)]
    if vague := vaguest(*parts):
        return vague
    texts = []
    for part in parts:
        if not isinstance(part, type(separator)):
            raise python_error("TypeError", f"join() needs strings, not '{type_name(part)}'")
        texts.append(part)
    reserve(it, sum(map(len, texts)) + len(separator) * (len(texts) - 1))
    return separator.join(texts)


def _format(it: Interpreter, template: str, /, *args: Value, **kwargs: Value) -> Value:
    return vaguest(*args, *kwargs.values()) or brace_format(it, template, args, kwargs)


def _format_map(it: Interpreter, template: str, mapping: Value, /) -> Value:
    named = {name: value for key, value in mapping_items(it, mapping) if type(name := payload(key)) is str}
    return brace_format(it, template, (), named)


def _format_one(it: Interpreter, value: Value, spec: Value = "", /) -> Value:
    return vaguest(value, spec) or format_field(it, value, "", it.describe(spec))


def _encoding(name: Value) -> str:
    # Other names would make Python import a codec.
    if type(name) is not str or name.lower() not in _ENCODINGS:
        raise unsupported("an encoding other than UTF-8, ASCII or Latin-1")
    return name


def _encode(it: Interpreter, text: str, encoding: Value = "utf-8", errors: Value = "strict") -> bytes:
    data = text.encode(_encoding(encoding), _argument(it, errors))
    reserve(it, len(data))
    return data


def _decode(it: Interpreter, data: bytes, encoding: Value = "utf-8", errors: Value = "strict") -> str:
    text = data.decode(_encoding(encoding), _argument(it, errors))
    reserve(it, max(len(text), len(data)))
    return text


def _str(it: Interpreter, object: Value = "", encoding: Value = MISSING) -> Value:
    if encoding is not MISSING and type(object) is bytes:
        return _decode(it, object, encoding)
    return vaguest(object) or it.describe(object)


def _bytes(it: Interpreter, source: Value = (), encoding: Value = MISSING) -> bytes:
    if type(source) is str and encoding is not MISSING:
        return _encode(it, source, encoding)
    if type(source) is int:
        reserve(it, source)
        return bytes(source)
    return bytes([index(it, value) for value in collect(it, source)])


def _hash(it: Interpreter, value: Value, /) -> Value:
    try:
        return hash(as_key(it, value))
    except OpaqueUse:
        # Not yet a key, so nothing needs the number.
        return Opaque("hash", "is taken of a value that shapecli cannot read", derived=True, stand_in=None)


FUNCTIONS = functions(
    {
        "format": _format_one,
        "repr": lambda it, value, /: vaguest(value) or it.represent(value),
        "ascii": lambda it, value, /: it.represent(value).encode("ascii", "backslashreplace").decode(),
        "ord": lambda it, character, /: ord(_argument(it, character)),
        "hash": _hash,
        "print": lambda it, *values, **options: it.host.see_print(),
    }
)
CONSTRUCTORS = constructors({str: _str, bytes: _bytes})
_SHARED = methods({"join": _join, **{name: _bounded(name) for name in _BOUNDED.split()}})
_OF_STR = methods(
    {
        "replace": _replace,
        "translate": _translate,
        "format": _format,
        "format_map": _format_map,
        "encode": _encode,
        **{name: _padding(name) for name in ("center", "ljust", "rjust", "zfill")},
    }
)
METHODS: MethodsByType = {
    str: _SHARED | _OF_STR,
    bytes: {name: _SHARED[name] for name in _SHARED if hasattr(bytes, name)} | methods({"decode": _decode}),
}
