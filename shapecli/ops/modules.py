"""Which interpreted `nn.Module`s are running, for the record, for findings and for `--trace`."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, TypeGuard

from shapecli.lang import UNKNOWN, Instance, Interpreter, Value
from shapecli.symbolic import Size, total
from shapecli.tensor import FakeTensor


def is_module(value: Value) -> TypeGuard[Instance]:
    return type(value) is Instance and type(value.attrs.get("_modules")) is dict


def _joined(path: str, name: object) -> str:
    return f"{path}.{name}" if path else str(name)


def named_modules(root: Instance, path: str = "") -> Iterator[tuple[str, Instance]]:
    """The nearest first."""
    yield path, root
    seen, pending = {id(root)}, deque([(path, root)])
    while pending:
        path, module = pending.popleft()
        children = module.attrs["_modules"]
        assert isinstance(children, dict)
        for name, child in list(children.items()):
            if is_module(child) and id(child) not in seen:
                seen.add(id(child))
                pending.append((_joined(path, name), child))
                yield pending[-1]


def parameter_count(module: Instance) -> Size:
    """The elements of the module's parameters and its descendants'; a tied weight counts once."""
    tables = (inner.attrs.get("_parameters") for _, inner in named_modules(module))
    values = (value for table in tables if type(table) is dict for value in table.values())
    return total([tensor.numel() for tensor in {v for v in values if type(v) is FakeTensor}])


class ModuleCall:
    """One call of a module. It refers to neither the module nor its tensors, so the record can keep it."""

    __slots__ = ("caller", "class_name", "depth", "path")

    def __init__(self, path: str, class_name: str, caller: ModuleCall | None) -> None:
        self.path = path  # from the outermost running module; empty too if that does not own it
        self.class_name = class_name
        self.caller = caller
        self.depth: int = caller.depth + 1 if caller else 0


class TracedCall:
    def __init__(self, call: ModuleCall, module: Instance) -> None:
        self.call = call
        self.module = module
        self.result: Any = UNKNOWN


class _Descendants:
    """The paths below a running module, walked only as far as they are asked for."""

    def __init__(self, module: Instance, path: str) -> None:
        self.module = module
        self.path = path
        self._walk = named_modules(module, path)
        # Holding each module keeps its id from being used again.
        self._found: dict[int, tuple[str, Instance]] = {}

    def path_of(self, module: Instance, interpreter: Interpreter) -> str | None:
        while id(module) not in self._found:
            entry = next(self._walk, None)
            if entry is None:
                return None
            interpreter.steps_left -= 1
            self._found[id(entry[1])] = entry
        return self._found[id(module)][0]


class ModuleCalls:
    def __init__(self, interpreter: Interpreter) -> None:
        self._interpreter = interpreter
        self._callers: list[_Descendants] = []  # the outermost running module, and open calls with a path
        self.innermost: ModuleCall | None = None
        self.traced: list[TracedCall] | None = None  # a list while tracing
        self.outermost: dict[int, Instance] | None = None  # where wanted, those called by no other module
        self.around_call: Callable[[ModuleCall, Instance, Callable[[], Any]], Any] | None = None

    def _owners(self) -> list[Instance]:
        """The modules of which any method is running, `__init__` included, outermost first."""
        return [value for value in self._interpreter.frame_selves() if is_module(value)]

    def _path_through(self, callers: list[_Descendants], module: Instance) -> str | None:
        """A shared module has several paths; this is the one through the nearest caller that owns it."""
        for caller in reversed(callers):
            if (path := caller.path_of(module, self._interpreter)) is not None:
                return path
        return None

    def running_path(self) -> str | None:
        """The innermost running module's path from the outermost, such as `transformer.h.0.attn`."""
        owners = self._owners()
        if not owners:
            return None
        callers = [_Descendants(owners[0], "")]
        for owner in owners:
            if path := self._path_through(callers, owner):
                callers.append(_Descendants(owner, path))
        return callers[-1].path or None

    def call(self, module: Instance, forward: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        """`forward(*args, **kwargs)`, as a call of `module`."""
        if not is_module(module):
            return self._interpreter.call(forward, args, kwargs)
        if self.outermost is not None and self.innermost is None:
            self.outermost[id(module)] = module
        outer = self._callers
        callers = outer or [_Descendants(owner, "") for owner in self._owners()[:1]]
        path = self._path_through(callers, module)
        if path is None and self.traced is not None:
            # It may have been added since the walks began. Walking again is too slow for every run.
            path = self._path_through([_Descendants(c.module, c.path) for c in callers], module)
        call = ModuleCall(path or "", module.cls.name, self.innermost)
        traced = TracedCall(call, module)
        if self.traced is not None:
            self.traced.append(traced)
        self.innermost = call
        self._callers = [*callers, _Descendants(module, path)] if path else callers
        try:
            if self.around_call:
                traced.result = self.around_call(
                    call, module, partial(self._interpreter.call, forward, args, kwargs)
                )
            else:
                traced.result = self._interpreter.call(forward, args, kwargs)
            return traced.result
        finally:
            self.innermost = call.caller
            self._callers = outer
