"""Writing a model as the YAML of a program."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping
from typing import NamedTuple

from shapecli import codes, limits
from shapecli.findings import Failure, did_you_mean
from shapecli.importers.graph.model import Assign, Global, Model, Statement, Symbol, Value, Variable, call
from shapecli.importers.graph.syntax import Unreadable, excerpt
from shapecli.importers.writer.declarations import Declarations, SymbolRange, TensorInput, declare
from shapecli.importers.writer.guards import telling_guards
from shapecli.importers.writer.inline_sizes import fold, values_read
from shapecli.importers.writer.names import Names, is_identifier
from shapecli.importers.writer.python_text import CodeWriter, comment
from shapecli.importers.writer.recorded_results import note_results
from shapecli.importers.writer.scaffolding import lower
from shapecli.ops.host.namespaces import PREDEFINED_NAMES
from shapecli.tensor import DTYPE_NAMES

# Names that a person who edits the body expects to find. Only the user's own inputs may hide them.
_PRELUDE = (*PREDEFINED_NAMES, "max", "min", "slice", "sum", "abs", "round")
_YAML_WORDS = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"}


class Imported(NamedTuple):
    """A program, and what `verify` needs to hold it against the file that it came from."""

    text: str
    notes: list[str]
    inputs: dict[str, Variable]
    variables: dict[str, Variable]  # by their names in the program, in its order
    symbols: dict[str, str]  # the program's name for each of the model's symbols


def write_program(
    model: Model, title: str, renames: Mapping[str, str], meanings: Mapping[str, Value]
) -> Imported:
    """Consumes the model. Raises `Unreadable`, or `Failure` for a bad rename."""
    declarations = declare(model, meanings)
    lower(model)
    fold(model, declarations)
    note_results(model.body)
    checks: list[Statement] = [
        Assign(None, call("torch._check", guard), "The export holds only under these conditions.")
        for guard in telling_guards(declarations)
    ]
    read = list(values_read([*checks, *model.body, Assign(None, [value for _, value in model.outputs])]))
    _check_shapes_are_known(model, declarations, read)
    names = _name_inputs(declarations, _globals_needed(read), renames)
    outputs, leftovers = _name_outputs(model, names)
    code = CodeWriter(names)
    for block in (checks, model.body + leftovers):
        code.lines += [""] if code.lines and block else []
        code.write_block(block)

    lines = [comment(note) for note in (f"Imported from {title}.", *model.notes)]
    if declarations.symbols:
        lines.append("symbols:")
    for name, symbol in declarations.symbols.items():
        lines.append(f"  {_key(names.given[Symbol(name)])}: {_range(symbol)}")
    lines += _input_lines(declarations.tensors, code)
    lines += ["body: |", *(f"  {line}".rstrip() for line in code.lines or ["pass"])]
    lines.append(f"outputs: [{', '.join(map(_key, outputs))}]\n")
    text = "\n".join(lines)
    if len(text.encode()) > limits.FILE_BYTES:
        raise Failure(
            codes.LIMIT, f"the program for {title} would be larger than {limits.FILE_BYTES >> 20} MB"
        )
    inputs = {names.given[tensor.variable]: tensor.variable for tensor in declarations.tensors}
    symbols = {name: names.given[Symbol(name)] for name in declarations.symbols}
    return Imported(text, model.notes, inputs, code.variables, symbols)


def _check_shapes_are_known(model: Model, declarations: Declarations, read: list[Value]) -> None:
    """An argument without a shape is harmless if it is unused, as those that export fixed are."""
    used = {value for value in read if isinstance(value, Variable)}
    declared = {tensor.variable for tensor in declarations.tensors}
    for variable, _ in model.inputs:
        if variable in used and variable not in declared:
            raise Unreadable(
                f"the input `{excerpt(variable.name)}` has no shape such as `f32[s0, 4]`; "
                "`print_readable()` shows shapes, and `print(graph_module)` does not"
            )


def _globals_needed(read: list[Value]) -> set[str]:
    needed = {"torch", "getattr"}
    for value in read:
        if isinstance(value, Global):
            needed.add(value.path.partition(".")[0])
        elif isinstance(value, complex):
            needed |= {"complex", "inf", "nan"}
        elif isinstance(value, float) and not math.isfinite(value):
            needed.add(str(abs(value)))
    return needed


def _name_inputs(declarations: Declarations, needed: set[str], renames: Mapping[str, str]) -> Names:
    """The user's inputs choose first, then symbols, then weights."""
    own: dict[Variable | Symbol, str] = {
        tensor.variable: tensor.variable.name for tensor in declarations.tensors if not tensor.is_weight
    }
    own |= {Symbol(name): symbol.name for name, symbol in declarations.symbols.items()}
    weights = {tensor.variable: tensor.variable.name for tensor in declarations.tensors if tensor.is_weight}
    names = _give_names(own, weights, needed)
    if not renames:
        return names
    current = {name: owner for owner, name in names.given.items() if isinstance(owner, Variable | Symbol)}
    for old, new in renames.items():
        if old not in current:
            symbols = ", ".join(names.given[Symbol(name)] for name in declarations.symbols)
            fix = did_you_mean(old, current) or f"its symbols are: {symbols or 'none'}"
            raise Failure(
                codes.INVALID_PROGRAM, f"the graph has no symbol or input `{old}` to rename", fix=fix
            )
        if not is_identifier(new):
            raise Failure(codes.INVALID_PROGRAM, f"cannot rename `{old}`: `{new}` is not a Python name")
    wishes = {owner: renames.get(name, name) for name, owner in current.items()}
    names = _give_names(wishes, {}, needed)
    for owner, wish in wishes.items():
        if names.given[owner] != wish:
            raise Failure(
                codes.INVALID_PROGRAM, f"cannot rename to `{wish}`: the program needs that name already"
            )
    return names


