"""Strings and bytes."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from shapecli.lang.builtin.entries import MethodsByType, constructors, functions, methods
from shapecli.lang.errors import python_error, unsupported
from shapecli.lang.runtime.formatting import brace_format, format_field
from shapecli.lang.runtime.protocols import as_key, collect, index, mapping_items, reserve, type_name
from shapecli.lang.values import MISSING, SCALARS, VAGUE, Opaque, OpaqueUse, is_foreign, payload, vaguest

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

# Methods whose results are at most a few times as long as the string.
_BOUNDED = """capitalize casefold count endswith find index isalnum isalpha isascii isdecimal isdigit
    isidentifier islower isnumeric isprintable isspace istitle isupper lower lstrip partition removeprefix
    removesuffix rfind rindex rpartition rsplit rstrip split splitlines startswith strip swapcase title
    upper"""
_ENCODINGS = ("utf-8", "utf8", "ascii", "latin-1", "latin1")


def _argument(it: Interpreter, value: Any) -> Any:
    """An argument that Python's own string methods can safely be given."""
    value = payload(value)
    if type(value) in SCALARS or type(value) in VAGUE:
        return value
    if isinstance(value, tuple):
        it.tick(4 * len(value))
        return tuple(payload(part) for part in value)
    if is_foreign(value):
        return index(it, value)
    raise python_error("TypeError", f"a string method cannot take a '{type_name(value)}'")


def _bounded(name: str) -> Callable[..., Any]:
    def apply(it: Interpreter, text: Any, /, *args: Any, **kwargs: Any) -> Any:
        args = tuple(_argument(it, arg) for arg in args)
        longest = max([len(arg) for arg in args if type(arg) in (str, bytes, tuple)], default=0)
        it.tick(len(text) * (1 + (longest >> 6)))
        result = getattr(text, name)(*args, **{key: _argument(it, arg) for key, arg in kwargs.items()})
        if type(result) in (str, list):
            reserve(it, len(result), 6 if type(result) is list else 0)
        return result

    return apply


def _padding(name: str) -> Callable[..., Any]:
    def apply(it: Interpreter, text: str, width: Any, /, *fill: Any) -> Any:
        width = index(it, width)
        reserve(it, max(width, len(text)))
        return getattr(text, name)(width, *[_argument(it, arg) for arg in fill])

    return apply


def _replace(it: Interpreter, text: str, old: Any, new: Any, count: Any = -1, /) -> str:
    old, new, count = _argument(it, old), _argument(it, new), index(it, count)
    found = text.count(old)
    it.tick(len(text))
    reserve(it, len(text) + (found if count < 0 else min(found, count)) * (len(new) - len(old)))
    return text.replace(old, new, count)


def _translate(it: Interpreter, text: str, table: Any, /) -> str:
    it.tick(4 * len(text))
    mapping = dict(mapping_items(it, table))
    parts = [_argument(it, mapping.get(ord(character), character)) for character in text]
    return str(
        _join(it, "", [chr(part) if type(part) is int else part for part in parts if part is not None])
    )


def make_table(it: Interpreter, /, *args: Any) -> dict[int, Any]:
    """`str.maketrans`."""
    parts: list[Any] = [
        dict(mapping_items(it, arg)) if len(args) == 1 else _argument(it, arg) for arg in args
    ]
    it.tick(6 * sum(map(len, parts)))
    return str.maketrans(*parts)


def _join(it: Interpreter, separator: Any, values: Any, /) -> Any:
    parts = [payload(part) for part in collect(it, values)]
    if vague := vaguest(*parts):
        return vague
    for part in parts:
        if type(part) is not type(separator):
            raise python_error("TypeError", f"join() needs strings, not '{type_name(part)}'")
    reserve(it, sum(map(len, parts)) + len(separator) * (len(parts) - 1))
    return separator.join(parts)


def _format(it: Interpreter, template: str, /, *args: Any, **kwargs: Any) -> Any:
    return vaguest(*args, *kwargs.values()) or brace_format(it, template, args, kwargs)


def _format_map(it: Interpreter, template: str, mapping: Any, /) -> Any:
    return brace_format(it, template, (), dict(mapping_items(it, mapping)))


def _format_one(it: Interpreter, value: Any, spec: Any = "", /) -> Any:
    return vaguest(value, spec) or format_field(it, value, "", it.describe(spec))


def _encoding(name: Any) -> str:
    # Other names would make Python import a codec.
    if type(name) is not str or name.lower() not in _ENCODINGS:
        raise unsupported("an encoding other than UTF-8, ASCII or Latin-1")
    return name


def _encode(it: Interpreter, text: str, encoding: Any = "utf-8", errors: Any = "strict") -> bytes:
    data = text.encode(_encoding(encoding), _argument(it, errors))
    reserve(it, len(data))
    return data


def _decode(it: Interpreter, data: bytes, encoding: Any = "utf-8", errors: Any = "strict") -> str:
    text = data.decode(_encoding(encoding), _argument(it, errors))
    reserve(it, max(len(text), len(data)))
    return text


def _str(it: Interpreter, object: Any = "", encoding: Any = MISSING) -> Any:
    if encoding is not MISSING and type(object) is bytes:
        return _decode(it, object, encoding)
    return vaguest(object) or it.describe(object)


def _bytes(it: Interpreter, source: Any = (), encoding: Any = MISSING) -> bytes:
    if type(source) is str and encoding is not MISSING:
        return _encode(it, source, encoding)
    if type(source) is int:
        reserve(it, source)
        return bytes(source)
    return bytes([index(it, value) for value in collect(it, source)])


def _hash(it: Interpreter, value: Any, /) -> Any:
    try:
        return hash(as_key(it, value))
    except OpaqueUse:
        # Not yet a key, so nothing needs the number.
        return Opaque("hash", "is taken of a value that shapecli cannot read", derived=True)


FUNCTIONS = functions(
    {
        "format": _format_one,
        "repr": lambda it, value, /: vaguest(value) or it.represent(value),
        "ascii": lambda it, value, /: it.represent(value).encode("ascii", "backslashreplace").decode(),
        "ord": lambda it, character, /: ord(_argument(it, character)),
        "hash": _hash,
        "print": lambda it, *values, **options: None,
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
