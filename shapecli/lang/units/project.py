"""Finding the project's own modules in the `path` folders, and failing that in its environment."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING

from shapecli.findings import Failure
from shapecli.lang.errors import Abandon
from shapecli.lang.values import MISSING, Module, Value
from shapecli.source import Source

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter
    from shapecli.lang.units.modules import Modules

# Large packages fill registries as they load.
_STEPS_PER_MODULE = 50_000


class Project:
    def __init__(self, it: Interpreter, modules: Modules) -> None:
        self._it = it
        self._modules = modules
        self._found = modules.found
        self.folders = it.paths
        self._roots = list(it.paths)  # with those of the project's own editable installs
        self.texts: dict[str, str] = {}  # by the module's name

    def search_also(self, folder: str, *, first: bool) -> None:
        """What adding to `sys.path` does. A relative folder is taken from each `path` folder."""
        self._it.tick(500 * len(self.folders))
        for root in self._it.paths:
            inner = os.path.relpath(os.path.join(os.path.abspath(root), folder), root)
            added = os.path.normpath(os.path.join(root, inner))
            if inner.split(os.sep)[0] != os.pardir and added not in self.folders:
                self.folders = (added, *self.folders) if first else (*self.folders, added)

    def load(self, name: str, package: Module | None = None) -> Value:
        """A top-level module, which may turn out to be installed, or one of a package of the project's."""
        last, folders = (
            (name, self.folders) if package is None else (name.rpartition(".")[2], package.folders)
        )
        self._it.tick(2000)
        try:
            found = self._found[name] = self._search(name, last, folders)
        except (Failure, Abandon):
            self._found.pop(name, None)
            raise
        return found

    def _search(self, name: str, last: str, folders: tuple[str, ...]) -> Value:
        files, portions = self._it.files, []
        may_be_installed = name == last and name.isidentifier() and name not in sys.stdlib_module_names
        for folder in folders if last and f"_{last}".replace("-", "_").isidentifier() else ():
            is_environment = may_be_installed and files.holds_distributions(folder)
            if is_environment and (place := self._modules.installed.sites.in_path_folder(name, folder)):
                return self._modules.installed.load(name, place)
            stem = os.path.normpath(os.path.join(folder, last))
            for path, inside in ((os.path.join(stem, "__init__.py"), (stem,)), (stem + ".py", ())):
                if files.is_file(path) and self._is_within_path(path):
                    module = self._found[name] = Module(name, "user", inside)
                    self._it.grant(_STEPS_PER_MODULE)
                    self._run(module, files.read_source(path))
                    return module
            if files.is_dir(stem):
                portions.append(stem)
        looks_further = may_be_installed and folders is self.folders and not self._hold_source(portions)
        if looks_further and (found := self._from_environment(name)) is not MISSING:
            return found
        # A folder that only shares its name with a module of Python's own is not a package.
        if portions and name not in sys.stdlib_module_names:
            return Module(name, "user", tuple(portions))
        return MISSING

    def _run(self, module: Module, source: Source) -> None:
        self.texts[module.name] = source.text
        self._modules.run(module, source)
        for member in self._modules.stubbed_in(module):
            module.attrs[member] = self._modules.stub(f"{module.name}.{member}")

    def _hold_source(self, folders: list[str]) -> bool:
        return any(name.endswith(".py") for folder in folders for name in self._it.files.list_dir(folder))

    def _from_environment(self, name: str) -> Value:
        if (place := self._modules.installed.sites.in_environment(name)) is None:
            return MISSING
        self._modules.installed.used_environment = True
        if not self._modules.installed.sites.is_the_projects(place):
            return self._modules.installed.load(name, place)
        stem = place.folders[0] if place.folders else (place.file or "").removesuffix(".py")
        self._roots.append(folder := os.path.relpath(os.path.dirname(stem)))
        return self._search(name, os.path.basename(stem), (folder,))

    def _is_within_path(self, path: str) -> bool:
        """A link may lead out of the `path` folders, or to a file that is not Python."""
        real = self._it.files.real_path(path)
        roots = (os.path.join(self._it.files.real_path(folder), "") for folder in self._roots)
        return real.endswith(".py") and real.startswith(tuple(roots))

    def has_file_for(self, name: str) -> bool:
        """Whether a top-level module is the project's own. Nothing of it is run."""
        files = self._it.files
        stems = [os.path.join(f, name) for f in self.folders if not files.holds_distributions(f)]
        return any(
            files.is_file(os.path.normpath(stem + end)) for stem in stems for end in (".py", "/__init__.py")
        )
