"""The installed modules of one run."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

from shapecli import codes
from shapecli.findings import Finding
from shapecli.installed.index import InstalledFile, installed_file
from shapecli.installed.model import EXTENDS, UNGUARDED, absolute_name
from shapecli.installed.sites import Place, Sites
from shapecli.lang.dependencies.effects import Effects
from shapecli.lang.dependencies.members import Members
from shapecli.lang.dependencies.running import Runner
from shapecli.lang.dependencies.top_levels import TopLevel
from shapecli.lang.errors import python_error
from shapecli.lang.host import Surroundings
from shapecli.lang.values import MISSING, Class, Module, Opaque, Value
from shapecli.tuples import NamedTuple

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter


class Profile(NamedTuple):
    """What `_profiles/` has for a package, by the names that its modules define."""

    replaced: dict[str, Value]  # to stand in for the definition
    adapted: dict[str, Value]  # to be called with it, like a further decorator


class Packages:
    in_a_cycle = Finding(codes.UNSUPPORTED, "its statement waits for itself, in a cycle of imports")

    def __init__(self, it: Interpreter, sites: Sites) -> None:
        self.it = it
        self.runner = Runner(it)
        self.effects = Effects(self)
        self.members = Members(self)
        self.running: list[tuple[TopLevel, int]] = []  # the top-level statements, innermost last
        self._sites = sites
        self._places: dict[str, Place | None] = {}
        self._files: dict[str, InstalledFile | None] = {}
        self._modules: dict[str, Value] = {}
        self._tops: dict[str, TopLevel] = {}
        self._imported: set[str] = set()
        self._profiles: dict[str, Profile] = {}
        self._surroundings: dict[str, Surroundings] = {}  # of each package, at its first import
        self._lacking: dict[str, str | None] = {}

    def add(self, name: str, place: Place) -> None:
        self._places[name] = place
        self._surroundings.setdefault(name, self.it.host.surroundings())

    def surroundings_of(self, module: str) -> Surroundings:
        return self._surroundings[module.partition(".")[0]]

    def place_of(self, name: str) -> Place | None:
        """Of a module within one that has been added."""
        if name not in self._places:
            parent_name, dot, last = name.rpartition(".")
            if not dot or (parent := self.place_of(parent_name)) is None:
                return None
            self._places[name] = self._sites.locate(last, parent.folders)
        return self._places[name]

    def file_of(self, name: str) -> InstalledFile | None:
        if name not in self._files:
            if (place := self.place_of(name)) is None:
                return None
            self._files[name] = installed_file(place.file, self.it.files) if place.file else None
        return self._files[name]

    def modules_below(self, name: str) -> Iterator[str]:
        place = self.place_of(name)
        for folder in place.folders if place and name.count(".") < 8 else ():
            for last in (entry.removesuffix(".py") for entry in self._sites.names_in(folder)):
                if last.isidentifier() and last[0] != "_" and self.file_of(f"{name}.{last}"):
                    yield from (f"{name}.{last}", *self.modules_below(f"{name}.{last}"))

    def loaded(self) -> list[Value]:
        return list(self._modules.values())

    def load(self, name: str) -> Value:
        """Imports a module, which runs nothing of it yet. `MISSING` if there is none."""
        module = self._module(name)
        if module is not MISSING and name not in self._imported:
            self._imported.add(name)
            self.it.tick(200)
            self.effects.note_import(name)
        return module

    def is_loaded(self, name: str) -> bool:
        return name in self._modules

    def submodule(self, package: Module, name: str) -> Value:
        full_name = f"{package.name}.{name}"
        return self.it.modules.load(full_name) if package.folders and self.place_of(full_name) else MISSING

    def _module(self, name: str) -> Value:
        if name not in self._modules:
            if (place := self.place_of(name)) is None:
                return MISSING
            if place.compiled:
                return Opaque(name, "is compiled code")
            module = self._modules[name] = Module(name, "dependency", place.folders)
            module.attrs["__package__"] = name if place.folders else name.rpartition(".")[0]
            module.attrs.update(__doc__="", __file__=place.file, __spec__=None, __loader__=None)
            if place.folders:
                module.attrs["__path__"] = list(place.folders)
            if (file := self.file_of(name)) is not None:
                self._tops[name] = TopLevel(self, module, file)
        return self._modules[name]

    def top_level(self, name: str) -> TopLevel | None:
        self._module(name)
        return self._tops.get(name)

    def top_of(self, module: Value) -> TopLevel | None:
        return self._tops.get(module.name) if type(module) is Module and module.kind == "dependency" else None

    def attribute(self, module: Module, name: str) -> Value:
        top = self.top_of(module)
        return self.submodule(module, name) if top is None else self.members.attribute(top, name)

    def define_subclasses(self, cls: Class) -> None:
        module = self.it.describe(cls.attrs.get("__module__"))
        self.effects.follow(EXTENDS + cls.name, module if module in self._tops else None)

    def doubt_about(self, module: Module) -> Finding | None:
        """Why the module may have more names than are known."""
        top = self.top_of(module)
        if top is not None and top.file.trouble is not None:
            return top.file.trouble.finding
        return next((top.failures[n] for n in top.failures if top.may_bind_any(n)), None) if top else None

    def profile_of(self, module: str) -> Profile:
        package = module.partition(".")[0]
        if package not in self._profiles:
            found = None if package.startswith("_") else self.it.library_module(f"_profiles.{package}")
            tables = (found and found.attrs.get(key) for key in ("REPLACED", "ADAPTED"))
            self._profiles[package] = Profile(*[table if type(table) is dict else {} for table in tables])
        return self._profiles[package]

    def check_import(self, name: str) -> None:
        """Raises the `ImportError` that importing the module would, for a handler that awaits one."""
        if (lacking := self._first_lacking(name)) is not None:
            raise python_error("ModuleNotFoundError", f"no module named '{lacking}'")
        if (top := self._tops.get(name)) is None or top.running:
            return
        for statement in top.file.outline.statements:
            line = top.file.source.line(statement.first) if statement.kind == "raise" else ""
            is_refusal = "ImportError" in line or "ModuleNotFoundError" in line
            if is_refusal and top.is_active(statement.guard) is True:
                raise python_error("ImportError", f"'{name}' refuses to be imported")

    def _first_lacking(self, name: str) -> str | None:
        """A package that the module imports without condition, maybe by way of others, and that is absent."""
        if name not in self._lacking and (file := self.file_of(name)) is not None:
            self._lacking[name] = None
            for source, members, guard in file.summary.imports[: file.summary.plain_imports]:
                module = absolute_name(source, name, file.is_package)
                package = module.partition(".")[0]
                if guard != UNGUARDED or not package or package in sys.stdlib_module_names:
                    continue
                if package != name.partition(".")[0]:
                    lacking = None if self.it.modules.installed.is_installed(package) else package
                else:
                    inner = (module, *(f"{module}.{member}" for member in members))
                    lacking = next(filter(None, map(self._first_lacking, inner)), None)
                if lacking is not None:
                    self._lacking[name] = lacking
                    break
        return self._lacking.get(name)
