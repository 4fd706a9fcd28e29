"""Symbolic sizes, conditions on them, and the environment that decides and guards them."""

# isort: off
from shapecli.symbolic.sizes import Size, SymInt, free_symbols, product, symbol, symbol_name, total

# isort: on
from shapecli.symbolic.conditions import Cond, SymBool, both, either, eq, ge, gt, le, lt, ne, negate
from shapecli.symbolic.division import ceil_div
from shapecli.symbolic.env import Checkpoint, DataDependent, ShapeEnv
from shapecli.symbolic.evaluation import evaluate, holds, substitute
from shapecli.symbolic.explaining import Explanation
from shapecli.symbolic.extrema import size_max, size_min
from shapecli.symbolic.factoring import exact_quotient
from shapecli.symbolic.floats import (
    SymFloat,
    float_binary,
    float_compare,
    float_function,
    float_to_int,
    unknown_float,
)
from shapecli.symbolic.guards import Guard, Origin
from shapecli.symbolic.narrowing import Narrowing, SymbolInfo
from shapecli.symbolic.parsing import parse_condition, parse_size
from shapecli.symbolic.regions import Region

__all__ = [
    "Checkpoint",
    "Cond",
    "DataDependent",
    "Explanation",
    "Guard",
    "Narrowing",
    "Origin",
    "Region",
    "ShapeEnv",
    "Size",
    "SymBool",
    "SymFloat",
    "SymInt",
    "SymbolInfo",
    "both",
    "ceil_div",
    "either",
    "eq",
    "evaluate",
    "exact_quotient",
    "float_binary",
    "float_compare",
    "float_function",
    "float_to_int",
    "free_symbols",
    "ge",
    "gt",
    "holds",
    "le",
    "lt",
    "ne",
    "negate",
    "parse_condition",
    "parse_size",
    "product",
    "size_max",
    "size_min",
    "substitute",
    "symbol",
    "symbol_name",
    "total",
    "unknown_float",
]
