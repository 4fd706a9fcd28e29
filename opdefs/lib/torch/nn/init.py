"""Initialisers check the tensor's rank and dtype, and write to it."""

import math

from _interpreter import require
from _shapecli import without_gradients

import torch

_GAINS = {"tanh": 5 / 3, "relu": math.sqrt(2), "selu": 0.75, "sigmoid": 1, "linear": 1}


def calculate_gain(nonlinearity, param=None):
    if nonlinearity == "leaky_relu":
        return math.sqrt(2 / (1 + (0.01 if param is None else param) ** 2))
    if nonlinearity not in _GAINS and not nonlinearity.startswith("conv"):
        raise ValueError(f"no gain is known for {nonlinearity!r}")
    return _GAINS.get(nonlinearity, 1)


def _require_rank(tensor, least, most=64):
    if torch.is_tensor(tensor) and not least <= tensor.ndim <= most:
        raise ValueError(f"this initialiser does not take the {tensor.ndim}-d {tensor}")
    return tensor


def _calculate_fan_in_and_fan_out(tensor):
    field = math.prod(_require_rank(tensor, 2).shape[2:])
    return tensor.shape[1] * field, tensor.shape[0] * field


def _calculate_correct_fan(tensor, mode):
    return _calculate_fan_in_and_fan_out(tensor)[["fan_in", "fan_out"].index(mode.lower())]


def _randomised(tensor):
    without_gradients(tensor.normal_)
    return tensor


def uniform_(tensor, a=0.0, b=1.0, generator=None):
    return _randomised(tensor)


def normal_(tensor, mean=0.0, std=1.0, generator=None):
    return _randomised(tensor)


def trunc_normal_(tensor, mean=0.0, std=1.0, a=-2.0, b=2.0, generator=None):
    return _randomised(tensor)


def constant_(tensor, val):
    without_gradients(tensor.fill_, val)
    return tensor


def zeros_(tensor):
    return constant_(tensor, 0)


def ones_(tensor):
    return constant_(tensor, 1)


def _patterned(tensor):
    without_gradients(tensor.zero_)
    return tensor


def eye_(tensor):
    return _patterned(_require_rank(tensor, 2, 2))


def dirac_(tensor, groups=1):
    rows = _require_rank(tensor, 3, 5).shape[0]
    require(rows % groups == 0, f"{rows} channels do not divide into {groups} groups", raises="ValueError")
    return _patterned(tensor)


def xavier_uniform_(tensor, gain=1.0, generator=None):
    return _randomised(_require_rank(tensor, 2))


def kaiming_uniform_(tensor, a=0, mode="fan_in", nonlinearity="leaky_relu", generator=None):
    calculate_gain(nonlinearity, a)
    if mode.lower() not in ("fan_in", "fan_out"):
        raise ValueError(f"the mode must be 'fan_in' or 'fan_out', not {mode!r}")
    return _randomised(_require_rank(tensor, 2))


def sparse_(tensor, sparsity, std=0.01, generator=None):
    return _randomised(_require_rank(tensor, 2, 2))


xavier_normal_ = orthogonal_ = xavier_uniform_
kaiming_normal_ = kaiming_uniform_
_no_grad_trunc_normal_, _no_grad_normal_, _no_grad_uniform_ = trunc_normal_, normal_, uniform_

# The spellings of early releases.
uniform, normal, constant, eye, dirac, sparse = uniform_, normal_, constant_, eye_, dirac_, sparse_
xavier_uniform = xavier_normal = orthogonal = xavier_uniform_
kaiming_uniform = kaiming_normal = kaiming_uniform_
