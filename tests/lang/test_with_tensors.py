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
