"""The names and versions of what is installed. PyTorch always is, in the version that shapecli models."""

from functools import cache

import _interpreter

# What the stand-ins follow, for an environment that lacks the real packages.
_ASSUMED = {"numpy": "2.0.0", "packaging": "24.0", "typing_extensions": "4.12.0"}


class PackageNotFoundError(ModuleNotFoundError):
    def __str__(self):
        return f"No package metadata was found for {self.args[0]}"


def _canonical(name):
    return name.lower().replace("-", "_").replace(".", "_")


@cache
def _installed():
    return {_canonical(name): entry for name, entry in _interpreter.distributions().items()}


def version(distribution_name):
    if _interpreter.is_opaque(distribution_name):
        return distribution_name
    name = _canonical(distribution_name)
    if name == "torch":
        return str(_interpreter.import_module("torch").__version__)
    if name in _installed():
        return _installed()[name][0]
    if name in _ASSUMED:
        return _ASSUMED[name]
    raise PackageNotFoundError(distribution_name)


def metadata(distribution_name):
    return {"Name": distribution_name, "Version": version(distribution_name)}


class Distribution:
    files = requires = None

    def __init__(self, name):
        self.name, self.version, self.metadata = name, version(name), metadata(name)

    def read_text(self, filename):
        modules = _installed().get(_canonical(self.name), (None, []))[1] or [self.name]
        return "\n".join(modules) if filename == "top_level.txt" else None


distribution = Distribution


def distributions():
    return map(Distribution, {"torch": None} | _installed())


def packages_distributions():
    found = {"torch": ["torch"]}
    for name, (_, modules) in _installed().items():
        for module in modules or [name]:
            found.setdefault(module, []).append(name)
    return found
