"""Arithmetic as a layer, which is how a quantizable model writes it."""

import torch
from torch._switch import unmodelled


class FloatFunctional(torch.nn.Module):
    def add(self, x, y):
        return torch.add(x, y)

    def mul(self, x, y):
        return torch.mul(x, y)

    def matmul(self, x, y):
        return torch.matmul(x, y)

    def cat(self, x, dim=0):
        return torch.cat(x, dim)

    def add_relu(self, x, y):
        return torch.add(x, y).relu()

    add_scalar, mul_scalar = add, mul


__getattr__ = unmodelled(__name__)
