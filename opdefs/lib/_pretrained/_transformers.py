"""`PreTrainedModel.from_pretrained`: the config builds the model, which must fit the weights."""

import copy
import os
import re

import torch
from _interpreter import import_module, is_opaque, unsupported
from _reporting import unchecked

from _pretrained import _hub, _weights

_STEMS = {"safetensors": "model", "bin": "pytorch_model"}
_OF_THE_HUB = ("cache_dir", "revision", "subfolder")
_OF_LOADING = """config device_map dtype generation_config ignore_mismatched_sizes key_mapping
    output_loading_info state_dict torch_dtype use_safetensors variant"""
_WITHOUT_EFFECT = """_commit_hash _fast_init _from_auto _from_pipeline adapter_kwargs adapter_name
    allow_all_kernels disable_mmap force_download kernel_config kernels_mode local_files_only
    low_cpu_mem_usage max_memory mirror offload_buffers offload_folder offload_state_dict proxies
    resume_download token tqdm_class trust_remote_code use_auth_token use_kernels weights_only"""
_UNSUPPORTED = """device_mesh distributed_config from_flax from_tf fusion_config gguf_file load_in_4bit
    load_in_8bit quantization_config tp_plan tp_size"""
_OLD_NAMES = {
    "LayerNorm.gamma": "LayerNorm.weight",
    "LayerNorm.beta": "LayerNorm.bias",
    "weight_g": "parametrizations.weight.original0",
    "weight_v": "parametrizations.weight.original1",
}
_MOVED_BUFFERS = ("rotary_emb.inv_freq", "position_ids")  # old checkpoints have them in other places


def from_pretrained(cls, pretrained_model_name_or_path, *model_args, **kwargs):
    name = pretrained_model_name_or_path
    if is_opaque(name):
        return name
    for key in _UNSUPPORTED.split():
        if kwargs.pop(key, None):
            unsupported(f"`from_pretrained` with `{key}`")
    hub = {key: kwargs.pop(key) for key in _OF_THE_HUB if key in kwargs}
    options = {key: kwargs.pop(key, None) for key in (*_OF_LOADING.split(), *_WITHOUT_EFFECT.split())}
    if name is not None:
        _hub.refuse_adapter(name, **hub)
    config, kwargs = _config(cls, name, options["config"], hub, kwargs)
    folder = None if name is None else _hub.folder_of(name, hub)
    if options["state_dict"] is None:
        stored = _weights.stored_shapes(name, folder, _STEMS, options)
    else:
        stored = {key: (value.dtype, tuple(value.shape)) for key, value in options["state_dict"].items()}
    dtype = _dtype(cls, config, stored, options["dtype"] or options["torch_dtype"])
    config.name_or_path = name
    with _weights.default_dtype(dtype):
        model = cls(config, *model_args, **kwargs)
    if dtype in (torch.float16, torch.bfloat16):
        _weights.keep_in_float32(model, getattr(model, "_keep_in_fp32_modules_strict", None))
        _weights.keep_in_float32(model, dtype is torch.float16 and model._keep_in_fp32_modules)
    info = _weights.unknown_info(stored) if is_opaque(stored) else _compared(model, stored, options)
    _weights.place(model, options["device_map"])
    model.eval()
    if model.can_generate():
        _set_generation_config(model, options["generation_config"], folder)
    return (model, info) if options["output_loading_info"] else model


def _converts_weights(cls):
    """Such a release renames weights by a table of its own, and keeps the dtype that they were saved in."""
    return hasattr(cls, "_get_dtype_plan")


def _config(cls, name, given, hub, kwargs):
    """With the arguments that are left for the model."""
    if given is None or isinstance(given, (str, os.PathLike)):
        config, kwargs = cls.config_class.from_pretrained(
            given or name, return_unused_kwargs=True, **hub, **kwargs
        )
    else:
        config = copy.deepcopy(given)
    for key in ("attn_implementation", "experts_implementation"):
        if key in kwargs:
            setattr(config, f"_{key}", kwargs.pop(key))
    if getattr(config, "quantization_config", None):
        unsupported("a quantised model")
    return config, kwargs


