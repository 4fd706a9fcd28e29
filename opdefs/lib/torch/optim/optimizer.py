"""The base of all optimisers: groups of parameters with their options, and state for each parameter."""

from collections import defaultdict

from _interpreter import is_opaque, require, take_on_trust, unchecked

import torch
from torch._switch import unchanged, unmodelled


class _Required:
    def __repr__(self):
        return "<required parameter>"


required = _Required()


def _checked(parameter, may_have_history):
    if not torch.is_tensor(parameter):
        raise TypeError(f"an optimiser takes tensors, not {type(parameter).__name__}")
    is_fit = may_have_history or parameter.is_leaf or parameter.retains_grad
    if not is_fit:
        raise ValueError(f"an optimiser takes only leaves, but {parameter} is computed from another tensor")
    return parameter


class Optimizer:
    def __init__(self, params, defaults):
        self.defaults, self.state, self.param_groups = defaults, defaultdict(dict), []
        self._pre_hooks, self._post_hooks = {}, {}
        if torch.is_tensor(params):
            raise TypeError("an optimiser takes a list of tensors or of dicts, not one tensor")
        groups = [params] if is_opaque(params) else list(params)
        if not groups:
            raise ValueError("the optimiser got no parameters")
        for group in groups if isinstance(groups[0], dict) else [{"params": groups}]:
            self.add_param_group(group)

    def add_param_group(self, param_group):
        if not isinstance(param_group, dict):
            raise TypeError(f"a group of parameters is a dict, not {type(param_group).__name__}")
        given = param_group["params"]
        if isinstance(given, set):
            raise TypeError("the parameters must be in an order, and a set has none")
        given = [given] if torch.is_tensor(given) or is_opaque(given) else list(given)
        if given and isinstance(given[0], tuple):
            param_group["param_names"], given = [name for name, _ in given], [tensor for _, tensor in given]
        differentiable = self.defaults.get("differentiable")
        param_group["params"] = []
        for one in given:
            if is_opaque(one):
                unchecked("gradient", "the optimiser has parameters that cannot be read")
            else:
                param_group["params"].append(_checked(one, differentiable))
        for name, default in self.defaults.items():
            if param_group.setdefault(name, default) is required:
                raise ValueError(f"a group of parameters gives no value for `{name}`")
        earlier = {id(parameter) for group in self.param_groups for parameter in group["params"]}
        if earlier and not earlier.isdisjoint(map(id, param_group["params"])):
            raise ValueError("a parameter is in more than one group")
        self.param_groups.append(param_group)

    def _parameters(self):
        return [parameter for group in self.param_groups for parameter in group["params"]]

    def zero_grad(self, set_to_none=True):
        torch.autograd._methods.clear_gradients(self._parameters(), set_to_none)

    def step(self, closure=None):
        raise NotImplementedError(f"{type(self).__name__} has no step method")

    def state_dict(self):
        numbers = {parameter: number for number, parameter in enumerate(self._parameters())}
        groups = [{**group, "params": [numbers[p] for p in group["params"]]} for group in self.param_groups]
        return {
            "state": {numbers.get(key, key): own for key, own in self.state.items()},
            "param_groups": groups,
        }

    def load_state_dict(self, state_dict):
        if is_opaque(state_dict):
            take_on_trust(state_dict, "to be the state of such an optimiser")
            return
        groups = state_dict["param_groups"]
        counts, own = ([len(group["params"]) for group in listed] for listed in (groups, self.param_groups))
        require(counts == own, f"the state has groups of {counts} parameters, not {own}", "invalid-argument")
        by_number = dict(zip([number for group in groups for number in group["params"]], self._parameters()))
        loaded = {by_number.get(key, key): dict(value) for key, value in state_dict["state"].items()}
        self.state = defaultdict(dict, loaded)
        self.param_groups = [{**new, "params": old["params"]} for new, old in zip(groups, self.param_groups)]

    def _register(self, hooks, hook):
        handle = torch.utils.hooks.RemovableHandle(hooks)
        hooks[handle.id] = hook
        return handle

    def register_step_pre_hook(self, hook):
        return self._register(self._pre_hooks, hook)

    def register_step_post_hook(self, hook):
        return self._register(self._post_hooks, hook)

    def register_state_dict_pre_hook(self, hook, prepend=False):
        return self._register({}, hook)

    register_state_dict_post_hook = register_load_state_dict_pre_hook = register_state_dict_pre_hook
    register_load_state_dict_post_hook = register_state_dict_pre_hook

    def __setstate__(self, state):
        self.__dict__.update(state)


def _use_grad_for_differentiable(step):
    return torch.no_grad()(step)


_disable_dynamo_if_unsupported = unchanged
__getattr__ = unmodelled(__name__)
