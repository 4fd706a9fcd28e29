"""Edits of the source that may mend an error. `program/repairs.py` tries them, so they may be guesses."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from shapecli.autograd.graph import Site
from shapecli.findings import Repair
from shapecli.lang import parse
from shapecli.lang.units.templates import Line
from shapecli.source import Snippet, Span

_Syntax = ast.expr | ast.stmt | ast.keyword
_NEEDS_NO_BRACKETS = (ast.Name, ast.Attribute, ast.Subscript, ast.Call)
_MODULES = frozenset(("torch", "F", "nn", "np", "numpy", "aten", "copy", "self"))
_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Mod: "%", ast.Pow: "**"}
_ACTIVATION = re.compile(r"(ReLU6?|[ESC]ELU|ELU|SiLU|Mish|Hard\w+|Dropout\w*)$")
_LONGEST_SHOWN = 70


class _Code:
    """The syntax at a call, if that lies in code which the user can edit."""

    def __init__(self, snippet: Snippet, span: Span) -> None:
        self.snippet = snippet
        self.nodes = [node for top in parse(snippet) for node in ast.walk(top) if isinstance(node, _Syntax)]
        around = [
            n for n in self.nodes if n.lineno <= span.line - snippet.first_line + 1 <= (n.end_lineno or 0)
        ]
        holding = [n for n in around if self.span(n)[1:3] <= span[1:3] and span[3:] <= self.span(n)[3:]]
        self.node = holding[-1]
        self.statement = [node for node in holding if isinstance(node, ast.stmt)][-1]

    def span(self, node: _Syntax) -> Span:
        return self.snippet.span(node.lineno, node.col_offset, node.end_lineno or 0, node.end_col_offset or 0)

    def text(self, node: _Syntax) -> str:
        source, line, column, end_line, end_column = self.span(node)
        before = "".join(source.line(number) + "\n" for number in range(line, end_line))
        return (before + source.line(end_line)[: end_column - 1])[column - 1 :]

    def term(self, node: ast.expr) -> str:
        return self.text(node) if isinstance(node, _NEEDS_NO_BRACKETS) else f"({self.text(node)})"

    def place(self, node: _Syntax) -> str:
        span = self.span(node)
        return f"{span.source.path}:{span.line}" if span.source.path.endswith(".py") else f"line {span.line}"

    def replace(self, node: _Syntax, new: str) -> Repair:
        old, shown = (_clipped(text) for text in (self.text(node), new))
        return Repair(f"write `{shown}` for `{old}` at {self.place(node)}", ((self.span(node), new),))

    def before(self, statement: ast.stmt, line: str, indent: str = "") -> tuple[Span, str]:
        """The edit that puts a line before a statement."""
        start = self.span(statement)
        edit = f"{line}\n{' ' * (start.column - 1)}{indent}"
        return start._replace(end_line=start.line, end_column=start.column), edit


def _clipped(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:30]} ... {text[-35:]}"


def _code_at(site: Site | None) -> Iterator[_Code]:
    """One, or none."""
    if site is not None:
        unit, node = site.position
        snippet = (unit.body if isinstance(unit, Line) else unit).snippet
        if node is not None and unit.role in ("program", "module") and snippet.anchor is None:
            yield _Code(snippet, unit.span(node))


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


def _on_a_clone(code: _Code, target: ast.expr) -> Iterator[Repair]:
    while isinstance(target, ast.Subscript):
        target = target.value
    line = f"{code.text(target)} = {code.text(target)}.clone()"
    if isinstance(target, ast.Name | ast.Attribute):
        yield Repair(
            f"put `{line}` before {code.place(code.statement)}", (code.before(code.statement, line),)
        )


def _call_out_of_place(code: _Code, call: ast.Call) -> Iterator[Repair]:
    is_statement = isinstance(code.statement, ast.Expr) and code.statement.value is call
    function, text = call.func, code.text(call)
    switch = next((k for k in call.keywords if k.arg == "inplace"), None)
    if isinstance(function, ast.Attribute) and (switch or re.search(r"[^_]_$", function.attr)):
        is_method = not _is_module(function.value)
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


def _is_module(node: ast.expr) -> bool:
    dotted = ast.unparse(node)
    return dotted in _MODULES or (dotted.startswith(("torch.", "nn.")) and "(" not in dotted)


def _operands(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.Call(function, args, keywords):
            receiver = [function.value] if isinstance(function, ast.Attribute) else []
            found = [*receiver, *args, *(keyword.value for keyword in keywords)]
        case ast.BinOp(left, _, right):
            found = [left, right]
        case ast.AugAssign(value=value) | ast.Assign(value=value):
            found = [value]
        case _:
            found = [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
    found = [item for one in found for item in (one.elts if isinstance(one, ast.List | ast.Tuple) else [one])]
    return [one for one in found if not isinstance(one, ast.Constant | ast.Starred) and not _is_module(one)]


def _each_operand(code: _Code, method: str) -> Iterator[Repair]:
    return (code.replace(one, f"{code.term(one)}.{method}()") for one in _operands(code.node))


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


def _with_keyword(code: _Code, call: ast.Call, name: str, value: bool, remark: str = "") -> Repair:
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


def moved_after(write: Site, backward: Site) -> Iterator[Repair]:
    for code in _code_at(write):
        for later in _code_at(backward):
            moved, last = code.span(code.statement), later.span(later.statement)
            if moved.source is last.source and moved.column == last.column and moved.end_line < last.line:
                end = last._replace(line=last.end_line, column=last.end_column)
                text = code.text(code.statement)
                advice = f"move `{_clipped(text)}` after the backward pass at {later.place(later.statement)}"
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
            inside = [
                n for step in loop.body for n in ast.walk(step) if isinstance(n, ast.Name | ast.Attribute)
            ]
            last = code.span(code.statement)
            end = last._replace(line=last.end_line, column=last.end_column)
            for name in dict.fromkeys(code.text(n) for n in inside if isinstance(n.ctx, ast.Store)):
                for new in (f"{name}.detach()", f"tuple(part.detach() for part in {name})"):
                    advice = f"put `{name} = {new}` after {code.place(code.statement)}"
                    yield Repair(advice, ((end, f"\n{' ' * (last.column - 1)}{name} = {new}"),))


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
