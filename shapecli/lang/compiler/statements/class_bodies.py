"""The `class` statement."""

from __future__ import annotations

import ast

from shapecli.lang.compiler.dispatch import expression, sequence
from shapecli.lang.compiler.expressions.basics import items
from shapecli.lang.compiler.scopes import Scope
from shapecli.lang.compiler.statements.functions import decorated
from shapecli.lang.compiler.top_level import tolerant
from shapecli.lang.frames import Code, Evaluate, Frame, new_frame
from shapecli.lang.runtime.classes import define_class
from shapecli.lang.runtime.protocols import keyword_name, mapping_items
from shapecli.lang.values import Builtin, Value


def compile_class(node: ast.ClassDef, scope: Scope) -> Evaluate:
    is_top_level = scope.unit.role in ("module", "dependency") and scope.kind == "module"
    return decorated(node, lambda within: _maker(node, within, is_top_level), scope)


def _maker(node: ast.ClassDef, scope: Scope, is_top_level: bool) -> Evaluate:
    bases_of = items(node.bases, scope)
    keywords = [(keyword.arg, expression(keyword.value, scope)) for keyword in node.keywords]
    inner = scope.inner("class")
    inner.class_name, inner.prefix = node.name, f"{scope.prefix}{node.name}."
    inner.declare((), node.body)
    if is_top_level:
        steps = [tolerant(statement, inner) for statement in node.body]
    else:
        steps = [sequence(node.body, inner)]
    code = Code(node.name, scope.unit, node)
    documentation = ast.get_docstring(node, clean=False)
    scope.cost += inner.cost + 50

    def run_body(body: Frame) -> None:
        for step in steps:
            step(body)

    def make(frame: Frame) -> Value:
        it, bases = frame.interpreter, bases_of(frame)
        options: dict[str, Value] = {}
        if type(bases) is not list:
            bases = [bases]
        for name, evaluate in keywords:
            pairs = [(name, evaluate(frame))] if name else mapping_items(it, evaluate(frame))
            options.update({keyword_name(key): value for key, value in pairs})
        frame.at = node
        body = new_frame(it, code, frame.function.globals, frame, node)
        module = frame.function.globals.get("__name__")
        body.update(__module__=module, __qualname__=inner.prefix[:-1], __doc__=documentation)
        it.resume(body, lambda: run_body(body))
        namespace = {inner.mangle(name): value for name, value in body.items() if "@" not in name}
        namespace["__classcell__"] = Builtin(lambda it, cls: body.update(__class__=cls), "__classcell__")
        cls = define_class(it, node.name, bases, namespace, options)
        body.setdefault("__class__", cls)
        return cls

    return make
