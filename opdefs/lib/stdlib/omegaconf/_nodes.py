"""`DictConfig` and `ListConfig`. Each holds plain values and further configs, and resolves as it is read."""

from collections.abc import MutableMapping, MutableSequence

from _interpreter import import_module, is_opaque, opaque, type_of

from omegaconf import errors
from omegaconf._hints import ANYTHING, converted, fields_of, is_structured

MISSING = "???"
_NOTHING = object()
_INTERNALS = ("_get_", "_set_", "_is_", "_metadata", "_items_ex", "_iter_ex", "_key", "_value", "items_ex")
_INTERNALS += ("merge_with_", "resolve_parse_tree")


def is_missing(value):
    return type_of(value) is str and value == MISSING


def is_interpolation(value):
    return type_of(value) is str and "${" in value


def is_config(value):
    return issubclass(type_of(value), Container)


def wrapped(value, parent, key, hint=ANYTHING):
    """The value as a config holds it. Containers are copied."""
    if is_opaque(value):
        return value
    if isinstance(value, Container):
        made = value._copied(parent, key)
    elif isinstance(value, (list, tuple)):
        made = ListConfig.__new__(ListConfig)._start(parent, key, [], hint.element)
        made._content.extend([wrapped(item, made, n, made._element) for n, item in enumerate(value)])
    elif isinstance(value, dict) or is_structured(value):
        made = DictConfig.__new__(DictConfig)._start(parent, key, {}, hint.element)
        if is_structured(value) or is_structured(hint.kind):
            made._take_fields(value if is_structured(value) else hint.kind)
        for name, item in value.items() if isinstance(value, dict) else ():
            made._put(name, item)
    elif is_missing(value) or is_interpolation(value):
        return value
    else:
        return converted(value, hint, parent._path(key) if hint.kind else key)
    if hint.kind in (int, float, str, bool):
        raise errors.ValidationError(f"`{parent._path(key)}` must be {hint.kind.__name__}, not a container")
    return made


class Container:
    def __init__(self, content, key=None, parent=None, *args, flags=None, **options):
        made = wrapped(content, parent, key)
        if not isinstance(made, DictConfig if isinstance(self, DictConfig) else ListConfig):
            raise errors.ValidationError(f"a {type(self).__name__} cannot be made of {content!r}")
        vars(self).update(vars(made))
        self._flags.update(flags or {})
        for child in self._keys():
            if is_config(self._content[child]):
                vars(self._content[child])["_parent"] = self

    def _start(self, parent, key, content, element):
        vars(self).update(_parent=parent, _name=key, _content=content, _element=element or ANYTHING)
        vars(self).update(_flags={}, _hints={}, _type=None)
        return self

    def _copied(self, parent, key):
        made = type(self).__new__(type(self))._start(parent, key, self._content.copy(), self._element)
        vars(made).update(_flags=dict(self._flags), _hints=self._hints, _type=self._type)
        for child in self._keys():
            if is_config(self._content[child]):
                made._content[child] = self._content[child]._copied(made, child)
        return made

    def copy(self, *memo):
        return self._copied(self._parent, self._name)

    __copy__ = __deepcopy__ = copy

    def _root(self):
        return self if self._parent is None else self._parent._root()

    def _path(self, key):
        return str(key) if self._parent is None else f"{self._parent._path(self._name)}.{key}"

    def _flag(self, name):
        own = self._flags.get(name)
        return self._parent._flag(name) if own is None and self._parent is not None else own

    def _hint(self, key):
        return self._hints.get(key, self._element)

    def _resolved(self, key):
        value = self._content[key]
        if is_missing(value):
            raise errors.MissingMandatoryValue(f"`{self._path(key)}` is `???`, and must be given a value")
        if not is_interpolation(value):
            return value
        value = import_module("omegaconf._interpolation").resolve(self, key)
        if is_opaque(value):
            return value
        return value if is_config(value) else converted(value, self._hint(key), self._path(key))

    def _before_change(self):
        if self._flag("readonly"):
            raise errors.ReadonlyConfigError("the config is read-only")

    def merge_with(self, *others):
        for other in others:
            import_module("omegaconf._merging").merge_into(self, wrapped(other, None, None))

    def __len__(self):
        return len(self._content)

    def __repr__(self):
        return repr(self._content)


