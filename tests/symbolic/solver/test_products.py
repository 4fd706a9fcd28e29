import itertools

from hypothesis import given, settings
from hypothesis import strategies as st

from shapecli.symbolic import SymInt, holds, symbol
from shapecli.symbolic.solver.facts import Declarations, Facts
from shapecli.symbolic.solver.products import factor_by_factor

# A side after a convolution, and how it is cut into windows.
sides = st.tuples(st.integers(-3, 3), st.integers(1, 3), st.integers(2, 4), st.integers(0, 3))


def difference(first, second, scale, a, b):
    whole, tiled = scale, 1
    for x, (shift, stride, window, padding) in ((a, first), (b, second)):
        length = (x + shift) // stride
        whole, tiled = whole * length, tiled * window * ((length + padding) // window)
    return whole - tiled


def split(size, low):
    declared = Declarations()
    for name in "ab":
        declared.add(name, (low, float("inf")))
    return factor_by_factor(Facts(declared), size) if isinstance(size, SymInt) else None


@settings(max_examples=300)
@given(sides, sides, st.sampled_from([1, 1, 1, 2]), st.sampled_from([-4, 0, 3]))
def test_the_pairs_are_equal_just_where_the_products_are(first, second, scale, low):
    pairs = split(difference(first, second, scale, symbol("a"), symbol("b")), low)
    for a, b in itertools.product(range(low, 16), repeat=2) if pairs is not None else ():
        assert holds(pairs, {"a": a, "b": b}) == (difference(first, second, scale, a, b) == 0)


def test_factors_are_paired_only_if_one_side_is_the_smaller_in_each():
    a, b, down, up = symbol("a"), symbol("b"), (-1, 2, 3, 0), (-1, 2, 3, 2)
    assert split(difference(down, down, 1, a, b), 3) is not None
    assert split(difference(up, up, 1, a, b), 3) is not None
    assert split(difference(down, up, 1, a, b), 3) is None
