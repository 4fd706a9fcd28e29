"""The answer to `--memory`, with or without `--fit`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shapecli import codes
from shapecli.cost.fitting import LARGEST, Fitting
from shapecli.cost.units import show_bytes
from shapecli.findings import Failure, did_you_mean
from shapecli.program.costs.figures import accounts_of, amount_of, hints_of, peak_at
from shapecli.program.report.costs import NAMES, Fit, Peak

if TYPE_CHECKING:
    from shapecli.program.analysis import Analysis

_UNBOUNDED = "the data decides the peak, and nothing bounds it; `torch._check(n <= limit)` would"


def check_symbol(analysis: Analysis, name: str) -> None:
    if name in (analysis.options.sizes or ()):
        raise Failure(
            codes.INVALID_PROGRAM, f"cannot both set and fit `{name}`", fix=f"remove --set {name}=..."
        )
    names = list(hints_of(analysis))
    if name not in names:
        none = f"its sizes are all numbers; write the name in an input, as in f32[{name}, 8]"
        fix = did_you_mean(name, names) or (f"its symbols are {', '.join(names)}" if names else none)
        raise Failure(codes.INVALID_PROGRAM, f"cannot fit `{name}`: the program has no such symbol", fix=fix)


def fit_of(top: Analysis, memory: int, name: str | None) -> Fit | None:
    runs = top.coverage.under_contract if top.coverage else [top]
    accounts, hints = accounts_of(runs), hints_of(top)
    if not accounts:
        return None

    def show(count: int) -> str:
        return show_bytes(count, like=memory)

    if name is None:
        peak = peak_at(accounts, hints)
        if peak is None:
            return Fit(memory, None, None, False, _UNBOUNDED, None)
        fits = peak.bytes <= memory
        verdict = f"fits in {show(memory)}" if fits else f"does not fit in {show(memory)}"
        reason = f"the peak is {show(peak.bytes)}" if fits else _too_large(peak, memory)
        return Fit(memory, None, None, fits, f"{verdict}: {reason}", peak)

    contract = top.runtime.explorer.ledger.allowed
    paths = [
        (
            [*contract, *[r.condition for r in account.env.records if account.env.is_backed(r.condition)]],
            amount_of([account], "peak_bytes"),
        )
        for account in accounts
    ]
    info = top.env.symbols[name]
    fitting = Fitting(name, (info.min, info.max), hints, paths)  # type: ignore[arg-type]
    size, smallest = fitting.largest(memory), fitting.smallest()
    if smallest is None:
        return Fit(memory, name, None, False, f"no {name} meets the guards at these sizes", None)
    if size is not None and size > LARGEST // 2:
        message = f"any {name} fits in {show(memory)}: the peak does not grow with it"
        return Fit(memory, name, None, True, message, None)
    peak = peak_at(accounts, hints | {name: smallest if size is None else size})
    if peak is None:
        return Fit(memory, name, None, False, _UNBOUNDED, None)
    if size is None:
        message = f"no {name} fits in {show(memory)}: at {name} = {smallest}, {_too_large(peak, memory)}"
        return Fit(memory, name, None, False, message, peak, smallest)
    above = fitting.next_above(size)
    if above is None:
        limit = "its range allows no more" if size == info.max else "the guards allow no more"
    else:
        needed = fitting.peak_at(above)
        limit = f"{name} = {above} is {show(needed - memory)} over" if needed else "the data decides the next"
    message = f"{name} = {size} is the largest that fits in {show(memory)}, with {show(peak.bytes)}; {limit}"
    return Fit(memory, name, size, True, message, peak, size)


def _too_large(peak: Peak, memory: int) -> str:
    """Names the fewest parts that are too much together, those that no size changes first."""
    fixed = sorted((kind for kind in peak.parts if kind != "activations"), key=lambda kind: -peak.parts[kind])
    is_fixed = sum(peak.parts[kind] for kind in fixed) > memory
    named: list[str] = []
    for kind in fixed if is_fixed else ["activations", *fixed]:
        named.append(kind)
        if (held := sum(peak.parts[one] for one in named)) > memory:
            break
    *firsts, last = [NAMES[kind] for kind in named]
    subject = f"{', '.join(firsts)} and {last}" if firsts else last
    verb = "takes" if subject == NAMES["optimizer"] else "take"
    part, whole = show_bytes(held, like=memory), show_bytes(peak.bytes, like=memory)
    return f"the {subject} alone {verb} {part}" + (f", of {whole} in all" if part != whole else "")
