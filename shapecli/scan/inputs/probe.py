"""A model that is built once, and then called on the side with one set of arguments after another."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from typing import NamedTuple

from shapecli.findings import Finding
from shapecli.lang import Value
from shapecli.lang.frames import Frame
from shapecli.lang.journal import Irreversible, Journal
from shapecli.lang.regions import Extent
from shapecli.lang.units.stack import on_deep_stack
from shapecli.ops.modules import is_module
from shapecli.ops.paths.ledger import Ledger
from shapecli.program import Analysis
from shapecli.scan.inputs.settling import leading_shape
from shapecli.source import Snippet, Source
from shapecli.static.examples import TensorText
from shapecli.symbolic import ShapeEnv, Size, SymBool, parse_size
from shapecli.symbolic.algebra.division import as_congruence
from shapecli.symbolic.algebra.kinds import EQ
from shapecli.symbolic.choices import Imprecise, Infeasible
from shapecli.symbolic.terms.conditions import comparisons
from shapecli.tensor import FakeTensor, dtype_named, parse_device

_STEPS_PER_TRIAL = 10_000_000
_TRIAL_BATCH = 2  # where a loop over the batch can be followed at one count only, this one is cheap
_OVERHEAD, _STEPS_PER_CALL, _STEPS_PER_PROOF_STEP = 20_000, 200, 50


class Trial(NamedTuple):
    error: Finding | None = None
    calls: int = 0  # the ops that it got through
    sizes: Mapping[str, str] = {}  # of the symbols that turned out to be numbers or other symbols
    rank: int = 0  # of the result
    gives_module: bool = False
    oddness: int = 0  # how unlikely it is that the arguments are the intended ones, though they get through
    is_partial: bool = False  # another arm of a branch may get through, or leave more sizes free


def symbols_in(tensors: Mapping[str, TensorText]) -> list[str]:
    sizes = " ".join(size for tensor in tensors.values() for size in tensor.sizes)
    return list(dict.fromkeys(re.findall(r"\b(?!(?:min|max)\()[^\W\d]\w*", sizes)))


def _settled(env: ShapeEnv, sizes: Mapping[str, Size]) -> Iterator[tuple[str, str]]:
    names = {size: name for name, size in sizes.items()}
    for name, size in sizes.items():
        value = env.simplify(size)
        if isinstance(value, int) or names.get(value, name) != name:
            yield name, str(value) if isinstance(value, int) else names[value]


def _fixes_a_size(taken: SymBool) -> bool:
    return any(leaf.kind == EQ and as_congruence(leaf.size) is None for leaf in comparisons(taken))


class Probe:
    def __init__(self, built: Analysis, model: str) -> None:
        """`built` is a run that has left the model in the variable `model`."""
        self._built = built
        self._name = model
        self._it = built.runtime.interpreter
        self.model = self._it.program_scope.get(model)
        self.work = 0  # in steps of the interpreter
        self._pool: list[Size] = []  # every trial has the same symbols, and so the hints of a run of its own
        self._batches: list[Size] = []

    def call(self, arguments: Sequence[str], tensors: Mapping[str, TensorText]) -> Trial:
        """Raises `HistoryWanted` if the model uses gradients, and was built without."""
        trial = self._call(arguments, tensors, is_hasty=True)
        return self._call(arguments, tensors, is_hasty=False) if trial.is_partial else trial

    def _call(self, arguments: Sequence[str], tensors: Mapping[str, TensorText], *, is_hasty: bool) -> Trial:
        it, env, runtime = self._it, self._built.env, self._built.runtime
        own = [name for name in symbols_in(tensors) if name not in self._built.sizes]
        for n in range(len(self._pool), len(own)):
            self._pool.append(env.declare(f"size_{n}_"))
            self._batches.append(env.declare(f"batch_{n}_", hint=_TRIAL_BATCH))
        pairs = zip(own, self._pool, self._batches)
        sizes = self._built.sizes | {
            name: few if name.endswith("batch") else size for name, size, few in pairs
        }
        text = f"{self._name}({', '.join(arguments)})"
        found: dict[str, str] = {}

        def work() -> Value:
            it.program_scope.update({name: self._make(tensor, sizes) for name, tensor in tensors.items()})
            try:
                result = it.evaluate(Snippet(Source("<call>", text), text))
            finally:
                found.update(_settled(env, sizes))
            return Trial(rank=len(leading_shape(result)), gives_module=is_module(result))

        runtime.explorer.ledger, it.steps_left = Ledger(is_hasty=is_hasty), _STEPS_PER_TRIAL
        proofs, allowance = env.declared.work, self._built.options.allowance
        with allowance.paying_for(runtime) if allowance else nullcontext():
            trial = self._on_the_side(work)
        self.work += _OVERHEAD + _STEPS_PER_TRIAL - it.steps_left + _STEPS_PER_CALL * trial.calls
        self.work += _STEPS_PER_PROOF_STEP * (env.declared.work - proofs)
        return trial._replace(sizes=found)

    def _on_the_side(self, work: Callable[[], Value]) -> Trial:
        it = self._it
        it.journal = Journal(it)
        extent = Extent("value", None, lambda outputs: NotImplemented, True)
        frame = Frame()
        frame.function = it.frame.function
        try:
            outcome = on_deep_stack(lambda: self._built.runtime.explorer.timeline(frame, extent).trial(work))
        except (Irreversible, Imprecise, Infeasible, RecursionError):
            return Trial()  # only a run of its own can tell
        finally:
            it.journal = None
        turns = [choice for choice in outcome.choices if choice.is_turn and not choice.on_data]
        if outcome.dead_end is None and isinstance(outcome.result, Trial):
            is_partial = any(_fixes_a_size(choice.taken) for choice in turns)
            return outcome.result._replace(calls=len(outcome.calls), is_partial=is_partial)
        error = outcome.dead_end.finding if outcome.dead_end else None
        return Trial(error, len(outcome.calls), is_partial=bool(turns))

    def _make(self, tensor: TensorText, sizes: dict[str, Size]) -> FakeTensor:
        dtype = dtype_named(tensor.dtype)
        assert dtype is not None
        shape = [parse_size(size, sizes) for size in tensor.sizes]
        return self._built.mode.new_tensor(shape, dtype, parse_device(tensor.device))
