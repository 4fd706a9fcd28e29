"""What kind of thing a value is, and the signatures of interpreted functions."""

from types import SimpleNamespace

import _interpreter
from _interpreter import FunctionType, MethodType, is_instance_object, is_opaque, opaque

isgeneratorfunction = _interpreter.is_generator_function


class _empty:
    pass


def isfunction(value):
    return isinstance(value, FunctionType)


def ismethod(value):
    return isinstance(value, MethodType)


def isclass(value):
    return isinstance(value, type)


def ismodule(value):
    return isinstance(value, _interpreter.ModuleType)


def isgenerator(value):
    return isinstance(value, _interpreter.IteratorType)


def iscoroutinefunction(value):
    return opaque("inspect.iscoroutinefunction")(value) if is_opaque(value) else _interpreter.is_async(value)


def get_annotations(obj, **options):
    return _interpreter.import_module("_typing_checks").get_annotations(obj)


def currentframe():
    return _interpreter.import_module("_frames").current()


def getargvalues(frame):
    return frame if is_opaque(frame) else _interpreter.import_module("_frames").argument_values(frame)


def getattr_static(obj, attr, default=_empty):
    owners = obj.__mro__ if isclass(obj) else (obj, *type(obj).__mro__)
    found = next((vars(owner)[attr] for owner in owners if attr in vars(owner)), default)
    if found is _empty:
        raise AttributeError(attr)
    return found


def getsource(value):
    if is_opaque(value):
        return value
    text = _interpreter.source_of(value) if ismodule(value) else None
    return opaque("inspect.getsource")(value) if text is None else text


def getmembers(value, predicate=None):
    members = [(name, getattr(value, name, _empty)) for name in dir(value)]
    return [pair for pair in members if pair[1] is not _empty and (predicate is None or predicate(pair[1]))]


def getmro(cls):
    return cls.__mro__


def unwrap(function):
    while isfunction(function) and hasattr(function, "__wrapped__"):
        function = function.__wrapped__
    return function


class Parameter:
    empty = _empty
    POSITIONAL_ONLY, POSITIONAL_OR_KEYWORD, VAR_POSITIONAL, KEYWORD_ONLY, VAR_KEYWORD = range(5)

    def __init__(self, name, kind, default=_empty):
        self.name = name
        self.kind = kind
        self.default = default
        self.annotation = opaque("inspect.Parameter.annotation")


class Signature:
    empty = _empty

    def __init__(self, parameters=()):
        self.parameters = {parameter.name: parameter for parameter in parameters}

    def __getattr__(self, name):
        return opaque(f"inspect.Signature.{name}")


def _without_receiver(found):
    return found if found is None or (found and found[0].kind == Parameter.VAR_POSITIONAL) else found[1:]


def _parameters(value):
    value = unwrap(value)
    if isfunction(value):
        return [
            Parameter(*entry) for entry in vars(value).get("_parameters") or _interpreter.parameters(value)
        ]
    if ismethod(value):
        return _without_receiver(_parameters(value.__func__))
    if isclass(value) and not _interpreter.is_foreign(value):
        found = _without_receiver(_parameters(value.__init__))
        is_ours = getattr(value.__init__, "__module__", "").startswith("torch.")
        if is_ours and hasattr(value, "_signature") and found[0].kind == Parameter.VAR_POSITIONAL:
            return [Parameter(*row) for row in value._signature()]
        return found
    if is_instance_object(value) and callable(value) and type(value).__name__ != "partial":
        return _parameters(value.__call__)
    return None


def signature(value):
    found = _parameters(value)
    return opaque("inspect.signature") if found is None else Signature(found)


def getfullargspec(function):
    function = function.__init__ if isclass(function) else function
    found = _parameters(function.__func__ if ismethod(function) else function)
    if found is None:
        return opaque("inspect.getfullargspec")
    positional = [p for p in found if p.kind <= Parameter.POSITIONAL_OR_KEYWORD]
    return SimpleNamespace(
        args=[p.name for p in positional],
        varargs=next((p.name for p in found if p.kind == Parameter.VAR_POSITIONAL), None),
        varkw=next((p.name for p in found if p.kind == Parameter.VAR_KEYWORD), None),
        defaults=tuple([p.default for p in positional if p.default is not _empty]) or None,
        kwonlyargs=[p.name for p in found if p.kind == Parameter.KEYWORD_ONLY],
    )
