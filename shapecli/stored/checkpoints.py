"""The headers of checkpoints. No weight is read, so a large file costs what a small one does."""

from __future__ import annotations

import io
import math
from collections.abc import Callable
from typing import Any, NamedTuple

from shapecli import limits
from shapecli.files import LFS_POINTER_BYTES, Files, lfs_object
from shapecli.stored.documents import json_value
from shapecli.stored.faults import Malformed, Unreadable

Spend = Callable[[int], None]

LFS_CAUSE = "is a Git LFS pointer (get the file with `git lfs pull`)"
_HEADER_BYTES = 4 * limits.FILE_BYTES
_LEGACY_MARK = 0x1950A86A20F9469CFC6C
_ZIP_MARK = b"PK\x03\x04"
_OF_A_DAMAGED_ZIP = (OSError, EOFError, ValueError, RuntimeError, OverflowError)
_OTHER_FORMATS = {
    b"\x89HDF": "an HDF5 file",
    b"\x93NUMPY": "a numpy array",
    b"GGUF": "a GGUF file",
    b"\x1f\x8b": "a gzip archive",
    b"<!doctype": "a web page",
    b"<!DOCTYPE": "a web page",
    b"<html": "a web page",
    _ZIP_MARK: "a zip archive, as `torch.save` writes",
    b"\x80\x02\x8a\x0a": "a file of `torch.save`",
}
_BITS = {
    "BOOL": 8, "U8": 8, "I8": 8, "F8_E5M2": 8, "F8_E4M3": 8, "I16": 16, "U16": 16, "F16": 16, "BF16": 16,
    "I32": 32, "U32": 32, "F32": 32, "I64": 64, "U64": 64, "F64": 64, "C64": 64,
}  # fmt: skip


class Entry(NamedTuple):
    dtype: str
    shape: tuple[int, ...]


class Parts(io.RawIOBase):
    """A file of which only the parts that are asked for are read, recorded and paid for."""

    def __init__(self, files: Files, path: str, spend: Spend) -> None:
        self._files, self._path, self.spend = files, path, spend
        self.size = files.size(path)
        self._position = 0
        self._left = _HEADER_BYTES

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self._position, self.size)[whence]
        if position < 0:
            raise OSError("a position before the start")
        self._position = position
        return position

    def read(self, size: int | None = -1) -> bytes:
        rest = max(self.size - self._position, 0)
        size = rest if size is None or size < 0 else min(size, rest)
        self.pay_for(size)
        data = self._files.read_part(self._path, self._position, size) if size else b""
        self._position += len(data)
        return data

    def pay_for(self, size: int) -> None:
        """Before so many bytes are read or inflated."""
        self._left -= size
        if self._left < 0:
            raise Unreadable(f"has a header of more than {_HEADER_BYTES >> 20} MB")
        self.spend(size >> 2)

    def beginning(self) -> bytes:
        """Raises for a file that has no content of its own."""
        data = self.read(LFS_POINTER_BYTES)
        self.seek(0)
        if lfs_object(data):
            raise Unreadable(LFS_CAUSE)
        if not data:
            raise Malformed("it is empty")
        return data


def is_safetensors(beginning: bytes) -> bool:
    return beginning[8:9] == b"{" and beginning[5:8] == b"\0\0\0"


def _foreign(beginning: bytes) -> Malformed:
    kind = next((kind for mark, kind in _OTHER_FORMATS.items() if beginning.lstrip().startswith(mark)), None)
    if is_safetensors(beginning):
        return Malformed("it is a safetensors file", fix="read it with `safetensors.torch.load_file`")
    if kind is None and beginning.isascii() and b"\0" not in beginning:
        kind = "text"
    return Malformed(f"it is {kind or 'in another format'}")


def safetensors_header(file: Parts) -> tuple[dict[str, Entry], object]:
    """The tensors in the order of their data, and the metadata."""
    beginning = file.beginning()
    if not is_safetensors(beginning):
        raise _foreign(beginning) if len(beginning) > 8 else Malformed("it is cut off")
    length = int.from_bytes(file.read(8), "little")
    if 8 + length > file.size:
        raise Malformed("it is cut off within its header")
    try:
        header: Any = json_value(file.read(length).decode())
        metadata = header.pop("__metadata__", None)
        places = sorted((_stretch(entry), name) for name, entry in header.items())
    except (Malformed, ValueError, TypeError, LookupError):
        raise Malformed("its header is damaged") from None
    end = 0
    for (start, stop), name in places:
        if start != end:
            raise Malformed(f"its header is damaged at `{name[:80]}`")
        end = stop
    if (expected := 8 + length + end) > file.size:
        raise Malformed(f"it is cut off: it has {file.size:,} of {expected:,} bytes")
    if expected < file.size:
        raise Malformed(f"it has {file.size - expected:,} bytes after its end")
    return {name: Entry(header[name]["dtype"], tuple(header[name]["shape"])) for _, name in places}, metadata


