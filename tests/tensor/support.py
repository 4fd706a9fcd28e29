"""Tensors with symbolic sizes, and plain-integer models to hold them against."""

import itertools

from shapecli.symbolic import ShapeEnv
from shapecli.symbolic.held import Readings
from shapecli.tensor import FakeMode
from shapecli.tensor.dtypes import FLOAT32


def mode_with(*names, **declared):
    """A mode in a new environment, followed by its symbols."""
    env = ShapeEnv(readings=Readings())
    env.held.enter_rule(is_builtin=True)
    symbols = [env.declare(name) for name in names]
    symbols += [env.declare(name, **options) for name, options in declared.items()]
    return FakeMode(env), *symbols


def tensor(mode, shape, stride=None, offset=0, dtype=FLOAT32, storage=None):
    return mode.new_tensor(shape, dtype, stride=stride, offset=offset, storage=storage)


def guard_texts(mode):
    return [guard.text for guard in mode.env.guards()]


def positions(shape, stride):
    """Where each element lies, in row-major order."""
    return [
        sum(i * step for i, step in zip(index, stride)) for index in itertools.product(*map(range, shape))
    ]
