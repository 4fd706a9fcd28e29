"""Every way in which a run goes on although it cannot read something. Each adds to the report's `unchecked`.

The invariant: an opaque value either spreads to whatever is computed from it, stops the run as `unsupported`,
or passes through here. The interpreter has no other way to get a definite answer from one.
"""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterable, Sequence
from copy import copy
from typing import TYPE_CHECKING

from shapecli.findings import Gap
from shapecli.lang.frames import Frame
from shapecli.lang.harmless import FILE_CHANGERS, is_harmless, is_logger, is_reporter, suggests_a_patch
from shapecli.lang.uses import is_discarded
from shapecli.lang.values import (
    SCALARS,
    SIZED,
    SIZED_TYPES,
    VAGUE,
    Builtin,
    Class,
    Function,
    Instance,
    Native,
    Opaque,
    Value,
    is_foreign,
)

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

_DISPLAYS = (ast.List, ast.Dict, ast.Set, ast.ListComp, ast.DictComp, ast.SetComp)
_CONSTANTS = SCALARS | VAGUE | {range, slice, type, type(...), Builtin, Native}
_DEEPEST = 3


class Trust:
    def __init__(self, it: Interpreter) -> None:
        self._it = it
        self._blamed: set[str] = set()  # the origins that have an entry; one is enough for their values
        self.handed: set[int] = set()  # the ids of the objects that unread code was given

    def is_harmless(self, opaque: Opaque) -> bool:
        """Whether it is known to change nothing that a run can see."""
        return not opaque.chosen and (is_harmless(opaque.origin) or self._it.host.is_harmless(opaque.origin))

    def value(self, opaque: Opaque, taken: str, loss: str = "") -> None:
        """Our library or an op goes on as if the value were as `taken` says, such as "not to be None".

        What is lost if that is wrong must be said, even where the origin has an entry already.
        """
        loss = loss and f": {loss}"
        if opaque.origin + loss not in self._blamed and not is_logger(opaque.origin):
            self._blamed |= {opaque.origin, opaque.origin + loss}
            self._it.unchecked("unread-value", f"a value from `{opaque.origin}` is taken {taken}{loss}")

    def write(self, target: Value) -> None:
        """A write to an opaque value is lost, which matters if it stands for an object that is known."""
        if type(target) is Opaque and target.chosen:
            message = f"this is taken to change nothing: `{target.origin}` decides what it acts on"
            self._it.unchecked("unread-value", message)

    def call(self, callee: Opaque, args: Sequence[Value], kwargs: dict[str, Value]) -> None:
        it = self._it
        node = it.frame.at if type(it.frame.at) is ast.Call else None
        if node is not None and is_reporter(node):
            return
        if not is_logger(callee.origin):
            it.last_unread = copy(callee)
        if callee.origin in FILE_CHANGERS and not callee.derived and it.home is not None:
            it.call(
                it.attribute(it.library_module("_streams"), "note_call"), [callee.origin, [*args], kwargs]
            )
        if callee.chosen:
            self.write(callee)
        elif not self.is_harmless(callee):
            is_standard = self._is_standard(callee)
            if is_standard and (kwargs.get("out") is not None or kwargs.get("inplace") is True):
                raise callee.result().failure("what this call writes")
            written: list[ast.expr] = [*node.args, *(k.value for k in node.keywords)] if node else []
            values = [*args, *kwargs.values()]
            self.handed.update(id(value) for value in values if type(value) is Instance)
            if len(written) != len(values) or it.frame.function.code.internal:
                written = []
            for position, value in enumerate(values):
                # Nothing else holds a list or a dict that is written out in the call.
                is_fresh = bool(written) and isinstance(written[position], _DISPLAYS)
                if self._can_change(value, _DEEPEST, is_fresh):
                    self._blamed.add(callee.origin)
                    message = (
                        f"`{callee.origin}` is taken to accept what it is given, and to leave it as it is"
                    )
                    return it.unchecked("unread-call", message)
            may_patch = not values or suggests_a_patch(callee.origin)
            if may_patch and is_discarded(it.frame) and not (callee.derived or is_standard):
                it.unchecked("unread-call", f"`{callee.origin}` is called for its effect, which is not seen")

    def _can_change(self, value: Value, depth: int, is_fresh: bool) -> bool:
        """Whether code that is handed the value could change something through it. In doubt, it could."""
        if is_foreign(value):
            return self._it.host.is_mutable(value)
        if type(value) in _CONSTANTS:
            return False
        if type(value) is Instance:
            # A member of an enum is a constant, and so is a path.
            return "_value_" not in value.attrs and value.cls.lookup("_is_inert") is not True
        if not isinstance(value, SIZED_TYPES) or (type(value) in (list, dict, set) and not is_fresh):
            return True
        self._it.tick(len(value))
        items: Iterable[Value] = value.values() if isinstance(value, dict) else value
        return not depth or any(self._can_change(item, depth - 1, is_fresh) for item in items)

    def block(self, manager: Value) -> None:
        """A `with` block whose manager might have switched a mode."""
        if type(manager) is Opaque and not self.is_harmless(manager):
            message = f"`{manager.origin}` is taken to change nothing within this block"
            self._it.unchecked("unread-call", message)

    def handlers(self) -> None:
        """The body of a `try` has ended, but it called what cannot be read."""
        assert self._it.last_unread is not None
        origin = self._it.last_unread.origin
        self._it.unchecked(
            "unread-call", f"`{origin}` is taken not to raise, so what would handle that is not checked"
        )

    def star_import(self, module: Opaque, names: dict[str, Value]) -> None:
        """`import *` may replace what the file has defined so far. Its imports are seldom at stake."""
        own = [name for name, value in names.items() if name[:1] != "_" and _is_defined_in(names, value)]
        if own and not self.is_harmless(module):
            self._it.unchecked("unread-call", f"`{module.origin}` is taken not to replace `{own[0]}`")

    def decorate(self, decorator: Opaque, value: Value) -> Value:
        """What an opaque decorator gives. Only a function or a class that is then used is listed."""
        if not isinstance(value, (Function, Class)):
            self.call(decorator, [value], {})
            return value
        if type(value) is Function:
            value.opaque_decorator = decorator
        if self.is_harmless(decorator):
            return value
        message = f"the decorator `{decorator.origin}` is taken to leave `{value.name}` as it is"
        gap = Gap("unread-decorator", message, self._it.where())
        if isinstance(value, Class):
            value.gaps += (gap,)
        elif self._is_standard(decorator):
            return decorator.result(of_call=True)  # these exist to make another function
        else:
            _list_when_called(value, gap)
        return value

    def _is_standard(self, opaque: Opaque) -> bool:
        """Whether it is a part of Python, or of a package that shapecli stands in for."""
        root = opaque.origin.partition(".")[0]
        is_known = root in sys.stdlib_module_names or self._it.library_module(root) is not None
        return is_known and opaque.cause is None

    def base(self, base: Opaque, name: str) -> Gap:
        message = f"the base `{base.origin}` is taken to add nothing to `{name}` that matters"
        return Gap("unread-base", message, self._it.where())

    def use(self, cls: Class) -> None:
        self._it.gaps.update(dict.fromkeys(cls.gaps))


def _is_defined_in(names: dict[str, Value], value: Value) -> bool:
    if type(value) is Class:
        return value.attrs.get("__module__") is names.get("__name__")
    return value.globals is names if type(value) is Function else type(value) in SCALARS | SIZED


def _list_when_called(function: Function, gap: Gap) -> None:
    """The function gets code of its own, so that other calls pay nothing for this."""
    original = function.code

    def body(frame: Frame) -> Value:
        frame.interpreter.gaps[gap] = None
        run = original.body or original.compile()
        frame.interpreter.tick(original.cost)
        return run(frame)

    function.code = copy(original)
    function.code.body = body
