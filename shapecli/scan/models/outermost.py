"""The modules that no other module is made of, and the functions that make them."""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from shapecli.scan.models.project import Project, Site, is_test, last_name
from shapecli.scan.models.settings.lookup import Settings
from shapecli.scan.models.variables import calls_of_result, returned_calls
from shapecli.static.classes import lineage_of, method_of
from shapecli.static.names import Definition, PythonFile

_MOST_PARTS = 3
_CONTAINERS = ("torch.nn.Sequential",)
_LOSS = re.compile(r"(?i)(loss|criterion)(es|\d*d?)$")
_NO_MODELS = ("torch.autograd.", "torch.utils.", "torch.optim.", "torch.distributions.", "abc.", "typing.")


class Model(NamedTuple):
    definition: Definition  # a class, or a function that gives an `nn.Sequential`
    weight: int  # more for one that is likelier to be what the project is about


class Models:
    """Those of a project. Each list has the weightiest first."""

    def __init__(self, project: Project, settings: Settings) -> None:
        self._project, self._settings = project, settings
        own = [
            found for file in project.python_files if not is_test(file.path) for found in _definitions(file)
        ]
        self.classes = [found for found in own if _is_module(project, found)]
        mentions = {found: _mentions(project, found) for found in own}
        self._bases = {cls: lineage_of(project, cls)[0][1:] for cls in self.classes}
        for cls, inherited in self._bases.items():
            mentions[cls] = mentions[cls].union(*(mentions.get(base, ()) for base in inherited)) - {
                *inherited
            }
        modules = [*self.classes, *(found for found in own if _returns(project, found, _CONTAINERS))]
        self._parts = {
            module: _reached(module, mentions).intersection(modules) - {module} for module in modules
        }

    def outermost(self) -> list[Model]:
        project, parts, classes = self._project, self._parts, self.classes
        inner = {part for module in parts for part in parts[module] if module not in parts[part]}
        inner |= {
            part for cls in classes for site in project.sites_of(cls) for part in _handed(project, site)
        }
        inner |= {base for cls in classes for base in self._bases[cls] if not project.sites_of(base)}
        models = []
        for module in parts:
            sites = [site for site in project.sites_of(module) if _stands_alone(project, site, parts)]
            is_called_alone = any(
                calls_of_result(site) and not is_test(site.scope.file.path) for site in sites
            )
            if module not in inner or is_called_alone or self._settings.chooses(module):
                models.append(
                    Model(module, self._weight(module) + 3 * min(len(sites), 5) - 3 * (module in inner))
                )
        return _in_order(models)

    def largest_parts(self, whole: Definition) -> list[Model]:
        """Those that are within no other of its parts."""
        parts = self._parts[whole]
        nested = {inner for part in parts for inner in self._parts[part] if part not in self._parts[inner]}
        direct = (part for part in self._parts if part in parts - nested and part in self.classes)
        return _in_order(Model(part, self._weight(part)) for part in direct)[:_MOST_PARTS]

    def parts_of(self, whole: Definition) -> set[Definition]:
        return self._parts[whole]

    def _weight(self, module: Definition) -> int:
        is_prominent = _is_exported(self._project, module) + _is_namesake(self._project, module)
        return len(self._parts[module]) + 20 * is_prominent + 10 * self._settings.chooses(module)


def _in_order(models: Iterable[Model]) -> list[Model]:
    return sorted((m for m in models if not _LOSS.search(m.definition.name)), key=lambda model: -model.weight)


def _definitions(file: PythonFile) -> Iterator[Definition]:
    for name, node in file.bindings.items():
        if isinstance(node, ast.ClassDef | ast.FunctionDef):
            yield Definition(file, name, node)


def _is_module(project: Project, found: Definition) -> bool:
    """A base from a package, such as Lightning's, is taken for a module if the class has a `forward`."""
    others = [
        base for base in lineage_of(project, found)[1] if "." in base and not base.startswith(_NO_MODELS)
    ]
    forward = method_of(project, found, "forward")[1]
    if forward is None:
        return any(base in _CONTAINERS or base.startswith("torchvision.models.") for base in others)
    return bool(others) and not all(isinstance(s, ast.Pass | ast.Raise | ast.Expr) for s in forward.body)


def _returns(project: Project, found: Definition, classes: tuple[str, ...]) -> bool:
    calls = returned_calls(found.node) if isinstance(found.node, ast.FunctionDef) else []
    return any(project.meaning(found.file, call.func) in classes for call in calls)


def _mentions(project: Project, found: Definition) -> set[Definition]:
    """Neither a base, an annotation nor a test of a class makes it a part."""
    mentioned: set[Definition] = set()
    pending: list[ast.AST] = [*found.node.body] if isinstance(found.node, ast.ClassDef) else [found.node]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Name | ast.Attribute) and isinstance(
            meaning := project.meaning(found.file, node), Definition
        ):
            mentioned.add(meaning)
        elif not isinstance(node, ast.arg) and not (
            isinstance(node, ast.Call) and last_name(node.func) == "isinstance"
        ):
            pending += [
                child for child in ast.iter_child_nodes(node) if child is not getattr(node, "returns", None)
            ]
    return mentioned


def _reached(start: Definition, mentions: dict[Definition, set[Definition]]) -> set[Definition]:
    reached, pending = {start}, [start]
    while pending:
        new = mentions.get(pending.pop(), set()) - reached
        reached |= new
        pending += new
    return reached


def _handed(project: Project, site: Site) -> Iterator[Definition]:
    """The classes that a call is given to build from, as in `ResNet(BasicBlock, [2, 2])`."""
    for node in (*site.node.args, *(keyword.value for keyword in site.node.keywords)):
        if isinstance(meaning := project.meaning(site.scope.file, node), Definition):
            yield meaning


def _stands_alone(project: Project, site: Site, modules: Container[Definition]) -> bool:
    top = site.scope.owner or site.scope.function
    return top is None or Definition(site.scope.file, top.name, top) not in modules


def _is_exported(project: Project, module: Definition) -> bool:
    package = project.file(os.path.join(os.path.dirname(module.file.path), "__init__.py"))
    return package is not None and package is not module.file and module.name in package.bindings


def _is_namesake(project: Project, module: Definition) -> bool:
    """Whether the project is called after it or after its file, as `pytorch-unet` is after `UNet`."""
    folder = os.path.basename(os.path.abspath(project.folder))
    title, *names = (
        re.sub(r"(py)?torch|[\W_]", "", name.lower())
        for name in (folder, module.name, os.path.basename(module.file.path).removesuffix(".py"))
    )
    return title in names
