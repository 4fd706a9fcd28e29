"""Linear layers."""

import torch.nn.functional as F
from torch.nn.modules.module import Layer, Module
from torch.nn.parameter import new_parameter


class Identity(Module):
    def __init__(self, *args, **kwargs):
        super().__init__()

    def forward(self, input):
        return input


class Linear(Layer):
    def __init__(self, in_features, out_features, bias=True, device=None, dtype=None):
        super().__init__()
        self.__dict__.update(in_features=in_features, out_features=out_features)
        self._optional("weight", True, out_features, in_features, device=device, dtype=dtype)
        self._optional("bias", bias, out_features, device=device, dtype=dtype)

    def forward(self, input):
        return F.linear(input, self.weight, self.bias)


class NonDynamicallyQuantizableLinear(Linear):
    pass


class Bilinear(Layer):
    def __init__(self, in1_features, in2_features, out_features, bias=True, device=None, dtype=None):
        super().__init__()
        self.in1_features, self.in2_features, self.out_features = in1_features, in2_features, out_features
        self.weight = new_parameter(out_features, in1_features, in2_features, device=device, dtype=dtype)
        self._optional("bias", bias, out_features, device=device, dtype=dtype)

    def forward(self, input1, input2):
        return F.bilinear(input1, input2, self.weight, self.bias)
