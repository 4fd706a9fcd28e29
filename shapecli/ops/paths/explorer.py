"""What the interpreter and the environment meet of paths. Until a choice is made, it only keeps count."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from shapecli import limits
from shapecli.findings import Failure
from shapecli.lang import Abandon, Value
from shapecli.lang.frames import Evaluate, Frame
from shapecli.lang.journal import Journal
from shapecli.lang.regions import Extent, Turn
from shapecli.lang.values import next_serial
from shapecli.ops.paths.ledger import Ledger
from shapecli.symbolic import SymBool, eq, negate
from shapecli.symbolic.choices import Asker, Imprecise
from shapecli.tensor import FakeTensor

if TYPE_CHECKING:
    from shapecli.ops.host.primitives import RuleContext
    from shapecli.ops.paths.heap import Heap
    from shapecli.ops.paths.timeline import Timeline

_T = TypeVar("_T")
_MOST_ATTEMPTS = 2
_RESCUERS = frozenset(
    {"RuntimeError", "IndexError", "LookupError", "ValueError", "Exception", "BaseException"}
)


def _has_double(value: Value) -> bool:
    return type(value) is FakeTensor and value.has_double


def place_of(frame: Frame, extent: Extent) -> Hashable:
    """Names a region's code in every run. It is None for the trial of one op."""
    if extent.node is None and extent.kind != "call":
        return None
    code = frame.function.code
    return code.unit.snippet.source.path, code.qualified_name, extent.kind, getattr(extent.node, "lineno", 0)


