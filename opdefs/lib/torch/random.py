"""Seeds have no bearing on shapes."""

from _shapecli import see_break

import torch
from torch._switch import Switch


def fork_rng(*args, **kwargs):
    see_break("fork_rng")
    return Switch()


def __getattr__(name):
    return getattr(torch, name)
