"""Sparse gradients. They are ordinary tensors with a mark, which is enough to tell who refuses them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from shapecli.autograd.arms import Arms, any_of
from shapecli.autograd.graph import Either, Node, Site, Tensor
from shapecli.lang import Interpreter
from shapecli.ops.operands import TENSORS
from shapecli.symbolic import Cond, ShapeEnv, both, negate

SWITCHES = ("sparse", "sparse_grad")  # by which PyTorch's lookups ask for one, for their table


def source_of(gradient: Any) -> Site | None:
    """The call that made it sparse, if it is so on any path."""
    variable = gradient.variable if type(gradient) in TENSORS else None
    return variable and variable.sparse_from


def _dense_when(gradient: Tensor) -> Cond:
    return gradient.variable.dense_when if gradient.variable else True


def _mark(gradient: Tensor, source: Site | None, dense_when: Cond) -> None:
    variable = gradient.own_variable()
    variable.sparse_from, variable.dense_when = None if dense_when is True else source, dense_when


def mark_like(gradient: Tensor, model: Tensor) -> None:
    if source := source_of(model):
        _mark(gradient, source, _dense_when(model))


def mark_sum(env: ShapeEnv, total: Tensor, *parts: tuple[Tensor, Cond]) -> None:
    """Each part is there under its condition, and a dense one makes the sum dense."""
    if source := next(filter(None, [source_of(part) for part, _ in parts]), None):
        dense = any_of(env, [both(when, _dense_when(part)) for part, when in parts])
        sparse = both(any_of(env, [when for _, when in parts]), negate(dense))
        _mark(total, source, env.decide(sparse) is False or dense)


def mark_derivatives(
    interpreter: Interpreter, node: Node, arrived: Sequence[Tensor], given: Sequence[Tensor | None]
) -> None:
    for model in filter(source_of, arrived):
        for gradient in given:
            if gradient and gradient.shape == model.shape:
                mark_like(gradient, model)
        if type(node) is not Either:
            message = f"the backward of `{node.site.name}` is taken to accept a sparse gradient; few do"
            interpreter.unchecked("gradient", message)
    if node.is_sparse and given[0]:
        _mark(given[0], node.site, False)


def note_use(interpreter: Interpreter, gradient: Any) -> None:
    """The program's own code gets it."""
    if source_of(gradient):
        interpreter.unchecked("gradient", "a sparse gradient is taken to allow all that a dense one does")


def is_in_order(env: ShapeEnv, arms: Arms, gradient: Tensor, *, wants_sparse: bool) -> bool:
    """If that depends on which of some joined arms is taken, the run starts again and keeps them apart."""
    fits = negate(_dense_when(gradient)) if wants_sparse else _dense_when(gradient)
    if env.decide(fits) is False:
        return False
    arms.insist_on(fits, f"a parameter is taken to have a {'sparse' if wants_sparse else 'dense'} gradient")
    return True
