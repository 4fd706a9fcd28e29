"""Why the tracer refuses a call: by the types of its schema, and by the `untraceable` code of its entry."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from shapecli import codes
from shapecli.findings import Failure, Finding
from shapecli.lang import Native
from shapecli.ops.definitions.builtin import is_builtin
from shapecli.ops.definitions.entries import Op
from shapecli.ops.definitions.overloads import OpFunction
from shapecli.ops.definitions.targets import EXPORT
from shapecli.ops.operands import leaves, tensors_in
from shapecli.ops.record import snapshot_of
from shapecli.ops.tracers.stops import is_data, stop, unbacked_in
from shapecli.ops.unbacked import rewrites
from shapecli.ops.unbacked.spellings import Advice, Spellings
from shapecli.source import Snippet
from shapecli.symbolic import (
    Cond,
    DataDependent,
    Size,
    SymBool,
    SymFloat,
    SymInt,
    eq,
    free_symbols,
    ge,
    le,
    symbol,
)
from shapecli.tensor import FakeTensor
from shapecli.tensor.layout import contiguity

if TYPE_CHECKING:
    from shapecli.ops.host.primitives import RuleContext

_VERBS = ("asks", "needs_plain", "refuse", "length_before")
_ELSEWHERE = "make this call outside the traced code, or within a `torch.library.custom_op`"


class Refusals:
    """Of one call. Questions are gathered, so that the fix answers all; another refusal ends the search."""

    def __init__(self, run: RuleContext, target: str, *, in_backward: bool = False) -> None:
        self._run = run
        self._it = run.interpreter
        self._target = target
        self._spellings = Spellings(run.interpreter, run.env, run.fates)
        self._in_backward = in_backward
        self._subject = ""
        self._values: dict[str, Any] = {}
        self._is_users = not run.interpreter.frame.function.code.internal  # a layer's call has no text
        self._questions: list[Cond] = []
        self._other_way: str | None = None
        self._found: Finding | None = None

    def of_call(
        self,
        function: OpFunction,
        args: Sequence[Any],
        kwargs: dict[str, Any],
        audiences: Sequence[str],
    ) -> Finding | None:
        """It runs within a rehearsal. A call that is wrong in itself is left to its rule."""
        try:
            op, self._values = self._run.dispatcher.bind(function, args, kwargs)
        except (Failure, DataDependent):
            return None
        texts = [text for audience, text in op.entry.untraceable if audience in audiences]
        self._op, self._function = op, function
        self._is_subscript = op.schema.name in ("python::getitem", "python::setitem")
        self._subject = "this subscript" if self._is_subscript else f"`{function}`"
        if not self._in_backward:
            self._check_types(op)
        verbs = {name: Native(getattr(self, f"_{name}"), name) for name in _VERBS}
        for text in texts:
            code, names = self._run.rules.function(
                op, Snippet(op.entry.span.source, text, anchor=op.entry.span), _VERBS
            )
            try:
                self._it.call(code, [verbs.get(name) or self._values.get(name) for name in names])
            except DataDependent as error:
                (self._asks if isinstance(error.condition, SymBool) else self._needs_plain)(error.condition)
            except Failure as failure:
                if failure.finding.code == codes.LIMIT:
                    raise
                return self._fault(op, failure)
        return self._found or self._of_questions()

    def _fault(self, op: Op, failure: Failure) -> Finding:
        """It is reported only if the rule takes the call, and then the tracer's answer is not known."""
        message = f"what the entry of {op} says of tracers fails: {failure.finding.message}"
        if is_builtin(op.entry.meta):
            return Finding(codes.UNSUPPORTED, message, self._it.where())
        return Finding(codes.INVALID_OPDEF, message, op.entry.span)

    def _check_types(self, op: Op) -> None:
        """Only `SymInt` and `Scalar` stay symbolic on their way into an op."""
        for parameter in op.schema.parameters:
            kind, value = parameter.type.base, self._values[parameter.name]
            if kind == "bool" and type(value) is SymBool and not op.schema.name.startswith("python::sym_"):
                self._refuse_bool(parameter.name, value)
            elif kind in ("int", "float") and not op.schema.name.startswith(("python::", "functional::")):
                self._needs_plain(value)

    def _refuse_bool(self, name: str, value: SymBool) -> None:
        if not is_data(self._run, value) and self._is_of_a_plain_size(value):
            return
        node = self._is_users and rewrites.arguments_at(self._it.where(), self._function, self._op).get(name)
        text = ast.unparse(node) if node else name
        if text.startswith(("not ", "bool(") if self._target == EXPORT else "not "):
            self._asks(value)  # Python has made a real bool of it
        elif is_data(self._run, value) and self._run.env.decide(value) is None:
            fix = f"pass True or False as `{name}`, or make both calls and choose with `torch.cond`"
            self._refuse(f"`{name}` must be a real bool, but `{value}` depends on the data", fix=fix)
        else:
            fix = f"write `True if {text} else False` for `{text}`"
            self._refuse(f"`{name}` must be a real bool, but `{value}` is a symbolic one", fix=fix)

    def _is_of_a_plain_size(self, value: SymBool) -> bool:
        """The tracer keeps no size of 0 or 1 symbolic, so where `s` is 1, `s > 1 and ...` is a real bool."""
        env = self._run.env
        sizes = [size for tensor in tensors_in(leaves(self._values.values())) for size in tensor.shape]
        sizes += map(symbol, value.symbols)
        return value.symbols <= {name for s in sizes if env.decide(le(s, 1)) for name in free_symbols(s)}

    def _asks(self, *conditions: Any, instead: str | None = None) -> None:
        env = self._run.env
        for condition in leaves(conditions):
            is_open = is_data(self._run, condition) and env.decide(condition) is None
            if is_open and not env.proves(self._questions, condition):
                self._questions = [*(q for q in self._questions if not env.proves([condition], q)), condition]
                self._other_way = self._other_way or self._rewritten(instead)

    def _needs_plain(self, *values: Any, instead: str | None = None, fix: str | None = None) -> None:
        refused = [value for value in leaves(values) if is_data(self._run, value)]
        for value in () if self._in_backward else leaves(values):
            self._run.env.note_plain(value, self._subject)
        if not refused or self._found:
            return
        first = refused[0]
        if type(first) in (FakeTensor, SymFloat):
            what = f"the value of {first}" if type(first) is FakeTensor else "a float that the data decides"
            reason = f"it needs {what} as a plain number"
        else:
            reason = f"it needs `{first}` as a plain number, but that depends on the data"
        fix = self._rewritten(instead) or fix or self._by_select(refused) or self._pinned(refused)
        self._found = stop(self._run, self._subject, reason, fix, refused)

    def _refuse(self, reason: str, instead: str | None = None, fix: str = _ELSEWHERE) -> None:
        self._found = self._found or stop(self._run, self._subject, reason, self._rewritten(instead) or fix)

    def _length_before(self, indices: FakeTensor) -> Any:
        """Of the dimension that an `argmax` or the like removed to give these indices, or None."""
        snapshot = snapshot_of(indices)
        call = snapshot.made_by
        name = call.op.schema.name.partition("::")[2] if call else ""
        if not call or not (
            name in ("argmax", "argmin") or (name in ("max", "min") and snapshot in call.results[1:])
        ):
            return None
        sizes = list(call.operands[0].meta.shape)
        for size in indices.shape:
            if size in sizes:
                sizes.remove(size)
        return sizes[0] if len(sizes) == 1 and type(sizes[0]) is int else None

    def _rewritten(self, template: str | None) -> str | None:
        if not (template and self._is_users):
            return None
        return rewrites.rewritten(self._it.where(), self._function, self._op, template)

    def _by_select(self, refused: Sequence[Any]) -> str | None:
        if not self._is_subscript:
            return None
        tensor, advice, is_write = self._values["self"], Advice(self._spellings), "value" in self._values
        # With a sign that is known, the view makes no symbol, which a write could leak.
        wants_sign = self._target != EXPORT and (is_write or self._run.mode.records or tensor.storage.writes)

        def position(node: ast.expr, value: Any) -> str:
            text = f"{rewrites.term(node)}.item()" if type(value) is FakeTensor else ast.unparse(node)
            number = self._run.dispatcher.read_number(value) if type(value) is FakeTensor else value
            if wants_sign and self._run.env.decide(ge(number, 0)) is None:
                text = text if text.isidentifier() else advice.variable("n", text)
                advice.add_check(ge(number, 0), f"{text} >= 0")
            return text

        span = self._it.where()
        new = rewrites.subscript_by_select(
            span, tensor, self._values["key"], lambda item: any(item is one for one in refused), position
        )
        if new is None:
            return "take each such position with `select`, which keeps it symbolic"
        # What `select` gives cannot be assigned to, and a read may be the first half of `+=`.
        rest = span.source.line(span.end_line)[span.end_column - 1 :].lstrip()
        is_target = is_write or (rest.lstrip("+-*/%&|^@")[:1] == "=" and not rest.startswith("=="))
        advice.swaps[rewrites.text_at(span)] = new + "[...]" * (is_target and not new.endswith("]"))
        return str(advice)

    def _pinned(self, refused: Sequence[Any]) -> str:
        if any(type(value) is not SymInt for value in refused):
            return f"pass a constant, or {_ELSEWHERE}"
        return f"{self._spellings.pins(unbacked_in(self._run, refused))}; otherwise {_ELSEWHERE}"

    def _of_questions(self) -> Finding | None:
        if not self._questions:
            return None
        asker = "its backward pass" if self._in_backward else "it"
        reason = f"{asker} asks whether `{self._run.env.show(self._questions[0])}`, which depends on the data"
        fix = self._other_way or f"if that always holds, {self._spellings.advice(self._questions)}"
        return stop(self._run, self._subject, reason, fix, self._questions)


def refusal_of_out(
    run: RuleContext, function: OpFunction, outs: Sequence[FakeTensor], shapes: Sequence[Sequence[Size]]
) -> Finding | None:
    """After a call under `torch.compile`, whose `out=` tensors had these shapes before."""
    for out, shape in zip(outs, shapes):
        is_same = len(shape) == out.ndim and False not in map(run.env.decide, map(eq, shape, out.shape))
        if not is_same:
            reason = f"it resizes its `out=` tensor to {out}"
        elif run.env.decide(contiguity(out.meta)) is False:
            reason = f"its `out=` tensor {out} is not contiguous"
        else:
            continue
        return stop(run, f"`{function}`", reason, "leave out `out=`, and use what the call returns")
    return None
