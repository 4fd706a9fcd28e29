"""What profiles put in place of the Hugging Face Hub and of loading weights. Each part loads on first use."""

from _interpreter import import_module


def later(module, name):
    return lambda *args, **kwargs: getattr(import_module(f"_pretrained.{module}"), name)(*args, **kwargs)


def loading_with(function):
    """Adapts a class, so that this is its `from_pretrained`."""

    def adapt(cls):
        cls.from_pretrained = classmethod(function)
        return cls

    return adapt
