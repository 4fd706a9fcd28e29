"""Nothing is ever being traced by FX."""

from torch._switch import unchanged, unmodelled

from . import experimental as experimental

wrap = has_side_effect = unchanged


class Proxy:
    pass


__getattr__ = unmodelled(__name__)
