"""The newer home of `torch.quantization` and `torch.nn.quantized`."""

from torch import nn, quantization  # noqa: F401
from torch._switch import unmodelled

__getattr__ = unmodelled(__name__)
