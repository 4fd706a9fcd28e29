"""Finding and running modules. Nothing is imported for real: source is read and interpreted."""

from __future__ import annotations

import os
import sys
from functools import cached_property
from typing import TYPE_CHECKING

from shapecli.findings import Failure
from shapecli.lang.errors import python_error
from shapecli.lang.frames import Code, Evaluate, new_frame
from shapecli.lang.units import library
from shapecli.lang.units.compiled import ProjectCode, library_code
from shapecli.lang.units.members import NOT_FOUND, NOT_MODELLED, ModuleMembers, attribute_of
from shapecli.lang.values import MISSING, Class, Module, Opaque, Value, is_foreign
from shapecli.source import Source

if TYPE_CHECKING:
    from shapecli.lang.dependencies.finder import Finder
    from shapecli.lang.interpreter import Interpreter
    from shapecli.lang.units.project import Project
    from shapecli.lang.units.real_names import RealNames


class Modules:
    """The modules of one run. A name means the first of: a stub, the host's, the user's, ours, installed."""

    def __init__(self, it: Interpreter) -> None:
        self.it = it
        self._ours: dict[str, Module | None] = {}
        self.found: dict[str, Value] = {}  # the project's and the installed ones, or `MISSING`
        self._stubs: dict[str, Value] = {}
        self.members: ModuleMembers = ModuleMembers(it, self)

    @cached_property
    def project(self) -> Project:
        from shapecli.lang.units.project import Project

        return Project(self.it, self)

    @cached_property
    def _code(self) -> ProjectCode:
        return ProjectCode()

    @cached_property
    def installed(self) -> Finder:
        from shapecli.lang.dependencies.finder import Finder

        return Finder(self.it)

    @property
    def used_environment(self) -> bool:
        return "installed" in vars(self) and self.installed.used_environment

    def load(self, name: str, *, may_fail: bool = False) -> Value:
        """A module by its absolute name. A missing one is opaque, unless a handler awaits `ImportError`."""
        root, found = name.partition(".")[0], self.find(name)
        # A package often imports in one function and catches in another.
        may_fail = may_fail or (self.it.catching and self._is_in_package_function())
        if may_fail:
            self._check_import(root, found)
        if found is not MISSING:
            return found
        parts = name.split(".")
        for end in range(1, len(parts)):
            owner = ".".join(parts[:end])
            if (
                self.find(f"{owner}.{parts[end]}") is MISSING
                and self.real.module_has(owner, parts[end]) is False
            ):
                raise python_error("ModuleNotFoundError", f"no module named '{owner}.{parts[end]}'")
        standard = root in sys.stdlib_module_names or self._ours.get(root) is not None
        standard = standard or self.it.host.module(root) is not None
        if may_fail and not standard and not any(f"{stub}.".startswith(f"{name}.") for stub in self.it.stubs):
            raise python_error("ModuleNotFoundError", f"no module named '{name}'")
        return Opaque(name, NOT_MODELLED if standard else NOT_FOUND, self.it.where())

    def _is_in_package_function(self) -> bool:
        return self.it.frame.function.code.unit.role == "dependency" and self.it.frame.depth > 1

    def _check_import(self, root: str, module: Value) -> None:
        """Raises where the real import would. A package must not take a stand-in of ours as installed."""
        if type(module) is Module and module.kind == "dependency":
            self.installed.packages.check_import(module.name)
        elif root in library.GPU_PACKAGES:
            if not self.installed.is_installed(root):
                raise python_error("ModuleNotFoundError", f"no module named '{root}'")
        elif self.it.position()[0].role == "dependency":
            # Python's own modules fall back on their source when their compiled part is absent.
            is_accelerator = root in sys.stdlib_module_names and root[0] == "_" and module is MISSING
            if is_accelerator or (type(module) is Module and not self.installed.is_installed(root)):
                raise python_error("ModuleNotFoundError", f"no module named '{root}'")

    def is_ours(self, name: str) -> bool:
        return self._ours.get(name) is not None

    @cached_property
    def real(self) -> RealNames:
        from shapecli.lang.units.real_names import RealNames

        return RealNames(self.it)

    def loaded(self) -> list[Module]:
        installed = self.installed.packages.loaded() if self.used_environment else ()
        return [m for m in (*self._ours.values(), *self.found.values(), *installed) if type(m) is Module]

    def is_loaded(self, name: str) -> bool:
        is_read = "installed" in vars(self) and self.installed.packages.is_loaded(name)
        return is_read or type(self.found.get(name) or self._ours.get(name)) is Module

    def find(self, name: str) -> Value:
        """The module, or `MISSING`."""
        if name in self.it.stubs:
            return self.stub(name)
        found = self.it.host.module(name)
        is_private = name.partition(".")[0] in library.PRIVATE_MODULES
        if found is None and (not is_private or self.it.frame.function.code.internal):
            found = self.library_module(name)
        if found is not None:
            return found
        if name in self.found:
            return self.found[name]
        if name.startswith("."):
            return MISSING
        if not name:
            return Module("", "user", self.it.paths)
        if name in library.PURE_MODULES and self.project.load(name) is MISSING:
            found = self.found[name] = self.installed.of_python(name)
            return found
        parent_name, dot, last = name.rpartition(".")
        if not dot:
            return self.project.load(name)
        parent = self.find(parent_name)
        if name in self.found:
            return self.found[name]
        is_installed = type(parent) is Module and parent.kind == "dependency"
        if is_installed and (found := self.installed.packages.load(name)) is not MISSING:
            self.found[name] = found
            return found
        if type(parent) is not Module or parent.kind != "user":
            found = MISSING if parent is MISSING else attribute_of(self.it, parent, last)
            # The host answers any name with an op that has no rule, which is no module.
            is_made_up = (
                is_foreign(parent) and is_foreign(found) and not self.it.host.has_attribute(parent, last)
            )
            return MISSING if is_made_up else found
        found = self.project.load(name, parent)
        if found is not MISSING:
            parent.attrs[last] = found
        return found

    def library_module(self, name: str) -> Module | None:
        if name not in self._ours:
            self._ours[name] = None
            try:
                self._load_ours(name)
            except Failure:
                del self._ours[name]
                raise
        return self._ours[name]

    def _load_ours(self, name: str) -> None:
        root = name.partition(".")[0]
        if (members := library.native_members(name)) is not None:
            if self._is_hidden(root):
                return
            module = self._ours[name] = Module(name, "stdlib")
            module.attrs.update(members)
        elif self.it.library is not None and (found := library.locate(self.it.library, name)):
            path, kind = found
            if kind == "stdlib" and self._is_hidden(root):
                return
            if root in library.GPU_PACKAGES and not self._needs_stand_in(name):
                return
            if root in library.FILE_READERS and not self._reads_files_for(root):
                return
            folders = (os.path.dirname(path),) if path.endswith("__init__.py") else ()
            module = self._ours[name] = Module(name, kind, folders)
            self._run(module, *library_code(path))
        else:
            return
        module.stubbed = frozenset(module.attrs.keys() & self.stubbed_in(module))

    def _is_hidden(self, root: str) -> bool:
        return root not in library.NEVER_HIDDEN and not self.is_ours(root) and self.project.has_file_for(root)

    def _needs_stand_in(self, name: str) -> bool:
        """For a module of a GPU package. The project's own package of that name is read as it is."""
        root = name.partition(".")[0]
        real = self.found[root] if root in self.found else self.project.load(root)
        if type(real) is not Module or not real.attrs.get("__file__"):
            return True
        return real.kind == "dependency" and f"{name}.".startswith(f"{library.GPU_PACKAGES[root]}.")

    def _reads_files_for(self, root: str) -> bool:
        from shapecli.lang.native.disk import disk_of

        it = self.it
        if it.home is None or any(f"{stub}.".startswith(f"{root}.") for stub in it.stubs):
            return False
        return disk_of(it) is not None

    def run(self, module: Module, source: Source) -> None:
        """Of the project's own."""
        self._run(module, *self._code.of(source, self.it.lookout))

    def _run(self, module: Module, code: Code, steps: list[Evaluate]) -> None:
        it = self.it
        module.attrs["__package__"] = module.name if module.folders else module.name.rpartition(".")[0]
        module.attrs["__doc__"] = ""
        module.attrs["__file__"] = os.path.abspath(code.unit.snippet.source.path)
        # Ours get these only when asked, since libraries search `vars(module)` for classes.
        unmodelled = ["__spec__", "__loader__"] if module.kind == "user" else []
        for name in unmodelled + (["__path__"] if module.folders else []):
            module.attrs[name] = Opaque(f"{module.name}.{name}", NOT_MODELLED)
        frame = new_frame(it, code, module.attrs)
        it.tick(code.cost)

        def run_steps() -> None:
            for step in steps:
                step(frame)

        module.loading = True
        it.for_good(lambda: it.resume(frame, run_steps))
        module.loading = False

    def stub(self, name: str) -> Value:
        if name not in self._stubs:
            self._stubs[name] = Opaque(name, "is used by its own stub")
            self._stubs[name] = self.it.for_good(lambda: self.it.evaluate(self.it.stubs[name]))
        return self._stubs[name]

    def stubbed_in(self, module: Module) -> list[str]:
        parts = (name.rpartition(".") for name in self.it.stubs)
        return [member for owner, _, member in parts if owner == module.name]

    def define_subclasses(self, cls: Class) -> None:
        """Those of installed packages are otherwise defined only when they are used."""
        if "installed" in vars(self):
            self.installed.packages.define_subclasses(cls)

    def source_of(self, module: Module) -> str | None:
        if module.kind == "dependency":
            file = self.installed.packages.file_of(module.name)
            return None if file is None else file.source.text
        return self.project.texts.get(module.name)
