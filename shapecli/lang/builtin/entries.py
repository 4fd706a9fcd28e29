"""Tables of builtins by name. Those `with_effects` cannot be skipped when an argument is opaque."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from shapecli.lang.values import Builtin, Value

Implementations = Mapping[str, Callable[..., Value]]
MethodsByType = dict[type, dict[str, Builtin]]


def functions(pure: Implementations, *, with_effects: Implementations | None = None) -> dict[str, Builtin]:
    return _table(pure, with_effects or {}, binds=False)


def methods(pure: Implementations, *, with_effects: Implementations | None = None) -> dict[str, Builtin]:
    return _table(pure, with_effects or {}, binds=True)


def _table(pure: Implementations, with_effects: Implementations, *, binds: bool) -> dict[str, Builtin]:
    both = {**pure, **with_effects}
    return {name: Builtin(function, name, binds=binds, pure=name in pure) for name, function in both.items()}


def constructors(table: Mapping[type, Callable[..., Value]]) -> dict[type, Builtin]:
    return {kind: Builtin(function, kind.__name__) for kind, function in table.items()}
