"""The functions of `os` and `os.path` that ask the disk."""

import _files
from _interpreter import in_dependency, is_opaque, opaque
from _streams import text_of


def fspath(path):
    text = text_of(path)
    if is_opaque(text):
        return text
    if text is None:
        raise TypeError(f"expected str, bytes or os.PathLike object, not {type(path).__name__}")
    return text


def _is_one_of(path, *kinds):
    kind = _files.kind(fspath(path))
    return kind if is_opaque(kind) else kind in kinds


def exists(path):
    return _is_one_of(path, "file", "folder")


def isfile(path):
    return _is_one_of(path, "file")


def isdir(path):
    return _is_one_of(path, "folder")


def isabs(path):
    return fspath(path).startswith("/")


def expanduser(path):
    return opaque("os.path.expanduser")(path) if in_dependency() else _files.expand_user(fspath(path))


def listdir(path=None):
    # Packages list their own folders to import all that is there.
    return opaque("os.listdir")(path) if in_dependency() else _files.names(fspath(path or "."))


class _HasPath(type):
    def __instancecheck__(cls, value):
        return hasattr(type(value), "__fspath__") if cls is PathLike else issubclass(type(value), cls)


class PathLike(metaclass=_HasPath):
    def __class_getitem__(cls, kind):
        return cls
