"""Putting one run together. Each part is given what it needs here, and none knows the whole."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from shapecli.files import Files
from shapecli.findings import Finding
from shapecli.lang import Interpreter
from shapecli.ops.calls.dispatcher import Dispatcher
from shapecli.ops.calls.invocation import Invoker
from shapecli.ops.calls.memo import Memo
from shapecli.ops.definitions.builtin import LIBRARY
from shapecli.ops.definitions.registry import Registry
from shapecli.ops.definitions.targets import EAGER
from shapecli.ops.host.namespaces import PREDEFINED_NAMES, Namespaces, predefined
from shapecli.ops.host.primitives import RuleContext
from shapecli.ops.host.rule_scope import RuleScope
from shapecli.ops.host.torch_host import TorchHost
from shapecli.ops.modules import ModuleCalls
from shapecli.ops.paths.explorer import Explorer
from shapecli.ops.paths.ledger import Ledger
from shapecli.ops.step import Step
from shapecli.ops.unbacked.fates import Fates, UnbackedSymbol
from shapecli.source import Snippet
from shapecli.symbolic import Origin
from shapecli.tensor import FakeMode

if TYPE_CHECKING:
    from shapecli.ops.annotations.checker import AnnotationChecker


class Runtime:
    def __init__(
        self,
        mode: FakeMode,
        registry: Registry,
        *,
        target: str | None = None,
        files: Files | None = None,
        paths: Sequence[str] = (),
        stubs: Mapping[str, Snippet] | None = None,
        python: str | None = None,
        home: str | None = None,
        ledger: Ledger | None = None,
        is_metered: bool = False,
    ) -> None:
        """Without a `ledger` for the other paths, the run follows one and never looks aside."""
        host, step, env = TorchHost(), Step(), mode.env
        interpreter = Interpreter(
            host,
            files=files or Files(),
            paths=paths,
            stubs=dict(stubs or {}),
            library=LIBRARY,
            python=python,
            home=home,
        )
        fates = Fates(interpreter, env, step, target)
        modules = ModuleCalls(interpreter)
        memo = Memo(mode)
        rules = RuleScope(interpreter, registry, memo)
        invoker = Invoker(interpreter, registry, step, fates, rules, mode.env.held)
        dispatcher = Dispatcher(interpreter, mode, registry, step, fates, invoker, modules, memo)
        context = RuleContext(interpreter, env, mode, step, fates, dispatcher, modules, rules)
        host.connect(context, Namespaces(interpreter, registry, rules.lookup))
        self.is_eager = target == EAGER
        self.has_tracer = target not in (None, EAGER)
        if target and self.has_tracer:
            from shapecli.ops.tracers.tracer import Tracer

            dispatcher.tracer = Tracer(context, target)
            dispatcher.interceptors.push(dispatcher.tracer)
        kind = Explorer
        if is_metered:
            from shapecli.ops.paths.metered import MeteredExplorer

            kind = MeteredExplorer
        self.explorer = kind(context, ledger or Ledger(), is_eager=self.is_eager, has_tracer=self.has_tracer)
        env.choices.asker = self.explorer.asker
        if ledger is not None:
            interpreter.explorer = self.explorer
            mode.before_change = self.explorer.before_change
            dispatcher.split_on_failure = self.explorer.split_on_failure
        interpreter.annotations = lambda: self.annotations
        interpreter.module_path = modules.running_path
        env.origin = lambda: Origin(interpreter.where(), step.culprit())

        self.mode = mode
        self.interpreter = interpreter
        self.modules = modules
        self.dispatcher = dispatcher
        self.rules = rules
        self.registry = registry
        self.record = dispatcher.record
        self.findings: list[Finding] = interpreter.findings
        self.unbacked: dict[str, UnbackedSymbol] = fates.symbols

    @cached_property
    def annotations(self) -> AnnotationChecker:
        from shapecli.ops.annotations.checker import AnnotationChecker

        return AnnotationChecker(self.interpreter, self.mode.env, self.explorer.ledger)

    def scope(self) -> dict[str, Any]:
        """The names that every body has."""
        return {name: predefined(self.interpreter, name) for name in PREDEFINED_NAMES}
