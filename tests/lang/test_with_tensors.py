"""Python's idioms where they meet the real host."""

import pytest

from tests.support import infer_text


@pytest.mark.parametrize(
    ("body", "shape"),
    [
        ("import enum; Axis = enum.IntEnum('Axis', 'X Y'); y = x[:, Axis.X : Axis.Y, None]", "(s, 1, 1)"),
        ("y = torch.stack(list(reversed(x.t())))", "(4, s)"),
        ("import copy; y = copy.deepcopy(nn.Linear(4, 2))(x)", "(s, 2)"),
        ("import numpy as np; y = x[:, np.array([0, 2])].new_zeros(np.prod(x.shape).item())", "(4 * s,)"),
        ("import numpy as np; y = torch.from_numpy(np.zeros((s, 3)))", "(s, 3)"),
        ("from collections import namedtuple; y = torch.cat(namedtuple('Pair', 'p q')(x, x))", "(2 * s, 4)"),
        ("import functools, operator; y = x.view(functools.reduce(operator.mul, x.shape))", "(4 * s,)"),
    ],
)
def test_gives_the_shape_without_a_guard(body, shape):
    report = infer_text(
        f"inputs: {{x: 'f32[s, 4]'}}\nbody: |\n  {body}\n  assert y.shape == {shape}\noutputs: [y]\n"
    )
    assert (report.ok, list(report.guards)) == (True, [])


def test_an_argument_error_names_the_layer_that_the_user_called():
    (error,) = infer_text("inputs: {x: 'f32[4]'}\nbody: y = nn.Conv2d(3)\noutputs: [x]\n").diagnostics
    assert error.message.startswith("TypeError: Conv2d.__init__() is missing")


@pytest.mark.parametrize(
    "call",
    [
        "torch._check({})",
        "torch._check_value({}, lambda: 'out of range')",
        "torch._assert({}, 'out of range')",
        "aten._assert_scalar.default({}, 'out of range')",
        "from torch import _check as ensure; ensure({})",
    ],
)
def test_a_check_takes_its_condition_whole(call):
    # Deciding either half on its own would be a branch on data.
    check = call.format("n >= 2 and n <= 8")
    body = f"n = i.item(); {check}; y = torch.ones(3 if 2 <= n <= 8 else 4); assert y.shape == (3,)"
    report = infer_text(f"inputs: {{i: 'i64[]'}}\nbody: |\n  {body}\noutputs: [y]\n")
    assert (report.ok, list(report.diagnostics)) == (True, [])


@pytest.mark.parametrize("name", ["_check", "_assert"])
def test_a_method_that_is_named_like_a_check_gets_its_argument(name):
    report = infer_text(f"""
body: |
  class M:
      def {name}(self, size):
          return torch.ones(size)
  y = M().{name}(None or 8)
  assert y.shape == (8,)
outputs: [y]
""")
    assert (report.ok, list(report.diagnostics)) == (True, [])


@pytest.mark.parametrize(("value", "name"), [("x", "Tensor"), ("x.shape", "Size")])
def test_messages_call_types_by_their_names_in_pytorch(value, name):
    (error,) = infer_text(f"inputs: {{x: 'f32[4]'}}\nbody: y = {value}()\noutputs: [x]\n").diagnostics
    assert error.message == f"TypeError: '{name}' object is not callable"


@pytest.mark.parametrize(("method", "stub"), [("forward", "nn.Module"), ("run", "object")])
def test_the_stub_for_a_base_that_cannot_be_read_suits_its_subclass(method, stub):
    (error,) = infer_text(f"""
body: |
  from absent import Base
  class M(Base):
      def {method}(self): ...
  y = torch.ones(M().width)
outputs: [y]
""").diagnostics
    assert f'absent.Base: "{stub}"' in error.fix


def test_a_module_that_a_skipped_statement_might_have_added_to_is_unknown():
    (error,) = infer_text("""
body: |
  model = nn.Module()
  flag = missing
  if flag:
      model.add_module("head", nn.Linear(4, 2))
  y = model.head(torch.ones(4))
outputs: [y]
""").diagnostics
    assert "missing" in error.message


def test_an_object_that_could_not_fill_itself_after_an_error_causes_no_second_one():
    report = infer_text("""
        inputs: {x: "f32[2, 3]"}
        body: |
          class Output(dict):
              def __init__(self, hidden):
                  if hidden is not None:
                      self["hidden"] = hidden
          hidden = x.view(7)
          out = Output(hidden)["hidden"]
    """)
    assert [diagnostic.code for diagnostic in report.diagnostics] == ["shape-mismatch"]
