"""The calls of modules as a tree, with each run of like layers folded into a line."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from shapecli.program.report.data import ModuleCall
from shapecli.render.terminal import Piece

_SHORTEST_FOLD = 3


class _Node(NamedTuple):
    name: str  # the path from the module that called it
    kind: str
    output: str
    parameters: str
    cost: tuple[str, ...]
    peak: int  # layers that are alike need not have the same
    children: list[_Node]


def module_rows(calls: Sequence[ModuleCall]) -> list[list[Piece]]:
    headings = ["", "class", "output", "parameters"]
    if calls[0].cost:
        headings += ["FLOPs", "saved" if calls[0].cost.saved_bytes else "", "peak"]
    return [[(heading, "dim") for heading in headings], *_rows(_tree(calls), "")]


def _tree(calls: Sequence[ModuleCall]) -> list[_Node]:
    roots: list[_Node] = []
    callers = [("", roots)]
    for call in calls:
        del callers[call.depth + 1 :]
        prefix, siblings = callers[-1]
        name = call.path.removeprefix(prefix) or ("(unnamed)" if call.depth else "(model)")
        count = f"{call.parameters:,}" if isinstance(call.parameters, int) else call.parameters
        siblings.append(
            _Node(name, call.kind, str(call.output), count if call.parameters else "", *_cost(call), [])
        )
        callers.append((f"{call.path}.", siblings[-1].children))
    return roots


def _cost(call: ModuleCall) -> tuple[tuple[str, ...], int]:
    if call.cost is None:
        return (), 0
    from shapecli.cost.units import show_figure

    values = call.cost.at_hints or {}

    def shown(figure: str) -> str:
        value = values[figure]
        if value is None:
            return "by the data"
        return show_figure(figure, value) if value else ""

    return tuple(map(shown, ("flops", "saved_bytes", "peak_bytes"))), values["peak_bytes"] or 0


def _likeness(node: _Node) -> object:
    inner = [(child.name, _likeness(child)) for child in node.children]
    return re.sub(r"\d+$", "", node.name), node.kind, node.output, node.parameters, node.cost[:2], inner


def _rows(nodes: list[_Node], indent: str) -> Iterator[list[Piece]]:
    for _, group in groupby(nodes, key=_likeness):
        alike = list(group)
        is_folded = len(alike) >= _SHORTEST_FOLD
        for node in alike[:1] if is_folded else alike:
            yield [indent + node.name, (node.kind, "dim"), (node.output, "cyan"), node.parameters, *node.cost]
            yield from _rows(node.children, indent + "  ")
        if is_folded:
            row: list[Piece] = [
                (f"{indent}... {alike[-1].name}", "dim"),
                (f"{len(alike) - 1} more alike", "dim"),
            ]
            highest = max(alike[1:], key=lambda node: node.peak)
            yield [*row, "", "", "", "", highest.cost[-1]] if highest.cost else row
