"""FlashAttention 2."""

from .flash_attn_interface import *  # noqa: F403

__version__ = "2.8.3"
