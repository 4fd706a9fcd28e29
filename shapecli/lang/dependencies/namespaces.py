"""The globals of installed code, which fetch a name when it is first read."""

from __future__ import annotations

from collections.abc import Callable

from shapecli.lang.values import MISSING, Value

# Gives a name's value or `MISSING`. The second argument says that no builtin has the name.
Fetch = Callable[[str, bool], Value]


class Globals(dict[str, Value]):
    """A module's own, or those of one statement. The latter hold what it binds, and functions get `home`."""

    __slots__ = ("_fetch", "home")

    def __init__(self, fetch: Fetch, home: Globals | None = None) -> None:
        self._fetch = fetch
        self.home = self if home is None else home

    def __missing__(self, name: str) -> Value:
        value = self._fetch(name, True)
        if value is MISSING:
            raise KeyError(name)
        return value

    def get(self, name: str, default: Value = None, /) -> Value:
        if name in self:
            return self[name]
        value = self._fetch(name, False)
        return default if value is MISSING else value
