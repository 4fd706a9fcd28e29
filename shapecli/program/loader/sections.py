"""Readers for the parts of a program that need no other file."""

from __future__ import annotations

from shapecli import codes
from shapecli.findings import Failure, Label, did_you_mean
from shapecli.lang import parse
from shapecli.ops import ALL_TARGETS
from shapecli.program.loader.shapes import LARGEST_SIZE, check_name, identifier, read_formula, read_tensor
from shapecli.program.model import (
    BUILT_IN_ENVS,
    Contract,
    DictSpec,
    Formula,
    LinkSpec,
    ListSpec,
    OutputSpec,
    SymbolSpec,
    TensorSpec,
    Variation,
)
from shapecli.source import Snippet, Span
from shapecli.yamltree import Mapping, Node, Scalar, Sequence
from shapecli.yamltree.fields import as_int, as_list, as_mapping, as_scalar, as_text, describe

FORMAT_VERSION = 1
# Reports write sizes as Python expressions, in which these words already mean something.
_RESERVED_NAMES = ("min", "max", "math", "_")


def is_absent(node: Node | None) -> bool:
    return node is None or (isinstance(node, Scalar) and node.is_null)


def entries_of(node: Node | None, what: str) -> list[tuple[Scalar, Node]]:
    """The keys and values of an optional mapping."""
    if node is None or is_absent(node):
        return []
    mapping = as_mapping(node, what)
    return [(mapping.keys[name], value) for name, value in mapping.entries.items()]


def check_version(node: Node | None) -> None:
    if node is not None and (version := as_int(node, "`version`")) != FORMAT_VERSION:
        message = f"the file has format version {version}, but this shapecli reads version {FORMAT_VERSION}"
        fix = "upgrade shapecli" if version > FORMAT_VERSION else None
        raise Failure(codes.INVALID_PROGRAM, message, node.span, fix=fix)


def check_target(target: str, span: Span | None) -> str:
    if target not in ALL_TARGETS:
        message = f"unknown target `{target}`; the targets are {', '.join(ALL_TARGETS)}"
        fix = f"did you mean `torch-{target}`?" if f"torch-{target}" in ALL_TARGETS else None
        raise Failure(codes.INVALID_PROGRAM, message, span, fix=fix)
    return target


def read_target(node: Node | None) -> str | None:
    return None if node is None or is_absent(node) else check_target(as_text(node, "`target`"), node.span)


def check_symbol_name(name: str, span: Span) -> None:
    check_name(name, span, "a symbol")
    if name in _RESERVED_NAMES:
        raise Failure(
            codes.INVALID_PROGRAM, f"`{name}` cannot name a symbol", span, fix="choose another name"
        )


def read_symbol(key: Scalar, node: Node) -> SymbolSpec:
    """The range is left to `check_range`, because a variation gives only a part of one."""
    check_symbol_name(key.text, key.span)
    what = f"the symbol `{key.text}`"
    if is_absent(node):
        return SymbolSpec(key.span)
    if isinstance(node, Scalar):
        return SymbolSpec(key.span, _read_size(node, what))
    if isinstance(node, Sequence):
        fix = "write a range as `{min: 1, max: 64}`"
        raise Failure(codes.INVALID_PROGRAM, f"{what} must be a number or a range", node.span, fix=fix)
    fields = as_mapping(node, what, ("min", "max", "hint")).entries
    given = {name: _read_size(value, f"`{name}`") for name, value in fields.items() if not is_absent(value)}
    return SymbolSpec(key.span, None, given.get("min"), given.get("max"), given.get("hint"))


def _read_size(node: Node, what: str) -> int:
    size = as_int(node, what)
    if abs(size) > LARGEST_SIZE:
        raise Failure(codes.INVALID_PROGRAM, f"{what} does not fit in 64 bits", node.span)
    return size


def check_range(name: str, spec: SymbolSpec) -> SymbolSpec:
    if spec.max is not None and spec.lowest > spec.max:
        message = f"the min of `{name}`, {spec.lowest}, is above its max, {spec.max}"
        raise Failure(
            codes.INVALID_PROGRAM, message, spec.span, notes=["min defaults to 1"] * (spec.min is None)
        )
    if spec.hint is not None and not spec.admits(spec.hint):
        message = f"the hint of `{name}`, {spec.hint}, is outside its range, {range_text(name, spec)}"
        raise Failure(codes.INVALID_PROGRAM, message, spec.span)
    return spec


def range_text(name: str, spec: SymbolSpec) -> str:
    return f"{name} >= {spec.lowest}" if spec.max is None else f"{spec.lowest} <= {name} <= {spec.max}"


def add_implied_symbols(symbols: dict[str, SymbolSpec], inputs: dict[str, TensorSpec | LinkSpec]) -> None:
    """A name in an input's sizes declares itself, unless it is the ragged size of a jagged tensor."""
    ragged: dict[str, Formula] = {}
    for spec in inputs.values():
        if isinstance(spec, LinkSpec):
            continue
        for position, extent in enumerate((*spec.shape, *(spec.stride or ()), spec.offset)):
            if not isinstance(extent, Formula):
                continue
            for name in extent.names:
                if name in symbols and not spec.jagged:
                    continue
                check_symbol_name(name, extent.span)
                if spec.jagged and position == 1:
                    ragged.setdefault(name, extent)
                else:
                    symbols.setdefault(name, SymbolSpec(extent.span))
    for name, extent in ragged.items():
        if name in symbols:
            message = f"`{name}` is a ragged size, so it cannot also be an ordinary symbol"
            raise Failure(
                codes.INVALID_PROGRAM, message, symbols[name].span, labels=[Label(extent.span, "ragged")]
            )


