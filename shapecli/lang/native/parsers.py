"""JSON, TOML and YAML as values, and a loader's refusal as the exception that the program sees."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shapecli.findings import Failure, Label
from shapecli.lang.builtin.arguments import checked
from shapecli.lang.runtime.exceptions import failure_for
from shapecli.lang.values import Opaque, Value, payload, vaguest
from shapecli.source import Source, Span
from shapecli.stored import documents
from shapecli.stored.faults import Malformed, Unreadable

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

_STEPS_PER_YAML_NODE = 200


def unread(name: str, cause: str) -> Opaque:
    return Opaque(name, cause, derived=True, stand_in=None)


def refusal(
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
        raise refusal(it, error_class, f"{name} is not valid {form}", fault, source) from None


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
