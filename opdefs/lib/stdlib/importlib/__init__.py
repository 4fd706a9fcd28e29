"""Importing by name, which finds what an `import` statement would."""

import _interpreter


def import_module(name, package=None):
    if _interpreter.is_opaque(name):
        return name
    rest = name.lstrip(".")
    if rest != name:
        base = package.rsplit(".", len(name) - len(rest) - 1)[0]
        name = f"{base}.{rest}" if rest else base
    return _interpreter.import_module(name, _interpreter.in_dependency())
