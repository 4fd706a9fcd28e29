"""Which top-level names are installed packages, or modules of the running Python that can be interpreted."""

from __future__ import annotations

import os
import sys
from functools import cached_property
from typing import TYPE_CHECKING

from shapecli.findings import Failure
from shapecli.installed.sites import ALWAYS_THERE, Place, Sites
from shapecli.lang.dependencies.boundary import unread_result
from shapecli.lang.frames import Frame
from shapecli.lang.values import MISSING, Opaque, Value

if TYPE_CHECKING:
    from shapecli.lang.dependencies.packages import Packages
    from shapecli.lang.interpreter import Interpreter


class Finder:
    def __init__(self, it: Interpreter) -> None:
        self._it = it
        self.sites = Sites(it.files, it.paths, it.python, it.home)
        self.used_environment = False  # the project's, or Python's own; a folder of `path` does not count

    @cached_property
    def packages(self) -> Packages:
        from shapecli.lang.dependencies.packages import Packages

        return Packages(self._it, self.sites)

    def load(self, name: str, place: Place | None) -> Value:
        if place is None:
            return MISSING
        self.packages.add(name, place)
        return self.packages.load(name)

    def of_python(self, name: str) -> Value:
        """A module of the standard library, from its source."""
        if self._it.home is None:
            return MISSING
        root, self.used_environment = name.partition(".")[0], True
        self.load(root, self.sites.locate(root, [os.path.dirname(os.__file__)]))
        return self.packages.load(name)

    def unread_result(self, frame: Frame, failure: Failure) -> Opaque | None:
        return unread_result(self.packages, frame, failure)

    def distributions(self) -> dict[str, tuple[str, list[str]]]:
        """The version of each, and the modules that it says it holds."""
        found = {}
        for name, version, folder in reversed(self.sites.distributions()):
            self._it.tick(50)
            found[name] = (
                version,
                self._it.files.installed_text(os.path.join(folder, "top_level.txt")).split(),
            )
        return found

    def is_installed(self, name: str) -> bool:
        """Whether Python would find the top-level name. That shapecli has a stand-in says nothing of it."""
        it = self._it
        if name in sys.stdlib_module_names or name in ALWAYS_THERE:
            return True
        if any(stub.partition(".")[0] == name for stub in it.stubs):
            return True
        for folder in it.paths:
            stem = os.path.join(folder, name)
            if it.files.holds_distributions(folder):
                if self.sites.locate(name, [os.path.abspath(folder)]):
                    return True
            elif it.files.is_file(f"{stem}.py") or it.files.is_file(os.path.join(stem, "__init__.py")):
                return True
        return self.sites.in_environment(name) is not None
