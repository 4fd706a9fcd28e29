"""What the real thing behind one of our stand-ins has, to tell a gap of ours from a fault of the user's.

For Python's own modules, the running Python says. A package of our library lists it in its `_unmodelled`.
"""

from __future__ import annotations

import importlib
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from shapecli import codes
from shapecli.findings import Failure
from shapecli.lang.errors import unsupported
from shapecli.lang.values import Class, Function, Value

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

# Those whose names are the same on every platform.
_STANDARD = frozenset({
    "abc", "argparse", "bisect", "collections", "collections.abc", "contextlib", "contextvars", "copy",
    "dataclasses", "enum", "functools", "inspect", "itertools", "logging", "math", "numbers", "operator",
    "random", "re", "string", "types", "typing", "warnings", "weakref",
})  # fmt: skip
# The user's Python may be newer than ours, and a submodule is no attribute until it is imported.
_MAY_EXIST = """
    Buffer BufferFlags CapsuleType EnumDict NoDefault PatternError Placeholder ReadOnly TypeAliasType TypeIs
    batched binomialvariate config deprecated evaluate_forward_ref fma get_original_bases get_protocol_members
    getHandlerByName getHandlerNames getasyncgenlocals getasyncgenstate handlers is_none is_not_none
    is_protocol ispackage markcoroutinefunction override replace sumprod templatelib
"""


class RealNames:
    def __init__(self, it: Interpreter) -> None:
        self._it = it
        self._members: dict[Class, Collection[str]] = {}

    def module_has(self, module: str, name: str) -> bool | None:
        """Of a name that the stand-in lacks. None if that is not known."""
        it = self._it
        is_stubbed = any(f"{stub}.".startswith(f"{module}.{name}.") for stub in it.stubs)
        if is_stubbed or not (
            it.modules.is_ours(module) or it.host.module(module.partition(".")[0]) is not None
        ):
            return None
        if module not in _STANDARD:
            has = self._listed(module, "has")
            answer = has and it.call(has, [module, name])
            return answer if type(answer) is bool else None
        if name in _real_names(module):
            return True
        return None if name.startswith("_") or name in _MAY_EXIST.split() else False

    def unmodelled(self, cls: Class, name: str) -> Failure | None:
        """What to raise for a member that the class lacks, if that is only because it extends a stand-in."""
        for base in cls.mro if not name.startswith("_") else ():
            if base not in self._members:
                self._members[base] = self._real_members(base)
            if name in self._members[base]:
                return Failure(codes.UNSUPPORTED, f"shapecli does not model `{base.name}.{name}`")
        return None

    def _real_members(self, cls: Class) -> Collection[str]:
        home = cls.attrs.get("__module__")
        if type(home) is not str or not self._it.modules.is_ours(home):
            return ()
        if real := _real_names(home).get(cls.name):
            return dir(real)
        members = self._listed(home, "MEMBERS")
        listed = members.get(cls.name) if type(members) is dict else None
        return listed.split() if type(listed) is str else ()

    def check_call(self, function: Function, count: int, keywords: Iterable[str]) -> None:
        """A call that a stand-in refuses is no fault of the program's if the real function takes it."""
        import inspect

        first, *rest = function.code.qualified_name.split(".")
        real = _real_names(self._it.describe(function.globals.get("__name__"))).get(first)
        for name in rest if real else ():
            real = inspect.getattr_static(real, name, None)
        try:
            inspect.signature(real).bind(*range(count), **dict.fromkeys(keywords))  # type: ignore[arg-type]
        except (TypeError, ValueError):
            return
        raise unsupported(f"this call of `{function.code.qualified_name}`")

    def _listed(self, module: str, name: str) -> Value:
        """A name in the `_unmodelled` of the module's package, or None."""
        listing = self._it.library_module(f"{module.partition('.')[0]}._unmodelled")
        return None if listing is None else listing.attrs.get(name)


def _real_names(module: str) -> dict[str, object]:
    """A stand-in may be written in a private submodule. Only a module named above is ever imported."""
    name = module.partition("._")[0]
    return vars(importlib.import_module(name)) if name in _STANDARD else {}
