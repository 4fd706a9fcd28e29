"""Amounts in units that people read and write."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction

_DECIMAL = ("B", "kB", "MB", "GB", "TB", "PB")
_BINARY = ("B", "KiB", "MiB", "GiB", "TiB", "PiB")
_FLOPS = ("FLOPs", "kFLOPs", "MFLOPs", "GFLOPs", "TFLOPs", "PFLOPs", "EFLOPs")
_COUNTS = ("", "k", "M", "B", "T")
_BYTES_IN = {
    unit.lower(): base**power
    for base, units in ((1000, _DECIMAL), (1024, _BINARY))
    for power, unit in enumerate(units)
}


def parse_bytes(text: str) -> int:
    """`24GB`, `1.5 GiB` or a plain count. Raises ValueError."""
    match = re.fullmatch(r"\s*([0-9]{1,24}(?:\.[0-9]{1,12})?)\s*([a-z]*)\s*", text.lower())
    if not match or (match[2] or "b") not in _BYTES_IN:
        raise ValueError(f"`{text}` is no amount of memory; write one such as 24GB, 80GiB or 512MB")
    return int(Fraction(match[1]) * _BYTES_IN[match[2] or "b"])


def _scaled(count: int, base: int, units: Sequence[str]) -> str:
    """To three figures."""
    power = 0
    while power < len(units) - 1 and abs(count) * 2000 >= 1999 * 1000 * base**power:
        power += 1
    whole = count // base**power
    figure = f"{count / base**power:.3g}" if abs(whole) < 1000 else f"{whole:,}"
    return f"{figure} {units[power]}".rstrip()


def show_bytes(count: int, like: int | None = None) -> str:
    """In powers of 1024 if `like` is an amount that was evidently written in those."""
    is_binary = bool(like and like % 1024 == 0 and like % 1000)
    return _scaled(count, 1024, _BINARY) if is_binary else _scaled(count, 1000, _DECIMAL)


def show_figure(figure: str, count: int) -> str:
    """`figure` is a field of a report's `cost`."""
    if figure.endswith("bytes"):
        return show_bytes(count)
    return _scaled(count, 1000, _FLOPS if figure == "flops" else _COUNTS)


def show_sizes(sizes: Mapping[str, int]) -> str:
    """A phrase to go after an amount."""
    return " at " + ", ".join(f"{name} = {value}" for name, value in sizes.items()) if sizes else ""
