"""The parts of profiles that stand in for the Hugging Face Hub and for loading weights.

A file named for a package has the tables that one in `_profiles` has. The others load when they are needed.
"""

from _interpreter import import_module


def later(module, name):
    return lambda *args, **kwargs: getattr(import_module(f"_pretrained.{module}"), name)(*args, **kwargs)


def loading_with(function):
    """Adapts a class, so that this is its `from_pretrained`."""

    def adapt(cls):
        cls.from_pretrained = classmethod(function)
        return cls

    return adapt
