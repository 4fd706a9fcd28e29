"""Plain data kept between runs. Losing or damaging it costs time and never changes an answer."""

from __future__ import annotations

import os
import sys
import zlib

from shapecli.files import write_atomically

_CHECKSUM_BYTES = 4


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
    try:
        with open(os.path.join(folder(), name), "rb") as file:
            checksum, data = file.read(_CHECKSUM_BYTES), file.read()
    except (OSError, ValueError):
        return None
    return data if checksum == _checksum(name, data) else None


def store(name: str, data: bytes) -> None:
    try:
        if not os.path.isdir(where := folder()):
            os.makedirs(where, mode=0o700, exist_ok=True)
        write_atomically(os.path.join(where, name), _checksum(name, data) + data, durable=False)
    except (OSError, ValueError):
        pass  # a read-only or full disk only makes the next run slower


def _checksum(name: str, data: bytes) -> bytes:
    return zlib.crc32(data, zlib.crc32(name.encode())).to_bytes(_CHECKSUM_BYTES, "big")
