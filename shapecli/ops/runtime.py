"""One run: an interpreter joined to a mode, a registry and the bookkeeping between them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from shapecli.files import Files
from shapecli.findings import Finding
from shapecli.lang import Interpreter
from shapecli.ops.calls.dispatcher import Dispatcher
from shapecli.ops.calls.invocation import Rules
from shapecli.ops.calls.modules import Modules
from shapecli.ops.definitions.builtin import LIBRARY
from shapecli.ops.definitions.registry import Registry
from shapecli.ops.host.namespaces import Namespaces
from shapecli.ops.host.torch_host import TorchHost
from shapecli.ops.unbacked.fates import Fates, UnbackedSymbol
from shapecli.source import Snippet, Span
from shapecli.symbolic import Origin
from shapecli.tensor import FakeMode, FakeTensor, JaggedTensor
from shapecli.tensor.dtypes import FLOAT64, INT64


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
    ) -> None:
        self.mode = mode
        self.env = mode.env
        self.registry = registry
        self.dispatcher = Dispatcher(self)
        self.fates = Fates(self, target)
        self.rules = Rules(self)
        self.namespaces = Namespaces(self)
        self.host = TorchHost(self)
        self.interpreter = Interpreter(
            self.host, files=files or Files(), paths=paths, stubs=dict(stubs or {}), library=LIBRARY
        )
        self.modules = Modules(self)
        self.interpreter.module_path = self.modules.running_path
        self._input_spans: dict[FakeTensor | JaggedTensor, Span] = {}
        self.env.origin = lambda: Origin(self.interpreter.where(), self.dispatcher.culprit())

    @property
    def findings(self) -> list[Finding]:
        return self.interpreter.findings

    @property
    def unbacked(self) -> dict[str, UnbackedSymbol]:
        return self.fates.symbols

    def scope(self) -> dict[str, Any]:
        return self.namespaces.scope()

    def declare_input(self, tensor: FakeTensor | JaggedTensor, span: Span) -> None:
        """Messages point at `span` for what comes from this tensor."""
        self._input_spans[tensor] = span
        tensor.origin = (None, ())

    def place_of(self, tensor: FakeTensor | JaggedTensor) -> Span | None:
        """Where the user declared or computed a tensor."""
        if tensor in self._input_spans or tensor.origin is None:
            return self._input_spans.get(tensor)
        return self.interpreter.span_of(tensor.origin[0])

    def is_cpu_scalar_input(self, tensor: FakeTensor | None) -> bool:
        if tensor is None or tensor not in self._input_spans:
            return False
        return not tensor.shape and tensor.dtype in (INT64, FLOAT64) and tensor.device.type == "cpu"
