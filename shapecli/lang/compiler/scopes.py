"""Which frame each name lives in."""

from __future__ import annotations

import ast
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from shapecli import codes
from shapecli.findings import Failure
from shapecli.lang.frames import Evaluate, Node, Unit

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
YIELDS = (ast.Yield, ast.YieldFrom)
# Starts the name of a numbered variable in a statement that many lines share.
SLOT = "#"
# The kind of the scope around a generic definition. Unlike a function, it sees the names of a class body.
TYPE_PARAMETERS = "type parameters"

# For each class of node, the function that compiles a node of just that class.
Compilers = Mapping[type[ast.AST], Callable[[Any, "Scope"], Evaluate]]


class Scope:
    """What the compiler knows about the module, class, function or comprehension that it is in."""

    __slots__ = (
        "class_name", "compilers", "cost", "depth", "first_parameter", "globals", "has_closures",
        "import_may_fail", "in_loop", "kind", "liveness", "locals", "observed", "parent", "prefix", "renames",
        "slots", "statements", "unit",
    )  # fmt: skip

    def __init__(self, unit: Unit, kind: str, compilers: Compilers, parent: Scope | None = None) -> None:
        self.unit = unit
        self.kind = kind
        self.compilers = compilers
        self.parent = parent
        self.locals: set[str] = set()
        self.globals: set[str] = set()
        self.renames: dict[str, str] = {}  # variables of comprehensions that borrow this scope's frame
        self.slots: list[str] = []  # the variables of the shared line that is running
        self.class_name: str | None = parent.class_name if parent else None
        self.prefix: str = parent.prefix if parent else ""
        self.first_parameter: str | None = None
        self.cost = 0  # steps that the code compiled so far spends
        self.depth = 0
        self.in_loop = False
        self.has_closures = False  # a function is defined somewhere within it
        self.import_may_fail = False
        self.observed = False
        self.statements: Sequence[ast.stmt] | None = None  # of a function
        self.liveness: Any = None  # of those, once a region has asked

    @property
    def has_lookout(self) -> bool:
        """Its compilers are then wrapped, and every statement must go through them."""
        return type(self.compilers) is not dict

    def inner(self, kind: str) -> Scope:
        return Scope(self.unit, kind, self.compilers, self)

    def declare(self, parameters: Iterable[str], body: Sequence[ast.stmt]) -> None:
        """Finds the local variables."""
        outer: set[str] = set()
        self.locals.update(parameters)
        for statement in own_statements(body):
            if type(statement) is ast.Global:
                self.globals.update(statement.names)
            elif type(statement) is ast.Nonlocal:
                outer.update(statement.names)
            else:
                self.locals.update(bound_names(statement))
        if assigning := self.unit.mentioning(":=", body):
            self.locals.update(n.target.id for n in own_nodes(assigning) if type(n) is ast.NamedExpr)
        self.locals -= self.globals | outer

    def resolve(self, name: str) -> tuple[int, str] | None:
        """How many frames out a variable is, and its key there; None for a global."""
        scope: Scope | None = self
        hops = 0
        while scope is not None:
            if name in scope.renames and hops == 0:
                return 0, scope.renames[name]
            if scope.kind == "class" and hops > 0 and not (hops == 1 and self.kind == TYPE_PARAMETERS):
                if name == "__class__":
                    return hops, name
            elif name in scope.globals:
                return None
            elif name in scope.locals:
                return hops, name
            scope, hops = scope.parent, hops + 1
        return None

    def mangle(self, name: str) -> str:
        if self.class_name and name.startswith("__") and not name.endswith("__"):
            return f"_{self.class_name.lstrip('_')}{name}"
        return name

    def syntax_error(self, node: Node, message: str) -> Failure:
        return Failure(codes.INVALID_PROGRAM, f"syntax error: {message}", self.unit.span(node))


def own_statements(body: Iterable[ast.stmt]) -> Iterator[ast.AST]:
    """The statements of a body at any depth, with handlers and cases, but not those of inner scopes."""
    pending: list[ast.AST] = list(body)
    while pending:
        statement = pending.pop()
        yield statement
        if not isinstance(statement, DEFINITIONS) and type(statement) is not ast.Assign:
            for field in ("body", "orelse", "finalbody", "handlers", "cases"):
                inner = getattr(statement, field, None)
                if type(inner) is list:
                    pending += inner


def own_nodes(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Every node below `nodes`, except within inner functions and classes."""
    pending = list(nodes)
    while pending:
        node = pending.pop()
        yield node
        if not isinstance(node, (*DEFINITIONS, ast.Lambda)):
            pending += ast.iter_child_nodes(node)


def has_node(node: ast.AST, kinds: tuple[type[ast.AST], ...]) -> bool:
    return any(isinstance(inner, kinds) for inner in own_nodes([node]))


def has_yield(*nodes: ast.AST) -> bool:
    return any(isinstance(inner, YIELDS) for inner in own_nodes(nodes))


def bound_names(statement: ast.AST) -> list[str]:
    """The names that a statement itself binds, leaving out its blocks and `:=`."""
    if type(statement) is ast.Assign or type(statement) is ast.Delete:
        return target_names(statement.targets)
    if isinstance(statement, (ast.AugAssign, ast.AnnAssign, ast.For, ast.AsyncFor)):
        return target_names([statement.target])
    if isinstance(statement, DEFINITIONS) or type(statement) is ast.ExceptHandler:
        return [statement.name] if statement.name else []
    if type(statement) is ast.With or type(statement) is ast.AsyncWith:
        return target_names([item.optional_vars for item in statement.items])
    if type(statement) is ast.Import or type(statement) is ast.ImportFrom:
        return [
            alias.asname or alias.name.partition(".")[0] for alias in statement.names if alias.name != "*"
        ]
    if type(statement) is ast.match_case:
        captures = (getattr(n, "name", None) or getattr(n, "rest", None) for n in ast.walk(statement.pattern))
        return [name for name in captures if name]
    if sys.version_info >= (3, 12) and type(statement) is ast.TypeAlias:
        return [statement.name.id]
    return []


def target_names(targets: Iterable[ast.expr | None]) -> list[str]:
    names = []
    for target in targets:
        if type(target) is ast.Name:
            names.append(target.id)
        elif type(target) is ast.Tuple or type(target) is ast.List:
            names += target_names(target.elts)
        elif type(target) is ast.Starred:
            names += target_names([target.value])
    return names
