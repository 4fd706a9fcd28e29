"""What an environment holds: modules, editable installs and the versions of distributions."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from shapecli.files import Files, folders_above
from shapecli.installed.environments import site_folders
from shapecli.tuples import NamedTuple

# Whatever is installed, PyTorch is taken to be, with what it requires and what shapecli always stands in for.
ALWAYS_THERE = frozenset({
    "filelock", "fsspec", "jinja2", "mpmath", "networkx", "numpy", "packaging", "setuptools", "sympy",
    "torch", "typing_extensions",
})  # fmt: skip
_COMPILED = (".so", ".pyd", ".pyc")
# The modules that setuptools and `editables` write pair each name with its place, both in quotes.
_MAPPING = re.compile(r"""['"]([\w.]+)['"][:,] *['"]((?:/|[A-Za-z]:)[^'"\n]+)['"]""")


class Place(NamedTuple):
    """Where a module is. A namespace package has no file, and a compiled module's cannot be read."""

    file: str | None
    folders: tuple[str, ...] = ()  # where its submodules are
    compiled: bool = False


class Distribution(NamedTuple):
    name: str
    version: str
    folder: str


class Sites:
    """The environments among a program's `path`, and the project's own, which is sought on first need."""

    def __init__(self, files: Files, paths: Sequence[str], python: str | None, home: str | None) -> None:
        self._files = files
        self._paths = paths
        self._python = python
        self._home = home  # the program's folder; without one there is no environment beyond `path`
        self._listings: dict[str, dict[str, None]] = {}

    def locate(self, last: str, folders: Iterable[str]) -> Place | None:
        """The module with this last name, in the first of the folders that has it."""
        portions = []
        for folder in folders:
            names, stem = self.names_in(folder), os.path.join(folder, last)
            if last in names and "__init__.py" in self.names_in(stem):
                return Place(os.path.join(stem, "__init__.py"), (stem,))
            if f"{last}.py" in names:
                return Place(f"{stem}.py")
            if f"{last}.so" in names:
                return Place(None, compiled=True)
            if last in names and self.names_in(stem):
                portions.append(stem)
        return Place(None, tuple(portions)) if portions else None

    def names_in(self, folder: str) -> dict[str, None]:
        """Each compiled module is listed as `name.so` too, whatever its tags."""
        if folder not in self._listings:
            names = self._files.installed_names(folder)
            names += [f"{name.partition('.')[0]}.so" for name in names if name.endswith(_COMPILED)]
            self._listings[folder] = dict.fromkeys(names)
        return self._listings[folder]

    def in_path_folder(self, name: str, folder: str) -> Place | None:
        """A package in a `path` folder that is an environment. A file that no distribution is named for
        is the project's own.
        """
        place = self.locate(name, [os.path.abspath(folder)])
        is_loose = place is not None and place.file is not None and not place.folders
        return None if is_loose and _canonical(name) not in self._distributions_in(folder) else place

    def in_environment(self, name: str) -> Place | None:
        folders, mapped = self._search_path
        place = self.locate(name, folders)
        if name in mapped and (place is None or place.file is None):
            return self.locate(os.path.basename(mapped[name]), [os.path.dirname(mapped[name])])
        return place

    def is_the_projects(self, place: Place) -> bool:
        """Whether an editable install leads back into the program's own repository."""
        where = place.file or (place.folders[0] if place.folders else "")
        if self._home is None or any(where.startswith(os.path.join(site, "")) for site in self._sites):
            return False
        return repository_of(where) == (repository_of(self._home) or "")

    def distributions(self) -> list[Distribution]:
        return [found for folder in self.folders() for found in self._distributions_in(folder).values()]

    def folders(self) -> Iterable[str]:
        yield from filter(self._files.holds_distributions, self._paths)
        yield from self._sites

    def _distributions_in(self, folder: str) -> dict[str, Distribution]:
        found = {}
        for entry in self.names_in(os.path.abspath(folder)):
            if entry.endswith((".dist-info", ".egg-info")):
                name, version, *_ = *entry.rpartition(".")[0].split("-"), "0"
                found[_canonical(name)] = Distribution(name, version, os.path.join(folder, entry))
        return found

    @cached_property
    def _sites(self) -> list[str]:
        return [] if self._home is None else site_folders(self._python, self._home, self._files)

    @cached_property
    def _search_path(self) -> tuple[list[str], dict[str, str]]:
        """The folders to search, and the modules that editable installs place one by one."""
        folders: list[str] = []
        mapped: dict[str, str] = {}
        for site in self._sites:
            folders.append(site)
            for line in self._lines_of_path_files(site):
                if not line.startswith(("import ", "import\t")):
                    folders.append(os.path.normpath(os.path.join(site, line)))
                elif finder := re.match(r"import\s+(\w*editable\w*)", line):
                    text = self._files.installed_text(os.path.join(site, f"{finder[1]}.py"))
                    for name, path in _MAPPING.findall(text.replace("\\\\", "/")):
                        mapped.setdefault(name, path.removesuffix("/__init__.py").removesuffix(".py"))
        return folders, mapped

    def _lines_of_path_files(self, site: str) -> Iterable[str]:
        for name in self.names_in(site):
            if name.endswith(".pth") and not name.startswith("."):
                lines = self._files.installed_text(os.path.join(site, name)).splitlines()
                yield from (line.rstrip() for line in lines if line.strip() and not line.startswith("#"))


def _canonical(name: str) -> str:
    return name.lower().replace("-", "_").replace(".", "_")


def repository_of(path: str) -> str | None:
    """The nearest folder under version control, or else the nearest with a `pyproject.toml`."""
    above = list(folders_above(os.path.realpath(path)))
    for mark in (".git", "pyproject.toml"):
        for folder in above:
            if os.path.exists(os.path.join(folder, mark)):
                return folder
    return None
