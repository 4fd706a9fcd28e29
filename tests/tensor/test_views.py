import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shapecli.findings import Failure
from shapecli.tensor.layout import strides_in_order
from shapecli.tensor.views import complete_shape, reshape_strides, view_strides
from tests.tensor.support import guard_texts, mode_with, positions, tensor


@st.composite
def layouts_and_shapes(draw):
    shape = draw(st.lists(st.integers(1, 4), max_size=4))
    padded = [size + draw(st.integers(0, 1)) for size in shape]
    stride = strides_in_order(padded, draw(st.permutations(range(len(shape)))))
    stride = [step * draw(st.sampled_from([1, 1, 1, 0])) for step in stride]
    wanted, rest = [], math.prod(shape)
    while rest > 1 and len(wanted) < 4:
        wanted.append(draw(st.sampled_from([n for n in range(1, rest + 1) if rest % n == 0])))
        rest //= wanted[-1]
    return shape, stride, (*wanted, rest)


@given(layouts_and_shapes())
def test_a_view_exists_exactly_when_some_strides_reach_the_same_elements(case):
    shape, stride, wanted = case
    (mode,) = mode_with()
    places = positions(shape, stride)
    forced = [places[math.prod(wanted[dim + 1 :])] if size > 1 else 0 for dim, size in enumerate(wanted)]
    for find in (view_strides, reshape_strides):
        found = find(mode.env, tensor(mode, shape, stride).meta, wanted)
        assert (found is not None) == (positions(wanted, forced) == places)
        assert found is None or positions(wanted, found) == places


def test_trailing_sizes_of_1_get_eagers_strides():
    (mode,) = mode_with()
    assert view_strides(mode.env, tensor(mode, [4, 1], [1, 4]).meta, (1, 4, 1, 1)) == (4, 1, 4, 4)


def test_splitting_a_dimension_needs_only_divisibility():
    mode, b, s = mode_with("b", "s")
    x = tensor(mode, [b, s, 768])
    assert complete_shape(mode.env, x, [b, s // 2, 1536]) == (b, s // 2, 1536)
    assert guard_texts(mode) == ["s % 2 == 0"]


def test_a_wrong_count_shows_both_counts():
    mode, b, s = mode_with("b", "s")
    with pytest.raises(Failure, match=r"64 \* b \* s elements.*65 \* b \* s"):
        complete_shape(mode.env, tensor(mode, [b, s, 64]), [b, s, 65])


def test_a_view_that_needs_a_size_of_1_is_refused_unless_that_size_is_hinted():
    mode, a, b = mode_with("a", "b")
    assert view_strides(mode.env, tensor(mode, [a, b], [1, a]).meta, (a * b,)) is None
    mode, a, b = mode_with(a={"hint": 1}, b={"hint": 5})
    assert view_strides(mode.env, tensor(mode, [a, b], [1, a]).meta, (a * b,)) is not None
    assert guard_texts(mode) == ["a == 1"]


def test_a_copying_reshape_adds_no_guard_against_sizes_of_1():
    mode, a, b = mode_with("a", "b")
    assert reshape_strides(mode.env, tensor(mode, [a, b], [1, a]).meta, (a * b,)) is None
    assert guard_texts(mode) == []
