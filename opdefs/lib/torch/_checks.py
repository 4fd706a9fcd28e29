"""The checks that choose their class of exception. To a handler here, each raises `RuntimeError`."""

import torch


def _check_with(error_type, cond, message):
    torch._check(cond, message)


def _check_tensor_all_with(error_type, cond, message=None):
    torch._check_tensor_all(cond, message)
