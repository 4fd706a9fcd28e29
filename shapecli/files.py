"""Reading the user's files, with a record of what was read, and writing files safely."""

from __future__ import annotations

import codecs
import contextlib
import errno
import os
import re
import stat
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

from shapecli import codes, limits
from shapecli.findings import Failure
from shapecli.source import Source, Span

# UTF-32 comes first because its little-endian mark starts with that of UTF-16.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)

LFS_POINTER_BYTES = 1024
TEMPORARY_NAME = r"\.shapecli-[0-9a-f]{16}\.tmp"

Answer = bytes | bool | str | list[str] | None


class Files:
    """The file system as one run sees it. A subclass overrides the `fetch_` methods.

    `seen` maps each question asked (a kind that `answer` knows, and a path) to its answer:
    a run's result depends on nothing else. A file that could not be read has the answer None.
    """

    def __init__(self) -> None:
        self.seen: dict[tuple[str, str], Answer] = {}

    def answer(self, kind: str, path: str) -> Answer:
        """The answer to a question that another run asked."""
        questions: dict[str, Callable[[str], Answer]] = {
            "read": self.read_bytes,
            "file": self.is_file,
            "withheld": self.is_withheld,
            "dir": self.is_dir,
            "list": self.list_dir,
            "real": self.real_path,
            "stamp": self.stamp,
            "installs": self.holds_distributions,
            "variable": self.variable,
            "size": lambda path: str(self.size(path)),
        }
        try:
            if kind.startswith("part "):
                return self.read_part(path, *map(int, kind.split()[1:]))
            return questions[kind](path)
        except Failure:
            return None

    def read_bytes(self, path: str) -> bytes:
        """Raises `Failure`, without a span, if the file cannot be read."""
        self.seen["read", path] = None
        try:
            data = self.fetch_bytes(path)
        except (OSError, ValueError) as error:
            raise Failure(codes.INVALID_PROGRAM, f"cannot read {path}: {reason_of(error)}") from None
        if len(data) > limits.FILE_BYTES:
            raise Failure(codes.LIMIT, f"{path} is larger than {limits.FILE_BYTES >> 20} MB")
        self.seen["read", path] = data
        return data

    def read_source(self, path: str) -> Source:
        return decode(path, self.read_bytes(path))

    def size(self, path: str) -> int:
        """Raises `Failure`, as `read_part` does."""
        self.seen["size", path] = None
        with self._opened(path) as file:
            size = file.seek(0, os.SEEK_END)
        self.seen["size", path] = str(size)
        return size

    def read_part(self, path: str, start: int, length: int) -> bytes:
        """A stretch of a file of any size."""
        self.seen[f"part {start} {length}", path] = None
        with self._opened(path) as file:
            file.seek(start)
            self.seen[f"part {start} {length}", path] = data = file.read(length)
        return data

    @contextlib.contextmanager
    def _opened(self, path: str) -> Iterator[BinaryIO]:
        try:
            with self.fetch_stream(path) as file:
                yield file
        except (OSError, ValueError) as error:
            raise Failure(codes.INVALID_PROGRAM, f"cannot read {path}: {reason_of(error)}") from None

    def is_file(self, path: str) -> bool:
        self.seen["file", path] = answer = self.fetch_is_file(path)
        return answer

    def is_withheld(self, path: str) -> bool:
        """Whether a file is missing only because the commit that is checked drops it, or leaves it out."""
        self.seen["withheld", path] = answer = self.fetch_is_withheld(path)
        return answer

    def is_dir(self, path: str) -> bool:
        self.seen["dir", path] = answer = self.fetch_is_dir(path)
        return answer

    def list_dir(self, path: str) -> list[str]:
        """The sorted names in a folder; none if it cannot be listed."""
        try:
            names = sorted(self.fetch_names(path))
        except (OSError, ValueError):
            names = []
        self.seen["list", path] = names
        return list(names)

    def real_path(self, path: str) -> str:
        """The absolute path once its links are followed."""
        known = self.seen.get(("real", path))
        self.seen["real", path] = answer = known if isinstance(known, str) else self.fetch_real_path(path)
        return answer

    # What is installed is in no revision, so the next five always ask the disk.
    def stamp(self, path: str) -> str:
        """Changes whenever the file does, or the names in the folder. Empty if there is nothing there."""
        try:
            status = os.stat(path)
            answer = f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
        except (OSError, ValueError):
            answer = ""
        self.seen["stamp", path] = answer
        return answer

    def installed_names(self, folder: str) -> list[str]:
        return Files().list_dir(folder) if self.stamp(folder) else []

    def installed_text(self, path: str) -> str:
        """Empty if the file cannot be read."""
        data = Files().answer("read", path) if self.stamp(path) else None
        return data.decode(errors="replace") if isinstance(data, bytes) else ""

    def holds_distributions(self, folder: str) -> bool:
        if ("installs", folder) not in self.seen:
            self.seen["installs", folder] = any(
                name.endswith(".dist-info") for name in Files().list_dir(folder)
            )
        return self.seen["installs", folder] is True

    def variable(self, name: str) -> str:
        self.seen["variable", name] = answer = os.environ.get(name, "")
        return answer

    def fetch_bytes(self, path: str) -> bytes:
        """Raises `OSError`. May stop reading once the file is known to be past the limit."""
        size = _regular_size(path)
        with open(path, "rb") as file:
            return file.read(min(size, limits.FILE_BYTES) + 1)

    def fetch_stream(self, path: str) -> BinaryIO:
        """Raises `OSError`."""
        _regular_size(path)
        return open(path, "rb")

    def fetch_is_file(self, path: str) -> bool:
        return os.path.isfile(path)

    def fetch_is_withheld(self, path: str) -> bool:
        return False

    def fetch_is_dir(self, path: str) -> bool:
        return os.path.isdir(path or ".")

    def fetch_names(self, path: str) -> list[str]:
        return os.listdir(path or ".")

    def fetch_real_path(self, path: str) -> str:
        return os.path.realpath(path)


