"""Outlines, against Python's own parser, and their life in the cache."""

import ast
import os
from pathlib import Path

import pytest

from shapecli.installed import outlining
from shapecli.installed.index import InstalledFile
from shapecli.lang.compiler.scopes import bound_names, own_statements


@pytest.mark.parametrize("name", ["argparse", "dataclasses", "enum", "os", "pathlib", "tokenize", "zipfile"])
def test_an_outline_has_the_statements_and_names_that_the_parser_finds(name):
    stem = Path(os.__file__).parent / name
    text = (stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py")).read_text(encoding="utf-8")
    tree, statements = ast.parse(text), outlining.outline_of(text).statements
    assert {n for s in statements for n in s.names} - {"*"} == {
        n for s in own_statements(tree.body) for n in bound_names(s)
    }
    extents = {
        (min(part.lineno for part in [node, *getattr(node, "decorator_list", [])]), node.end_lineno)
        for node in own_statements(tree.body)
        if isinstance(node, ast.stmt)
    }
    assert {(s.first, s.last) for s in statements if s.kind != "test"} <= extents


def test_an_outline_is_made_once_for_each_state_of_a_file(tmp_path, monkeypatch):
    monkeypatch.setenv("SHAPECLI_CACHE_DIR", str(tmp_path / "cache"))
    made, make = [], outlining.outline_of
    monkeypatch.setattr(outlining, "outline_of", lambda text: made.append(text) or make(text))
    path = tmp_path / "module.py"
    path.write_text("a = 1\n")
    assert [list(InstalledFile(str(path), "first").binders) for _ in range(2)] == [["a"], ["a"]]
    path.write_text("b = 1\n")
    assert list(InstalledFile(str(path), "second").binders) == ["b"]
    assert len(made) == 2
    [entry] = (tmp_path / "cache").glob("index-*")
    entry.write_bytes(entry.read_bytes()[:-5])
    assert list(InstalledFile(str(path), "second").binders) == ["b"]
