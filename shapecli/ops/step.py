"""A step is a call of an op by the user's code. The ops that its rule calls are part of it."""

from __future__ import annotations

from shapecli.ops.definitions.builtin import is_builtin
from shapecli.ops.definitions.entries import Op


class Step:
    """The step that is being taken. Only the dispatcher opens and closes it."""

    __slots__ = ("is_open", "ops")

    def __init__(self) -> None:
        self.is_open = False
        self.ops: list[Op] = []  # those now running, outermost first

    def culprit(self) -> str | None:
        """The op to name as the cause of a guard: the outermost that the user could look up."""
        public = (op for op in self.ops if str(op).startswith("aten.") or not is_builtin(op.entry.meta))
        op = next(public, self.ops[0] if self.ops else None)
        return None if op is None else str(op)

    def rename_op(self, name: str) -> None:
        """One rule runs all the ops that Python code defines; reports give each its own name."""
        if self.ops:
            self.ops[-1] = self.ops[-1]._replace(schema=self.ops[-1].schema._replace(name=name))
