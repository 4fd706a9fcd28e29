"""Autocast: within it, some ops get their floating-point arguments in another dtype."""

import _shapecli

import torch
from torch._switch import Switch, unchanged

_dtypes = {"cpu": torch.bfloat16, "cuda": torch.float16}
_active = set()
_interceptors = []  # one, while any device is active
# Without a GPU, eager turns autocast for `cuda` off. A tensor there shows that a GPU is meant.
_present = {"cpu"}


def _cast(value, device, dtype):
    if isinstance(value, (list, tuple)) and any(map(torch.is_tensor, value)):
        return [_cast(item, device, dtype) for item in value]
    return value.to(dtype) if torch._autocast_policies.is_eligible(value, device) else value


def _cast_arguments(op, args, kwargs, proceed):
    _present.update([value.device.type for value in args if torch.is_tensor(value)])
    for device in _active:
        dtype = torch._autocast_policies.dtype_for(device, _dtypes[device], op.name, args, kwargs)
        if dtype is not None:
            args = [_cast(value, device, dtype) for value in args]
            kwargs = {key: _cast(value, device, dtype) for key, value in kwargs.items()}
    return proceed(args, kwargs)


class autocast(Switch):
    def __init__(self, device_type, dtype=None, enabled=True, cache_enabled=None):
        self.device, self.dtype = device_type, dtype
        self.enabled = enabled and dtype in (None, torch.float16, torch.bfloat16)
        self._before = []
        if self.enabled and device_type not in ("cpu", "cuda"):
            _shapecli.unsupported(f"autocast on {device_type} is not supported")

    def _switch(self, enabled, dtype):
        (_active.add if enabled else _active.discard)(self.device)
        _dtypes[self.device] = dtype
        if _active and not _interceptors:
            _interceptors.append(_shapecli.push_interceptor(_cast_arguments))
        elif _interceptors and not _active:
            _shapecli.remove_interceptor(_interceptors.pop())

    def __enter__(self):
        self._before.append((self.device in _active, _dtypes.get(self.device)))
        self._switch(self.enabled, self.dtype or _dtypes.get(self.device))
        return self

    def __exit__(self, kind, error, trace):
        self._switch(*self._before.pop())


def is_autocast_enabled(device_type="cuda"):
    return device_type in _active and device_type in _present


def is_autocast_cpu_enabled():
    return "cpu" in _active


def get_autocast_dtype(device_type):
    return _dtypes[device_type]


def get_autocast_gpu_dtype():
    return _dtypes["cuda"]


def get_autocast_cpu_dtype():
    return _dtypes["cpu"]


def custom_fwd(fwd=None, *, device_type="cuda", cast_inputs=None):
    if fwd is None:
        return lambda function: custom_fwd(function, device_type=device_type, cast_inputs=cast_inputs)

    def forward(*args, **kwargs):
        if cast_inputs is None or device_type not in _active:
            return fwd(*args, **kwargs)
        with autocast(device_type, enabled=False):
            return fwd(*[_cast(value, device_type, cast_inputs) for value in args], **kwargs)

    return forward


custom_bwd = unchanged


class GradScaler(Switch):
    def scale(self, outputs):
        return outputs


def is_autocast_available(device_type):
    return device_type != "meta"


def __getattr__(name):
    return torch.amp if name in ("autocast_mode", "grad_scaler") else torch._unmodelled.member(__name__, name)
