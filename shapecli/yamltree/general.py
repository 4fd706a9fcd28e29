"""Reading any YAML with PyYAML, and explaining its faults.

The tree is built from the parser's events, because PyYAML's own composer recurses without a limit,
expands merges without a limit, accepts duplicate keys and turns `on` and `010` into other things.
"""

from __future__ import annotations

import re
from typing import Any

import yaml
from yaml import events

from shapecli import codes, limits
from shapecli.findings import Failure, Label
from shapecli.source import Source, Span
from shapecli.yamltree.nodes import Mapping, Mark, Node, Scalar, Sequence

_Parser: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_CORE_TAGS = frozenset(
    f"tag:yaml.org,2002:{name}" for name in ("str", "int", "float", "bool", "null", "seq", "map", "merge")
)
# YAML 1.1 ends a line at these; YAML 1.2, Python and editors do not.
_DISPUTED_BREAKS = "\x85\u2028\u2029"


def read_any(source: Source, code: codes.FindingCode) -> Node:
    text = source.text
    if not text.isascii():
        for character in _DISPUTED_BREAKS:
            if character in text:
                raise Failure(
                    code,
                    f"YAML readers disagree on whether U+{ord(character):04X} ends a line",
                    _span_at_index(source, text.index(character)),
                    fix="replace it with an ordinary line end or a space",
                )
    try:
        return _build(source, _Parser(text), code)
    except yaml.MarkedYAMLError as error:
        raise _syntax_failure(source, error, code) from None
    except (yaml.YAMLError, UnicodeError):
        found = re.search("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", text)
        if found is None:
            raise Failure(
                code, "invalid YAML: an escape names no character", _span_at(source, 1, 1)
            ) from None
        message = f"the control character U+{ord(found[0]):04X} is not allowed in YAML"
        raise Failure(code, message, _span_at_index(source, found.start()), fix="delete it") from None


def _build(source: Source, parser: Any, code: codes.FindingCode) -> Node:
    next_event = parser.get_event
    next_event()
    if type(next_event()) is events.StreamEndEvent:
        raise Failure(code, "the file is empty", _span_at(source, 1, 1))
    # Counts and depths are those of the tree with its aliases expanded, which is what readers walk.
    anchors: dict[str, tuple[Node, int, int]] = {}
    unfinished: list[tuple[Any, list[Node], str | None, int, int]] = []
    children: list[Node] = []
    count = deepest = 0
    node: Node
    while True:
        event = next_event()
        kind = type(event)
        if kind is events.ScalarEvent:
            node = Scalar(
                source, _mark(event.start_mark), _mark(event.end_mark), event.value, event.style or ""
            )
            count += 1
            if event.tag is not None:
                node.plain = not event.tag.endswith(("str", "!"))
                _check_tag(node, event.tag, code)
            if event.anchor is not None:
                anchors[event.anchor] = (node, 1, 0)
        elif kind is events.MappingStartEvent or kind is events.SequenceStartEvent:
            collection = Mapping if kind is events.MappingStartEvent else Sequence
            node = collection(source, _mark(event.start_mark), bool(event.flow_style))
            if event.tag is not None:
                _check_tag(node, event.tag, code)
            unfinished.append((node, children, event.anchor, count, deepest))
            children, deepest = [], len(unfinished)
            count += 1
            if deepest > limits.YAML_DEPTH:
                raise _too_deep(node.span)
            continue
        elif kind is events.MappingEndEvent or kind is events.SequenceEndEvent:
            opened, siblings, anchor, count_before, deepest_before = unfinished.pop()
            if kind is events.MappingEndEvent:
                _fill(opened, children, code)
            else:
                opened.items = children
            opened.end = _mark(event.end_mark) if opened.flow or not children else children[-1].end
            if opened.end < opened.start:  # the last child is an alias
                opened.end = _mark(event.end_mark)
            if anchor is not None:
                anchors[anchor] = (opened, count - count_before, deepest - len(unfinished))
            node, children, deepest = opened, siblings, max(deepest, deepest_before)
        elif kind is events.AliasEvent:
            if event.anchor not in anchors:
                message = f"the alias `*{event.anchor}` names no earlier anchor"
                fix = "quote the value if the `*` is part of it"
                raise Failure(code, message, _span_of(source, event.start_mark), fix=fix)
            node, size, height = anchors[event.anchor]
            count += size
            deepest = max(deepest, len(unfinished) + height)
            if deepest > limits.YAML_DEPTH:
                raise _too_deep(_span_of(source, event.start_mark))
        else:
            break
        if count > limits.YAML_NODES:
            message = (
                f"the file has more than {limits.YAML_NODES:,} YAML values once its aliases are expanded"
            )
            raise Failure(codes.LIMIT, message, _span_of(source, event.start_mark))
        children.append(node)
    _refuse_more_documents(source, next_event, code)
    return children[0]


