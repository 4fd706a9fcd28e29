"""Putting a config together from its parts, and applying the overrides."""

import re

import _files
from _interpreter import is_opaque, type_of
from omegaconf import OmegaConf, errors, open_dict
from omegaconf._grammar import Reader

from hydra._defaults import Expansion, Repository, Unread
from hydra.errors import ConfigCompositionException, OverrideParseException


def _parsed(override):
    """Its prefix, key and value."""
    target, equals, text = override.partition("=")
    key = target.strip().lstrip("+~")
    prefix = target.strip().removesuffix(key)
    if not key or prefix not in ("", "+", "++", "~") or not (equals or prefix == "~"):
        raise OverrideParseException(f"`{override}` is no override, such as `model.width=64`")
    try:
        return prefix, key, Reader(text).whole_value() if equals else None
    except errors.GrammarParseError as error:
        if re.match(r"\s*\w+\(", text):
            raise Unread(_files.unread(override, "calls a function of Hydra's overrides")) from None
        raise OverrideParseException(f"in the override `{override}`: {error}") from None


def composed(folders, name, overrides):
    for folder in folders:
        kind = _files.kind(folder, False)
        if is_opaque(kind):
            return kind
        if kind != "folder":
            return _files.unread(folder, "is not there")
    try:
        return _composed(Repository(folders), name, [_parsed(override) for override in overrides])
    except Unread as unread:
        return unread.args[0]


def _composed(repository, name, overrides):
    choices, deletions, appended, changes = {}, {}, [], []
    for prefix, key, value in overrides:
        if re.match(r"hydra($|[./])", key):
            continue
        if isinstance(value, dict) or not repository.is_group(key.partition("@")[0]):
            changes.append((prefix, key, value))
        elif prefix == "~":
            deletions[key] = value
        elif prefix == "++" or not isinstance(value, (str, list)):
            raise ConfigCompositionException(f"`{prefix}{key}` cannot choose the option {value!r} of a group")
        elif prefix == "+":
            appended.append({key: value})
        else:
            choices[key] = value
    config = OmegaConf.create()
    for package, part in Expansion(repository, choices, deletions).parts(name, appended):
        if OmegaConf.is_dict(part) and not package:
            part._content.pop("hydra", None)
        for key in reversed(package.split(".")) if package else ():
            part = {key: part}
        config.merge_with(part)
    OmegaConf.set_struct(config, True)
    for change in changes:
        _apply(config, *change)
    return config


def _apply(config, prefix, key, value):
    is_set = bool(prefix) and type_of(OmegaConf.select(config, key)) is not type(None)
    if prefix == "~":
        if not is_set or (value is not None and value != OmegaConf.select(config, key)):
            raise ConfigCompositionException(f"`{key}` cannot be deleted: the config has no such entry")
        owner, _, last = key.rpartition(".")
        with open_dict(OmegaConf.select(config, owner)) as node:
            del node[int(last) if OmegaConf.is_list(node) else last]
    elif prefix == "+" and is_set and not isinstance(value, (dict, list)):
        raise ConfigCompositionException(f"`{key}` is in the config already; leave out the `+`")
    else:
        try:
            OmegaConf.update(config, key, value, force_add=bool(prefix))
        except (errors.ConfigAttributeError, errors.ConfigKeyError) as error:
            raise ConfigCompositionException(f"{error}. To add it, write `+{key}=...`") from None
        except errors.OmegaConfBaseException as error:
            raise ConfigCompositionException(f"in the override of `{key}`: {error}") from None
