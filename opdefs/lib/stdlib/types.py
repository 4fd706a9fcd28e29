"""`SimpleNamespace`, and the types of functions and modules."""

import _interpreter

FunctionType = LambdaType = _interpreter.FunctionType
BuiltinFunctionType = BuiltinMethodType = _interpreter.BuiltinFunctionType
MethodType = _interpreter.MethodType
ModuleType = _interpreter.ModuleType
GeneratorType = _interpreter.IteratorType
NoneType = type(None)
EllipsisType = type(...)


def MappingProxyType(mapping):
    return mapping


class SimpleNamespace:
    def __init__(self, /, **fields):
        vars(self).update(fields)

    def __eq__(self, other):
        return vars(self) == vars(other) if isinstance(other, SimpleNamespace) else NotImplemented

    def __repr__(self):
        title = "namespace" if type(self) is SimpleNamespace else type(self).__name__
        return f"{title}({', '.join([f'{name}={value!r}' for name, value in vars(self).items()])})"
