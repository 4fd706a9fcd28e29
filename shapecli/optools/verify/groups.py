"""The process group that the examples of collectives name."""

from __future__ import annotations

from functools import cache

_SIZE = 4


@cache
def start_group() -> None:
    """It gets the name "0". PyTorch's fake backend needs no other process, and opens no socket."""
    import torch.distributed._functional_collectives  # which also gives the ops their derivatives
    from torch.testing._internal.distributed.fake_pg import FakeStore

    torch.distributed.init_process_group("fake", rank=0, world_size=_SIZE, store=FakeStore())
