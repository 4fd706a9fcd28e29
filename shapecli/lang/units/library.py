"""Where shapecli's own modules are: the library, the stand-ins, and what Python's own source may add."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import lru_cache

from shapecli.lang.builtin.tables import BUILTINS
from shapecli.lang.values import Value

# Only our own code sees these, so a project may have modules of the same names.
PRIVATE_MODULES = (
    "_files",
    "_frames",
    "_function_parts",
    "_gpu_packages",
    "_interpreter",
    "_numerics",
    "_parsers",
    "_pretrained",
    "_profiles",
    "_reporting",
    "_streams",
    "_typing_checks",
    "_variables",
)
# The standard modules that only compute. They are interpreted from the running Python's source, as installed
# packages are: whole, or for the names that a stand-in lacks.
PURE_MODULES = frozenset({
    "_collections_abc", "abc", "bisect", "collections.abc", "colorsys", "contextlib", "copyreg", "difflib",
    "fnmatch", "functools", "genericpath", "graphlib", "heapq", "keyword", "operator", "posixpath",
    "reprlib", "string", "textwrap", "urllib", "urllib.parse",
})  # fmt: skip
# Packages of GPU kernels, each with the part of it that is compiled. That part has a stand-in even where the
# package is installed. The rest has one only where it is not.
GPU_PACKAGES = {
    "flash_attn": "flash_attn.flash_attn_interface",
    "xformers": "xformers.ops",
    "triton": "triton",
}
# A project's file hides any other stand-in, as in Python. These are ours whatever the project holds: the
# library is written with them, and a file of such a name is most often a part of a package.
NEVER_HIDDEN = frozenset({
    "__future__", "abc", "argparse", "bisect", "builtins", "collections", "contextlib", "copy", "dataclasses",
    "enum", "functools", "importlib", "inspect", "itertools", "keyword", "logging", "math", "numbers",
    "numpy", "operator", "os", "packaging", "random", "re", "string", "sys", "types", "typing",
    "typing_extensions", "warnings", "weakref", *PRIVATE_MODULES,
})  # fmt: skip
# Stand-ins that read files. Each gives way to a stub within it.
FILE_READERS = frozenset({"glob", "hydra", "omegaconf", "pathlib", "safetensors", "tomli", "tomllib", "yaml"})


def native_members(name: str) -> Mapping[str, Value] | None:
    if name == "math":
        from shapecli.lang.native import mathematics

        return mathematics.MEMBERS
    if name == "copy":
        from shapecli.lang.native import copying

        return copying.MEMBERS
    if name == "json":
        from shapecli.lang.native import json_text

        return json_text.MEMBERS
    if name == "ast":
        from shapecli.lang.native import literals

        return literals.MEMBERS
    if name == "_interpreter":
        from shapecli.lang.native import primitives

        return primitives.MEMBERS
    if name == "_files":
        from shapecli.lang.native import file_primitives

        return file_primitives.MEMBERS
    if name == "_reporting":
        from shapecli.lang.native import reporting

        return reporting.MEMBERS
    if name == "_numerics":
        from shapecli.lang.native import numerics

        return numerics.MEMBERS
    return BUILTINS if name == "builtins" else None


@lru_cache(maxsize=1024)
def locate(library: str, name: str) -> tuple[str, str] | None:
    """The file of a module, and its kind."""
    parts = name.split(".")
    if parts[0] == "stdlib" or not all(part.isidentifier() for part in parts):
        return None
    partial = os.path.join(library, "_gpu_packages" if parts[0] in GPU_PACKAGES else "stdlib")
    for folder, kind in ((library, "library"), (partial, "stdlib")):
        stem = os.path.join(folder, *parts)
        for path in (stem + ".py", os.path.join(stem, "__init__.py")):
            if os.path.isfile(path):
                return path, kind
    return None
