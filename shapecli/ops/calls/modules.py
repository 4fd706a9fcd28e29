"""What findings and `--trace` read from the interpreted `nn.Module`s."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from shapecli.lang import UNKNOWN
from shapecli.lang.values import Instance
from shapecli.symbolic import Size, total
from shapecli.tensor import FakeTensor

if TYPE_CHECKING:
    from shapecli.ops.runtime import Runtime


def _is_module(value: Any) -> bool:
    return type(value) is Instance and type(value.attrs.get("_modules")) is dict


def _named_modules(root: Instance) -> Iterator[tuple[str, Instance]]:
    seen, pending = {id(root)}, [("", root)]
    while pending:
        path, module = pending.pop()
        yield path, module
        for name, child in reversed(module.attrs["_modules"].items()):
            if _is_module(child) and id(child) not in seen:
                seen.add(id(child))
                pending.append((f"{path}.{name}" if path else str(name), child))


class TracedCall:
    """One call of a module. `depth` counts the module calls around it."""

    def __init__(self, module: Instance, path: str, depth: int) -> None:
        self.module = module
        self.path = path
        self.depth = depth
        self.result: Any = UNKNOWN

    def parameter_count(self) -> Size:
        """The elements of the module's parameters and its descendants'; a tied weight counts once."""
        tables = (inner.attrs.get("_parameters") for _, inner in _named_modules(self.module))
        values = (value for table in tables if type(table) is dict for value in table.values())
        return total([tensor.numel() for tensor in {v for v in values if type(v) is FakeTensor}])


class Modules:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self.calls: list[TracedCall] | None = None  # a list while tracing
        self._open: list[TracedCall] = []
        self._paths: dict[tuple[int, int], str] = {}  # by the ids of a root and of a module within it

    def _running(self) -> list[Instance]:
        selves = self._runtime.interpreter.frame_selves()
        return list({id(value): value for value in selves if _is_module(value)}.values())

    def _path_within(self, root: Instance, module: Instance) -> str | None:
        if (id(root), id(module)) not in self._paths:
            self._paths |= {(id(root), id(inner)): path for path, inner in _named_modules(root)}
        return self._paths.get((id(root), id(module)))

    def running_path(self) -> str | None:
        """The innermost running module's path from the outermost, such as `transformer.h.0.attn`."""
        running = self._running()
        self._paths.clear()  # modules may have moved or gone since
        return next(
            filter(None, (self._path_within(running[0], module) for module in reversed(running))), None
        )

    def enter(self, module: Instance) -> TracedCall | None:
        if self.calls is None or not _is_module(module):
            return None
        running = self._running()
        # A call that ended in an exception was never left.
        callers = {id(caller) for caller in running if caller is not module}
        self._open = [call for call in self._open if id(call.module) in callers]
        call = TracedCall(module, self._path_within(running[0], module) or "", len(self._open))
        self.calls.append(call)
        self._open.append(call)
        return call

    def leave(self, call: TracedCall | None, result: Any) -> Any:
        if call is not None:
            call.result = result
            self._open = self._open[: call.depth]
        return result
