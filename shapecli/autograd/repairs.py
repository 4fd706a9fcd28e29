"""Edits of the source that may mend an error. `program/repairs.py` tries them, so they may be guesses."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from shapecli.autograd.graph import Site
from shapecli.findings import Repair
from shapecli.ops.excerpts import Excerpt, clipped, excerpt_at, is_namespace, operands_of

_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Mod: "%", ast.Pow: "**"}
_ACTIVATION = re.compile(r"(ReLU6?|[ESC]ELU|ELU|SiLU|Mish|Hard\w+|Dropout\w*)$")


def _code_at(site: Site | None) -> Iterator[Excerpt]:
    return excerpt_at(site.position) if site else iter(())


def _is_true(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and node.value is True


def out_of_place(site: Site) -> Iterator[Repair]:
    for code in _code_at(site):
        if isinstance(code.node, ast.Call):
            yield from _call_out_of_place(code, code.node)
            continue
        match code.statement:
            case ast.AugAssign(ast.Subscript() as target) | ast.Assign([ast.Subscript() as target]):
                yield from _on_a_clone(code, target)
            case ast.AugAssign(target, operator, value) if type(operator) in _OPERATORS:
                name, sign = code.text(target), _OPERATORS[type(operator)]
                is_plain = isinstance(value, ast.Constant) or (sign == "+" and isinstance(value, ast.BinOp))
                operand = code.text(value) if is_plain else code.term(value)
                yield code.replace(code.statement, f"{name} = {name} {sign} {operand}")


def _on_a_clone(code: Excerpt, target: ast.expr) -> Iterator[Repair]:
    while isinstance(target, ast.Subscript):
        target = target.value
    line = f"{code.text(target)} = {code.text(target)}.clone()"
    if isinstance(target, ast.Name | ast.Attribute):
        yield Repair(
            f"put `{line}` before {code.place(code.statement)}", (code.before(code.statement, line),)
        )


def _call_out_of_place(code: Excerpt, call: ast.Call) -> Iterator[Repair]:
    is_statement = isinstance(code.statement, ast.Expr) and code.statement.value is call
    function, text = call.func, code.text(call)
    switch = next((k for k in call.keywords if k.arg == "inplace"), None)
    if isinstance(function, ast.Attribute) and (switch or re.search(r"[^_]_$", function.attr)):
        is_method = not is_namespace(function.value)
        target = function.value if is_method else next(iter(call.args), function)
        if switch:
            plain = text.replace(code.text(switch), "inplace=False")
        else:
            plain = code.text(function)[:-1] + text[len(code.text(function)) :]
        if not is_statement:
            new, old = ("inplace=False", code.text(switch)) if switch else (function.attr[:-1], function.attr)
            yield code.replace(call, plain)._replace(
                advice=f"write `{new}` for `{old}` at {code.place(call)}"
            )
        elif isinstance(target, ast.Name | ast.Attribute) and not code.text(target).endswith(".data"):
            yield code.replace(call, f"{code.text(target)} = {plain}")
        if is_statement:
            yield from _on_a_clone(code, target)
        return
    # A layer that was told to work in place when it was built.
    for node in code.nodes:
        if isinstance(node, ast.Call):
            told = [k.value for k in node.keywords if k.arg == "inplace"]
            told += node.args[-1:] if _ACTIVATION.search(code.text(node.func)) else []
            if flag := next(filter(_is_true, told), None):
                before, _, after = code.text(node).rpartition("True")
                yield code.replace(node, f"{before}False{after}")._replace(
                    edits=((code.span(flag), "False"),)
                )
    yield from _each_operand(code, "clone")


def _each_operand(code: Excerpt, method: str) -> Iterator[Repair]:
    return (code.replace(one, f"{code.term(one)}.{method}()") for one in operands_of(code.node))


def each_operand(site: Site, *methods: str) -> Iterator[Repair]:
    """Calls a method on one operand of the call."""
    return (repair for code in _code_at(site) for method in methods for repair in _each_operand(code, method))


def result_of(site: Site, method: str) -> Iterator[Repair]:
    for code in _code_at(site):
        if isinstance(node := code.node, ast.expr):
            yield code.replace(node, f"{code.term(node)}.{method}()")
            yield code.replace(node, f"[part.{method}() for part in {code.text(node)}]")


def stored_results(maker: Site) -> Iterator[Repair]:
    """Detaches what is stored on an object, for a copy of that object."""
    for code in _code_at(maker):
        stores = [
            n for n in code.nodes if isinstance(n, ast.Assign) and isinstance(n.targets[0], ast.Attribute)
        ]
        for store in sorted(stores, key=lambda node: abs(node.lineno - code.statement.lineno)):
            yield code.replace(store.value, f"{code.term(store.value)}.detach()")


def under_no_grad(site: Site) -> Iterator[Repair]:
    for code in _code_at(site):
        edit = code.before(code.statement, "with torch.no_grad():", "    ")
        yield Repair(f"put {code.place(code.statement)} under `with torch.no_grad():`", (edit,))


def without_out(site: Site) -> Iterator[Repair]:
    for code in _code_at(site):
        if isinstance(call := code.node, ast.Call) and (
            out := next((k for k in call.keywords if k.arg == "out"), None)
        ):
            plain = re.sub(rf",\s*{re.escape(code.text(out))}", "", code.text(call))
            is_name = isinstance(out.value, ast.Name) and isinstance(code.statement, ast.Expr)
            yield code.replace(
                call,
                f"{code.text(out.value)} = {plain}" if is_name else f"{code.term(out.value)}.copy_({plain})",
            )


def _with_keyword(code: Excerpt, call: ast.Call, name: str, value: bool, remark: str = "") -> Repair:
    given = next((keyword for keyword in call.keywords if keyword.arg == name), None)
    opening = code.text(call)[:-1].rstrip(", \n") + ", " * bool(call.args or call.keywords)
    repair = (
        code.replace(given, f"{name}={value}") if given else code.replace(call, f"{opening}{name}={value})")
    )
    return repair._replace(advice=f"pass `{name}={value}` at {code.place(call)}{remark}")


def with_keyword(site: Site, name: str, remark: str = "") -> Iterator[Repair]:
    for code in _code_at(site):
        if isinstance(code.node, ast.Call):
            yield _with_keyword(code, code.node, name, True, remark)


def dense(site: Site) -> Iterator[Repair]:
    """Turns off a request for sparse gradients in that file."""
    for code in _code_at(site):
        for node in code.nodes:
            if (
                isinstance(node, ast.keyword)
                and node.arg in ("sparse", "sparse_grad")
                and _is_true(node.value)
            ):
                yield code.replace(node, f"{node.arg}=False")


def moved_after(write: Site, backward: Site) -> Iterator[Repair]:
    for code in _code_at(write):
        for later in _code_at(backward):
            moved, last = code.span(code.statement), later.span(later.statement)
            if moved.source is last.source and moved.column == last.column and moved.end_line < last.line:
                end = last._replace(line=last.end_line, column=last.end_column)
                text = code.text(code.statement)
                advice = f"move `{clipped(text)}` after the backward pass at {later.place(later.statement)}"
                yield Repair(advice, ((moved, "pass"), (end, f"\n{' ' * (last.column - 1)}{text}")))


def carried_over(backward: Site) -> Iterator[Repair]:
    """Detaches, after each backward pass of a loop, a variable that the next turn reads."""
    for code in _code_at(backward):
        line = code.statement.lineno
        loops = [
            n
            for n in code.nodes
            if isinstance(n, ast.For | ast.While) and n.lineno < line <= (n.end_lineno or 0)
        ]
        for loop in loops[-1:]:
            last, names = code.span(code.statement), _carried(code, loop.body)
            end = last._replace(line=last.end_line, column=last.end_column)
            lines = [f"{name} = {name}.detach()" for name in names]
            if len(names) > 1:
                lines.append(f"{', '.join(names)} = {', '.join(f'{name}.detach()' for name in names)}")
            # These come last, since a loop over a tensor makes a costly trial.
            lines += [f"{name} = tuple(part.detach() for part in {name})" for name in names]
            for new in lines:
                advice = f"put `{new}` after {code.place(code.statement)}"
                yield Repair(advice, ((end, f"\n{' ' * (last.column - 1)}{new}"),))


def _carried(code: Excerpt, body: list[ast.stmt]) -> list[str]:
    """The variables that a turn of a loop may take from the turn before."""
    stored: dict[str, None] = {}
    read: set[str] = set()
    fresh: set[str] = set()
    for step in _in_sequence(body):
        own = [n for n in ast.walk(step) if isinstance(n, ast.Name | ast.Attribute)]
        stored |= dict.fromkeys(code.text(n) for n in own if isinstance(n.ctx, ast.Store))
        loops = [n.target for n in ast.walk(step) if isinstance(n, ast.For | ast.comprehension)]
        fresh |= {n.id for target in loops for n in ast.walk(target) if isinstance(n, ast.Name)} - read
        read |= {code.text(n) for n in own if isinstance(n.ctx, ast.Load) or not isinstance(step, ast.Assign)}
        fresh |= stored.keys() - read
    return [name for name in stored if name not in fresh]


def _in_sequence(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for step in body:
        yield from _in_sequence(step.body) if isinstance(step, ast.With) else [step]


def reconnected(cut: Site | None) -> Iterator[Repair]:
    """Undoes what ended a gradient's way."""
    for code in _code_at(cut):
        match node := code.node:
            case ast.Call(ast.Attribute(value, "detach")) | ast.Attribute(value, "data"):
                yield code.replace(node, code.term(value))
            case ast.Call(ast.Attribute(_, "tensor" | "Tensor" | "as_tensor" | "FloatTensor"), [data, *_]):
                text = code.text(data).replace(".item()", "")
                yield code.replace(node, f"torch.stack({text})")
                yield code.replace(node, text)
            case ast.Call(function) if code.text(function).endswith("grad"):
                yield _with_keyword(code, node, "create_graph", True)
            case ast.Call(function) if "checkpoint" in code.text(function):
                yield _with_keyword(code, node, "use_reentrant", False)