def _give_names(own: dict[Variable | Symbol, str], weights: dict[Variable, str], needed: set[str]) -> Names:
    inputs = {wish for owner, wish in own.items() if isinstance(owner, Variable)}
    names = Names(needed | (set(_PRELUDE) - inputs))
    for owner, wish in (*own.items(), *weights.items()):
        names.give(owner, wish)
    return names


def _name_outputs(model: Model, names: Names) -> tuple[list[str], list[Statement]]:
    """Each output's name, and assignments for those that are not simply a variable of the body."""
    outputs = []
    leftovers: list[Statement] = []
    for wish, value in model.outputs:
        if not isinstance(value, Variable) or value in names.given:
            variable = Variable(wish)
            leftovers.append(Assign(variable, value))
            value = variable
        outputs.append(names.give(value, wish))
    return outputs, leftovers


def _key(name: str) -> str:
    """Quoted if other YAML readers would take it for a boolean or for null."""
    return f'"{name}"' if name.lower() in _YAML_WORDS else name


def _range(symbol: SymbolRange) -> str:
    fields = {"min": None if symbol.min == 1 else symbol.min, "max": symbol.max, "hint": symbol.hint}
    return "{" + ", ".join(f"{key}: {value}" for key, value in fields.items() if value is not None) + "}"


def _input_lines(tensors: list[TensorInput], code: CodeWriter) -> list[str]:
    lines = ["inputs:" if tensors else "inputs: {}"]
    first_weight = next((tensor for tensor in tensors if tensor.is_weight), None)
    for tensor in tensors:
        if tensor is first_weight:
            lines.append("  # parameters, buffers and constants")
        lines.append(f"  {_key(code.expression(tensor.variable))}: {_input(tensor, code)}")
    return lines


def _input(tensor: TensorInput, code: CodeWriter) -> str:
    def size(value: Value) -> str:
        text = code.expression(value)
        return text if text.isdigit() else _key(text) if text.isidentifier() else json.dumps(text)

    dtype = DTYPE_NAMES[tensor.dtype].short if tensor.dtype in DTYPE_NAMES else tensor.dtype
    details = []
    if tensor.stride is not None:
        details.append(f"stride: [{', '.join(map(size, tensor.stride))}]")
    if tensor.offset != 0:
        details.append(f"offset: {size(tensor.offset)}")
    if tensor.device != "cpu":
        details.append(f"device: {json.dumps(tensor.device)}")
    if not details:
        return f"{dtype}[{', '.join(map(code.expression, tensor.shape))}]"
    return f"{{dtype: {dtype}, shape: [{', '.join(map(size, tensor.shape))}], {', '.join(details)}}}"
