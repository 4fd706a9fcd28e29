"""Devices, and the named constants that describe how a tensor is stored."""

from __future__ import annotations

from functools import cache

from shapecli import codes
from shapecli.findings import Failure, did_you_mean

DEVICE_TYPES = ("cpu", "cuda", "meta", "lazy", "mps", "xpu", "xla", "hpu", "mtia")


class Device:
    """Made by `parse_device` alone, so that equal devices are one object."""

    __slots__ = ("index", "type")

    def __init__(self, type: str, index: int | None) -> None:
        self.type = type
        self.index = index

    def holds_same_memory(self, other: Device) -> bool:
        """A device without an index is the first of its type."""
        return self.type == other.type and (self.type == "cpu" or (self.index or 0) == (other.index or 0))

    def __repr__(self) -> str:
        return self.type if self.index is None else f"{self.type}:{self.index}"


@cache
def _device(kind: str, index: int | None) -> Device:
    return Device(kind, index)


def parse_device(text: str) -> Device:
    kind, colon, index = text.partition(":")
    if kind not in DEVICE_TYPES or (colon and not (index.isascii() and index.isdigit() and len(index) < 4)):
        raise Failure(
            codes.INVALID_ARGUMENT,
            f"`{text}` is not a device",
            notes=[f"a device is one of {', '.join(DEVICE_TYPES)}, with an optional index such as `cuda:1`"],
            fix=did_you_mean(kind.replace("gpu", "cuda"), DEVICE_TYPES) if kind not in DEVICE_TYPES else None,
        )
    return _device(kind, int(index) if colon else None)


CPU = parse_device("cpu")


class Constant:
    """A layout or a memory format."""

    __slots__ = ("kind", "name")

    def __init__(self, kind: str, name: str) -> None:
        self.kind = kind
        self.name = name

    def __repr__(self) -> str:
        return f"torch.{self.name}"


LAYOUTS = {
    name: Constant("layout", name)
    for name in ("strided", "jagged", "sparse_coo", "sparse_csr", "sparse_csc", "sparse_bsr", "sparse_bsc")
}
MEMORY_FORMATS = {
    name: Constant("memory_format", name)
    for name in ("contiguous_format", "channels_last", "channels_last_3d", "preserve_format")
}
CONTIGUOUS, CHANNELS_LAST, CHANNELS_LAST_3D, PRESERVE = MEMORY_FORMATS.values()
