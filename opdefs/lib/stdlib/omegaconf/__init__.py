"""OmegaConf: loading, merging, interpolation, and configs typed by dataclasses."""

import dataclasses
import sys
from contextlib import contextmanager
from enum import Enum
from functools import wraps

import _files
from _interpreter import approximate, import_module, is_opaque, type_of
from _streams import note_written, open_file
from yaml import YAMLError, _only

from omegaconf import _interpolation, _merging
from omegaconf._hints import is_structured
from omegaconf._nodes import (
    MISSING,
    Container,
    DictConfig,
    ListConfig,
    is_config,
    is_interpolation,
    is_missing,
    wrapped,
)
from omegaconf.errors import (
    InterpolationResolutionError,
    InterpolationToMissingValueError,
    KeyValidationError,
    MissingMandatoryValue,
    ReadonlyConfigError,
    UnsupportedValueType,
    ValidationError,
)

__all__ = [
    "II", "MISSING", "SI", "Container", "DictConfig", "KeyValidationError", "ListConfig",
    "MissingMandatoryValue", "OmegaConf", "ReadonlyConfigError", "SCMode", "UnsupportedValueType",
    "ValidationError", "flag_override", "open_dict", "read_write",
]  # fmt: skip


class SCMode(Enum):
    DICT, DICT_CONFIG, INSTANTIATE = 1, 2, 3


def II(interpolation):
    return f"${{{interpolation}}}"


def SI(interpolation):
    return interpolation


def _of_configs(function):
    """What is asked of a config that could not be read is opaque."""

    @wraps(function)
    def checked(*args, **kwargs):
        for config in args if function.__name__ == "merge" else args[:1]:
            if is_opaque(config):
                return config
        return function(*args, **kwargs)

    return staticmethod(checked)


def _parsed(text):
    return _only(_files.parse("YAML", text, YAMLError, "omegaconf"))


def _plain(node, resolve, refuse_missing, mode):
    if not is_config(node) or (node._type is not None and mode is SCMode.DICT_CONFIG):
        return node
    builds, found = node._type is not None and mode is SCMode.INSTANTIATE, {}
    for key in node._keys():
        value = node._content[key]
        if (resolve or builds) if not is_missing(value) else (refuse_missing or builds):
            value = node._resolved(key)
        found[key] = _plain(value, resolve or builds, refuse_missing, mode)
    if not builds:
        return found if isinstance(node, DictConfig) else list(found.values())
    taken = [field.name for field in dataclasses.fields(node._type) if field.init]
    made = node._type(**{name: value for name, value in found.items() if name in taken})
    vars(made).update({name: value for name, value in found.items() if name not in taken})
    return made


def _register(name, resolver, *, replace=False, use_cache=False):
    if name in _interpolation.RESOLVERS and not replace:
        raise ValueError(f"the resolver `{name}` is already registered")
    _interpolation.RESOLVERS[name] = resolver


