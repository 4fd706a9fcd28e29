"""A weight that is computed from other tensors whenever it is read."""

from _interpreter import require

import torch
from torch._switch import Switch
from torch.nn.modules.container import ModuleDict, ModuleList
from torch.nn.parameter import Parameter

cached = Switch


class ParametrizationList(ModuleList):
    def __init__(self, first, tensor):
        super().__init__([first])
        stored = first.right_inverse(tensor) if hasattr(first, "right_inverse") else tensor
        self.is_tensor, self.is_learnt = torch.is_tensor(stored), isinstance(tensor, Parameter)
        named = {"original": stored} if self.is_tensor else {f"original{n}": t for n, t in enumerate(stored)}
        self.names = list(named)
        for name, part in named.items():
            self.keep(self, name, part)

    def keep(self, owner, name, tensor):
        if self.is_learnt:
            owner.register_parameter(name, tensor if isinstance(tensor, Parameter) else Parameter(tensor))
        else:
            owner.register_buffer(name, tensor)

    def forward(self):
        values = [getattr(self, name) for name in self.names]
        for step in self:
            values = [step(*values)]
        return values[0]


def register_parametrization(module, tensor_name, parametrization, *, unsafe=False):
    before = getattr(module, tensor_name)
    if not is_parametrized(module):
        module.parametrizations = ModuleDict()
        module.__class__ = type(f"Parametrized{type(module).__name__}", (type(module),), {})
    if tensor_name in module.parametrizations:
        module.parametrizations[tensor_name].append(parametrization)
    else:
        delattr(module, tensor_name)
        module.parametrizations[tensor_name] = ParametrizationList(parametrization, before)
        setattr(
            type(module), tensor_name, property(lambda self: self.parametrizations[tensor_name].forward())
        )
    if not unsafe:
        after = getattr(module, tensor_name)
        is_alike = after.dtype == before.dtype and after.shape == before.shape
        require(
            is_alike,
            f"the parametrization turns {before} into {after}, which needs unsafe=True",
            raises="ValueError",
        )
    return module


def is_parametrized(module, tensor_name=None):
    chains = getattr(module, "parametrizations", ())
    return len(chains) > 0 if tensor_name is None else tensor_name in chains


def type_before_parametrizations(module):
    return type(module).__bases__[0] if is_parametrized(module) else type(module)


def remove_parametrizations(module, tensor_name, leave_parametrized=True):
    if not is_parametrized(module, tensor_name):
        raise ValueError(f"`{tensor_name}` of {type(module).__name__} has no parametrization")
    chain = module.parametrizations.pop(tensor_name)
    delattr(type(module), tensor_name)
    chain.keep(module, tensor_name, chain.forward() if leave_parametrized else chain.original)
    if not is_parametrized(module):
        del module.parametrizations
        module.__class__ = type(module).__bases__[0]
    return module
