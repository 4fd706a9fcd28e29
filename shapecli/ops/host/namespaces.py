"""The tree of names under `torch`: ops, constants, classes, and the interpreted library."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from shapecli import codes
from shapecli.findings import Failure
from shapecli.lang import MISSING, Interpreter, Native, Opaque, Raised, plain
from shapecli.lang.errors import misspelt, python_error
from shapecli.lang.uses import is_called
from shapecli.lang.values import OBJECT
from shapecli.ops.definitions.overloads import OpFunction
from shapecli.ops.definitions.registry import Registry
from shapecli.ops.host.gradient_attributes import METHODS_OF_THE_LIBRARY
from shapecli.ops.host.tensor_attributes import TENSOR_METHODS
from shapecli.symbolic import SymBool, SymFloat, SymInt
from shapecli.tensor import Constant, Device, DType, FakeTensor, JaggedTensor, parse_device
from shapecli.tensor.devices import LAYOUTS, MEMORY_FORMATS
from shapecli.tensor.dtypes import TORCH_DTYPES
from shapecli.tensor.fake import TorchSize


class Namespace:
    """A module or class of PyTorch's. `kinds` are the types of a class's instances."""

    __slots__ = ("kinds", "path")

    def __init__(self, path: str, *kinds: type) -> None:
        self.path = path
        self.kinds = kinds

    def __repr__(self) -> str:
        return f"<class '{self.path}'>" if self.kinds else self.path


TENSOR = Namespace("torch.Tensor", FakeTensor, JaggedTensor)
PRIMITIVES_MODULE = "_shapecli"  # how the interpreted library imports what rules have in scope
NAMESPACES = {
    namespace.path: namespace
    for namespace in (
        *map(
            Namespace,
            ("torch", "torch.nn", "torch.nn.functional", "torch.linalg", "torch.fft", "torch.special"),
        ),
        *map(
            Namespace,
            ("torch.nested", "torch.signal", "torch.signal.windows", "torch.ops", PRIMITIVES_MODULE),
        ),
        Namespace("torch.ops.aten"),
        TENSOR,
        Namespace("torch.Size", TorchSize),
        Namespace("torch.dtype", DType),
        Namespace("torch.device", Device),
        Namespace("torch.layout", Constant),
        Namespace("torch.memory_format", Constant),
        Namespace("torch.SymInt", SymInt),
        Namespace("torch.SymFloat", SymFloat),
        Namespace("torch.SymBool", SymBool),
    )
}
_PREDEFINED = {
    "torch": NAMESPACES["torch"],
    "nn": NAMESPACES["torch.nn"],
    "F": NAMESPACES["torch.nn.functional"],
    "aten": NAMESPACES["torch.ops.aten"],
    "inf": math.inf,
    "nan": math.nan,
}
PREDEFINED_NAMES = (*_PREDEFINED, "math")
_TORCH_CONSTANTS = {
    **TORCH_DTYPES,
    **LAYOUTS,
    **MEMORY_FORMATS,
    **{"inf": math.inf, "nan": math.nan, "pi": math.pi, "e": math.e, "newaxis": None},
}
# Their results are not dense tensors, and models often keep them aside without computing on them.
_OPAQUE_METHODS = ("to_sparse", "data_ptr", "storage", "untyped_storage")
SHORT_PATHS = {"torch.nn.functional": "F", "torch.Tensor": "Tensor"}


def predefined(interpreter: Interpreter, name: str) -> Any:
    """A name that every body and rule has. Raises KeyError for others."""
    return interpreter.import_module(name) if name == "math" else _PREDEFINED[name]


class _Members(dict[tuple[Namespace | OpFunction, str], Any]):
    """By owner and name. Each is found once; every op call reads a few."""

    def __init__(self, find: Callable[[Namespace | OpFunction, str], Any]) -> None:
        self._find = find

    def __missing__(self, key: tuple[Namespace | OpFunction, str]) -> Any:
        found = self[key] = self._find(*key)
        return found


class Namespaces:
    def __init__(self, interpreter: Interpreter, registry: Registry, in_rules: Callable[[str], Any]) -> None:
        self._interpreter = interpreter
        self._registry = registry
        self._in_rules = in_rules  # a primitive or a built-in helper, by its name
        self.members = _Members(self._member)

    def _member(self, parent: Namespace | OpFunction, name: str) -> Any:
        return self._find(parent, name) if type(parent) is Namespace else self._overload(parent, name)

    def _overload(self, function: Any, name: str) -> Any:
        if name == "__name__":
            return function.name.replace("::", ".").rpartition(".")[2]
        if name == "_written_parameters":
            return [
                p.name for first in function.binders[:1] for p in first.op.schema.parameters if p.type.written
            ]
        if name == "__kwdefaults__" and function.name == "torch.meshgrid":  # asked to tell PyTorch's version
            return {"indexing": None}
        if name in ("__code__", "__defaults__", "__kwdefaults__"):
            return Opaque(f"{function.name}.{name}", "shapecli does not model")
        if name.startswith("__") or (function.binders and (function.from_python or "." in function.name)):
            return NotImplemented
        inner = self._registry.function(f"{function.name}.{name}")
        if inner.from_python and not inner.binders:
            return Opaque(inner.name, "is a part of PyTorch that shapecli does not model")
        return inner

    def _find(self, parent: Namespace, name: str) -> Any:
        path = f"{parent.path}.{name}"
        if path in self._interpreter.stubs:
            return self._interpreter.import_module(path)
        if path in NAMESPACES:
            return NAMESPACES[path]
        if name == "__name__":
            return parent.path.rpartition(".")[2] if parent.kinds else parent.path
        if parent.kinds and name in ("__mro__", "__bases__", "__module__", "__qualname__"):
            module, _, own = parent.path.rpartition(".")
            return {"__mro__": (parent, OBJECT), "__bases__": (OBJECT,), "__module__": module}.get(name, own)
        if name == "__all__" and not parent.kinds:
            return self._exported(parent.path)
        if name in ("__dict__", "__dir__") and not parent.kinds:
            members = self._interpreter.call(self._in_library("torch._members", "Members"), [parent])
            return members if name == "__dict__" else Native(lambda: members, name)
        if path == "torch.ops.load_library":  # what it registers needs rules, wherever it is called
            return self._in_library("torch._switch", "nothing")
        if parent.path == "torch.ops":
            return Namespace(path)
        if parent.path.startswith("torch.ops."):
            op = self._registry.function(f"{parent.path.removeprefix('torch.ops.')}::{name}")
            if parent.path == "torch.ops.higher_order" and not op.binders:
                found = self._in_library("torch._higher_order_ops._in_graphs", name)
                return op if found is MISSING else found
            return op
        if parent.path == PRIMITIVES_MODULE:
            try:
                return self._in_rules(name)
            except KeyError:
                return NotImplemented
        if parent.path == "torch" and name in _TORCH_CONSTANTS:
            return _TORCH_CONSTANTS[name]
        if path == "torch.cond":
            return self._in_rules("cond")
        if parent is TENSOR and name in TENSOR_METHODS:
            return Native(partial(TENSOR_METHODS[name], self._interpreter), name)
        if parent is TENSOR and name in METHODS_OF_THE_LIBRARY:
            return self._in_library("torch.autograd._methods", name)
        function = self._registry.function(f"{SHORT_PATHS.get(parent.path, parent.path)}.{name}")
        if parent is TENSOR and not function.binders and name.startswith(_OPAQUE_METHODS):
            return Opaque(path, "is a part of PyTorch that shapecli does not model")
        if function.binders:
            return function
        found = MISSING if parent is TENSOR else self._in_library(parent.path, name)
        if found is not MISSING or (name.startswith("__") and parent is not TENSOR):
            return NotImplemented if found is MISSING else found
        self._check_exists(parent.path, name)
        return function

    def _check_exists(self, path: str, name: str) -> None:
        """A call that nothing would catch is left to become `unknown-op`, which shows how to add a rule."""
        interpreter = self._interpreter
        if interpreter.frame.function.code.internal or (
            is_called(interpreter.frame) and not interpreter.catching
        ):
            return
        if interpreter.modules.real.module_has(path, name) is False:
            message = f"'{path}' has no attribute '{name}'"
            raise misspelt("AttributeError", message, name, lambda: self._exported(path))

    def _exported(self, path: str) -> list[str]:
        prefix = SHORT_PATHS.get(path, path)
        parts = (name.rpartition(".") for name in self._registry.names())
        ops = sorted(name for owner, _, name in parts if owner == prefix and not name.startswith("_"))
        others = self._in_library(path, "__all__")
        return [
            *ops,
            *(others if type(others) is list else ()),
            *(_TORCH_CONSTANTS if path == "torch" else ()),
        ]

    def _in_library(self, path: str, name: str) -> Any:
        interpreter = self._interpreter
        submodule = None if name[0].isupper() else interpreter.library_module(f"{path}.{name}")
        module = None if submodule else interpreter.library_module(path)
        try:
            return submodule or (MISSING if module is None else interpreter.attribute(module, name))
        except Raised as error:
            if error.is_a("AttributeError"):
                return MISSING
            raise

    def construct(self, kind: Namespace, args: Any, kwargs: dict[str, Any]) -> Any:
        if kind.path == "torch.device":
            return (
                _device(*args, **kwargs)
                if len(args) < 3 and kwargs.keys() <= {"type", "index"}
                else NotImplemented
            )
        if kind.path == "torch.Size" and len(args) < 2 and not kwargs:
            sizes: Iterable[Any] = self._interpreter.iterate(args[0]) if args else ()
            made = TorchSize(sizes)
            if any(type(size) in (float, SymFloat, str, list, tuple) for size in made):
                raise python_error(
                    "TypeError", f"a Size holds integers, not {self._interpreter.describe(list(made))}"
                )
            return made
        if kind is TENSOR:
            return self._interpreter.call(self._registry.function("torch.Tensor"), args, kwargs)
        return NotImplemented


def _device(type: Any = None, index: Any = None) -> Any:
    if opaque := next((value for value in (type, index) if isinstance(value, Opaque)), None):
        return opaque.result()
    if isinstance(type, Device) and index is None:
        return type
    if isinstance(type, int):
        return parse_device(f"cuda:{type}")
    name = plain(type)
    if not isinstance(name, str):
        raise Failure(
            codes.INVALID_ARGUMENT, "torch.device takes a string such as 'cuda:0'", raises="TypeError"
        )
    return parse_device(name if index is None else f"{name}:{index}")
