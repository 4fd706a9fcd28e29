"""JSON and TOML, by Python's own parsers."""

from __future__ import annotations

import json
import re
from collections.abc import Callable

from shapecli import limits
from shapecli.stored.faults import Malformed, Unreadable

Unread = Callable[[str], object]  # makes the stand-in for a value that is no plain data, given its kind

_PLAIN = (str, int, float, bool, type(None))
_SAVE_WITHOUT_MARK = "save the file as UTF-8 without a byte order mark"
_LONGEST_KEY = 1000  # of TOML's dotted keys, which take quadratic time


def json_value(data: str | bytes) -> object:
    try:
        return json.loads(data, parse_int=_integer)
    except json.JSONDecodeError as error:
        if error.doc.startswith("\ufeff"):
            fix = f"{_SAVE_WITHOUT_MARK}, or open it with `encoding='utf-8-sig'`"
            raise Malformed("it starts with a byte order mark", 1, 1, fix) from None
        raise Malformed(_json_cause(error), error.lineno, error.colno) from None
    except UnicodeDecodeError as error:
        raise Malformed(f"it is not valid {error.encoding.upper()}") from None
    except RecursionError:
        raise Unreadable("nests too deeply") from None


def _json_cause(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if not rest.strip() or error.msg.startswith("Unterminated"):
        return "it is cut off" if before or rest.strip() else "it is empty"
    if rest.startswith(("//", "/*", "#")):
        return "JSON has no comments"
    if before.endswith(",") and rest.startswith(("}", "]")):
        return "JSON allows no comma after the last entry"
    return error.msg[:1].lower() + error.msg[1:].removesuffix(" at")


def _integer(text: str) -> int:
    if len(text) > limits.INTEGER_BITS // 4:
        raise Unreadable("holds an integer that is too large")
    return int(text)


def toml_value(text: str, unread: Unread) -> object:
    import tomllib

    if text.startswith("\ufeff"):
        raise Malformed("it starts with a byte order mark", 1, 1, _SAVE_WITHOUT_MARK)
    if any(line.partition("=")[0].count(".") > _LONGEST_KEY for line in text.split("\n")):
        raise Unreadable("nests too deeply")
    try:
        return plain_data(tomllib.loads(text), unread)
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).rpartition(" (at ")
        line, column = map(int, re.findall(r"\d+", place) or (text.rstrip().count("\n") + 1, 1))
        raise Malformed(cause[:1].lower() + cause[1:200], line, column) from None
    except RecursionError:
        raise Unreadable("nests too deeply") from None
    except ValueError:
        raise Unreadable("holds an integer that is too large") from None


def plain_data(value: object, unread: Unread) -> object:
    """With a stand-in for each date and time."""
    if isinstance(value, dict):
        return {key: plain_data(item, unread) for key, item in value.items()}
    if isinstance(value, list):
        return [plain_data(item, unread) for item in value]
    if type(value) is int and value.bit_length() > limits.INTEGER_BITS:
        raise Unreadable("holds an integer that is too large")
    return value if isinstance(value, _PLAIN) else unread(f"a {type(value).__name__}")
