"""The checks that choose their class of exception. One that no op has becomes `RuntimeError`."""

import torch

_BY_CLASS = {
    ValueError: torch._check_value,
    IndexError: torch._check_index,
    TypeError: torch._check_type,
    NotImplementedError: torch._check_not_implemented,
    AssertionError: torch._assert,
}


def _check_with(error_type, cond, message):
    _BY_CLASS.get(error_type, torch._check)(cond, message)


def _check_tensor_all_with(error_type, cond, message=None):
    torch._check_tensor_all(cond, message)
