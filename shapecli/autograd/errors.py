"""The `autograd` findings. Each points at the calls involved, and offers repairs to try."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

from shapecli import codes
from shapecli.autograd import repairs
from shapecli.autograd.graph import Node, Saved, Site, Tensor, Write
from shapecli.autograd.views import View
from shapecli.findings import Failure, Label, Repair
from shapecli.lang import Abandon, Function, Interpreter
from shapecli.ops.record import Call, Snapshot, snapshot_of
from shapecli.source import Span
from shapecli.tensor import Device, Metadata, show_shape

# Where a history was lost, and how: by the call that lost it, or by the first snapshot of a gradient.
Cuts = dict[Call | Snapshot, tuple[Site, str]]
_FURTHEST_CUT = 2000
_OR_DETACH = (
    "if the first pass should not train this part, as with a GAN's fakes, `.detach()` its result there"
)


class Reported(Abandon):
    """Leaves the user's `backward` after an error that is already reported."""


def complain(interpreter: Interpreter, failure: Failure) -> None:
    """Reports the error and goes on, unless the program waits to catch it."""
    if interpreter.catching:
        raise failure
    finding = interpreter.locate(failure)
    # A loop over parameters would give the same error for each.
    if not any(other.code == finding.code and other.span == finding.span for other in interpreter.findings):
        interpreter.report(failure)


def shown(meta: Metadata, expected: Device | None = None) -> str:
    place = f" on {meta.device}" if expected and expected.type != meta.device.type else ""
    return meta.dtype.short + show_shape(meta.shape) + place


def _span(site: Site) -> Span:
    return site.position[0].span(site.position[1])


def _error(
    message: str,
    labels: Iterable[tuple[Site | None, str]] = (),
    notes: Iterable[str] = (),
    mend: Callable[[], Iterable[Repair]] | None = None,
    span: Span | None = None,
) -> Failure:
    placed = [Label(_span(site), text) for site, text in labels if site]
    failure = Failure(codes.AUTOGRAD, message, span, notes=notes, labels=placed)
    failure.finding = failure.finding._replace(repairs=mend)
    return failure


# Writes


def overwritten(node: Node, saved: Saved, write: Write, backward: Site) -> Failure:
    saver, writer = node.site, write.site
    role = "its result" if saved.result is not None else "it"

    def mend() -> Iterable[Repair]:
        if write.was_recorded:
            return chain(repairs.out_of_place(writer), repairs.each_operand(saver, "clone"))
        return chain(repairs.moved_after(writer, backward), repairs.each_operand(saver, "clone"))

    failure = _error(
        f"`{writer.name}` writes to {saved.tensor}, which `{saver.name}` saved for the backward pass",
        [
            (saver, f"`{saver.name}` saves {role} here"),
            (backward, "the backward pass needs it unchanged here"),
        ],
        ['PyTorch notices only in the backward pass, and says "modified by an inplace operation"'],
        mend,
    )
    place = write.place
    failure.finding = failure.finding._replace(
        span=place.span, stack=place.stack, module=place.module, labels=failure.finding.labels + place.labels
    )
    failure.is_located = True
    return failure


def written_leaf(target: Tensor, leaf: Tensor, site: Site) -> Failure:
    is_parameter = "_is_parameter" in (getattr(leaf, "attributes", None) or ())
    is_trained = is_parameter or leaf.own_variable().grad is not None
    kind = "a parameter" if is_parameter else "a leaf"
    view: View | None = target.own_variable().view
    what = f"a view of {leaf}, {kind}" if view else kind

    def mend() -> Iterable[Repair]:
        return chain(() if is_trained else repairs.out_of_place(site), repairs.under_no_grad(site))

    return _error(
        f"`{site.name}` writes to {target}, which is {what} that requires a gradient",
        [(view.site, "the view is made here")] if view and view.site.position != site.position else [],
        ["while gradients are on, PyTorch lets no op write to such a tensor"],
        mend,
    )


