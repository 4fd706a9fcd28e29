"""Decorators that add to the builtin names, the constructors and the methods of builtin types."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from shapecli.lang.runtime.attributes import METHODS
from shapecli.lang.runtime.calls import CONSTRUCTORS
from shapecli.lang.values import Builtin, Class

_F = TypeVar("_F", bound=Callable[..., Any])

BUILTINS: dict[str, Any] = {}


def builtin(name: str, *, pure: bool = True) -> Callable[[_F], _F]:
    def register(function: _F) -> _F:
        BUILTINS[name] = Builtin(function, name, pure=pure)
        return function

    return register


def constructor(kind: type) -> Callable[[_F], _F]:
    def register(function: _F) -> _F:
        BUILTINS[kind.__name__] = kind
        CONSTRUCTORS[kind] = Builtin(function, kind.__name__)
        return function

    return register


def method(name: str, *owners: type | Class, pure: bool = True, binds: bool = True) -> Callable[[_F], _F]:
    def register(function: _F) -> _F:
        for owner in owners:
            table = owner.attrs if isinstance(owner, Class) else METHODS.setdefault(owner, {})
            table[name] = Builtin(function, name, binds=binds, pure=pure)
        return function

    return register
