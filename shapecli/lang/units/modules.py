"""Finding and running modules. Nothing is imported for real: source is read and interpreted."""

from __future__ import annotations

import os
import sys
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from shapecli import codes
from shapecli.findings import Failure, did_you_mean
from shapecli.lang.compiler.dispatch import statement
from shapecli.lang.compiler.table import module_scope
from shapecli.lang.compiler.top_level import tolerant
from shapecli.lang.errors import Abandon, Raised, misspelt, new_exception, python_error
from shapecli.lang.frames import Code, Evaluate, Unit, new_frame
from shapecli.lang.parsing import parse
from shapecli.lang.runtime.protocols import collect
from shapecli.lang.units import library
from shapecli.lang.values import (
    MISSING,
    STAR_IMPORT,
    UNKNOWN,
    Class,
    Module,
    Opaque,
    Value,
    is_foreign,
)
from shapecli.source import Snippet, Source

if TYPE_CHECKING:
    from shapecli.lang.compiler.lookouts import Lookout
    from shapecli.lang.dependencies.finder import Finder
    from shapecli.lang.interpreter import Interpreter
    from shapecli.lang.units.real_names import RealNames

# Large packages fill registries as they load.
_STEPS_PER_MODULE = 50_000
_NOT_FOUND = "is not in the program's `path` or environment"
_NOT_MODELLED = "shapecli does not model"
# The kinds of module that are the real thing, so that a name which they lack is an error.
_READ_WHOLE = ("user", "dependency")


