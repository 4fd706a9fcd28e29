"""Nothing is ever being traced by FX."""

from torch._switch import unchanged

wrap = unchanged


class Proxy:
    pass
