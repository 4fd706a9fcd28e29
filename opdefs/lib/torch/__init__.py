"""The names of `torch` that are not ops. Those of its submodules load when first asked for."""

import _shapecli
from _interpreter import in_dependency, opaque

import torch

_ELSEWHERE = {
    **dict.fromkeys(["no_grad", "enable_grad", "set_grad_enabled", "inference_mode"], "autograd"),
    **dict.fromkeys(["is_grad_enabled", "is_inference_mode_enabled"], "autograd"),
    **dict.fromkeys(["autocast", "is_autocast_enabled", "get_autocast_dtype", "GradScaler"], "amp"),
    **dict.fromkeys(["get_autocast_gpu_dtype", "get_autocast_cpu_dtype", "is_autocast_cpu_enabled"], "amp"),
    **dict.fromkeys(["set_autocast_enabled", "set_autocast_dtype"], "amp"),
    **dict.fromkeys(["finfo", "iinfo"], "_type_info"),
    "detach_": "autograd",
    "compile": "compiler",
    **dict.fromkeys(["load", "save"], "serialization"),
    "vmap": "func",
    **dict.fromkeys(["_check_with", "_check_tensor_all_with"], "_checks"),
    "while_loop": "_higher_order_ops",
    "__version__": "version",
}
_WITHOUT_EFFECT = [
    *["set_printoptions", "set_float32_matmul_precision", "use_deterministic_algorithms"],
    *["set_anomaly_enabled", "set_warn_always", "clear_autocast_cache"],
]
_BREAKING = ["set_num_threads", "set_num_interop_threads", "set_flush_denormal", "set_rng_state"]
_DETERMINISM = ["are_deterministic_algorithms_enabled", "is_deterministic_algorithms_warn_only_enabled"]
_UNREADABLE = [
    *_DETERMINISM,
    "initial_seed",
    "seed",
    "get_rng_state",
    "get_num_threads",
    "get_float32_matmul_precision",
]
__all__ = ["Generator", "Size", "Tensor", "device", "dtype", "get_default_dtype", "is_tensor", "manual_seed"]
__all__ += [name for name in _ELSEWHERE if not name.startswith("_")]


def __getattr__(name):
    if name in _ELSEWHERE:
        return getattr(getattr(torch, _ELSEWHERE[name]), name)
    if name in _WITHOUT_EFFECT:
        return lambda *args, **kwargs: None
    if name in _BREAKING:
        return torch._switch.breaking(name)
    if name in _DETERMINISM and in_dependency():
        return lambda: False  # a package only chooses its kernels by these
    if name in _UNREADABLE:
        return opaque(f"torch.{name}")
    raise AttributeError(f"module 'torch' has no attribute '{name}'")


class Generator:
    def __init__(self, device="cpu"):
        _shapecli.see_break("torch.Generator")
        self.device = torch.device(device)

    def manual_seed(self, seed):
        _shapecli.see_break("manual_seed")
        return self

    set_state = manual_seed

    def seed(self):
        return opaque("torch.Generator.seed")

    initial_seed = get_state = seed


default_generator = Generator()
manual_seed = default_generator.manual_seed
get_default_dtype = _shapecli.default_dtype
get_default_device = _shapecli.default_device


def is_tensor(obj):
    return isinstance(obj, torch.Tensor)


def is_inference(input):
    return input.is_inference()


def set_default_dtype(d):
    if not d.is_floating_point:
        raise TypeError(f"the default dtype must be a floating-point one, not {d}")
    _shapecli.set_defaults(dtype=d)


def set_default_device(device):
    _shapecli.set_defaults(device=torch.device(device or "cpu"))


def set_default_tensor_type(t):
    example = torch.empty(0).type(t)
    _shapecli.set_defaults(example.dtype, example.device)
