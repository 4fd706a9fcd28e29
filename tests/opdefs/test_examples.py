"""Every built-in rule does what its examples say."""

import os

import pytest

from shapecli.files import Files
from shapecli.ops import Registry
from shapecli.ops.definitions.builtin import OPDEFS, builtin_paths
from shapecli.ops.definitions.layers import LoadedLayer
from shapecli.ops.definitions.opfile import read_op_file
from shapecli.optools import check_example
from shapecli.optools.catalog import builtin_file


@pytest.mark.parametrize("path", builtin_paths(), ids=lambda path: os.path.relpath(path, OPDEFS))
def test_examples(path):
    entries, registry = read_op_file(Files().read_source(path)).entries, Registry()
    failures = [
        f"{finding.span}: {example.text}\n    {finding.message}"
        for entry in entries
        for example in entry.examples
        if (finding := check_example(example, registry))
    ]
    assert not failures, "\n".join(failures)


def test_every_entry_has_examples():
    entries = [entry for path in builtin_paths() for entry in builtin_file(path).entries]
    assert [f"{entry.span}: {entry.schemas[0]}" for entry in entries if not entry.examples] == []


def test_nothing_is_defined_twice():
    layer = LoadedLayer([builtin_file(path) for path in builtin_paths()])
    assert set(layer.names()) == Registry().names()
