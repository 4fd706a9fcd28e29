"""The rules in force, read whole, and choosing among them by name, family or file."""

from __future__ import annotations

import os
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache, cached_property
from typing import NamedTuple

from shapecli import codes
from shapecli.files import Files
from shapecli.findings import Failure, did_you_mean
from shapecli.ops import Registry
from shapecli.ops.definitions.builtin import OPDEFS, builtin_paths, is_builtin
from shapecli.ops.definitions.entries import Entry, Op, overloads_of
from shapecli.ops.definitions.opfile import OpFile, read_op_file
from shapecli.program.loader.opfiles import load_op_files
from shapecli.program.loader.settings import settings_for

_LONG_PREFIXES = {"torch.ops.": "", "torch.nn.functional.": "F.", "torch.Tensor.": "Tensor."}


class Rule(NamedTuple):
    entry: Entry
    overloads: list[Op]

    @property
    def path(self) -> str:
        return self.entry.span.source.path

    @property
    def family(self) -> str:
        """A built-in rule's path within the library, or a user's file name; both without the suffix."""
        path = (
            os.path.relpath(self.path, OPDEFS) if is_builtin(self.entry.span) else os.path.basename(self.path)
        )
        return os.path.splitext(path)[0].replace(os.sep, "/")

    @property
    def python_names(self) -> list[str]:
        return list(dict.fromkeys(name for op in self.overloads for name in op.python))

    @property
    def spellings(self) -> set[str]:
        """`sum`, `aten.sum`, `aten.sum.default`, `torch.sum`, `reductions`, `reductions/totals` and so on."""
        names = {self.family, self.family.partition("/")[0], *self.python_names}
        for op in self.overloads:
            dotted = op.schema.name.replace("::", ".")
            qualified = (dotted, f"{dotted}.{op.schema.overload or 'default'}")
            names.update(qualified, (name.partition(".")[2] for name in qualified))
        return names | {name.rpartition(".")[2] for name in self.python_names}


@cache
def builtin_file(path: str) -> OpFile:
    return read_op_file(Files().read_source(path), validate=False)


def _rules_in(files: Sequence[OpFile]) -> list[Rule]:
    return [Rule(entry, overloads_of(entry)) for file in files for entry in file.entries]


def _is_path(operand: str) -> bool:
    """A bare word is a name, even if a folder is called so; `./word` is the folder."""
    looks_like_path = os.sep in operand or "/" in operand or operand in (os.curdir, os.pardir)
    return operand.endswith((".yaml", ".yml")) or (looks_like_path and os.path.exists(operand))


def _builtin_paths_at(path: str) -> list[str]:
    prefix = os.path.join(os.path.realpath(path), "")
    inside = prefix.startswith(os.path.join(os.path.realpath(OPDEFS), ""))
    return [own for own in builtin_paths() if inside and (os.path.realpath(own) + os.sep).startswith(prefix)]


class Catalog:
    """`operands` are op files, folders of them, families, and names that may have wildcards."""

    def __init__(self, operands: Sequence[str] = (), opdefs: Sequence[str] = ()) -> None:
        files = Files()
        settings = settings_for("", files)
        self._operands = operands
        self._layers = [load_op_files(path, files, settings.opdefs_span) for path in settings.opdefs]
        self._layers += [load_op_files(path, files) for path in opdefs]
        self._named_files: dict[str, list[OpFile]] = {}
        for path in filter(_is_path, operands):
            self._named_files[path] = [builtin_file(own) for own in _builtin_paths_at(path)]
            if not self._named_files[path]:
                self._named_files[path] = load_op_files(path, files)
                self._layers.append(self._named_files[path])
        self.registry = Registry(self._layers)

    @cached_property
    def _in_force(self) -> list[Rule]:
        layers = [[builtin_file(path) for path in builtin_paths()], *self._layers]
        rules = [rule for layer in layers for rule in _rules_in(layer)]
        winners = {op.schema.full_name: op for rule in rules for op in rule.overloads}
        kept = [
            rule._replace(overloads=[op for op in rule.overloads if winners[op.schema.full_name] is op])
            for rule in rules
        ]
        return [rule for rule in kept if rule.overloads]

    def chosen(self) -> list[Rule]:
        """The rules that the operands name; with no operands, all."""
        if not self._operands:
            return self._in_force
        found = (rule for operand in self._operands for rule in self._named_by(operand))
        return list({id(rule.entry): rule for rule in found}.values())

    def _named_by(self, operand: str) -> list[Rule]:
        if operand in self._named_files:
            return _rules_in(self._named_files[operand])
        pattern = operand.replace("::", ".").rstrip("/")
        for long, short in _LONG_PREFIXES.items():
            pattern = pattern.replace(long, short)
        found = [
            rule for rule in self._in_force if any(fnmatchcase(name, pattern) for name in rule.spellings)
        ]
        if found:
            return found
        if os.path.exists(operand):
            fix = f"for the op files there, write `{os.path.join(os.curdir, operand)}`"
        else:
            known = sorted({name for rule in self._in_force for name in rule.spellings})
            fix = did_you_mean(pattern, known) or "`shapecli ops list` shows them; `--opdefs` adds your own"
        raise Failure(codes.UNKNOWN_OP, f"no op or family is called `{operand}`", fix=fix)
