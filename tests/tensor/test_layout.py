import pytest

from shapecli.tensor.devices import CHANNELS_LAST, CONTIGUOUS
from shapecli.tensor.layout import contiguity, overlap, self_overlap, strides_for, suggested_format
from shapecli.tensor.propagation import elementwise_strides, preserved_strides
from tests.tensor.support import guard_texts, mode_with, tensor


@pytest.mark.parametrize("format", [CONTIGUOUS, CHANNELS_LAST])
def test_formats_are_recognised_and_inherited_without_guards(format):
    mode, *shape = mode_with("n", "c", "h", "w")
    x, bias = tensor(mode, shape, strides_for(tuple(shape), format)), tensor(mode, [shape[1], 1, 1])
    assert suggested_format(mode.env, x.meta) is format
    assert elementwise_strides(mode.env, x.shape, [x.meta, bias.meta]) == x.stride
    assert guard_texts(mode) == []


def test_the_first_operand_decides_the_order():
    mode, a, b = mode_with("a", "b")
    rows, columns = tensor(mode, [a, b]).meta, tensor(mode, [a, b], [1, a]).meta
    assert elementwise_strides(mode.env, (a, b), [rows, columns]) == (b, 1)
    assert elementwise_strides(mode.env, (a, b), [columns, rows]) == (1, a)


def test_a_copy_closes_gaps_and_keeps_the_order():
    mode, a, b = mode_with("a", "b")
    assert preserved_strides(mode.env, tensor(mode, [a, b], [2, 4 * a]).meta) == (1, a)


def test_contiguity_ignores_sizes_of_1_and_empty_tensors():
    (mode,) = mode_with()
    assert contiguity(tensor(mode, [2, 1, 3], [3, 99, 1]).meta) is True
    assert contiguity(tensor(mode, [2, 0, 3], [1, 1, 2]).meta) is True
    assert contiguity(tensor(mode, [2, 3], [1, 2]).meta) is False


def test_overlap_is_seen_only_where_eager_sees_it():
    (mode,) = mode_with()
    base = tensor(mode, [8])

    def part(offset, stride=1):
        return tensor(mode, [3], [stride], offset, storage=base.storage)

    assert overlap(mode.env, part(0), part(2), identical=False) is True
    assert overlap(mode.env, part(0), part(3), identical=False) is False
    assert overlap(mode.env, part(0), part(0), identical=False) is False
    assert overlap(mode.env, part(0), part(0), identical=True) is True
    assert overlap(mode.env, part(0, 2), part(2, 2), identical=False) is False
    assert self_overlap(part(0, 0).meta) is True
