"""A mode that sees every op might give any result for it."""

from torch._switch import unmodelled
from torch.overrides import TorchFunctionMode


class TorchDispatchMode(TorchFunctionMode):
    pass


__getattr__ = unmodelled(__name__)
