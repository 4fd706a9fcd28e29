"""The account of each path, from its own run or from a second one.

To wind a region back, the first run holds on to tensors that the program has dropped. Where that bears on a
figure, the second holds them only in the regions whose arms were really joined.
"""

from __future__ import annotations

from collections.abc import Callable

from shapecli import codes
from shapecli.cost.cases import Account
from shapecli.cost.meter import Meter
from shapecli.findings import Failure, Finding, Gap
from shapecli.ops.paths.ledger import Ledger, stops
from shapecli.program.analysis import Analysis
from shapecli.program.model import Options
from shapecli.symbolic.choices import Forced, Imprecise, Infeasible
from shapecli.tensor.variable import HistoryWanted

Runner = Callable[[Options, Forced, Ledger], Analysis]


def add_accounts(top: Analysis, run: Runner) -> None:
    """A program with an error has no cost."""
    if any(map(stops, top.findings)):
        return
    for analysis in top.coverage.passing if top.coverage else [top]:
        try:
            analysis.account = _account_of(analysis, run)
        except Failure as failure:
            if failure.finding.code == codes.INVALID_OPDEF:
                top.findings.append(failure.finding)
                return
            top.gaps.append(
                Gap("cost", f"a path has no cost: {failure.finding.message}", failure.finding.span)
            )
        else:
            top.gaps += analysis.account.gaps


def _account_of(analysis: Analysis, run: Runner) -> Account:
    if isinstance(meter := analysis.mode.meter, Meter) and (account := Account(meter, analysis.env)).is_exact:
        return account
    options = analysis.options._replace(trace=False, sightings=None, is_metered=True)
    try:
        metered = run(options, analysis.env.choices.forced, analysis.runtime.explorer.ledger.for_metering())
    except (Imprecise, Infeasible, HistoryWanted):
        raise Failure(codes.UNSUPPORTED, "it could not be followed a second time") from None
    error: Finding | None = next(filter(stops, metered.findings), None)
    if error is not None:
        raise Failure(error.code, error.message, error.span)
    meter = metered.mode.meter
    assert isinstance(meter, Meter)
    account = Account(meter, metered.env)
    if account.is_overstated:
        message = "the peak counts tensors that a branch or a loop may have dropped by then"
        account.gaps.append(Gap("cost", message, None))
    return account
