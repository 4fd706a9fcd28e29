"""Unique Python identifiers for everything that a program names."""

from __future__ import annotations

import keyword
import re
from collections.abc import Hashable, Iterable

_LONGEST = 200


def is_identifier(text: str) -> bool:
    return text.isascii() and text.isidentifier() and not keyword.iskeyword(text)


class Names:
    """Whoever asks for a name first gets it."""

    def __init__(self, reserved: Iterable[str]) -> None:
        self.given: dict[Hashable, str] = {}
        self._taken = {"_", *reserved}
        self._suffixes: dict[str, int] = {}

    def give(self, owner: Hashable, wish: str) -> str:
        if owner not in self.given:
            name = stem = _identifier(wish)
            while name in self._taken:
                self._suffixes[stem] = self._suffixes.get(stem, 0) + 1
                name = f"{stem}_{self._suffixes[stem]}"
            self._taken.add(name)
            self.given[owner] = name
        return self.given[owner]


def _identifier(wish: str) -> str:
    name = re.sub(r"\W+", "_", wish[:_LONGEST], flags=re.ASCII)
    name = re.sub("^__+", "_", name) or "value"
    if name[0].isdigit():
        return f"layer_{name}"  # a weight of a bare nn.Sequential
    return f"{name}_" if keyword.iskeyword(name) else name
