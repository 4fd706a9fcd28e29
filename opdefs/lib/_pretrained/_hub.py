"""Where a model's files are: in its folder, or in the local Hugging Face cache. Nothing is downloaded."""

import os
import re

import _files
import _reporting
import torch
from _interpreter import import_module, is_opaque, type_of, unsupported

_NOT_CACHED = "is not in the local Hugging Face cache"


def is_there(path, wanted="file"):
    kind = _files.kind(path, False)
    return type_of(kind) is str and kind == wanted


def _snapshot(name, revision=None, cache_dir=None, repo_type=None):
    repository, revision = f"{repo_type or 'model'}s--{name.replace('/', '--')}", revision or "main"
    for cache in filter(None, (cache_dir, _files.hub_cache())):
        reference = os.path.join(cache, repository, "refs", revision)
        commit = _files.read(reference).decode().strip() if is_there(reference) else revision
        if is_there(folder := os.path.join(cache, repository, "snapshots", commit), "folder"):
            return folder


def _is_name(text):
    return bool(re.fullmatch(r"\w[\w.-]*(/\w[\w.-]*)?", text))


def folder_of(name, options):
    """None if it is neither a folder that may be read, nor cached."""
    name = os.fspath(name)
    if is_there(name, "folder"):
        found = name
    else:
        found = _snapshot(name, options.get("revision"), options.get("cache_dir")) if _is_name(name) else None
    return found and os.path.join(found, options.get("subfolder") or "")


def required_file(name, filename, options):
    folder, name = folder_of(name, options), os.fspath(name)
    if folder and is_there(path := os.path.join(folder, filename)):
        return path
    inner = os.path.join(options.get("subfolder") or "", filename)
    if is_there(name, "folder") or not _is_name(name):
        _reporting.needed(_files.read(os.path.join(name, inner)), "this model")
    revision = f" --revision {options['revision']}" if options.get("revision") not in (None, "main") else ""
    message = f"`{name}` is not a folder, and its {inner} {_NOT_CACHED}"
    _reporting.fail("unsupported", message, (), f"get that one file: `hf download {name} {inner}{revision}`")


def refuse_adapter(model_id, *args, **options):
    folder = folder_of(model_id, options)
    if folder and is_there(os.path.join(folder, "adapter_config.json")):
        unsupported("`from_pretrained` of an adapter")


def cached_file(path_or_repo_id, filename, **options):
    """Only a model's config is known to exist. Any other file that is not here is taken not to."""
    if filename == "config.json":
        return required_file(path_or_repo_id, filename, options)
    folder = folder_of(path_or_repo_id, options)
    if folder and is_there(path := os.path.join(folder, filename)):
        return path
    if options.get("_raise_exceptions_for_missing_entries", True):
        _reporting.needed(_files.unread(f"{path_or_repo_id}/{filename}", "is not there"), "this call")


def _absent(name, filename):
    return _files.unread(f"{name}/{filename}".rstrip("/"), _NOT_CACHED)


def snapshot_download(repo_id, *, revision=None, cache_dir=None, repo_type=None, **options):
    if is_opaque(repo_id):
        return repo_id
    return _snapshot(repo_id, revision, cache_dir, repo_type) or _absent(repo_id, "")


def hf_hub_download(repo_id, filename, *, subfolder=None, **options):
    folder, inner = snapshot_download(repo_id, **options), os.path.join(subfolder or "", filename)
    if is_opaque(folder):
        return folder
    return path if is_there(path := os.path.join(folder, inner)) else _absent(repo_id, inner)


def timm_file(model_id, filename, cache_dir=None):
    name, _, revision = model_id.partition("@")
    return required_file(name, filename, {"revision": revision or None, "cache_dir": cache_dir})


def timm_state(config, cache_dir):
    """None if the config names no file, so that timm says what it makes of that."""
    name, _, revision = (config.get("hf_hub_id") or "").partition("@")
    own = None if config.get("source") == "hf-hub" else config.get("file")
    if config.get("state_dict") or not (name or own or config.get("url")):
        return None
    if config.get("custom_load") and (own or not name or config["custom_load"] == "hf"):
        return _files.unread(own or name or config["url"], "is in a format of the model's own")
    if own and config.get("source") != "local-dir":
        return import_module("timm.models").load_state_dict(own) if is_there(own) else torch.load(own)
    folder = own or (name and _snapshot(name, revision, cache_dir))
    chosen = config.get("hf_hub_filename")
    for filename in [chosen] if chosen else ["model.safetensors", "pytorch_model.bin"]:
        if folder and is_there(path := os.path.join(folder, filename)):
            return torch.load(path, "cpu")
    return _files.unread(own or name or config["url"], "has no weights on this machine")
