"""Reading op files: their helper functions, and their entries with families spelt out."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from shapecli import codes
from shapecli.findings import Failure, Label, did_you_mean
from shapecli.ops.definitions.entries import Entry, overloads_of
from shapecli.ops.definitions.schema import parse_schema
from shapecli.ops.definitions.targets import AUDIENCES, EVERY, TRACERS
from shapecli.source import Snippet, Source, Span
from shapecli.tuples import NamedTuple
from shapecli.yamltree import Mapping, Node, Scalar, parse_yaml
from shapecli.yamltree.fields import as_bool, as_int, as_list, as_mapping, as_scalar, as_text

FORMAT_VERSION = 1
FILE_KEYS = ("version", "tags", "uses", "helpers", "ops")
FLAGS = ("copy", "out_casts", "writes_apart", "scalars", "may_alias", "mixed_devices")
BACKWARD_KEYS = (
    "saves",
    "composite",
    "no_gradient",
    "no_derivative",
    "refuses_gradient",
    "once_differentiable",
)
COST_KEYS = ("flops", "backward_flops", "temporaries", "backward_temporaries", "passes_gradient")
ENTRY_KEYS = (
    *("schema", "python", "property", "meta", "examples", "each", "defaults", "inplace", "out"),
    *(*FLAGS, "keeps_tensors", "consumes_unbacked", "untraceable", "tags", "raises", *BACKWARD_KEYS),
    *COST_KEYS,
)
TAGS = ("pointwise", "view")
EXCEPTIONS = (
    *("RuntimeError", "NotImplementedError", "IndexError", "ValueError", "TypeError", "AssertionError"),
    *("AttributeError", "KeyError", "OverflowError", "ZeroDivisionError"),
)
PYTHON_PREFIXES = ("torch.", "Tensor.", "F.")


class OpFile(NamedTuple):
    entries: tuple[Entry, ...]
    helpers: dict[str, Snippet]
    uses: tuple[tuple[str, str], ...] = ()  # (file, helper) for each that it takes from another file


@contextmanager
def _as_opdef_faults(span: Span | None = None) -> Iterator[None]:
    """The readers of YAML and Python speak of programs; here their faults are the op file's."""
    try:
        yield
    except Failure as failure:
        found = failure.finding
        failure.finding = found._replace(
            code=found.code if found.code == codes.LIMIT else codes.INVALID_OPDEF, span=found.span or span
        )
        raise


def read_op_file(source: Source, *, validate: bool = True, examples: bool = True) -> OpFile:
    """Without `validate`, faults in schemas and rules show only when an op is first used."""
    with _as_opdef_faults():
        root = as_mapping(parse_yaml(source, codes.INVALID_OPDEF), "an op file", FILE_KEYS)
        version = root.entries.get("version")
        if version and as_int(version, "`version`") != FORMAT_VERSION:
            message = f"this shapecli reads op files of version {FORMAT_VERSION} only"
            raise Failure(codes.INVALID_OPDEF, message, version.span, fix="upgrade shapecli")
        helpers = root.entries.get("helpers")
        shared = {"tags": root.entries["tags"]} if "tags" in root.entries else {}
        listed = root.entries.get("ops")
        ops = (
            OpFile((), {})
            if listed is None
            else read_ops(listed, shared, validate=validate, examples=examples)
        )
        return ops._replace(
            helpers=_split_helpers(as_scalar(helpers, "`helpers`"), validate) if helpers else {},
            uses=_uses(root.entries["uses"]) if "uses" in root.entries else (),
        )


def read_ops(
    node: Node, shared: dict[str, Node] | None = None, *, validate: bool = True, examples: bool = True
) -> OpFile:
    """`shared` holds the fields that the file gives to every entry without its own."""
    entries = []
    with _as_opdef_faults():
        for item in as_list(node, "`ops`"):
            for fields, parameters, span in _members(as_mapping(item, "an op", ENTRY_KEYS)):
                entry = _EntryReader((shared or {}) | fields, parameters).read(span, examples)
                if validate:
                    _check_syntax(entry.meta)
                    for _, code in entry.untraceable:
                        _check_syntax(Snippet(span.source, code, anchor=fields["untraceable"].span))
                    for key, code in entry.cost:
                        _check_syntax(Snippet(span.source, f"[{code}]", anchor=fields[key].span))
                    for key, operand, code in entry.backward:
                        _check_backward(entry, key, operand, code, fields.get(key, item).span)
                    with _as_opdef_faults(fields["schema"].span):
                        overloads_of(entry)
                entries.append(entry)
    return OpFile(tuple(entries), {})


