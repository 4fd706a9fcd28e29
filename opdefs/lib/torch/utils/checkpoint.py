"""Checkpointing changes what is kept for the backward pass, and nothing else."""

from torch._switch import unmodelled


def checkpoint(function, *args, **kwargs):
    own = ("use_reentrant", "preserve_rng_state", "context_fn", "determinism_check", "debug", "early_stop")
    return function(*args, **{name: value for name, value in kwargs.items() if name not in own})


def checkpoint_sequential(functions, segments, input, use_reentrant=None, **kwargs):
    for function in functions:
        input = function(input)
    return input


__getattr__ = unmodelled(__name__)
