"""What tensors, sizes and `torch` do when interpreted code touches them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from shapecli import codes
from shapecli.findings import Failure
from shapecli.lang import (
    UNKNOWN,
    Abandon,
    Method,
    Native,
    Raised,
    is_foreign,
    is_function,
    plain,
    python_error,
)
from shapecli.ops.calls.results import NamedResult
from shapecli.ops.definitions.overloads import INTEGERS, NUMBERS, REALS, OpFunction
from shapecli.ops.host.gradient_attributes import SETTERS
from shapecli.ops.host.namespaces import NAMESPACES, TENSOR, Namespace, Namespaces
from shapecli.ops.host.numbers import EXACT, Numbers
from shapecli.ops.host.primitives import RuleContext
from shapecli.ops.host.tensor_attributes import PROPERTIES, TENSOR_PROPERTIES, store
from shapecli.ops.operands import TENSORS
from shapecli.symbolic import Cond, DataDependent, SymBool, SymFloat, SymInt, product
from shapecli.tensor import Device, DType, FakeTensor, Metadata
from shapecli.tensor.fake import TorchSize
from shapecli.tensor.needs import Unmet, require

if TYPE_CHECKING:
    from shapecli.ops.calls.diagnosis import Diagnosis
    from shapecli.ops.host.likeness import Likeness
    from shapecli.ops.host.surroundings import Surroundings

_METHODS = {
    **{"+": "add", "-": "sub", "*": "mul", "/": "truediv", "//": "floordiv", "%": "mod", "**": "pow"},
    **{"@": "matmul", "&": "and", "|": "or", "^": "xor", "<<": "lshift", ">>": "rshift"},
    **{"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"},
}
_MIRRORED = {"==": "eq", "!=": "ne", "<": "gt", "<=": "ge", ">": "lt", ">=": "le"}
_UNARY_METHODS = {"-": "neg", "+": "pos", "~": "invert"}
_BUILTIN_TYPES: dict[type, type] = {SymInt: int, SymFloat: float, SymBool: bool}
# What rules read most, without the detour through a tensor's properties.
_OF_METADATA: dict[str, Callable[[Metadata], Any]] = {
    "dtype": attrgetter("dtype"),
    "device": attrgetter("device"),
    "ndim": lambda meta: len(meta.shape),
}
_OPERANDS = TENSORS | NUMBERS
_OF_ANY_INT = ("imag", "denominator")
_OF_ONE_INT = ("bit_length", "bit_count", "to_bytes", "as_integer_ratio")
_WITH_EFFECT = ("set_default_", "set_grad_", "set_autocast_", "register_", "add_module", "load_state_dict")
# The ops whose first argument is a condition that they require, rather than decide.
_CHECKS = frozenset({
    "python::_check", "python::_check_value", "python::_check_index", "python::_check_type",
    "python::_check_not_implemented", "python::_assert", "aten::_assert_scalar",
})  # fmt: skip


def _sample_of(value: Any) -> Any:
    """A number that takes the same formats as the value."""
    if type(value) is FakeTensor and not value.shape:
        return 0j if value.dtype.is_complex else 0.0 if value.dtype.is_floating_point else 0
    return _BUILTIN_TYPES[type(value)]() if type(value) in _BUILTIN_TYPES else NotImplemented


class TorchHost:
    """Implements `shapecli.lang.host.Host`."""

    def connect(self, context: RuleContext, namespaces: Namespaces) -> None:
        """An interpreter is made with its host, so the host learns of what is built on it afterwards."""
        self.rule_context = context
        self._interpreter = context.interpreter
        self._env = context.env
        self._mode = context.mode
        self._step = context.step
        self._fates = context.fates
        self._dispatcher = context.dispatcher
        self._namespaces = namespaces
        self._numbers = Numbers(context.interpreter, context.env, context.fates)
        self._devices: list[Device] = []  # the defaults that `with torch.device(...)` blocks replaced

    def _method(self, name: str, *args: Any) -> Any:
        return self._dispatcher.call_named(f"Tensor.{name}", *args)

    def _diagnosis(self) -> Diagnosis:
        from shapecli.ops.calls.diagnosis import Diagnosis

        return Diagnosis(self._interpreter, self._env, self._fates)

    def _settled(self, result: Any) -> Any:
        """The result of a step that control flow needs."""
        if result is UNKNOWN:
            raise Abandon
        return result

    def _decide(self, decide: Callable[[Any], Any], value: Any, asker: str) -> Any:
        try:
            return decide(value)
        except DataDependent as error:
            if self._step.is_open:
                raise
            raise self._diagnosis().of_question(error, asker) from None

    def surroundings(self) -> Surroundings:
        from shapecli.ops.host.surroundings import Surroundings

        return Surroundings(self._mode, self._dispatcher.interceptors)

    def condition(self, value: Any) -> Cond:
        if type(value) in TENSORS:
            if self._dispatcher.tracer:
                self._dispatcher.tracer.truths.see_tensor(value.dtype)
            value = self._settled(self._method("__bool__", value))
        if type(value) in (SymInt, SymFloat):
            value = self._numbers.binary("!=", value, 0)
        if type(value) in (bool, SymBool):
            return value  # type: ignore[no-any-return]
        return is_foreign(value) or self._interpreter.truth(value)

    def truth(self, value: Any) -> bool:
        condition = value if type(value) is SymBool else self.condition(value)
        return condition is True or (
            condition is not False and self._decide(self._env.branch, condition, "this branch")
        )

    def index(self, value: Any) -> int:
        if type(value) is FakeTensor and not (value.dtype.is_floating_point or value.dtype.is_complex):
            value = self._settled(self._method("item", value))
        value = self._numbers.as_number(value)
        if type(value) not in INTEGERS:
            raise python_error("TypeError", f"expected an integer, not {self.describe(value)}")
        return value if type(value) is int else int(self._decide(self._env.specialize, value, "a count"))

    def attribute(self, value: Any, name: str) -> Any:
        kind = type(value)
        if kind is FakeTensor and name in _OF_METADATA:
            return _OF_METADATA[name](value.meta)
        if kind is Namespace or kind is OpFunction:
            return self._namespaces.members[value, name]
        if kind in TENSORS and name == "shape":
            # Rules get a plain tuple, which the interpreter handles faster.
            return value.shape if self._step.is_open else TorchSize(value.shape)
        if kind in TENSORS:
            return self._tensor_attribute(value, name)
        if name in PROPERTIES.get(kind, ()):
            return PROPERTIES[kind][name](value)
        if isinstance(value, NamedResult) and name in value.fields:
            return value[value.fields.index(name)]
        if isinstance(value, tuple) and name == "numel" and all(type(size) in INTEGERS for size in value):
            return Native(lambda: product(value), name)
        if kind is Device and name in ("__enter__", "__exit__"):
            return Native(lambda *exception: self._switch_device(None if exception else value), name)
        if (kind is SymInt and name in ("real", "numerator")) or (kind is SymFloat and name == "real"):
            return value
        if kind is SymInt and name in ("conjugate", "__index__", "__int__"):
            return Native(lambda: value, name)
        if kind is SymInt and name in _OF_ANY_INT + _OF_ONE_INT:
            return self._interpreter.attribute(1 if name in _OF_ANY_INT else self.index(value), name)
        if kind is SymFloat and name == "is_integer":
            return Native(lambda: self.binary("==", self.builtin("math.floor", [value]), value), name)
        if self._mode.history and self._mode.history.is_node(value):
            raise Failure(
                codes.UNSUPPORTED, f"`grad_fn.{name}` is not modelled, only whether there is a `grad_fn`"
            )
        return NotImplemented

    def _tensor_attribute(self, tensor: Any, name: str) -> Any:
        if type(tensor) is FakeTensor and tensor.attributes and name in tensor.attributes:
            return tensor.attributes[name]
        if name in TENSOR_PROPERTIES:
            return TENSOR_PROPERTIES[name](tensor)
        if name == "__class__":
            return TENSOR
        if tracer := self._dispatcher.tracer:
            if name == "__deepcopy__":
                tracer.in_module.see_deep_copy()
            elif name == "requires_grad_" and not self._interpreter.frame.function.code.internal:
                return Native(partial(tracer.in_module.set_requires_grad, tensor), name)
        function = self._namespaces.members[TENSOR, name]
        if type(function) is OpFunction and function.is_property:
            return self._dispatcher.call(function, [tensor], {})
        return Method(function, tensor)

    def _switch_device(self, device: Device | None) -> Device | None:
        mode = self._mode
        if device:
            self._devices.append(mode.default_device)
        mode.default_device = device or (self._devices.pop() if self._devices else mode.default_device)
        return device

    def has_attribute(self, value: Any, name: str) -> bool:
        if type(value) in TENSORS:
            return (
                name in ("shape", *TENSOR_PROPERTIES)
                or name in (getattr(value, "attributes", None) or ())
                or self.has_attribute(TENSOR, name)
            )
        try:
            found = self.attribute(value, name)
        except Raised:
            return False
        if type(found) is not OpFunction:
            return found is not NotImplemented
        return bool(found.binders) or (type(value) is Namespace and self._only_lacks_a_rule(value, name))

    def _only_lacks_a_rule(self, owner: Namespace, name: str) -> bool:
        """Denying a name that PyTorch has would send the user's code down a path that it never takes."""
        interpreter = self._interpreter
        if interpreter.frame.function.code.internal:
            return False
        listing = interpreter.library_module("torch._unmodelled")
        return interpreter.call(interpreter.attribute(listing, "is_listed"), [owner.path, name]) is True

    def set_attribute(self, value: Any, name: str, new: Any) -> Any:
        adds_method = value is TENSOR and is_function(new) and not self.has_attribute(value, name)
        if adds_method or (type(value) is Namespace and not value.kinds):
            if self._interpreter.journal is not None:
                self._interpreter.journal.seal()  # another arm must not see it
            self._namespaces.members[value, name] = new
        elif type(value) is OpFunction and not value.binders:
            pass  # a setting of a part of PyTorch that has no bearing on shapes
        elif name in SETTERS and type(value) in TENSORS and (name != "data" or type(value) is FakeTensor):
            SETTERS[name](self._interpreter, value, new)
            if name == "requires_grad" and self._dispatcher.tracer:
                self._dispatcher.tracer.in_module.see_new_leaf()
        elif type(value) is not FakeTensor or name in ("shape", "ndim", "dtype", "device", "layout"):
            return NotImplemented
        else:
            store(value, name, new)
        return None

    def call(self, callee: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        if type(callee) is OpFunction:
            return self._dispatcher.call(callee, args, kwargs)
        return (
            self._namespaces.construct(callee, args, kwargs) if type(callee) is Namespace else NotImplemented
        )

    def subscript(self, value: Any, key: Any) -> Any:
        return self._method("__getitem__", value, key) if type(value) in TENSORS else NotImplemented

    def set_subscript(self, value: Any, key: Any, new: Any) -> Any:
        return self._method("__setitem__", value, key, new) if type(value) in TENSORS else NotImplemented

    def likeness(self) -> Likeness:
        from shapecli.ops.host.likeness import Likeness

        return Likeness(self._env, self._namespaces)

    def unary(self, operator: str, operand: Any) -> Any:
        if type(operand) in TENSORS:
            return self._method(f"__{_UNARY_METHODS[operator]}__", operand)
        return self._numbers.unary(operator, operand) if type(operand) in REALS else NotImplemented

    def binary(self, operator: str, left: Any, right: Any) -> Any:
        if type(left) in INTEGERS and type(right) in INTEGERS and operator in EXACT:
            return EXACT[operator](left, right)
        left, right = plain(left), plain(right)
        augmented = operator not in _METHODS
        operator = operator[:-1] if augmented else operator
        if type(left) not in _OPERANDS or type(right) not in _OPERANDS:
            if operator == "|" and Namespace in (type(left), type(right)):
                return (left, right)  # a union of classes, as `isinstance` takes it
            same = left is right or (type(left) is type(right) is Device and left.holds_same_memory(right))
            return same == (operator == "==") if operator in ("==", "!=") else NotImplemented
        name = _METHODS[operator]
        if type(left) in TENSORS:
            in_place = augmented and operator != "@"  # tensors have no `__imatmul__`
            return self._method(f"__i{name}__" if in_place else f"__{name}__", left, right)
        if type(right) in TENSORS:
            return self._method(f"__{_MIRRORED.get(operator, 'r' + name)}__", right, left)
        if complex in (type(left), type(right)):
            raise Failure(
                codes.UNSUPPORTED, "arithmetic on a complex number and a symbolic one is not supported"
            )
        return self._needing(lambda: self._numbers.binary(operator, left, right))

    def _needing(self, work: Callable[[], Any]) -> Any:
        """Outside a step, nobody else explains an unmet need."""
        try:
            return work()
        except Unmet as error:
            if self._step.is_open:
                raise
            raise self._diagnosis().of_need(error) from None

    def builtin(self, name: str, args: Sequence[Any]) -> Any:
        first = args[0]
        if name == "type":
            if type(first) is FakeTensor and "_is_parameter" in (first.attributes or ()):
                return self.attribute(NAMESPACES["torch.nn"], "Parameter")
            kinds = (kind for kind in NAMESPACES.values() if type(first) in kind.kinds)
            return _BUILTIN_TYPES.get(type(first)) or next(kinds, type)
        if self._dispatcher.tracer:
            self._dispatcher.tracer.see_builtin(name, args)
        if name == "format":
            return _sample_of(first)
        if type(first) in TENSORS and name == "len":
            if not first.shape:
                raise python_error("TypeError", "len() of a 0-d tensor")
            return first.shape[0]
        if type(first) in TENSORS and name == "abs":
            return self._method("abs", first)
        if name in ("min", "max") and any(type(value) in TENSORS for value in args):
            return args[self._interpreter.truth(self.binary("<" if name == "min" else ">", args[1], first))]
        try:
            values = [self._method("item", v) if type(v) is FakeTensor else plain(v) for v in args]
        except Failure as failure:
            raise failure.as_exception("ValueError") from None
        if any(value is UNKNOWN for value in values):
            return UNKNOWN
        if not all(type(value) in REALS for value in values):
            return NotImplemented
        return self._needing(lambda: self._numbers.builtin(name, values))

    def iterate(self, value: Any) -> Iterable[Any]:
        if type(value) not in TENSORS or not value.shape:
            raise python_error("TypeError", f"cannot iterate over {self.describe(value)}")
        if not self._step.is_open and not (
            type(value.shape[0]) is int or self._env.may_follow(value.shape[0])
        ):
            self._decide(self._env.specialize, value.shape[0], "a loop over a tensor")
        return self._interpreter.iterate(self._settled(self._method("unbind", value)))

    def is_instance(self, value: Any, kind: Any) -> bool:
        if type(kind) is Namespace:
            # In eager PyTorch a size is a plain int. Only a rule can tell.
            is_plain = type(value) in _BUILTIN_TYPES and not self._interpreter.frame.function.code.internal
            return isinstance(value, kind.kinds) and not is_plain
        if kind is type:
            return type(value) is Namespace and bool(value.kinds)
        if type(kind) is OpFunction:  # a legacy class such as torch.LongTensor
            made = self.call(kind, [], {}) if kind.name.endswith("Tensor") and kind.binders else None
            return type(made) is type(value) is FakeTensor and (made.dtype, made.device) == (
                value.dtype,
                value.device,
            )
        return kind is object or (
            isinstance(kind, type) and issubclass(_BUILTIN_TYPES.get(type(value), object), kind)
        )

    def is_callable(self, value: Any) -> bool:
        return type(value) is OpFunction or (type(value) is Namespace and bool(value.kinds))

    def describe(self, value: Any) -> str:
        in_rule = self._step.is_open
        if type(value) is TorchSize and not self._interpreter.frame.function.code.internal:
            return f"torch.Size({self._interpreter.represent(list(value))})"
        return f"torch.{value}" if type(value) is DType and not in_rule else str(value)

    def is_condition(self, value: Any) -> bool:
        return type(value) is SymBool

    def see_print(self) -> None:
        if self._dispatcher.tracer:
            self._dispatcher.tracer.in_module.see_message("`print`")

    def see_truth(self, condition: Any) -> None:
        if self._dispatcher.tracer and type(condition) is SymBool:
            self._dispatcher.tracer.see_truth(condition)

    def takes_condition(self, callee: Any) -> bool:
        return type(callee) is OpFunction and any(
            binder.op.schema.name in _CHECKS for binder in callee.binders
        )

    def require(self, condition: Any, message: Callable[[], str], code: codes.FindingCode) -> None:
        if type(condition) is not SymBool:
            condition = self.condition(condition)
        if self._dispatcher.tracer:
            self._dispatcher.tracer.see_assertion(condition)
        self._needing(lambda: require(self._env, condition, message, code))

    def module(self, name: str) -> Any:
        found = NAMESPACES.get(name)
        return found if found and not found.kinds else None

    def is_mutator(self, name: str) -> bool:
        return name == "add_module"

    def has_effect(self, name: str) -> bool:
        return name.startswith(_WITH_EFFECT) or (name.endswith("_") and not name.endswith("__"))

    def is_mutable(self, value: Any) -> bool:
        return type(value) in TENSORS

    def is_harmless(self, name: str) -> bool:
        interpreter = self._interpreter
        listing = interpreter.library_module("torch._unmodelled") if name.startswith("torch.") else None
        return bool(listing and interpreter.call(interpreter.attribute(listing, "is_harmless"), [name]))

    def likely_base(self, defines: Callable[[str], bool]) -> str:
        return "nn.Module" if defines("forward") else "object"