def _uses(node: Node) -> tuple[tuple[str, str], ...]:
    return tuple(
        (file, as_text(name, "a helper's name"))
        for file, names in as_mapping(node, "`uses`").entries.items()
        for name in as_list(names, "the helpers of a file")
    )


def _check_syntax(snippet: Snippet) -> None:
    from shapecli.lang import parse

    parse(snippet)


def _check_backward(entry: Entry, key: str, operand: str, code: str, span: Span) -> None:
    _check_syntax(Snippet(span.source, code if key == "composite" else f"[{code}]", anchor=span))
    with _as_opdef_faults(entry.span):
        names = [p.name for schema in entry.schemas for p in parse_schema(schema).parameters]
    if operand and operand not in names:
        message = f"`saves` names `{operand}`, which is no argument of this op"
        raise Failure(codes.INVALID_OPDEF, message, span, fix=did_you_mean(operand, names))
    if key == "composite" and len(entry.backward) > 1:
        message = "a `composite` op gets its gradients from its parts, so it takes no other key about them"
        raise Failure(codes.INVALID_OPDEF, message, span)


def _split_helpers(node: Scalar, validate: bool) -> dict[str, Snippet]:
    """One snippet for each top-level definition, so that only those in use are ever parsed."""
    whole = node.snippet()
    if validate:
        _check_syntax(whole)
    starts = list(re.finditer(r"^(?:@.*\n)*(?:def +(\w+)|(\w+) *=)", whole.text, re.MULTILINE))
    helpers: dict[str, Snippet] = {}
    line, position = whole.first_line, 0
    for start, end in zip(starts, [*(s.start() for s in starts[1:]), None]):
        line, position = line + whole.text.count("\n", position, start.start()), start.start()
        name, snippet = start[1] or start[2], whole._replace(text=whole.text[position:end], first_line=line)
        if name in helpers:
            raise defined_twice(
                f"the helper `{name}`", snippet.span(1, 0, 1, 1), helpers[name].span(1, 0, 1, 1)
            )
        helpers[name] = snippet
    if stray := re.search(r"^(?!def |@|#|\w+ *=)\w.*", whole.text, re.MULTILINE):
        number = whole.text.count("\n", 0, stray.start()) + 1
        message = "`helpers` holds only functions and constants; torch, F, aten and math are in scope"
        raise Failure(codes.INVALID_OPDEF, message, whole.span(number, 0, number, len(stray[0])))
    return helpers


def defined_twice(what: str, span: Span, first: Span) -> Failure:
    return Failure(
        codes.INVALID_OPDEF,
        f"{what} is defined twice: at {first.source.path}:{first.line} and at {span.source.path}:{span.line}",
        span,
        labels=[Label(first, "first defined here")],
        fix="remove one of them",
    )


def _members(entry: Mapping) -> Iterator[tuple[dict[str, Node], dict[str, str] | None, Span]]:
    """The entry's fields and template parameters: once, or for each member of its family."""
    for key in ("schema", "meta"):
        if key not in entry.entries:
            raise Failure(codes.INVALID_OPDEF, f"an op needs `{key}`", entry.span)
    fields = entry.entries
    if "each" not in fields:
        yield fields, None, next(iter(as_list(fields["schema"], "`schema`")), entry).span
        return
    defaults = as_mapping(fields["defaults"], "`defaults`").entries if "defaults" in fields else {}
    for row in as_list(fields["each"], "`each`"):
        given = defaults | ({"name": row} if isinstance(row, Scalar) else as_mapping(row, "a member").entries)
        parameters = {
            key: as_text(value, f"`{key}`") for key, value in given.items() if key not in ENTRY_KEYS
        }
        own = {key: value for key, value in given.items() if key in ENTRY_KEYS}
        replaced = BACKWARD_KEYS if own.keys() & BACKWARD_KEYS else ()
        yield {key: value for key, value in fields.items() if key not in replaced} | own, parameters, row.span


