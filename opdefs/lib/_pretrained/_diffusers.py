"""`from_pretrained` of diffusers: the config builds the model, which must fit the weights."""

import inspect
import json
import os

import _files
import _reporting
import torch
from _interpreter import import_module, is_opaque, unsupported

from _pretrained import _hub, _weights

_STEMS = dict.fromkeys(("safetensors", "bin"), "diffusion_pytorch_model")
_OF_LOADING = """cache_dir device_map disable_mmap dduf_entries dtype force_download from_flax
    ignore_mismatched_sizes local_dir local_files_only low_cpu_mem_usage max_memory mirror offload_folder
    offload_state_dict output_loading_info proxies quantization_config resume_download revision subfolder
    token torch_dtype trust_remote_code use_auth_token use_safetensors user_agent variant"""


def _options(kwargs):
    """Takes them out, and leaves what changes the config."""
    return {key: kwargs.pop(key) for key in _OF_LOADING.split() if key in kwargs}


def _read_config(name, filename, options):
    path = name if _hub.is_there(os.fspath(name)) else _hub.required_file(name, filename, options)
    return _reporting.needed(json.loads(_files.read(os.fspath(path), "utf-8")), "this model")


def load_config(
    cls, pretrained_model_name_or_path, return_unused_kwargs=False, return_commit_hash=False, **kwargs
):
    config = _read_config(pretrained_model_name_or_path, cls.config_name, _options(kwargs))
    extras = [kwargs] if return_unused_kwargs else []
    if return_commit_hash:
        extras.append(None)
    return (config, *extras) if extras else config


def model(cls, pretrained_model_name_or_path, **kwargs):
    name, options = pretrained_model_name_or_path, _options(kwargs)
    if is_opaque(name):
        return name
    config = _read_config(name, cls.config_name, options)
    if options.get("quantization_config") or config.get("quantization_config"):
        unsupported("a quantised model")
    dtype = options.get("dtype") or options.get("torch_dtype")
    dtype = dtype if isinstance(dtype, torch.dtype) else None
    with _weights.default_dtype(dtype):
        built = cls.from_config(config, **kwargs)
    kept = getattr(built, "_keep_in_fp32_modules", None)
    _weights.keep_in_float32(built, dtype and ([kept] if isinstance(kept, str) else kept))
    stored = _weights.stored_shapes(name, _hub.folder_of(name, options), _STEMS, options)
    if is_opaque(stored):
        info = _weights.unknown_info(stored)
    else:
        own = built.state_dict(keep_vars=True)
        if any(key not in own for key in stored) and hasattr(built, "_fix_state_dict_keys_on_load"):
            built._fix_state_dict_keys_on_load(stored)
        info = _weights.compare(built, own, stored, options, "ValueError")
    _weights.place(built, options.get("device_map"))
    built.register_to_config(_name_or_path=name)
    built.eval()
    return (built, info) if options.get("output_loading_info") else built


def any_model(cls, pretrained_model_or_path, **kwargs):
    config = _read_config(pretrained_model_or_path, "config.json", kwargs)
    library, name = (
        ("diffusers", config["_class_name"]) if "_class_name" in config else ("transformers", "AutoModel")
    )
    return getattr(import_module(library), name).from_pretrained(pretrained_model_or_path, **kwargs)


def pipeline(cls, pretrained_model_name_or_path, **kwargs):
    name, options = pretrained_model_name_or_path, _options(kwargs)
    if is_opaque(name):
        return name
    if kwargs.get("custom_pipeline") or options.get("quantization_config"):
        unsupported("a custom or quantised pipeline")
    index = _read_config(name, cls.config_name, options)
    if cls.__name__ == "DiffusionPipeline":
        cls = getattr(import_module("diffusers"), index["_class_name"])
    parts = {}
    for key in list(inspect.signature(cls.__init__).parameters)[1:]:
        if key in kwargs:
            parts[key] = kwargs[key]
        elif isinstance(index.get(key), list) and len(index[key]) == 2:
            parts[key] = _component(name, key, *index[key], options)
        elif key in index or key in cls._optional_components:
            parts[key] = index.get(key)
    built = cls(**parts)
    built.register_to_config(_name_or_path=name)
    return built


def _component(name, key, library, class_name, options):
    if library is None:
        return None
    is_package = library in ("diffusers", "transformers")
    cls = getattr(import_module(library if is_package else f"diffusers.pipelines.{library}"), class_name)
    shared = ("cache_dir", "revision")
    if issubclass(cls, torch.nn.Module):
        shared += ("device_map", "dtype", "torch_dtype", "use_safetensors", "variant")
    given = {option: options[option] for option in shared if option in options}
    is_flat = not _hub.is_there(os.path.join(_hub.folder_of(name, given), key), "folder")
    is_local = _hub.is_there(os.fspath(name), "folder")
    return cls.from_pretrained(name, **given, **({} if is_flat and is_local else {"subfolder": key}))
