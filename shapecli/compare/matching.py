"""Pairing two sides by their inputs, and writing one side's symbols in the other's."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import product
from typing import NamedTuple

from shapecli.compare.sides import Side
from shapecli.symbolic import Cond, Size, SymInt, eq, free_symbols, ge, le, substitute, symbol, symbol_name

_UNKNOWN = "?"  # marks the other side's symbols while both sides' are in one expression
_LONGEST_STEP = 65


class Slot(NamedTuple):
    """One size that a caller supplies, as each side writes it."""

    mine: Size
    theirs: Size
    input: str  # by this side's name; or the name of a symbol that no input has
    dim: int | None


def paired(mine: Sequence[str], theirs: Sequence[str]) -> dict[str, str]:
    """By name; and what is left by position, if as many are left on each side."""
    shared = set(mine) & set(theirs)
    rest = [[name for name in names if name not in shared] for names in (mine, theirs)]
    renamed = dict(zip(*rest)) if len(rest[0]) == len(rest[1]) else {}
    return {name: renamed.get(name, name) for name in mine if name in shared or name in renamed}


class View:
    """The other side, seen from this one."""

    def __init__(self, mine: Side, theirs: Side) -> None:
        self.mine, self.theirs = mine, theirs
        self.inputs = paired(list(mine.shapes), list(theirs.shapes))
        self.clashes = [
            name
            for name, other in self.inputs.items()
            if len(mine.shapes[name]) != len(theirs.shapes[other])
            or mine.basis.inputs[name].layout != theirs.basis.inputs[other].layout
        ]

    @property
    def has_common_ground(self) -> bool:
        """False if the inputs are not known, or none of them can be paired."""
        sides = self.mine, self.theirs
        if any(
            len(s.shapes) < len(s.basis.inputs)
            or (s.program is None and s.status == "unknown" and not s.shapes)
            for s in sides
        ):
            return False
        return bool(self.inputs) or not all(side.shapes for side in sides)

    @cached_property
    def slots(self) -> list[Slot]:
        """Without those that are the same constant on both sides."""
        mine, theirs = self.mine, self.theirs
        slots = [
            Slot(size, their_size, name, dim)
            for name, other in self.inputs.items()
            if name not in self.clashes
            for dim, (size, their_size) in enumerate(zip(mine.shapes[name], theirs.shapes[other]))
            if not (isinstance(size, int) and size == their_size)
        ]
        slots += [Slot(symbol(n), theirs.constants[n], n, None) for n in mine.free if n in theirs.constants]
        slots += [Slot(mine.constants[n], symbol(n), n, None) for n in theirs.free if n in mine.constants]
        free = paired(
            [name for name in mine.free if name not in theirs.constants],
            [name for name in theirs.free if name not in mine.constants],
        )
        return slots + [Slot(symbol(name), symbol(other), name, None) for name, other in free.items()]

    @cached_property
    def translations(self) -> list[dict[str, Size]]:
        """Their symbols as sizes of mine; several ways if the shapes leave a choice, as `a * b` does."""
        mine, theirs = self.mine.ranges, self.theirs.ranges
        least: dict[str, Size] = {name: _least(*span) for name, span in theirs.items()}
        if self.theirs.free and (example := self.theirs.region.example()) is not None:
            least |= {name: example[name] for name in self.theirs.free}
        by_name = {name: symbol(name) for name in theirs if name in mine}
        by_position = {name: symbol(other) for name, other in zip(theirs, mine)}
        found: list[dict[str, Size]] = []
        for guesses, residue in product((least | by_name, least | by_position, least), (None, 0, -1)):
            translation, has_guessed = self._solve(guesses, residue)
            if translation not in found:
                found.append(translation)
            if not has_guessed:
                break
        return found

    def _solve(self, guesses: dict[str, Size], residue: int | None) -> tuple[dict[str, Size], bool]:
        known: dict[str, Size] = {name: symbol(_UNKNOWN + name) for name in self.theirs.ranges}
        unknown = dict.fromkeys(known)
        pending = list(dict.fromkeys((slot.theirs, slot.mine) for slot in self.slots))
        pending.sort(key=lambda pair: symbol_name(pair[0]) is None)
        has_guessed = False
        while unknown:
            before = len(unknown)
            for theirs, mine in pending:
                names = [name for name in free_symbols(theirs) if name in unknown]
                value = self._inverse(theirs, known, names[0], mine) if len(names) == 1 else None
                if value is None and residue is not None and free_symbols(theirs) == set(names[:1]):
                    value, has_guessed = _multiplied_back(theirs, mine, residue), True
                if value is not None:
                    known[names[0]] = value
                    del unknown[names[0]]
            pending = [pair for pair in pending if not unknown.keys().isdisjoint(free_symbols(pair[0]))]
            if len(unknown) == before:
                for name in list(unknown)[: 1 if pending else None]:
                    known[name], has_guessed = guesses[name], True
                    del unknown[name]
        return known, has_guessed

    def _inverse(self, theirs: Size, known: dict[str, Size], name: str, mine: Size) -> Size | None:
        """The value of `name` at which their size is mine, if their size is linear in it."""
        try:
            size = substitute(theirs, known)
            start = substitute(size, {_UNKNOWN + name: 0})
            slope = substitute(size, {_UNKNOWN + name: 1}) - start
        except ArithmeticError:
            return None
        if size != slope * known[name] + start or slope == 0:
            return None
        if isinstance(slope, SymInt) and not self.mine.region.proves(slope > 0):
            return None
        return (mine - start) // slope

    def translated(self, cond: Cond, translation: dict[str, Size]) -> Cond:
        return cond if isinstance(cond, bool) else substitute(cond, translation)

    def declarations(self, translation: dict[str, Size]) -> Iterator[Cond]:
        """What their declared shapes and ranges ask of my symbols."""
        for mine, theirs in dict.fromkeys((slot.mine, slot.theirs) for slot in self.slots):
            try:
                yield eq(mine, substitute(theirs, translation))
            except ArithmeticError:
                yield False
        for name, (low, high) in self.theirs.ranges.items():
            yield low is None or ge(translation[name], low)
            yield high is None or le(translation[name], high)

    def demands(self, translation: dict[str, Size]) -> list[Cond]:
        """Conditions on my symbols under which they accept the same shapes."""
        if self.clashes:
            return [False]
        # A report of 0.1 says nothing of its other branches, so it cannot be held to have refused them.
        is_lenient = self.mine.knows_paths and not self.theirs.knows_paths
        needs = [need for need in self.theirs.needs if not (is_lenient and need.guard.kind == "branch")]
        guards = [self.translated(need.cond, translation) for need in needs]
        return [
            cond for cond in dict.fromkeys([*self.declarations(translation), *guards]) if cond is not True
        ]

    @cached_property
    def best(self) -> tuple[dict[str, Size], list[Cond]]:
        """The translation that leaves the fewest demands unproved, and those demands."""
        proves = self.mine.region.proves
        attempts = [(t, [cond for cond in self.demands(t) if not proves(cond)]) for t in self.translations]
        return min(attempts, key=lambda attempt: len(attempt[1]))


def _multiplied_back(theirs: Size, mine: Size, residue: int) -> Size | None:
    """One of the values of `s` at which `s // 4` is my size: the one with the given remainder."""
    for name in free_symbols(theirs):
        for step in range(2, _LONGEST_STEP):
            with suppress(ArithmeticError, ValueError):
                if substitute(theirs, {name: symbol(name) + step}) - theirs == 1:
                    return step * (mine - substitute(theirs, {name: residue})) + residue
    return None


def _least(low: int | None, high: int | None) -> int:
    value = 1 if low is None else max(low, 1)
    return value if high is None else min(value, high)
