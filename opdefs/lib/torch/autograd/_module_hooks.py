"""Hooks on a module's backward pass. Its inputs and outputs go through Functions that change nothing."""

from _shapecli import follows_gradients

import torch


def _forward(context, *values):
    context.mark_non_differentiable(*[value for value in values if not _requires_grad(value)])
    return values


def _requires_grad(value):
    return torch.is_tensor(value) and value.requires_grad


def _tapped(values, backward):
    if not (torch.is_grad_enabled() and any(map(_requires_grad, values))):
        return values
    return torch.autograd.function.apply("a backward hook", _forward, None, backward, values, {})


class _Call:
    """One call of the module. It holds no tensor of that call, so it keeps none alive."""

    def __init__(self, tap, args):
        self.tap, self.count, self.has_inputs = tap, len(args), any(map(_requires_grad, args))
        self.of_outputs = None

    def at_outputs(self, context, *gradients):
        tap, self.of_outputs = self.tap, gradients
        if tap.is_early:
            return tap.hook(tap.module, gradients) or gradients
        if not self.has_inputs:
            tap.hook(tap.module, (None,) * self.count, gradients)
        return gradients

    def at_inputs(self, context, *gradients):
        tap, of_outputs, self.of_outputs = self.tap, self.of_outputs, None
        gradients = tuple([one if needs else None for one, needs in zip(gradients, context.needs_input_grad)])
        return (None if tap.is_early else tap.hook(tap.module, gradients, of_outputs)) or gradients


class Tap:
    """Also the hook's handle."""

    def __init__(self, module, hook, is_early):
        self.module, self.hook, self.is_early = module, hook, is_early
        self.calls, self.handles = [], []
        if follows_gradients():
            self.handles = [
                module.register_forward_pre_hook(self.enter),
                module.register_forward_hook(self.leave),
            ]

    def enter(self, module, args):
        self.calls.append(_Call(self, args))
        return _tapped(tuple(args), self.calls[-1].at_inputs)

    def leave(self, module, args, output):
        backward = self.calls.pop().at_outputs
        return _tapped(output, backward) if type(output) is tuple else _tapped((output,), backward)[0]

    def remove(self):
        for handle in self.handles:
            handle.remove()

    def __enter__(self):
        return self

    def __exit__(self, kind, error, trace):
        self.remove()
