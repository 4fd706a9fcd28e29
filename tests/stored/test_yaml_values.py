"""A small YAML file cannot stand for endless work."""

import pytest

from shapecli.stored.faults import Malformed, Unreadable
from shapecli.stored.yaml_values import Dialect, yaml_documents

DOUBLING = "a0: &a0 {x: 1}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(40))


def read(text, dialect="safe"):
    return yaml_documents(text, Dialect(dialect, str), lambda count: None)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (DOUBLING, "more than"),
        ("&a [*a]", "contains itself"),
        ("[" * 100, "nests"),
        ("1:" * 900 + "1", "large"),
    ],
)
def test_what_is_too_much(text, cause):
    with pytest.raises(Unreadable, match=cause):
        read(text)


def test_a_repeated_key_is_an_error_only_to_omegaconf():
    assert read("a: 1\na: 2") == [{"a": 2}]
    with pytest.raises(Malformed, match="given twice") as raised:
        read("a: 1\na: 2", "omegaconf")
    assert raised.value.line == 2
