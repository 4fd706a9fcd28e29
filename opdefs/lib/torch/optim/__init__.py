"""PyTorch's optimisers. A step makes their state and writes the parameters; no value is worked out."""

from _interpreter import is_opaque, take_on_trust, unsupported
from _shapecli import autograd, make_tensor, meter, preserved_strides

import torch
from torch._cost import leave_out
from torch.optim.optimizer import Optimizer

_ADAM = {"lr": 1e-3, "betas": (0.9, 0.999), "eps": 1e-8, "weight_decay": 0}
_SWITCHES = {"foreach": None, "maximize": False, "differentiable": False}
_CAPTURABLE = {**_SWITCHES, "capturable": False}


def _new_like(tensor):
    return make_tensor(tensor.shape, tensor.dtype, tensor.device, preserved_strides(tensor))


class _Algorithm(Optimizer):
    """A subclass lists its options with their defaults, those that go by position first, and its state."""

    _options = {}
    _counters = ("step",)  # a number each
    _buffers = ()  # each like the parameter
    _optional_buffers = {}  # by the option that asks for it
    _dense_options = None  # those that rule out sparse gradients, if it takes any
    _temporaries = (3, 1)  # how many like a parameter a step holds: without `foreach`, and with it

    def __init__(self, params, *args, **kwargs):
        given = dict(zip(self._options, args))
        for name in kwargs:
            if name in given or name not in self._options:
                problem = "is given twice" if name in given else f"is no option of {type(self).__name__}"
                raise TypeError(f"`{name}` {problem}")
        options = {**self._options, **given, **kwargs}
        for name in ("lr", "eps", "weight_decay", "momentum"):
            if type(options.get(name)) in (int, float) and options[name] < 0:
                raise ValueError(f"`{name}` must not be negative, but is {options[name]}")
        for beta in options.get("betas", ()):
            if type(beta) is float and not 0 <= beta < 1:
                raise ValueError(f"a beta must be at least 0 and below 1, not {beta}")
        super().__init__(params, options)

    def _new_state(self, parameter, group):
        state = {name: make_tensor((), torch.float32, _CPU) for name in self._counters}
        wanted = [name for option, name in self._optional_buffers.items() if group[option]]
        return state | {name: _new_like(parameter) for name in [*self._buffers, *wanted]}

    def _check_layouts(self, gradients, group):
        name, refuse = f"`{type(self).__name__}`", torch.autograd._methods.refuse_sparse
        if self._dense_options is None:
            refuse(gradients, name)
        for option in self._dense_options or ():
            if not any(gradient.is_sparse is not False for gradient in filter(torch.is_tensor, gradients)):
                return
            if is_opaque(group[option]):
                take_on_trust(group[option], "to allow sparse gradients")
            elif group[option]:
                refuse(gradients, f"{name} with `{option}`")

    def _held_meanwhile(self, moved, group):
        """Parameters, and how many tensors like each; or like only the largest, if they go one by one."""
        one_by_one, at_once = self._temporaries
        if group.get("fused"):
            return moved, 0, False
        is_foreach = not moved[0].is_cpu if group.get("foreach") is None else group["foreach"]
        return moved, at_once if is_foreach else one_by_one, not is_foreach

    def step(self, closure=None):
        for hook in list(self._pre_hooks.values()):
            hook(self, (self,), {})
        loss = None if closure is None else torch.enable_grad()(closure)()
        for group in self.param_groups:
            if group.get("differentiable"):
                unsupported("a differentiable optimiser")
            moved = [parameter for parameter in group["params"] if parameter.grad is not None]
            self._check_layouts([parameter.grad for parameter in moved], group)
            for parameter in moved:
                if not self.state.get(parameter) and (state := self._new_state(parameter, group)):
                    self.state[parameter] = state
            # A fused kernel advances no version, so autograd does not notice its writes.
            written = [parameter.data for parameter in moved] if group.get("fused") else moved
            torch.autograd._methods.rewrite(written, f"{type(self).__name__}.step")
            if meter() and moved:
                state = [list(own.values()) for own in self.state.values()]
                meter().note_step(f"{type(self).__name__}.step", state, *self._held_meanwhile(moved, group))
        for hook in list(self._post_hooks.values()):
            hook(self, (self,), {})
        return loss


_CPU = torch.device("cpu")


class SGD(_Algorithm):
    _options = {"lr": 1e-3, "momentum": 0, "dampening": 0, "weight_decay": 0, "nesterov": False}
    _options |= {**_SWITCHES, "fused": None}
    _counters = ()
    _optional_buffers = {"momentum": "momentum_buffer"}
    _dense_options = ("weight_decay", "fused")
    _temporaries = (0, 0)

    def __init__(self, params, *args, **kwargs):
        super().__init__(params, *args, **kwargs)
        if self.defaults["nesterov"] and (self.defaults["momentum"] <= 0 or self.defaults["dampening"] != 0):
            raise ValueError("`nesterov` needs a momentum, and no dampening")


class Adam(_Algorithm):
    _options = {**_ADAM, "amsgrad": False, **_CAPTURABLE, "fused": None, "decoupled_weight_decay": False}
    _buffers = ("exp_avg", "exp_avg_sq")
    _optional_buffers = {"amsgrad": "max_exp_avg_sq"}


class AdamW(Adam):
    _options = Adam._options | {"weight_decay": 1e-2, "decoupled_weight_decay": True}


