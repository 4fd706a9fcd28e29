"""An expression of the project's, rewritten so that it stands on its own in a program."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from contextlib import suppress
from copy import copy

from shapecli.scan.models.project import Project, Scope, Site, member_path
from shapecli.scan.models.settings.lookup import Settings
from shapecli.scan.models.stand_ins import StandIns
from shapecli.scan.models.variables import Unresolved, assigned, is_appended_to, kept_in_self, statements_of
from shapecli.static.classes import method_of
from shapecli.static.names import Definition

_MOST_STEPS = 400
_SHORT = {"torch.nn.functional": "F", "torch.nn": "nn", "torch": "torch", "math": "math"}
_PURE_BUILTINS = frozenset({
    "int", "float", "bool", "len", "min", "max", "sum", "round",
    "range", "list", "tuple", "dict", "map", "str",
})  # fmt: skip
_IMPORTABLE = ("functools.partial", "types.SimpleNamespace", "argparse.Namespace")
_LIBRARIES = ("diffusers.", "numpy.", "timm.", "torchvision.models.", "transformers.")
_HAS_GPU = "torch.cuda.is_available()"
_READERS = ("load", "read", "parse", "open", "download", "pretrained")
_PARSING = re.compile(r"(literal_)?eval|str_?(2|to)_?bool")
_LITERALS = (ast.Constant, ast.List, ast.Tuple, ast.UnaryOp, ast.BinOp)
_COMPOUNDS = (
    *(ast.List, ast.Tuple, ast.Dict, ast.Subscript, ast.Slice, ast.Starred),
    *(ast.BinOp, ast.UnaryOp, ast.Compare, ast.BoolOp, ast.IfExp),
)


class _FromData(Unresolved):
    pass


class Values:
    """Gathers what the expressions of one program import."""

    def __init__(
        self,
        project: Project,
        settings: Settings,
        construct: Callable[[Definition, Site], str],
        *,
        builds_objects: bool,
    ) -> None:
        """Unless it `builds_objects`, it calls nothing of the project's but the classes of modules."""
        self._builds_objects = builds_objects
        self._project = project
        self._settings = settings
        self._construct = construct
        self._steps = 0
        self._is_busy = False  # with the attributes of an object
        self._bound: set[str] = set()  # the variables of comprehensions and lambdas
        self.imports: dict[str, Definition | str] = {}
        self.stand_ins = StandIns()
        self.objects: dict[str, list[str]] = {}  # those whose attributes are set, with the statements

    def imported(self, what: Definition | str) -> str:
        name = what.name if isinstance(what, Definition) else what.rpartition(".")[2]
        if self.imports.setdefault(name, what) != what:
            raise Unresolved
        return name

    def text(self, scope: Scope, node: ast.expr) -> str | None:
        before = dict(self.imports)
        try:
            return ast.unparse(self.resolved(scope, node))
        except (Unresolved, RecursionError):
            self.imports = before
            return None

    def resolved(self, scope: Scope, node: ast.expr) -> ast.expr:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise Unresolved
        if isinstance(node, ast.Constant):
            return node
        if isinstance(node, ast.Name):
            return node if node.id in self._bound else self._variable(scope, node)
        if isinstance(node, ast.ListComp) and len(node.generators) == 1:
            (loop,), outer = node.generators, self._bound
            self._bound = outer | {name.id for name in ast.walk(loop.target) if isinstance(name, ast.Name)}
            try:
                tests = [self.resolved(scope, test) for test in loop.ifs]
                loop = ast.comprehension(loop.target, self.resolved(scope, loop.iter), tests, 0)
                return ast.ListComp(self.resolved(scope, node.elt), [loop])
            finally:
                self._bound = outer
        if isinstance(node, ast.Lambda) and not node.args.defaults:
            outer, self._bound = self._bound, self._bound | {argument.arg for argument in node.args.args}
            try:
                return ast.Lambda(node.args, self.resolved(scope, node.body))
            finally:
                self._bound = outer
        if isinstance(node, ast.Attribute | ast.Subscript):
            return self._member(scope, node)
        if isinstance(node, ast.Call):
            return self._call(scope, node)
        if isinstance(node, _COMPOUNDS):
            return self._parts(scope, node)
        raise Unresolved

    def _parts(self, scope: Scope, node: ast.expr) -> ast.expr:
        def part(value: object) -> object:
            if isinstance(value, ast.keyword):
                return ast.keyword(value.arg, self.resolved(scope, value.value))
            if isinstance(node, ast.Dict) and isinstance(value, ast.Call) and ast.unparse(value) == _HAS_GPU:
                return ast.Constant(False)  # so that this one entry does not cost the whole table
            if isinstance(value, list):
                return list(map(part, value))
            return self.resolved(scope, value) if isinstance(value, ast.expr) else value

        made = copy(node)
        for field, value in ast.iter_fields(node):
            setattr(made, field, part(value))
        return made

    def _variable(self, scope: Scope, node: ast.Name) -> ast.expr:
        if found := assigned(self._project, scope, node):
            if isinstance(found[1], ast.List) and is_appended_to(found[0], node.id):
                raise Unresolved
            value = self.resolved(*found)
            return self._with_attributes(found, node, value)
        return self._global(scope, node)

    def _with_attributes(self, origin: tuple[Scope, ast.expr], use: ast.Name, value: ast.expr) -> ast.expr:
        """An object that is set up before it is used, as by `config.width = 64`, gets a variable."""
        scope, made = origin
        lines = []
        is_object = isinstance(made, ast.Call | ast.Subscript)
        for statement in statements_of(scope) if is_object and not self._is_busy else ():
            match statement:
                case ast.Assign([ast.Attribute() as target], new) if (
                    made.lineno < statement.lineno < use.lineno
                ):
                    if getattr(member_path(target)[1], "id", "") == use.id:
                        self._is_busy = True
                        text = self.text(scope, new) or self.stand_ins.by_name(target.attr)
                        self._is_busy = False
                        lines += [f"{ast.unparse(target)} = {text}"] * bool(text)
        if not lines:
            return value
        self.objects[use.id] = [f"{use.id} = {ast.unparse(value)}", *lines]
        return use

    def _global(self, scope: Scope, node: ast.expr) -> ast.expr:
        meaning = self._project.meaning(scope.file, node)
        is_library = self._builds_objects and isinstance(meaning, str) and meaning.startswith(_LIBRARIES)
        if isinstance(meaning, Definition) or meaning in _IMPORTABLE or is_library:
            assert isinstance(meaning, Definition | str)
            if isinstance(meaning, Definition) and isinstance(meaning.node, ast.expr):
                self._check_importable(Scope(meaning.file), meaning.node)
            if isinstance(meaning, Definition) and not meaning.file.path.endswith(".py"):
                raise Unresolved
            return ast.Name(self.imported(meaning))
        if isinstance(meaning, str):
            if meaning in _PURE_BUILTINS:
                return ast.Name(meaning)
            for module, short in _SHORT.items():
                for spelling in (module, short):
                    if f"{meaning}.".startswith(f"{spelling}."):
                        return ast.Name(short + meaning.removeprefix(spelling))
        raise Unresolved

    def _check_importable(self, scope: Scope, value: ast.expr) -> None:
        """A variable of another file must not come from data. Whether the rest can be read, a run shows."""
        before = dict(self.imports)
        try:
            self.resolved(scope, value)
        except Unresolved as error:
            if isinstance(error, _FromData) or not self._builds_objects:
                raise
        self.imports = before

    def _member(self, scope: Scope, node: ast.Attribute | ast.Subscript) -> ast.expr:
        keys, root = member_path(node)
        before = dict(self.imports)
        try:
            return self._global(scope, node)
        except Unresolved:
            if not keys:
                return self._parts(scope, node)
        try:
            if kept := kept_in_self(scope, node):
                return _with_root(node, kept[0], self.resolved(*kept[1:]))
            whole = self.resolved(scope, root)
            if not _is_table(whole):
                return _with_root(node, root, whole)
            if isinstance(root, ast.Name) and (origin := assigned(self._project, scope, root)):
                keys[:0] = member_path(origin[1])[0]  # the whole path finds the table that has this setting
        except Unresolved:
            self.imports = before
        if keys[-1] == "split" and isinstance(node, ast.Attribute):  # a list within an option's text
            return ast.Attribute(self.resolved(scope, node.value), "split")
        text = self._settings.value([getattr(root, "id", ""), *keys], scope.file.path)
        if text is None or text in ("None", "{}"):
            raise Unresolved
        return _setting(text)

    def _call(self, scope: Scope, node: ast.Call) -> ast.expr:
        name = getattr(node.func, "attr", getattr(node.func, "id", ""))
        if name in ("to", "cuda", "cpu") and isinstance(node.func, ast.Attribute):
            return self.resolved(scope, node.func.value)
        if any(word in name.lower() for word in _READERS) or name in ("device", "is_available"):
            raise _FromData
        if _PARSING.fullmatch(name) and len(node.args) == 1:
            with suppress(ValueError, SyntaxError, TypeError):  # a setting, which may be parsed already
                value = ast.literal_eval(ast.unparse(self.resolved(scope, node.args[0])))
                return _parsed(repr(ast.literal_eval(value) if isinstance(value, str) else value))
        meaning = self._project.meaning(scope.file, node.func)
        if not isinstance(meaning, Definition) or isinstance(meaning.node, ast.expr):
            call = self._parts(scope, node)
            if isinstance(callee := vars(call)["func"], _LITERALS) or _is_table(callee):
                raise Unresolved  # a method, such as `vocab_size()`, that a setting is called after
            return call
        if not self._builds_objects and method_of(self._project, meaning, "forward")[1] is None:
            raise Unresolved
        if isinstance(meaning.node, ast.FunctionDef):
            with suppress(Unresolved):
                return self._parts(scope, node)
        return ast.Name(self._construct(meaning, Site(scope, node)))


def _parsed(text: str) -> ast.expr:
    try:
        return ast.parse(text, mode="eval").body
    except (SyntaxError, MemoryError):  # it nests too deeply
        raise Unresolved from None


def _setting(text: str) -> ast.expr:
    """A table stays text, which tells it from a dict in the code."""
    node = _parsed(text)
    return ast.Name(f"({text})") if isinstance(node, ast.Dict) else node


def _is_table(node: ast.expr) -> bool:
    """Whether it is the text of a table from the settings."""
    return isinstance(node, ast.Name) and node.id.startswith("({")


def _with_root(node: ast.expr, old: ast.expr, new: ast.expr) -> ast.expr:
    if node is old or not isinstance(node, ast.Attribute | ast.Subscript):
        return new
    made = copy(node)
    made.value = _with_root(node.value, old, new)
    return made
