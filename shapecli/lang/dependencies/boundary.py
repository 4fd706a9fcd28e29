"""A call into a package that has nothing to do with tensors, and that cannot be followed to its end."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shapecli.findings import Failure
from shapecli.lang.frames import Frame
from shapecli.lang.values import Opaque

if TYPE_CHECKING:
    from shapecli.lang.dependencies.packages import Packages


def unread_result(packages: Packages, frame: Frame, failure: Failure) -> Opaque | None:
    """Such a call counts as one of code that cannot be read: a logger's troubles must not stop a check."""
    it, caller, function = packages.it, frame.back, frame.function
    assert caller is not None
    if not failure.finding.code.undecided or caller.function.code.unit.role not in ("module", "dependency"):
        return None
    module, calling_module = (it.describe(f.globals.get("__name__")) for f in (function, caller.function))
    package = module.partition(".")[0]
    if package == calling_module.partition(".")[0]:
        return None
    if any(it.host.module(used) is not None for used in packages.effects.graph.uses.get(package, ())):
        return None
    cause, origin = it.locate(failure), f"{module}.{function.code.qualified_name}"
    it.doubts.note_skipped(failure, cause, frame.depth)
    it.frame = caller
    arguments = [frame[name] for name in function.code.keywords if name in frame]
    arguments += [frame.get(name) for name in (function.code.star,) if name]
    it.trust.call(Opaque(origin), arguments, {})
    return Opaque(origin, span=cause.span, derived=True, cause=cause)
