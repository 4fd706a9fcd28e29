"""Importing a module that a commit takes away fails for certain. Any other missing module is opaque."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING

from shapecli.lang.errors import python_error

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter


def check_module(it: Interpreter, name: str) -> None:
    """Of a module that was not found."""
    parts = name.split(".")
    names = (".".join(parts[:end]) for end in range(1, len(parts) + 1))
    first = next((own for own in names if not it.modules.is_loaded(own)), None)
    if first and first not in sys.stdlib_module_names and _is_withheld(it, _files_of(first)):
        raise python_error("ModuleNotFoundError", f"no module named `{first}`")


def check_member(it: Interpreter, package: str, name: str) -> None:
    """Of a name that a package does not have: it was a submodule, or stood in the `__init__.py`."""
    if _is_withheld(it, (*_files_of(f"{package}.{name}"), _files_of(package)[1])):
        raise python_error("ImportError", f"cannot import `{name}` from `{package}`")


def _files_of(name: str) -> tuple[str, str]:
    stem = os.sep + name.lstrip(".").replace(".", os.sep)
    return f"{stem}.py", os.path.join(stem, "__init__.py")


def _is_withheld(it: Interpreter, endings: tuple[str, ...]) -> bool:
    it.tick(len(it.files.seen))
    sought = [
        path
        for (kind, path), answer in it.files.seen.items()
        if kind == "file" and not answer and (os.sep + path).endswith(endings)
    ]
    return any(map(it.files.is_withheld, sought))
