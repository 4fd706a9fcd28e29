"""The calls that cover what a function's annotations admit."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from shapecli.files import Files
from shapecli.lang.compiler.scopes import has_yield
from shapecli.program.check.annotated.functions import Annotated, parameters_of
from shapecli.program.loader.call_text import CallText, import_lines, unused
from shapecli.program.loader.model_call import locate
from shapecli.static.annotations import Annotation, Array, Either, arrays_in, has_open_length, read_annotation
from shapecli.static.classes import abstract_methods, constructor_of, enum_members, signature_of
from shapecli.static.examples import Argument, examples_of, symbol_for
from shapecli.static.names import Definition, Names, PythonFile

_RANKS = (1, 2, 0)  # of a variadic axis
_MOST_VARIATIONS = 8
_DEEPEST = 3
_ANY = {"float": "torch.rand(()).item()", "bool": "bool(torch.rand(()) < 0.5)"}
_POSITIONS = ("dim", "axis")  # an int of such a name is no size
_REPEATS = re.compile(r"(\w+_)?n?(layers?|blocks?|depth|stages?)")  # each such count makes another model


class Unfillable(Exception):
    """A required parameter has no annotation from which to make a value."""

    owner = ""  # the class that it belongs to, if it is not the function's own

    def __str__(self) -> str:
        return f"{self.owner or 'it'} needs `{self.args[0]}`, whose annotation does not say what to pass"


class Variation(NamedTuple):
    call: CallText
    rank: int
    is_loose: bool  # a variadic axis has no name, or is a whole shape, so its author hardly meant every rank


class _Slot(NamedTuple):
    keyword: str
    options: list[Argument]


@lru_cache(maxsize=8)  # it reads the whole text, and is asked for each function
def _module_of(file: PythonFile, files: Files) -> str:
    return locate(file.snippet.source, files)[1]


class Calls:
    """Raises `Unfillable`. An `int` becomes a symbol, and so does one that the class needs."""

    def __init__(self, names: Names, file: PythonFile, function: Annotated, folders: Sequence[str]) -> None:
        self._names, self._file, self._function, self._folders = names, file, function, folders
        self._imports: dict[str, Definition] = {}
        self.symbols: dict[str, str] = {}
        self.abstract: list[tuple[PythonFile, ast.FunctionDef]] = []  # methods of the objects that it builds
        self._has_starred = False  # a constructor that it calls has `*args`
        node, owner = function
        self.annotations = [read_annotation(names, file, p.annotation) for p in parameters_of(node)]
        self.path = file.path
        self._is_bound = owner is not None and not function.has_decorator("staticmethod")
        top = owner or node
        self._expression = self._imported(Definition(file, top.name, top))
        if owner and node.name != "__init__":
            if not function.has_decorator("staticmethod", "classmethod"):
                self._expression = self._built(Definition(file, owner.name, owner), 0)
            self._expression += f".{node.name}"
        if function.has_decorator("property", "cached_property"):
            built = self._expression.rpartition(".")[0]
            self._expression = f"(lambda owner: lambda: owner.{node.name})({built})"
        if has_yield(*node.body):
            run = "{}.__enter__()" if function.has_decorator("contextmanager") else "list({})"
            self._expression = f"(lambda f: lambda *a, **k: {run.format('f(*a, **k)')})({self._expression})"
        self.left_out = 0  # variations
        self.variations = list(self._variations())

    @property
    def arrays(self) -> list[Array]:
        return [array for one in self.annotations for array in arrays_in(one) if isinstance(array, Array)]

    @property
    def guesses_lengths(self) -> bool:
        """Whether it passes a number of items that the annotations do not give."""
        arguments = self._function.node.args
        starred = (
            getattr(parameter, "annotation", None) for parameter in (arguments.vararg, arguments.kwarg)
        )
        return self._has_starred or any(starred) or any(map(has_open_length, self.annotations))

    @property
    def own_names(self) -> tuple[str, ...]:
        return tuple(name for name, definition in self._imports.items() if definition.file is self._file)

    def _variations(self) -> Iterator[Variation]:
        variadic = [(axis, array) for array in self.arrays for axis in array.axes if axis.is_variadic]
        is_loose = any(axis.kind == "any" or len(array.axes) == 1 for axis, array in variadic)
        for rank in _RANKS if variadic else _RANKS[:1]:
            slots = self._slots(self._file, self._function.node, self._is_bound, rank, 0)
            first = [slot.options[0] for slot in slots]
            choices = [first]
            for position, slot in enumerate(slots if rank == _RANKS[0] else ()):
                choices += [[*first[:position], other, *first[position + 1 :]] for other in slot.options[1:]]
            for arguments in choices[: _MOST_VARIATIONS + 1]:
                yield Variation(self._call(slots, arguments), rank, is_loose)
            self.left_out += len(choices[_MOST_VARIATIONS + 1 :])

    def _call(self, slots: Sequence[_Slot], arguments: Sequence[Argument]) -> CallText:
        imports = [
            line
            for name, found in self._imports.items()
            for line in import_lines(_module_of(found.file, self._names.files), [name])
        ]
        inputs = {name: str(tensor) for argument in arguments for name, tensor in argument.tensors.items()}
        texts = [slot.keyword + argument.text for slot, argument in zip(slots, arguments)]
        names = frozenset(self._imports)
        return CallText(
            self._folders, imports, self._expression, names, inputs, texts, self.symbols, has_output=False
        )

    def _slots(
        self, file: PythonFile, node: ast.FunctionDef, is_bound: bool, rank: int, depth: int
    ) -> list[_Slot]:
        arguments = node.args
        positional = [*arguments.posonlyargs, *arguments.args]
        slots = []
        for parameter, default in signature_of(node)[is_bound:]:
            name, annotation = parameter.arg, read_annotation(self._names, file, parameter.annotation)
            options = [] if depth else self._examples(name, annotation, rank)
            if default is None:
                options = options or self._plain(name, annotation, depth)
            elif options and getattr(default, "value", ...) is None:
                options = list({o.text + str(o.tensors): o for o in [*options, Argument("None")]}.values())
            if options:
                slots.append(_Slot("" if parameter in arguments.posonlyargs else f"{name}=", options))
        if arguments.vararg and not depth:
            annotation = read_annotation(self._names, file, arguments.vararg.annotation)
            extra = [self._examples(f"{arguments.vararg.arg}{n}", annotation, rank)[:1] for n in range(2)]
            if all(extra) and not arguments.defaults:
                count = len(positional) - is_bound
                slots[:count] = [
                    _Slot("", options) for options in (*(s.options for s in slots[:count]), *extra)
                ]
        return slots

    def _examples(self, name: str, annotation: Annotation, rank: int) -> list[Argument]:
        if not any(arrays_in(annotation)):
            return []
        axes = {symbol_for(axis.text) for array in self.arrays for axis in array.axes}
        return examples_of(unused(name, {*self._imports, *self.symbols, *axes, "torch"}), annotation, rank)

    def _plain(self, name: str, annotation: Annotation, depth: int) -> list[Argument]:
        if isinstance(annotation, Either):
            options = [option for option in annotation.options if option in ("int", "None", *_ANY)]
            if len(options) == len(annotation.options):
                return [argument for option in options for argument in self._plain(name, option, depth)]
        elif annotation == "int" and depth and _REPEATS.fullmatch(name):
            return [Argument("2")]
        elif annotation == "int" and (depth or name not in _POSITIONS):
            symbol = unused(symbol_for(name), set(self._imports))
            self.symbols[symbol] = "{}"
            return [Argument(symbol)]
        elif isinstance(annotation, str) and annotation in ("None", *_ANY):
            # A layer wants a plain number, such as a rate of dropout.
            return [Argument("0.1" if depth and annotation == "float" else _ANY.get(annotation, "None"))]
        elif isinstance(annotation, Definition) and (members := list(enum_members(self._names, annotation))):
            return [Argument(f"{self._imported(annotation)}.{member}") for member in members]
        elif isinstance(annotation, Definition) and depth < _DEEPEST:
            return [Argument(self._built(annotation, depth))]
        raise Unfillable(name)

    def _built(self, cls: Definition, depth: int) -> str:
        file, constructor = constructor_of(self._names, cls)
        self.abstract += abstract_methods(self._names, cls)
        try:
            if constructor and (star := constructor.args.vararg):
                if star.arg != "args":
                    raise Unfillable(f"*{star.arg}")
                self._has_starred = True
            slots = self._slots(file, constructor, True, 1, depth + 1) if constructor else []
        except Unfillable as error:
            error.owner = error.owner or f"`{cls.name}`"
            raise
        return f"{self._imported(cls)}({', '.join(slot.keyword + slot.options[0].text for slot in slots)})"

    def _imported(self, definition: Definition) -> str:
        self._imports[definition.name] = definition
        return definition.name
