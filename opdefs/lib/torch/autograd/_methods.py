"""The methods of a tensor that belong to autograd."""

from _shapecli import autograd, follows_gradients, mark_written, see_break, without_gradients

import torch
from torch.utils.hooks import RemovableHandle


def backward(self, gradient=None, retain_graph=None, create_graph=False, inputs=None):
    see_break("backward")
    torch.autograd.backward(self, gradient, retain_graph, create_graph, inputs=inputs)


def _is_plain_leaf(tensor):
    """Without gradients no hook ever runs, so nothing more need be known of such a tensor."""
    return tensor.requires_grad and not follows_gradients()


def _add_hook(tensor, hook, is_later):
    handle = RemovableHandle({} if _is_plain_leaf(tensor) else autograd().hooks_of(tensor, is_later))
    handle.hooks[handle.id] = hook
    return handle


def register_hook(self, hook):
    return _add_hook(self, hook, False)


def register_post_accumulate_grad_hook(self, hook):
    return _add_hook(self, hook, True)


def retain_grad(self):
    see_break("retain_grad")
    if not _is_plain_leaf(self):
        autograd().retain_grad(self)


def detach_(self):
    autograd().detach_(self)
    return self


def _is_view(self):
    return autograd().is_view(self)


def clear_gradients(tensors, set_to_none):
    for tensor in tensors:
        if set_to_none:
            tensor.grad = None
        elif tensor.grad is not None:
            without_gradients(tensor.grad.detach_().zero_)


def refuse_sparse(gradients, taker):
    if follows_gradients():
        autograd().refuse_sparse(gradients, taker)


def rewrite(tensors, name="clipping"):
    """Writes new values into them, of which nothing is known."""
    if follows_gradients():
        autograd().count_writes(name, tensors)
        return
    for tensor in filter(torch.is_tensor, tensors):
        mark_written(tensor)
