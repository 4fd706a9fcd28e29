"""Seeds have no bearing on shapes."""

import torch
from torch._switch import Switch

fork_rng = Switch


def __getattr__(name):
    return getattr(torch, name)
