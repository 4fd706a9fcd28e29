"""The names of a module that its own code did not set, and what `from module import` gives."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shapecli import codes
from shapecli.findings import Failure, did_you_mean
from shapecli.lang.errors import Raised, misspelt, new_exception
from shapecli.lang.runtime.protocols import collect
from shapecli.lang.units import library
from shapecli.lang.values import MISSING, STAR_IMPORT, UNKNOWN, Module, Opaque, Value, is_foreign

if TYPE_CHECKING:
    from shapecli.lang.dependencies.packages import Packages
    from shapecli.lang.interpreter import Interpreter
    from shapecli.lang.units.modules import Modules

NOT_FOUND = "is not in the program's `path` or environment"
NOT_MODELLED = "shapecli does not model"
# The kinds of module that are the real thing, so that a name which they lack is an error.
_READ_WHOLE = ("user", "dependency")
_SET_BY_PYTHON = ("__path__", "__spec__", "__loader__", "__builtins__")


class ModuleMembers:
    def __init__(self, it: Interpreter, modules: Modules) -> None:
        self._it = it
        self._modules = modules

    @property
    def _packages(self) -> Packages:
        return self._modules.installed.packages

    def find(self, module: Module, name: str) -> Value:
        """An attribute that a module's own code did not set, or `MISSING`."""
        full_name = f"{module.name}.{name}"
        if name == "__dict__":
            return self._variables(module)
        if full_name in self._it.stubs:
            return self._modules.stub(full_name)
        if module.kind == "dependency":
            if (found := self._packages.attribute(module, name)) is not MISSING:
                return found
        elif module.kind != "user" and module.folders and not name.startswith("__"):
            found = self._it.host.module(full_name)
            found = self._it.library_module(full_name) if found is None else found
            if found is not None:
                module.attrs[name] = found
                return found
        if (fallback := module.attrs.get("__getattr__")) is not None:
            try:
                return self._it.call(fallback, [name])
            except Raised as error:
                if not error.is_a("AttributeError"):
                    raise
        if module.kind == "stdlib" and module.name in library.PURE_MODULES and not name.startswith("__"):
            source = self._modules.installed.of_python(module.name)
            return MISSING if source is MISSING else attribute_of(self._it, source, name)
        if (
            module.kind == "stdlib"
            and not name.startswith("__")
            and self._modules.real.module_has(module.name, name)
        ):
            return Opaque(full_name, NOT_MODELLED)
        # During an import cycle a submodule is known before its package has it as an attribute.
        return self._modules.found.get(full_name, MISSING) if module.kind == "user" else MISSING

    def _variables(self, module: Module) -> Value:
        """`vars(module)`. An installed module's are not there until they are asked for."""
        if module.kind != "dependency":
            return module.attrs
        return self._it.call(self._it.attribute(self._it.library_module("_variables"), "Variables"), [module])

    def variables_of_running(self) -> Value:
        module = self._packages.load(self._it.describe(self._it.frame.function.globals["__name__"]))
        return self._it.attribute(module, "__dict__")

    def names_in(self, module: Module) -> list[str]:
        return self._packages.members.names(module) if module.kind == "dependency" else [*module.attrs]

    def _public(self, module: Module) -> list[str]:
        return [name for name in self.names_in(module) if type(name) is str and not name.startswith("_")]

    def _in_doubt(self, module: Module, name: str) -> Opaque | None:
        """What stands for a name that an installed module may well have, although it was not found."""
        cause = self._packages.doubt_about(module) if module.kind == "dependency" else None
        if cause is None or name.startswith("__"):
            return None
        if hint := did_you_mean(name, self._public(module)):
            cause = cause._replace(fix=hint)
        return Opaque(f"{module.name}.{name}", span=cause.span, cause=cause)

    def absent(self, module: Module, name: str) -> Value:
        full_name = f"{module.name}.{name}"
        is_missing = (
            module.kind not in _READ_WHOLE and self._modules.real.module_has(module.name, name) is False
        )
        if (module.kind == "stdlib" and not is_missing) or name in _SET_BY_PYTHON:
            return Opaque(full_name, NOT_MODELLED)
        if type(star := module.attrs.get(STAR_IMPORT)) is Opaque:
            return self._it.opaque_member(star, name)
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

    def imported(self, module: Value, module_name: str, name: str, *, may_fail: bool) -> Value:
        """What `from module import name` gives."""
        full_name = f"{module_name}.{name}" if module_name else name
        if full_name in self._it.stubs:
            return self._modules.stub(full_name)
        found = attribute_of(self._it, module, name)
        if type(module) is Opaque and type(found) is Opaque and found is not module:
            return Opaque(found.origin, found.reason, self._it.where())
        if found is MISSING:
            found = self._modules.find(full_name)
        if found is not MISSING:
            return found
        if type(module) is not Module or module.kind not in _READ_WHOLE:
            if self._modules.real.module_has(module_name, name) is False:
                message = f"cannot import name '{name}' from '{module_name}'"
                raise misspelt("ImportError", message, name, lambda: self._modelled_names(module))
            return Opaque(full_name, NOT_MODELLED, self._it.where())
        if doubt := self._in_doubt(module, name):
            return doubt
        if STAR_IMPORT in module.attrs:
            return self.absent(module, name)
        if module.loading and self._it.doubts.skipped_statements:
            # What was skipped may have imported the modules in an order that works.
            return Opaque(full_name, "is not yet set in a cycle of imports", self._it.where())
        if module.kind == "user" and module.folders and not may_fail and not module.loading:
            # It may be a compiled submodule, or one that the checkout lacks.
            hint = did_you_mean(name, self._public(module))
            return Opaque(full_name, f"{NOT_FOUND} ({hint})" if hint else NOT_FOUND, self._it.where())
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
            self._it.tick(6 * len(module.attrs))
            return {
                key: self.find(module, key) if key in module.stubbed else found
                for key in self._public(module)
                if (found := module.attrs.get(key, MISSING)) is not MISSING
            }
        names = map(self._it.describe, collect(self._it, listed))
        return {key: self.imported(module, name, key, may_fail=False) for key in names}

    def _modelled_names(self, module: Value) -> list[str]:
        listed = attribute_of(self._it, module, "__all__")
        return listed if type(listed) is list else self._public(module) if type(module) is Module else []

    def _modelled_exports(self, module: Value, name: str) -> dict[str, Value]:
        """A module of ours has only a part of the real one's names. The others are opaque."""
        names = self._modelled_names(module)
        self._it.tick(100 * len(names))
        found = {key: self.imported(module, name, key, may_fail=False) for key in names}
        return found | {STAR_IMPORT: Opaque(name, NOT_MODELLED)}


def attribute_of(it: Interpreter, owner: Value, name: str) -> Value:
    """Of anything that is imported, or `MISSING`."""
    try:
        return (it.attribute if is_foreign(owner) else it.find_attribute)(owner, name)
    except Failure as failure:
        if not is_foreign(owner) or failure.finding.code == codes.LIMIT:
            raise
        return MISSING


def _cycle_note(module: Module) -> str:
    return ", which is still being imported: the imports form a cycle" if module.loading else ""
