"""What is known about the symbols: ranges, replacements and other conditions, with a trail for undoing.

Facts are kept in *solved* form. A symbol that an equality determines is replaced everywhere, and so is
one with a known remainder: after `s % 2 == 1`, `s` is `2 * s' + 1` for the internal symbol `s'`.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from shapecli.symbolic.algebra.polynomials import Monomial
from shapecli.symbolic.solver.intervals import Interval, Intervals
from shapecli.symbolic.terms.conditions import Cond, SymBool
from shapecli.symbolic.terms.evaluation import evaluate, substitute
from shapecli.symbolic.terms.sizes import Size, SymInt, free_symbols, symbol

PRIME = "'"
RECENT_FACTS = 24  # how many of a symbol's facts one question looks at
_ABSENT = object()


class Declarations:
    """The symbols as they were made, before any guard."""

    __slots__ = ("bounds", "deadline", "order", "ranges", "unbacked", "wasted", "work")

    def __init__(self) -> None:
        self.ranges: dict[str, Interval] = {}
        self.order: dict[str, int] = {}
        self.unbacked: set[str] = set()
        self.bounds: dict[str, list[SymBool]] = {}  # of unbacked symbols, where they are not constants
        self.work = (
            0  # counts steps of reasoning, so that a search can give up at the same point in every run
        )
        self.deadline: float = float("inf")  # the `work` past which no proof is attempted
        self.wasted = 0  # the part of `work` that case splits spent without finding a proof

    def add(self, name: str, span: Interval, unbacked: bool = False) -> None:
        self.ranges[name] = span
        self.order.setdefault(name, len(self.order))
        if unbacked:
            self.unbacked.add(name)

    def remove(self, name: str) -> None:
        for table in (self.ranges, self.order, self.bounds):
            table.pop(name, None)
        self.unbacked.discard(name)

    def is_unbacked(self, name: str) -> bool:
        return name.rstrip(PRIME) in self.unbacked

    def any_unbacked(self, value: object) -> bool:
        return bool(self.unbacked) and any(map(self.is_unbacked, free_symbols(value)))

    def is_backed(self, value: object) -> bool:
        return free_symbols(value) <= self.ranges.keys() and not self.any_unbacked(value)

    def rank(self, name: str) -> tuple[bool, int, str]:
        """Of two symbols found equal, the one that ranks higher is replaced."""
        base = name.rstrip(PRIME)
        return base in self.unbacked, self.order.get(base, -1), name


class Memos:
    """Answers that hold until the facts change."""

    __slots__ = ("atoms", "folded", "intervals", "proofs", "reduced", "resolved")

    def __init__(self, facts: Facts) -> None:
        self.intervals = Intervals(facts.range_of)
        self.resolved: dict[SymInt, Size] = {}
        self.folded: dict[SymInt, Size] = {}
        self.atoms: dict[SymInt, Size] = {}
        self.reduced: dict[SymBool, Cond] = {}
        self.proofs: dict[SymInt, bool] = {}


class Facts:
    __slots__ = (
        "_trail",
        "by_symbol",
        "declared",
        "known",
        "memos",
        "quotients",
        "ranges",
        "replacements",
        "rules",
        "sample",
    )

    def __init__(self, declared: Declarations, sample: Mapping[str, int] | None = None) -> None:
        self.declared = declared
        self.sample = sample  # sizes that meet every fact: what is false there needs no attempt at proof
        self.ranges: dict[str, Interval] = {}
        self.replacements: dict[str, Size] = {}
        self.quotients: dict[str, tuple[Size, int]] = {}  # s' -> (m, r), where s == m * s' + r
        self.known: dict[SymBool, None] = {}  # facts that are neither a range nor a replacement
        self.by_symbol: dict[str, list[SymBool]] = {}
        self.rules: dict[SymInt, list[tuple[SymBool, Monomial]]] = {}  # equalities, by an atom to rewrite
        self.memos = Memos(self)
        self._trail: list[tuple[Any, Any, Any]] = []

    def range_of(self, name: str) -> Interval:
        return self.ranges.get(name) or self.declared.ranges.get(name, (-float("inf"), float("inf")))

    def interval(self, size: Size) -> Interval:
        return self.memos.intervals.of(size)

    def related(self, name: str) -> list[SymBool]:
        """The latest facts about a symbol. Those with unbacked symbols are listed under them only."""
        listed = self.by_symbol.get(name)
        found = [fact for fact in listed[-RECENT_FACTS:] if fact in self.known] if listed else []
        return found + self.declared.bounds.get(name, [])

    def resolve(self, size: Size) -> Size:
        """Apply the replacements, and nothing else."""
        if isinstance(size, int) or self.replacements.keys().isdisjoint(size.symbols):
            return size
        found = self.memos.resolved.get(size)
        if found is None:
            values = {name: self._settled(name) for name in size.symbols if name in self.replacements}
            found = self.memos.resolved[size] = substitute(size, values)
        return found

    def _settled(self, name: str) -> Size:
        """A symbol's replacement, free of replaced symbols. Chains can be thousands long, so no recursion."""
        table = self.replacements
        stack = [name]
        while stack:
            value = table[stack[-1]]
            stale = [other for other in free_symbols(value) if other in table]
            deeper = [other for other in stale if not table.keys().isdisjoint(free_symbols(table[other]))]
            if deeper:
                stack += deeper
                continue
            top = stack.pop()
            if stale:
                self._trail.append((table, top, value))
                table[top] = substitute(value, {other: table[other] for other in stale})
        return table[name]

    def put(self, table: dict[Any, Any], key: object, value: object) -> None:
        self._trail.append((table, key, table.get(key, _ABSENT)))
        table[key] = value
        self.memos = Memos(self)

    def append(self, table: dict[Any, list[Any]], key: object, value: object) -> None:
        items = table.setdefault(key, [])
        items.append(value)
        self._trail.append((items, -1, _ABSENT))

    def forget(self, fact: SymBool) -> None:
        self._trail.append((self.known, fact, self.known.pop(fact)))
        self.memos = Memos(self)

    def mark(self) -> int:
        return len(self._trail)

    def undo(self, mark: int) -> None:
        while len(self._trail) > mark:
            table, key, old = self._trail.pop()
            if old is _ABSENT:
                del table[key]
            else:
                table[key] = old
        self.memos = Memos(self)

    def take_back(self, mark: int) -> list[tuple[Any, Any, Any]]:
        """As `undo`. What it returns is for `redo`."""
        undone = [_swapped(*entry) for entry in reversed(self._trail[mark:])]
        del self._trail[mark:]
        self.memos = Memos(self)
        return undone

    def redo(self, undone: list[tuple[Any, Any, Any]]) -> None:
        self._trail += [_swapped(*entry) for entry in reversed(undone)]
        self.memos = Memos(self)

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Whatever is learned inside is forgotten afterwards."""
        mark, memos, sample = self.mark(), self.memos, self.sample
        self.sample, self.memos = None, Memos(self)
        try:
            yield
        finally:
            self.undo(mark)
            self.memos, self.sample = memos, sample


def _swapped(table: Any, key: Any, value: Any) -> tuple[Any, Any, Any]:
    """Applies an entry of the trail, and gives the one that takes that back. Lists change at their end."""
    if value is _ABSENT:
        return table, key, table.pop(key)
    if isinstance(table, list):
        table.append(value)
        return table, key, _ABSENT
    before, table[key] = table.get(key, _ABSENT), value
    return table, key, before


class Point(dict[str, int]):
    """Values for some symbols; the others are as in the sample."""

    __slots__ = ("_facts",)

    def __init__(self, facts: Facts) -> None:
        self._facts = facts

    def __missing__(self, name: str) -> int:
        facts = self._facts
        if facts.sample is None:
            raise KeyError(name)
        if name not in facts.quotients:
            return facts.sample[name]
        whole, modulus = symbol(name[:-1]), facts.quotients[name][0]
        sample = Point(facts)
        return evaluate(whole, sample) // evaluate(modulus, sample)