def _stretch(entry: Any) -> tuple[int, int]:
    (start, stop), shape, dtype = entry["data_offsets"], entry["shape"], entry["dtype"]
    numbers = [start, stop, *shape]
    if type(dtype) is not str or type(shape) is not list or len(shape) > limits.RANK:
        raise ValueError
    if not all(type(number) is int and 0 <= number < 2**63 for number in numbers) or stop < start:
        raise ValueError
    if dtype in _BITS and math.prod(shape) * _BITS[dtype] != 8 * (stop - start):
        raise ValueError
    return start, stop


def saved_object(file: Parts) -> object:
    """What a file of `torch.save` describes, in the terms of `pickles`."""
    from shapecli.stored.pickles import read_pickle

    beginning = file.beginning()
    if beginning.startswith(_ZIP_MARK):
        return read_pickle(io.BytesIO(_pickle_in_zip(file)), file.spend)
    if beginning[257:262] == b"ustar":
        raise Unreadable("is a tar archive")
    if is_safetensors(beginning) or not beginning.startswith((b"\x80", b"L119547037146038801333356")):
        raise _foreign(beginning)
    return _legacy_object(file)


def _pickle_in_zip(file: Parts) -> bytes:
    import zipfile
    import zlib

    try:
        with zipfile.ZipFile(file) as archive:
            members = {member.filename.partition("/")[2]: member for member in archive.infolist()}
            if "constants.pkl" in members:
                raise Unreadable("is a TorchScript archive")
            if (member := members.get("data.pkl")) is None:
                raise Malformed("it is a zip archive that `torch.save` did not write")
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise Malformed("it is compressed in a way that PyTorch does not read")
            file.pay_for(max(member.file_size - member.compress_size, 0))
            if member.CRC == 0:  # checksums can be switched off when saving
                del member.CRC
            with archive.open(member) as stream:
                return stream.read(member.file_size)
    except (zipfile.BadZipFile, zlib.error, *_OF_A_DAMAGED_ZIP) as error:
        is_cut = "not a zip file" in str(error)
        raise Malformed("it is cut off" if is_cut else "its zip archive is damaged") from None


class _Buffered(io.BytesIO):
    """The start of a file, which grows as it is read."""

    def __init__(self, file: Parts) -> None:
        super().__init__()
        self._file, self._held = file, 0

    def _hold(self, size: int) -> None:
        position = self.tell()
        if position + size > self._held:
            self.seek(self._held)
            self._held += self.write(self._file.read(max(position + size - self._held, 1 << 16)))
            self.seek(position)

    def read(self, size: int | None = -1) -> bytes:
        self._hold(size or 0)
        return super().read(size)

    def readline(self, size: int | None = -1) -> bytes:
        self._hold(1 << 15)
        return super().readline(size)


def _legacy_object(file: Parts) -> object:
    """Five pickles: a mark, a version, the machine, the object and the order of the data that follows."""
    from shapecli.stored.pickles import read_pickle

    stream, spend = _Buffered(file), file.spend
    mark = read_pickle(stream, spend)
    if type(mark) is not int or mark != _LEGACY_MARK:
        raise Malformed("it is a plain pickle, which `torch.save` did not write")
    sizes: dict[str, int] = {}
    for _ in range(2):
        read_pickle(stream, spend)
    value = read_pickle(stream, spend, lambda reference: sizes.update(_storage_bytes(reference)))
    read_pickle(stream, spend)
    if (expected := stream.tell() + sum(8 + size for size in sizes.values())) > file.size:
        raise Malformed(f"it is cut off: it has {file.size:,} of {expected:,} bytes")
    return value


def _storage_bytes(reference: object) -> dict[str, int]:
    widths = {"Double": 8, "Long": 8, "Float": 4, "Int": 4, "Half": 2, "BFloat16": 2, "Short": 2}
    match reference:
        case ("storage", (str(kind),), str(key), _, int(count), *_) if 0 <= count < 2**63:
            return {key: count * widths.get(kind.removeprefix("torch.").removesuffix("Storage"), 1)}
    return {}