def check_storage(name: str, inputs: dict[str, TensorSpec | LinkSpec]) -> None:
    chain, spec = [name], inputs[name]
    while isinstance(spec, TensorSpec) and spec.storage is not None:
        owner = inputs.get(spec.storage)
        if owner is None:
            message = f"`storage` names `{spec.storage}`, which is not an input"
            raise Failure(codes.INVALID_PROGRAM, message, spec.span, fix=did_you_mean(spec.storage, inputs))
        if spec.storage in chain:
            message = f"`storage` goes round in a circle: {' -> '.join([*chain, spec.storage])}"
            raise Failure(codes.INVALID_PROGRAM, message, spec.span, fix="leave it out on one of them")
        chain.append(spec.storage)
        spec = owner


def read_body(node: Node) -> Snippet:
    if not isinstance(node, Scalar):
        fix = "write `body: |`, and indent the statements below it"
        raise Failure(
            codes.INVALID_PROGRAM, f"`body` must be Python code, not {describe(node)}", node.span, fix=fix
        )
    if node.style in ("", ">") and _folds_statements(node):
        raise Failure(
            codes.INVALID_PROGRAM,
            "YAML folds the lines of this body into one",
            node.span._replace(end_line=node.span.line, end_column=node.span.column + 1),
            fix="write `body: |`, which keeps line ends",
        )
    return Snippet(node.source, "", node.span.line) if node.is_null else node.snippet()


def _folds_statements(node: Scalar) -> bool:
    """Whether folding has broken the code. A YAML writer that folds a long line does not break it."""
    span = node.span
    lines = [node.source.line(number).strip() for number in range(span.line, span.end_line + 1)]
    code = lines[1:-1] if node.style and span.end_column == 1 else lines[bool(node.style) :]
    if sum(map(bool, code)) <= sum(bool(line.strip()) for line in node.text.split("\n")):
        return False
    if "#" in node.text:  # the statement after a comment would silently become a part of it
        return True
    try:
        parse(node.snippet())
    except Failure as failure:
        return failure.finding.code != codes.LIMIT
    return False


def read_outputs(node: Node | None) -> dict[str, OutputSpec]:
    if node is None:
        return {}
    outputs: dict[str, OutputSpec] = {}
    for item in [node] if isinstance(node, Mapping) else as_list(node, "`outputs`"):
        if isinstance(item, Mapping):
            named = [(key, _read_contract(value, key.text)) for key, value in entries_of(item, "`outputs`")]
        else:
            named = [(as_scalar(item, "an output"), None)]
        for key, contract in named:
            if not key.text.isidentifier():
                fix = "assign the value to a name in the body, and list names as `[a, b]`"
                raise Failure(
                    codes.INVALID_PROGRAM, f"the output `{key.text}` is not a name", key.span, fix=fix
                )
            if key.text in outputs:
                raise Failure(codes.INVALID_PROGRAM, f"the output `{key.text}` is listed twice", key.span)
            outputs[key.text] = OutputSpec(key.span, contract)
    return outputs


def _read_contract(node: Node, name: str) -> Contract:
    what = f"the contract of `{name}`"
    if isinstance(node, Sequence):
        return ListSpec(node.span, tuple(_read_contract(item, name) for item in node.items))
    if isinstance(node, Mapping):
        if "dtype" in node.entries and isinstance(node.entries.get("shape"), Sequence):
            return read_tensor(node, what)
        return DictSpec(node.span, {key: _read_contract(item, name) for key, item in node.entries.items()})
    if is_absent(node):
        return None
    return read_tensor(node, what) if "[" in as_text(node, what) else read_formula(node, what)


def read_guards(node: Node | None) -> tuple[Formula, ...] | None:
    if node is None:
        return None
    guards = tuple(read_formula(item, "a guard") for item in as_list(node, "`guards`"))
    for guard in guards:
        if guard.text.count("(") > guard.text.count(")"):
            fix = "inside `[...]`, quote a guard that contains a comma"
            raise Failure(
                codes.INVALID_PROGRAM, "a parenthesis of this guard is never closed", guard.span, fix=fix
            )
    return guards


def read_envs(node: Node | None) -> dict[str, Variation]:
    envs = {}
    for key, value in entries_of(node, "`envs`"):
        if key.text in BUILT_IN_ENVS:
            message = f"every program already has the environment `{key.text}`"
            raise Failure(codes.INVALID_PROGRAM, message, key.span, fix="choose another name")
        what = f"the environment `{key.text}`"
        fields = {} if is_absent(value) else as_mapping(value, what, ("symbols", "target")).entries
        entries = entries_of(fields.get("symbols"), "`symbols`")
        symbols = {identifier(name.text): read_symbol(name, spec) for name, spec in entries}
        envs[key.text] = Variation(symbols, read_target(fields.get("target")))
    return envs
