"""Reading the Python that FX prints for one graph and its subgraphs."""

from __future__ import annotations

import ast
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager

from shapecli import codes
from shapecli.findings import Failure
from shapecli.importers.graph.functions import apply, autocast, device_named, global_named
from shapecli.importers.graph.model import (
    Assign,
    Call,
    Function,
    Global,
    Item,
    Member,
    Operation,
    ScalarType,
    Statement,
    TensorType,
    Value,
    Variable,
    With,
)
from shapecli.importers.graph.syntax import OPERATORS, Unreadable, excerpt, parse_statements, read_operation
from shapecli.importers.readers.annotations import read_annotation
from shapecli.importers.readers.listings import Line
from shapecli.importers.readers.origins import origin_of_comment
from shapecli.source import Source, Span

_CONSTANTS = {"inf": math.inf, "nan": math.nan, "Ellipsis": ..., "math_inf": math.inf, "math_nan": math.nan}
_GLOBALS = {*_CONSTANTS, "torch", "device", "slice", "getattr"}
_RELEASES = re.compile(r";  (?:\w+ = )++None$")
_CLASS = re.compile(r"class (\w+)\(")
_SUBGRAPH_DEPTH = 20
# A subgraph is read once for each use, so nesting could multiply a small file into a huge program.
_STATEMENTS = 500_000


