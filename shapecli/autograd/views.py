"""What autograd knows of a view."""

from __future__ import annotations

from enum import Enum

from shapecli.autograd.graph import Site, Tensor
from shapecli.tensor import FakeMode


class Making(Enum):
    """How a view came about. Only an ordinary one can follow a write to its memory."""

    ORDINARY = "is a view"
    ONE_OF_SEVERAL = "is one of several views that one call gave"
    NO_GRAD = "is a view that was made under `no_grad`"
    INFERENCE = "is a view that was made in inference mode"
    FUNCTION = "is a view that a custom Function gave, or an operand that it gave back"

    @staticmethod
    def of(mode: FakeMode, *, one_of_several: bool) -> Making:
        if mode.inferring:
            return Making.INFERENCE
        if not mode.grad_enabled:
            return Making.NO_GRAD
        return Making.ONE_OF_SEVERAL if one_of_several else Making.ORDINARY

    def outlasts(self, later: Making) -> bool:
        """Whether a view of this view still counts as made this way."""
        return self is Making.INFERENCE or (later is Making.ORDINARY and self is not later)


class View:
    __slots__ = ("base", "making", "site", "version")

    def __init__(self, base: Tensor, making: Making, site: Site, version: int) -> None:
        self.base = base  # never a view itself
        self.making = making
        self.site = site
        self.version = version  # of the memory, when the view's node was made
