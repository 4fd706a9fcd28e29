"""Autocast: within it, some ops get their floating-point arguments in another dtype."""

import _shapecli
from _interpreter import is_opaque, take_on_trust

import torch
from torch._switch import Switch

_dtypes = {"cpu": torch.bfloat16, "cuda": torch.float16}
_active = set()
_interceptors = []  # one, while any device is active
# Without a GPU, eager turns autocast for `cuda` off. A tensor there shows that a GPU is meant.
_present = {"cpu"}
_blocks = []  # for each open one, whether it keeps the copies of weights
_copies = {}


def _is_cached(tensor):
    """One copy of a weight serves all its uses until the outermost block ends."""
    return tensor.requires_grad and tensor.dtype == torch.float32 and all(_blocks[-1:]) and tensor.is_leaf


def _is_kept(tensor, device):
    return tensor.device.type == device and not torch.is_inference_mode_enabled() and _is_cached(tensor)


def _cast(value, device, dtype):
    if torch.is_tensor(value) and dtype == _dtypes[device]:
        if torch.is_grad_enabled() and _is_cached(value):
            if (value, dtype) not in _copies:
                _copies[value, dtype] = value.to(dtype) if value.device.type == device else value
            return _copies[value, dtype]
        # Without gradients, only the cost shows that there is one copy.
        if _shapecli.meter() and _is_kept(value, device):
            _shapecli.meter().keep_cast(value, copy := value.to(dtype))
            return copy
    if isinstance(value, (list, tuple)) and any(map(torch.is_tensor, value)):
        return [_cast(item, device, dtype) for item in value]
    return value.to(dtype) if torch._autocast_policies.is_eligible(value, device) else value


def _cast_arguments(op, args, kwargs, proceed):
    _present.update([value.device.type for value in args if torch.is_tensor(value)])
    restored = None
    for device in _active:
        dtype = torch._autocast_policies.dtype_for(device, _dtypes[device], op.name, args, kwargs)
        if dtype is not None:
            if torch._autocast_policies.casts_back(device, op.name):
                restored = args[0].dtype
            args = [_cast(value, device, dtype) for value in args]
            kwargs = {key: _cast(value, device, dtype) for key, value in kwargs.items()}
    result = proceed(args, kwargs)
    if op.name == "multi_head_attention_forward" and "cuda" in _active and isinstance(result, tuple):
        return result[0], _cast(result[1], "cuda", torch.float32)  # the weights come from a softmax
    return result if restored is None else torch.utils._pytree.tree_map(lambda t: t.to(restored), result)


def set_autocast_enabled(*args):
    device, enabled = ("cuda", *args)[-2:]
    (_active.add if enabled else _active.discard)(device)
    if _active and not _interceptors:
        _interceptors.append(_shapecli.push_interceptor(_cast_arguments))
    elif _interceptors and not _active:
        _shapecli.remove_interceptor(_interceptors.pop())


def set_autocast_dtype(device_type, dtype):
    _dtypes[device_type] = dtype


class autocast(Switch):
    def __init__(self, device_type, dtype=None, enabled=True, cache_enabled=None):
        if is_opaque(enabled):
            take_on_trust(enabled, "to leave autocast off")
            enabled = False
        self.device, self.dtype = device_type, dtype
        self.enabled = enabled and dtype in (None, torch.float16, torch.bfloat16)
        self._before, self.caches = [], cache_enabled is not False
        if self.enabled and device_type not in ("cpu", "cuda"):
            _shapecli.unsupported(f"autocast on {device_type} is not supported")

    def _switch(self, enabled, dtype):
        set_autocast_enabled(self.device, enabled)
        set_autocast_dtype(self.device, dtype)

    def __enter__(self):
        self._before.append((self.device in _active, _dtypes.get(self.device)))
        self._switch(self.enabled, self.dtype or _dtypes.get(self.device))
        _blocks.append(self.caches)
        return self

    def __exit__(self, kind, error, trace):
        self._switch(*self._before.pop())
        _blocks.pop()
        if not _blocks:
            _copies.clear()
            if _shapecli.meter():
                _shapecli.meter().drop_casts()


class present_autocast(Switch):
    """Brings back autocast as it is now, for code that the backward pass runs."""

    def __init__(self):
        self.blocks = [autocast(device, _dtypes[device], device in _active) for device in ("cpu", "cuda")]

    def __enter__(self):
        for block in self.blocks:
            block.__enter__()

    def __exit__(self, kind, error, trace):
        for block in reversed(self.blocks):
            block.__exit__(kind, error, trace)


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
        is_cast = cast_inputs is not None and device_type in _active
        with autocast(device_type, enabled=False) if is_cast else Switch():
            if args and isinstance(args[0], torch.autograd.function.FunctionCtx):
                args[0]._autocast = present_autocast()
            return fwd(
                *[_cast(value, device_type, cast_inputs) if is_cast else value for value in args], **kwargs
            )

    return forward


def custom_bwd(bwd=None, *, device_type="cuda"):
    if bwd is None:
        return custom_bwd

    def backward(context, *gradients):
        with getattr(context, "_autocast", None) or Switch():
            return bwd(context, *gradients)

    return backward


def is_autocast_available(device_type):
    return device_type != "meta"


def __getattr__(name):
    if name == "GradScaler":
        return torch._grad_scaler.GradScaler
    return torch.amp if name in ("autocast_mode", "grad_scaler") else torch._unmodelled.member(__name__, name)
