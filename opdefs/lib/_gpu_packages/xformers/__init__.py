"""xFormers, of which `ops` is modelled."""

__version__ = "0.0.32"
