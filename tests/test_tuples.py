"""The light `NamedTuple` behaves as that of `typing`."""

from __future__ import annotations

import copy

import pytest

from shapecli.tuples import NamedTuple


class Interval(NamedTuple):
    """From one number to another."""

    low: int
    high: int = 9

    @property
    def width(self):
        return self.high - self.low


def test_it_has_its_fields_defaults_and_methods():
    made = Interval(2)
    assert (made, made.width, made._replace(low=4).width) == ((2, 9), 7, 5)
    assert (repr(copy.deepcopy(made)), Interval.__module__) == ("Interval(low=2, high=9)", __name__)


def test_classes_of_one_length_keep_their_own_names_and_defaults():
    class Pair(NamedTuple):
        left: int = 0
        right: int = 1

    assert (Pair(right=5)._asdict(), Interval(high=3, low=1)) == ({"left": 0, "right": 5}, (1, 3))
    assert (Pair._make([1, 2]).right, hasattr(Pair(), "__dict__")) == (2, False)
    with pytest.raises(TypeError, match=r"Interval.*'low'"):
        Interval()
    with pytest.raises(ValueError, match="low"):
        Pair()._replace(low=1)


def test_defaults_come_last():
    with pytest.raises(TypeError, match="must come last"):

        class Wrong(NamedTuple):
            first: int = 0
            second: int