class DictConfig(Container, MutableMapping):
    def _keys(self):
        return list(self._content)

    def _take_fields(self, value):
        fields = fields_of(value)
        cls = value if isinstance(value, type) else type(value)
        vars(self).update(_type=cls, _hints={name: hint for name, (hint, _) in fields.items()})
        self._content.update(
            {name: wrapped(given, self, name, hint) for name, (hint, given) in fields.items()}
        )
        if cls.__dataclass_params__.frozen:
            self._flags["readonly"] = True

    def _is_closed(self):
        return self._flag("struct") or (self._type is not None and self._flags.get("struct") is not False)

    def _absent(self, key, kind):
        owner = "the config" if self._type is None else f"`{self._type.__name__}`"
        known = ", ".join([f"`{name}`" for name in list(self._content)[:12]])
        others = f"; it has {known}" if known else ""
        return kind(f"{owner} has no key `{self._path(key)}`{others}")

    def _put(self, key, value, kind=errors.ConfigKeyError):
        if key not in self._content and self._is_closed():
            raise self._absent(key, kind)
        self._content[key] = wrapped(value, self, key, self._hint(key))

    def __getitem__(self, key):
        if key not in self._content:
            raise self._absent(key, errors.ConfigKeyError)
        return self._resolved(key)

    def __getattr__(self, name):
        if name in vars(self).get("_content", ()):
            return self._resolved(name)
        if name.startswith(_INTERNALS):
            return opaque(f"omegaconf.DictConfig.{name}")
        raise AttributeError(name) if name[:2] == "__" else self._absent(name, errors.ConfigAttributeError)

    def __setitem__(self, key, value):
        self._before_change()
        self._put(key, value)

    def __setattr__(self, name, value):
        self._before_change()
        self._put(name, value, errors.ConfigAttributeError)

    def _before_removal(self):
        self._before_change()
        if self._is_closed():
            raise errors.ConfigTypeError("a key cannot be removed in struct mode; use `open_dict`")

    def __delitem__(self, key):
        self._before_removal()
        if key not in self._content:
            raise self._absent(key, errors.ConfigKeyError)
        del self._content[key]

    def __delattr__(self, name):
        self._before_change()
        if name not in self._content:
            raise self._absent(name, errors.ConfigAttributeError)
        del self._content[name]

    def pop(self, key, default=_NOTHING):
        self._before_removal()
        value = self[key] if default is _NOTHING else self.get(key, default)
        self._content.pop(key, None)
        return value

    def get(self, key, default_value=None):
        return self._resolved(key) if key in self else default_value

    def __contains__(self, key):
        return key in self._content and not is_missing(self._content[key])

    def __iter__(self):
        return iter(self._content)

    def __dir__(self):
        return list(self._content)

    def keys(self):
        return self._content.keys()

    def items(self):
        return {key: self._resolved(key) for key in self._content}.items()

    def __eq__(self, other):
        return (
            _contents(self) == _contents(other) if isinstance(other, (dict, DictConfig)) else NotImplemented
        )

    def __hash__(self):
        return hash(str(self))


class ListConfig(Container, MutableSequence):
    def _keys(self):
        return range(len(self._content))

    def _put(self, key, value):
        self._content[key] = wrapped(value, self, key, self._element)

    def __getitem__(self, index):
        if isinstance(index, slice):
            return [self._resolved(key) for key in self._keys()[index]]
        if isinstance(index, str):
            raise errors.KeyValidationError(f"the list `{self._name}` has no key `{index}`")
        if not -len(self) <= index < len(self):
            raise errors.ConfigIndexError(f"`{self._path(index)}` is past the end of the list")
        return self._resolved(index)

    def __getattr__(self, name):
        if name.startswith(_INTERNALS):
            return opaque(f"omegaconf.ListConfig.{name}")
        if not name.isdigit():
            raise errors.ConfigAttributeError(f"the list `{vars(self).get('_name')}` has no key `{name}`")
        return self[int(name)]

    def __setitem__(self, index, value):
        self._before_change()
        if isinstance(index, slice):
            self._content[index] = [wrapped(item, self, None, self._element) for item in value]
        else:
            self._put(index, value)

    def __delitem__(self, index):
        self._before_change()
        del self._content[index]

    def insert(self, index, item):
        self._before_change()
        self._content.insert(index, wrapped(item, self, index, self._element))

    def get(self, index, default_value=None):
        return default_value if is_missing(self._content[index]) else self[index]

    def is_empty(self):
        return not self._content

    def sort(self, key=None, reverse=False):
        self[:] = sorted(self, key=key, reverse=reverse)

    def __iter__(self):
        return iter([self._resolved(key) for key in self._keys()])

    def __add__(self, other):
        return wrapped([*self, *other], None, None)

    def __radd__(self, other):
        return wrapped([*other, *self], None, None)

    def __eq__(self, other):
        return (
            _contents(self) == list(other) if isinstance(other, (list, tuple, ListConfig)) else NotImplemented
        )

    def __hash__(self):
        return hash(str(self))


def _contents(value):
    if not is_config(value):
        return value
    found = {
        key: MISSING if is_missing(value._content[key]) else value._resolved(key) for key in value._keys()
    }
    return found if isinstance(value, DictConfig) else list(found.values())
