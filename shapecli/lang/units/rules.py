"""Op rules and their helpers: code whose globals the host looks up by name."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from shapecli import codes
from shapecli.findings import Failure
from shapecli.lang.builtin.tables import builtin_named
from shapecli.lang.compiler.dispatch import statement
from shapecli.lang.compiler.scopes import bound_names
from shapecli.lang.compiler.statements.functions import set_body, set_parameters
from shapecli.lang.compiler.table import module_scope
from shapecli.lang.frames import Code, Evaluate, Unit, new_frame
from shapecli.lang.parsing import parse
from shapecli.lang.values import MISSING, Function, Value
from shapecli.source import Snippet

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

Lookup = Callable[[str], Value]


class RuleGlobals(dict[str, Value]):
    """Asks the host for each name once, and falls back on the builtins."""

    __slots__ = ("lookup",)
    lookup: Lookup

    def __missing__(self, name: str) -> Value:
        try:
            value = self.lookup(name)
        except KeyError:
            if (value := builtin_named(name)) is MISSING:
                raise
        self[name] = value
        return value


def _globals(it: Interpreter, lookup: Lookup) -> RuleGlobals:
    if lookup not in it.rule_globals:
        it.rule_globals[lookup] = RuleGlobals()
        it.rule_globals[lookup].lookup = lookup
    return it.rule_globals[lookup]


def define_rule(
    it: Interpreter, name: str, parameters: Sequence[str], body: Snippet, lookup: Lookup
) -> Function:
    return Function(_rule_code(name, tuple(parameters), body), _globals(it, lookup), None, {})


@lru_cache(maxsize=8192)
def _rule_code(name: str, parameters: tuple[str, ...], body: Snippet) -> Code:
    code, nodes = Code(name, Unit(body, "rule")), parse(body)
    set_parameters(code, parameters)
    set_body(code, module_scope(code.unit), lambda: nodes)
    return code


def define_helper(it: Interpreter, snippet: Snippet, lookup: Lookup) -> Value:
    """The value that a snippet of one definition or assignment binds."""
    code, name, run = _helper_code(snippet)
    frame = new_frame(it, code, _globals(it, lookup))
    it.resume(frame, lambda: run(frame))
    return frame[name]


@lru_cache(maxsize=8192)
def _helper_code(snippet: Snippet) -> tuple[Code, str, Evaluate]:
    nodes, unit = parse(snippet), Unit(snippet, "rule")
    names = bound_names(nodes[0]) if len(nodes) == 1 and not isinstance(nodes[0], ast.Delete) else []
    if len(names) != 1:
        raise Failure(codes.INVALID_PROGRAM, "a helper must define exactly one name", unit.span(None))
    # The name is bound in a frame of its own, so that an overridden helper does not hide its successor.
    scope = module_scope(unit).inner("function")
    scope.renames = {names[0]: names[0]}
    return Code("<helper>", unit), names[0], statement(nodes[0], scope)
