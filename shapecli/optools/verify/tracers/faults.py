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
    """The first tensor's first size alone; then that and each of its symbols, wherever they are written."""
    written = [size for sizes in _shapes(call.tree) for size in sizes]
    texts = list(map(ast.dump, written))
    first = next(filter(None, _shapes(call.tree)), [])
    chosen = [ast.dump(size) for size in first if size is first[0] or isinstance(size, ast.Name)]
    everywhere = [tuple(n for n, text in enumerate(texts) if text == one) for one in chosen]
    for places in dict.fromkeys([(0,), *everywhere] if first else []):
        unbacked = {id(written[n]): ast.Name(UNBACKED, ast.Load()) for n in places}
        yield call._replace(tree=copy.deepcopy(call.tree, unbacked))  # its memo stands in for those sizes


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
