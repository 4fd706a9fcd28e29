"""Tools for op rules: finding them, running their examples, and holding them against PyTorch."""

from shapecli.optools.catalog import Catalog, Rule
from shapecli.optools.checking import check_example

__all__ = ["Catalog", "Rule", "check_example"]
