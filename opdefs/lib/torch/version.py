"""The version of PyTorch that shapecli follows: a build for the CPU."""

cuda = hip = xpu = None
debug = False


def _numbers(version):
    parts = version if isinstance(version, tuple) else str(version).partition("+")[0].split(".")
    numbers = [int(part) if str(part).isdecimal() else 0 for part in parts]
    return numbers + [0] * (4 - len(numbers))


class TorchVersion(str):
    """Text that is ordered as a version, so that 2.13 comes after 2.9."""

    def __lt__(self, other):
        return _numbers(self) < _numbers(other)

    def __le__(self, other):
        return _numbers(self) <= _numbers(other)

    def __gt__(self, other):
        return _numbers(self) > _numbers(other)

    def __ge__(self, other):
        return _numbers(self) >= _numbers(other)


__version__ = TorchVersion("2.13.0")
