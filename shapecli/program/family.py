"""One run of a program and of those that it links: their symbols, their inputs and their runtimes."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

from shapecli import codes
from shapecli.findings import Failure, Finding, Gap
from shapecli.lang import UNKNOWN
from shapecli.ops import Registry, Runtime
from shapecli.ops.paths.ledger import Ledger
from shapecli.program import symbols
from shapecli.program.analysis import Analysis
from shapecli.program.body import run_body
from shapecli.program.inputs import make_inputs
from shapecli.program.model import LinkSpec, Options, Program, SymbolSpec
from shapecli.symbolic import ShapeEnv, Size, eq, symbol, symbol_name
from shapecli.symbolic.choices import Forced
from shapecli.tensor import FakeMode, FakeTensor, JaggedTensor

Separately = Callable[[Program], Analysis]  # gives the run of a program linked with `env: fresh`


class Family:
    """Runs a program, and those that it links with `env: shared`, in one shape environment."""

    def __init__(
        self, root: Program, options: Options, separately: Separately, forced: Forced, ledger: Ledger
    ) -> None:
        self.forced = forced
        self.ledger = ledger
        self.root = root
        self.options = options
        self.separately = separately
        self.members = symbols.family_of(root)
        self.variation = symbols.variation_of(root, options)
        self.env = ShapeEnv(forced=forced, readings=options.readings)
        self.modes = {id(member): FakeMode(self.env) for member in self.members}
        self.done: dict[int, Analysis] = {}
        self.findings: list[Finding] = []
        self.gaps: list[Gap] = []
        self.pinned: dict[str, int] = {}

    def run(self) -> Analysis:
        merged = symbols.merge_symbols(self.members)
        for variation in self.root.envs.values():
            symbols.vary(merged, variation)
        specs = symbols.pin(symbols.vary(merged, self.variation), self.options.sizes or {})
        # Fresh inputs come first, so that other inputs can use the names of their sizes.
        linked = {id(member): self._fresh_inputs(member) for member in self.members}
        sizes = self._new_symbols(self.env, specs)
        for name, spec in specs.items():
            if name not in sizes:
                sizes[name] = symbols.declare(self.env, name, spec)
        changed = {name for name in specs if specs[name] is not merged[name]}
        for member in self.members:
            visible = self._sizes_of(member, sizes, changed, linked[id(member)])
            self.done[id(member)] = self._run_member(member, visible, linked[id(member)], specs)
        return self.done[id(self.root)]

    def _fresh_inputs(self, member: Program) -> dict[str, Any]:
        inputs = {}
        for name, link in member.inputs.items():
            if isinstance(link, LinkSpec) and link.fresh:
                source = self.separately(link.program)
                self.findings += [f for f in source.findings if f.severity == "error"]
                self.gaps += source.gaps + _other_outputs(source, link)
                inputs[name] = _take_output(source, link, name, self.modes[id(member)])
        return inputs

    def _new_symbols(self, env: ShapeEnv, specs: dict[str, SymbolSpec]) -> dict[str, Size]:
        """The symbols that re-fakeifying made in `env`, with `--set` applied."""
        sizes: dict[str, Size] = {name: symbol(name) for name in env.symbols}
        for name in sizes:
            is_declared = name in specs and specs[name] != SymbolSpec(specs[name].span)
            if is_declared and name not in (self.options.sizes or ()):
                message = f"`{name}` is already the name of a size of a fresh input"
                raise Failure(codes.INVALID_PROGRAM, message, specs[name].span, fix="remove this declaration")
            if self.options.sizes and name in self.options.sizes:
                self.pinned[name] = size = self.options.sizes[name]
                if env.decide(eq(sizes[name], size)) is False:
                    raise Failure(codes.INVALID_PROGRAM, f"{name} is set to {size}, outside its range")
                env.assume(eq(sizes[name], size))
        return sizes

    def _sizes_of(
        self, member: Program, sizes: dict[str, Size], changed: set[str], fresh_inputs: dict[str, Any]
    ) -> dict[str, Size]:
        """The symbols in one program's scope: its own, and those of the programs that it shares."""
        visible: dict[str, Size] = {}
        for tensor in fresh_inputs.values():
            for size in () if tensor is UNKNOWN else tensor.shape:
                if name := symbol_name(size):
                    visible[name] = size
        for link in member.links:
            if not link.fresh:
                visible |= self.done[id(link.program)].sizes
        for name, spec in member.symbols.items():
            visible[name] = sizes[name] if spec.value is None or name in changed else spec.value
        return visible

    def _run_member(
        self, member: Program, sizes: dict[str, Size], linked: dict[str, Any], specs: dict[str, SymbolSpec]
    ) -> Analysis:
        mode, is_root = self.modes[id(member)], member is self.root
        for name, link in member.inputs.items():
            if isinstance(link, LinkSpec) and not link.fresh:
                linked[name] = _take_output(self.done[id(link.program)], link, name, mode)
        inputs = make_inputs(member.inputs, linked, sizes, mode)
        unbacked = {name: made for run in self.done.values() for name, made in run.unbacked.items()}
        if is_root and self.options.env in ("shared", "fresh"):
            is_shared = self.options.env == "shared"
            mode = FakeMode(
                self.env if is_shared else ShapeEnv(forced=self.forced, readings=self.options.readings)
            )
            old = inputs
            inputs = {name: t if t is UNKNOWN else mode.refakeify(t, name) for name, t in old.items()}
            if mode.env is not self.env:
                sizes, unbacked = self._carry_over(sizes, old, inputs, specs, mode.env), {}
        target = self.options.target or self.variation.target or member.target
        runtime = Runtime(
            mode,
            Registry(member.op_layers),
            target=target,
            files=member.files,
            paths=member.paths,
            stubs=member.stubs,
            python=member.python,
            home=os.path.dirname(member.source.path) if self.options.environment else None,
            ledger=self.ledger,
            is_metered=is_root and self.options.is_metered,
        )
        analysis = Analysis(member, mode, runtime, sizes, inputs, self.pinned, self.options)
        if is_root and member.guards and self.options.env != "fresh":
            from shapecli.program.contracts import allowed_by_contract

            self.ledger.allowed = allowed_by_contract(analysis)
        if self.options.sightings:
            runtime.interpreter.lookout = self.options.sightings.lookout(mode.env, member.source)
        runtime.modules.traced = [] if self.options.trace else None
        with self.options.allowance.paying_for(runtime) if self.options.allowance else nullcontext():
            run_body(analysis, self.options, is_root=is_root)
        analysis.unbacked = unbacked | runtime.unbacked
        self.findings += analysis.findings
        analysis.findings = list(dict.fromkeys(self.findings))
        self.gaps += runtime.interpreter.gaps
        analysis.gaps += self.gaps
        return analysis

    def _carry_over(
        self,
        sizes: dict[str, Size],
        old_inputs: dict[str, Any],
        new_inputs: dict[str, Any],
        specs: dict[str, SymbolSpec],
        env: ShapeEnv,
    ) -> dict[str, Size]:
        """In a fresh environment, a declared name means the first input size that it used to be."""
        successors: dict[Size, Size] = {}
        for old, new in zip(old_inputs.values(), new_inputs.values()):
            for before, after in () if old is UNKNOWN else zip(old.shape, new.shape):
                successors.setdefault(before, after)
        carried = self._new_symbols(env, {})
        for name, size in sizes.items():
            if isinstance(size, int) or size in successors:
                carried[name] = size if isinstance(size, int) else successors[size]
            elif name not in carried and name in specs:
                carried[name] = symbols.declare(env, name, specs[name])
        return carried


def _other_outputs(source: Analysis, link: LinkSpec) -> list[Gap]:
    """Fresh symbols stand for any sizes, but not for another rank, dtype or constant."""

    def kind(analysis: Analysis) -> tuple[object, list[int | None]]:
        value = analysis.outputs[link.output]
        sizes = map(analysis.env.simplify, getattr(value, "shape", ()))
        return getattr(value, "dtype", None), [size if isinstance(size, int) else None for size in sizes]

    dtype, sizes = kind(source)
    for other_dtype, others in map(kind, source.paths):
        if (other_dtype, len(others)) != (dtype, len(sizes)) or any(
            a not in (None, b) for a, b in zip(sizes, others)
        ):
            message = f"`{link.output}` is taken as on the path of the hints, but it differs on others"
            return [Gap("linked-path", message, link.span)]
    return []


def _take_output(source: Analysis, link: LinkSpec, name: str, mode: FakeMode) -> Any:
    value = source.outputs[link.output]
    if value is UNKNOWN:
        return value
    if not isinstance(value, (FakeTensor, JaggedTensor)):
        message = f"the output `{link.output}` of {link.program.source.path} is not a tensor"
        raise Failure(codes.INVALID_PROGRAM, message, link.span)
    return mode.refakeify(value, name)
