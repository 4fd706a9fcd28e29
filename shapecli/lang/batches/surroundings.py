"""What a batch reads from outside its turns. None of it may be something that those turns change."""

from __future__ import annotations

import ast
from collections.abc import Callable, Collection, Sequence

from shapecli import codes
from shapecli.findings import Failure
from shapecli.lang.batches.columns import Irregular
from shapecli.lang.compiler.scopes import Scope, has_yield
from shapecli.lang.compiler.variables import loader
from shapecli.lang.frames import Code, Frame
from shapecli.lang.values import MISSING, Function, Instance, Method, Module, Value

_STORED = (Function, int, float, bool, list, tuple)  # a class's attributes that are no descriptors


class Reads:
    """Shared by a loop's body and the functions that it calls."""

    def __init__(self, assigned: Collection[str]) -> None:
        # Any variable or attribute of such a name counts as changed: a closure or a module may hold the same.
        self.assigned = assigned
        self.lists: dict[int, Value] = {}  # those that the running batch has read
        self.loaders: dict[ast.Name, Callable[[Frame], Value]] = {}
        self.bodies: dict[Code, list[ast.stmt]] = {}


class Surroundings:
    def __init__(self, frame: Frame, scope: Scope, reads: Reads) -> None:
        self._frame = frame
        self._scope = scope
        self._reads = reads

    def is_local(self, name: str) -> bool:
        return name in self._scope.locals

    def variable(self, node: ast.Name) -> Value:
        if node.id in self._reads.assigned:
            raise Irregular
        if node not in self._reads.loaders:
            self._reads.loaders[node] = loader(node.id, self._scope, node)
        return _attempted(lambda: self._reads.loaders[node](self._frame))

    def attribute(self, owner: Value, node: ast.Attribute) -> Value:
        """Only what is stored, or what the library looks up: no code of the user's runs."""
        name, it = self._scope.mangle(node.attr), self._frame.interpreter
        if name in self._reads.assigned:
            raise Irregular
        if type(owner) is Module and name in owner.attrs and name not in owner.stubbed:
            return owner.attrs[name]
        if type(owner) is Instance and not owner.cls.intercepts:
            on_class = owner.cls.lookup(name)
            if on_class is not MISSING and type(on_class) not in _STORED:
                raise Irregular
            if name in owner.attrs:
                return owner.attrs[name]
            if on_class is not MISSING:
                return Method(on_class, owner) if type(on_class) is Function else on_class
            fallback = owner.cls.lookup("__getattr__")
            if type(fallback) is Function and fallback.code.internal:
                return _attempted(lambda: it.attribute(owner, name))
        raise Irregular

    def items_of(self, sequence: Value) -> Sequence[Value]:
        if not isinstance(sequence, (list, tuple)):
            raise Irregular
        self._reads.lists[id(sequence)] = sequence
        return sequence

    def entered(
        self, function: Function, args: list[Value], named: dict[str, Value]
    ) -> tuple[Surroundings, list[ast.stmt], dict[str, Value]]:
        """The surroundings, the body and the parameters of a call."""
        code = function.code
        given = dict(zip(code.positional, args))
        variables = function.defaults | given | named
        fits = len(given) == len(args) and named.keys() <= code.keywords - given.keys()
        fits = fits and variables.keys() == {*code.positional, *code.keyword_only}
        if not fits or code.scope is None or code.star or code.star_star or function.opaque_decorator:
            raise Irregular
        if code not in self._reads.bodies:
            self._reads.bodies[code] = _body_of(code)
        frame = Frame()
        frame.interpreter, frame.function = self._frame.interpreter, function
        return Surroundings(frame, code.scope, self._reads), self._reads.bodies[code], variables


def _body_of(code: Code) -> list[ast.stmt]:
    if type(code.node) is ast.Lambda:
        body: list[ast.stmt] = [ast.Return(code.node.body)]
    elif type(code.node) is ast.FunctionDef:
        body = code.unit.body_of(code.node)
    else:
        raise Irregular
    # A generator's body is never entered, even if no turn reaches its `yield`.
    return [ast.Break()] if has_yield(*body) else body


def _attempted(read: Callable[[], Value]) -> Value:
    try:
        return read()
    except Failure as failure:
        if failure.finding.code == codes.LIMIT:
            raise
        raise Irregular from None
