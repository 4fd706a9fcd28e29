"""Annotations as data. They are read from the text and never evaluated, so jaxtyping need not be there."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

from shapecli.findings import Failure
from shapecli.lang import parse
from shapecli.source import Snippet
from shapecli.static.axes import Axis, axes_of, dtypes_of
from shapecli.static.classes import method_of
from shapecli.static.names import Definition, Names, PythonFile
from shapecli.tensor import DType
from shapecli.tensor.dtypes import DTYPES

_MOST_PARTS = 200  # aliases can double at each level
_SEQUENCES = ("list", "List", "Sequence", "MutableSequence", "Iterable", "Collection")
_MAPPINGS = ("dict", "Dict", "Mapping", "MutableMapping", "OrderedDict")
_WRAPPERS = ("Annotated", "Final", "ClassVar")


class Array(NamedTuple):
    """One of jaxtyping's, such as `Float[Tensor, "batch width"]`."""

    kind: str
    dtypes: frozenset[DType]
    axes: tuple[Axis, ...]
    is_tensor: bool  # rather than an array of numpy's or JAX's

    def __str__(self) -> str:
        return f'{self.kind}[{"Tensor" if self.is_tensor else "Array"}, "{" ".join(map(str, self.axes))}"]'


class Unreadable(NamedTuple):
    """One of jaxtyping's that cannot be used."""

    reason: str
    is_wrong: bool = False  # jaxtyping refuses it too


class Either(NamedTuple):
    options: tuple[Annotation, ...]


class Container(NamedTuple):
    """A `tuple` has one annotation for each item. The others have one for all."""

    kind: Literal["tuple", "repeated", "list", "dict", "tree"]
    items: tuple[Annotation, ...]


# Text is a dotted name from outside the project, such as `int`, `None` or `torch.Tensor`; empty if unknown.
Annotation: TypeAlias = Array | Unreadable | Either | Container | Definition | str


def arrays_in(annotation: Annotation) -> Iterator[Array | Unreadable]:
    if isinstance(annotation, Array | Unreadable):
        yield annotation
    elif isinstance(annotation, Either | Container):
        for inner in annotation.options if isinstance(annotation, Either) else annotation.items:
            yield from arrays_in(inner)


def has_open_length(annotation: Annotation) -> bool:
    """Whether it admits any number of arrays."""
    if isinstance(annotation, Container):
        is_open = annotation.kind != "tuple" and any(arrays_in(annotation))
        return is_open or any(map(has_open_length, annotation.items))
    return isinstance(annotation, Either) and any(map(has_open_length, annotation.options))


def read_annotation(names: Names, file: PythonFile, node: ast.expr | None) -> Annotation:
    return "" if node is None else _Reader(names).read(file, node)


def shorthand_of(names: Names, definition: Definition) -> Array | None:
    """`Float = Wrapper(Float)`, whose `__getitem__` fills in the type so that `Float["b d"]` is enough."""
    match definition.node:
        case ast.Call(callee, [ast.Name(kind) | ast.Attribute(_, kind)]) if dtypes := dtypes_of(kind):
            wrapper = names.meaning(definition.file, callee)
        case _:
            return None
    if not isinstance(wrapper, Definition):
        return None
    file, method = method_of(names, wrapper, "__getitem__")
    match method and method.body[-1]:
        case ast.Return(ast.Subscript(ast.Attribute(), ast.Tuple([array_type, ast.Name()]))):
            return Array(kind, dtypes, (), _admits_tensors(read_annotation(names, file, array_type)))
    return None


