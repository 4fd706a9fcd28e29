"""An example is traced as it is, and with each of some of its sizes decided by the data."""

from __future__ import annotations

import ast
import copy
from collections.abc import Iterator

from shapecli import codes
from shapecli.findings import Finding
from shapecli.ops import Registry
from shapecli.ops.definitions.entries import Entry
from shapecli.ops.definitions.targets import AUDIENCES, BACKWARD, COMPILE, EVERY, EXPORT, TARGETS, tracer_of
from shapecli.optools.examples import MAKE_TENSOR, Example, Expression, written_form
from shapecli.optools.prediction import Prediction
from shapecli.optools.verify import sizing
from shapecli.optools.verify.observations import MOST_ROWS, UNBACKED, PyTorch, Refused, TraceProbe

_STOPS = (codes.UNTRACEABLE, codes.DATA_DEPENDENT, codes.UNBACKED_LEAK)


def _settings(entry: Entry, in_full: bool) -> list[tuple[str, bool]]:
    """Each target to try, and whether with gradients. The installed PyTorch stands for the newest."""
    said = set(AUDIENCES) if in_full else {audience for audience, _ in entry.untraceable}
    settings = [(TARGETS[-1], False)] if said & {EVERY, COMPILE, TARGETS[-1]} else []
    return settings + [(EXPORT, False)] * (EXPORT in said) + [(TARGETS[-1], True)] * (BACKWARD in said)


def _shapes(tree: ast.expr) -> Iterator[list[ast.expr]]:
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Name(name), [_, ast.Tuple(sizes)]) if name == MAKE_TENSOR:
                yield sizes


def _with_unbacked(call: Expression) -> Iterator[Expression]:
    """The first size of one tensor alone; then that size wherever it is written."""
    for everywhere in (False, True):
        tree = copy.deepcopy(call.tree)
        shapes = [sizes for sizes in _shapes(tree) if sizes]
        first = ast.dump(shapes[0][0]) if shapes else None
        places = [(sizes, n) for sizes in shapes for n, size in enumerate(sizes) if ast.dump(size) == first]
        for sizes, n in places if everywhere else places[:1]:
            sizes[n] = ast.Name(UNBACKED, ast.Load())
        if len(places) > everywhere:
            yield call._replace(tree=tree)


def tracer_faults(
    entry: Entry, example: Example, registry: Registry, pytorch: PyTorch, *, in_full: bool = False
) -> tuple[list[Finding], int]:
    """The disagreements, and how many calls were compared. `in_full` tries what the entry is silent on."""
    if not example.call.dtypes:  # without an input, all of it would be computed before the tracer starts
        return [], 0
    sizes = sizing.typical_sizes(Prediction(example, registry))
    probes, stops = [], []
    floats = [n for n, dtype in enumerate(example.call.dtypes) if dtype.is_floating_point]
    for target, with_gradients in _settings(entry, in_full):
        if with_gradients and not floats:
            continue
        for call in list(_with_unbacked(example.call)) or [example.call]:
            ours = Prediction(
                example._replace(call=call),
                registry,
                sizes=sizes,
                needs=frozenset(floats if with_gradients else ()),
                target=target,
                unbacked={UNBACKED: MOST_ROWS},
            )
            if ours.error is None or ours.error.code in _STOPS:
                probes.append(TraceProbe(call, sizes, target, with_gradients))
                stops.append(ours.error)
    findings, compared = [], 0
    for probe, stop, real in zip(probes, stops, pytorch.trace(probes)):
        if isinstance(real, Refused) and real.cause == "unavailable":
            continue
        compared += 1
        tracer = tracer_of(probe.target) + " with gradients" * probe.with_gradients
        note = f"the call is {written_form(probe.call)}, where the data decides {UNBACKED}"
        if stop and not isinstance(real, Refused):
            message = f"{tracer} takes a call of which the entry says: {stop.message}"
            findings.append(Finding(codes.INVALID_OPDEF, message, example.span, (note,)))
        elif isinstance(real, Refused) and not stop:
            message = f"{tracer} refuses a call that the entry accepts, with {real.message}"
            fix = "say so under `untraceable`"
            findings.append(Finding(codes.INVALID_OPDEF, message, example.span, (note,), fix))
    return findings, compared
