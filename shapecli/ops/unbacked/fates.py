"""Unbacked symbols, from the step that makes one to its fate: bound, consumed or leaked."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any

from shapecli import codes, limits
from shapecli.findings import Failure
from shapecli.lang import Interpreter
from shapecli.ops.definitions.entries import Op
from shapecli.ops.definitions.targets import EAGER, EXPORT, TARGETS
from shapecli.ops.operands import leaves
from shapecli.ops.step import Step
from shapecli.source import Span
from shapecli.symbolic import (
    Checkpoint,
    Cond,
    ShapeEnv,
    Size,
    SymBool,
    SymFloat,
    SymInt,
    eq,
    exact_quotient,
    free_symbols,
    symbol,
    symbol_name,
    unknown_float,
)
from shapecli.tensor import DType, FakeTensor, JaggedTensor
from shapecli.tensor.contents import drawn_bounds
from shapecli.tensor.dtypes import FLOAT_KIND
from shapecli.tuples import NamedTuple

# Calls on a new symbol cannot be remembered, so an honest loop over positions needs more steps than others.
_STEPS_PER_SYMBOL = 3000


class UnbackedSymbol:
    def __init__(
        self, name: str, span: Span, ops: Sequence[Op], role: str, avoided_by: Sequence[Cond]
    ) -> None:
        self.name = name
        self.span = span
        self.ops = ops  # from the user's call to the op that made it
        self.maker = str(ops[-1]) if ops else "arithmetic"
        self.role = role  # what it stands for, in words
        self.avoided_by = avoided_by  # had these been known, it would not have been made
        self.value: Any = symbol(name)  # what the program gets; for a float or a bool, not the symbol itself
        self.item_of: FakeTensor | None = None  # the tensor whose one value it is
        self.passed_as_number = False  # that tensor was an argument where a number belongs
        self.consumed_on: tuple[str, ...] = ()
        self.fate = "bound"
        self.is_data = bool(ops)  # the tracer lacks its value too, unlike that of a loop's count or a join
        self.within: str | None = None  # where its step's result has it, as `.shape[0]`
        self.stands_for_arms = False  # for sizes on which the user's own arms or turns differ

    @property
    def story(self) -> str:
        return f"{self.name} is {self.role}, made by {self.maker} at line {self.span.line}"


class Remembered(NamedTuple):
    """What was read from a tensor's data. It stands until the storage is written."""

    writes: int
    symbols: Sequence[UnbackedSymbol]
    value: Any


def quantities(result: Any) -> list[Any]:
    """The sizes, strides, offsets and numbers of a result."""
    found: list[Any] = []
    for value in leaves([result]):
        if type(value) is JaggedTensor:
            found += quantities([value.values, value.offsets])
        elif type(value) is FakeTensor:
            found += (*value.shape, *value.stride, value.offset)
        elif type(value) in (SymInt, SymBool, SymFloat):
            found.append(value)
    return found


def _places(result: Any, path: str = "") -> Iterator[tuple[Any, str]]:
    """The sizes and numbers of a result, each with the code that takes it from there."""
    if type(result) is FakeTensor:
        yield from ((size, f"{path}.shape[{dim}]") for dim, size in enumerate(result.shape))
    elif isinstance(result, list | tuple):
        for position, item in enumerate(result):
            yield from _places(item, f"{path}[{position}]")
    elif type(result) is SymInt:
        yield result, path


def mentioned_in(result: Any) -> set[str]:
    return {
        name for value in quantities(result) if type(value) is not SymFloat for name in free_symbols(value)
    }


def _is_exported_apart(made: UnbackedSymbol) -> bool:
    """`torch.export` runs Python itself, so the ops of a subscript, or an argument's `item`, are steps."""
    is_argument = made.passed_as_number and len(made.ops) == 2
    return is_argument or any(op.schema.name.startswith("python::") for op in made.ops[:1])


