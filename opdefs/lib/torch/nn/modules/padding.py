"""Padding."""

from _interpreter import require

import torch.nn.functional as F
from torch.nn.modules.module import Module
from torch.nn.modules.utils import _ntuple


class _PadNd(Module):
    def __init_subclass__(cls, mode=None, rank=None):
        if rank is not None:
            cls._mode, cls._rank = mode or "constant", rank

    def __init__(self, padding):
        super().__init__()
        self.padding = _ntuple(2 * self._rank)(padding)

    def forward(self, input):
        return F.pad(input, self.padding, self._mode)


class _ConstantPadNd(_PadNd):
    def __init__(self, padding, value):
        super().__init__(padding)
        self.value = value

    def forward(self, input):
        return F.pad(input, self.padding, value=self.value)


class _ZeroPadNd:
    def __init__(self, padding):
        super().__init__(padding, 0.0)


class _CircularPadNd(_PadNd):
    def forward(self, input):
        ranks = self._rank + 1, self._rank + 2
        require(
            input.ndim in ranks,
            f"{type(self).__name__} does not take the {input.ndim}-d {input}",
            raises="ValueError",
        )
        return super().forward(input)


# fmt: off
class ConstantPad1d(_ConstantPadNd, rank=1): ...
class ConstantPad2d(_ConstantPadNd, rank=2): ...
class ConstantPad3d(_ConstantPadNd, rank=3): ...
class ZeroPad1d(_ZeroPadNd, ConstantPad1d): ...
class ZeroPad2d(_ZeroPadNd, ConstantPad2d): ...
class ZeroPad3d(_ZeroPadNd, ConstantPad3d): ...
class ReflectionPad1d(_PadNd, mode="reflect", rank=1): ...
class ReflectionPad2d(_PadNd, mode="reflect", rank=2): ...
class ReflectionPad3d(_PadNd, mode="reflect", rank=3): ...
class ReplicationPad1d(_PadNd, mode="replicate", rank=1): ...
class ReplicationPad2d(_PadNd, mode="replicate", rank=2): ...
class ReplicationPad3d(_PadNd, mode="replicate", rank=3): ...
class CircularPad1d(_CircularPadNd, mode="circular", rank=1): ...
class CircularPad2d(_CircularPadNd, mode="circular", rank=2): ...
class CircularPad3d(_CircularPadNd, mode="circular", rank=3): ...
