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

    def __init__(self, name, kind, default=_empty, *, annotation=_empty):
        self.name = name
        self.kind = kind
        self.default = default
        self.annotation = annotation

    def replace(self, **changes):
        return Parameter(**{**vars(self), **changes})


def _parameter(name, kind, default=_empty):
    return Parameter(name, kind, default, annotation=opaque("inspect.Parameter.annotation"))


class Signature:
    empty = _empty

    def __init__(self, parameters=None, *, return_annotation=None):
        self.parameters = {parameter.name: parameter for parameter in parameters or ()}

    def replace(self, *, parameters=None, return_annotation=None):
        return Signature(self.parameters.values() if parameters is None else parameters)

    def bind(self, /, *args, **kwargs):
        bound = self.bind_partial(*args, **kwargs)
        for name, p in self.parameters.items():
            if name not in bound.arguments and p.default is _empty and p.kind not in _VARIADIC:
                raise TypeError(f"missing a required argument: {name!r}")
        return bound

    def bind_partial(self, /, *args, **kwargs):
        arguments = {}
        for name, p in self.parameters.items():
            if p.kind == p.VAR_POSITIONAL and args:
                arguments[name], args = args, ()
            elif p.kind == p.VAR_KEYWORD and kwargs:
                arguments[name], kwargs = kwargs, {}
            elif p.kind <= p.POSITIONAL_OR_KEYWORD and args:
                if name in kwargs and p.kind != p.POSITIONAL_ONLY:
                    raise TypeError(f"multiple values for argument {name!r}")
                arguments[name], args = args[0], args[1:]
            elif p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY) and name in kwargs:
                arguments[name] = kwargs.pop(name)
        if args:
            raise TypeError("too many positional arguments")
        if kwargs:
            raise TypeError(f"got an unexpected keyword argument {next(iter(kwargs))!r}")
        return BoundArguments(self, arguments)

    def __getattr__(self, name):
        return opaque(f"inspect.Signature.{name}")


_VARIADIC = {Parameter.VAR_POSITIONAL: tuple, Parameter.VAR_KEYWORD: dict}


class BoundArguments:
    def __init__(self, signature, arguments):
        self.signature = signature
        self.arguments = arguments

    def _as_call(self):
        args, kwargs, is_in_order = [], {}, True
        for name, p in self.signature.parameters.items():
            is_in_order = is_in_order and name in self.arguments and p.kind <= p.VAR_POSITIONAL
            if is_in_order:
                args += self.arguments[name] if p.kind in _VARIADIC else [self.arguments[name]]
            elif name in self.arguments:
                kwargs |= self.arguments[name] if p.kind == p.VAR_KEYWORD else {name: self.arguments[name]}
        return tuple(args), kwargs

    args = property(lambda self: self._as_call()[0])
    kwargs = property(lambda self: self._as_call()[1])

    def apply_defaults(self):
        defaults = {
            name: _VARIADIC[p.kind]() if p.kind in _VARIADIC else p.default
            for name, p in self.signature.parameters.items()
            if name in self.arguments or p.kind in _VARIADIC or p.default is not _empty
        }
        self.arguments = defaults | self.arguments


def _without_receiver(found):
    return found if found is None or (found and found[0].kind == Parameter.VAR_POSITIONAL) else found[1:]


def _parameters(value):
    if isfunction(value) and isinstance(vars(value).get("__signature__"), Signature):
        return list(value.__signature__.parameters.values())
    value = unwrap(value)
    if isfunction(value):
        return [
            _parameter(*entry) for entry in vars(value).get("_parameters") or _interpreter.parameters(value)
        ]
    if ismethod(value):
        return _without_receiver(_parameters(value.__func__))
    if isclass(value) and not _interpreter.is_foreign(value):
        found = _without_receiver(_parameters(value.__init__))
        is_ours = getattr(value.__init__, "__module__", "").startswith("torch.")
        if is_ours and hasattr(value, "_signature") and found[0].kind == Parameter.VAR_POSITIONAL:
            return [_parameter(*row) for row in value._signature()]
        return found
    if is_instance_object(value) and callable(value):
        return _left_open(value) if type(value).__name__ == "partial" else _parameters(value.__call__)
    return None


def _left_open(partial):
    """Once a parameter is given by name, those after it can only be given so too."""
    if (found := _parameters(partial.func)) is None:
        return None
    positional = [p for p in found if p.kind <= p.POSITIONAL_OR_KEYWORD][: len(partial.args)]
    left, by_name = [], False
    for p in found[len(positional) :]:
        if p.name in partial.keywords and p.kind not in _VARIADIC:
            p, by_name = p.replace(default=partial.keywords[p.name]), by_name or p.kind < p.KEYWORD_ONLY
        if by_name and p.kind == p.POSITIONAL_OR_KEYWORD:
            left.append(p.replace(kind=p.KEYWORD_ONLY))
        elif not (by_name and p.kind == p.VAR_POSITIONAL):
            left.append(p)
    return left


def signature(value, **options):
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
