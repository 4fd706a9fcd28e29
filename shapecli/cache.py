"""Plain data kept between runs. Losing or damaging it costs time and never changes an answer."""

from __future__ import annotations

import contextlib
import functools
import os
import re
import sys
import time
import zlib
from collections.abc import Iterator

from shapecli.files import TEMPORARY_NAME, write_atomically

_CHECKSUM_BYTES = 4
_DAY = 24 * 60 * 60
_KEPT_SECONDS = 30 * _DAY
_MOST_ENTRIES = 20_000
_MOST_BYTES = 512 * 1024 * 1024
_LAST_PRUNED = "last-pruned"


def folder() -> str:
    if chosen := os.environ.get("SHAPECLI_CACHE_DIR"):
        return chosen
    if sys.platform == "win32":
        usual = os.environ.get("LOCALAPPDATA") or "~/AppData/Local"
    else:
        usual = "~/Library/Caches" if sys.platform == "darwin" else "~/.cache"
    return os.path.join(os.path.expanduser(os.environ.get("XDG_CACHE_HOME") or usual), "shapecli")


def load(name: str) -> bytes | None:
    """What was stored under this name, if it is still there and intact."""
    where = folder()
    data, seconds_unused = _read(where, name)
    if data is not None and seconds_unused > _DAY:
        with contextlib.suppress(OSError):
            os.utime(os.path.join(where, name))  # what is in use is not pruned
    return data


def store(name: str, data: bytes) -> None:
    try:
        if not os.path.isdir(where := folder()):
            os.makedirs(where, mode=0o700, exist_ok=True)
        _prune_once(where)
        _write(where, name, data)
    except (OSError, ValueError):
        pass  # a read-only or full disk only makes the next run slower


def _read(where: str, name: str) -> tuple[bytes | None, float]:
    """The entry's data, and its age in seconds."""
    try:
        with open(os.path.join(where, name), "rb", buffering=0) as file:
            checksum, data = file.read(_CHECKSUM_BYTES), file.readall()
            age = time.time() - os.fstat(file.fileno()).st_mtime
    except (OSError, ValueError):
        return None, 0
    return data if checksum == _checksum(name, data) else None, age


def _write(where: str, name: str, data: bytes) -> None:
    write_atomically(os.path.join(where, name), _checksum(name, data) + data, durable=False)


@functools.cache
def _prune_once(where: str) -> None:
    """Each day, or when there are too many: deletes old entries, and the oldest of those past the limits."""
    stamp, age = _read(where, _LAST_PRUNED)
    if stamp is not None and 0 <= age < _DAY and len(os.listdir(where)) <= _MOST_ENTRIES:
        return
    oldest_kept, size = time.time() - _KEPT_SECONDS, 0
    for rank, (used, length, name) in enumerate(sorted(_files_in(where), reverse=True)):
        size += length
        # A quarter is left free, so that the next runs need not prune again.
        is_surplus = used < oldest_kept or rank >= _MOST_ENTRIES * 3 // 4 or size > _MOST_BYTES
        if is_surplus and _is_ours(where, name, length):
            with contextlib.suppress(OSError):
                os.unlink(os.path.join(where, name))
    _write(where, _LAST_PRUNED, b"")


def _files_in(where: str) -> Iterator[tuple[float, int, str]]:
    with os.scandir(where) as listing:
        for entry in listing:
            with contextlib.suppress(OSError):  # another run may be pruning too
                if entry.is_file(follow_symlinks=False):
                    yield entry.stat().st_mtime, entry.stat().st_size, entry.name


def _is_ours(where: str, name: str, length: int) -> bool:
    """The folder may be one that the user keeps other files in."""
    if re.fullmatch(rf"{TEMPORARY_NAME}|result-[0-9a-f]{{32}}", name):
        return True
    return length <= _MOST_BYTES and _read(where, name)[0] is not None


def _checksum(name: str, data: bytes) -> bytes:
    return zlib.crc32(data, zlib.crc32(name.encode())).to_bytes(_CHECKSUM_BYTES, "big")
