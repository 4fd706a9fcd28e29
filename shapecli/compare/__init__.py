"""What changed between two shape environments."""

from shapecli.compare.comparing import compare
from shapecli.compare.model import Change, Comparison, Witness, exit_status_of
from shapecli.compare.operands import compare_operands, load_sides
from shapecli.compare.project import compare_with_base
from shapecli.compare.sides import Trouble

__all__ = [
    "Change",
    "Comparison",
    "Trouble",
    "Witness",
    "compare",
    "compare_operands",
    "compare_with_base",
    "exit_status_of",
    "load_sides",
]
