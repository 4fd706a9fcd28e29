import gc
import textwrap

import pytest

from shapecli.ops import Registry, Runtime, declare_input
from shapecli.source import Snippet, Source
from shapecli.symbolic import ShapeEnv
from shapecli.tensor import FakeMode, FakeTensor, dtype_named


def ran(body):
    """The runtime after a body on `x: f32[2, 4]`, and the body's variables."""
    text = textwrap.dedent(body).strip()
    snippet = Snippet(Source("body", text), text)
    runtime = Runtime(FakeMode(ShapeEnv()), Registry())
    scope = runtime.scope() | {"x": runtime.mode.new_tensor([2, 4], dtype_named("f32"))}
    declare_input(scope["x"], snippet.span(1, 0, 1, 1))
    runtime.interpreter.run_body(snippet, scope)
    return runtime, scope


def shapes_of(snapshots):
    return [snapshot.meta.shape for snapshot in snapshots]


def test_each_call_leaves_one_entry_though_it_is_remembered_or_made_of_other_ops():
    runtime, _ = ran("a = x.t() @ x\nb = x.t() @ x")
    calls = runtime.record
    assert [(str(call.op), runtime.interpreter.span_of(call.position).line) for call in calls] == [
        ("aten.t", 1),
        ("aten.matmul", 1),
        ("aten.t", 2),
        ("aten.matmul", 2),
    ]
    assert (shapes_of(calls[3].operands), shapes_of(calls[3].results)) == ([(4, 2), (2, 4)], [(4, 4)])
    assert [operand.made_by for operand in calls[3].operands] == [calls[2], None]


def test_an_operand_is_recorded_as_it_was_before_the_call():
    runtime, scope = ran("x.unsqueeze_(0)")
    (call,) = runtime.record
    assert (shapes_of(call.operands), shapes_of(call.results)) == ([(2, 4)], [(1, 2, 4)])
    assert scope["x"].origin is call.results[0]


def test_an_entry_knows_its_module_even_after_another_raised():
    runtime, _ = ran("""
        net = nn.Sequential(nn.ReLU(), nn.Sequential(nn.Tanh()))
        try:
            nn.Sequential(nn.Flatten(5))(x)
        except Exception:
            pass
        net(x).exp()
    """)
    modules = [call.module and (call.module.path, call.module.class_name) for call in runtime.record]
    assert modules == [("0", "ReLU"), ("1.0", "Tanh"), None]


@pytest.fixture
def no_collection():
    gc.collect()
    gc.disable()
    yield
    gc.enable()


def test_the_record_keeps_no_tensor_alive(no_collection):
    runtime, scope = ran("y = x\nfor _ in range(20):\n    y = (nn.Linear(4, 4)(y) + 1).view(2, 4)")
    alive = [value for value in gc.get_objects() if type(value) is FakeTensor and value.mode is runtime.mode]
    assert set(alive) == {scope["x"], scope["y"]}
    assert len(runtime.record) >= 60
