"""Ops that take functions. As in PyTorch, a function here hides the submodule of the same name."""

import torch
from torch._switch import unmodelled

from .associative_scan import associative_scan
from .map import map
from .scan import scan
from .while_loop import while_loop

__all__ = ["associative_scan", "cond", "map", "scan", "while_loop"]
cond = torch.cond
__getattr__ = unmodelled(__name__)