class _Reader:
    def __init__(self, names: Names) -> None:
        self._names = names
        self._parts = 0

    def read(self, file: PythonFile, node: ast.expr) -> Annotation:
        self._parts += 1
        if self._parts > _MOST_PARTS:
            return ""
        match node:
            case ast.Constant(None):
                return "None"
            case ast.Constant(str(text)):
                return self._quoted(file, text)
            case ast.BinOp(left, ast.BitOr(), right):
                return self._either(file, [left, right])
            case ast.Subscript(owner, ast.Tuple(arguments)):
                return self._generic(file, owner, arguments)
            case ast.Subscript(owner, argument):
                return self._generic(file, owner, [argument])
        meaning = self._names.meaning(file, node)
        if isinstance(meaning, Definition) and isinstance(meaning.node, ast.expr):
            return self.read(meaning.file, meaning.node)
        return meaning if isinstance(meaning, Definition | str) else ""

    def _quoted(self, file: PythonFile, text: str) -> Annotation:
        try:
            statements = parse(Snippet(file.snippet.source, text.strip()))
        except Failure:
            return ""
        match statements:
            case [ast.Expr(node)]:
                return self.read(file, node)
        return ""

    def _either(self, file: PythonFile, nodes: list[ast.expr]) -> Either:
        read = [self.read(file, node) for node in nodes]
        return Either(tuple(o for one in read for o in (one.options if isinstance(one, Either) else [one])))

    def _generic(self, file: PythonFile, owner: ast.expr, arguments: list[ast.expr]) -> Annotation:
        meaning = self._names.meaning(file, owner)
        if isinstance(meaning, Definition) and (dtypes := self._own_dtypes(meaning)):
            return self._array(file, meaning.name, dtypes, arguments)
        if isinstance(meaning, Definition) and (short := shorthand_of(self._names, meaning)):
            return self._array(file, short.kind, short.dtypes, arguments, of=short)
        if not isinstance(meaning, str) or not arguments:
            return ""
        name = meaning.rpartition(".")[2]
        if meaning.startswith("jaxtyping.") and (dtypes := dtypes_of(name)):
            return self._array(file, name, dtypes, arguments)
        if name in ("Union", "Optional"):
            return self._either(file, arguments + [ast.Constant(None)] * (name == "Optional"))
        first = self.read(file, arguments[-1 if name in _MAPPINGS else 0])
        if name in ("tuple", "Tuple"):
            if getattr(arguments[-1], "value", None) is ...:
                return Container("repeated", (first,))
            return Container("tuple", (first, *(self.read(file, node) for node in arguments[1:])))
        if name in _SEQUENCES or name in _MAPPINGS:
            return Container("list" if name in _SEQUENCES else "dict", (first,))
        if name == "PyTree":
            return Container("tree", (first,))
        return first if name in _WRAPPERS else ""

    def _own_dtypes(self, definition: Definition) -> frozenset[DType] | None:
        """Those of a subclass of `AbstractDtype`."""
        file, _, node = definition
        if not isinstance(node, ast.ClassDef):
            return None
        if "jaxtyping.AbstractDtype" not in [self._names.meaning(file, base) for base in node.bases]:
            return None
        listed = [inner.value for inner in ast.walk(node) if isinstance(inner, ast.Constant)]
        return frozenset(dtype for dtype in DTYPES if dtype.name in listed) or frozenset(DTYPES)

    def _array(
        self,
        file: PythonFile,
        kind: str,
        dtypes: frozenset[DType],
        arguments: list[ast.expr],
        of: Array | None = None,
    ) -> Annotation:
        if len(arguments) != (1 if of else 2):
            return Unreadable(f'it needs a type and axes, as in {kind}[Tensor, "batch width"]', is_wrong=True)
        meaning = self._names.meaning(file, arguments[-1])
        axes = meaning.node if isinstance(meaning, Definition) else arguments[-1]
        if not isinstance(axes, ast.Constant) or not isinstance(axes.value, str):
            return Unreadable("its axes are not a plain string")
        inner = of or self.read(file, arguments[0])
        try:
            if isinstance(inner, Array):
                both = axes_of(" ".join([axes.value, *map(str, inner.axes)]))
                kind = inner.kind if inner.dtypes <= dtypes else kind
                return Array(kind, dtypes & inner.dtypes, both, inner.is_tensor)
            return Array(kind, dtypes, axes_of(axes.value), _admits_tensors(inner))
        except ValueError as error:
            return Unreadable(str(error), is_wrong=True)


def _admits_tensors(annotation: Annotation) -> bool:
    if isinstance(annotation, Either):
        return any(map(_admits_tensors, annotation.options))
    # A program's body has `torch` and `nn` without importing them.
    return isinstance(annotation, str) and (
        annotation.startswith(("torch.", "nn.")) or annotation == "typing.Any"
    )
