"""Of `torch.utils`, only checkpointing and trees of tensors take part in a forward pass."""

from torch._switch import unmodelled

__getattr__ = unmodelled(__name__)
