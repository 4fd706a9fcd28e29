"""Which variables may still be read after a statement. Arms of a branch may differ in all the others."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator, Sequence

from shapecli.lang.compiler.scopes import DEFINITIONS, own_nodes, target_names
from shapecli.tuples import NamedTuple

Names = frozenset[str]

_SEE_EVERYTHING = frozenset({"locals", "vars", "globals", "eval", "exec", "dir"})
_LAZY = (*DEFINITIONS, ast.Lambda, ast.GeneratorExp)
_BLOCKS = ("body", "orelse", "finalbody")


class _Exits(NamedTuple):
    """What is live where a jump lands."""

    on_error: Names = frozenset()
    on_break: Names = frozenset()
    on_continue: Names = frozenset()


class Liveness:
    """Statements are known by their place, so they may come from another parse of the same text."""

    def __init__(self, body: Sequence[ast.stmt] | None, at_end: Iterable[str] = ()) -> None:
        """Without a body, as for a module that others import, everything is live."""
        self._body = body or []
        self._after: dict[tuple[int, int], Names] = {}
        self._between_turns: dict[tuple[int, int], Names] = {}
        self._before_turn: dict[tuple[int, int], Names] = {}
        inner = [node for node in own_nodes(self._body) if isinstance(node, _LAZY)]
        self._captured = _reads(inner)
        self._is_known = body is not None and _SEE_EVERYTHING.isdisjoint(_reads(self._body))
        self._block(self._body, frozenset(at_end), _Exits())

    def after(self, statement: ast.AST) -> Names | None:
        """None stands for all."""
        return self._found(self._after, statement)

    def between_turns(self, loop: ast.AST) -> Names | None:
        """What a further turn may read, or the code after the loop."""
        return self._found(self._between_turns, loop)

    def before_turn(self, loop: ast.AST) -> Names | None:
        """What matters at the start of a turn that is sure to run."""
        return self._found(self._before_turn, loop)

    def _found(self, table: dict[tuple[int, int], Names], node: ast.AST) -> Names | None:
        names = table.get(_place(node)) if self._is_known else None
        return None if names is None else names | self._captured

    def _block(self, body: Sequence[ast.stmt], live: Names, exits: _Exits) -> Names:
        for statement in reversed(body):
            live |= exits.on_error
            if hasattr(statement, "body"):
                self._after[_place(statement)] = live
            live = self._before(statement, live, exits)
        return live | exits.on_error

    def _before(self, node: ast.stmt, live: Names, exits: _Exits) -> Names:
        if isinstance(node, ast.If):
            arms = self._block(node.body, live, exits) | self._block(node.orelse, live, exits)
            return arms | _reads([node.test])
        if isinstance(node, (ast.For, ast.While)):
            return self._loop(node, live, exits)
        if isinstance(node, (ast.Try, ast.With, ast.Match)):
            # Any statement within may be the last to run, and any part may follow it.
            live |= _reads([node])
            if not isinstance(node, ast.Match):
                live |= exits.on_break | exits.on_continue
            for part in (node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())):
                for field in _BLOCKS:
                    self._block(getattr(part, field, ()), live, exits._replace(on_error=live))
            return live | exits.on_break | exits.on_continue
        if isinstance(node, (ast.Break, ast.Continue)):
            return exits.on_break if isinstance(node, ast.Break) else exits.on_continue
        if isinstance(node, (ast.Return, ast.Raise)):
            return _reads([node])
        if isinstance(node, ast.Assign):
            live = live.difference(target_names(node.targets))
        return live | _reads([node])

    def _loop(self, node: ast.For | ast.While, live: Names, exits: _Exits) -> Names:
        head = self._block(node.orelse, live, exits)
        head |= _reads([node.target if isinstance(node, ast.For) else node.test])
        bound = target_names([node.target]) if isinstance(node, ast.For) else ()
        while True:
            body = self._block(node.body, head, exits._replace(on_break=live, on_continue=head))
            if (wider := head | body.difference(bound)) == head:
                break
            head = wider
        self._between_turns[_place(node)] = head | live
        self._before_turn[_place(node)] = body.difference(bound) if isinstance(node, ast.For) else head
        return head | _reads([node.iter]) if isinstance(node, ast.For) else head

    def is_only_extended(self, name: str, loop: ast.AST) -> bool:
        """Whether it got a new list or tuple, which until the loop ends only grows and shows its last."""
        if not self._is_known or name in self._captured:
            return False
        for statement in _back_from(loop, self._body):
            if _is_new_sequence(statement, name):
                return True
            harmless = {id(part) for node in ast.walk(statement) for part in _harmless_uses(node)}
            uses = (node for node in ast.walk(statement) if type(node) is ast.Name and node.id == name)
            if any(id(use) not in harmless for use in uses):
                return False
        return False


def shows_last_item(name: str, loop: ast.AST) -> bool:
    subjects = (node.value for node in ast.walk(loop) if type(node) is ast.Subscript)
    return any(type(subject) is ast.Name and subject.id == name for subject in subjects)


def _place(node: ast.AST) -> tuple[int, int]:
    return getattr(node, "lineno", 0), getattr(node, "col_offset", 0)


def _reads(nodes: Iterable[ast.AST]) -> Names:
    names = set()
    for node in (inner for outer in nodes for inner in ast.walk(outer)):
        if type(node) is ast.Name and type(node.ctx) is not ast.Store:
            names.add(node.id)
        elif type(node) is ast.AugAssign and type(node.target) is ast.Name:
            names.add(node.target.id)
    return frozenset(names)


def _back_from(loop: ast.AST, body: Sequence[ast.stmt]) -> Iterator[ast.stmt]:
    """The loop, and then the statements that surely or maybe ran before it, the latest first."""
    earlier = [statement for statement in body if _place(statement) <= _place(loop)]
    if earlier and _place(earlier[-1]) != _place(loop):
        holder = earlier.pop()
        blocks = [block for field in _BLOCKS if (block := getattr(holder, field, None))]
        inner = [block for block in blocks if _place(block[0]) <= _place(loop)]
        if inner and _place(loop) <= (inner[-1][-1].end_lineno or 0, inner[-1][-1].end_col_offset or 0):
            yield from _back_from(loop, inner[-1])
        yield holder
    yield from reversed(earlier)


def _is_new_sequence(statement: ast.stmt, name: str) -> bool:
    target: ast.expr
    if isinstance(statement, ast.AnnAssign):
        target, value = statement.target, statement.value
    elif isinstance(statement, ast.Assign) and len(statement.targets) == 1:
        target, value = statement.targets[0], statement.value
    else:
        return False
    pairs: Iterable[tuple[ast.expr, ast.expr | None]] = [(target, value)]
    if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
        pairs = zip(target.elts, value.elts)
    return any(
        type(left) is ast.Name and left.id == name and isinstance(right, (ast.List, ast.Tuple, ast.ListComp))
        for left, right in pairs
    )


def _harmless_uses(node: ast.AST) -> list[ast.AST]:
    match node:
        case ast.Call(func=ast.Attribute(value=subject, attr="append" | "extend")):
            return [subject]
        case ast.AugAssign(target=subject, op=ast.Add()):
            return [subject]
        case ast.Assign([ast.Name(new) as target], ast.BinOp(ast.Name(old) as subject, ast.Add())) if (
            new == old
        ):
            return [target, subject]
        case ast.Subscript(subject, ast.UnaryOp(ast.USub(), ast.Constant(1)), ast.Load()):
            return [subject]
    return []
