"""The modules that Python would have imported by now, known from the index alone."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from shapecli.installed.index import InstalledFile
from shapecli.installed.model import ALL_SUBMODULES, UNGUARDED, absolute_name

if TYPE_CHECKING:
    from shapecli.lang.dependencies.packages import Packages

# A module, and the number of one of its statements.
Actor = tuple[str, int]


class ImportGraph:
    """Imports are followed within a package only. Another package joins once something of it is used."""

    def __init__(self, packages: Packages) -> None:
        self._packages = packages
        self.actors: dict[str, list[Actor]] = {}  # by the key of their act, in the order of a real import
        self.changers: dict[str, list[tuple[str, str]]] = {}  # for a name, functions with their modules
        self.importers: dict[str, list[str]] = {}  # for a name, the modules that import it from somewhere
        self.uses: dict[str, set[str]] = {}  # for a package, the others that it imports
        self._ways_in: dict[str, list[tuple[str, int]]] = {}  # each importer, and the guard of its import
        self._certain: set[str] = set()

    def file(self, module: str) -> InstalledFile:
        file = self._packages.file_of(module)
        assert file is not None
        return file

    def extend(self, module: str) -> list[tuple[str, Actor]]:
        """Takes in a module that is imported for certain. Gives the acts that are new."""
        self._certain.add(module)
        acts: list[tuple[str, Actor]] = []
        if module not in self._ways_in:
            self._ways_in[module] = []
            self._visit(module, acts)
        return acts

    def _visit(self, module: str, acts: list[tuple[str, Actor]]) -> None:
        if (file := self._packages.file_of(module)) is None:
            return
        for imported, guard in self._imports_of(module, file):
            is_new = imported not in self._ways_in
            self._ways_in.setdefault(imported, []).append((module, guard))
            if is_new:
                self._visit(imported, acts)
        for key, numbers in file.summary.acts.items():
            self.actors.setdefault(key, []).extend((module, number) for number in numbers)
            acts += [(key, (module, number)) for number in numbers]
        for name, functions in file.summary.changers.items():
            self.changers.setdefault(name, []).extend((module, function) for function in functions)

    def _imports_of(self, module: str, file: InstalledFile) -> Iterator[tuple[str, int]]:
        package, packages = module.partition(".")[0], self._packages
        if module != package:
            yield module.rpartition(".")[0], UNGUARDED
        for source, members, guard in file.summary.imports:
            if source == ALL_SUBMODULES:
                yield from ((name, guard) for name in packages.modules_below(module))
            elif (first := source.partition(".")[0]) not in ("", package):
                self.uses.setdefault(package, set()).add(first)
            else:
                name = absolute_name(source, module, file.is_package)
                place = packages.place_of(name)
                if place is not None:
                    yield name, guard
                    for member in members:
                        self.importers.setdefault(member, []).append(module)
                        if place.folders and packages.place_of(f"{name}.{member}") is not None:
                            yield f"{name}.{member}", guard

    def is_imported(self, module: str) -> bool:
        """Whether the conditions that its imports stand under hold. Ways without any are tried first."""
        seen, pending, doubtful = {module}, [module], list[tuple[str, int]]()
        while pending or doubtful:
            if not pending:
                importer, guard = doubtful.pop()
                top = self._packages.top_level(importer) if importer not in seen else None
                pending += [importer] if top is not None and top.is_active(guard) is not False else []
                seen.update(pending)
            elif (current := pending.pop()) in self._certain:
                self._certain.add(module)
                return True
            else:
                for importer, guard in self._ways_in[current]:
                    if guard != UNGUARDED:
                        doubtful.append((importer, guard))
                    elif importer not in seen:
                        seen.add(importer)
                        pending.append(importer)
        return False
