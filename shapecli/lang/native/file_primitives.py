"""The module `_files`, on which the stand-ins that read files are built. What cannot be read is opaque."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING

from shapecli import codes
from shapecli.findings import Failure, Finding, Label
from shapecli.lang.builtin.arguments import checked
from shapecli.lang.builtin.entries import Implementations, functions
from shapecli.lang.doubts import require_real_text
from shapecli.lang.errors import exception_class, unsupported
from shapecli.lang.native.disk import ABSENT, Disk, disk_of
from shapecli.lang.runtime.exceptions import failure_for
from shapecli.lang.values import OBJECT, SCALARS, SIZED, Object, Opaque, Value, payload, vaguest
from shapecli.source import InstalledSource, Source, Span
from shapecli.stored import checkpoints, documents, hub
from shapecli.stored.faults import Malformed, Unreadable

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

# Other names would make Python import a codec of the program's choice.
_ENCODINGS = {
    "utf8": "utf-8", "utf8sig": "utf-8-sig", "utf16": "utf-16", "ascii": "ascii", "latin1": "latin-1",
    "iso88591": "latin-1", "cp1252": "cp1252", "windows1252": "cp1252",
}  # fmt: skip
_MISSING_FILE = frozenset({"FileNotFoundError", "OSError", "IOError", "EnvironmentError"})
_STEPS_PER_YAML_NODE = 200


def unread(name: str, cause: str) -> Opaque:
    return Opaque(name, cause, derived=True, stand_in=None)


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
            raise _refusal(it, exception_class("UnicodeDecodeError"), f"cannot read {path}", fault) from None
        if newline is None:
            content = content.replace("\r\n", "\n").replace("\r", "\n")
        elif newline not in ("", "\n") or content.count("\r") != content.count("\r\n"):
            raise Unreadable(f"is opened with `newline={it.represent(newline)}`")
    disk.note_given(path, content)
    return content


def _refusal(
    it: Interpreter, kind: Value, what: str, fault: Malformed, source: Source | None = None
) -> Exception:
    place = f" (line {fault.line})" if fault.line else ""
    failure = failure_for(it, it.call(kind, [f"{what}: {fault.cause}{place}"]))
    if isinstance(failure, Failure):
        line, column = fault.line, fault.column
        labels = (Label(Span(source, line, column, line, column + 1), "here"),) if source and line else ()
        failure.finding = failure.finding._replace(labels=labels, fix=fault.fix)
    return failure


def parse(it: Interpreter, form: Value, data: Value, error_class: Value, *dialect: Value) -> Value:
    """JSON, TOML, or the list of a YAML file's documents."""
    if vague := vaguest(data):
        return vague
    content = data if type(data) is bytes else checked(payload(data), str)
    it.tick((4 if form == "JSON" else 20) * len(content))
    source = it.disk.source_of(content) if it.disk else None
    name = source.path if source else "the text"

    def unread_part(what: str) -> Value:
        return unread(name, f"holds {what} there")

    try:
        if form == "JSON":
            return documents.json_value(content)
        if form == "TOML":
            return documents.toml_value(checked(content, str), unread_part)
        return _yaml(it, content, unread_part, *dialect)
    except Unreadable as error:
        return unread(name, error.cause)
    except Malformed as fault:
        raise _refusal(it, error_class, f"{name} is not valid {form}", fault, source) from None


def _yaml(
    it: Interpreter,
    content: str | bytes,
    unread_part: documents.Unread,
    name: Value,
    tags: Value = (),
    resolver: Value = None,
) -> Value:
    from shapecli.stored.yaml_values import Dialect, yaml_documents

    tag_of = None if resolver is None else lambda text: it.call(resolver, [text])
    dialect = Dialect(it.describe(name), unread_part, [it.describe(tag) for tag in it.collect(tags)], tag_of)
    return yaml_documents(content, dialect, lambda nodes: it.tick(_STEPS_PER_YAML_NODE * nodes))


def _header(it: Interpreter, disk: Disk, name: str, error_class: Value) -> Value:
    """Of a safetensors file: each tensor's dtype and shape, and the metadata."""
    path = disk.open(name)
    try:
        entries, metadata = checkpoints.safetensors_header(checkpoints.Parts(it.files, path, it.tick))
    except Malformed as fault:
        raise _refusal(it, error_class, f"{path} is not a valid safetensors file", fault) from None
    return {key: tuple(entry) for key, entry in entries.items()}, metadata


def _saved(it: Interpreter, disk: Disk, name: str, constant: Value, build: Value) -> Value:
    from shapecli.lang.native.saved_objects import Rebuilder

    path = disk.file(name)
    try:
        described = checkpoints.saved_object(checkpoints.Parts(it.files, path, it.tick))
    except Malformed as fault:
        raise _refusal(it, exception_class("RuntimeError"), f"cannot load {path}", fault) from None
    return Rebuilder(it, constant, build, lambda what: unread(name, f"holds {what} there")).value(described)


def _users_line(it: Interpreter) -> Span:
    """Above any package that is running."""
    spans = [*(caller.span for caller in it.stack()), it.where()]
    return next((span for span in reversed(spans) if type(span.source) is not InstalledSource), spans[-1])


def _fail(
    it: Interpreter, code: Value, message: Value, notes: Value = (), fix: Value = None, kind: Value = ""
) -> None:
    """With the `kind` "warning" the run goes on. Any other names the exception."""
    found = Finding(codes.named(it.describe(code)), it.describe(message))
    found = found._replace(notes=tuple(map(it.describe, it.collect(notes))))
    found = found._replace(fix=None if fix is None else it.describe(fix))
    if kind == "warning":
        found = found._replace(severity="warning", span=_users_line(it))
        return None if found in it.findings else it.reinstate([found])
    raise Failure(found.code, found.message, notes=found.notes, fix=found.fix, raises=it.describe(kind))


def _take_to_fit(it: Interpreter, state: Value) -> None:
    opaque = checked(state, Opaque)
    if opaque.stand_in is None and opaque.derived and opaque.cause is None:
        message = f"the weights are taken to fit: they come from `{opaque.origin}`, which {opaque.reason}"
        it.unchecked("unread-file", message, _users_line(it))
    else:
        it.trust.value(opaque, "to fit the module that it is loaded into")


def _builtin_type(value: Value) -> Value:
    return type(value) if type(value) in SCALARS | SIZED else OBJECT


def _needed(it: Interpreter, value: Value, need: Value) -> Value:
    if type(value) is Opaque:
        raise value.failure(it.describe(need))
    return value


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
    "was_handed_on": lambda it, value: id(value) in it.trust.handed,
    "of_python": lambda it, name: it.modules.installed.of_python(it.describe(name)),
    "own_folder": lambda it: os.path.dirname(os.path.abspath(it.where().source.path)),
    # A config holds an opaque value as a leaf, which spreads to whatever reads it. So asking lists nothing.
    "type_of": lambda it, value: value.cls if isinstance(value, Object) else _builtin_type(value),
    "needed": _needed,
    "parse": parse,
    "fail": _fail,
    "unchecked": lambda it, reason, text: it.unchecked(
        it.describe(reason), it.describe(text), _users_line(it)
    ),
    "take_to_fit": _take_to_fit,
    "note_setting": _note_setting,
    "note_guess": _note_guess,
}
MEMBERS: dict[str, Value] = dict(functions({}, with_effects=_FUNCTIONS))
