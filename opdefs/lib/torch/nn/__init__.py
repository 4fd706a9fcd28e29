"""`torch.nn`. A layer's file is read only when the layer is first asked for."""

import torch.nn.modules as layers
from torch.nn.parameter import Buffer, Parameter, UninitializedBuffer, UninitializedParameter

__all__ = [
    "Buffer",
    "Parameter",
    "UninitializedBuffer",
    "UninitializedParameter",
    "functional",
    "init",
    "utils",
]
__all__ += layers.__all__


def __getattr__(name):
    return getattr(layers, name)
