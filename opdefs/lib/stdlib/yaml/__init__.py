"""PyYAML's loaders. A value that a tag would have code build is opaque, and so is all that is dumped."""

import _files
from _interpreter import import_module, is_opaque, opaque

_STANDARD_TAG = "tag:yaml.org,2002:"


class YAMLError(Exception):
    pass


class _WithInternals(type):
    def __getattr__(cls, name):
        if name.startswith("_"):
            raise AttributeError(name)
        if name.startswith(("yaml_", "add_path")):  # whoever takes its tables may change what it builds
            cls._tags += (_STANDARD_TAG,)
        return opaque(f"yaml.{cls.__name__}.{name}")


class _Loader(metaclass=_WithInternals):
    _tags, _resolvers = (), ()

    def __init__(self, stream):
        pass

    def __getattr__(self, name):
        return getattr(type(self), name)

    @classmethod
    def add_constructor(cls, tag, constructor):
        cls._tags += ("!*" if tag is None else tag if isinstance(tag, str) else _STANDARD_TAG,)

    @classmethod
    def add_multi_constructor(cls, tag_prefix, multi_constructor):
        cls._tags += (f"{tag_prefix or '!'}*",)

    @classmethod
    def add_implicit_resolver(cls, tag, regexp, first):
        cls._resolvers += ((tag, regexp, first),)

    @classmethod
    def _tag_of(cls, text):
        for tag, regexp, first in cls._resolvers:
            if (first is None or text[:1] in first) and regexp.match(text):
                return tag


class BaseLoader(_Loader):
    _dialect = "base"


class SafeLoader(_Loader):
    _dialect = "safe"


class FullLoader(_Loader):
    _dialect = "full"


class Loader(_Loader):
    _dialect = "full"


class UnsafeLoader(_Loader):
    _dialect = "full"


CBaseLoader, CSafeLoader, CFullLoader, CLoader = BaseLoader, SafeLoader, FullLoader, Loader
_OURS = (BaseLoader, SafeLoader, FullLoader, Loader, UnsafeLoader)


def _is_plain(loader):
    """Whether it builds lists, dicts and scalars as PyYAML's own loaders do."""
    if not (isinstance(loader, type) and issubclass(loader, _OURS)):
        return False
    names = [name for cls in loader.__mro__ for name in vars(cls)]
    overrides = [name for name in names if name.startswith(("construct_", "compose_", "resolve", "yaml_"))]
    replaced = [tag for tag in loader._tags if tag.startswith(_STANDARD_TAG) and "python/" not in tag]
    return not (overrides or replaced)


def _documents(stream, loader):
    data = stream if is_opaque(stream) or isinstance(stream, (str, bytes)) else stream.read()
    if not _is_plain(loader):
        return opaque("yaml.load")(data)
    resolver = loader._tag_of if loader._resolvers else None
    return _files.parse("YAML", data, YAMLError, loader._dialect, loader._tags, resolver)


def load_all(stream, Loader):
    return iter(_documents(stream, Loader))


def load(stream, Loader=FullLoader):
    return _only(_documents(stream, Loader))


def _only(documents):
    if is_opaque(documents):
        return documents
    if len(documents) > 1:
        raise YAMLError("expected a single document in the stream, but found another")
    return documents[0] if documents else None


def safe_load(stream):
    return load(stream, SafeLoader)


def safe_load_all(stream):
    return load_all(stream, SafeLoader)


def full_load(stream):
    return load(stream, FullLoader)


def unsafe_load(stream):
    return load(stream, UnsafeLoader)


def _targets(loader):
    return (Loader, FullLoader, UnsafeLoader) if loader is None else (loader,)


def add_constructor(tag, constructor, Loader=None):
    for loader in _targets(Loader):
        loader.add_constructor(tag, constructor)


def add_multi_constructor(tag_prefix, multi_constructor, Loader=None):
    for loader in _targets(Loader):
        loader.add_multi_constructor(tag_prefix, multi_constructor)


def add_implicit_resolver(tag, regexp, first=None, Loader=None, Dumper=None):
    for loader in _targets(Loader):
        loader.add_implicit_resolver(tag, regexp, first)


def __getattr__(name):
    if name not in ("loader", "error", "cyaml"):
        raise AttributeError(name)
    return import_module("yaml")
