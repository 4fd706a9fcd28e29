"""Stand-ins for packages of GPU kernels. Each is imported by its own name, installed or not."""

import torch
from _interpreter import unchecked


def assume_gpu(name, tensor):
    """Models are mostly checked with their tensors on the CPU, so that is no error."""
    if torch.is_tensor(tensor) and tensor.is_cpu:
        unchecked("assumed-gpu", f"`{name}` runs only on a GPU, and its tensors are taken to be on one")
