import pytest

from shapecli.ops import Registry, Runtime
from shapecli.source import Snippet, Source
from shapecli.symbolic import ShapeEnv, eq, free_symbols
from shapecli.tensor import CPU, FakeMode
from shapecli.tensor.dtypes import FLOAT32
from tests.tensor.support import mode_with, tensor


def test_the_same_environment_gives_a_new_tensor_with_the_very_same_symbols():
    mode, a, b = mode_with("a", "b")
    x, other = tensor(mode, [a, b], [2 * b, 1], offset=b), FakeMode(mode.env)
    copy = other.refakeify(x)
    assert copy is not x and copy.mode is other and x.mode is mode
    assert (copy.shape, copy.stride, copy.offset) == ((a, b), (2 * b, 1), b)
    assert list(mode.env.symbols) == ["a", "b"]


def test_a_fresh_environment_gives_each_symbolic_size_a_new_symbol():
    mode, n = mode_with(n={"min": 2, "max": 64, "hint": 8})
    mode.env.require(eq(n % 2, 0))
    fresh = FakeMode(ShapeEnv())
    copy = fresh.refakeify(tensor(mode, [n, 3, n]), "x")
    rows, _, columns = copy.shape
    assert list(map(str, copy.shape)) == ["x_0", "3", "x_2"]
    assert copy.stride == (3 * columns, columns, 1)
    assert fresh.env.decide(eq(rows, columns)) is None
    assert fresh.env.decide(eq(rows % 2, 0)) is None
    assert fresh.env.symbols["x_0"][2:5] == (2, 64, 8)


def test_a_fresh_environment_keeps_the_order_of_strides_and_renews_the_rest():
    mode, a, b = mode_with("a", "b")
    fresh = FakeMode(ShapeEnv())
    transposed = fresh.refakeify(tensor(mode, [a, b], [1, a]), "t")
    assert transposed.stride == (1, transposed.shape[0])
    part = fresh.refakeify(tensor(mode, [a, 2], [b, 1], offset=b), "p")
    assert free_symbols(part.stride[0]) | free_symbols(part.offset) == {"p_stride_0", "p_offset"}


@pytest.mark.parametrize("shared", [True, False])
def test_tensors_that_aliased_before_alias_after(shared):
    mode, n = mode_with("n")
    x = tensor(mode, [n])
    view, apart = tensor(mode, [1], storage=x.storage), tensor(mode, [n])
    other = FakeMode(mode.env if shared else ShapeEnv())
    x2, view2, apart2 = (other.refakeify(t, name) for t, name in ((x, "x"), (view, "v"), (apart, "a")))
    assert x2.storage is view2.storage and x2.storage not in (apart2.storage, x.storage)


@pytest.mark.parametrize("shared", [True, False])
def test_an_op_refuses_tensors_of_two_environments_but_not_of_two_modes(shared):
    mode, n = mode_with("n")
    other = FakeMode(mode.env if shared else ShapeEnv())
    runtime, text = Runtime(mode, Registry()), "z = x + y"
    scope = {"x": tensor(mode, [n]), "y": tensor(other, [1])}
    runtime.interpreter.run_body(Snippet(Source("body", text), text), scope)
    assert ["another shape environment" in f.message for f in runtime.findings] == ([] if shared else [True])


def test_a_jagged_tensor_keeps_its_ragged_size_and_moves_its_parts():
    mode, b = mode_with("b")
    x, y = (mode.new_jagged([b, None, width], FLOAT32, CPU, "j") for width in (8, 4))
    other = FakeMode(mode.env)
    x2, y2 = other.refakeify(x), other.refakeify(y)
    assert x2.shape == x.shape and x2.ragged is x.ragged
    assert x2.values.mode is other and x2.offsets.mode is other
    assert x2.offsets is y2.offsets and x2.offsets is not x.offsets


def test_jagged_tensors_still_share_their_offsets_in_a_fresh_environment():
    mode, b = mode_with("b")
    x, y, z = (mode.new_jagged([b, None, 8], FLOAT32, CPU, ragged) for ragged in "jjk")
    fresh = FakeMode(ShapeEnv())
    x2, y2, z2 = (fresh.refakeify(t, name) for t, name in zip((x, y, z), "xyz"))
    assert list(map(str, x2.shape)) == ["x_0", "x_1", "8"]
    assert x2.ragged is y2.ragged and x2.ragged is not z2.ragged
