"""Ranges of versions, such as `>=2.1,<3`."""

from packaging.version import Version

_ALLOWED_SIGNS = {"==": (0,), "!=": (-1, 1), "<=": (-1, 0), ">=": (0, 1), "<": (-1,), ">": (1,), "~=": (0, 1)}


class Specifier:
    def __init__(self, spec=""):
        self.version = spec.strip().lstrip("=!<>~").strip()
        self.operator = spec.strip().removesuffix(self.version).strip()

    def contains(self, item, prereleases=None):
        version, bound = Version(str(item)), Version(self.version.removesuffix(".*"))
        release = (*version.release, 0, 0, 0)
        if self.version.endswith(".*"):
            return (release[: len(bound.release)] == bound.release) == (self.operator == "==")
        if self.operator == "~=" and release[: len(bound.release) - 1] != bound.release[:-1]:
            return False
        return (version > bound) - (version < bound) in _ALLOWED_SIGNS[self.operator[:2]]

    __contains__ = contains

    def __str__(self):
        return self.operator + self.version


class SpecifierSet:
    def __init__(self, specifiers="", prereleases=None):
        self._parts = [Specifier(part) for part in specifiers.split(",") if part.strip()]

    def contains(self, item, prereleases=None, installed=None):
        return all(part.contains(item) for part in self._parts)

    __contains__ = contains

    def __iter__(self):
        return iter(self._parts)

    def __len__(self):
        return len(self._parts)

    def __str__(self):
        return ",".join(map(str, self._parts))
