"""Versions, ordered by their release numbers; a pre-release comes before its release."""

from functools import total_ordering

from _interpreter import is_opaque


@total_ordering
class Version:
    def __init__(self, version):
        self.public = str(version).partition("+")[0].removeprefix("v")
        suffix = self.public.lstrip("0123456789.")
        self.base_version = self.public.removesuffix(suffix).rstrip(".")
        self.release = tuple([int(part) for part in self.base_version.split(".")])
        self.major, self.minor, self.micro = (*self.release, 0, 0)[:3]
        stage = 0 if not suffix else 1 if suffix.startswith("post") else -1
        self._rank = ((*self.release, 0, 0, 0, 0)[:5], stage, suffix)

    def __eq__(self, other):
        return isinstance(other, Version) and self._rank == other._rank

    def __lt__(self, other):
        return self._rank < other._rank

    def __hash__(self):
        return hash(self._rank)

    def __str__(self):
        return self.public


def parse(version):
    return version if is_opaque(version) else Version(version)