def written_view(target: Tensor, view: View, site: Site) -> Failure:
    return _error(
        f"`{site.name}` writes to {target}, which {view.making.value}",
        [(view.site, f"`{view.site.name}` makes the view here")],
        ["autograd cannot follow a write to such a view"],
        lambda: chain(repairs.out_of_place(site), repairs.result_of(view.site, "clone")),
    )


def stale_view(tensor: Tensor, view: View, write: Site, site: Site) -> Failure:
    return _error(
        f"{tensor} {view.making.value}, and `{write.name}` has written to its memory since",
        [(view.site, f"`{view.site.name}` makes the view here"), (write, "the memory is written here")],
        ["autograd cannot follow such a view past a write"],
        lambda: chain(repairs.out_of_place(write), repairs.result_of(view.site, "clone")),
    )


def out_argument(site: Site) -> Failure:
    return _error(
        f"`{site.name}` takes no `out=` while one of its tensors requires a gradient",
        mend=lambda: chain(repairs.without_out(site), repairs.under_no_grad(site)),
    )


def detached_view(tensor: Tensor, view: View, site: Site) -> Failure:
    return _error(
        f"{tensor} is a view, which cannot be detached in place",
        [(view.site, "the view is made here")],
        mend=lambda: repairs.out_of_place(site),
    )


# Tensors in a graph, where none may be


def refused(name: str, tensor: Tensor, site: Site) -> Failure:
    argument = "" if name == "self" else f" as `{name}`"
    return _error(
        f"`{site.name}` takes no tensor that requires a gradient{argument}, but {tensor} does",
        mend=lambda: repairs.each_operand(site, "detach"),
    )


def as_number(tensor: Tensor, site: Site) -> Failure:
    return _error(
        f"`{site.name}` takes a number here, and {tensor} cannot stand for one since it requires a gradient",
        mend=lambda: repairs.each_operand(site, "detach"),
    )


def copied(tensor: Tensor, node: Node, site: Site) -> Failure:
    return _error(
        f"`deepcopy` takes only leaves, but {tensor} is the result of `{node.site.name}` in a graph",
        [(node.site, "it is made here")],
        mend=lambda: chain(repairs.each_operand(site, "detach"), repairs.stored_results(node.site)),
    )


def saved_inference(tensor: Tensor, site: Site) -> Failure:
    maker = tensor.origin and tensor.origin.made_by
    return _error(
        f"`{site.name}` must save {tensor} for the backward pass, but that was made in inference mode",
        [(maker and Site("", maker.position), "it is made here")],
        ["a tensor that is made under `no_grad` can be saved"],
        lambda: repairs.each_operand(site, "clone"),
    )


def no_leaf(tensor: Tensor) -> Failure:
    return _error(f"only a leaf accumulates a gradient, and {tensor} is none")


# Tensors outside a graph


def _origins(tensor: Tensor) -> Iterator[Snapshot]:
    """The nearest first."""
    pending, seen = deque([snapshot_of(tensor)]), set[Call]()
    while pending and len(seen) < _FURTHEST_CUT:
        yield (snapshot := pending.popleft())
        if snapshot.made_by and snapshot.made_by not in seen:
            seen.add(snapshot.made_by)
            pending += snapshot.made_by.operands


def _without_gradient(message: str, tensor: Tensor, cuts: Cuts, site: Site) -> Failure:
    found = (cuts.get(origin.made_by or origin) or cuts.get(origin) for origin in _origins(tensor))
    cut, text = next(filter(None, found), (None, ""))
    notes = [] if cut else ["nothing that it is computed from requires one"]
    if not tensor.mode.starts_with_gradients:
        notes.append("gradients are off unless the program has `grad: true`")
    # Numbers from `item()` have no history, so it may have been lost where a tensor was made of them.
    calls = (origin.made_by for origin in _origins(tensor) if origin.made_by)
    place = cut or next((Site("", call.position) for call in calls if not call.operands), None)
    return _error(message, [(cut, text)], notes, lambda: repairs.reconnected(place))


