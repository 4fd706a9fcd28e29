"""Symbolic sizes, conditions on them, and the environment that decides and guards them."""

from shapecli.symbolic.algebra.division import ceil_div
from shapecli.symbolic.algebra.extrema import size_max, size_min
from shapecli.symbolic.algebra.factors import exact_quotient
from shapecli.symbolic.algebra.polynomials import product, total
from shapecli.symbolic.choices import Checkpoint
from shapecli.symbolic.env import DataDependent, ShapeEnv
from shapecli.symbolic.guards.narrowings import Narrowing, SymbolInfo
from shapecli.symbolic.guards.records import Guard, Origin
from shapecli.symbolic.regions import Region
from shapecli.symbolic.terms.conditions import Cond, SymBool, both, either, eq, ge, gt, le, lt, ne, negate
from shapecli.symbolic.terms.evaluation import evaluate, holds, substitute
from shapecli.symbolic.terms.floats import (
    SymFloat,
    float_binary,
    float_compare,
    float_function,
    float_to_int,
    unknown_float,
)
from shapecli.symbolic.terms.parser import parse_condition, parse_size
from shapecli.symbolic.terms.sizes import Size, SymInt, free_symbols, symbol, symbol_name

__all__ = [
    "Checkpoint",
    "Cond",
    "DataDependent",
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
