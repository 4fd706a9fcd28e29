"""`SimpleNamespace`, and the types of functions and modules."""

import _interpreter

FunctionType = LambdaType = _interpreter.FunctionType
BuiltinFunctionType = BuiltinMethodType = _interpreter.BuiltinFunctionType
MethodType = _interpreter.MethodType
GeneratorType = _interpreter.IteratorType
NoneType = type(None)
EllipsisType = type(...)


class UnionType:
    pass


class GenericAlias:
    def __new__(cls, origin, args):
        return origin


def __getattr__(name):
    if name != "FrameType":
        raise AttributeError(name)
    return _interpreter.import_module("_frames").Frame


def MappingProxyType(mapping):
    return mapping


class _CountsImportedModules(type):
    def __instancecheck__(cls, value):
        return (cls is ModuleType and type(value) is _interpreter.ModuleType) or issubclass(type(value), cls)


class ModuleType(metaclass=_CountsImportedModules):
    def __init__(self, name, doc=None):
        self.__name__, self.__doc__ = name, doc


class SimpleNamespace:
    def __init__(self, /, **fields):
        vars(self).update(fields)

    def __eq__(self, other):
        return vars(self) == vars(other) if isinstance(other, SimpleNamespace) else NotImplemented

    def __repr__(self):
        title = "namespace" if type(self) is SimpleNamespace else type(self).__name__
        return f"{title}({', '.join([f'{name}={value!r}' for name, value in vars(self).items()])})"
