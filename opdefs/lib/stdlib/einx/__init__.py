"""einx, which generates code as it runs and so cannot be read. Each call aligns its tensors by their axes."""

import builtins
import functools

import torch
from _interpreter import is_opaque, is_unknown, unsupported

from einx._expressions import Call


def _described(operation):
    def function(description, *tensors, **lengths):
        for tensor in tensors:
            if is_unknown(tensor) or is_opaque(tensor):
                return tensor
        if lengths.pop("keepdims", None):
            unsupported("`keepdims` in einx")
        return operation(Call(description, tensors, lengths))

    return function


def _flat(groups):
    return [axis for group in groups for axis in group]


def _elementwise(name, *, takes_numbers=True):
    def operation(call):
        call.check(
            not builtins.any(expression.marked for expression in call.inputs),
            "must have no square brackets",
        )
        groups = (call.output or _widest(call)).groups
        operands = [call.aligned(number, _flat(groups)) for number in range(len(call.tensors))]
        if not takes_numbers:
            operands = [torch.as_tensor(operand) for operand in operands]
        elif name in _COMPARISONS:
            operands[0] = torch.as_tensor(operands[0])
        function = getattr(torch, name)
        return call.finished(
            function(*operands) if name == "where" else functools.reduce(function, operands), groups
        )

    return _described(operation)


def _widest(call):
    """The input that has the axes of all others, which stands for an output that is left out."""
    named = {axis for expression in call.inputs for axis in expression.axes if not axis.startswith("1#")}
    found = [expression for expression in call.inputs if named <= set(expression.axes)]
    is_clear = bool(found) and builtins.all(expression.groups == found[0].groups for expression in found)
    call.check(is_clear, "needs an output, since no single input has all the axes")
    return found[0]


def _kept_and_gone(call):
    """The output's groups, and the axes that are reduced: those in brackets, or else those that it lacks."""
    marked = list(dict.fromkeys([axis for expression in call.inputs for axis in expression.marked]))
    if call.output is None:
        call.check(len(call.inputs) == 1, "needs an output")
        groups = [group for group in call.inputs[0].groups if len(group) != 1 or group[0] not in marked]
        return [[axis for axis in group if axis not in marked] for group in groups], marked
    axes = dict.fromkeys([axis for expression in call.inputs for axis in expression.axes])
    return call.output.groups, marked or [axis for axis in axes if axis not in call.output.axes]


def _reduction(name):
    def operation(call):
        groups, gone = _kept_and_gone(call)
        if not gone:
            unsupported("an einx reduction over no axis")
        kept = _flat(groups)
        tensor = call.aligned(0, kept + gone).flatten(len(kept))
        return call.finished(getattr(torch, name)(tensor, -1), groups)

    return _described(operation)


def _along_marked(name):
    def operation(call):
        source = call.inputs[0]
        call.check(bool(source.marked), "needs an axis in square brackets")
        output = call.output or source
        tensor = call.aligned(0, output.axes)
        return call.finished(getattr(torch, name)(tensor, output.axes.index(source.marked[0])), output.groups)

    return _described(operation)


@_described
def dot(call):
    groups, gone = _kept_and_gone(call)
    kept = _flat(groups)
    letters = {axis: chr(ord("a") + number) for number, axis in enumerate(kept + gone)}
    inputs = [[axis for axis in expression.axes if axis in letters] for expression in call.inputs]
    operands = [call.aligned(number, axes) for number, axes in enumerate(inputs)]
    present = _flat(inputs)
    sides = ["".join([letters[axis] for axis in axes if axis in present]) for axes in (*inputs, kept)]
    tensor = torch.einsum(f"{','.join(sides[:-1])}->{sides[-1]}", *operands)
    return call.finished(tensor[tuple([slice(None) if axis in present else None for axis in kept])], groups)


@_described
def get_at(call):
    """Each marked axis of the first tensor has its coordinate in one of the others."""
    call.check(call.output is not None, "needs an output")
    source, kept, coordinates = call.inputs[0], call.output.axes, []
    for number, expression in list(enumerate(call.inputs))[1:]:
        index = torch.as_tensor(call.aligned(number, kept + expression.marked))
        coordinates += index.unbind(-1) if expression.marked else [index]
    wanted = len(source.marked)
    call.check(len(coordinates) == wanted, f"needs {wanted} coordinates, not {len(coordinates)}")
    others = [axis for axis in kept if axis in source.axes]
    tensor = call.aligned(0, others + source.marked)
    positions = [
        torch.arange(call.lengths[axis], device=tensor.device).view([-1 if a == axis else 1 for a in kept])
        for axis in others
    ]
    return call.finished(tensor[(*positions, *coordinates)], call.output.groups)


@_described
def id(call):
    if len(call.inputs) > 1:
        unsupported("einx.id with several tensors")
    output = call.output or call.inputs[0]
    return call.finished(torch.as_tensor(call.aligned(0, output.axes)), output.groups)


rearrange = id
_COMPARISONS = {
    "eq": "equal",
    "ne": "not_equal",
    "lt": "less",
    "le": "less_equal",
    "gt": "greater",
    "ge": "greater_equal",
}
globals().update({public: _elementwise(name) for name, public in _COMPARISONS.items()})
for _name in ("add", "subtract", "multiply", "divide", "true_divide", "floor_divide", "where"):
    globals()[_name] = _elementwise(_name)
for _name in ("logical_and", "logical_or", "maximum", "minimum", "logaddexp"):
    globals()[_name] = _elementwise(_name, takes_numbers=False)
for _name in ("sum", "mean", "var", "std", "prod", "count_nonzero", "any", "all", "logsumexp"):
    globals()[_name] = _reduction(_name)
max, min = _reduction("amax"), _reduction("amin")
softmax, log_softmax = _along_marked("softmax"), _along_marked("log_softmax")