class Modules:
    """The modules of one run. A name means the first of: a stub, the host's, ours, the user's, installed."""

    def __init__(self, it: Interpreter) -> None:
        self.it = it
        self._ours: dict[str, Module | None] = {}
        self._users: dict[str, Value] = {}
        self._stubs: dict[str, Value] = {}
        self._texts: dict[str, str] = {}
        self._folders = it.paths
        self._roots = list(it.paths)  # with those of the project's own editable installs

    @cached_property
    def installed(self) -> Finder:
        from shapecli.lang.dependencies.finder import Finder

        return Finder(self.it)

    @property
    def used_environment(self) -> bool:
        return "installed" in vars(self) and self.installed.used_environment

    def search_also(self, folder: str, *, first: bool) -> None:
        """What adding to `sys.path` does. A relative folder is taken from each `path` folder."""
        self.it.tick(500 * len(self._folders))
        for root in self.it.paths:
            inner = os.path.relpath(os.path.join(os.path.abspath(root), folder), root)
            added = os.path.normpath(os.path.join(root, inner))
            if inner.split(os.sep)[0] != os.pardir and added not in self._folders:
                self._folders = (added, *self._folders) if first else (*self._folders, added)

    def load(self, name: str, *, may_fail: bool = False) -> Value:
        """A module by its absolute name. A missing one is opaque, unless a handler awaits `ImportError`."""
        private = (
            name.partition(".")[0] in library.PRIVATE_MODULES and not self.it.frame.function.code.internal
        )
        found = MISSING if private else self._find(name)
        root = name.partition(".")[0]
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
                self._find(f"{owner}.{parts[end]}") is MISSING
                and self.real.module_has(owner, parts[end]) is False
            ):
                raise python_error("ModuleNotFoundError", f"no module named '{owner}.{parts[end]}'")
        standard = root in sys.stdlib_module_names or self._ours.get(root) is not None
        standard = standard or self.it.host.module(root) is not None
        if may_fail and not standard and not any(f"{stub}.".startswith(f"{name}.") for stub in self.it.stubs):
            raise python_error("ModuleNotFoundError", f"no module named '{name}'")
        return Opaque(name, _NOT_MODELLED if standard else _NOT_FOUND, self.it.where())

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
        return [m for m in (*self._ours.values(), *self._users.values(), *installed) if type(m) is Module]

    def is_loaded(self, name: str) -> bool:
        is_read = "installed" in vars(self) and self.installed.packages.is_loaded(name)
        return is_read or type(self._users.get(name) or self._ours.get(name)) is Module

    def _find(self, name: str) -> Value:
        if name in self.it.stubs:
            return self.stub(name)
        found = self.it.host.module(name)
        if found is None:
            found = self.library_module(name)
        if found is not None:
            return found
        if name in self._users:
            return self._users[name]
        if name.startswith("."):
            return MISSING
        if not name:
            return Module("", "user", self.it.paths)
        if name in library.PURE_MODULES and self._load_users(name, name, self._folders) is MISSING:
            found = self._users[name] = self.installed.of_python(name)
            return found
        parent_name, dot, last = name.rpartition(".")
        if not dot:
            return self._load_users(name, last, self._folders)
        parent = self._find(parent_name)
        if name in self._users:
            return self._users[name]
        is_installed = type(parent) is Module and parent.kind == "dependency"
        if is_installed and (found := self.installed.packages.load(name)) is not MISSING:
            self._users[name] = found
            return found
        if type(parent) is not Module or parent.kind != "user":
            found = MISSING if parent is MISSING else self._attribute(parent, last)
            # The host answers any name with an op that has no rule, which is no module.
            is_made_up = (
                is_foreign(parent) and is_foreign(found) and not self.it.host.has_attribute(parent, last)
            )
            return MISSING if is_made_up else found
        found = self._load_users(name, last, parent.folders)
        if found is not MISSING:
            parent.attrs[last] = found
        return found

    def _load_users(self, name: str, last: str, folders: tuple[str, ...]) -> Value:
        self.it.tick(2000)
        try:
            found = self._users[name] = self._user_module(name, last, folders)
        except (Failure, Abandon):
            self._users.pop(name, None)
            raise
        return found

    def _attribute(self, owner: Value, name: str) -> Value:
        try:
            return (self.it.attribute if is_foreign(owner) else self.it.find_attribute)(owner, name)
        except Failure as failure:
            if not is_foreign(owner) or failure.finding.code == codes.LIMIT:
                raise
            return MISSING

    def _user_module(self, name: str, last: str, folders: tuple[str, ...]) -> Value:
        files, portions = self.it.files, []
        may_be_installed = name == last and name.isidentifier() and name not in sys.stdlib_module_names
        for folder in folders if last and f"_{last}".replace("-", "_").isidentifier() else ():
            is_environment = may_be_installed and files.holds_distributions(folder)
            if is_environment and (place := self.installed.sites.in_path_folder(name, folder)):
                return self.installed.load(name, place)
            stem = os.path.normpath(os.path.join(folder, last))
            for path, inside in ((os.path.join(stem, "__init__.py"), (stem,)), (stem + ".py", ())):
                if files.is_file(path) and self._is_within_path(path):
                    module = self._users[name] = Module(name, "user", inside)
                    self.it.grant(_STEPS_PER_MODULE)
                    self._run(module, *_compile(files.read_source(path), "module", self.it.lookout))
                    self._apply_stubs(module)
                    return module
            if files.is_dir(stem):
                portions.append(stem)
        looks_further = may_be_installed and folders is self._folders and not self._hold_source(portions)
        if looks_further and (found := self._from_environment(name)) is not MISSING:
            return found
        # A folder that only shares its name with a module of Python's own is not a package.
        if portions and name not in sys.stdlib_module_names:
            return Module(name, "user", tuple(portions))
        return MISSING

    def _hold_source(self, folders: list[str]) -> bool:
        return any(name.endswith(".py") for folder in folders for name in self.it.files.list_dir(folder))

    def _from_environment(self, name: str) -> Value:
        if (place := self.installed.sites.in_environment(name)) is None:
            return MISSING
        self.installed.used_environment = True
        if not self.installed.sites.is_the_projects(place):
            return self.installed.load(name, place)
        stem = place.folders[0] if place.folders else (place.file or "").removesuffix(".py")
        self._roots.append(folder := os.path.relpath(os.path.dirname(stem)))
        return self._user_module(name, os.path.basename(stem), (folder,))

    def _is_within_path(self, path: str) -> bool:
        """A link may lead out of the `path` folders, or to a file that is not Python."""
        real = self.it.files.real_path(path)
        roots = (os.path.join(self.it.files.real_path(folder), "") for folder in self._roots)
        return real.endswith(".py") and real.startswith(tuple(roots))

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
        if (members := library.native_members(name)) is not None:
            module = self._ours[name] = Module(name, "stdlib")
            module.attrs.update(members)
            if name == "json":
                self._apply_stubs(module)
        elif self.it.library is not None and (found := library.locate(self.it.library, name)):
            path, kind = found
            is_gpu_package = name.partition(".")[0] in library.GPU_PACKAGES
            if is_gpu_package and not self._needs_stand_in(name):
                return
            if name.partition(".")[0] in library.FILE_READERS and not self._reads_files_for(name):
                return
            folders = (os.path.dirname(path),) if path.endswith("__init__.py") else ()
            module = self._ours[name] = Module(name, kind, folders)
            self._run(module, *_compile_ours(path))
            if is_gpu_package:
                self._apply_stubs(module)

    def _needs_stand_in(self, name: str) -> bool:
        """For a module of a GPU package. The project's own package of that name is read as it is."""
        root = name.partition(".")[0]
        real = self._users[root] if root in self._users else self._load_users(root, root, self._folders)
        if type(real) is not Module or not real.attrs.get("__file__"):
            return True
        return real.kind == "dependency" and f"{name}.".startswith(f"{library.GPU_PACKAGES[root]}.")

    def _reads_files_for(self, name: str) -> bool:
        from shapecli.lang.native.disk import disk_of

        it, root = self.it, name.partition(".")[0]
        if it.home is None or any(f"{stub}.".startswith(f"{root}.") for stub in it.stubs):
            return False
        stems = [os.path.join(f, root) for f in self._folders if not it.files.holds_distributions(f)]
        own = (os.path.normpath(stem + end) for stem in stems for end in (".py", "/__init__.py"))
        return not any(map(it.files.is_file, own)) and disk_of(it) is not None

    def _run(self, module: Module, code: Code, steps: list[Evaluate]) -> None:
        it = self.it
        module.attrs["__package__"] = module.name if module.folders else module.name.rpartition(".")[0]
        module.attrs["__doc__"] = ""
        if module.kind == "user":
            self._texts[module.name] = code.unit.snippet.text
        module.attrs["__file__"] = os.path.abspath(code.unit.snippet.source.path)
        # Ours get these only when asked, since libraries search `vars(module)` for classes.
        unmodelled = ["__spec__", "__loader__"] if module.kind == "user" else []
        for name in unmodelled + (["__path__"] if module.folders else []):
            module.attrs[name] = Opaque(f"{module.name}.{name}", _NOT_MODELLED)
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

    def _apply_stubs(self, module: Module) -> None:
        for name in self.it.stubs:
            owner, _, member = name.rpartition(".")
            if owner == module.name:
                module.attrs[member] = self.stub(name)

    def find_member(self, module: Module, name: str) -> Value:
        """An attribute that a module's own code did not set, or `MISSING`."""
        full_name = f"{module.name}.{name}"
        if name == "__dict__":
            return self.variables_of(module)
        if full_name in self.it.stubs:
            return self.stub(full_name)
        if module.kind == "dependency":
            if (found := self.installed.packages.attribute(module, name)) is not MISSING:
                return found
        elif module.kind != "user" and module.folders and not name.startswith("__"):
            found = self.it.host.module(full_name)
            found = self.library_module(full_name) if found is None else found
            if found is not None:
                module.attrs[name] = found
                return found
        if (fallback := module.attrs.get("__getattr__")) is not None:
            try:
                return self.it.call(fallback, [name])
            except Raised as error:
                if not error.is_a("AttributeError"):
                    raise
        if module.kind == "stdlib" and module.name in library.PURE_MODULES and not name.startswith("__"):
            source = self.installed.of_python(module.name)
            return MISSING if source is MISSING else self._attribute(source, name)
        if module.kind == "stdlib" and not name.startswith("__") and self.real.module_has(module.name, name):
            return Opaque(full_name, _NOT_MODELLED)
        # During an import cycle a submodule is known before its package has it as an attribute.
        return self._users.get(full_name, MISSING) if module.kind == "user" else MISSING

    def define_subclasses(self, cls: Class) -> None:
        """Those of installed packages are otherwise defined only when they are used."""
        if "installed" in vars(self):
            self.installed.packages.define_subclasses(cls)

    def source_of(self, module: Module) -> str | None:
        if module.kind == "dependency":
            file = self.installed.packages.file_of(module.name)
            return None if file is None else file.source.text
        return self._texts.get(module.name)

    def variables_of(self, module: Module) -> Value:
        """`vars(module)`. An installed module's are not there until they are asked for."""
        if module.kind != "dependency":
            return module.attrs
        return self.it.call(self.it.attribute(self.library_module("_variables"), "Variables"), [module])

    def variables_of_running(self) -> Value:
        module = self.installed.packages.load(self.it.describe(self.it.frame.function.globals["__name__"]))
        return self.it.attribute(module, "__dict__")

    def names_in(self, module: Module) -> list[str]:
        return (
            self.installed.packages.members.names(module) if module.kind == "dependency" else [*module.attrs]
        )

    def _public(self, module: Module) -> list[str]:
        return [name for name in self.names_in(module) if type(name) is str and not name.startswith("_")]

    def _in_doubt(self, module: Module, name: str) -> Opaque | None:
        """What stands for a name that an installed module may well have, although it was not found."""
        cause = self.installed.packages.doubt_about(module) if module.kind == "dependency" else None
        if cause is None or name.startswith("__"):
            return None
        if hint := did_you_mean(name, self._public(module)):
            cause = cause._replace(fix=hint)
        return Opaque(f"{module.name}.{name}", span=cause.span, cause=cause)

    def absent(self, module: Module, name: str) -> Value:
        full_name = f"{module.name}.{name}"
        is_missing = module.kind not in _READ_WHOLE and self.real.module_has(module.name, name) is False
        if (module.kind == "stdlib" and not is_missing) or name in (
            "__path__",
            "__spec__",
            "__loader__",
            "__builtins__",
        ):
            return Opaque(full_name, _NOT_MODELLED)
        if type(star := module.attrs.get(STAR_IMPORT)) is Opaque:
            return self.it.opaque_member(star, name)
        message = f"module '{module.name}' has no attribute '{name}'"
        if module.kind in _READ_WHOLE or is_missing:
            if doubt := self._in_doubt(module, name):
                return doubt
            raise misspelt(
                "AttributeError", message + _cycle_note(module), name, lambda: self._public(module)
            )
        # The real package may well have it, so this is not called an error of the program.
        error = Raised(new_exception("AttributeError", message), "", explicit=False)
        error.finding = error.finding._replace(
            code=codes.UNSUPPORTED, message=f"shapecli does not know `{full_name}`"
        )
        error.misspelt = (name, lambda: self._public(module))
        raise error

    def member(self, module: Value, module_name: str, name: str, *, may_fail: bool) -> Value:
        """What `from module import name` gives."""
        full_name = f"{module_name}.{name}" if module_name else name
        if full_name in self.it.stubs:
            return self.stub(full_name)
        found = self._attribute(module, name)
        if type(module) is Opaque and type(found) is Opaque and found is not module:
            return Opaque(found.origin, found.reason, self.it.where())
        if found is MISSING:
            found = self._find(full_name)
        if found is not MISSING:
            return found
        if type(module) is not Module or module.kind not in _READ_WHOLE:
            if self.real.module_has(module_name, name) is False:
                message = f"cannot import name '{name}' from '{module_name}'"
                raise misspelt("ImportError", message, name, lambda: self._modelled_names(module))
            return Opaque(full_name, _NOT_MODELLED, self.it.where())
        if doubt := self._in_doubt(module, name):
            return doubt
        if STAR_IMPORT in module.attrs:
            return self.absent(module, name)
        if module.loading and self.it.doubts.skipped_statements:
            # What was skipped may have imported the modules in an order that works.
            return Opaque(full_name, "is not yet set in a cycle of imports", self.it.where())
        if module.kind == "user" and module.folders and not may_fail and not module.loading:
            # It may be a compiled submodule, or one that the checkout lacks.
            hint = did_you_mean(name, self._public(module))
            return Opaque(full_name, f"{_NOT_FOUND} ({hint})" if hint else _NOT_FOUND, self.it.where())
        message = f"cannot import name '{name}' from '{module_name}'{_cycle_note(module)}"
        raise misspelt("ImportError", message, name, lambda: self._public(module))

    def exports(self, module: Value, name: str) -> dict[str, Value] | Opaque:
        """What `from module import *` binds, or an opaque stand-in for whatever it might bind."""
        if type(module) is Opaque:
            return module
        if type(module) is not Module or (module.kind not in _READ_WHOLE and "__getattr__" in module.attrs):
            return self._modelled_exports(module, name)
        listed = module.attrs.get("__all__")
        if listed is None or type(listed) is Opaque or listed is UNKNOWN:
            self.it.tick(6 * len(module.attrs))
            return {
                key: found
                for key in self._public(module)
                if (found := module.attrs.get(key, MISSING)) is not MISSING
            }
        names = map(self.it.describe, collect(self.it, listed))
        return {key: self.member(module, name, key, may_fail=False) for key in names}

    def _modelled_names(self, module: Value) -> list[str]:
        listed = self._attribute(module, "__all__")
        return listed if type(listed) is list else self._public(module) if type(module) is Module else []

    def _modelled_exports(self, module: Value, name: str) -> dict[str, Value]:
        """A module of ours has only a part of the real one's names. The others are opaque."""
        names = self._modelled_names(module)
        self.it.tick(100 * len(names))
        found = {key: self.member(module, name, key, may_fail=False) for key in names}
        return found | {STAR_IMPORT: Opaque(name, _NOT_MODELLED)}


def _cycle_note(module: Module) -> str:
    return ", which is still being imported: the imports form a cycle" if module.loading else ""


def _compile(source: Source, role: str, lookout: Lookout | None = None) -> tuple[Code, list[Evaluate]]:
    unit = Unit(Snippet(source, source.text), role)
    scope, code = module_scope(unit, lookout), Code("<module>", unit)
    steps = [(tolerant if role == "module" else statement)(node, scope) for node in parse(unit.snippet)]
    code.cost = scope.cost
    return code, steps


@lru_cache(maxsize=256)
def _compile_ours(path: str) -> tuple[Code, list[Evaluate]]:
    with open(path, encoding="utf-8") as file:
        return _compile(Source(path, file.read()), "library")