def _mark(mark: Any) -> Mark:
    return mark.line, mark.column


def _refuse_more_documents(source: Source, next_event: Any, code: codes.FindingCode) -> None:
    while type(start := next_event()) is not events.StreamEndEvent:
        content = next_event()
        if type(content) is not events.ScalarEvent or content.value:  # a closing `---` is harmless
            message = "the file has more than one YAML document"
            raise Failure(code, message, _span_of(source, start.start_mark), fix="give each its own file")
        next_event()


def _fill(mapping: Mapping, children: list[Node], code: codes.FindingCode) -> None:
    entries, keys = mapping.entries, mapping.keys
    merged: list[Node] = []
    for key, value in zip(children[::2], children[1::2]):
        if not isinstance(key, Scalar):
            raise Failure(code, "a key must be a name, not a list or a mapping", key.span)
        name = key.text
        if name == "<<" and key.plain:
            merged += value.items if isinstance(value, Sequence) else [value]
        elif name in entries:
            first = Label(keys[name].span, "first given here")
            raise Failure(code, f"duplicate key `{name}`", key.span, labels=[first], fix="remove one of them")
        else:
            entries[name], keys[name] = value, key
    for other in merged:
        if not isinstance(other, Mapping):
            raise Failure(code, "`<<` merges mappings only", other.span)
        for name, value in other.entries.items():
            if name not in entries:
                entries[name], keys[name] = value, other.keys[name]


def _check_tag(node: Node, tag: str, code: codes.FindingCode) -> None:
    if tag != "!" and tag not in _CORE_TAGS:
        shown = tag.replace("tag:yaml.org,2002:", "!!")
        raise Failure(code, f"the YAML tag `{shown}` is not supported", node.span, fix="write a plain value")


def _too_deep(span: Span) -> Failure:
    return Failure(codes.LIMIT, f"the YAML is nested more than {limits.YAML_DEPTH} deep", span)


def _syntax_failure(source: Source, error: yaml.MarkedYAMLError, code: codes.FindingCode) -> Failure:
    span = _span_of(source, error.problem_mark or error.context_mark)
    if "nesting depth" in (error.problem or ""):  # a newer libyaml, reading ahead, meets its own limit first
        return _too_deep(span)
    line, context = source.line(span.line), error.context or ""
    message, fix, labels = f"invalid YAML: {error.problem}", None, []
    margin = line[: len(line) - len(line.lstrip())]
    if "\t" in margin and span.column <= len(margin) + 1:
        message, fix = "YAML does not allow a tab in indentation", "indent with spaces"
    elif odd := _odd_space_near(span):
        span, fix = odd, "replace it with an ordinary space"
        message = f"YAML does not count U+{ord(odd.text):04X} as a space"
    elif line.startswith("```"):
        message, fix = "this is a Markdown code fence, not YAML", "delete the lines that start with ```"
    elif conflict := re.search("(?m)^<{7} ", source.text):
        span = _span_at_index(source, conflict.start())
        message, fix = "the file has merge conflict markers", "resolve the conflict"
    elif "flow" in context and span.text == "[":
        message = "invalid YAML: inside `{...}` or `[...]`, a shape needs quotes"
        fix = 'quote it, as in `"f32[batch, 8]"`'
    elif "mapping values are not allowed" in message:
        fix = "check the indentation, or quote a value that contains `: `"
    elif error.context_mark is not None and context:
        begun = _span_of(source, error.context_mark)
        if "simple key" in context:
            span, fix = begun, "write `key: value`, or indent the line if it belongs to the one above"
        elif context.startswith("while parsing a block"):
            fix = "check the indentation; in a `|` block, no line may be indented less than the first"
        elif begun.line != span.line:
            labels.append(Label(begun, f"{context} that starts here"))
    return Failure(code, message, span, fix=fix, labels=labels)


def _odd_space_near(span: Span) -> Span | None:
    """A no-break space or the like, as pasting brings in, on the line of a fault or the line before."""
    for number in (span.line, span.line - 1):
        if found := re.search(r"[^\S \t]|\u200b", span.source.line(number).partition("#")[0]):
            return _span_at(span.source, number, found.start() + 1)
    return None


def _span_at(source: Source, line: int, column: int) -> Span:
    return Span(source, line, column, line, column + 1)


def _span_of(source: Source, mark: Any) -> Span:
    return _span_at(source, mark.line + 1, mark.column + 1)


def _span_at_index(source: Source, index: int) -> Span:
    return _span_at(source, source.text.count("\n", 0, index) + 1, index - source.text.rfind("\n", 0, index))
