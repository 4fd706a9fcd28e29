"""Choosing the overload that a call means, and binding its arguments to that schema."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from shapecli import codes
from shapecli.findings import Failure
from shapecli.lang import Opaque, plain
from shapecli.ops.definitions.entries import Op
from shapecli.ops.definitions.schema import NO_DEFAULT, Parameter
from shapecli.ops.operands import TENSORS
from shapecli.symbolic import SymBool, SymFloat, SymInt, unknown_float
from shapecli.tensor import Constant, Device, DType, FakeTensor, parse_device
from shapecli.tensor.dtypes import BOOL, FLOAT64, INT64

INTEGERS = frozenset((int, SymInt))
REALS = INTEGERS | {bool, SymBool, float, SymFloat}
NUMBERS = REALS | {complex}

ACCEPTED: dict[str, frozenset[type]] = {
    "Tensor": TENSORS,
    **dict.fromkeys(("int", "SymInt", "DeviceIndex"), INTEGERS),
    **dict.fromkeys(("float", "SymFloat"), REALS),
    **dict.fromkeys(("bool", "SymBool"), frozenset((bool, SymBool))),
    **dict.fromkeys(("Scalar", "complex"), NUMBERS),
    "str": frozenset((str,)),
    "ScalarType": frozenset((DType,)),
    "Device": frozenset((Device,)),
}
_WHOLE_LISTS = (list, tuple, type(None))
_CONSTANT_KINDS = {"Layout": "layout", "MemoryFormat": "memory_format"}
_PYTHON_DTYPES: dict[Any, DType] = {int: INT64, float: FLOAT64, bool: BOOL}
_NUMPY_SPELLINGS = {"input": "self", "x": "self", "a": "self", "x1": "self", "x2": "other"}
_NUMPY_SPELLINGS |= {"axis": "dim", "keepdims": "keepdim"}


class Mismatch(Exception):
    """Why an overload does not fit. `progress` counts the arguments that did, to find the nearest one."""

    progress = 0


class TensorAsNumber:
    """A one-element tensor where a number belongs. The dispatcher reads it once the overload is chosen."""

    __slots__ = ("tensor",)

    def __init__(self, tensor: FakeTensor) -> None:
        self.tensor = tensor


class Binder:
    """Binds calls to one overload. Calls by a Python name get the liberties of PyTorch's Python API."""

    __slots__ = ("_from_python", "_names", "_positional", "_spreads", "op")

    def __init__(self, op: Op, from_python: bool) -> None:
        self.op = op
        self._from_python = from_python
        self._names = {p.name for p in op.schema.parameters}
        self._positional = [p for p in op.schema.parameters if not p.keyword_only]
        rest = [p.type for p in self._positional if p.name != "self"]
        self._spreads = (
            from_python and len(rest) == 1 and rest[0].is_list and rest[0].base in ("int", "SymInt")
        )

    def bind(self, args: Sequence[Any], kwargs: dict[str, Any], lenient: bool) -> dict[str, Any]:
        """Each parameter's value. Only a `lenient` binding takes a tensor for a number."""
        given = self._gather(args, kwargs)
        values = {}
        for progress, parameter in enumerate(self.op.schema.parameters):
            try:
                if parameter.name in given:
                    values[parameter.name] = self._convert(parameter, given[parameter.name], lenient)
                elif parameter.default is NO_DEFAULT:
                    raise Mismatch(f"the argument `{parameter.name}` is missing")
                else:
                    values[parameter.name] = _default(parameter)
            except Mismatch as mismatch:
                mismatch.progress = progress + 1
                raise
        return values

    def _gather(self, args: Sequence[Any], kwargs: dict[str, Any]) -> dict[str, Any]:
        last = len(self._positional) - 1
        variadic = last >= 0 and self._positional[last].variadic
        if variadic or (
            self._spreads and len(args) > last and not isinstance(plain(args[last]), _WHOLE_LISTS)
        ):
            args = [*args[:last], list(args[last:])] if len(args) >= last else args
        if len(args) > last + 1:
            raise Mismatch(f"it takes at most {last + 1} positional arguments, not {len(args)}")
        given = {parameter.name: value for parameter, value in zip(self._positional, args)}
        for name, value in self._respelled(kwargs) if kwargs else ():
            if name not in self._names:
                raise Mismatch(f"it has no argument `{name}`")
            if name in given:
                raise Mismatch(f"the argument `{name}` is given twice")
            given[name] = value
        return given

    @property
    def _has_several_outs(self) -> bool:
        return self.op.form == "out" and len(self.op.schema.results) > 1

    def _respelled(self, kwargs: dict[str, Any]) -> list[tuple[str, Any]]:
        pairs = []
        for name, value in kwargs.items():
            if not self._from_python or name in self._names:
                pairs.append((name, value))
            elif name == "out" and isinstance(value, list | tuple) and self._has_several_outs:
                outs = self.op.schema.parameters[-len(self.op.schema.results) :]
                pairs += zip((parameter.name for parameter in outs), value)
            elif not (name == "out" and value is None) and not (
                name == "requires_grad" and "dtype" in self._names
            ):
                pairs.append((_NUMPY_SPELLINGS.get(name, name), value))
        return pairs

    def _convert(self, parameter: Parameter, value: Any, lenient: bool) -> Any:
        kind = parameter.type
        if parameter.variadic:
            return [self._convert_item(parameter, item, lenient) for item in value]
        if value is None and (kind.optional or parameter.default is None):
            return None
        if value is None and self._from_python and parameter.default == []:
            return []
        if not kind.is_list:
            return self._convert_item(parameter, value, lenient)
        value = plain(value)
        if isinstance(value, list | tuple):
            return [
                None if item is None and kind.optional_items else self._convert_item(parameter, item, lenient)
                for item in value
            ]
        if kind.length is None and type(value) is not Opaque:
            raise _wrong_type(parameter, value)
        return [self._convert_item(parameter, value, lenient)] * (kind.length or 1)

    def _convert_item(self, parameter: Parameter, value: Any, lenient: bool) -> Any:
        base = parameter.type.base
        accepted = ACCEPTED.get(base, ())
        if type(value) in accepted or base in ("Any", "Generator"):
            return value
        value = plain(value)
        kind = type(value)
        if kind in accepted or (kind is Constant and value.kind == _CONSTANT_KINDS.get(base)):
            return value
        if kind in NUMBERS and base == "Tensor" and self.op.entry.scalars and not parameter.type.written:
            return value
        if base == "Device" and kind in (str, int):
            return parse_device(value if kind is str else f"cuda:{value}")
        if base == "ScalarType" and isinstance(value, type) and value in _PYTHON_DTYPES:
            return _PYTHON_DTYPES[value]
        if not self._from_python and kind in (bool, int) and base in ("bool", "int", "SymInt"):
            return bool(value) if base == "bool" else int(value)
        if lenient and kind is FakeTensor and _reads_as(value, accepted):
            return value if parameter.name in self.op.entry.keeps_tensors else TensorAsNumber(value)
        if kind is Opaque and base == "Tensor":
            return value
        if lenient and kind is Opaque:
            if accepted is REALS:
                return unknown_float()  # a rate or an epsilon; a rule that makes a size of it says so
            raise value.failure(f"the argument `{parameter.name}` of {self.op}")
        raise _wrong_type(parameter, value)


