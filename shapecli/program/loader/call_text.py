"""The text of a program that builds one model and calls it."""

from __future__ import annotations

import json
import keyword
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from shapecli.program.model import DEFAULTS, Options
from shapecli.source import Source

COMMAND_LINE = "<command line>"


class CallText(NamedTuple):
    folders: Sequence[str]  # from the working folder
    imports: Sequence[str]  # statements
    expression: str  # what is called
    names: frozenset[str] = frozenset()  # that are in use, such as those that the imports bind
    inputs: Mapping[str, str] = {}  # each tensor as YAML
    arguments: Sequence[str] | None = ()  # as Python; None to build the model and not call it
    symbols: Mapping[str, str] = {}  # their entries as YAML
    has_output: bool = True

    @property
    def taken(self) -> set[str]:
        return {*self.names, *self.inputs, *self.symbols}

    @property
    def model(self) -> str:
        return unused("model", self.taken)

    @property
    def output(self) -> str:
        return unused("out", self.taken)

    def as_python(self) -> str:
        return f"{self.expression}({', '.join(self.arguments or ())})"

    def source(self, path: str = COMMAND_LINE, options: Options = DEFAULTS) -> Source:
        """The program as the file `path` must say it, with `options` written into it."""

        def listed(paths: Iterable[str]) -> str:
            start = os.path.realpath(os.path.dirname(path))
            shown = (
                os.path.relpath(os.path.realpath(p), start) if path != COMMAND_LINE else p for p in paths
            )
            return f"[{', '.join(json.dumps(p.replace(os.sep, '/'), ensure_ascii=False) for p in shown)}]"

        lines = [f"path: {listed(self.folders)}"]
        lines += [f"opdefs: {listed(options.opdefs)}"] if options.opdefs else []
        lines += [f"target: {options.target}"] if options.target else []
        lines += ["grad: true"] if options.grad else []
        stubs = {name: json.dumps(text, ensure_ascii=False) for name, text in (options.stubs or {}).items()}
        symbols = {**self.symbols, **(options.sizes or {})}
        for title, entries in (("stubs", stubs), ("symbols", symbols), ("inputs", self.inputs)):
            lines += [f"{title}:", *(f"  {key}: {text}" for key, text in entries.items())] if entries else []
        body, output = [*self.imports, f"{self.model} = {self.expression}"], self.output
        if self.arguments is not None:
            body.append(f"{output} = {self.model}({', '.join(self.arguments)})")
        lines += ["body: |", *(f"  {line}" for line in "\n".join(body).split("\n"))]
        lines.append(f"outputs: [{output if self.has_output and self.arguments is not None else ''}]")
        return Source(path, "\n".join(lines) + "\n")


def import_lines(module: str, names: Sequence[str]) -> list[str]:
    if all(map(is_name, module.split("."))):
        return [f"from {module} import {', '.join(names)}"] if names else []
    return ["import importlib", *(f"{name} = importlib.import_module({module!r}).{name}" for name in names)]


def is_name(text: str) -> bool:
    return text.isidentifier() and not keyword.iskeyword(text)


def unused(stem: str, taken: set[str]) -> str:
    """A name that is not yet taken, and from now on is."""
    name, number = stem, 1
    while name in taken:
        number += 1
        name = f"{stem}{number}"
    taken.add(name)
    return name