class LayeredFiles(Files):
    """A view of other files with a record of its own. What those have answered, they are not asked again."""

    def __init__(self, below: Files) -> None:
        super().__init__()
        self._below = below

    def _ask(self, kind: str, path: str) -> Any:
        known = self._below.seen.get((kind, path))
        return self._below.answer(kind, path) if known is None else known

    def fetch_bytes(self, path: str) -> bytes:
        known = self._below.seen.get(("read", path))
        try:
            return known if isinstance(known, bytes) else self._below.read_bytes(path)
        except Failure:
            return self._below.fetch_bytes(path)  # for the cause

    def fetch_stream(self, path: str) -> BinaryIO:
        return self._below.fetch_stream(path)

    def fetch_is_file(self, path: str) -> bool:
        return bool(self._ask("file", path))

    def fetch_is_withheld(self, path: str) -> bool:
        return bool(self._ask("withheld", path))

    def fetch_is_dir(self, path: str) -> bool:
        return bool(self._ask("dir", path))

    def fetch_names(self, path: str) -> list[str]:
        return list(self._ask("list", path))

    def fetch_real_path(self, path: str) -> str:
        return self._below.real_path(path)


def _regular_size(path: str) -> int:
    status = os.stat(path)
    if stat.S_ISDIR(status.st_mode):
        raise OSError(errno.EISDIR, "it is a directory")
    if not stat.S_ISREG(status.st_mode):  # a link to a device or a pipe would never end
        raise OSError(errno.EINVAL, "it is not a regular file")
    return status.st_size


def reason_of(error: Exception) -> str:
    """An operating system error as the end of a sentence."""
    reason = getattr(error, "strerror", None) or str(error)
    return reason[:1].lower() + reason[1:]


def beside(path: str, relative: str) -> str:
    """The path that `relative` names when the file `path` mentions it."""
    return os.path.normpath(os.path.join(os.path.dirname(path), relative))


def folders_above(folder: str) -> Iterator[str]:
    """The folder itself first."""
    current = os.path.abspath(folder)
    while True:
        yield current
        if current == (current := os.path.dirname(current)):
            return


