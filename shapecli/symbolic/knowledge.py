"""The symbols of a run, and the answers that its facts and hints give. Asking adds no guard."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice
from typing import Any, overload

from shapecli.source import Span
from shapecli.symbolic.guards.narrowings import SymbolInfo
from shapecli.symbolic.guards.readable_form import in_user_symbols, readable
from shapecli.symbolic.hints import Hints
from shapecli.symbolic.solver.assumptions import learn
from shapecli.symbolic.solver.condition_simplifier import reduce
from shapecli.symbolic.solver.decisions import decide
from shapecli.symbolic.solver.facts import Declarations, Facts
from shapecli.symbolic.solver.intervals import ANY, INF, finite
from shapecli.symbolic.solver.size_simplifier import simplified, solved
from shapecli.symbolic.terms.conditions import Cond, SymBool, both, ge, le
from shapecli.symbolic.terms.evaluation import UNDEFINED, evaluate, holds
from shapecli.symbolic.terms.sizes import Size, SymInt, free_symbols, symbol, symbol_name

LENGTHENINGS = (4, 36, 292, 2340, 18724)


class Knowledge:
    def __init__(self) -> None:
        self.symbols: dict[str, SymbolInfo] = {}
        self.declared = Declarations()
        self._facts = Facts(self.declared)
        self._hints = Hints(self.declared, self._facts)
        self._facts.sample = self._hints.values
        self._unbacked_count = 0
        self._answers: dict[SymBool, bool] = {}  # more facts never change these
        self._open: dict[SymBool, None] = {}
        self._layouts: dict[SymBool, bool | None] = {}
        self._simplified: dict[SymInt, Size] = {}
        self._about_unbacked: list[tuple[dict[Any, Any], object]] = []  # entries of the three above

    def declare(
        self,
        name: str,
        min: int | None = 1,
        max: int | None = None,
        hint: int | None = None,
        span: Span | None = None,
        written: tuple[bool, bool] = (False, False),
    ) -> SymInt:
        """A backed symbol. The caller has checked that `min <= hint <= max`."""
        if name in self.symbols:
            raise ValueError(f"the symbol `{name}` is already declared")
        self.symbols[name] = SymbolInfo(name, True, min, max, hint, span, written)
        self.declared.add(name, (-INF if min is None else min, INF if max is None else max))
        self._hints.add(name, min, max, hint)
        if min is not None and min == max:
            self._facts.replacements[name] = min
        return symbol(name)

    def new_unbacked(self, min: Size | None = None, max: Size | None = None) -> SymInt:
        while (name := f"u{self._unbacked_count}") in self.symbols:
            self._unbacked_count += 1
        made = symbol(name)
        min, max = (None if end is None else self.simplify(end) for end in (min, max))
        self.symbols[name] = SymbolInfo(name, False, min, max)
        low = -INF if min is None else self._interval(min)[0]
        high = INF if max is None else self._interval(max)[1]
        self.declared.add(name, (low, high), unbacked=True)
        bounds = [isinstance(min, SymInt) and ge(made, min), isinstance(max, SymInt) and le(made, max)]
        if symbolic := [bound for bound in bounds if isinstance(bound, SymBool)]:
            self.declared.bounds[name] = symbolic
        return made

    def symbols_after(self, count: int) -> list[SymbolInfo]:
        return list(islice(reversed(self.symbols.values()), len(self.symbols) - count))[::-1]

    def is_unbacked(self, name: str) -> bool:
        return name in self.declared.unbacked

    def has_unbacked(self, value: object) -> bool:
        unbacked = self.declared.unbacked
        return bool(unbacked) and not unbacked.isdisjoint(free_symbols(value))

    def is_backed(self, cond: Cond) -> bool:
        """Whether it names only backed symbols. It may come from another run, with other unbacked ones."""
        return self.declared.is_backed(cond)

    def has_written_hints(self, value: object) -> bool:
        """Whether the user wrote a hint for every symbol in it."""
        return all(name in self._hints.written for name in free_symbols(value))

    def decide(self, cond: Cond) -> bool | None:
        """True or False for all sizes that the guards so far allow; None if that is not proved."""
        if not isinstance(cond, SymBool):
            return cond
        answer = self._answers.get(cond)
        if answer is None and cond not in self._open:
            answer = decide(self._facts, cond)
            if answer is None:
                self._note(self._open, cond, None)
            else:
                self._answers[cond] = answer
        return answer

    def simplify(self, size: Size) -> Size:
        if not isinstance(size, SymInt):
            return size
        found = self._simplified.get(size)
        if found is None:
            found = simplified(self._facts, size)
            self._note(self._simplified, size, found)
        return found

    def _interval(self, size: Size) -> tuple[float, float]:
        try:
            return self._facts.interval(solved(self._facts, size))
        except UNDEFINED:
            return ANY

    def bounds(self, size: Size) -> tuple[int | None, int | None]:
        """Values that the size never goes beyond. It need not reach them."""
        if not isinstance(size, SymInt):
            return size, size
        low, high = self._interval(size)
        if low < 1 and (size.depth or len(size.terms) > 1) and (low, high) != (0, 0):
            low = next((n for n in (1, 0) if n > low and self.decide(ge(size, n))), low)
        return finite(low), finite(high)

    def range_without_data(self, size: Size) -> tuple[Size | None, Size | None]:
        """Bounds in terms of backed symbols."""
        if not self.has_unbacked(size):
            return size, size
        info = self.symbols.get(symbol_name(size) or "")
        ends = zip((info.min, info.max) if info else (None, None), self.bounds(size))
        low, high = (known if end is None or self.has_unbacked(end) else end for end, known in ends)
        return low, high

    @overload
    def hinted(self, value: SymBool) -> bool | None: ...
    @overload
    def hinted(self, value: Size | SymBool) -> int | None: ...
    def hinted(self, value: Size | SymBool) -> int | None:
        """The value at the hints, with no guard; None if it depends on the data or is undefined there."""
        if self.has_unbacked(value):
            value = readable(self._facts, value) if isinstance(value, SymBool) else self.simplify(value)
        try:
            return evaluate(value, self._hints.values)
        except (KeyError, *UNDEFINED):
            return None

    def hinted_when_long(self, cond: SymBool, sizes: Iterable[Size]) -> bool | None:
        """As `hinted`, with the hints raised until the condition's symbols and the sizes are at least 2."""
        answer, values = self.hinted(cond), self._hints.values
        if answer is None or self.has_unbacked(cond):
            return answer
        wanted = [*map(symbol, cond.symbols), *[size for size in sizes if isinstance(size, SymInt)]]
        short = [size for size in wanted if self.hinted(size) in (0, 1) and self._interval(size)[1] >= 2]
        tops = {name: self._interval(symbol(name))[1] for size in short for name in size.symbols}
        for extra in LENGTHENINGS if short and not any(map(self.is_unbacked, tops)) else ():
            raised = values | {name: int(min(values[name] + extra, top)) for name, top in tops.items()}
            if all(holds(ge(size, 2), raised) for size in short):
                return holds(cond, raised)
        return answer

    def decide_layout(self, cond: Cond) -> bool | None:
        """As `decide`, for sizes at which every symbol that can be 2 or more is."""
        answer = self.decide(cond)
        if answer is not None:
            return answer
        assert isinstance(cond, SymBool)
        if cond not in self._layouts:
            facts = self._facts
            names = cond.symbols | free_symbols(in_user_symbols(facts, reduce(facts, cond)))
            spans = {symbol(name): self._interval(symbol(name)) for name in sorted(names)}
            small = [size for size, (low, high) in spans.items() if 0 <= low < 2 <= high]
            if small:
                sample = facts.sample
                with facts.trial():
                    if sample is not None and all(sample.get(size.name, 2) >= 2 for size in small):
                        facts.sample = sample
                    if learn(facts, both(*[ge(size, 2) for size in small])):
                        answer = decide(facts, cond)
            self._note(self._layouts, cond, answer)
        return self._layouts[cond]

    def proves(self, given: Iterable[Cond], cond: Cond) -> bool:
        """Whether the condition follows from the facts and what is given."""
        with self._facts.trial():
            return not all(learn(self._facts, fact) for fact in given) or decide(self._facts, cond) is True

    def implies(self, conds: Iterable[Cond], cond: Cond) -> bool:
        """Whether the declared ranges and `conds` alone prove `cond`."""
        facts = Facts(self.declared)
        return not all(learn(facts, given) for given in conds) or decide(facts, cond) is True

    def show(self, cond: Cond) -> str:
        """The condition as a guard would read; as it was asked, if it is already settled."""
        for facts in (self._facts, Facts(self.declared)):
            text = readable(facts, cond)
            if isinstance(text, SymBool):
                return str(text)
        return str(cond)

    def _note(self, memo: dict[Any, Any], question: object, answer: object) -> None:
        memo[question] = answer
        if self.has_unbacked(question):
            self._about_unbacked.append((memo, question))

    def _drop_answers(self, only_unbacked: bool) -> None:
        """Those that other facts could change."""
        if only_unbacked:
            for memo, question in self._about_unbacked:
                memo.pop(question, None)
        else:
            self._open, self._layouts, self._simplified = {}, {}, {}
        self._about_unbacked = []