class Explorer:
    """Implements `lang.regions.Explorer`."""

    def __init__(self, context: RuleContext, ledger: Ledger, *, is_eager: bool, has_tracer: bool) -> None:
        self.context = context
        self.ledger = ledger
        self.outputs: Collection[str] = ()  # the program's variables that are read after its body
        self.has_joined = False  # it has, or may have, gone on from several ways at once
        self._is_eager = is_eager
        self._has_tracer = has_tracer
        self._it = context.interpreter
        self.choices: Sequence[object] = context.env.choices.made
        self._made = context.env.choices.made
        self._heap: Heap | None = None
        self._run_number = next_serial()
        self._last_apart: tuple[int, int, int] | None = None

    def asker(self) -> Asker:
        it, frame = self._it, self._it.frame
        site, role = [], None
        while frame.back is not None:
            unit = frame.function.code.unit
            if not unit.internal:
                span = unit.span(frame.at)
                site.append((span.source.path, *span[1:]))
                role = role or unit.role
            frame = frame.back
        is_in_project = role != "dependency"
        return Asker(
            tuple(site),
            is_in_project,
            is_users=is_in_project and not self.context.step.is_open and not it.frame.function.code.internal,
            follows_data=self._is_eager or not (is_in_project or self._has_tracer),
            rescued=self.rescues_ops(),
            findings=len(it.findings),
        )

    def rescues_ops(self) -> bool:
        return any(not _RESCUERS.isdisjoint(kinds) for kinds in self._it.rescuing)

    def may_rescue(self, condition: Value, exception: str) -> bool:
        is_awaited = any(
            not kinds.isdisjoint((exception, "Exception", "BaseException")) for kinds in self._it.rescuing
        )
        return is_awaited and isinstance(condition, SymBool) and self.context.env.may_follow(condition)

    def avoids(self, condition: Value) -> bool:
        env = self.context.env
        if not isinstance(condition, SymBool) or self._it.rescuing:
            return False
        return env.may_follow(condition) and env.require(negate(condition))

    def unwritten(self, decide: Callable[[], _T]) -> _T:
        return self.context.env.choices.unwritten(decide)

    def before_identity(self, *values: Value) -> None:
        # Our own layers ask only to save work, so either answer gives the same shapes.
        if all(map(_has_double, values)) and not self._it.frame.function.code.internal:
            raise Imprecise

    def before_change(self, tensor: Any, by_op: bool = False) -> None:
        if not by_op and _has_double(tensor):
            raise Imprecise
        if self._it.journal is not None:
            from shapecli.ops.paths.changes import note_tensor

            note_tensor(self._it.journal, tensor)

    def split_on_failure(self, attempt: Callable[[], Value]) -> None:
        """Within a `try`, what an op needs is a branch: on its other side, the op fails and is caught."""
        if not self.rescues_ops():
            return
        from shapecli.ops.paths.rescues import needs_of

        env, extent = self.context.env, Extent("value", None, lambda outputs: NotImplemented, False)
        # Where one need is not met, the op may have another way: a `view` may find any of its sizes 1.
        for _ in range(limits.RANK):
            need: Any = self.run(Frame(), lambda f: needs_of(self.timeline(f, extent), attempt), extent)
            if need is True or not env.may_follow(need) or env.branch(need):
                return

    def fix_lengths(self, values: Iterable[Value]) -> None:
        """A report lists the items of its outputs."""
        if any(interceptor.is_incidental for interceptor in self.context.dispatcher.interceptors.stack):
            from shapecli.ops.paths.loops.series import fix_all

            fix_all(self._it, values)

    def _mark(self, journal: Journal, variables: dict[str, Value]) -> tuple[Any, ...]:
        """The fields of a `timeline.Mark`. Every call of the user's code makes one, and few are ever used."""
        context = self.context
        env, dispatcher = context.env, context.dispatcher
        return (
            len(journal.entries),
            next_serial(),
            env.checkpoint(),
            len(env.symbols),
            len(dispatcher.record),
            len(context.mode.meter.log) if context.mode.meter else 0,
            len(self._it.findings),
            variables.copy(),
            vars(context.mode).copy(),
            dispatcher.interceptors.stack,
        )

    def timeline(self, frame: Frame, extent: Extent, mark: tuple[Any, ...] | None = None) -> Timeline:
        from shapecli.ops.paths.timeline import Mark, Timeline

        journal, variables = self._it.journal, extent.variables(frame)
        assert journal is not None
        return Timeline(self.context, journal, Mark(*(mark or self._mark(journal, variables))), variables)

    def old_objects(self, frame: Frame) -> tuple[dict[int, Any], ...]:
        from shapecli.ops.paths.heap import Heap

        assert self._it.journal is not None
        if self._heap is None or self._heap.journal is not self._it.journal:
            self._heap = Heap(self._it, self._it.journal)
        return self._heap.old_objects(frame)

    def run(self, frame: Frame, body: Evaluate, extent: Extent) -> Value:
        it, made = self._it, self._made
        if it.journal is None:
            it.journal = Journal(it)
            try:
                return self.run(frame, body, extent)
            finally:
                it.journal = self._heap = None
        choices = len(made)
        mark = self._mark(it.journal, frame.function.globals if extent.is_global else frame)
        try:
            result = body(frame)
        except (Failure, Abandon) as error:
            if len(made) == choices:
                raise
            if isinstance(error, Failure):
                it.mark(error)
            return self._fork(frame, body, extent, mark, None, error)
        return result if len(made) == choices else self._fork(frame, body, extent, mark, result, None)

    def _fork(
        self,
        frame: Frame,
        body: Evaluate,
        extent: Extent,
        mark: tuple[Any, ...],
        result: Value,
        raised: Failure | Abandon | None,
    ) -> Value:
        timeline, context = self.timeline(frame, extent, mark), self.context
        made = self._made[timeline.mark.env.choices :]
        open_keys = tuple(choice.key for choice in made if choice.is_turn and not choice.is_forced)
        # Ways that stayed apart in earlier runs would only do so again.
        attempt = extent.kind, getattr(extent.node, "lineno", 0), open_keys
        is_hopeless = self.ledger.is_hasty or len(self.ledger.apart.get(attempt, ())) >= _MOST_ATTEMPTS
        is_open = open_keys and not is_hopeless and self.ledger.kept_apart.isdisjoint(open_keys)
        # A wrapper that only hands a result on would fail to join for the same reason as the call within it.
        here = id(result), len(context.dispatcher.record), len(self._made)
        is_wrapper = extent.kind == "call" and result is not None and here == self._last_apart
        if is_open and not is_wrapper and not context.step.is_open and timeline.can_rewind():
            from shapecli.ops.paths.forks import Fork

            fork = Fork(
                timeline,
                self.ledger,
                lambda: body(frame),
                self._live(extent),
                lambda: self.old_objects(frame),
            )
            result = fork.settle(result, raised)
            self.has_joined |= fork.is_joined
            if fork.is_joined:
                self.ledger.places.add(place_of(frame, extent))
            else:
                self.ledger.apart.setdefault(attempt, set()).add(self._run_number)
            self._last_apart = here if extent.kind == "call" and not fork.is_joined else None
            return result
        if raised:
            raise raised
        return result

    def _live(self, extent: Extent) -> Collection[str] | None:
        if extent.kind in ("call", "value") or extent.node is None:
            return () if extent.kind == "call" else None
        liveness = extent.liveness(self.outputs)
        return (
            liveness.after(extent.node) if extent.kind == "statement" else liveness.between_turns(extent.node)
        )

    def series(self, maker: str, args: Sequence[Value]) -> Value:
        from shapecli.ops.paths.loops.sources import counted_from

        return counted_from(self.context, maker, args)

    def on_demand(self, base: Any, count: Any, item: Value, is_uniform: bool) -> Value:
        from shapecli.ops.paths.loops.sources import tuple_on_demand

        return None if self.ledger.unrolls else tuple_on_demand(self.context, base, count, item, is_uniform)

    def items(self, series: Any) -> list[Value]:
        count = self.context.env.specialize(series.length)
        self._it.tick(100 * count)
        return [series.item(position) for position in range(count)]

    def expect_length(self, value: Value, length: int) -> None:
        series: Any = self.series("iter", [value])
        if series is not None and not self._it.rescuing:
            self.context.env.require(eq(series.length, length))

    def note_loop(self, frame: Frame, extent: Extent) -> None:
        self.has_joined = True
        self.ledger.places.add(place_of(frame, extent))

    def repeat(self, frame: Frame, series: Any, turn: Turn, extent: Extent) -> Value:
        from shapecli.ops.paths.loops.driver import Loop

        return Loop(self, frame, extent).over(series, turn)

    def gather(self, frame: Frame, series: Any, element: Turn, extent: Extent) -> Value:
        from shapecli.ops.paths.loops.driver import Loop

        return self.run(
            frame, lambda frame: Loop(self, frame, extent, gathers=True).gather(series, element), extent
        )

    def repeat_while(self, frame: Frame, test: Evaluate, turn: Evaluate, extent: Extent) -> Value:
        from shapecli.ops.paths.loops.driver import Loop

        return Loop(self, frame, extent).while_(test, turn)
