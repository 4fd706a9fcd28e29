"""Finding a name in an installed module: by its own statements, `import *`, a submodule, or as it runs."""

from __future__ import annotations

import re
from itertools import takewhile
from operator import eq
from typing import TYPE_CHECKING

from shapecli.installed.model import TOUCHES, absolute_name
from shapecli.lang.dependencies.top_levels import TopLevel
from shapecli.lang.values import MISSING, STAR_IMPORT, VAGUE, Module, Opaque, Value

if TYPE_CHECKING:
    from shapecli.lang.dependencies.packages import Packages


class Members:
    def __init__(self, packages: Packages) -> None:
        self._packages = packages
        self._it = packages.it
        self._exports: dict[str, dict[str, Value] | Opaque] = {}  # of modules that are not installed ones
        self._seeking: set[tuple[str, str]] = set()

    def attribute(self, top: TopLevel, name: str) -> Value:
        """Short of the module's `__getattr__`."""
        found = top.current(name)
        if found is MISSING and not name.startswith("__"):
            found = self.promised(top, name, by_star=False)
            if found is MISSING:
                found = self._packages.submodule(top.module, name)
            if found is MISSING:
                found = self.promised(top, name, by_star=True)
            if found is not MISSING and not top.running:
                top.module.attrs[name] = found
        if found is MISSING and (name in top.file.binders or not name.startswith("__")):
            return self.as_last_resort(top, name)
        return found

    def as_last_resort(self, top: TopLevel, name: str) -> Value:
        """Statements that seem to bind nothing may do so by way of `globals()` or `setattr`."""
        if top.running and (found := top.value(name)) is not MISSING:
            return found
        attrs, effects = top.module.attrs, self._packages.effects
        effects.follow(TOUCHES + name)
        for number, statement in enumerate(top.file.outline.statements):
            if statement.kind == "effect" and name not in attrs:
                effects.apply(top, number)
        if name in attrs:
            return attrs[name]
        return self._packages.submodule(top.module, name)

    def imported(self, top: TopLevel, source: str) -> Value:
        """What an `import` with this `Statement.source` binds."""
        modules = self._it.modules
        name, has_alias, member = absolute_name(source, top.module.name, bool(top.module.folders)).partition(
            ":"
        )
        module = modules.load(name)
        if not member:
            return module if has_alias else modules.load(name.partition(".")[0])
        other = self._packages.top_of(module)
        if other is not None and not other.running and (found := other.value(member)) is not MISSING:
            return found
        return modules.members.imported(module, name, member, may_fail=False)

    def may_export(self, top: TopLevel, source: str, name: str) -> bool:
        """Whether `import *` from there might bind the name, as far as can be told with nothing run."""
        return self._may_have(self._module_in(top, source), name, set(), by_text=False)

    def _module_in(self, top: TopLevel, source: str) -> str:
        return absolute_name(source, top.module.name, bool(top.module.folders)).partition(":")[0]

    def _may_have(self, module: str, name: str, seen: set[str], *, by_text: bool) -> bool:
        seen.add(module)
        file = self._packages.file_of(module)
        if file is None:
            return True
        if by_text and not file.mentions(name, "import *"):
            return False
        promises, is_package = file.outline.promises, file.is_package
        if name in file.binders or any(name == promised for promised, _ in promises):
            return True
        if is_package and self._packages.place_of(f"{module}.{name}") is not None:
            return True
        stars = [file.outline.statements[number].source for number in file.binders.get("*", ())]
        stars += _likeliest_first([source for promised, source in promises if promised == "*"], name)
        sources = (absolute_name(star, module, is_package).partition(":")[0] for star in stars)
        return any(
            source not in seen and self._may_have(source, name, seen, by_text=by_text or bool(promises))
            for source in sources
        )

    def from_star(self, top: TopLevel, source: str, name: str) -> Value:
        module_name = self._module_in(top, source)
        module = self._it.modules.load(module_name)
        if (other := self._packages.top_of(module)) is None:
            if module_name not in self._exports:
                self._exports[module_name] = self._it.modules.members.exports(module, module_name)
            exports = self._exports[module_name]
            unread = exports if isinstance(exports, Opaque) else exports.get(STAR_IMPORT)
            if unread is not None:
                top.module.attrs[STAR_IMPORT] = unread
            return MISSING if isinstance(exports, Opaque) else exports.get(name, MISSING)
        if (module_name, name) in self._seeking:
            return MISSING
        self._seeking.add((module_name, name))
        try:
            return self._exported(other, name)
        finally:
            self._seeking.remove((module_name, name))

    def _exported(self, top: TopLevel, name: str) -> Value:
        if _is_listed_outright(top, name):  # so what adds to `__all__`, as a registry does, need not run
            return self.attribute(top, name)
        listed = top.current("__all__") if "__all__" in top.file.binders else MISSING
        if listed is MISSING or type(listed) in VAGUE:
            if name.startswith("_"):
                return MISSING
            found = top.current(name)
            found = self.promised(top, name, by_star=False) if found is MISSING else found
            return self.promised(top, name, by_star=True) if found is MISSING else found
        if name not in self._it.collect(listed):
            # A decorator may add what it decorates to the list.
            kinds = (top.file.outline.statements[number].kind for number in top.file.binders.get(name, ()))
            if {"def", "class"}.isdisjoint(kinds) or top.current(name) is MISSING:
                return MISSING
        return self.attribute(top, name) if name in self._it.collect(listed) else MISSING

    def promised(self, top: TopLevel, name: str, *, by_star: bool) -> Value:
        """A lazy package tells type checkers where its members are, which spares us its machinery."""
        sources = [
            source for bound, source in top.file.outline.promises if bound == ("*" if by_star else name)
        ]
        for source in _likeliest_first(sources, name):
            if by_star:
                may_have = self._may_have(self._module_in(top, source), name, set(), by_text=True)
                found = self.from_star(top, source, name) if may_have else MISSING
            elif (top.module.name, f":{name}") in self._seeking:  # `from . import name`
                return MISSING
            else:
                self._seeking.add((top.module.name, f":{name}"))
                try:
                    found = self.imported(top, source)
                finally:
                    self._seeking.remove((top.module.name, f":{name}"))
            if found is not MISSING:
                return found
        return MISSING

    def names(self, module: Module) -> list[str]:
        """Those that the module may have. No statement is run for them."""
        names, pending, seen = dict.fromkeys(module.attrs), [module.name], {module.name}
        while pending:
            if (file := self._packages.file_of(current := pending.pop())) is not None:
                found = [*file.binders, *(promised for promised, _ in file.outline.promises)]
                names.update(dict.fromkeys(n for n in found if current == module.name or n[0] != "_"))
                for number in file.binders.get("*", ()):
                    source = file.outline.statements[number].source
                    other = absolute_name(source, current, file.is_package).partition(":")[0]
                    pending += [other] if other not in seen else []
                    seen.add(other)
        return [name for name in names if name != STAR_IMPORT]


def _is_listed_outright(top: TopLevel, name: str) -> bool:
    """In the module's one plain `__all__ = [...]`, from which it removes nothing."""
    binders, source = top.file.binders.get("__all__", ()), top.file.source
    if len(binders) != 1 or "__all__.remove" in source.text:
        return False
    _, first, last, *_ = top.file.outline.statements[binders[0]]
    text = "".join(source.line(number).partition("#")[0] for number in range(first, last + 1))
    is_plain = re.fullmatch(r"""__all__ *= *[\[(][\w\s,"']*[\])]\s*""", text)
    return bool(is_plain) and (f"'{name}'" in text or f'"{name}"' in text)


def _likeliest_first(sources: list[str], name: str) -> list[str]:
    """Promised names are distinct, so the order is free. A module is often named for its classes."""
    wanted = name.lower().replace("_", "")

    def likeness(source: str) -> int:
        last = source.partition(":")[0].rpartition(".")[2].replace("_", "")
        return sum(takewhile(bool, map(eq, last, wanted))) + (last in wanted) * len(last)

    return sorted(sources, key=likeness, reverse=True) if len(sources) > 1 else sources
