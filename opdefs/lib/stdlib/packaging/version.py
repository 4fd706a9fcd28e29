"""Versions, ordered by their release numbers; a pre-release comes before its release."""

from functools import total_ordering

from _interpreter import is_opaque

_STAGES = {"dev": -4, "a": -3, "alpha": -3, "b": -2, "beta": -2, "post": 1, "rev": 1, "r": 1}


def _stages(suffix):
    """Each word after the release numbers as a rank, with its number. Other words are taken for `rc`."""
    stages, rest = [], suffix.lower()
    while rest := rest.lstrip(".-_"):
        after_word = rest.lstrip("abcdefghijklmnopqrstuvwxyz")
        after_number = after_word.lstrip(".-_").lstrip("0123456789")
        if after_number == rest:
            raise InvalidVersion(f"Invalid version: {suffix!r}")
        number = after_word.removesuffix(after_number).lstrip(".-_")
        stages.append((_STAGES.get(rest.removesuffix(after_word) or "post", -1), int(number or 0)))
        rest = after_number
    return stages


class InvalidVersion(ValueError):
    pass


@total_ordering
class Version:
    def __init__(self, version):
        self.public = str(version).partition("+")[0].removeprefix("v")
        suffix = self.public.lstrip("0123456789.")
        self.base_version = self.public.removesuffix(suffix).rstrip(".")
        if not all(part.isdecimal() for part in self.base_version.split(".")):
            raise InvalidVersion(f"Invalid version: {version!r}")
        self.release = tuple([int(part) for part in self.base_version.split(".")])
        self.major, self.minor, self.micro = (*self.release, 0, 0)[:3]
        stages = _stages(suffix)
        self.is_prerelease, self.is_devrelease = any(stage < 0 for stage, _ in stages), "dev" in suffix
        numbers = dict(stages)
        self.dev, self.post, self.epoch = numbers.get(-4), numbers.get(1), 0
        self.pre = next(
            ((("a", "b", "rc")[stage], numbers[stage]) for stage in (-3, -2, -1) if stage in numbers), None
        )
        self.local, self.is_postrelease = str(version).partition("+")[2] or None, 1 in numbers
        self._rank = ((*self.release, 0, 0, 0, 0)[:5], *stages, (0, 0))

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
