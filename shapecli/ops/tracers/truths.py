"""Where Python takes the truth of a condition that the interpreter keeps symbolic: `assert`, `not`, `and`."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from shapecli import codes
from shapecli.findings import Finding
from shapecli.lang.compiler.statements.assertions import Watched
from shapecli.lang.harmless import ends_by_raising
from shapecli.ops.definitions.targets import EXPORT
from shapecli.ops.tracers.stops import stop
from shapecli.ops.unbacked.rewrites import term, text_at
from shapecli.source import Span
from shapecli.symbolic import Cond
from shapecli.tensor import DType
from shapecli.tensor.dtypes import BOOL

if TYPE_CHECKING:
    from shapecli.ops.host.primitives import RuleContext

_STOPS = (codes.DATA_DEPENDENT, codes.UNTRACEABLE)
_SAME_SIZES = "torch.fx.experimental.symbolic_shapes.sym_eq"


class Truths:
    def __init__(self, run: RuleContext, target: str) -> None:
        self._run = run
        self._it = run.interpreter
        self._target = target
        self._taken: dict[Span, Finding] = {}
        self._of_tensors: dict[Span, DType] = {}  # where the truth of a tensor was taken

    def see_tensor(self, dtype: DType) -> None:
        self._of_tensors[self._it.where()] = dtype

    def see(self, condition: Cond) -> None:
        """It waits for `finish`, since a branch or an `assert` around it has more to say."""
        (unit, node), span = self._it.position(), self._it.where()
        if not self._is_open(condition):
            return
        if isinstance(node, ast.If):
            span, found = unit.span(node.test), self._finding("this `if`", condition, self._instead_of(node))
        elif isinstance(node, ast.expr):
            new = self._symbolic(node)
            fix = f"write `{new}` for `{text_at(span)}`" if new else "join the parts with `&` or `|`"
            found = self._finding("this test", condition, fix)
        else:
            return
        self._taken[span] = self._it.locate(found._replace(span=span))

    def _instead_of(self, complaint: ast.If) -> str:
        test = complaint.test
        if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            opposite = self._symbolic(test.operand, test)
        else:
            opposite = (new := self._symbolic(test)) and f"torch.sym_not({new})"
        if opposite and ends_by_raising(complaint.body):
            return f"replace this `if` with `torch._check({opposite})`"
        return "put this statement under `if not torch.compiler.is_compiling():`"

    def of_assertion(self, condition: Cond) -> Finding | None:
        statement, span = self._it.position()[1], self._it.where()
        if not isinstance(statement, ast.Assert) or not self._is_open(condition):
            return None
        if self._becomes_a_check(statement) and not any(_overlap(span, other) for other in self._taken):
            return None
        new = self._symbolic(statement.test, statement)
        fix = f"write `torch._check({new})` for `{span.text}`" if new else "use a `torch._check` of each part"
        return self._finding("this `assert`", condition, fix)

    def finish(self) -> None:
        stops = [found.span for found in self._it.findings if found.code in _STOPS and found.span]
        for span in sorted(self._taken, key=lambda at: (at.line, at.column, -at.end_line, -at.end_column)):
            if not any(_overlap(span, other) for other in stops):
                self._it.report(self._taken[span])
                stops.append(span)

    def _is_open(self, condition: Cond) -> bool:
        return self._run.fates.is_data(condition) and self._run.env.decide(condition) is None

    def _finding(self, subject: str, condition: Cond, fix: str) -> Finding:
        reason = f"Python asks whether `{self._run.env.show(condition)}`, which depends on the data"
        return stop(self._run, subject, reason, fix, [condition])

    def _becomes_a_check(self, statement: ast.Assert) -> bool:
        """The tracers know an `assert` by its bytecode, and export only one without a message or a tensor."""
        last = statement.test
        while isinstance(last, ast.BoolOp):
            last = last.values[-1]
        if self._target != EXPORT:
            parts = ast.walk(statement.msg) if statement.msg else []
            return all(isinstance(part, ast.Constant | ast.JoinedStr) for part in parts)
        return not (statement.msg or _compares_sequences(last) or self._reads_a_tensor(last, statement))

    def _reads_a_tensor(self, *nodes: ast.stmt | ast.expr) -> bool:
        return any(self._it.position()[0].span(node) in self._of_tensors for node in nodes)

    def _symbolic(self, node: ast.expr, asker: ast.stmt | ast.expr | None = None) -> str | None:
        """The test with operators that leave it undecided. `asker` is what takes its truth."""
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                inner = self._symbolic(operand, node)
                return inner and f"torch.sym_not({inner})"
            case ast.BoolOp(operator, operands):
                return self._joined(operator, operands)
            case ast.Compare(left, operators, rights) if len(operators) > 1:
                links = zip([left, *rights], operators, rights)
                texts = [f"({_text(ast.Compare(a, [op], [b]))})" for a, op, b in links]
                return f"({' & '.join(texts)}).item()" if self._reads_a_tensor(node) else " & ".join(texts)
            case ast.Compare(left, [operator], [right]) if self._target == EXPORT and _compares_sequences(
                node
            ):
                return f"{_SAME_SIZES}({_text(left)}, {_text(right)})" if type(operator) is ast.Eq else None
            case ast.Call(ast.Name("bool"), [operand]):
                return self._symbolic(operand, node)
            case ast.Call(ast.Name("all" | "any")):
                return None
        dtype = self._of_tensors.get(self._it.position()[0].span(asker or node))
        return f"{term(_plain(node))}.item(){' != 0' * (dtype is not BOOL)}" if dtype else _text(node)

    def _joined(self, operator: ast.boolop, operands: list[ast.expr]) -> str | None:
        word, sign = (" and ", " & ") if isinstance(operator, ast.And) else (" or ", " | ")
        guards: list[str] = []  # what follows `mask is None or` must still be skipped
        while len(operands) > 1 and _tests_identity(operands[0]):
            guards, operands = [*guards, _text(operands[0])], operands[1:]
        parts = [self._symbolic(operand) for operand in operands]
        return word.join([*guards, sign.join(f"({part})" for part in parts)]) if all(parts) else None


def _plain(node: ast.expr) -> ast.expr:
    """Without the wrappers with which an `assert` keeps the operands of a comparison."""
    if isinstance(node, ast.Compare):
        return ast.Compare(_plain(node.left), node.ops, list(map(_plain, node.comparators)))
    return node.value if isinstance(node, Watched) else node


def _text(node: ast.expr) -> str:
    return ast.unparse(_plain(node))


def _tests_identity(node: ast.expr) -> bool:
    return isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Is | ast.IsNot)


def _compares_sequences(node: ast.expr) -> bool:
    def is_sequence(operand: ast.expr) -> bool:
        match operand:
            case ast.Subscript(_, key):
                return isinstance(key, ast.Slice) and is_sequence(operand.value)
            case ast.Attribute(_, "shape") | ast.Call(ast.Attribute(_, "size"), [], []):
                return True
        return isinstance(operand, ast.Tuple | ast.List)

    node = _plain(node)
    return isinstance(node, ast.Compare) and any(map(is_sequence, [node.left, *node.comparators]))


def _overlap(a: Span, b: Span) -> bool:
    return a.source.path == b.source.path and a.line <= b.end_line and b.line <= a.end_line
