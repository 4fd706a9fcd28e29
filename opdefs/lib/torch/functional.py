"""Where `torch.einsum`, `torch.norm` and their like are defined."""

import torch

F = torch.nn.functional


def __getattr__(name):
    return getattr(torch, name)
