"""The cost of some paths, and of their modules, as a report has it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from shapecli.cost.cases import Account
from shapecli.cost.events import KINDS
from shapecli.cost.lines import Life
from shapecli.cost.peaks import Summit
from shapecli.cost.pieces import Amount, as_data, pieced, value_at
from shapecli.lang.positions import Position
from shapecli.program.report.costs import FIGURES, Cost, Held, Peak
from shapecli.program.report.data import Place, place_of
from shapecli.symbolic import Size, SymInt, free_symbols, holds, symbol
from shapecli.tensor.fake import show_shape

if TYPE_CHECKING:
    from shapecli.program.analysis import Analysis

_MOST_LISTED = 5


def accounts_of(analyses: Sequence[Analysis]) -> list[Account]:
    """None of them, unless each has one."""
    accounts = list(dict.fromkeys(analysis.account for analysis in analyses))
    return [] if None in accounts else [account for account in accounts if account]


def amount_of(accounts: Sequence[Account], figure: str) -> Amount:
    cases = [case for account in accounts for case in account.cases]
    return pieced(accounts[0].env, [(case.conditions, getattr(case, figure)) for case in cases])


def hints_of(analysis: Analysis) -> dict[str, int]:
    values = analysis.env.hints_now().values
    return {
        name: values[name] for name, info in analysis.env.symbols.items() if info.backed and name in values
    }


def cost_of(analyses: Sequence[Analysis], *, at_hints: bool) -> Cost | None:
    """Of runs that the report shows as one path."""
    accounts = accounts_of(analyses)
    if not accounts:
        return None
    amounts = {figure: amount_of(accounts, figure) for figure in FIGURES}
    cost = Cost(*map(as_data, amounts.values()))  # type: ignore[arg-type]
    if not at_hints:
        return cost
    hints = hints_of(analyses[0])
    values = {figure: value_at(amount, hints) for figure, amount in amounts.items()}
    env = analyses[0].env
    free = [name for name in hints if isinstance(env.simplify(symbol(name)), SymInt)]
    unhinted = tuple(name for name in free if not env.has_written_hints(symbol(name)))
    return cost._replace(
        sizes=hints,
        at_hints=values,
        peak=peak_at(accounts, hints),
        unhinted=unhinted,
        has_backward=any(account.has_backward for account in accounts),
    )


def peak_at(accounts: Sequence[Account], sizes: Mapping[str, int]) -> Peak | None:
    """None if the data decides it."""
    found = [
        (value_at(summit.size, sizes), summit, account)
        for account in accounts
        for case in account.cases
        if all(holds(condition, sizes) for condition in case.conditions)
        for summit in case.summits
    ]
    if not found or any(held is None for held, _, _ in found):
        return None
    held, summit, account = max(found, key=lambda entry: entry[0] or 0)
    weights = {size: value_at(size, sizes) or 0 for size in {life.size for life in summit.lives}}
    parts: dict[str, int] = dict.fromkeys(KINDS, 0)
    for life in summit.lives:
        parts[life.kind] += weights[life.size]
    moment = summit.moment
    module = moment.module.path if moment.module else ""
    largest = _largest(summit, account, weights)
    return Peak(held or 0, moment.op, moment.is_backward, module, _place(moment.position), parts, largest)


def _largest(summit: Summit, account: Account, weights: Mapping[Size, int]) -> tuple[Held, ...]:
    """Like tensors from one line are listed together, as are like members of modules."""
    groups: dict[object, list[Life]] = defaultdict(list)
    for life in summit.lives:
        meta, maker = life.block.meta, life.maker
        origin = (maker.op, maker.position) if life.kind == "activations" and not life.block.name else None
        groups[meta.dtype, meta.shape, life.size, life.kind, origin].append(life)
    ranked = sorted(groups.values(), key=lambda lives: -len(lives) * weights[lives[0].size])
    return tuple(_held(lives, account, weights[lives[0].size]) for lives in ranked[:_MOST_LISTED])


def _held(lives: Sequence[Life], account: Account, weight: int) -> Held:
    first = lives[0]
    block, env = first.block, account.env
    tensor = block.meta.dtype.short + show_shape(map(env.simplify, block.meta.shape))
    if block.copies != 1:
        copies = env.simplify(block.copies)
        tensor += f" from each of {copies if free_symbols(copies) <= env.symbols.keys() else 'the'} turns"
    op = f"{first.maker.op} backward" if first.maker.is_backward else first.maker.op
    return Held(
        tensor, len(lives), len(lives) * weight, first.kind, block.name, op, _place(first.maker.position)
    )


def _place(position: Position) -> Place:
    return place_of(position[0].span(position[1]))
