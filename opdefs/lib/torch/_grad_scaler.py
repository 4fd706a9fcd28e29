"""`GradScaler`. No gradient is ever infinite here, so every step is taken and the scale stays."""

from _interpreter import require

import torch


class GradScaler:
    def __init__(
        self,
        device="cuda",
        init_scale=65536.0,
        growth_factor=2.0,
        backoff_factor=0.5,
        growth_interval=2000,
        enabled=True,
    ):
        self._settings = {"scale": init_scale, "growth_factor": growth_factor}
        self._settings |= {"backoff_factor": backoff_factor, "growth_interval": growth_interval}
        # Without a GPU, eager turns a scaler for one off. A loss that is there shows that a GPU is meant.
        self._wanted, self._enabled = enabled, enabled and device == "cpu"
        self._has_scaled = False
        self._stages = {}  # what each optimiser has been through since the last update

    def is_enabled(self):
        return self._enabled

    def scale(self, outputs):
        if isinstance(outputs, (list, tuple)):
            return type(outputs)([self.scale(output) for output in outputs])
        if torch.is_tensor(outputs) and not outputs.is_cpu:
            self._enabled = self._wanted
        self._has_scaled = True
        return outputs * torch.empty(()) if self._enabled else outputs

    def unscale_(self, optimizer):
        if not self._enabled:
            return
        require(
            self._has_scaled, "the scaler has scaled no loss; use `scaler.scale(loss).backward()`", "autograd"
        )
        if stage := self._stages.get(id(optimizer)):
            raise RuntimeError(f"this optimiser has been through `{stage}` since the last `update`")
        gradients = _gradients(optimizer)
        for gradient in gradients:
            message = f"a scaler cannot unscale {gradient}; keep the parameters in float32, and use autocast"
            require(gradient.dtype != torch.float16, message, "autograd")
        torch.autograd._methods.rewrite(gradients, "unscale_")
        self._stages[id(optimizer)] = "unscale_"

    def step(self, optimizer, *args, **kwargs):
        if self._enabled:
            if "closure" in kwargs:
                raise RuntimeError("a scaler's step takes no closure")
            if self._stages.get(id(optimizer)) != "unscale_":
                self.unscale_(optimizer)
            require(
                bool(_gradients(optimizer)), "none of the optimiser's parameters has a gradient", "autograd"
            )
            self._stages[id(optimizer)] = "step"
        return optimizer.step(*args, **kwargs)

    def update(self, new_scale=None):
        is_due = bool(self._stages) or new_scale is not None or not self._enabled
        require(is_due, "the scaler has taken no step since its last `update`", "autograd")
        self._stages = {}

    def get_scale(self):
        return self._settings["scale"] if self._enabled else 1.0

    def state_dict(self):
        return {**self._settings, "_growth_tracker": 0} if self._enabled else {}

    def load_state_dict(self, state_dict):
        pass

    def __getattr__(self, name):
        verb, _, setting = name.partition("_")
        if verb not in ("get", "set") or setting not in self._settings:
            raise AttributeError(f"'GradScaler' object has no attribute '{name}'")
        return (
            (lambda: self._settings[setting])
            if verb == "get"
            else lambda new: self._settings.update({setting: new})
        )


def _gradients(optimizer):
    if not isinstance(optimizer, torch.optim.Optimizer):
        return [torch.empty(())]  # one that cannot be read is taken to be in order
    return [p.grad for group in optimizer.param_groups for p in group["params"] if p.grad is not None]
