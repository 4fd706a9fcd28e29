"""Of `torch.utils`, only checkpointing and trees of tensors are modelled."""

from torch._switch import unmodelled

__getattr__ = unmodelled(__name__)
