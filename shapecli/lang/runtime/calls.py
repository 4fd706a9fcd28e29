"""Calling any value."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from shapecli import codes
from shapecli.findings import Failure
from shapecli.lang.errors import Abandon, Raised, misspelt, python_error, translated, unsupported
from shapecli.lang.frames import RETURN_NONE, Code, Frame
from shapecli.lang.runtime.protocols import type_name, unknown_base
from shapecli.lang.runtime.unknown_bases import inherited
from shapecli.lang.values import (
    MISSING,
    OBJECT,
    OWN_TYPES,
    SPOILT,
    TYPE,
    UNKNOWN,
    Builtin,
    Class,
    Function,
    Instance,
    Method,
    Native,
    Object,
    Opaque,
    OpaqueUse,
    Unknown,
    Value,
    vaguest,
)
from shapecli.limits import CALL_DEPTH

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

Keywords = dict[str, Value] | None

# Each of the user's calls may pass through a few of our own layers.
_DEPTH_WITH_INTERNAL = 6 * CALL_DEPTH
_HOST_CALL_STEPS = 40
_PYTHON_ERRORS = (TypeError, ValueError, LookupError, ArithmeticError)


def call(it: Interpreter, callee: Value, args: Sequence[Value], kwargs: Keywords = None) -> Value:
    return CALLERS.get(type(callee), call_foreign)(it, callee, args, kwargs)


def call_function(it: Interpreter, function: Function, args: Sequence[Value], kwargs: Keywords) -> Value:
    code = function.code
    body = code.body or code.compile()
    if len(args) == code.arity and not kwargs:
        frame = Frame(zip(code.positional, args))
    else:
        try:
            frame = _bind_arguments(function, args, kwargs)
        except Raised:
            if code.unit.role == "library":
                it.modules.real.check_call(function, len(args), kwargs or {})
            raise
    frame.interpreter = it
    frame.function = function
    frame.at = code.node
    frame.back = back = it.frame
    frame.depth = depth = back.depth + 1
    it.steps_left = left = it.steps_left - code.cost
    if left < 0 or depth > CALL_DEPTH:
        check_limits(it, frame)
    it.frame = frame
    try:
        result = body(frame)
    except Failure as failure:
        it.mark(failure)
        if code.unit.role == "dependency" and (unread := it.modules.installed.unread_result(frame, failure)):
            return unread
        raise
    except Abandon:
        return UNKNOWN
    finally:
        it.frame, frame.back = back, None  # a closure may keep the frame, and must not keep its callers
    return None if result is RETURN_NONE else result


def check_limits(it: Interpreter, frame: Frame) -> None:
    it.tick(frame.depth)
    user_calls = 0
    current: Frame | None = frame
    while current is not None:
        user_calls += not current.function.code.internal
        current = current.back
    if user_calls > CALL_DEPTH + 1 or frame.depth > _DEPTH_WITH_INTERNAL:
        message = f"calls are nested more than {CALL_DEPTH} deep"
        raise Failure(codes.LIMIT, message, notes=[f"the last call is to `{frame.function.name}`"])


def _title(code: Code, args: Sequence[Value]) -> str:
    """How an error names a function. Our own layers share private bases, which the user never named."""
    is_method = "." in code.qualified_name and code.positional[:1] == ("self",)
    if code.internal and is_method and args and type(args[0]) is Instance:
        return f"{args[0].cls.name}.{code.name}"
    return code.qualified_name


def _bind_arguments(function: Function, args: Sequence[Value], kwargs: Keywords) -> Frame:
    code = function.code
    names = code.positional
    frame = Frame(zip(names, args))
    expected = len(names) + len(code.keyword_only)
    if code.star is not None:
        frame[code.star] = tuple(args[len(names) :])
        expected += 1
    elif len(args) > len(names):
        takes = f"{len(names)} positional argument{'s' * (len(names) != 1)}"
        raise python_error("TypeError", f"{_title(code, args)}() takes {takes} but got {len(args)}")
    extra: dict[str, Value] = {}
    if code.star_star is not None:
        frame[code.star_star] = extra
        expected += 1
    if kwargs:
        for name, value in kwargs.items():
            if name in code.keywords:
                if name in frame:
                    message = f"{_title(code, args)}() got multiple values for argument '{name}'"
                    raise python_error("TypeError", message)
                frame[name] = value
            elif code.star_star is not None:
                extra[name] = value
            else:
                message = f"{_title(code, args)}() got an unexpected keyword argument '{name}'"
                raise misspelt("TypeError", message, name, lambda: code.keywords)
    if len(frame) < expected:
        for name, value in function.defaults.items():
            if name not in frame:
                frame[name] = value
        if len(frame) < expected:
            absent = [f"'{name}'" for name in (*names, *code.keyword_only) if name not in frame]
            what = f"argument{'s' * (len(absent) > 1)} {', '.join(absent)}"
            raise python_error("TypeError", f"{_title(code, args)}() is missing the required {what}")
    return frame


def call_builtin(it: Interpreter, builtin: Builtin, args: Sequence[Value], kwargs: Keywords) -> Value:
    it.steps_left = left = it.steps_left - 8
    if left < 0:
        it.tick(0)
    try:
        return builtin.fn(it, *args, **kwargs) if kwargs else builtin.fn(it, *args)
    except Abandon:
        return UNKNOWN
    except OpaqueUse:
        vague = vaguest(*args) if builtin.pure else None
        if vague is None:
            raise
        # `table.get(key)` is one of the table's own values, as `table[key]` is.
        return vague.choice() if type(vague) is Opaque and builtin.binds and type(args[0]) is dict else vague
    except _PYTHON_ERRORS as error:
        if not _arose_in_builtin(error):
            raise
        vague = vaguest(*args, *(kwargs or {}).values())
        if type(vague) is Opaque and not builtin.pure:
            raise vague.failure(f"`{builtin.name}`") from None
        if vague is not None:
            return vague
        if _is_bad_call(error):
            raise python_error("TypeError", f"{builtin.name}() does not take these arguments") from None
        raise translated(error) from None


def _arose_in_builtin(error: Exception) -> bool:
    """A real exception from deeper down, such as the host, is a fault of ours and not of the program."""
    trace = error.__traceback__
    while trace is not None:
        if not trace.tb_frame.f_globals["__name__"].startswith("shapecli.lang."):
            return False
        trace = trace.tb_next
    return True


def _is_bad_call(error: Exception) -> bool:
    trace = error.__traceback__
    return type(error) is TypeError and trace is not None and trace.tb_next is None


def _call_native(it: Interpreter, native: Native, args: Sequence[Value], kwargs: Keywords) -> Value:
    it.steps_left -= 10
    try:
        return native.fn(*args, **kwargs) if kwargs else native.fn(*args)
    except Abandon:
        return UNKNOWN
    except TypeError as error:
        if not _is_bad_call(error):
            raise
        raise python_error("TypeError", f"{native.name}(){str(error).partition('()')[2]}") from None


def _call_method(it: Interpreter, method: Method, args: Sequence[Value], kwargs: Keywords) -> Value:
    function = method.function
    return CALLERS.get(type(function), call_foreign)(it, function, [method.receiver, *args], kwargs)


def _call_class(it: Interpreter, cls: Class, args: Sequence[Value], kwargs: Keywords) -> Value:
    if cls.cls is not TYPE:
        custom = cls.cls.lookup("__call__")
        if type(custom) is Function:
            return call_function(it, custom, [cls, *args], kwargs)
    return instantiate(it, cls, args, kwargs)


def instantiate(it: Interpreter, cls: Class, args: Sequence[Value], kwargs: Keywords) -> Value:
    it.steps_left -= 40
    if cls.gaps:
        it.trust.use(cls)
    new = cls.lookup("__new__")
    initialise = cls.lookup("__init__")
    if type(new) is Builtin and new is OBJECT.attrs["__new__"]:
        instance = new.fn(it, cls)
        if initialise is OBJECT.attrs["__init__"] and (args or kwargs):
            if not cls.unknown_bases:
                raise python_error("TypeError", f"{cls.name}() takes no arguments")
            # What the unknown base does with the arguments cannot be told.
            return inherited(it, cls, "__init__")
    else:
        instance = call(it, it.bind(new, MISSING, cls), [cls, *args], kwargs)
        if not isinstance(instance, Object) or cls not in instance.cls.mro:
            return instance
        if cls is TYPE:
            return instance
        initialise = instance.cls.lookup("__init__")
    if initialise is OBJECT.attrs["__init__"]:
        return instance
    outcome = call(it, it.bind(initialise, instance, cls), args, kwargs)
    if type(instance) is Instance and SPOILT in instance.attrs:
        return UNKNOWN
    is_cut_short = outcome is UNKNOWN or (type(outcome) is Opaque and outcome.cause is not None)
    return outcome if is_cut_short else instance


def _call_instance(it: Interpreter, instance: Instance, args: Sequence[Value], kwargs: Keywords) -> Value:
    method = instance.cls.lookup("__call__")
    if type(method) is Function:
        return call_function(it, method, [instance, *args], kwargs)
    if method is not MISSING:
        return call(it, it.bind(method, instance, instance.cls), args, kwargs)
    if unknown_base(instance):
        return it.attribute(instance, "__call__")
    raise python_error("TypeError", f"'{instance.cls.name}' object is not callable")


def _call_type(it: Interpreter, kind: type, args: Sequence[Value], kwargs: Keywords) -> Value:
    constructor = it.constructors.get(kind)
    if constructor is not None:
        return call_builtin(it, constructor, args, kwargs)
    if kind in OWN_TYPES:
        raise unsupported(f"calling the type `{kind.__name__}`")
    return it.host.call(kind, args, kwargs or {})


def _call_opaque(it: Interpreter, opaque: Opaque, args: Sequence[Value], kwargs: Keywords) -> Value:
    if (
        not opaque.derived
        and opaque.origin in it.stubs
        and opaque is not (stub := it.modules.stub(opaque.origin))
    ):
        return call(it, stub, args, kwargs)  # a builtin such as `open`, which no import brings
    # Imported files may do what they like on the side, but a program's own calls are all meant to count.
    if it.frame.function.code.unit.role in ("program", "rule"):
        raise opaque.result(of_call=True).failure("this call")
    it.steps_left -= 10
    it.trust.call(opaque, args, kwargs or {})
    return opaque.result(of_call=True)


def call_foreign(it: Interpreter, callee: Value, args: Sequence[Value], kwargs: Keywords) -> Value:
    if type(callee) not in OWN_TYPES:
        it.steps_left -= _HOST_CALL_STEPS
        result = it.host.call(callee, args, kwargs or {})
        if result is not NotImplemented:
            return result
    raise python_error("TypeError", f"'{type_name(callee)}' object is not callable")


# Each takes a callee of just the type that it is listed under.
CALLERS: dict[type, Callable[[Interpreter, Any, Sequence[Value], Keywords], Value]] = {
    Function: call_function,
    Builtin: call_builtin,
    Native: _call_native,
    Method: _call_method,
    Class: _call_class,
    Instance: _call_instance,
    type: _call_type,
    Opaque: _call_opaque,
    Unknown: lambda it, callee, args, kwargs: UNKNOWN,
}
