"""Following `${a.b}`, and calling `${resolver:arguments}`."""

import inspect
import os

from _files import unread
from _interpreter import is_opaque, opaque

from omegaconf import errors
from omegaconf._grammar import Reader
from omegaconf._nodes import DictConfig, is_config, is_missing, wrapped

ABSENT = object()
_MOST_NESTED = 20
_open = []  # the entries that are being resolved


def key_parts(key):
    return key.replace("]", "").replace("[", ".").strip(".").split(".") if key.strip(".") else []


def own_key(node, part):
    """The key that a part of a dotted path means in this config, or `ABSENT`."""
    if isinstance(node, DictConfig):
        return part if part in node._content else ABSENT
    if not part.lstrip("-").isdigit():
        raise errors.ConfigTypeError(f"`{node._path(part)}` indexes a list with a name")
    return int(part) if 0 <= int(part) < len(node) else ABSENT


def select(node, key, *, from_root=False):
    """Leading dots go up from `node`. Gives `ABSENT` for a key that is not there."""
    dots = len(key) - len(key.lstrip("."))
    node = node._root() if from_root and not dots else node
    for _ in range(dots - 1):
        if node._parent is None:
            return ABSENT
        node = node._parent
    for part in key_parts(key):
        if is_opaque(node):
            return node
        own = own_key(node, part) if is_config(node) else ABSENT
        if own is ABSENT:
            return ABSENT
        node = node._resolved(own)
    return node


def resolve(node, key):
    text, entry = node._content[key], (id(node), key)
    if entry in _open or len(_open) > _MOST_NESTED:
        raise errors.InterpolationResolutionError(f"`{node._path(key)}` refers to itself")

    def look_up(target):
        try:
            found = select(node, target, from_root=True)
        except errors.MissingMandatoryValue as error:
            raise errors.InterpolationToMissingValueError(str(error)) from None
        if is_opaque(found):
            return found
        if found is ABSENT:
            raise errors.InterpolationKeyError(
                f"`{node._path(key)}` refers to `{target}`, which is not there"
            )
        return found

    _open.append(entry)
    try:
        return Reader(text, look_up, lambda name, arguments: _call(node, name, arguments)).whole_text()
    finally:
        _open.pop()


def _call(node, name, arguments):
    if name not in RESOLVERS:
        cause = "differs from run to run" if name in _OF_THE_RUN else "no imported code registers"
        return unread(f"${{{name}:...}}", cause)
    resolver = RESOLVERS[name]
    wanted = inspect.signature(resolver).parameters if inspect.isfunction(resolver) else ()
    special = {"_parent_": node, "_root_": node._root()}
    if "_node_" in wanted:
        special["_node_"] = opaque("omegaconf.Node")
    return resolver(*arguments, **{name: value for name, value in special.items() if name in wanted})


def _variable(name, *default):
    found = os.environ.get(name, *[None if value is None else str(value) for value in default])
    if is_opaque(found):
        return found
    if found is None and not default:
        raise errors.InterpolationResolutionError(f"the environment variable `{name}` is not set")
    return found


def _selected(key, default=None, *, _parent_):
    try:
        found = select(_parent_, key, from_root=True)
    except errors.MissingMandatoryValue:
        return default
    return found if is_opaque(found) else default if found is ABSENT else found


def _decoded(text, *, _parent_):
    if is_opaque(text):
        return text
    if text is None:
        return None
    reader = Reader(
        text, lambda key: select(_parent_, key, from_root=True), lambda *call: _call(_parent_, *call)
    )
    return reader.whole_value()


def _values(key, *, _parent_):
    node = select(_parent_, key, from_root=True)
    return wrapped(
        [raw if is_missing(raw) else node[name] for name, raw in node._content.items()], _parent_, key
    )


_OF_THE_RUN = ("hydra", "now", "python_version")
BUILT_IN = {
    "oc.env": _variable,
    "oc.select": _selected,
    "oc.deprecated": lambda key, *message, _parent_: _selected(key, _parent_=_parent_),
    "oc.decode": _decoded,
    "oc.create": lambda value, _parent_: wrapped(value, _parent_, None),
    "oc.dict.keys": lambda key, _parent_: wrapped(list(select(_parent_, key, from_root=True)), _parent_, key),
    "oc.dict.values": _values,
}
RESOLVERS = dict(BUILT_IN)
