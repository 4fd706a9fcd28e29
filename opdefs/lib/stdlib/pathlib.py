"""POSIX paths. They read through the same gate as `open`, and change nothing on the disk."""

import os
from os._disk import PathLike, exists, expanduser, fspath, isdir, isfile, listdir

from _interpreter import in_dependency, is_opaque, opaque
from _streams import note_written, open_file

_UNMODELLED = """as_uri chmod full_match group is_block_device is_char_device is_fifo is_mount is_reserved
    is_socket is_symlink lchmod link_to lstat match owner readlink rmdir samefile stat walk"""


class PurePath(PathLike):
    _is_inert = True
    drive = ""

    def __new__(cls, *segments):
        texts = [fspath(segment) for segment in segments]
        for text in texts:
            if is_opaque(text):
                return text
        path, whole = object.__new__(cls), os.path.join("", *texts)
        path.root = path.anchor = "/" if whole.startswith("/") else ""
        path._names = tuple([name for name in whole.split("/") if name not in ("", ".")])
        return path

    def __init__(self, *segments):
        pass

    def __str__(self):
        return self.root + "/".join(self._names) or "."

    __fspath__ = as_posix = __str__

    def __repr__(self):
        return f"{'PosixPath' if isinstance(self, Path) else 'PurePosixPath'}({str(self)!r})"

    def __eq__(self, other):
        return str(self) == str(other) if isinstance(other, PurePath) else NotImplemented

    def __lt__(self, other):
        return self.parts < other.parts

    def __hash__(self):
        return hash(str(self))

    def __deepcopy__(self, memo):
        return self

    def joinpath(self, *segments):
        return type(self)(self, *segments)

    def __truediv__(self, segment):
        return type(self)(self, segment)

    def __rtruediv__(self, segment):
        return type(self)(segment, self)

    @property
    def parts(self):
        return (self.root, *self._names) if self.root else self._names

    @property
    def name(self):
        return self._names[-1] if self._names else ""

    @property
    def suffix(self):
        cut = self.name.rfind(".")
        return self.name[cut:] if 0 < cut < len(self.name) - 1 else ""

    @property
    def suffixes(self):
        return [f".{part}" for part in self.name.lstrip(".").split(".")[1:]] if self.suffix else []

    @property
    def stem(self):
        return self.name.removesuffix(self.suffix)

    @property
    def parent(self):
        return type(self)(self.root, *self._names[:-1])

    @property
    def parents(self):
        return tuple([type(self)(self.root, *self._names[:end]) for end in reversed(range(len(self._names)))])

    def with_name(self, name):
        if not self.name:
            raise ValueError(f"{self!r} has an empty name")
        return self.parent / name

    def with_stem(self, stem):
        return self.with_name(stem + self.suffix)

    def with_suffix(self, suffix):
        return self.with_name(self.stem + suffix)

    def is_absolute(self):
        return bool(self.root)

    def is_relative_to(self, other):
        return PurePath(other) in (self, *self.parents)

    def relative_to(self, other):
        if not self.is_relative_to(other):
            raise ValueError(f"{str(self)!r} is not in the subpath of {str(other)!r}")
        return type(self)(*self.parts[len(PurePath(other).parts) :])

    def __getattr__(self, name):
        if name not in _UNMODELLED.split():
            raise AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'")
        return opaque(f"pathlib.Path.{name}")


class Path(PurePath):
    open = open_file
    exists, is_file, is_dir = exists, isfile, isdir
    cwd = opaque("pathlib.Path.cwd")

    @classmethod
    def home(cls):
        return cls(expanduser("~"))

    def expanduser(self):
        return type(self)(expanduser(self))

    def resolve(self, strict=False):
        return type(self)(os.path.abspath(self))

    def absolute(self):
        return self if self.root else self.resolve()

    def read_text(self, encoding=None, errors=None):
        return open_file(self, encoding=encoding, errors=errors).read()

    def read_bytes(self):
        return open_file(self, "rb").read()

    def iterdir(self):
        names = listdir(self)
        return names if is_opaque(names) else iter([self / name for name in names])

    def glob(self, pattern):
        from glob import _search

        if in_dependency():
            return opaque("pathlib.Path.glob")(pattern)
        found = _search(str(self), pattern, True)
        return found if is_opaque(found) else iter([type(self)(path) for path in found])

    def rglob(self, pattern):
        return self.glob(f"**/{pattern}")

    def mkdir(self, *args, **kwargs):
        pass

    def touch(self, *args, **kwargs):
        note_written(self)

    def write_text(self, data, *args, **kwargs):
        self.touch()
        return len(data)

    def rename(self, target):
        self.touch()
        note_written(target)
        return type(self)(target)

    write_bytes, replace = write_text, rename
    unlink = symlink_to = hardlink_to = touch


PurePosixPath, PosixPath = PurePath, Path
