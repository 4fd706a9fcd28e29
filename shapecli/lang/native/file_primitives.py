"""The module `_files`, on which the stand-ins that read files are built. What cannot be read is opaque."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING

from shapecli.findings import Failure
from shapecli.lang.builtin.arguments import checked
from shapecli.lang.builtin.entries import Implementations, functions
from shapecli.lang.doubts import require_real_text
from shapecli.lang.errors import exception_class, unsupported
from shapecli.lang.native.disk import ABSENT, Disk, disk_of
from shapecli.lang.native.parsers import parse, refusal, unread
from shapecli.lang.values import Value, payload, vaguest
from shapecli.stored import checkpoints, hub
from shapecli.stored.faults import Malformed, Unreadable

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

# Other names would make Python import a codec of the program's choice.
_ENCODINGS = {
    "utf8": "utf-8", "utf8sig": "utf-8-sig", "utf16": "utf-16", "ascii": "ascii", "latin1": "latin-1",
    "iso88591": "latin-1", "cp1252": "cp1252", "windows1252": "cp1252",
}  # fmt: skip
_MISSING_FILE = frozenset({"FileNotFoundError", "OSError", "IOError", "EnvironmentError"})


def _of_a_path(work: Callable[..., Value]) -> Callable[..., Value]:
    """`work` gets the interpreter, the disk, the path as text, and the other arguments."""

    def guarded(it: Interpreter, name: Value, *args: Value) -> Value:
        if vague := vaguest(name, *args):
            return vague
        text = checked(payload(name), str)
        require_real_text(text)
        try:
            if (disk := disk_of(it)) is None:
                raise Unreadable("was left unread")
            return work(it, disk, text, *args)
        except Unreadable as error:
            return unread(text, error.cause)
        except Failure as failure:
            if not failure.finding.message.startswith("cannot read "):
                raise
            return unread(text, f"cannot be read ({failure.finding.message.rpartition(': ')[2]})")

    return guarded


def _kind(it: Interpreter, disk: Disk, name: str, is_asked: Value = True) -> Value:
    """The word file or folder, or None. Where the program itself asks, the real run may have the file."""
    try:
        return "folder" if disk.find(name).is_folder else "file"
    except Unreadable as error:
        if error.cause != ABSENT:
            raise
        if is_asked is True and it.position()[0].role != "dependency":
            disk.has_guessed = True
            it.unchecked(
                "unread-file", f"`{name}` is not there, so what would be done with it is not checked"
            )
        return None


def _try_opening(it: Interpreter, disk: Disk, name: str) -> None:
    """A handler around this is not run, so the `try` must list that."""
    try:
        disk.open(name)
    except Unreadable as error:
        it.last_unread = unread(f"open({name!r})", error.cause)


def _names(it: Interpreter, disk: Disk, name: str) -> Value:
    names = it.files.list_dir(disk.find(name).path)
    it.tick(20 * len(names))
    return names


def _read(
    it: Interpreter,
    disk: Disk,
    name: str,
    encoding: Value = None,
    errors: Value = None,
    newline: Value = None,
) -> Value:
    """Bytes, or with an encoding text whose lines end as Python's text files make them."""
    path = disk.file(name)
    content: str | bytes = disk.content(path)
    if encoding is not None and isinstance(content, bytes):
        codec = _ENCODINGS.get(it.describe(encoding).lower().replace("-", "").replace("_", ""))
        if codec is None or errors not in (None, "strict", "ignore", "replace"):
            raise unsupported(f"reading text as {it.represent(encoding)}")
        try:
            content = content.decode(codec, str(errors or "strict"))
        except UnicodeError:
            is_wide = content[:2] in (b"\xff\xfe", b"\xfe\xff")
            cause = "it is saved as UTF-16" if is_wide else f"it is not valid {codec.upper()}"
            fault = Malformed(cause, fix=f"save it as {codec.upper()}, or give `open` its encoding")
            raise refusal(it, exception_class("UnicodeDecodeError"), f"cannot read {path}", fault) from None
        if newline is None:
            content = content.replace("\r\n", "\n").replace("\r", "\n")
        elif newline not in ("", "\n") or content.count("\r") != content.count("\r\n"):
            raise Unreadable(f"is opened with `newline={it.represent(newline)}`")
    disk.note_given(path, content)
    return content


def _header(it: Interpreter, disk: Disk, name: str, error_class: Value) -> Value:
    """Of a safetensors file: each tensor's dtype and shape, and the metadata."""
    path = disk.open(name)
    try:
        entries, metadata = checkpoints.safetensors_header(checkpoints.Parts(it.files, path, it.tick))
    except Malformed as fault:
        raise refusal(it, error_class, f"{path} is not a valid safetensors file", fault) from None
    return {key: tuple(entry) for key, entry in entries.items()}, metadata


def _saved(it: Interpreter, disk: Disk, name: str, constant: Value, build: Value) -> Value:
    from shapecli.lang.native.saved_objects import Rebuilder

    path = disk.file(name)
    try:
        described = checkpoints.saved_object(checkpoints.Parts(it.files, path, it.tick))
    except Malformed as fault:
        raise refusal(it, exception_class("RuntimeError"), f"cannot load {path}", fault) from None
    return Rebuilder(it, constant, build, lambda what: unread(name, f"holds {what} there")).value(described)


def _note_setting(it: Interpreter) -> None:
    """The running call holds sizes that the user may set."""
    if (disk := disk_of(it)) and it.position()[0].role != "dependency":
        disk.settings[it.where()] = None


def _note_guess(it: Interpreter) -> None:
    if disk := disk_of(it):
        disk.has_guessed = True


_FUNCTIONS: Implementations = {
    "reads_files": lambda it: disk_of(it) is not None,
    "kind": _of_a_path(_kind),
    "try_opening": _of_a_path(_try_opening),
    "names": _of_a_path(_names),
    "read": _of_a_path(_read),
    "header": _of_a_path(_header),
    "saved": _of_a_path(_saved),
    "absolute": _of_a_path(lambda it, disk, name: disk.absolute(name)),
    "expand_user": _of_a_path(lambda it, disk, name: hub.expand_user(name, it.files)),
    "note_written": _of_a_path(lambda it, disk, name: disk.note_written(name)),
    "hub_cache": lambda it: hub.hub_cache(it.files),
    "awaits_absence": lambda it: any(not names.isdisjoint(_MISSING_FILE) for names in it.rescuing),
    "unread": lambda it, name, cause: unread(it.describe(name), it.describe(cause)),
    "of_python": lambda it, name: it.modules.installed.of_python(it.describe(name)),
    "own_folder": lambda it: os.path.dirname(os.path.abspath(it.where().source.path)),
    "parse": parse,
    "note_setting": _note_setting,
    "note_guess": _note_guess,
}
MEMBERS: dict[str, Value] = dict(functions({}, with_effects=_FUNCTIONS))
