"""What a tensor has because of gradients. Without `autograd/`, only the flag and `grad` are ever set."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Protocol

from shapecli.findings import Finding
from shapecli.symbolic import Cond


class Variable:
    """Most tensors have none. The defaults are those of a tensor that has nothing to do with gradients."""

    flag = False  # `requires_grad`, where the program set it
    grad: Any = None
    grad_when: Cond = True  # the joined paths on which `grad` is there
    dense_when: Cond = True  # of a gradient: the paths on which it is not sparse
    sparse_from: Any = None  # and the call that made it sparse on the others
    edge: Any = None  # the node that made it, and which of that node's results it is
    view: Any = None  # if autograd counts it as a view: of which `base`, and how it was made
    version: Any = None
    accumulator: Any = None  # a weak reference to the node that stands for it as a leaf
    retains_grad = False
    hooks: dict[object, Any] | None = None  # of a leaf; they get its gradient
    later_hooks: dict[object, Any] | None = None  # of a leaf; they get it once `grad` is set
    is_versioned = False  # an inference tensor that was detached outside inference mode, and can be written

    @property
    def requires_grad(self) -> bool:
        return self.flag or self.edge is not None or (self.view is not None and self.view.base.requires_grad)


class JoinedArms(Protocol):
    """There is a condition for each arm, under which it is taken."""

    def stand_for(self, tensor: Any, sources: Sequence[Any], conditions: Sequence[Cond]) -> None:
        """The new tensor is one of the sources."""

    def either(self, edges: Sequence[Any], conditions: Sequence[Cond]) -> Any:
        """An edge that is one of these."""


class History(Protocol):
    """What the layers below `autograd/` ask of it."""

    functions: Any  # those that the interpreted library calls

    @property
    def arms(self) -> JoinedArms: ...

    def grad_fn(self, tensor: Any) -> Any: ...

    def grad_of(self, tensor: Any) -> Any: ...

    def derivatives_for(self, outputs: Sequence[Any]) -> dict[Any, Finding | None]:
        """By position, the calls that a backward pass from these meets, with the error if one has none."""

    def version(self, tensor: Any) -> int: ...

    def check_copy(self, tensor: Any) -> None: ...

    def deferred_views(self, base: Any, op: str, make: Callable[[Any], Any]) -> Callable[[Any], Any]:
        """Makes each view when it is asked for, but as if the op had given them all at this moment."""

    def is_node(self, value: Any) -> bool: ...

    def inherit(self, result: Any, sources: Any) -> None: ...


class HistoryWanted(BaseException):
    """Ends a run that turns out to need what autograd would have noted so far. It starts again."""

    def __init__(self, *, gradients_on: bool) -> None:
        self.gradients_on = gradients_on  # from the start, as in plain PyTorch