def encoding_of(data: bytes) -> str:
    """The codec that decodes the data and encodes it back unchanged, byte order mark included."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    if len(data) >= 4 and data[0] == data[2] == 0 and data[1] and data[3]:
        return "utf-16-be"
    if len(data) >= 4 and data[1] == data[3] == 0 and data[0] and data[2]:
        return "utf-16-le"
    return "utf-8"


def lfs_object(data: bytes) -> str | None:
    """The name of the content that Git LFS keeps elsewhere, if the data is its pointer."""
    if not data.startswith(b"version https://git-lfs") or len(data) >= LFS_POINTER_BYTES:
        return None
    found = re.search(rb"\noid sha256:([0-9a-f]{64})\s", data)
    return found[1].decode() if found else None


def refuse_lfs_pointer(path: str, data: bytes) -> None:
    if lfs_object(data):
        message = f"{path} is a Git LFS pointer, not the file that it stands for"
        raise Failure(codes.INVALID_PROGRAM, message, fix="get the file with `git lfs pull`")


def decode(path: str, data: bytes) -> Source:
    refuse_lfs_pointer(path, data)
    encoding = encoding_of(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        declared = _decode_as_declared(data) if path.endswith(".py") else None
        if declared is None:
            raise _undecodable(path, data, encoding, error.start) from None
        text = declared
    if "\0" in text:
        raise _binary(path)
    return Source(path, _with_plain_line_ends(text.removeprefix("\ufeff")))


def _with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _decode_as_declared(data: bytes) -> str | None:
    """Python source may name its encoding in a comment on one of its first two lines."""
    declaration = re.match(rb"(?:.*\n)??[ \t]*#.*?coding[:=][ \t]*([-\w.]+)", data[:1000])
    try:
        return data.decode(declaration[1].decode()) if declaration else None
    except (LookupError, ValueError):
        return None


def _binary(path: str) -> Failure:
    return Failure(codes.INVALID_PROGRAM, f"{path} is a binary file, not text")


def _undecodable(path: str, data: bytes, encoding: str, position: int) -> Failure:
    if encoding == "utf-8" and b"\0" in data:
        return _binary(path)
    source = Source(path, _with_plain_line_ends(data.decode(encoding, "replace")))
    before = _with_plain_line_ends(data[:position].decode(encoding, "replace"))
    line, column = before.count("\n") + 1, len(before) - before.rfind("\n")
    return Failure(
        codes.INVALID_PROGRAM,
        f"the file is not valid {encoding.upper()}: it has the byte 0x{data[position]:02X}",
        Span(source, line, column, line, column + 1),
        fix="save it with the encoding UTF-8",
    )


def save(path: str, data: bytes) -> None:
    """As `write_atomically`, but it raises `Failure`."""
    try:
        write_atomically(path, data)
    except (OSError, ValueError) as error:
        raise Failure(codes.INVALID_PROGRAM, f"cannot write {path}: {reason_of(error)}") from None


def write_atomically(path: str, data: bytes, *, durable: bool = True) -> None:
    """Replace the file whole or not at all, keeping its permissions and links to it. Raises `OSError`."""
    if os.path.islink(path):
        path = os.path.realpath(path)
    try:
        existing = os.stat(path)
    except FileNotFoundError:
        existing = None
    if existing and not stat.S_ISREG(existing.st_mode):
        raise OSError(errno.EINVAL, "it is not a regular file")
    if existing and not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, "the file is read-only")
    with _termination_postponed() if durable else contextlib.nullcontext():
        _replace(path, data, existing, durable)


@contextlib.contextmanager
def _termination_postponed() -> Iterator[None]:
    """Being told to stop must not leave a temporary file among the user's."""
    import signal

    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, (signal.SIGTERM, signal.SIGHUP))
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _replace(path: str, data: bytes, existing: os.stat_result | None, durable: bool) -> None:
    temporary = os.path.join(os.path.dirname(path), f".shapecli-{os.urandom(8).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if existing:
            os.chmod(temporary, stat.S_IMODE(existing.st_mode))
        os.replace(temporary, path)
    except BaseException:
        with contextlib.suppress(OSError):
            os.unlink(temporary)
        raise
