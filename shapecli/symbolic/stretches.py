"""What a piece of a run added to an environment, once it has been taken out again."""

from __future__ import annotations

from typing import Any

from shapecli.symbolic.choices import Choice
from shapecli.symbolic.guards.narrowings import SymbolInfo
from shapecli.symbolic.guards.records import Record
from shapecli.symbolic.solver.intervals import Interval
from shapecli.symbolic.terms.conditions import SymBool
from shapecli.tuples import NamedTuple


class Declaration(NamedTuple):
    info: SymbolInfo
    span: Interval
    bounds: list[SymBool] | None
    is_random: bool


class HintsState(NamedTuple):
    values: dict[str, int]
    written: dict[str, int]
    is_sample: bool  # they meet every fact


class Stretch(NamedTuple):
    facts: list[tuple[Any, Any, Any]]  # for `Facts.redo`
    lessons: list[bool]
    records: list[Record]
    choices: list[Choice]
    symbols: dict[str, Declaration]
