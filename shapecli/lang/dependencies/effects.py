"""The statements that change an object after it is made: `table[k] = v`, `@register`, `class Sub(Base)`.

When a name is first read, they are sought in every module that Python would have imported by then, and run.
They are found by name, so some run needlessly; that is harmless, since Python would have run them too.
"""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING

from shapecli.installed.model import CALLS, EXTENDS, READS, TOUCHES
from shapecli.lang.dependencies.changers import Handle, handles_of, is_container
from shapecli.lang.dependencies.imports import ImportGraph
from shapecli.lang.dependencies.top_levels import END, Cycle, TopLevel
from shapecli.lang.values import OBJECTS, OWN_TYPES, SCALARS, VAGUE, Module, Value

if TYPE_CHECKING:
    from shapecli.lang.dependencies.packages import Packages

# The module and the name of a container that a statement may be filling.
Subject = tuple[TopLevel, str] | None


class Effects:
    def __init__(self, packages: Packages) -> None:
        self._packages = packages
        self.graph = ImportGraph(packages)
        self._watched: dict[str, Subject] = {}  # the acts that must run, also in modules yet to be imported
        self._vouched_at = -1  # the number of running statements, while `put_off_during` is at work
        self._handles: dict[tuple[str, str, int], list[Handle]] = {}

    def put_off_during(self, work: Value) -> Value:
        """Calls a profile's function, which vouches that the tables it reads have all that it needs."""
        outer, self._vouched_at = self._vouched_at, len(self._packages.running)
        try:
            return self._packages.it.call(work, ())
        finally:
            self._vouched_at = outer

    def note_import(self, module: str) -> None:
        for key, (actor, number) in self.graph.extend(module):
            if key in self._watched:
                self._run_actor(actor, number, key, self._watched[key])

    def make_changes(self, top: TopLevel, name: str, binder: int, value: Value, *, is_final: bool) -> bool:
        """Runs what may change a name's value. False if some of that is put off until a later reading."""
        module, acts = top.module.name, top.file.outline.acts
        if type(value) in VAGUE:
            return True
        if top.file.outline.statements[binder].kind in ("import", "star"):
            for number in acts.get(TOUCHES + name, ()) if type(value) not in SCALARS else ():
                if type(value) in OWN_TYPES - {Module} or not _only_wraps(top, number):
                    self.apply(top, number, (top, name) if is_container(value) else None)
            return True
        if self._vouched_at == len(self._packages.running) and is_container(value):
            return False
        if (every := self._handles.get((module, name, binder))) is None:
            every = self._handles[module, name, binder] = handles_of(self.graph, module, name, value)
        # An object may be kept by its reader and read through that, so nothing of it is put off.
        handles = every if type(value) in OBJECTS and not is_container(value) else self._other_handles(every)
        is_whole = len(handles) == len(every)
        own = [n for home, key in handles if home == module for n in acts.get(key, ()) if n > binder]
        elsewhere = any(home != module or key in self.graph.actors for home, key in handles)
        if is_final and (own or elsewhere or not is_whole):
            top.live.add(name)
            if is_whole or not is_container(value):
                top.module.attrs.setdefault(name, value)
        subject = (top, name) if is_container(value) else None
        # What reads the object must do so before the later changes.
        changes = own if subject else acts.get(TOUCHES + name, []) if type(value) in OBJECTS else []
        last = END if subject and elsewhere else max(changes, default=binder)
        own += [number for number in acts.get(READS + name, ()) if binder < number < last]
        for number in sorted(set(own)):
            self.apply(top, number, subject)
        if not is_whole:
            self._run_earlier_fellows([key for home, key in every if (home, key) not in handles], subject)
        self._follow_outside(top, handles, subject)
        return is_whole

    def _other_handles(self, handles: list[Handle]) -> list[Handle]:
        """Less those through which the running statement acts: it needs none of its fellows to have run.

        A definition that registers itself needs nothing at all.
        """
        if not self._packages.running:
            return handles
        top, number = self._packages.running[-1]
        kind, tables = (
            top.file.outline.statements[number].kind,
            (top.file.outline.acts, top.file.summary.acts),
        )

        def is_used(key: str) -> bool:
            if key[0] == EXTENDS:
                return kind == "class"
            return key[0] == CALLS and any(number in acts.get(key, ()) for acts in tables)

        others = [(home, key) for home, key in handles if not is_used(key)]
        return [] if len(others) < len(handles) and kind in ("def", "class") else others

    def _run_earlier_fellows(self, keys: list[str], subject: Subject) -> None:
        """An assignment keeps what its call gives, such as a serial number, which earlier calls decide."""
        top, running = self._packages.running[-1]
        statements, acts = top.file.outline.statements, top.file.outline.acts
        if statements[running].kind == "assignment":
            for number in sorted({n for key in keys for n in acts.get(key, ()) if n < running}):
                self.apply(top, number, subject)

    def _follow_outside(self, top: TopLevel, handles: list[Handle], subject: Subject) -> None:
        if top.running:  # other modules come after the whole of this one
            top.waiting.append(partial(self._follow_outside, top, handles, subject))
            return
        for home, key in handles:
            self.follow(key, home if home != top.module.name or key[0] == EXTENDS else None, subject)

    def follow(self, key: str, home: str | None = None, subject: Subject = None) -> None:
        """Runs all statements that act in this way, and those of `home`, which defines the name."""
        actors = (
            [(home, number) for number in self.graph.file(home).outline.acts.get(key, ())] if home else []
        )
        if key not in self._watched:
            self._watched[key] = subject
            actors += self.graph.actors.get(key, ())
        for module, number in actors:
            self._run_actor(module, number, key, subject)

    def _run_actor(self, module: str, number: int, key: str, subject: Subject) -> None:
        try:
            top = self._packages.top_level(module) if self.graph.is_imported(module) else None
        except Cycle as cycle:
            cycle.top.waiting.append(partial(self._run_actor, module, number, key, subject))
            return
        if top is not None:
            self.apply(top, number, subject)
            statement = top.file.outline.statements[number]
            for name in statement.names if key[0] == EXTENDS else ():
                if EXTENDS + name not in self._watched:
                    self.follow(EXTENDS + name, module, subject)

    def apply(self, top: TopLevel, number: int, subject: Subject = None) -> None:
        """Runs a statement for its effect: at once, or as soon as all that comes before it has ended."""
        if top.has_run(number) and number not in top.failures:
            return
        statement = top.file.outline.statements[number]
        try:
            if top.running and min(top.running) < number:
                raise Cycle(top)
            if (active := top.is_active(statement.guard)) is True:
                top.run(number)
        except Cycle as cycle:
            cycle.top.waiting.append(partial(self.apply, top, number, subject))
            return
        cause = top.failures.get(number) if isinstance(active, bool) else active.cause
        if subject is not None and cause is not None:
            it, (owner, name) = self._packages.it, subject
            it.doubts.note_interrupted(owner.file.path, cause)
            message = f"a statement that may change `{owner.module.name}.{name}` was skipped: {cause.message}"
            it.unchecked("skipped-statement", message, top.place_of(statement))


def _only_wraps(top: TopLevel, number: int) -> bool:
    """Whether this is a definition with decorators such as `@functools.cache`, which change no module."""
    kind, first, last, *_ = top.file.outline.statements[number]
    lines = map(top.file.source.line, range(first, min(first + 10, last)))
    return kind in ("def", "class") and not any(
        re.match(r"\s*@.*(regist|library|impl)", line) for line in lines
    )
