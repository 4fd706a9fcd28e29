"""A user's own reparametrisation of a weight."""

from torch._switch import Switch
from torch.nn.modules.container import ModuleDict, ModuleList
from torch.nn.parameter import Parameter
from torch.nn.utils import remove_weight_norm

cached = Switch


def register_parametrization(module, tensor_name, parametrization, *, unsafe=False):
    if not is_parametrized(module):
        module.parametrizations = ModuleDict()

    def recompute(module, inputs=None):
        chain = module.parametrizations[tensor_name]
        value = chain.original
        for step in chain:
            value = step(value)
        module.__dict__[tensor_name] = value

    if tensor_name not in module.parametrizations:
        chain = module.parametrizations[tensor_name] = ModuleList()
        chain.original = getattr(module, tensor_name)
        delattr(module, tensor_name)
        chain.handle = module.register_forward_pre_hook(recompute)
    module.parametrizations[tensor_name].append(parametrization)
    recompute(module)
    return module


def is_parametrized(module, tensor_name=None):
    chains = getattr(module, "parametrizations", ())
    return len(chains) > 0 if tensor_name is None else tensor_name in chains


def remove_parametrizations(module, tensor_name, leave_parametrized=True):
    if not is_parametrized(module, tensor_name):
        return remove_weight_norm(module, tensor_name)
    chain = module.parametrizations.pop(tensor_name)
    chain.handle.remove()
    setattr(
        module, tensor_name, Parameter(getattr(module, tensor_name) if leave_parametrized else chain.original)
    )
    return module