class Fates:
    def __init__(self, interpreter: Interpreter, env: ShapeEnv, step: Step, target: str | None) -> None:
        self._interpreter = interpreter
        self._env = env
        self._step = step
        self.target = target
        self.symbols: dict[str, UnbackedSymbol] = {}
        self.pending: list[UnbackedSymbol] = []  # made in the running step
        self._derived: dict[tuple[Any, ...], UnbackedSymbol] = {}
        self._answers: dict[Hashable, Remembered] = {}
        self.doubts: dict[
            Cond, UnbackedSymbol
        ] = {}  # the first symbol that each condition would have avoided
        self.leaking_steps: set[Span] = set()

    def make(
        self, low: Size | None, high: Size | None, role: str, avoided_by: Sequence[Cond] = ()
    ) -> UnbackedSymbol:
        """A new symbol. Outside a step, as for a comparison of unknown floats, it is bound at once."""
        if len(self.symbols) >= limits.UNBACKED_SYMBOLS:
            message = f"the program reads more than {limits.UNBACKED_SYMBOLS:,} values from tensors' data"
            raise Failure(codes.LIMIT, message)
        name = symbol_name(self._env.new_unbacked(low, high))
        assert name is not None
        ops = tuple(self._step.ops)
        made = self.symbols[name] = UnbackedSymbol(name, self._interpreter.where(), ops, role, avoided_by)
        self._interpreter.grant(_STEPS_PER_SYMBOL)
        if self._step.is_open:
            self.pending.append(made)
        return made

    def recall(self, tensor: FakeTensor, question: str, answer: Callable[[], Any]) -> Any:
        """`answer()`, or what it gave when the question was last put to this tensor object."""
        if tensor.remembered is None:
            tensor.remembered = {}
        return self._kept(tensor.remembered, question, tensor.storage.writes, answer)

    def once(self, question: Hashable, answer: Callable[[], Any]) -> Any:
        """The same, for a question that itself says which data it is about."""
        return self._kept(self._answers, question, 0, answer)

    def _kept(
        self, answers: dict[Any, Remembered], question: Hashable, writes: int, answer: Callable[[], Any]
    ) -> Any:
        kept = answers.get(question)
        if not (kept and kept.writes == writes and all(self.symbols.get(m.name) is m for m in kept.symbols)):
            before = len(self.pending)
            value = answer()
            kept = answers[question] = Remembered(writes, self.pending[before:], value)
        return kept.value

    def make_number(self, dtype: DType, role: str, item_of: FakeTensor | None = None) -> Any:
        """An unknown value of this dtype, as Python would hold it."""
        if dtype.is_complex:
            raise Failure(codes.UNSUPPORTED, "a data-dependent complex number is not supported")
        narrow = dtype.kind < FLOAT_KIND and dtype.itemsize < 4
        low, high = dtype.integer_limits if narrow else (None, None)
        # A tracer does not know the range of a random number.
        drawn = drawn_bounds(item_of) if item_of is not None and self._is_eager() else None
        made = self.make(drawn.low, drawn.high, role) if drawn else self.make(low, high, role)
        made.item_of = item_of
        if not dtype.is_integer:
            made.value = unknown_float() if dtype.is_floating_point else eq(made.value, 1)
        return made.value

    def derived_number(self, question: tuple[Any, ...], dtype: DType, role: str) -> Any:
        """An int or bool that no formula gives. The same computation gives the same symbol."""
        made = self._derived.get(question)
        if made is None or self.symbols.get(made.name) is not made:
            before = len(self.pending)
            self.make_number(dtype, role)
            del self.pending[before:]  # the tracer has no such symbol, so it cannot leak
            made = self._derived[question] = next(reversed(self.symbols.values()))
            made.is_data = any(map(self.is_data, question))
        return made.value

    def is_data(self, value: Any) -> bool:
        """Whether it is a number that the tracer has no value for."""
        if type(value) not in (SymInt, SymBool, SymFloat):
            return False
        made = [self.symbols.get(name) for name in value.symbols]
        return any(one and one.is_data for one in made) or (type(value) is SymFloat and not value.known)

    def first_doubt(self, condition: Cond) -> UnbackedSymbol | None:
        """What an earlier step made for want of the condition. The tracer caches that it cannot tell."""
        made = self.doubts.get(condition) if self.target == TARGETS[-1] else None
        return made if made and self.symbols.get(made.name) is made else None

    def consume(self, first: int, targets: tuple[str, ...], result: Any) -> None:
        """An op that made `pending[first:]` declares that it consumes them on these targets."""
        kept = mentioned_in(result)
        for made in self.pending[first:]:
            if made.name not in kept:
                made.consumed_on += targets

    def unbound(self, result: Any) -> list[UnbackedSymbol]:
        """The step's symbols that its result does not bind."""
        found = set(quantities(result))
        scaled = {
            name for value in found - {m.value for m in self.pending} if (name := self._scaled_symbol(value))
        }
        return [m for m in self.pending if m.value not in found and m.name not in scaled]

    def _scaled_symbol(self, value: Any) -> str | None:
        """The `u` of a value that is `u` times one integer or one backed symbol."""
        env = self._env
        names = (
            [name for name in free_symbols(value) if env.is_unbacked(name)] if type(value) is SymInt else []
        )
        factor = exact_quotient(value, symbol(names[0])) if len(names) == 1 else None
        if factor is None or env.has_unbacked(factor):
            return None
        return names[0] if isinstance(factor, int) or symbol_name(factor) else None

    def _is_eager(self) -> bool:
        """Nothing is said of tracers within an installed package, unless one is the target."""
        if self.target is None:
            return self._interpreter.position()[0].role == "dependency"
        return self.target == EAGER

    def leaks_on(self, made: UnbackedSymbol) -> list[str]:
        """The versions in question on which an unbound symbol leaks."""
        if self._is_eager() or (self.target == EXPORT and _is_exported_apart(made)):
            return []
        return [
            target for target in ([self.target] if self.target else TARGETS) if target not in made.consumed_on
        ]

    def close_step(self, result: Any) -> list[UnbackedSymbol]:
        """Settles the fates of the step's symbols, and returns those that leak."""
        places = dict(_places(result))
        for made in self.pending:
            made.within = places.get(made.value)
            self.doubts.update({c: made for c in made.avoided_by if not self.first_doubt(c)})
        unbound, self.pending = self.unbound(result), []
        for made in unbound:
            is_consumed = (self.target or TARGETS[-1]) not in self.leaks_on(made)
            made.fate = "consumed" if is_consumed else "leaked"
        return [made for made in unbound if self.leaks_on(made)]

    def abandon_step(self, start: Checkpoint) -> None:
        """Forget the guards and symbols of a step that failed or was only a trial."""
        self._env.rollback(start)
        self._env.discard([made.name for made in self.pending])
        for made in self.pending:
            del self.symbols[made.name]
        self.pending = []
