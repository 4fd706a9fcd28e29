"""The top level of one installed module.

A name has the value that running the whole file would have given it: that of the last statement to bind
it, once every statement that may change the object has run. A statement sees names as they stood at its line.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from shapecli.findings import Finding
from shapecli.installed.index import InstalledFile
from shapecli.installed.model import UNGUARDED, Statement
from shapecli.lang.compiler.spoiling import spoil
from shapecli.lang.dependencies.compiling import ANSWER, compiled
from shapecli.lang.dependencies.namespaces import Globals
from shapecli.lang.frames import new_frame
from shapecli.lang.values import MISSING, Module, Opaque, Value
from shapecli.source import Span

if TYPE_CHECKING:
    from shapecli.lang.dependencies.packages import Packages

END = sys.maxsize


class Cycle(Exception):
    """A statement needs one that is still running, and so has been run too early."""

    def __init__(self, top: TopLevel) -> None:
        self.top = top


class TopLevel:
    def __init__(self, packages: Packages, module: Module, file: InstalledFile) -> None:
        self.packages = packages
        self.module = module
        self.file = file
        self.running: list[int] = []
        self.waiting: list[Callable[[], None]] = []  # to try again when one of `running` ends
        self.failures: dict[int, Finding] = {}
        self.live: set[str] = set()  # names that other top levels assign, so that only `attrs` is right
        self._results: dict[int, Globals] = {}
        self._changed: dict[tuple[str, int], Value] = {}  # by name and binder, once its changes are made
        self._absent: set[str] = set()
        self._attrs = Globals(self._fetch)
        self._attrs.update(module.attrs)
        module.attrs = self._attrs

    def _fetch(self, name: str, needed: bool) -> Value:
        if not needed and name in self._absent:
            return MISSING
        value = self.current(name)
        if value is MISSING and needed:
            return self.packages.members.as_last_resort(self, name)
        if value is MISSING and not self.running:
            self._absent.add(name)
        return value

    def current(self, name: str) -> Value:
        """What a function, or another module, reads now."""
        if self.running:
            return self.value(name, self.running[-1])
        number, value = self._value(name, END)
        if (name, number) in self._changed:
            return self._attrs.setdefault(name, value)
        return value

    def value(self, name: str, at: int = END) -> Value:
        """What a top-level statement reads. Assignments made by functions since then do not count."""
        return self._value(name, at)[1]

    def _value(self, name: str, at: int) -> tuple[int, Value]:
        if (full_name := f"{self.module.name}.{name}") in self.packages.it.stubs:
            return -1, self.packages.it.modules.stub(full_name)
        number, value = self._binding(name, at)
        if value is MISSING or number in self.running:
            return number, value
        if (name, number) not in self._changed:
            self._changed[name, number] = value
            is_final = at == END or number >= max(self.file.binders.get(name, [0]))
            if not self.packages.effects.make_changes(self, name, number, value, is_final=is_final):
                del self._changed[name, number]
        return number, self._attrs[name] if name in self.live and name in self._attrs else value

    def _binding(self, name: str, at: int) -> tuple[int, Value]:
        binders = self.file.binders
        numbers = binders.get(name, [])
        for number in sorted(numbers + binders["*"], reverse=True) if "*" in binders else numbers[::-1]:
            if number > at:
                continue
            if number in self.running:
                if name in self._results[number] or number < at:
                    return number, self._so_far(name, number)
            elif (value := self._given_by(number, name)) is not MISSING:
                return number, MISSING if self.file.outline.statements[number].kind == "del" else value
        return -1, MISSING

    def _so_far(self, name: str, number: int) -> Value:
        if name not in self._results[number]:
            raise Cycle(self)
        return self._results[number][name]

    def _given_by(self, number: int, name: str) -> Value:
        statement = self.file.outline.statements[number]
        if statement.kind == "star" and not self.packages.members.may_export(self, statement.source, name):
            return MISSING
        if (active := self.is_active(statement.guard)) is not True:
            return active or MISSING
        if statement.kind == "star":
            return self.packages.members.from_star(self, statement.source, name)
        if statement.kind == "del":
            return None
        return dict.get(self.run(number), name, MISSING)

    def is_active(self, guard: int) -> bool | Opaque:
        """Whether the statements under a guard run; opaque if that cannot be told."""
        if guard == UNGUARDED:
            return True
        test, is_else = divmod(guard, 2)
        if (outer := self.is_active(self.file.outline.statements[test].guard)) is not True:
            return outer
        if test in self.running:
            raise Cycle(self)
        answer = dict.get(self.run(test), ANSWER, False)
        return answer if type(answer) is Opaque else answer != is_else

    def place_of(self, statement: Statement) -> Span:
        line = self.file.source.line(statement.first)
        start = len(line) - len(line.lstrip()) + 1
        return Span(self.file.source, statement.first, start, statement.first, len(line) + 1)

    def may_bind_any(self, number: int) -> bool:
        return self.file.outline.statements[number].kind in ("effect", "test")

    def has_run(self, number: int) -> bool:
        return number in self._results

    def run(self, number: int) -> Globals:
        """Runs a statement once, and gives what it bound."""
        if number in self._results:
            return self._results[number]
        statement, packages = self.file.outline.statements[number], self.packages
        results = self._results[number] = Globals(self._fetcher_at(number), self._attrs)
        self.running.append(number)
        packages.running.append((self, number))
        surroundings = packages.surroundings_of(self.module.name)
        try:
            work = partial(self._execute, number, statement, results)
            cause = packages.runner.contained(lambda: surroundings.run(work))
        except Cycle:
            if packages.runner.depth:
                del self._results[number]
                raise
            cause = packages.in_a_cycle
        finally:
            self.running.pop()
            packages.running.pop()
        if cause is not None:
            self._give_up(number, statement, results, cause)
        waiting, self.waiting = self.waiting, []
        for retry in waiting:
            retry()
        return results

    def _fetcher_at(self, number: int) -> Callable[[str, bool], Value]:
        def fetch(name: str, needed: bool) -> Value:
            value = self.value(name, number)
            if value is MISSING and name in self._attrs and name not in self.file.binders:
                return self._attrs[name]
            return self.packages.members.as_last_resort(self, name) if value is MISSING and needed else value

        return fetch

    def _execute(self, number: int, statement: Statement, results: Globals) -> None:
        it, profile = self.packages.it, self.packages.profile_of(self.module.name)
        if statement.kind == "import":
            results[statement.names[0]] = self.packages.members.imported(self, statement.source)
            return
        name = statement.names[0] if len(statement.names) == 1 else ""
        if name in profile.replaced:
            results[name] = profile.replaced[name]
            return
        code, node, _, run = compiled(self.file, number)
        frame = new_frame(it, code, results, at=node)
        it.tick(code.cost)
        it.resume(frame, lambda: run(frame))
        if name in profile.adapted and name in results:
            results[name] = it.call(profile.adapted[name], [results[name]])
        for key in results.keys() - {*statement.names, ANSWER}:  # as by `import *` within a `try`
            self._attrs.setdefault(key, results[key])

    def _give_up(self, number: int, statement: Statement, results: Globals, cause: Finding) -> None:
        """What the statement binds, and the containers that it would have changed, become opaque."""
        self.failures[number] = cause

        def stand_in(name: str) -> Value:
            return Opaque(
                f"{self.module.name}.{name}", span=cause.span or self.place_of(statement), cause=cause
            )

        def spoil_others() -> None:
            code, node, scope, _ = compiled(self.file, number)
            spoil(new_frame(self.packages.it, code, results), node, scope, stand_in)

        if statement.kind == "effect":
            self.packages.runner.contained(spoil_others)
        for name in results.keys() - set(statement.names):
            if any(
                key[0] == name and type(value) in (list, dict, set) for key, value in self._changed.items()
            ):
                self._attrs[name] = results[name]
                self.live.add(name)
        results.update({name: stand_in(name) for name in statement.names})
        if statement.kind == "test":
            results[ANSWER] = stand_in(f"<the test on line {statement.first}>")
