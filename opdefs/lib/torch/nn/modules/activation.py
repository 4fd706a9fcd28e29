"""Activations."""

from _interpreter import require

import torch.nn.functional as F
from torch.nn.modules.module import Layer
from torch.nn.modules.stateless import NEEDED, Stateless
from torch.nn.parameter import new_parameter


# fmt: off
class ReLU(Stateless, calls="relu", inplace=False): ...
class LeakyReLU(Stateless, calls="leaky_relu", negative_slope=0.01, inplace=False): ...
class ELU(Stateless, calls="elu", alpha=1.0, inplace=False): ...
class CELU(Stateless, calls="celu", alpha=1.0, inplace=False): ...
class SELU(Stateless, calls="selu", inplace=False): ...
class GELU(Stateless, calls="gelu", approximate="none"): ...
class SiLU(Stateless, calls="silu", inplace=False): ...
class Mish(Stateless, calls="mish", inplace=False): ...
class GLU(Stateless, calls="glu", dim=-1): ...
class Sigmoid(Stateless, calls="sigmoid"): ...
class Tanh(Stateless, calls="tanh"): ...
class LogSigmoid(Stateless, calls="logsigmoid"): ...
class Softplus(Stateless, calls="softplus", beta=1.0, threshold=20.0): ...
class Softsign(Stateless, calls="softsign"): ...
class Softshrink(Stateless, calls="softshrink", lambd=0.5): ...
class Tanhshrink(Stateless, calls="tanhshrink"): ...
class Hardshrink(Stateless, calls="hardshrink", lambd=0.5): ...
class Hardsigmoid(Stateless, calls="hardsigmoid", inplace=False): ...
class Hardswish(Stateless, calls="hardswish", inplace=False): ...
class Threshold(Stateless, calls="threshold", threshold=NEEDED, value=NEEDED, inplace=False): ...
class Softmax(Stateless, calls="softmax", dim=None): ...
class Softmin(Stateless, calls="softmin", dim=None): ...
class LogSoftmax(Stateless, calls="log_softmax", dim=None): ...
# fmt: on


class Hardtanh(Stateless, calls="hardtanh", min_val=NEEDED, max_val=NEEDED, inplace=False):
    def __init__(self, min_val=-1.0, max_val=1.0, inplace=False, min_value=None, max_value=None):
        low, high = min_val if min_value is None else min_value, max_val if max_value is None else max_value
        require(
            low < high,
            f"min_val {low} must be below max_val {high}",
            "invalid-argument",
            raises="AssertionError",
        )
        super().__init__(low, high, inplace)


class ReLU6(Hardtanh):
    def __init__(self, inplace=False):
        super().__init__(0.0, 6.0, inplace)


class RReLU(Stateless, calls="rrelu", lower=1 / 8, upper=1 / 3, inplace=False):
    def forward(self, input):
        return self._call(input, training=self.training)


class Softmax2d(Stateless, calls="softmax"):
    def forward(self, input):
        require(input.ndim in (3, 4), f"Softmax2d takes a 3-d or 4-d input, not {input}", raises="ValueError")
        return self._call(input, -3)


class PReLU(Layer):
    def __init__(self, num_parameters=1, init=0.25, device=None, dtype=None):
        super().__init__()
        self.num_parameters, self.init = num_parameters, init
        self.weight = new_parameter(num_parameters, device=device, dtype=dtype)

    def forward(self, input):
        return F.prelu(input, self.weight)


def __getattr__(name):
    if name != "MultiheadAttention":
        raise AttributeError(f"module 'torch.nn.modules.activation' has no attribute '{name}'")
    from torch.nn.modules.attention import MultiheadAttention

    return MultiheadAttention
