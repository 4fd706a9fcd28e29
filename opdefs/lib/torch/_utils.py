"""An older name for `torch.compiler.is_compiling`."""

from torch._switch import unmodelled
from torch.compiler import is_compiling

__all__ = ["is_compiling"]
__getattr__ = unmodelled(__name__)
