"""Warnings for bugs that raise nothing, read from the record. When in doubt, they say nothing.

Every run comes here, so the shapes of its few distinct calls are screened first. Only if one looks
suspect is the rest imported, and the whole record read.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from shapecli.lints.suspects import may_broadcast, may_scramble

if TYPE_CHECKING:
    from shapecli.findings import Finding
    from shapecli.ops import Runtime


def silent_bugs(runtime: Runtime) -> list[Finding]:
    distinct, findings = runtime.dispatcher.distinct, []
    if may_broadcast(distinct):
        from shapecli.lints.broadcasts import silent_broadcasts

        findings += silent_broadcasts(runtime)
    if may_scramble(distinct):
        from shapecli.lints.reshapes import scrambled_axes

        findings += scrambled_axes(runtime)
    return findings
