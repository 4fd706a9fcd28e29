"""Reading a printed FX graph into a model: which inputs and outputs are the user's, and their names."""

from __future__ import annotations

import re
from typing import NamedTuple

from shapecli import codes
from shapecli.findings import Failure
from shapecli.importers.graph.model import (
    Assign,
    Call,
    Input,
    Member,
    Model,
    Output,
    Range,
    TensorType,
    Value,
    Variable,
    leaves,
)
from shapecli.importers.graph.sizes import parse_size
from shapecli.importers.graph.syntax import Unreadable
from shapecli.importers.readers.choice import choose_graph
from shapecli.importers.readers.listings import Line, find_listings
from shapecli.importers.readers.printed_code import CodeReader, span_of
from shapecli.importers.readers.signature import Path, name_outputs
from shapecli.source import Source

_SPEC = re.compile(r"(\w*): ([A-Z_]+)(?: target='([^']*)')?")
# Older versions print the whole signature on one line.
_ONE_LINE_SPEC = re.compile(
    r"Kind\.([A-Z_]+): \d+>, arg=\w+\((?:name='(\w*)')?[^()]{0,500}\), target=(?:'([^']*)'|None)"
)
_RANGE = re.compile(
    r"(.{1,500}?): (?:VR\[|ValueRanges\(lower=)([^,]{1,40}), "
    r"(?:upper=)?([^,\])]{1,40})[^\])]{0,80}[\])](?:, |$)"
)
_WEIGHT_KINDS = ("PARAMETER", "BUFFER", "CONSTANT_TENSOR")
_DYNAMO_INPUT = re.compile(r"[LG]_(\w+?)_?")
_DYNAMO_CONTAINERS = re.compile(r"^self_|(?<![^_])_?(?:modules|parameters|buffers)_")


class _Spec(NamedTuple):
    name: str
    kind: str
    target: str | None


def read_printed(source: Source, graph: int | None = None, output_paths: list[Path] | None = None) -> Model:
    listings = find_listings(source.text)
    if not listings:
        raise Failure(
            codes.INVALID_PROGRAM,
            f"{source.path} is neither a .pt2 archive nor a printed graph: it has no `def forward`",
            fix="save the output of `print(exported_program)` or `graph_module.print_readable()`",
        )
    index, notes = choose_graph(source.path, [listing.title for listing in listings], graph)
    listing = listings[index]
    reader = CodeReader(source, listing.lines)
    function = reader.read_function("forward")
    model = Model([], function.body, [], notes=notes)
    results = leaves(function.result)
    from_dynamo = any(parameter.name.startswith(("L_", "G_")) for parameter in function.parameters)
    if listing.signature:
        try:
            results = _apply_signature(model, function.parameters, results, listing.signature)
        except Unreadable as error:
            span = span_of(source, listing.signature[-1])
            raise Failure(codes.INVALID_PROGRAM, f"the graph is cut off or damaged: {error}", span) from None
    elif from_dynamo:
        model.inputs = list(map(_dynamo_input, function.parameters))
    else:
        model.inputs = _inputs_by_prefix(function.parameters)
    model.inputs += [Input(weight, is_weight=True) for weight in reader.weights.values()]
    model.outputs = name_outputs(results, output_paths or ())
    if from_dynamo:  # its variables have the names that the user gave them
        model.outputs = [
            Output(value.name if isinstance(value, Variable) else name, value)
            for name, value in model.outputs
        ]
    return model


def _dynamo_input(variable: Variable) -> Input:
    """`L_x_` is the argument `x`, and `L_self_modules_fc_parameters_weight_` the weight `fc_weight`."""
    match = _DYNAMO_INPUT.fullmatch(variable.name)
    if not match:
        return Input(variable)
    is_weight = variable.name.startswith("G_") or bool(_DYNAMO_CONTAINERS.search(match[1]))
    variable.name = _DYNAMO_CONTAINERS.sub("", match[1])
    return Input(variable, is_weight)


def _inputs_by_prefix(parameters: list[Variable]) -> list[Input]:
    """Export puts parameters, buffers and constants first, and marks them `p_`, `b_` and `c_`."""
    count = 0
    for parameter in parameters[:-1]:
        tensor = parameter.recorded
        is_static = isinstance(tensor, TensorType) and all(size.isdigit() for size in tensor.shape)
        if not (is_static and re.match(r"p_.|[bc]_(?!\d*$)", parameter.name)):
            break
        parameter.name = parameter.name[2:]
        count += 1
    return [Input(parameter, position < count) for position, parameter in enumerate(parameters)]


def _apply_signature(
    model: Model, parameters: list[Variable], results: list[Value], lines: list[Line]
) -> list[Value]:
    """Fill in the model's inputs and ranges, and return the results that are the user's."""
    *spec_lines, last = (line.text for line in lines)
    ranges = re.fullmatch(r"Range constraints: [{\[](.*)[}\]]", last)
    specs = [_Spec(*match.groups()) for line in spec_lines if (match := _SPEC.match(line))]
    for kind, name, target in _ONE_LINE_SPEC.findall(lines[0].text):
        specs.append(_Spec(name, kind, target))
    if not ranges:
        raise Unreadable("its signature does not end with the range constraints")
    if len(specs) != len(parameters) + len(results):
        raise Unreadable("its signature does not match its inputs and outputs")
    _read_ranges(model, ranges[1])
    writable = {}
    for parameter, spec in zip(parameters, specs):
        is_weight = spec.kind in _WEIGHT_KINDS
        writable[is_weight, spec.target or spec.name] = parameter
        if is_weight:
            parameter.name = spec.target or parameter.name
        if spec.kind == "TOKEN":  # it only orders side effects
            model.body.insert(0, Assign(parameter, None))
        else:
            model.inputs.append(Input(parameter, is_weight))
    own = []
    for result, spec in zip(results, specs[len(parameters) :]):
        written = writable.get((spec.kind != "USER_INPUT_MUTATION", spec.target or ""))
        if spec.kind in ("USER_OUTPUT", "LOSS_OUTPUT"):
            own.append(result)
        elif spec.kind.endswith("_MUTATION") and written:
            model.body.append(Assign(None, Call(Member(written, "copy_"), (result,))))
    return own


def _read_ranges(model: Model, text: str) -> None:
    position = 0
    while position < len(text):
        match = _RANGE.match(text, position)
        if not match:
            raise Unreadable("its range constraints cannot be read")
        bounds = (int(bound) if re.fullmatch(r"-?[0-9]+", bound) else None for bound in match.groups()[1:])
        model.ranges[parse_size(match[1])] = Range(*bounds)
        position = match.end()
