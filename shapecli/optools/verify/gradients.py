"""Holding what entries say of gradients against PyTorch, in the calls of their examples."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from shapecli import codes
from shapecli.autograd.graph import Leaf, Node, reachable, version_of
from shapecli.findings import Finding
from shapecli.ops import Registry
from shapecli.ops.operands import leaves
from shapecli.optools.examples import Example, tensor_numbers, written_form
from shapecli.optools.marks import GRADIENTS
from shapecli.optools.prediction import Prediction
from shapecli.optools.variants import AS_WRITTEN, variants_of
from shapecli.optools.verify import sizing
from shapecli.optools.verify.neighbours import inplace_form_of
from shapecli.optools.verify.observations import FILLS, Graph, GraphProbe, PyTorch, Trial
from shapecli.tensor import DTYPE_NAMES, FakeTensor
from shapecli.tensor.layout import span_of

_MOST_TRIED_ALONE = 6


def gradient_faults(example: Example, registry: Registry, pytorch: PyTorch) -> tuple[list[Finding], int]:
    """The first disagreement of the call or its in-place form, and how many graphs were compared."""
    faults, count = [], 0
    for form in (example, *inplace_form_of(example, registry)):
        probes = [
            GraphProbe(trial, needs) for trial in trials_of(form, registry) for needs in needs_of(trial)
        ]
        for probe, real in zip(probes, _real_graphs(probes, pytorch)):
            if real is not None:
                count += 1
                faults += _faults(form, probe, real, registry)
    return unless_marked(GRADIENTS, example, faults, count), count


def unless_marked(kind: str, example: Example, faults: Sequence[Finding], count: int) -> list[Finding]:
    """The first fault. A mark of that kind excuses them all, and is a fault where there are none."""
    is_marked = any(mark.kind == kind for mark in example.marks)
    is_shared = "$" in example.span.text  # other members of a family may need the mark
    if is_marked and count and not faults and not is_shared:
        message = f"the mark `{kind}` is needless: they differ in none of {count} calls"
        return [Finding(codes.INVALID_OPDEF, message, example.span, fix="remove the mark")]
    return [] if is_marked else list(faults[:1])


def trials_of(example: Example, registry: Registry) -> Iterator[Trial]:
    """The call as it is written, transposed, and on floats where it has integers."""
    numbers = range(len(example.call.dtypes))
    for variant in variants_of(example.call):
        changes = {*variant.dtypes.values(), *variant.layouts.values()}
        is_whole = changes == {"transposed"} and all(
            n in variant.layouts for n in numbers if example.call.ranks[n] > 1
        )
        if (
            not changes
            or is_whole
            or (changes == {"f32"} and not example.call.dtypes[min(variant.dtypes)].is_differentiable)
        ):
            prediction = Prediction(example, registry, variant)
            if not prediction.error:
                yield Trial(example.call, variant, sizing.typical_sizes(prediction))


def needs_of(trial: Trial) -> list[frozenset[int]]:
    """Each input that can require a gradient, and then all of them. An `out=` is no input."""
    call = trial.call
    outs = [node.value for node in ast.walk(call.tree) if isinstance(node, ast.keyword) and node.arg == "out"]
    written = {number for out in outs for number in tensor_numbers(out)}
    dtypes = [DTYPE_NAMES[trial.variant.dtypes.get(n, own.name)] for n, own in enumerate(call.dtypes)]
    able = [
        number for number, dtype in enumerate(dtypes) if dtype.is_differentiable and number not in written
    ]
    return [frozenset([number]) for number in able[:_MOST_TRIED_ALONE]] + [frozenset(able)] * (len(able) > 1)


def _real_graphs(probes: Sequence[GraphProbe], pytorch: PyTorch) -> list[Graph | None]:
    graphs = pytorch.graphs(probes)
    for fill in FILLS[1:]:
        again = [n for n, graph in enumerate(graphs) if graph is None]
        retried = [GraphProbe(probes[n].trial._replace(fill=fill), probes[n].needs) for n in again]
        for n, graph in zip(again, pytorch.graphs(retried)):
            graphs[n] = graph
    return graphs


def _faults(example: Example, probe: GraphProbe, real: Graph, registry: Registry) -> list[Finding]:
    trial, needs = probe
    prediction = Prediction(example, registry, trial.variant, sizes=trial.sizes, needs=needs)
    tensors = ", ".join(f"input {n} is {tensor}" for n, tensor in prediction.inputs.items())
    notes = (
        f"with {_inputs(needs)} requiring a gradient, where {tensors}",
        f"the call is {written_form(example.call)}"
        + f", with {trial.variant}" * (trial.variant != AS_WRITTEN),
    )
    differences = islice(_differences(prediction, real), 1)
    return [Finding(codes.INVALID_OPDEF, difference, example.span, notes) for difference in differences]


def _inputs(numbers: frozenset[int]) -> str:
    return (
        f"input{'s' * (len(numbers) > 1)} {', '.join(map(str, sorted(numbers)))}" if numbers else "no input"
    )


def _differences(prediction: Prediction, real: Graph) -> Iterator[str]:
    error = prediction.error
    if error and error.code == codes.AUTOGRAD and not real.refusal:
        yield f"PyTorch runs the call, but the entry makes it an error: {error.message}"
    elif error and error.code in (codes.INTERNAL, codes.INVALID_OPDEF):
        yield error.message
    elif real.refusal and not error:
        yield f"the entry accepts gradients where PyTorch raises {real.refusal}"
    if error or real.refusal:
        return
    yield from (
        gap.message for gap in prediction.gaps if gap.reason == "gradient" and "is not known" in gap.message
    )
    own = _predicted(prediction)
    for number, (ours, theirs) in enumerate(zip(own.reaches, real.reaches)):
        if ours != theirs:
            yield f"in PyTorch result {number} {_reach(theirs)}, but by the entry it {_reach(ours)}"
    if "nothing" in real.reaches:
        return
    if own.watched != real.watched:
        ours_named, theirs_named = (", ".join(sorted(graph.watched)) or "none" for graph in (own, real))
        yield f"of the inputs and results PyTorch saves {theirs_named}, but the entry saves {ours_named}"
    if own.saves != real.saves:
        yield f"PyTorch saves {'something' if real.saves else 'nothing'}, so a second pass differs"
    if own.hidden is not None and own.hidden != real.hidden:
        yield f"PyTorch saves other tensors of {real.hidden} bytes, but the entry of {own.hidden}"
    if real.is_once is not None and own.is_once != real.is_once:
        yield f"in PyTorch the call is {'' if real.is_once else 'not '}`once_differentiable`"


def _reach(reach: frozenset[int] | str | None) -> str:
    if isinstance(reach, frozenset):
        return f"passes a gradient to {_inputs(reach)}"
    return "requires no gradient" if reach is None else "has no derivative"


def _predicted(prediction: Prediction) -> Graph:
    results = [value for value in leaves([prediction.value]) if type(value) is FakeTensor]
    history: Any = prediction.mode.history
    made = [history.grad_fn(result) for result in results]
    named = {f"input {n}": tensor for n, tensor in prediction.inputs.items()}
    named |= {f"result {n}": tensor for n, tensor in enumerate(results)}
    nodes = reachable([(node, 0) for node in made if node])
    saved = [one for node in nodes for one in node.saved]
    versions = {one.version for one in saved}
    others = {one.tensor.storage for one in saved if one.tensor} - {
        tensor.storage for tensor in named.values()
    }
    sizes = [_bytes(storage.allocated) for storage in others]
    is_stated = not any(one.is_own and not one.tensor and not one.packed for one in saved) and all(
        type(size) is int for size in sizes
    )
    return Graph(
        None,
        tuple(node and _reached_from(node, prediction) for node in made),
        frozenset(name for name, tensor in named.items() if version_of(tensor) in versions),
        bool(saved),
        tuple(sorted(size for size in sizes if size)) if is_stated else None,
        any(node.once_differentiable for node in nodes),
    )


def _bytes(meta: Any) -> Any:
    """A single number does not count, since PyTorch hides some of them from its hooks."""
    count = 0 if 0 in meta.shape else span_of(meta)
    return 0 if count == 1 else count * meta.dtype.itemsize


def _reached_from(last: Node, prediction: Prediction) -> frozenset[int] | str:
    nodes = reachable([(last, 0)])
    if any(node.edges[position] for node in nodes for position in node.lacks_derivative):
        return "nothing"
    found = [node.tensor for node in nodes if type(node) is Leaf]
    return frozenset(number for number, leaf in prediction.leaves.items() if leaf in found)
