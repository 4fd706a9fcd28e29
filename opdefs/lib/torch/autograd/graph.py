"""Hooks on what is saved for the backward pass."""

from _shapecli import autograd, follows_gradients

from torch._switch import Switch, unmodelled


class saved_tensors_hooks(Switch):
    def __init__(self, pack_hook, unpack_hook):
        self.pack_hook, self.unpack_hook = pack_hook, unpack_hook

    def __enter__(self):
        if follows_gradients():
            autograd().push_saving_hooks(self.pack_hook, self.unpack_hook)

    def __exit__(self, kind, error, trace):
        if follows_gradients():
            autograd().pop_saving_hooks()


class save_on_cpu(saved_tensors_hooks):
    def __init__(self, pin_memory=False, device_type="cuda"):
        super().__init__(lambda tensor: (tensor.cpu(), tensor.device), lambda packed: packed[0].to(packed[1]))


class allow_mutation_on_saved_tensors(saved_tensors_hooks):
    def __init__(self):
        super().__init__(lambda tensor: tensor, lambda tensor: tensor)


__getattr__ = unmodelled(__name__)