class _EntryReader:
    def __init__(self, fields: dict[str, Node], parameters: dict[str, str] | None) -> None:
        self.fields = fields
        self.parameters = parameters

    def read(self, span: Span, examples: bool) -> Entry:
        flags: dict[str, Any] = {
            key: as_bool(self.fields[key], f"`{key}`") for key in FLAGS if key in self.fields
        }
        schemas = self.texts("schema")
        if not schemas:
            raise Failure(codes.INVALID_OPDEF, "an op needs `schema`", span)
        return Entry(
            span,
            self.code(self.fields["meta"], "`meta`"),
            schemas,
            self.python_names("python"),
            self.python_names("property"),
            self.inplace(),
            self.out(),
            keeps_tensors=self.texts("keeps_tensors"),
            consumes_unbacked=self.consuming_targets(),
            untraceable=self.untraceable(),
            tags=self.names_among("tags", TAGS, "a tag"),
            raises=self.names_among("raises", EXCEPTIONS, "an exception of ops"),
            backward=tuple(self.backward()),
            cost=tuple((key, ", ".join(self.texts(key))) for key in COST_KEYS if key in self.fields),
            examples=tuple(self.code(node, "an example") for node in self.items("examples"))
            if examples
            else (),
            **flags,
        )

    def fill(self, text: str, node: Node) -> str:
        if self.parameters is None or "$" not in text:
            return text
        parameters = self.parameters

        def value(match: re.Match[str]) -> str:
            name = match[1] or match[2]
            if name not in parameters:
                message = f"a member of this family gives no value for `${name}`"
                raise Failure(codes.INVALID_OPDEF, message, node.span, fix=did_you_mean(name, parameters))
            return parameters[name]

        return re.sub(r"\$(?:(\w+)|\{(\w+)\})", value, text)

    def items(self, key: str) -> list[Node]:
        return as_list(self.fields[key], f"`{key}`") if key in self.fields else []

    def texts(self, key: str) -> tuple[str, ...]:
        return tuple(self.fill(as_text(node, f"`{key}`"), node).strip() for node in self.items(key))

    def code(self, node: Node, what: str) -> Snippet:
        snippet = as_scalar(node, what).snippet()
        return snippet._replace(text=self.fill(snippet.text, node))

    def switch(self, key: str) -> bool | None:
        """The value of a key that is absent, true or false; None if it says more."""
        node = self.fields.get(key)
        if node is None:
            return False
        return {"true": True, "false": False}.get(node.text.lower()) if isinstance(node, Scalar) else None

    def python_names(self, key: str) -> tuple[str, ...]:
        names = tuple(
            name.replace("torch.nn.functional.", "F.").replace("torch.Tensor.", "Tensor.")
            for name in self.texts(key)
        )
        for name, node in zip(names, self.items(key)):
            if not name.startswith(PYTHON_PREFIXES):
                message = f"the Python name `{name}` must start with one of {', '.join(PYTHON_PREFIXES)}"
                raise Failure(codes.INVALID_OPDEF, message, node.span)
        return names

    def names_among(self, key: str, known: tuple[str, ...], noun: str) -> tuple[str, ...]:
        names = self.texts(key)
        for name, node in zip(names, self.items(key)):
            if name not in known:
                message = f"`{name}` is not {noun}; the choices are {', '.join(known)}"
                raise Failure(codes.INVALID_OPDEF, message, node.span, fix=did_you_mean(name, known))
        return names

    def backward(self) -> Iterator[tuple[str, str, str]]:
        """A list of expressions is kept as their text with commas between."""
        for key in BACKWARD_KEYS:
            switch = self.switch(key)
            if key == "once_differentiable" and key in self.fields:
                as_bool(self.fields[key], f"`{key}`")
            if switch:
                yield key, "", "" if key == "composite" else "True"
            elif switch is None:
                node = self.fields[key]
                parts = node.entries if key == "saves" and isinstance(node, Mapping) else {"": node}
                for operand, listed in parts.items():
                    texts = [
                        self.fill(as_text(item, f"`{key}`"), item) for item in as_list(listed, f"`{key}`")
                    ]
                    yield key, self.fill(operand, node), ", ".join(texts)

    def untraceable(self) -> tuple[tuple[str, str], ...]:
        node = self.fields.get("untraceable")
        parts = (
            as_mapping(node, "`untraceable`", AUDIENCES).entries
            if isinstance(node, Mapping)
            else {EVERY: node}
        )
        return tuple(
            (audience, self.fill(as_text(code, "`untraceable`"), code))
            for audience, code in parts.items()
            if code
        )

    def inplace(self) -> tuple[str, ...] | None:
        switch = self.switch("inplace")
        return self.python_names("inplace") if switch is None else () if switch else None

    def out(self) -> tuple[tuple[str, str], ...] | None:
        switch = self.switch("out")
        if switch is not None:
            return () if switch else None
        spellings = as_mapping(self.fields["out"], "`out`").entries
        return tuple(
            (overload, self.fill(as_text(node, "`out`"), node)) for overload, node in spellings.items()
        )

    def consuming_targets(self) -> tuple[str, ...]:
        switch = self.switch("consumes_unbacked")
        if switch is not None:
            return TRACERS if switch else ()
        targets = self.texts("consumes_unbacked")
        if unknown := set(targets) - set(TRACERS):
            message = (
                f"`consumes_unbacked` is true, false or some of {', '.join(TRACERS)}; not {min(unknown)}"
            )
            raise Failure(codes.INVALID_OPDEF, message, self.fields["consumes_unbacked"].span)
        return targets
