"""Deciding what each symbol is in one run: from the file, linked programs, `--env` and `--set`."""

from __future__ import annotations

from collections.abc import Mapping

from shapecli import codes
from shapecli.findings import Failure, Label, did_you_mean
from shapecli.program.loader.sections import check_range, range_text
from shapecli.program.model import BUILT_IN_ENVS, Options, Program, SymbolSpec, Variation
from shapecli.symbolic import ShapeEnv, Size


def family_of(program: Program) -> list[Program]:
    """The programs that share a shape environment with this one, each before those that use it."""
    family: dict[int, Program] = {}

    def visit(member: Program) -> None:
        if id(member) not in family:
            for link in member.links:
                if not link.fresh:
                    visit(link.program)
            family[id(member)] = member

    visit(program)
    return list(family.values())


def variation_of(program: Program, options: Options) -> Variation:
    name = options.env
    if name is None or name in BUILT_IN_ENVS:
        return Variation({}, None)
    if name not in program.envs:
        known = [*program.envs, *BUILT_IN_ENVS]
        message = f"unknown environment `{name}`; the environments are {', '.join(known)}"
        key = program.tree.keys.get("envs")
        raise Failure(
            codes.INVALID_PROGRAM, message, key.span if key else None, fix=did_you_mean(name, known)
        )
    return program.envs[name]


def merge_symbols(family: list[Program]) -> dict[str, SymbolSpec]:
    """In one environment a name is one symbol, which must suit every program that declares it."""
    merged: dict[str, SymbolSpec] = {}
    varying = {name for member in family for name, spec in member.symbols.items() if spec.value is None}
    for member in family:
        for name, spec in member.symbols.items():
            # Constants that no program treats as a symbol are each program's own affair.
            merged[name] = _meet(name, merged[name], spec) if name in merged and name in varying else spec
    return merged


def _meet(name: str, first: SymbolSpec, second: SymbolSpec) -> SymbolSpec:
    ranges = [_as_range(spec) for spec in (first, second)]
    low = max((spec.min for spec in ranges if spec.min is not None), default=None)
    high = min((spec.max for spec in ranges if spec.max is not None), default=None)
    met = SymbolSpec(first.span, first.value if second.value is None else second.value, low, high)
    if high is not None and met.lowest > high:
        raise Failure(
            codes.INVALID_PROGRAM,
            f"no `{name}` suits both programs: this one has {range_text(name, ranges[1])}",
            second.span,
            labels=[Label(first.span, range_text(name, ranges[0]))],
            fix="rename one of them, or link the programs with `env: fresh`",
        )
    hints = [hint for hint in (second.hint, first.hint) if hint is not None and met.admits(hint)]
    return met._replace(hint=hints[0]) if hints else met


def _as_range(spec: SymbolSpec) -> SymbolSpec:
    return spec if spec.value is None else SymbolSpec(spec.span, None, spec.value, spec.value)


def vary(symbols: dict[str, SymbolSpec], variation: Variation) -> dict[str, SymbolSpec]:
    """A variation changes the fields that it gives, and drops a hint that no longer fits."""
    varied = dict(symbols)
    for name, change in variation.symbols.items():
        if name not in symbols:
            message = f"the program has no symbol `{name}`"
            raise Failure(codes.INVALID_PROGRAM, message, change.span, fix=did_you_mean(name, symbols))
        old = symbols[name]
        if change.value is None and old.value is None:
            change = change._replace(
                min=old.min if change.min is None else change.min,
                max=old.max if change.max is None else change.max,
            )
            if change.hint is None and old.hint is not None and change.admits(old.hint):
                change = change._replace(hint=old.hint)
        varied[name] = check_range(name, change)
    return varied


def pin(symbols: dict[str, SymbolSpec], sizes: Mapping[str, int]) -> dict[str, SymbolSpec]:
    """`--set` makes a symbol a constant."""
    pinned = dict(symbols)
    for name in symbols.keys() & sizes.keys():
        spec, size = symbols[name], sizes[name]
        if spec.value is None and not spec.admits(size):
            message = f"{name} is set to {size}, outside its range, {range_text(name, spec)}"
            raise Failure(codes.INVALID_PROGRAM, message, spec.span)
        pinned[name] = SymbolSpec(spec.span, size)
    return pinned


def declare(env: ShapeEnv, name: str, spec: SymbolSpec) -> Size:
    if spec.value is not None:
        return spec.value
    written = (spec.min is not None, spec.max is not None)
    return env.declare(name, spec.lowest, spec.max, spec.hint, spec.span, written)
