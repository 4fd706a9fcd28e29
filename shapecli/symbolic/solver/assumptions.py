"""Adding a condition to the facts."""

from __future__ import annotations

from math import gcd, lcm

from shapecli.symbolic.algebra.division import as_coarsening, as_congruence, is_constant_division, modulo
from shapecli.symbolic.algebra.kinds import AND, EQ, GE, NE, OR, SYMBOL
from shapecli.symbolic.algebra.polynomials import Monomial, is_linear, leading_coefficient, split
from shapecli.symbolic.solver.condition_simplifier import reduce
from shapecli.symbolic.solver.facts import PRIME, Facts
from shapecli.symbolic.solver.inequalities import is_nonnegative
from shapecli.symbolic.solver.size_simplifier import fold_atom
from shapecli.symbolic.solver.univariate import solve
from shapecli.symbolic.terms.conditions import Cond, SymBool, comparisons, eq, ge, is_plain, le, ne
from shapecli.symbolic.terms.sizes import Size, SymInt, free_symbols, symbol, symbol_name

MAX_CONSEQUENCES = 48  # after so many steps, only what must be kept is still added
MAX_WORK = 2000
MAX_PROPAGATED_TERMS = 6


def learn(facts: Facts, cond: Cond, added: list[SymBool] | None = None) -> bool:
    """False if the condition contradicts the facts, which the caller must then undo.

    `added` receives each piece that was news, in solved form.
    """
    return _Lesson(facts, [cond]).finish(added)


def pin(facts: Facts, name: str, value: int) -> bool:
    """As `learn`, for the value of a symbol that is not replaced."""
    lesson = _Lesson(facts, [])
    lesson.replace(name, value)
    return lesson.finish(None)