class CodeReader:
    """Reads the lines of a listing. `weights` gathers the tensors that the code takes from `self`."""

    def __init__(self, source: Source, lines: list[Line], parent: CodeReader | None = None) -> None:
        self.source = source
        self.root: CodeReader = parent.root if parent else self
        self.depth: int = parent.depth + 1 if parent else 0
        self.statements_read = 0
        self.lines, self.classes = _split_classes(lines)
        self.parameters: list[Variable] = []
        self.weights: dict[str, Variable] = {}
        self.scope: dict[str, Value] = {}
        self.declared: dict[str, TensorType | ScalarType | None] = {}
        self.attributes: dict[str, str] = {}  # names for what `self` has besides tensors
        self.blocks: list[list[Statement]] = [[]]
        self.origin: str | None = None

    def read_function(self, name: str) -> Function:
        header, *lines = self.lines
        with self._at(header):
            self._read_header(header.text)
        for line in lines:
            if line.text.startswith("#"):
                if line.text.startswith(("# File:", "# No stacktrace")):
                    self.origin = origin_of_comment(line.text)
                continue
            with self._at(line):
                for statement in parse_statements(_RELEASES.sub("", line.text)):
                    if isinstance(statement, ast.Return):
                        return Function(name, self.parameters, self.blocks[0], self._result(statement.value))
                    self._read_statement(statement)
        raise Failure(
            codes.INVALID_PROGRAM,
            "the graph is cut off: it ends without a `return`",
            span_of(self.source, self.lines[-1]),
        )

    @contextmanager
    def _at(self, line: Line) -> Iterator[None]:
        self.root.statements_read += 1
        if self.root.statements_read > _STATEMENTS or self.depth > _SUBGRAPH_DEPTH:
            message = f"the graph has over {_STATEMENTS:,} nodes or {_SUBGRAPH_DEPTH} levels of subgraphs"
            raise Failure(codes.LIMIT, message, span_of(self.source, line))
        try:
            yield
        except Unreadable as error:
            problem = "is cut off or damaged" if line is self.lines[-1] else "cannot be read"
            message = f"the graph {problem} here: {error}"
            raise Failure(codes.INVALID_PROGRAM, message, span_of(self.source, line)) from None

    def _read_header(self, text: str) -> None:
        match parse_statements(text + "\n pass"):
            case [ast.FunctionDef(args=ast.arguments(args=[_, *args], vararg=None, kwarg=None))]:
                self.parameters = [self._define(arg.arg, read_annotation(arg.annotation)) for arg in args]
            case _:
                raise Unreadable("expected `def forward(self, ...)` with named parameters")

    def _define(self, name: str, recorded: TensorType | ScalarType | None) -> Variable:
        self.scope[name] = variable = Variable(name, recorded)
        return variable

    def _emit(self, target: Value, value: Value, operator: str = "=") -> None:
        self.blocks[-1].append(Assign(target, value, self.origin, operator))

    def _read_statement(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Pass() | ast.Assign(_, ast.Constant(None)):  # FX releases values after their last use
                pass
            case ast.AnnAssign(ast.Name(name), annotation, None):
                self.declared[name] = read_annotation(annotation)
            case ast.AnnAssign(ast.Name(name), annotation, ast.expr() as value):
                self._assign(name, value, read_annotation(annotation))
            case ast.Assign([ast.Name(name)], value):
                self._assign(name, value, None)
            case ast.Assign([ast.Tuple(names)], ast.Call(ast.Attribute(_, "tree_flatten_spec"))):
                self.parameters = [self._define(n, self.declared.get(n)) for n in map(ast.unparse, names)]
            case ast.Assign([ast.Subscript() as item], value):
                self._emit(self._read(item), self._read(value))
            case ast.AugAssign(ast.Name(name) as target, operator, value):
                self._update(name, self._read(target), OPERATORS[type(operator)], self._read(value))
            case _:
                raise Unreadable(f"`{excerpt(ast.unparse(statement))}` is not a statement that FX prints")

    def _update(self, name: str, old: Value, operator: str, operand: Value) -> None:
        if isinstance(old, Variable) and isinstance(old.recorded, TensorType):
            self._emit(old, operand, f"{operator}=")
        else:
            self._emit(self._define(name, None), Operation(operator, (old, operand)))

    def _assign(self, name: str, node: ast.expr, recorded: TensorType | ScalarType | None) -> None:
        attribute = _attribute_of_self(node)
        if attribute and isinstance(recorded, TensorType) and not self.depth:
            self.scope[name] = self.weights.setdefault(attribute, Variable(attribute, recorded))
        elif attribute and isinstance(recorded, TensorType):
            self._emit(self._define(name, recorded), _constant_like(recorded))
        elif attribute:
            self.attributes[name] = attribute
        elif not (isinstance(node, ast.Call) and _attribute_of_self(node.func) == "_guards_fn"):
            self._assign_value(name, self._read(node), recorded)

    def _assign_value(self, name: str, value: Value, recorded: TensorType | ScalarType | None) -> None:
        if isinstance(value, Variable):
            value.recorded = value.recorded or recorded
            self.scope[name] = value
            if value.name in _GLOBALS:  # FX renames such an argument, and then means the global again
                self.scope.pop(value.name, None)
        elif isinstance(value, Call) and value.path.endswith("._enter_autocast"):
            if len(self.blocks) > _SUBGRAPH_DEPTH:
                raise Unreadable(f"autocast regions are nested more than {_SUBGRAPH_DEPTH} deep")
            block = With(autocast(value.args), [], self.origin)
            self.blocks[-1].append(block)
            self.blocks.append(block.body)
            self.scope[name] = None
        elif isinstance(value, Call) and value.path.endswith("._exit_autocast") and len(self.blocks) > 1:
            self.blocks.pop()
        else:
            self._emit(self._define(name, recorded), value)

    def _result(self, node: ast.expr | None) -> Value:
        match node:
            case None:
                raise Unreadable("`return` has no value")
            case ast.Call(ast.Attribute(_, "tree_unflatten"), [flat, _]):
                return self._read(flat)
        return self._read(node)

    def _read(self, node: ast.expr) -> Value:
        match node:
            case ast.Name(name):
                return self._read_name(name)
            case ast.Constant(constant) if not isinstance(constant, bytes):
                return constant
            case ast.List(items):
                return list(map(self._read, items))
            case ast.Tuple(items):
                return tuple(map(self._read, items))
            case ast.Dict(keys, values) if all(isinstance(key, ast.Constant) for key in keys):
                return {self._read(key): self._read(value) for key, value in zip(keys, values) if key}
            case ast.Subscript(owner, key):
                return Item(self._read(owner), self._read(key))
            case ast.Attribute(owner, name):
                path = self._global_path(node)
                return global_named(path) if path else Member(self._read(owner), name)
            case ast.Call(function, args, keywords) if all(keyword.arg for keyword in keywords):
                kwargs = {str(keyword.arg): self._read(keyword.value) for keyword in keywords}
                return self._read_call(function, tuple(map(self._read, args)), kwargs)
        return read_operation(node, self._read)

    def _read_name(self, name: str) -> Value:
        if name in self.scope:
            return self.scope[name]
        if name in _CONSTANTS:
            return _CONSTANTS[name]
        if name not in self.attributes:
            raise Unreadable(f"`{excerpt(name)}` is used, but no line before it defines it")
        attribute = self.attributes[name]
        if not self.classes.get(attribute):
            raise Unreadable(
                f"it uses `self.{excerpt(attribute)}`, but the text has no such subgraph "
                "and no shape for it; it may be cut off"
            )
        return CodeReader(self.source, self.classes[attribute], self).read_function(attribute)

    def _read_call(self, function: ast.expr, args: tuple[Value, ...], kwargs: dict[str, Value]) -> Value:
        if module := _attribute_of_self(function):
            raise Unreadable(f"it calls the module `self.{excerpt(module)}`, whose weights it does not show")
        path = self._global_path(function)
        if path == "device" and "type" in kwargs:
            return device_named(kwargs["type"], kwargs.get("index"))
        if path:
            return apply(global_named(path), args, kwargs)
        return Call(self._read(function), args, kwargs)

    def _global_path(self, node: ast.expr) -> str | None:
        match node:
            case ast.Name(name) if name not in self.scope and name not in self.attributes:
                return name
            case ast.Attribute(owner, name) if path := self._global_path(owner):
                return f"{path}.{name}"
        return None


def span_of(source: Source, line: Line) -> Span:
    raw = source.line(line.number)
    start = max(raw.find(line.text[:20]), 0)
    return Span(source, line.number, start + 1, line.number, min(len(raw), start + 200) + 1)


def _constant_like(tensor: TensorType) -> Call:
    """A subgraph cannot declare an input, so a constant of its own is made in place."""
    if not all(re.fullmatch(r"[0-9]{1,18}", size) for size in tensor.shape):
        raise Unreadable("a constant of a subgraph has a symbolic shape")
    kwargs: dict[str, Value] = {"dtype": Global(f"torch.{tensor.dtype}"), "device": tensor.device}
    return Call(Global("torch.empty"), (list(map(int, tensor.shape)),), kwargs)


def _attribute_of_self(node: ast.expr) -> str | None:
    """The path in `self.a.b` or `getattr(self.a, "0").b`."""
    match node:
        case ast.Attribute(owner, name) | ast.Call(ast.Name("getattr"), [owner, ast.Constant(str(name))]):
            if isinstance(owner, ast.Name):
                return name if owner.id == "self" else None
            path = _attribute_of_self(owner)
            return path and f"{path}.{name}"
    return None


def _split_classes(lines: list[Line]) -> tuple[list[Line], dict[str, list[Line]]]:
    """The lines of `forward`, and of each class beside it."""
    own: list[Line] = []
    classes: dict[str, list[Line]] = {}
    current = own
    for line in lines:
        if line.indent <= lines[0].indent and (match := _CLASS.match(line.text)):
            current = classes[match[1]] = []
        else:
            current.append(line)
    return own, classes
