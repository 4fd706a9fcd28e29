"""What `open` gives. A file is read whole when it is first needed, and a write does nothing."""

from itertools import accumulate

import _files
from _interpreter import is_opaque, opaque, type_of


def text_of(path):
    """A path as text. None for what is no path."""
    if is_opaque(path):
        return path
    return path if isinstance(path, str) else path.__fspath__() if hasattr(path, "__fspath__") else None


def open_file(file, mode="r", buffering=-1, encoding=None, errors=None, newline=None, *rest, **options):
    name = text_of(file)
    if type_of(mode) is not str or not issubclass(type_of(name), str):
        return opaque("open")(file)
    if mode.strip("rbtU"):
        _files.note_written(name)
        return opaque("open")(name)
    if _files.awaits_absence() and type_of(_files.kind(name)) is type(None):
        raise FileNotFoundError(f"[Errno 2] No such file or directory: {name!r}")
    _files.try_opening(name)
    return File(name, mode, None if "b" in mode else encoding or "utf-8", errors, newline)


def note_written(file):
    """Of a path. A stream was noted when it was opened."""
    if issubclass(type_of(name := text_of(file)), str):
        _files.note_written(name)


def note_call(function, args, kwargs):
    """Of a function of `os`, `shutil` or numpy that changes files. Its paths come first."""
    by_name = [kwargs[key] for key in ("path", "fname", "src", "old", "dst", "new") if key in kwargs]
    source, target = map(text_of, [*args, *by_name, None, None][:2])
    are_known = type_of(source) is str and type_of(target) is str
    may_be_folder = are_known and function in ("shutil.copy", "shutil.copy2", "shutil.move")
    if may_be_folder and type_of(kind := _files.kind(target, False)) is str and kind == "folder":
        target = f"{target}/{source.rstrip('/').rpartition('/')[2]}"
    if not function.startswith(("shutil.copy", "os.link", "os.symlink")):
        note_written(source)
    note_written(target)


class File:
    _is_inert = True

    def __init__(self, name, mode, encoding, errors, newline):
        self.name, self.mode, self.encoding, self.errors = name, mode, encoding, errors
        self.closed = False
        self._position, self._newline = 0, newline
        self._lines = {}  # by where they start

    def _content(self):
        if self.closed:
            raise ValueError("I/O operation on closed file.")
        if "_whole" not in vars(self):
            self._whole = _files.read(self.name, self.encoding, self.errors, self._newline)
        return self._whole

    def read(self, size=-1):
        content, start = self._content(), self._position
        if is_opaque(content):
            return content
        self._position = len(content) if size is None or size < 0 else min(start + size, len(content))
        return content[start : self._position]

    def readline(self, size=-1):
        content = self._content()
        if is_opaque(content):
            return content
        # A search of the whole text for each line would be paid by the square of its length.
        if self._position not in self._lines:
            start, lines = self._position, self._split(content[self._position :])
            self._lines = dict(zip(accumulate(map(len, lines), initial=start), [*lines, content[:0]]))
        line = self._lines[self._position]
        line = line if size is None or size < 0 else line[:size]
        self._position += len(line)
        return line

    def readlines(self):
        rest = self.read()
        return rest if is_opaque(rest) else self._split(rest)

    def _split(self, text):
        ending = "\n" if self.encoding else b"\n"
        *lines, last = text.split(ending)
        return [line + ending for line in lines] + ([last] if last else [])

    def __iter__(self):
        content = self._content()
        if is_opaque(content):
            return iter(content)
        return self

    def __next__(self):
        line = self.readline()
        if not line:
            raise StopIteration
        return line

    def seek(self, position, whence=0):
        self._position = position + (0, self._position, len(self._content()))[whence]
        return self._position

    def tell(self):
        return self._position

    def close(self):
        self.closed = True

    def __enter__(self):
        return self

    def __exit__(self, kind, error, trace):
        self.close()

    def __getattr__(self, name):
        if name.startswith("__"):
            raise AttributeError(name)
        return opaque(f"io.IOBase.{name}")