class OpFunction:
    """What `torch.add`, `aten.add` or `aten.add.Tensor` calls. With no overloads, it has no rule."""

    __slots__ = ("binders", "from_python", "name")

    def __init__(self, name: str, overloads: Sequence[Op], from_python: bool) -> None:
        self.name = name
        self.from_python = from_python
        self.binders = [Binder(op, from_python) for op in overloads]

    @property
    def is_property(self) -> bool:
        return any(self.name in binder.op.entry.property for binder in self.binders)

    def __repr__(self) -> str:
        return self.name.replace("::", ".")


def choose_overload(
    function: OpFunction, args: Sequence[Any], kwargs: dict[str, Any]
) -> tuple[Op, dict[str, Any], bool]:
    """The first overload that fits, its bound arguments, and whether it took a lenient binding."""
    for lenient in (False, True):
        mismatches = []
        for binder in function.binders:
            try:
                return binder.op, binder.bind(args, kwargs, lenient), lenient
            except Mismatch as mismatch:
                # Its traceback would hold this frame in a cycle, and the tensors with it.
                mismatches.append((mismatch.progress, str(mismatch)))
    _, nearest = max(mismatches, key=lambda mismatch: mismatch[0])
    schemas = (binder.op.schema for binder in function.binders if binder.op.form != "out")
    notes = dict.fromkeys(f"it takes ({schema.arguments_text})" for schema in schemas)
    raises = "TypeError" if function.from_python else "RuntimeError"
    raise Failure(
        codes.INVALID_ARGUMENT, f"bad arguments for {function}: {nearest}", notes=notes, raises=raises
    )


def _reads_as(tensor: FakeTensor, accepted: object) -> bool:
    if accepted is INTEGERS:
        return tensor.dtype.is_integer and tensor.numel() == 1
    return (accepted is REALS or accepted is NUMBERS) and not tensor.shape


def _default(parameter: Parameter) -> Any:
    default, kind = parameter.default, parameter.type
    if isinstance(default, list):
        return list(default)
    return [default] * (kind.length or 1) if kind.is_list and default is not None else default


def _wrong_type(parameter: Parameter, value: Any) -> Mismatch:
    wanted = parameter.type._replace(alias=None, written=False)
    return Mismatch(f"`{parameter.name}` must be {wanted}, not {type_name(value)}")


def type_name(value: Any) -> str:
    """A value's type as a schema would spell it."""
    if isinstance(value, list | tuple):
        items = {type_name(item) for item in value[:64] if not isinstance(item, list | tuple)}
        items = {"SymInt"} if items == {"int", "SymInt"} else items
        return f"{items.pop() if len(items) == 1 else 'Any'}[]"
    names: dict[type, str] = {
        int: "int",
        SymInt: "SymInt",
        SymFloat: "float",
        SymBool: "bool",
        DType: "ScalarType",
    }
    if type(value) in TENSORS:
        return "Tensor"
    if type(value) is Constant:
        return "Layout" if value.kind == "layout" else "MemoryFormat"
    return "None" if value is None else names.get(type(value), type(value).__name__)


def map_leaves(value: Any, change: Callable[[Any], Any]) -> Any:
    """Apply `change` to an argument, or to each item of a list argument."""
    return [change(item) for item in value] if isinstance(value, list) else change(value)