class OmegaConf:
    register_new_resolver = staticmethod(_register)

    @_of_configs
    def create(obj=None, parent=None, flags=None):
        if isinstance(obj, str):
            obj = _parsed(obj)
        if is_opaque(obj):
            return obj
        made = wrapped({} if obj is None else {obj: None} if isinstance(obj, str) else obj, parent, None)
        if not is_config(made):
            raise ValidationError(f"a config cannot be made of a {type(obj).__name__}")
        made._flags.update(flags or {})
        return made

    structured = create

    @_of_configs
    def load(file_):
        return OmegaConf.create((file_ if hasattr(file_, "read") else open_file(file_)).read())

    @staticmethod
    def save(config, f, resolve=False):
        note_written(f)

    @staticmethod
    def from_dotlist(dotlist):
        made = OmegaConf.create()
        for entry in dotlist:
            key, _, text = entry.partition("=")
            OmegaConf.update(made, key, _parsed(text))
        return made

    @staticmethod
    def from_cli(args_list=None):
        return OmegaConf.from_dotlist(_command_line() if args_list is None else args_list)

    @_of_configs
    def merge(*configs):
        first, *others = configs
        made = first.copy() if is_config(first) else wrapped(first, None, None)
        made.merge_with(*others)
        return made

    unsafe_merge = merge

    @_of_configs
    def update(cfg, key, value=None, *, merge=True, force_add=False):
        _merging.update(cfg, key, value, merge, force_add)

    @_of_configs
    def select(cfg, key, *, default=None, throw_on_resolution_failure=True, throw_on_missing=False):
        try:
            found = _interpolation.select(cfg, key)
        except MissingMandatoryValue:
            if throw_on_missing:
                raise
            return default
        except InterpolationResolutionError:
            if throw_on_resolution_failure:
                raise
            return default
        return found if is_opaque(found) else default if found is _interpolation.ABSENT else found

    @_of_configs
    def to_container(
        cfg, *, resolve=False, throw_on_missing=False, enum_to_str=False, structured_config_mode=SCMode.DICT
    ):
        if not is_config(cfg):
            raise ValueError(f"a {type(cfg).__name__} is not a config of OmegaConf")
        return _plain(cfg, resolve, throw_on_missing, structured_config_mode)

    @_of_configs
    def to_object(cfg):
        return _plain(cfg, True, True, SCMode.INSTANTIATE)

    @_of_configs
    def to_yaml(cfg, *, resolve=False, sort_keys=False):
        return approximate("the config as YAML")

    @_of_configs
    def resolve(cfg):
        for key in cfg._keys():
            if is_interpolation(cfg._content[key]):
                try:
                    value = cfg._resolved(key)
                    if is_config(value):
                        OmegaConf.resolve(value)
                except InterpolationToMissingValueError:
                    value = MISSING
                cfg._content[key] = wrapped(value, cfg, key)
            elif is_config(cfg._content[key]):
                OmegaConf.resolve(cfg._content[key])

    @_of_configs
    def masked_copy(conf, keys):
        keys = [keys] if isinstance(keys, str) else keys
        return OmegaConf.create({key: value for key, value in conf._content.items() if key in keys})

    @_of_configs
    def missing_keys(cfg):
        node, found = cfg if is_config(cfg) else wrapped(cfg, None, None), set()
        for key in node._keys():
            value = node._content[key]
            found |= OmegaConf.missing_keys(value) if is_config(value) else set()
            found |= {node._path(key)} if is_missing(value) else set()
        return found

    @_of_configs
    def get_type(obj, key=None):
        node = obj if key is None else obj[key]
        if not is_config(node):
            return node if isinstance(node, type) and is_structured(node) else type(node)
        return node._type or (dict if isinstance(node, DictConfig) else list)

    set_struct = _of_configs(lambda conf, value: conf._flags.update(struct=value))
    set_readonly = _of_configs(lambda conf, value: conf._flags.update(readonly=value))
    is_struct = _of_configs(lambda conf: conf._flag("struct"))
    is_readonly = _of_configs(lambda conf: conf._flag("readonly"))
    is_config = _of_configs(lambda obj: isinstance(obj, Container))
    is_dict = _of_configs(lambda obj: isinstance(obj, DictConfig))
    is_list = _of_configs(lambda obj: isinstance(obj, ListConfig))
    is_missing = _of_configs(lambda cfg, key: key in cfg._keys() and is_missing(cfg._content[key]))
    is_interpolation = _of_configs(
        lambda node, key: key in node._keys() and is_interpolation(node._content[key])
    )
    has_resolver = staticmethod(lambda name: name in _interpolation.RESOLVERS)
    clear_resolver = staticmethod(lambda name: _interpolation.RESOLVERS.pop(name, None) is not None)

    @staticmethod
    def clear_resolvers():
        _interpolation.RESOLVERS = dict(_interpolation.BUILT_IN)


def _command_line():
    """Empty, unless the program or a stub sets `sys.argv`."""
    if type_of(sys.argv) is list:
        return sys.argv[1:]
    _files.note_guess()
    return []


@contextmanager
def flag_override(config, names, values):
    names = [names] if isinstance(names, str) else names
    values = values if isinstance(values, list) else [values] * len(names)
    flags = config._flags if is_config(config) else {}
    before = {name: flags.get(name) for name in names}
    flags.update(zip(names, values))
    try:
        yield config
    finally:
        flags.update(before)


def open_dict(config):
    return flag_override(config, "struct", False)


def read_write(config):
    return flag_override(config, "readonly", False)


def __getattr__(name):
    if name not in ("omegaconf", "dictconfig", "listconfig", "base"):
        raise AttributeError(name)
    return import_module("omegaconf")
