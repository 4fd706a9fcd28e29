"""YAML as a tree of text with positions."""

from __future__ import annotations

from shapecli import codes
from shapecli.source import Source
from shapecli.yamltree.nodes import Mapping, Node, Scalar, Sequence
from shapecli.yamltree.simple import read_simple

__all__ = ["Mapping", "Node", "Scalar", "Sequence", "parse_yaml"]


def parse_yaml(source: Source, code: codes.FindingCode = codes.INVALID_PROGRAM) -> Node:
    """The file's one document. Faults are raised as `code`, and excess as `limit`."""
    if (tree := read_simple(source)) is not None:
        return tree
    from shapecli.yamltree.general import read_any

    return read_any(source, code)
