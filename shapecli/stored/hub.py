"""Where the local Hugging Face cache is."""

from __future__ import annotations

import os

from shapecli.files import Files

_VARIABLES = (
    ("HF_HUB_CACHE", ""),
    ("HUGGINGFACE_HUB_CACHE", ""),
    ("HF_HOME", "hub"),
    ("XDG_CACHE_HOME", "huggingface/hub"),
)


def hub_cache(files: Files) -> str:
    for variable, inner in _VARIABLES:
        if folder := files.variable(variable):
            return os.path.abspath(os.path.join(expand_user(folder, files), inner))
    return expand_user("~/.cache/huggingface/hub", files)


def is_cached(name: str) -> bool:
    return os.path.isdir(os.path.join(hub_cache(Files()), f"models--{name.replace('/', '--')}"))


def expand_user(name: str, files: Files) -> str:
    is_in_home = name == "~" or name.startswith("~/")
    return (files.variable("HOME") or os.path.expanduser("~")) + name[1:] if is_in_home else name
