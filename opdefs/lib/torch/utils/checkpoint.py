"""Checkpointing: a function's saved tensors are dropped, and the backward pass runs it again to get them."""

from _shapecli import autograd

import torch
from torch._switch import Switch, unmodelled

_OPTIONS = ("preserve_rng_state", "context_fn", "determinism_check", "debug", "early_stop")


def _is_recorded():
    return torch.is_grad_enabled() and not torch.is_inference_mode_enabled()


def detach_variable(inputs):
    return tuple([x.detach().requires_grad_(x.requires_grad) if torch.is_tensor(x) else x for x in inputs])


def _with_tensors(args, tensors):
    """The arguments again. `args` has None in the place of each tensor, and `tensors` in all other places."""
    return [value if tensor is None else tensor for value, tensor in zip(args, tensors)]


def _split(args):
    tensors = [value if torch.is_tensor(value) else None for value in args]
    return [None if torch.is_tensor(value) else value for value in args], tensors


class CheckpointFunction(torch.autograd.Function):
    """The reentrant form: the function runs without gradients, and gets a backward pass of its own later."""

    @staticmethod
    def forward(ctx, run_function, preserve_rng_state, *args):
        ctx.function, ctx.autocast = run_function, torch.amp.present_autocast()
        ctx.args, tensors = _split(args)
        ctx.save_for_backward(*tensors)
        return run_function(*args)

    @staticmethod
    def backward(ctx, *gradients):
        if ctx._is_partial:
            raise RuntimeError("a reentrant checkpoint allows neither autograd.grad nor `inputs`")
        args = detach_variable(_with_tensors(ctx.args, ctx.saved_tensors))
        with torch.enable_grad(), ctx.autocast:
            outputs = ctx.function(*args)
        pairs = zip(outputs if isinstance(outputs, (tuple, list)) else [outputs], gradients)
        pairs = [
            (output, start) for output, start in pairs if torch.is_tensor(output) and output.requires_grad
        ]
        if not pairs:
            raise RuntimeError("no output of the checkpointed function requires a gradient")
        torch.autograd.backward(*zip(*pairs))
        return (None, None, *[value.grad if torch.is_tensor(value) else None for value in args])


class _Enough(BaseException):
    """The second run has saved all that the first did."""


class _Region:
    """One call in the other form. Its nodes hold numbers, which stand for what the second run saves."""

    def __init__(self, function, args, kwargs):
        self.function, self.kwargs, self.autocast = function, kwargs, torch.amp.present_autocast()
        self.args, tensors = _split(args)
        self.inputs = autograd().keep("checkpoint", tensors)
        self.count, self.held, self.taken = 0, {}, {}
        self.cause = None  # of the last run: the backward pass, and the number that it asked for

    def pack(self, tensor):
        self.count += 1
        return self.count - 1

    def unpack(self, number):
        """The arms of a branch use the same numbers. They share a run, unless one of them caused it."""
        now = autograd().running_pass()
        if number in self.taken and now == self.cause[0] and number != self.cause[1]:
            shape, dtype, device = self.taken[number]
            return torch.empty(shape, dtype=dtype, device=device)
        if number not in self.held:
            self.cause = now, number
            self.run_again()
        tensor = self.held.pop(number, None)
        if tensor is not None:
            self.taken[number] = tensor.shape, tensor.dtype, tensor.device
        return tensor

    def keep(self, tensor):
        self.held[len(self.held)] = tensor
        if len(self.held) == self.count:
            raise _Enough

    def run_again(self):
        self.held, self.taken = {}, {}
        args = _with_tensors(self.args, self.inputs())
        hooks = torch.autograd.graph.saved_tensors_hooks(self.keep, _nothing)
        try:
            with torch.enable_grad(), self.autocast, hooks:
                self.function(*args, **self.kwargs)
        except _Enough:
            pass


def _nothing(packed):
    return None


def checkpoint(function, *args, use_reentrant=None, **kwargs):
    kwargs = {name: value for name, value in kwargs.items() if name not in _OPTIONS}
    if not _is_recorded():
        return function(*args, **kwargs)
    if use_reentrant is None or use_reentrant:
        if kwargs:
            raise ValueError(f"a reentrant checkpoint passes on no keyword arguments: {', '.join(kwargs)}")
        return CheckpointFunction.apply(function, True, *args)
    region = _Region(function, args, kwargs)
    with torch.autograd.graph.saved_tensors_hooks(region.pack, region.unpack):
        return function(*args, **kwargs)


def _in_turn(functions):
    def run(value):
        for function in functions:
            value = function(value)
        return value

    return run


def checkpoint_sequential(functions, segments, input, use_reentrant=None, **kwargs):
    functions = list(functions)
    length = len(functions) // segments
    for number in range(segments - 1):
        part = _in_turn(functions[number * length : (number + 1) * length])
        input = checkpoint(part, input, use_reentrant=use_reentrant)
    return _in_turn(functions[(segments - 1) * length :])(input)


set_checkpoint_early_stop = set_checkpoint_debug_enabled = Switch
__getattr__ = unmodelled(__name__)
