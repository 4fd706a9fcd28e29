"""The numpy stand-in. The expected values were recorded from numpy 2.4.6."""
# ruff: noqa: E501

import pytest

from tests.lang.support import run

PRELUDE = """
import numpy as np
def flat(value):
    if isinstance(value, np.ndarray):
        return str(value.dtype), value.tolist()
    if isinstance(value, np.generic):
        return value.item()
    return [flat(item) for item in value] if isinstance(value, (list, tuple)) else value
"""
CASES = [
    ("np.prod((2, 3, 4))", 24),
    ("np.prod([])", 1.0),
    (
        "np.finfo(np.float32).eps, np.finfo(float).tiny, np.finfo('float16').min",
        [2.0**-23, 2.0**-1022, -65504.0],
    ),
    ("np.iinfo(np.int16).min, np.iinfo(np.uint8).max, np.iinfo(int).max", [-32768, 255, 2**63 - 1]),
    ("(np.sqrt(4) * 3).item(), (1 - np.sqrt(4)).astype(int)", [6.0, -1]),
    ("np.ones(1, np.float32) * np.sqrt(4)", ("float64", [2.0])),
    ("np.pad([[1, 2]], ((1, 0), (0, 1)))", ("int64", [[0, 0, 0], [1, 2, 0]])),
    ("np.array_split(np.arange(3), 2)", [("int64", [0, 1]), ("int64", [2])]),
    ("np.arange(6).reshape(2, 3) @ np.arange(6).reshape(3, 2)", ("int64", [[10, 13], [28, 40]])),
    ("np.dot([1, 2], [3, 1]), np.diag([[1, 2], [3, 4]])", [5, ("int64", [1, 4])]),
    ("np.mgrid[:2, 1:3]", ("int64", [[[0, 0], [1, 1]], [[1, 2], [1, 2]]])),
    ("np.ogrid[:2, :1]", [("int64", [[0], [1]]), ("int64", [[0]])]),
    ("np.argsort([3, 1, 2]), np.sort([3, 1, 2])", [("int64", [1, 2, 0]), ("int64", [1, 2, 3])]),
    ("np.hanning(3), np.logspace(0, 2, 3)", [("float64", [0.0, 1.0, 0.0]), ("float64", [1.0, 10.0, 100.0])]),
    (
        "np.moveaxis(np.ones((2, 3, 4)), 0, -1).shape, np.linalg.pinv(np.ones((2, 3))).shape",
        [[3, 4, 2], [3, 2]],
    ),
    (
        "int(np.ceil(7 / 2)), np.floor(2.5), np.sqrt(16), np.log2(8), np.round(2.5), np.power(2, 3), np.abs(-2)",
        [4, 2.0, 4.0, 3.0, 2.0, 8, 2],
    ),
    ("np.linspace(0, 0.3, 4)", ("float64", [0.0, 0.09999999999999999, 0.19999999999999998, 0.3])),
    ("np.linspace(0, 10, 4, dtype=int)", ("int64", [0, 3, 6, 10])),
    ("np.arange(1, 2, 0.25)", ("float64", [1.0, 1.25, 1.5, 1.75])),
    ("np.arange(6).reshape(2, -1).T", ("int64", [[0, 3], [1, 4], [2, 5]])),
    ("np.arange(6, dtype=np.float32)[::2] / 2", ("float32", [0.0, 1.0, 2.0])),
    ("np.arange(4) / 2", ("float64", [0.0, 0.5, 1.0, 1.5])),
    ("np.array([[1, 2], [3, 4.5]])[:, None, 0]", ("float64", [[1.0], [3.0]])),
    ('np.array([1, 2], dtype="int32") * 2', ("int32", [2, 4])),
    ("np.array([1, 2], dtype=np.uint8) - 2 * np.ones(2, np.uint8)", ("uint8", [255, 0])),
    ("np.array([1, 2], dtype=np.int32) + np.ones(1, np.float32)", ("float64", [2.0, 3.0])),
    ("np.cumsum([1, 2, 3]), np.cumprod([2, 3])", [("int64", [1, 3, 6]), ("int64", [2, 6])]),
    (
        "np.arange(6).reshape(2, 3).sum(axis=0), np.arange(6).reshape(2, 3).max(-1, keepdims=True), np.mean([1, 2])",
        [("int64", [3, 5, 7]), ("int64", [[2], [5]]), 1.5],
    ),
    ("np.arange(5)[np.arange(5) % 2 == 0], np.arange(5)[[3, 0]]", [("int64", [0, 2, 4]), ("int64", [3, 0])]),
    (
        "np.concatenate([np.zeros((2, 1)), np.ones((2, 2), dtype=int)], axis=1)",
        ("float64", [[0.0, 1.0, 1.0], [0.0, 1.0, 1.0]]),
    ),
    (
        "np.stack(np.meshgrid(np.arange(3), np.arange(2)), axis=0)",
        ("int64", [[[0, 1, 2], [0, 1, 2]], [[0, 0, 0], [1, 1, 1]]]),
    ),
    (
        'np.meshgrid([1.0, 2.0], [3, 4, 5], indexing="ij")',
        [("float64", [[1.0, 1.0, 1.0], [2.0, 2.0, 2.0]]), ("int64", [[3, 4, 5], [3, 4, 5]])],
    ),
    ('np.einsum("m,d->md", np.arange(2), np.array([1.0, 0.5]))', ("float64", [[0.0, 0.0], [1.0, 0.5]])),
    (
        'np.triu(np.ones((1, 2, 3)), k=1).astype("uint8"), np.eye(2), np.tril(np.ones((2, 2), dtype=bool))',
        [
            ("uint8", [[[0, 1, 1], [0, 0, 1]]]),
            ("float64", [[1.0, 0.0], [0.0, 1.0]]),
            ("bool", [[True, False], [True, True]]),
        ],
    ),
    ("np.unique([3, 1, 3], return_counts=True)", [("int64", [1, 3]), ("int64", [1, 2])]),
    (
        "np.clip([1, 5, 9], 2, 8), np.minimum([1, 5], 3), np.where(np.arange(3) > 0, 1.5, 0), np.diff([1, 4, 9])",
        [("int64", [2, 5, 8]), ("int64", [1, 3]), ("float64", [0.0, 1.5, 1.5]), ("int64", [3, 5])],
    ),
    (
        "np.append(1.0, np.array([2, 3])[:-1]), np.expand_dims(np.zeros(2), -1), np.argmax([1, 3, 2])",
        [("float64", [1.0, 2.0]), ("float64", [[0.0], [0.0]]), 1],
    ),
    (
        "(np.round(np.array([20.0, 27.0]) / 8) * 8).astype(int), ~np.array([True]), -np.arange(2), len(np.zeros((3, 2)))",
        [("int64", [16, 24]), ("bool", [False]), ("int64", [0, -1]), 3],
    ),
    (
        "np.float32(2), np.int64(2.7), np.isscalar(1), np.zeros(2).dtype == np.float64, list(np.arange(2)), np.pi",
        [2.0, 2, True, True, [0, 1], 3.141592653589793],
    ),
    (
        "np.ceil(2.5).astype(int), np.prod((2, 3)).item(), np.arange(3)[1].item(), np.sqrt(2).round(1), np.array([1.26]).round(1)",
        [3, 6, 1, 1.4, ("float64", [1.3])],
    ),
    (
        "np.atleast_1d(3), np.hstack([1, [2, 3]]), np.vstack([[1, 2], [3, 4]]), np.tile([1, 2], (2, 2)), np.flip([[1, 2], [3, 4]], 1)",
        [
            ("int64", [3]),
            ("int64", [1, 2, 3]),
            ("int64", [[1, 2], [3, 4]]),
            ("int64", [[1, 2, 1, 2], [1, 2, 1, 2]]),
            ("int64", [[2, 1], [4, 3]]),
        ],
    ),
    (
        "np.repeat([1, 2], 2), np.repeat([[1, 2], [3, 4]], [2, 1], axis=1), np.array_equal([1], [1]), np.logical_or([0, 1], 0)",
        [("int64", [1, 1, 2, 2]), ("int64", [[1, 1, 2], [3, 3, 4]]), True, ("bool", [False, True])],
    ),
]


