"""Normalisation that keeps no running statistics."""

from _interpreter import require
from _shapecli import inherit_gradient

import torch.nn.functional as F
from torch.nn.modules.module import Layer
from torch.nn.modules.stateless import NEEDED, Stateless
from torch.nn.modules.utils import _single


class LayerNorm(Layer):
    def __init__(
        self, normalized_shape, eps=1e-5, elementwise_affine=True, bias=True, device=None, dtype=None
    ):
        super().__init__()
        self.normalized_shape = shape = _single(normalized_shape)
        self.eps, self.elementwise_affine = eps, elementwise_affine
        self._optional("weight", elementwise_affine, *shape, device=device, dtype=dtype)
        self._optional("bias", elementwise_affine and bias, *shape, device=device, dtype=dtype)

    def forward(self, input):
        return F.layer_norm(input, self.normalized_shape, self.weight, self.bias, self.eps)


class RMSNorm(Layer):
    def __init__(self, normalized_shape, eps=None, elementwise_affine=True, device=None, dtype=None):
        super().__init__()
        self.normalized_shape = shape = _single(normalized_shape)
        self.eps, self.elementwise_affine = eps, elementwise_affine
        self._optional("weight", elementwise_affine, *shape, device=device, dtype=dtype)

    def forward(self, x):
        return F.rms_norm(x, self.normalized_shape, self.weight, self.eps)


class GroupNorm(Layer):
    def __init__(
        self, num_groups, num_channels, eps=1e-5, affine=True, device=None, dtype=None, *, bias=True
    ):
        super().__init__()
        require(
            num_channels % num_groups == 0,
            f"{num_channels} channels do not divide into {num_groups} groups",
            raises="ValueError",
        )
        self.num_groups, self.num_channels, self.eps, self.affine = num_groups, num_channels, eps, affine
        self._optional("weight", affine, num_channels, device=device, dtype=dtype)
        self._optional("bias", affine and bias, num_channels, device=device, dtype=dtype)

    def forward(self, input):
        return F.group_norm(input, self.num_groups, self.weight, self.bias, self.eps)


class LocalResponseNorm(Stateless, calls="local_response_norm", size=NEEDED, alpha=1e-4, beta=0.75, k=1.0):
    pass


class CrossMapLRN2d(Stateless, size=NEEDED, alpha=1e-4, beta=0.75, k=1):
    def forward(self, input):
        require(input.ndim == 4, f"CrossMapLRN2d takes a 4-d input, not {input}", raises="ValueError")
        require(input.is_floating_point(), f"CrossMapLRN2d takes floats, not {input}", "dtype-mismatch")
        return inherit_gradient(input.new_empty(input.shape), input)
