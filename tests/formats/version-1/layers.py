from fast_kernels import identity
from torch import nn


class Head(nn.Linear):
    def forward(self, x):
        return super().forward(identity(x))
