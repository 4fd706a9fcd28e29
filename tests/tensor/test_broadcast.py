import pytest

from shapecli.findings import Failure
from shapecli.tensor.broadcast import broadcast_shapes, expanded_strides
from tests.tensor.support import guard_texts, mode_with, tensor


def test_ones_stretch_without_a_guard():
    mode, a, b = mode_with("a", "b")
    assert broadcast_shapes(mode.env, [[a, 1], [b], []]) == (a, b)
    assert guard_texts(mode) == []


def test_two_symbols_must_be_equal():
    mode, a, b = mode_with("a", "b")
    broadcast_shapes(mode.env, [[a], [b]])
    assert guard_texts(mode) == ["a == b"]


def test_a_symbol_hinted_to_be_1_stretches():
    mode, a, b = mode_with(a={"hint": 1}, b={"hint": 7})
    assert broadcast_shapes(mode.env, [[a], [b]]) == (b,)
    (guard,) = mode.env.guards()
    assert "a == 1" in guard.text


def test_a_mismatch_names_the_dimension_and_both_sizes():
    (mode,) = mode_with()
    with pytest.raises(Failure, match="dimension -2 is 3 in one and 4 in the other"):
        broadcast_shapes(mode.env, [[3, 5], [2, 4, 5]])


def test_stretched_dimensions_have_stride_0():
    mode, a, b = mode_with("a", "b")
    assert expanded_strides(mode.env, tensor(mode, [a, 1]).meta, [2, a, b]) == (0, 1, 0)
