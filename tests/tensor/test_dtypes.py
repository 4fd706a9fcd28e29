import itertools

import pytest

from shapecli.findings import Failure
from shapecli.tensor import dtype_named
from shapecli.tensor.dtypes import DTYPES, FLOAT32, promote_types
from shapecli.tensor.elementwise import result_type
from tests.tensor.support import mode_with, tensor


@pytest.mark.parametrize(
    ("a", "b", "common"),
    [
        ("u8", "i8", "i16"),
        ("bool", "u8", "u8"),
        ("i64", "f16", "f16"),
        ("f16", "bf16", "f32"),
        ("f64", "c64", "c128"),
        ("bf16", "c32", "c64"),
        ("i64", "c32", "c32"),
        ("u32", "f16", "f16"),
    ],
)
def test_promotion(a, b, common):
    assert promote_types(dtype_named(a), dtype_named(b)).short == common


def test_promotion_is_symmetric():
    for a, b in itertools.combinations(DTYPES[:13], 2):
        assert promote_types(a, b) is promote_types(b, a)


@pytest.mark.parametrize(("a", "b"), [("u32", "i64"), ("float8_e5m2", "f32")])
def test_some_pairs_have_no_common_dtype(a, b):
    with pytest.raises(Failure, match="no common dtype"):
        promote_types(dtype_named(a), dtype_named(b))


@pytest.mark.parametrize(
    ("full", "zero_d", "number", "result"),
    [
        ("f16", "f64", None, "f16"),
        ("u8", "i64", 300, "u8"),
        ("i32", "f64", None, "f64"),
        ("i32", None, 1.5, "f32"),
        ("i32", "f16", 1.5, "f16"),
        ("bool", None, 1, "i64"),
        ("f64", None, 1j, "c128"),
        ("f16", "c128", None, "c32"),
        (None, "i8", True, "i8"),
    ],
)
def test_tensors_outrank_0_d_tensors_which_outrank_numbers(full, zero_d, number, result):
    (mode,) = mode_with()
    operands = [
        name and tensor(mode, shape, dtype=dtype_named(name)) for name, shape in ((full, [2]), (zero_d, []))
    ]
    assert result_type([*operands, number], FLOAT32).short == result


@pytest.mark.parametrize("spelling", ["f32", "F32", "float32", "torch.float32", "float"])
def test_spellings(spelling):
    assert dtype_named(spelling) is FLOAT32
