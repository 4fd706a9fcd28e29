"""The parameters that got no gradient."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from shapecli.lang import Instance
from shapecli.ops.modules import is_module, named_modules
from shapecli.symbolic import Cond, negate
from shapecli.tensor import FakeTensor
from shapecli.tensor.variable import Variable


def unreached(
    scope: dict[str, Any], called: Iterable[Instance], reached: Mapping[Variable, Cond]
) -> dict[str, Cond]:
    """When each gets none, for the modules that the body names or calls.

    A parameter goes by its path from the largest module that has it.
    """
    roots = [(name, value) for name, value in scope.items() if is_module(value)]
    roots += [(module.cls.name, module) for module in called]
    listings = sorted((list(_parameters(module, name)) for name, module in roots), key=len, reverse=True)
    names: dict[FakeTensor, str] = {}
    for listing in listings:
        for name, parameter in listing:
            names.setdefault(parameter, name)
    trained = {name: tensor.own_variable() for tensor, name in names.items() if tensor.requires_grad}
    missed = {name: negate(reached.get(variable, False)) for name, variable in trained.items()}
    return {name: when for name, when in missed.items() if when is not False}


def _parameters(root: Instance, name: str) -> Iterator[tuple[str, FakeTensor]]:
    for path, module in sorted(named_modules(root, name), key=lambda entry: _in_order(entry[0])):
        table = module.attrs.get("_parameters")
        for own, parameter in table.items() if type(table) is dict else ():
            if type(parameter) is FakeTensor:
                yield f"{path}.{own}", parameter


def _in_order(path: str) -> list[tuple[int, str]]:
    """So that `layers.2` comes before `layers.10`."""
    return [(len(part) * part.isdigit(), part) for part in path.split(".")]
