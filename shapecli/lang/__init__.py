"""Python, interpreted and never executed: the language of program bodies, op rules and model files."""

from shapecli.lang.errors import Abandon, Raised, python_error
from shapecli.lang.host import Host
from shapecli.lang.interpreter import Interpreter
from shapecli.lang.parsing import parse
from shapecli.lang.values import (
    MISSING,
    UNKNOWN,
    Class,
    Function,
    Instance,
    Iterator,
    Method,
    Module,
    Native,
    Opaque,
    Unknown,
    Value,
    fields_of,
    is_foreign,
    is_function,
    plain,
)

__all__ = [
    "MISSING", "UNKNOWN", "Abandon", "Class", "Function", "Host", "Instance", "Interpreter", "Iterator",
    "Method", "Module", "Native", "Opaque", "Raised", "Unknown", "Value", "fields_of", "is_foreign",
    "is_function", "parse", "plain", "python_error",
]  # fmt: skip