@pytest.mark.parametrize(("text", "expected"), CASES)
def test_agrees_with_numpy(text, expected):
    result = run(f"{PRELUDE}show(flat(({text})))")
    assert not result.findings
    assert result.shown == [repr(expected)]


def test_a_large_array_keeps_its_shape_and_forgets_its_values():
    result = run(
        f"{PRELUDE}table = np.sin(np.zeros((196, 1)) * np.arange(768))\nshow(table.shape, table[0, 0])"
    )
    assert result.shown == ["(196, 768) <opaque numpy.ndarray.item>"]


def test_a_write_is_seen_through_every_view():
    result = run("""
        import numpy as np
        table = np.zeros((2, 2), dtype=int)
        row = table[0]
        table[:, 1] = [5, 6]
        table *= 2
        table[1][0] = 3
        np.add.at(table.T, ([0, 0], 0), 1)
        show(table.tolist(), row.tolist())
    """)
    assert result.shown == ["[[2, 10], [3, 12]] [2, 10]"]


def test_sizes_may_be_symbolic():
    result = run("import numpy as np\nshow(np.prod((a, b, 2)).item(), np.zeros((a, 3)).T.shape)")
    assert result.shown == ["(((1 * a) * b) * 2) (3, a)"]
    assert result.host.decided == []


@pytest.mark.parametrize(
    "text",
    [
        "np.zeros(2).resize(3)",
        "np.add([1], 1, out=np.ones(1), where=[True])",
        "[0] * np.linalg.norm([1])[0] or f()",
    ],
)
def test_what_is_not_modelled_is_unsupported(text):
    assert run(f"import numpy as np\n{text}").finding.code.name == "unsupported"
