"""The markers of a quantizable model, which do nothing until it is converted."""

from torch import nn
from torch._switch import unmodelled


class _Stub(nn.Identity):
    def forward(self, x):
        return x


class QuantStub(_Stub):
    pass


class DeQuantStub(_Stub):
    pass


__getattr__ = unmodelled(__name__)