def constant_output(output: Tensor, cuts: Cuts, site: Site) -> Failure:
    message = f"`{site.name}` starts from {output}, which does not require a gradient"
    return _without_gradient(message, output, cuts, site)


def constant_input(tensor: Tensor, cuts: Cuts, site: Site) -> Failure:
    message = f"`{site.name}` is asked for the gradient of {tensor}, which does not require one"
    return _without_gradient(message, tensor, cuts, site)


def needs_none(tensor: Tensor, what: str, cuts: Cuts, site: Site) -> Failure:
    return _without_gradient(f"{tensor} requires no gradient, so it cannot have {what}", tensor, cuts, site)


def unused(tensor: Tensor, position: int, site: Site) -> Failure:
    return _error(
        f"the outputs do not depend on input {position} of `autograd.grad`, which is {tensor}",
        mend=lambda: repairs.with_keyword(site, "allow_unused", ", and expect None for it"),
    )


# The backward pass


def no_scalar(output: Tensor, site: Site) -> Failure:
    return _error(
        f"without a gradient to start from, `{site.name}` takes one real number, not {output}",
        mend=lambda: repairs.each_operand(site, "mean", "sum"),
    )


def bad_start(output: Tensor, gradient: Tensor, site: Site) -> Failure:
    return _error(f"`{site.name}` cannot start from {gradient} as the gradient of {output}")


def freed(node: Node, earlier: Site, site: Site) -> Failure:
    is_loop = earlier.position == site.position
    labels = [
        (node.site, f"`{node.site.name}` saves them here"),
        (None if is_loop else earlier, "this pass frees them"),
    ]
    notes = [
        "an earlier run of this line freed them, so a tensor with its history was carried over"
    ] * is_loop
    notes += [_OR_DETACH] * (not is_loop)

    def mend() -> Iterable[Repair]:
        kept = repairs.with_keyword(earlier, "retain_graph")
        return chain(repairs.carried_over(site), kept) if is_loop else kept

    message = (
        f"a second backward pass goes through `{node.site.name}`, whose saved tensors the first one freed"
    )
    return _error(message, labels, notes, mend)


def no_derivative(node: Node, site: Site) -> Failure:
    name, casts = node.site.name, ["float"] if node.lack else []
    named = name if " " in name else f"`{name}`"
    return _error(
        f"the backward pass goes through {named}, which has no derivative{node.lack}",
        [(node.site, "it is called here")],
        mend=lambda: chain(repairs.each_operand(node.site, *casts), repairs.result_of(node.site, "detach")),
    )


def sparse_gradient(gradient: Tensor, taker: str, source: Site, site: Site) -> Failure:
    return _error(
        f"{taker} takes no sparse gradient, but that of a parameter {gradient} is one",
        [(source, f"`{source.name}` gives a sparse gradient here")],
        ["`SparseAdam` takes sparse gradients, and so do `SGD` and `Adagrad` without weight decay"],
        lambda: chain(repairs.dense(source), repairs.dense(site)),
    )


def dense_gradient(gradient: Tensor, taker: str) -> Failure:
    return _error(
        f"{taker} takes only sparse gradients, but that of a parameter {gradient} is dense",
        notes=["only a table with `sparse=True` and no other use has a sparse one; give the rest to `Adam`"],
    )


def _definition(function: Any) -> Span | None:
    code = function.code if type(function) is Function else None
    if code is None or code.internal or code.node is None:
        return None
    span = code.unit.span(code.node)
    return span._replace(end_line=span.line, end_column=len(span.source.line(span.line)) + 1)


def bad_gradients(node: Node, function: Any, fault: str, site: Site) -> Failure:
    labels = [(node.site, "it is applied here"), (site, "the backward pass runs it here")]
    return _error(f"the backward of `{node.site.name}` {fault}", labels, span=_definition(function))


def bad_hook(hook: Any, gradient: Tensor, new: Tensor, site: Site) -> Failure:
    message = f"a hook must keep a gradient's shape and dtype, but this one makes {new} of {gradient}"
    return _error(message, [(site, "the backward pass runs it here")], span=_definition(hook))