def _dtype(cls, config, stored, wanted):
    field = "dtype" if hasattr(config, "dtype") else "torch_dtype"
    wanted = wanted.get("") if isinstance(wanted, dict) else wanted
    if wanted == "auto" or (wanted is None and _converts_weights(cls)):
        wanted = getattr(config, field, None) or _weights.dtype_of(stored)
    dtype = getattr(torch, wanted) if isinstance(wanted, str) else wanted or torch.get_default_dtype()
    for part in (config, *[getattr(config, key, None) for key in getattr(config, "sub_configs", ())]):
        if part is not None:
            setattr(part, field, dtype)
    return dtype


def _set_generation_config(model, given, folder):
    if given is not None:
        model.generation_config = copy.deepcopy(given)
    elif folder and _hub.is_there(os.path.join(folder, "generation_config.json")):
        model.generation_config = import_module("transformers").GenerationConfig.from_pretrained(folder)


def _compared(model, stored, options):
    own = model.state_dict(keep_vars=True)
    patterns = options["key_mapping"] or getattr(model, "_checkpoint_conversion_mapping", None) or {}
    named, excused = {_placed(model, own, _renamed(key, own, patterns)): stored[key] for key in stored}, []
    loaded = {id(own[key]) for key in named if key in own}
    has_strays = any(key not in own for key in named) and any(
        id(tensor) not in loaded for tensor in own.values()
    )
    if has_strays and _converts_weights(model):
        named, excused = _converted(model, own, stored, options["key_mapping"])
    return _weights.compare(
        model, own, _without_old_buffers(model, own, named), options, "RuntimeError", excused
    )


def _without_old_buffers(model, own, stored):
    """A checkpoint may have buffers that the model no longer saves."""
    buffers = dict(model.named_buffers())
    moved = tuple([end for key in buffers for end in _MOVED_BUFFERS if key.endswith(end)])
    return {
        key: entry
        for key, entry in stored.items()
        if key in own or not (key.endswith(moved) or _placed(model, buffers, key) in buffers)
    }


def _renamed(key, own, patterns):
    for pattern, replacement in patterns.items():
        if re.search(pattern, key):
            return re.sub(pattern, replacement, key)
    for old, new in _OLD_NAMES.items() if key not in own and key.endswith(tuple(_OLD_NAMES)) else ():
        if key.endswith(old):
            return key.removesuffix(old) + new
    return key


def _placed(model, own, key):
    """A base model takes the weights of one with a head, and the other way round."""
    prefix = f"{model.base_model_prefix}."
    return next((name for name in (key, key.removeprefix(prefix), prefix + key) if name in own), key)


def _converted(model, own, stored, key_mapping):
    """By the library's own table. Also the keys whose weights it splits, joins or transposes."""
    loading = import_module("transformers.core_model_loading")
    table = import_module("transformers.conversion_mapping").get_model_conversion_mapping(model, key_mapping)
    renamings = [entry for entry in table if isinstance(entry, loading.WeightRenaming)]
    converters = [entry for entry in table if isinstance(entry, loading.WeightConverter)]
    named, excused = {}, []
    for key in sorted(stored, key=loading.dot_natural_key):
        new, pattern = loading.rename_source_key(key, renamings, converters)
        if _placed(model, own, new) not in own and key in own:
            new, pattern = key, None
        targets = next((c.target_patterns for c in converters if pattern in c.source_patterns), [""])
        for name in [_placed(model, own, new.replace(targets[0], target)) for target in targets]:
            named[name] = stored[key]
            if pattern is not None and name in own:
                excused.append(name)
    if excused:
        unchecked(
            "state-hooks", f"the weights that are converted on loading, as `{excused[0]}`, are taken to fit"
        )
    return named, set(excused)
