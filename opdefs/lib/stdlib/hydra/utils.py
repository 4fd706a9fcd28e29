"""Building objects from configs that name a `_target_`."""

import os
from functools import partial

from _interpreter import import_module, is_opaque, type_of
from omegaconf import DictConfig, OmegaConf, SCMode
from omegaconf._nodes import is_config, is_missing, wrapped

from hydra.errors import InstantiationException

_SPECIAL = ("_target_", "_convert_", "_recursive_", "_partial_", "_args_")
_MODES = {"all": SCMode.DICT, "partial": SCMode.DICT_CONFIG, "object": SCMode.INSTANTIATE}


def get_object(path):
    if is_opaque(path):
        return path
    name, *rest = path.split(".")
    found = import_module(name)
    for part in rest:
        name = f"{name}.{part}"
        try:
            found = getattr(found, part)
        except AttributeError as error:
            try:
                found = import_module(name, True)
            except ImportError:
                raise InstantiationException(f"cannot find `{path}`: {error}") from None
    return found


get_class = get_method = get_static_method = get_object
to_absolute_path = os.path.abspath


def instantiate(config, *args, **kwargs):
    if is_opaque(config):
        return config
    if config is None:
        return None
    node = config.copy() if is_config(config) else wrapped(config, None, None)
    if not is_config(node):
        raise InstantiationException(f"a {type(config).__name__} is no config to instantiate")
    node._flags.update(struct=False, readonly=False)
    if isinstance(node, DictConfig):
        node.merge_with(kwargs)
    return _built(node, args, kwargs.get("_convert_", "none"), kwargs.get("_recursive_", True))


call = instantiate


def _built(node, args, convert, is_recursive):
    if not is_config(node):
        return node
    if not isinstance(node, DictConfig):
        items = [_built(item, (), convert, is_recursive) for item in node]
        return items if convert in _MODES else wrapped(items, node, None)
    convert, is_recursive = node.get("_convert_", convert), node.get("_recursive_", is_recursive)
    convert = str(getattr(convert, "value", convert))
    if "_target_" in node:
        return _called(node, args, convert, is_recursive)
    entries = {key: _built(value, (), convert, is_recursive) for key, value in node.items()}
    entries = {key: value for key, value in entries.items() if key not in _SPECIAL}
    if convert == "all" or (convert in _MODES and node._type is None):
        return entries
    made = wrapped(entries, node, None)
    vars(made)["_type"] = node._type
    return OmegaConf.to_object(made) if convert == "object" else made


def _called(node, args, convert, is_recursive):
    def argument(value):
        if is_config(value):
            value = _built(value, (), convert, True) if is_recursive else value
        if is_config(value) and convert in _MODES:
            return OmegaConf.to_container(value, resolve=True, structured_config_mode=_MODES[convert])
        if is_config(value):
            # What is built must not depend on where its config stood.
            OmegaConf.resolve(value := value.copy())
            vars(value)["_parent"] = None
        return value

    target, is_partial = node["_target_"], node.get("_partial_", False)
    target = get_object(target) if type_of(target) is str else target
    names = [
        key for key in node if key not in _SPECIAL and not (is_partial and is_missing(node._content[key]))
    ]
    keywords = {name: argument(node[name]) for name in names}
    args = args or [argument(value) for value in node.get("_args_", ())]
    return partial(target, *args, **keywords) if is_partial else target(*args, **keywords)
