"""The parameters that got no gradient."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Sequence
from functools import reduce
from operator import and_, or_
from typing import Any

from shapecli.autograd.graph import Edge, Either, Leaf, Node, reachable
from shapecli.lang import Instance
from shapecli.ops.modules import is_module, named_modules
from shapecli.tensor import FakeTensor
from shapecli.tensor.variable import Variable


def unreached(scope: dict[str, Any], called: Iterable[Instance], reached: Container[Variable]) -> list[str]:
    """Of the modules that the body names or calls. Each goes by its path from the largest that has it."""
    roots = [(name, value) for name, value in scope.items() if is_module(value)]
    roots += [(module.cls.name, module) for module in called]
    listings = sorted((list(_parameters(module, name)) for name, module in roots), key=len, reverse=True)
    names: dict[FakeTensor, str] = {}
    for listing in listings:
        for name, parameter in listing:
            names.setdefault(parameter, name)
    return [name for tensor, name in names.items() if tensor.requires_grad and tensor.variable not in reached]


def on_every_path(roots: Sequence[tuple[Edge, Any]], reached: Iterable[Variable]) -> Iterable[Variable]:
    """Those of the leaves that the roots lead to, whichever arms were taken."""
    edges = [edge for edge, _ in roots]
    nodes = reachable(edges)
    if not any(type(node) is Either for node in nodes):
        return reached
    bits = {variable: 1 << number for number, variable in enumerate(reached)}
    below: dict[Node, int] = {}
    for node in reversed(nodes):
        parts = [below[edge[0]] if edge else 0 for edge in node.edges]
        own = bits.get(node.tensor.own_variable(), 0) if isinstance(node, Leaf) else 0
        below[node] = reduce(and_, parts) if type(node) is Either else reduce(or_, parts, own)
    missed = reduce(or_, below.values()) & ~reduce(or_, [below[node] for node, _ in edges])
    return [variable for variable, bit in bits.items() if not bit & missed]


def _parameters(root: Instance, name: str) -> Iterator[tuple[str, FakeTensor]]:
    for path, module in sorted(named_modules(root, name), key=lambda entry: _in_order(entry[0])):
        table = module.attrs.get("_parameters")
        for own, parameter in table.items() if type(table) is dict else ():
            if type(parameter) is FakeTensor:
                yield f"{path}.{own}", parameter


def _in_order(path: str) -> list[tuple[int, str]]:
    """So that `layers.2` comes before `layers.10`."""
    return [(len(part) * part.isdigit(), part) for part in path.split(".")]
