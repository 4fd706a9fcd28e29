"""Hydra's `compose`, `main` and `instantiate`. Its own settings, under `hydra`, are left out."""

import os
from functools import wraps

import _files
from _interpreter import import_module, is_opaque, type_of, unsupported
from omegaconf import _command_line

from hydra.core.global_hydra import GlobalHydra

_UNSET = object()


def _folders(config_path, version_base):
    """A relative path starts at the file that names it."""
    if config_path is _UNSET:
        config_path = "." if version_base is _UNSET or version_base == "1.1" else None
    if is_opaque(config_path):
        return [config_path]
    return [] if config_path is None else [os.path.normpath(os.path.join(_files.own_folder(), config_path))]


class _Initialisation:
    def _use(self, folders):
        if GlobalHydra.folders is not None:
            raise ValueError("Hydra is initialised already; call `GlobalHydra.instance().clear()` first")
        GlobalHydra.folders = folders

    def __enter__(self):
        return None

    def __exit__(self, kind, error, trace):
        GlobalHydra.folders = None


class initialize(_Initialisation):
    def __init__(self, config_path=_UNSET, job_name=None, caller_stack_depth=1, version_base=_UNSET):
        self._use(_folders(config_path, version_base))


class initialize_config_dir(_Initialisation):
    def __init__(self, config_dir, job_name="app", version_base=_UNSET):
        self._use([os.fspath(config_dir)])


class initialize_config_module(_Initialisation):
    def __init__(self, config_module, job_name="app", version_base=_UNSET):
        self._use([os.path.dirname(import_module(config_module).__file__)])


def compose(config_name=None, overrides=None, return_hydra_config=False, strict=None):
    if GlobalHydra.folders is None:
        raise AssertionError("Hydra is not initialised; call `hydra.initialize` first")
    if return_hydra_config:
        unsupported("`return_hydra_config`")
    return import_module("hydra._composition").composed(GlobalHydra.folders, config_name, overrides or [])


def main(config_path=_UNSET, config_name=None, version_base=_UNSET):
    folders = _folders(config_path, version_base)

    def decorate(task):
        @wraps(task)
        def run(cfg_passthrough=None):
            if type_of(cfg_passthrough) is not type(None):
                return task(cfg_passthrough)
            GlobalHydra.folders = folders
            try:
                task(compose(config_name, _command_line()))
            finally:
                GlobalHydra.folders = None

        return run

    return decorate