class _Lesson:
    def __init__(self, facts: Facts, pending: list[Cond]) -> None:
        self.facts = facts
        self.pending = pending
        self.bounds: list[SymBool] = []  # implied by the facts, but not yet part of a range
        self.steps = 0
        self.deadline = facts.declared.work + MAX_WORK
        self.solved: set[SymBool] = set()

    @property
    def is_early(self) -> bool:
        return self.steps < MAX_CONSEQUENCES and self.facts.declared.work < self.deadline

    def finish(self, added: list[SymBool] | None) -> bool:
        while self.pending or self.bounds:
            if not self.pending:
                self._tighten(self.bounds.pop())
                continue
            self.steps += 1
            self.facts.declared.work += 2
            piece = reduce(self.facts, self.pending.pop())
            if piece is False:
                return False
            if isinstance(piece, SymBool):
                if added is not None and piece.kind != AND:
                    added.append(piece)
                self._take(piece)
        return True

    def _tighten(self, bound: SymBool) -> None:
        facts = self.facts
        if min(bound.symbols) not in facts.replacements and facts.interval(bound.size)[0] < 0:
            self._plain(bound)

    def _take(self, cond: SymBool) -> None:
        if cond.kind == AND:
            self.pending += reversed(cond.parts)
        elif is_plain(cond):
            self._plain(cond)
        elif cond.kind == EQ and self._eliminate(cond):
            return
        elif len(cond.symbols) == 1 and cond not in self.solved and self.is_early:
            self.solved.add(cond)
            solution = solve(cond, self.facts.range_of(min(cond.symbols)))
            self.facts.declared.work += solution.steps * (1 + cond.weight // 16)
            self.pending += [solution.cond] if solution.exact else [cond, solution.cond]
        else:
            self._store(cond)

    def _plain(self, cond: SymBool) -> None:
        (name,), size = cond.symbols, cond.size
        low, high = self.facts.range_of(name)
        if cond.kind == EQ:
            self.replace(name, -size.const)
        elif cond.kind == NE and low < -size.const < high:
            self._store(cond)
        elif cond.kind == NE:
            self._narrow(name, low + (low == -size.const), high - (high == -size.const))
        elif leading_coefficient(size) > 0:
            self._narrow(name, max(low, -size.const), high)
        else:
            self._narrow(name, low, min(high, size.const))

    def _narrow(self, name: str, low: float, high: float) -> None:
        facts, x = self.facts, symbol(name)
        while isinstance(low, int) and ne(x, low) in facts.known:
            low += 1
        while isinstance(high, int) and ne(x, high) in facts.known:
            high -= 1
        if low > high:
            self.pending.append(False)
        elif low == high:
            self.replace(name, int(low))
        else:
            facts.put(facts.ranges, name, (low, high))
            self._revisit(name, None)

    def replace(self, name: str, value: Size) -> None:
        """Everything known about the symbol is learned again about its replacement."""
        facts = self.facts
        low, high = facts.range_of(name)
        for fact in facts.by_symbol.get(name, ()):
            if fact in facts.known:
                facts.forget(fact)
                self.pending.append(fact)
        self.pending += facts.declared.bounds.get(name, ())
        if isinstance(low, int):
            self.pending.append(ge(value, low))
        if isinstance(high, int):
            self.pending.append(le(value, high))
        facts.put(facts.replacements, name, value)

    def _eliminate(self, cond: SymBool) -> bool:
        """Use an equality to replace a symbol, if it determines one or gives one's remainder."""
        facts, size = self.facts, cond.size
        declared = facts.declared
        with_unbacked = declared.any_unbacked(size)
        names = [factor.name for factor in size.atoms if factor.kind == SYMBOL]
        names = [name for name in names if declared.is_unbacked(name) == with_unbacked]
        for name in sorted(names, key=declared.rank, reverse=True)[:8]:
            sign, rest = split(size, symbol(name))
            if sign in (1, -1) and name not in free_symbols(rest):
                self.replace(name, -sign * rest)
                return True
        congruence = as_congruence(size) if size.depth else None
        if congruence is not None:
            x, modulus, residue = congruence
            whole = symbol_name(x)
            if whole in names and whole not in free_symbols(modulus):
                return self._divide(whole, modulus, residue)
        if is_linear(size) and not size.depth and self.is_early and cond not in self.solved:
            # `2 * a == 3 * b` makes `b` even.
            self.solved.add(cond)
            for name in names:
                coefficient, rest = split(size, symbol(name))
                step = gcd(*rest.terms.values()) if isinstance(rest, SymInt) else 1
                if step > 1 and isinstance(coefficient, int):
                    wanted = -size.const * pow(coefficient, -1, step) % step
                    self.pending += [cond, eq(modulo(symbol(name), step), wanted)]
                    return True
        return False

    def _divide(self, name: str, modulus: Size, residue: int) -> bool:
        facts = self.facts
        if residue < 0 or not is_nonnegative(facts, modulus - residue - 1):
            return False
        quotient = name + PRIME
        facts.put(facts.quotients, quotient, (modulus, residue))
        facts.put(facts.ranges, quotient, facts.interval(symbol(name) // modulus))
        low, high = facts.range_of(quotient)
        self.replace(name, modulus * symbol(quotient) + residue)
        if low == high:
            self.replace(quotient, int(low))
        return True

    def _store(self, cond: SymBool) -> None:
        facts = self.facts
        names = sorted(cond.symbols)
        names = [name for name in names if facts.declared.is_unbacked(name)] or names
        if cond.kind == GE and is_nonnegative(facts, -cond.size) and cond not in self.solved:
            self.solved.add(cond)
            self.pending += [cond, eq(cond.size, 0)]
            return
        if cond.kind in (GE, EQ) and self.is_early:
            self._propagate(cond, names)
        if cond.kind == EQ and self.is_early:
            self._add_multiples(cond, names[0])
        for name in names:
            facts.append(facts.by_symbol, name, cond)
        if cond.kind == EQ and as_coarsening(cond.size) is None:
            monomial = max(cond.size.terms, key=self._complexity)
            facts.append(facts.rules, max(monomial, key=lambda factor: factor.depth), (cond, monomial))
        facts.put(facts.known, cond, None)
        for name in names[:MAX_PROPAGATED_TERMS] if cond.kind != OR else ():
            self._revisit(name, cond)

    def _add_multiples(self, cond: SymBool, name: str) -> None:
        """A positive multiple of 6 is at least 6, and a multiple of 2 and of 3 is one of 6."""
        x, modulus, residue = as_congruence(cond.size) or (0, None, 0)
        if not isinstance(modulus, int):
            return
        if isinstance(low := self.facts.interval(x)[0], int):
            self.pending.append(ge(x, low + (residue - low) % modulus))
        for fact in self.facts.related(name) if residue == 0 else ():
            other = as_congruence(fact.size) if fact.kind == EQ else None
            if other is not None and other[0] is x and isinstance(other[1], int) and other[2] == 0:
                self.pending.append(eq(modulo(x, lcm(modulus, other[1])), 0))

    def _complexity(self, monomial: Monomial) -> list[tuple[bool, int, str]]:
        """An order under which rewriting the greatest term into the others comes to an end."""
        any_unbacked = self.facts.declared.any_unbacked
        return sorted([(any_unbacked(f), f.depth, f.key) for f in monomial], reverse=True)

    def _propagate(self, cond: SymBool, names: list[str]) -> None:
        """`a >= b + 3` raises the least value of `a`."""
        facts = self.facts
        if len(cond.size.terms) > MAX_PROPAGATED_TERMS or len(cond.symbols) == 1:
            return
        for size in (cond.size, -cond.size) if cond.kind == EQ else (cond.size,):
            for factor in size.atoms:
                simple = factor.kind == SYMBOL or (is_constant_division(factor) and len(factor.symbols) == 1)
                if not simple or min(factor.symbols) not in names:
                    continue
                coefficient, rest = split(size, factor)
                most, (least_scale, most_scale) = facts.interval(rest)[1], facts.interval(coefficient)
                if not isinstance(most, int):
                    continue
                if isinstance(coefficient, int):
                    bound = ge(coefficient * factor + most, 0)
                elif isinstance(most_scale, int) and most_scale < 0 <= most:
                    bound = le(factor, most // -most_scale)
                elif least_scale >= 0 > most:
                    bound = ge(factor, -(most // most_scale) if isinstance(most_scale, int) else 1)
                else:
                    continue
                if isinstance(bound, SymBool) and factor.kind != SYMBOL:
                    x, m = factor.args
                    edge = bound.size.const
                    bound = (
                        ge(x, -m * edge) if leading_coefficient(bound.size) > 0 else le(x, m * edge + m - 1)
                    )
                if isinstance(bound, SymBool) and is_plain(bound):
                    self.bounds.append(bound)

    def _is_violated(self, fact: SymBool) -> bool:
        low, high = self.facts.interval(fact.size)
        return fact.kind != NE and (high < 0 or (fact.kind == EQ and low > 0))

    def _revisit(self, name: str, news: SymBool | None) -> None:
        """Learn again the facts about a symbol that have become simpler."""
        facts = self.facts
        for fact in facts.related(name) if self.is_early else ():
            if fact is news or fact not in facts.known or not self.is_early:
                continue
            if fact.kind != OR and self._is_violated(fact):
                self.pending.append(False)
                return
            if fact.kind == OR:
                is_stale = any(reduce(facts, leaf) is not leaf for leaf in comparisons(fact))
            else:
                try:
                    is_stale = any(fold_atom(facts, f) is not f for f in fact.size.atoms) and news is None
                except ArithmeticError:
                    is_stale = False
            if is_stale:
                facts.forget(fact)
                self.pending.append(fact)
