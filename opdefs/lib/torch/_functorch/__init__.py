"""What exported graphs need of functorch."""

from torch._functorch import predispatch
from torch._switch import unmodelled

__all__ = ["predispatch"]
__getattr__ = unmodelled(__name__)
