"""Holding what entries say of FLOPs and temporaries against PyTorch, in the calls of their examples."""

from __future__ import annotations

from collections.abc import Iterator

from shapecli import codes
from shapecli.cost.events import Log
from shapecli.cost.lines import Line
from shapecli.cost.peaks import size_of
from shapecli.cost.prices import states
from shapecli.findings import Finding
from shapecli.ops import Registry
from shapecli.ops.definitions.entries import Entry
from shapecli.ops.operands import leaves
from shapecli.optools.examples import Example, read_call, written_form
from shapecli.optools.marks import COSTS
from shapecli.optools.prediction import Prediction
from shapecli.optools.verify import sizing
from shapecli.optools.verify.gradients import needs_of, trials_of, unless_marked
from shapecli.optools.verify.observations import Expense, GraphProbe, PyTorch
from shapecli.symbolic import total
from shapecli.tensor import FakeTensor

# For each pass, the keys that speak of its memory.
_PASSES = {"the call": {"temporaries"}, "its backward": {"backward_temporaries", "passes_gradient"}}
_ENLARGED = 3  # so that masks and single numbers, which entries leave out, matter little
_SLACK = 0.2


def cost_faults(
    entry: Entry, example: Example, registry: Registry, pytorch: PyTorch
) -> tuple[list[Finding], int]:
    """The first disagreement, and how many passes were compared. FLOPs that an entry lacks are one too."""
    probes = list(_probes(example, registry, in_full=bool(entry.cost)))
    keys, faults, count = {key for key, _ in entry.cost}, [], 0
    for probe, real in zip(probes, pytorch.expenses(probes)):
        if not (keys or any(expense.flops for expense in real)):
            continue
        for (name, claims), ours, theirs in zip(_PASSES.items(), _predicted(example, probe, registry), real):
            is_counted = not (ours.uncounted or any(_states_flops(op, registry) for op in theirs.uncounted))
            count += bool((is_counted and theirs.flops) or keys & claims)
            if is_counted and ours.flops != theirs.flops and (theirs.flops or "flops" not in keys):
                fault = f"{name} takes {theirs.flops} FLOPs in PyTorch, but {ours.flops} by the entry"
            elif keys & claims and abs(ours.held - theirs.held) > _SLACK * theirs.held + 32:
                fault = f"{name} holds {theirs.held} bytes in PyTorch, but {ours.held} by the entry"
            else:
                continue
            faults.append(Finding(codes.INVALID_OPDEF, fault, example.span, _notes(example, probe)))
    return unless_marked(COSTS, example, faults, count), count


def _probes(example: Example, registry: Registry, *, in_full: bool) -> Iterator[GraphProbe]:
    """Unless `in_full`, only with gradients for all inputs at once."""
    for trial in trials_of(example, registry):
        if trial.variant.layouts:
            continue
        enlarged = {name: size * _ENLARGED for name, size in trial.sizes.items()}
        if sizing.admits(Prediction(example, registry, trial.variant), enlarged):
            trial = trial._replace(sizes=enlarged)
        choices = needs_of(trial) or [frozenset()]
        yield from (GraphProbe(trial, needs) for needs in (choices if in_full else choices[-1:]))


def _states_flops(kernel: str, registry: Registry) -> bool:
    return any(states(op, "flops") for op in registry.overloads(kernel))


def _notes(example: Example, probe: GraphProbe) -> tuple[str, ...]:
    sizes = "".join(f", {name} = {size}" for name, size in probe.trial.sizes.items())
    needs = ", ".join(map(str, sorted(probe.needs))) or "none"
    return f"the call is {written_form(example.call)}{sizes}", f"the inputs that require a gradient: {needs}"


def _predicted(example: Example, probe: GraphProbe, registry: Registry) -> Iterator[Expense]:
    trial, needs = probe
    prediction = Prediction(example, registry, trial.variant, sizes=trial.sizes, needs=needs, is_metered=True)
    assert prediction.meter is not None
    log = prediction.meter.log
    results = [value for value in leaves([prediction.value]) if type(value) is FakeTensor]
    # PyTorch builds some complex ops from several real ones, and counts others as if they were real.
    if prediction.error or any(tensor.dtype.is_complex for tensor in (*results, *prediction.inputs.values())):
        return
    given = {tensor.storage.block for tensor in (*prediction.inputs.values(), *prediction.leaves.values())}
    forward = _expense([event for event in log if event not in given])
    left_out = frozenset(gap.message for gap in prediction.meter.gaps)
    yield forward._replace(uncounted=left_out)
    outputs = [result for result in results if result.requires_grad]
    starts = [prediction.mode.new_tensor(output.shape, output.dtype) for output in outputs]
    inputs = [prediction.inputs[number] for number in prediction.leaves]
    begin = len(log)
    call = read_call("torch.autograd.grad(outputs, inputs, starts, allow_unused=True)", example.span).call
    prediction.evaluate(call, {"outputs": outputs, "inputs": inputs, "starts": starts})
    if not prediction.error:
        yield Expense(_expense(log).flops - forward.flops, _expense(log[begin:]).held, left_out)


def _expense(log: Log) -> Expense:
    line = Line(log, lambda ways: 0)
    lives = line.lives(lambda block: block.size)
    levels = [
        size_of(life for life in lives if life.start <= position < life.end)
        for position in range(len(line.moments))
    ]
    flops = total([size for sizes in line.charges.values() for size in sizes])
    return Expense(flops if type(flops) is int else 0, max((n for n in levels if type(n) is int), default=0))
