"""Of `torch.utils`, little is modelled beyond checkpointing and trees of tensors."""

from torch._switch import unmodelled


def swap_tensors(t1, t2):
    t1.data, t2.data = t2.data, t1.data


__getattr__ = unmodelled(__name__)
