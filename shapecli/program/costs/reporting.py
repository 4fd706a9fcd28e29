"""Adding the cost to the report of the hints' path."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from shapecli.cost.pieces import as_data, value_at
from shapecli.program.costs.figures import cost_of, hints_of
from shapecli.program.costs.fits import check_symbol, fit_of
from shapecli.program.report.costs import Cost
from shapecli.program.report.data import ModuleCall, Report

if TYPE_CHECKING:
    from shapecli.program.analysis import Analysis


def with_cost(report: Report, top: Analysis) -> Report:
    """Where there are several paths, each has its own already."""
    options, cost = top.options, report.cost if top.coverage else cost_of([top], at_hints=True)
    if options.fit is not None:
        check_symbol(top, options.fit)
    if cost and options.memory is not None:
        cost = cost._replace(fit=fit_of(top, options.memory, options.fit))
    return report._replace(cost=cost, modules=report.modules and _with_shares(report.modules, top))


def _with_shares(calls: Sequence[ModuleCall], top: Analysis) -> tuple[ModuleCall, ...]:
    """Both runs list their calls in one order. Should they part, the rest get no cost."""
    assert top.account is not None
    hints, found = hints_of(top), list(calls)
    for position, (listed, (call, share)) in enumerate(zip(calls, top.account.shares())):
        if (listed.path, listed.kind) != (call.path, call.class_name):
            break
        values = {figure: value_at(size, hints) for figure, size in share._asdict().items()}
        flops, saved, peak = map(as_data, share)
        found[position] = listed._replace(cost=Cost(listed.parameters, flops, saved, peak, at_hints=values))
    return tuple(found)