class Adamax(_Algorithm):
    _options = {**_ADAM, "lr": 2e-3, **_CAPTURABLE}
    _buffers = ("exp_avg", "exp_inf")
    _temporaries = (1, 1)


class NAdam(_Algorithm):
    _options = {**_ADAM, "lr": 2e-3, "momentum_decay": 4e-3, "decoupled_weight_decay": False, **_CAPTURABLE}
    _counters = ("step", "mu_product")
    _buffers = Adam._buffers


class RAdam(_Algorithm):
    _options = {**_ADAM, "decoupled_weight_decay": False, **_CAPTURABLE}
    _buffers = Adam._buffers
    _temporaries = (5, 1)


class Adadelta(_Algorithm):
    _options = {"lr": 1.0, "rho": 0.9, "eps": 1e-6, "weight_decay": 0, **_CAPTURABLE}
    _buffers = ("square_avg", "acc_delta")
    _temporaries = (3, 2)


class Adagrad(_Algorithm):
    _options = {"lr": 1e-2, "lr_decay": 0, "weight_decay": 0, "initial_accumulator_value": 0, "eps": 1e-10}
    _options |= {**_SWITCHES, "fused": None}
    _buffers = ("sum",)
    _dense_options = SGD._dense_options
    _temporaries = (2, 2)

    def __init__(self, params, *args, **kwargs):
        super().__init__(params, *args, **kwargs)
        for parameter in self._parameters():
            self.state[parameter] = self._new_state(parameter, self.defaults)


class RMSprop(_Algorithm):
    _options = {"lr": 1e-2, "alpha": 0.99, "eps": 1e-8, "weight_decay": 0, "momentum": 0, "centered": False}
    _options |= {"capturable": False, **_SWITCHES}
    _buffers = ("square_avg",)
    _optional_buffers = {"momentum": "momentum_buffer", "centered": "grad_avg"}
    _temporaries = (2, 1)


class Rprop(_Algorithm):
    _options = {"lr": 1e-2, "etas": (0.5, 1.2), "step_sizes": (1e-6, 50), **_CAPTURABLE}
    _buffers = ("prev", "step_size")


class ASGD(_Algorithm):
    _options = {"lr": 1e-2, "lambd": 1e-4, "alpha": 0.75, "t0": 1e6, "weight_decay": 0, **_CAPTURABLE}
    _counters = ("step", "eta", "mu")
    _buffers = ("ax",)
    _temporaries = (0, 1)


class Adafactor(_Algorithm):
    _options = {"lr": 1e-2, "beta2_decay": -0.8, "eps": (None, 1e-3), "d": 1.0, "weight_decay": 0.0}
    _options |= {"foreach": None, "maximize": False}
    _temporaries = (2, 1)

    def _new_state(self, parameter, group):
        state, new = super()._new_state(parameter, group), parameter.new_empty
        if parameter.ndim < 2:
            return state | {"variance": _new_like(parameter)}
        *batch, rows, columns = parameter.shape
        return state | {"row_var": new(*batch, rows, 1), "col_var": new(*batch, 1, columns)}


class Muon(_Algorithm):
    _options = {"lr": 1e-3, "weight_decay": 0.1, "momentum": 0.95, "nesterov": True}
    _options |= {
        "ns_coefficients": (3.4445, -4.775, 2.0315),
        "eps": 1e-7,
        "ns_steps": 5,
        "adjust_lr_fn": None,
    }
    _counters = ()
    _buffers = ("momentum_buffer",)

    def __init__(self, params, *args, **kwargs):
        super().__init__(params, *args, **kwargs)
        for parameter in self._parameters():
            if parameter.ndim != 2:
                raise ValueError(f"Muon takes only matrices, not {parameter}")


class SparseAdam(_Algorithm):
    _options = {"lr": 1e-3, "betas": (0.9, 0.999), "eps": 1e-8, "maximize": False}
    _counters = ()
    _buffers = Adam._buffers

    def _check_layouts(self, gradients, group):
        autograd().refuse_dense(gradients, "`SparseAdam`")


class LBFGS(_Algorithm):
    """The data decides how often it calls the closure, and what state it keeps. Twice shows any fault."""

    _options = {"lr": 1, "max_iter": 20, "max_eval": None, "tolerance_grad": 1e-7, "tolerance_change": 1e-9}
    _options |= {"history_size": 100, "line_search_fn": None}
    _counters = _dense_options = ()

    def step(self, closure):
        leave_out("the history of LBFGS, and all but two calls of its closure")
        loss = super().step(closure)
        if self.param_groups[0]["max_iter"] > 1:
            super().step(closure)
        return loss


_ALGORITHMS = (SGD, Adam, AdamW, Adamax, NAdam, RAdam, Adadelta, Adagrad, RMSprop, Rprop, ASGD, Adafactor)
_ALGORITHMS += (Muon, SparseAdam, LBFGS)
__all__ = ["Optimizer", "lr_scheduler", "swa_utils", *[algorithm.__name__ for algorithm in _ALGORITHMS]]


def __getattr__(name):
    """Each optimiser also has a module, as in `torch.optim.adamw.AdamW`."""
    if any(algorithm.__name__.lower() == name for algorithm in _ALGORITHMS):
        return torch.optim
    return torch._unmodelled.member(__name__, name)
