"""Layers that only keep options and pass them to a function of `F`."""

import torch.nn.functional as F
from torch.nn.modules.module import Module

NEEDED = object()


class Stateless(Module):
    """`class ReLU(Stateless, calls="relu", inplace=False)` lists the constructor's arguments in order."""

    _options = {}

    def __init_subclass__(cls, calls=None, **options):
        if calls is not None:
            cls._function = calls
        if options:
            cls._options = options

    @classmethod
    def _signature(cls):
        """The rows from which `inspect.signature` makes that of a constructor that only passes options on."""
        return [(name, 1) if value is NEEDED else (name, 1, value) for name, value in cls._options.items()]

    def __init__(self, *args, **kwargs):
        super().__init__()
        layer, given = type(self).__name__, dict(zip(self._options, args))
        if len(args) > len(self._options):
            raise TypeError(f"{layer} takes at most {len(self._options)} arguments, not {len(args)}")
        for name in kwargs:
            if name not in self._options or name in given:
                raise TypeError(f"{layer} got an unexpected or repeated argument `{name}`")
        for name, value in (self._options | given | kwargs).items():
            if value is NEEDED:
                raise TypeError(f"{layer} needs the argument `{name}`")
            self._keep(name, value)

    def _keep(self, name, value):
        self.__dict__[name] = value

    def _call(self, *args, **more):
        return getattr(F, self._function)(
            *args, **{name: getattr(self, name) for name in self._options}, **more
        )

    def forward(self, input):
        return self._call(input)
