"""The markers of a quantizable model, which do nothing until it is converted."""

from torch import nn
from torch._switch import unmodelled


class QuantStub(nn.Identity):
    pass


class DeQuantStub(nn.Identity):
    pass


__getattr__ = unmodelled(__name__)
