"""Stubs, from a program, the settings or the command line."""

from __future__ import annotations

import ast
from collections.abc import Mapping

from shapecli import codes
from shapecli.findings import Failure
from shapecli.lang import parse
from shapecli.lang.stubs import hole_in
from shapecli.program.loader.sections import entries_of
from shapecli.source import Snippet, Source, Span
from shapecli.yamltree import Node
from shapecli.yamltree.fields import as_scalar


def read_stubs(node: Node | None) -> dict[str, Snippet]:
    """Those of a program, which are parsed when they are used."""
    stubs = {}
    for key, value in entries_of(node, "`stubs`"):
        stubs[key.text] = as_scalar(value, f"the stub of `{key.text}`").snippet()
        _check_name_and_hole(key.text, stubs[key.text].text, key.span)
    return stubs


def stubs_of_options(texts: Mapping[str, str]) -> dict[str, Snippet]:
    stubs = {}
    for name, text in texts.items():
        line = f"--stub {name}={' '.join(text.splitlines())}"
        stubs[name] = stub_at(name, text, Span(Source("<command line>", line), 1, 8, 1, len(line) + 1))
    return stubs


def stub_at(name: str, text: str, span: Span) -> Snippet:
    """A stub whose text has no positions of its own."""
    _check_name_and_hole(name, text, span)
    snippet = Snippet(span.source, text.strip(), anchor=span)
    match parse(snippet):
        case [ast.Expr()]:
            return snippet
    raise Failure(codes.INVALID_PROGRAM, f"the stub of `{name}` must be one Python expression", span)


def _check_name_and_hole(name: str, text: str, span: Span) -> None:
    if not all(part.isidentifier() for part in name.split(".")):
        raise Failure(codes.INVALID_PROGRAM, f"`{name}` is not a dotted Python name", span)
    if hole := hole_in(text):
        message = f"the stub of `{name}` still has its hole, {hole}"
        raise Failure(codes.INVALID_PROGRAM, message, span, fix=f"replace {hole} with a Python expression")
