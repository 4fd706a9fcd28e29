"""Holding a run to annotations. An argument's is a requirement on the caller; a result's is a promise."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from shapecli import codes
from shapecli.findings import Finding, Label, Sizes
from shapecli.lang import Interpreter, Iterator, Value
from shapecli.lang.compiler.scopes import own_statements
from shapecli.lang.errors import python_error, unsupported
from shapecli.lang.frames import RETURN_NONE, Evaluate, Frame, Unit
from shapecli.ops.annotations.claims import Bindings, Claim, Matcher
from shapecli.ops.annotations.formulas import FormulaReader
from shapecli.ops.paths.ledger import Ledger
from shapecli.source import Span
from shapecli.static.annotations import Annotation, Array, Container, arrays_in, read_annotation
from shapecli.static.axes import axes_of, dtypes_of
from shapecli.static.names import Names, PythonFile
from shapecli.symbolic import Cond, ShapeEnv, SymBool, both, holds, negate
from shapecli.symbolic.choices import Imprecise
from shapecli.symbolic.solver.search import find_sizes

_STATE = "@annotations"  # a variable of the frame, so that it is undone with an arm
_STEPS_PER_VALUE = 300
_LARGE = 2**20


class _Call(NamedTuple):
    """What the annotations of one running call share."""

    bindings: Bindings
    arguments: Mapping[str, Value]
    is_whole: bool = True  # nothing was left out that may have bound a name


class AnnotationChecker:
    """Implements `lang.host.Annotations`."""

    def __init__(self, it: Interpreter, env: ShapeEnv, ledger: Ledger) -> None:
        self._it = it
        self._env = env
        self._ledger = ledger
        self._names = Names(it.files, it.paths)
        self._annotations: dict[ast.expr, Annotation | None] = {}
        self._entered: dict[ast.FunctionDef, Unit] = {}

    def has_entered(self, path: str, line: int) -> bool:
        """Whether the function that is defined there has been called."""
        real = self._it.files.real_path
        units = (unit for node, unit in self._entered.items() if node.lineno == line)
        return any(real(unit.snippet.source.path) == real(path) for unit in units)

    def _read(self, frame: Frame, node: ast.expr | None) -> Annotation | None:
        """None if it says nothing of shapes."""
        if node is not None and node not in self._annotations:
            read = read_annotation(self._names, _file_of(frame.function.code.unit), node)
            self._annotations[node] = read if any(arrays_in(read)) else None
        return self._annotations[node] if node else None

    def call(self, frame: Frame, node: ast.FunctionDef, body: Evaluate) -> Value:
        function, parameters = frame.function, node.args
        self._entered[node] = function.code.unit
        frame[_STATE] = _Call({}, dict(frame))
        for parameter in (
            *parameters.posonlyargs,
            *parameters.args,
            parameters.vararg,
            *parameters.kwonlyargs,
            parameters.kwarg,
        ):
            annotation = parameter and self._read(frame, parameter.annotation)
            if parameter and parameter.annotation and annotation:
                value = frame[parameter.arg]
                if parameter in (parameters.vararg, parameters.kwarg):
                    annotation = Container(
                        "repeated" if parameter is parameters.vararg else "dict", (annotation,)
                    )
                if value is not None or function.defaults.get(parameter.arg, True) is not None:
                    self._require(frame, parameter.annotation, annotation, value, f"`{parameter.arg}`")
        result = body(frame)
        annotation = self._read(frame, node.returns)
        if node.returns and annotation and type(result) is not Iterator:
            value, place = None if result is RETURN_NONE else result, _running_return(frame, node)
            subject = f"the result of `{function.name}`"
            self._promise(frame, node.returns, place, annotation, value, subject, binds=False)
        return result

    def assign(self, frame: Frame, node: ast.AnnAssign, value: Value, *, binds: bool) -> None:
        if annotation := self._read(frame, node.annotation):
            subject = f"`{frame.function.code.unit.text(node.target)}`"
            self._promise(frame, node.annotation, node.value, annotation, value, subject, binds=binds)

    def fits(self, value: Value, kind: str, axes: str) -> Cond:
        """`isinstance` with an annotation, which shares the names of the call that it stands in."""
        frame = self._it.frame
        while frame.function.code.internal and frame.back is not None:
            frame = frame.back
        dtypes = dtypes_of(kind)
        if dtypes is None:
            raise unsupported(f"`isinstance` with the dtype `{kind}`")
        try:
            array = Array(kind, dtypes, axes_of(axes), is_tensor=True)
        except ValueError as error:
            raise python_error("ValueError", str(error)) from None
        matcher = self._match(frame, self._it.where(), array, value, "the value", binds=False)
        fits = both(*[claim.condition for claim in matcher.claims])
        if self._env.decide(fits) and isinstance(call := frame.get(_STATE), _Call):
            frame[_STATE] = call._replace(bindings=matcher.bindings)
        return fits

    def _match(
        self, frame: Frame, span: Span, annotation: Annotation, value: Value, subject: str, *, binds: bool
    ) -> Matcher:
        self._it.tick(_STEPS_PER_VALUE * (1 + len(value) if isinstance(value, list | tuple | dict) else 1))
        call = frame.get(_STATE)
        call = call if isinstance(call, _Call) else _Call({}, {})
        matcher = Matcher(self._env, call.bindings, FormulaReader(self._it, call.arguments, span))
        matcher.match(annotation, value, subject)
        for reason in matcher.left_out:
            self._it.unchecked("unread-annotation", f"this annotation is taken to hold: {reason}", span)
        is_whole = (
            call.is_whole and not matcher.left_out and all(c.condition is not False for c in matcher.claims)
        )
        if not call.is_whole:
            matcher.claims = [claim for claim in matcher.claims if claim.annotation]
        if binds:
            frame[_STATE] = _Call(matcher.bindings, call.arguments, is_whole)
        return matcher

    def _require(
        self, frame: Frame, node: ast.expr, annotation: Annotation, value: Value, subject: str
    ) -> None:
        it, span = self._it, frame.function.code.unit.span(node)
        claims = self._match(frame, span, annotation, value, subject, binds=True).claims
        it.frame = frame if frame.back is None else frame.back  # a guard or a breach is the caller's
        try:
            if claim := next((c for c in claims if not self._env.require(c.condition)), None):
                it.report(_breach(claim, span, it.where()))
        finally:
            it.frame = frame

    def _promise(
        self,
        frame: Frame,
        node: ast.expr,
        place: ast.expr | ast.stmt | None,
        annotation: Annotation,
        value: Value,
        subject: str,
        *,
        binds: bool,
    ) -> None:
        unit, env, frame.at = frame.function.code.unit, self._env, node
        span = unit.span(node)
        for claim in self._match(frame, span, annotation, value, subject, binds=binds).claims:
            condition = claim.condition
            if env.decide(condition) or (self._may_require(condition) and env.require(condition)):
                continue
            if env.has_unbacked(condition) and self._ledger.has_forgotten and not self._ledger.is_exact:
                raise Imprecise
            return self._it.report(self._explained(_breach(claim, span, unit.span(place or node)), condition))

    def _may_require(self, condition: Cond) -> bool:
        """A promise may leave out sizes that are too small, as for `x[:, :4]`, or that `guards` does."""
        env = self._env
        if not isinstance(condition, SymBool) or env.has_unbacked(condition):
            return False
        if self._ledger.allowed and env.proves(self._ledger.allowed, condition):
            return True
        names = sorted(condition.symbols)
        orders = (list(enumerate(order, 1)) for order in (names, names[::-1]))
        points = ({name: n * n * _LARGE + odd for n, name in order} for order in orders for odd in (0, 1, 3))
        return all(holds(condition, point) for point in points)

    def _explained(self, finding: Finding, condition: Cond) -> Finding:
        env = self._env
        if not isinstance(condition, SymBool) or env.decide(condition) is False:
            return finding
        if env.has_unbacked(condition):
            note, fix = (
                "that depends on the data",
                "give the axis another name, or `assert` what the data ensures",
            )
            return finding._replace(notes=(*finding.notes, note), fix=fix)
        guards = [record.condition for record in env.records if not env.has_unbacked(record.condition)]
        sizes = find_sizes(env.declared, [negate(condition), *guards]) or {}
        failing = Sizes({name: size for name, size in sizes.items() if name in condition.symbols})
        note = f"they agree only where {env.show(condition)}" + f", and not at {failing}" * bool(failing)
        return finding._replace(notes=(*finding.notes, note))


@lru_cache(maxsize=128)  # each annotated function takes a run, and runs share their compiled units
def _file_of(unit: Unit) -> PythonFile:
    return PythonFile(unit.snippet)


def _breach(claim: Claim, span: Span, culprit: Span) -> Finding:
    if not claim.annotation:
        return Finding(
            codes.CONTRACT, f"the annotation of {claim.subject} is not valid: {claim.denial}", span
        )
    message = f"{claim.subject} is {claim.shown}, but its annotation says {claim.annotation}"
    labels = (Label(span, "annotated here"),) if culprit != span else ()
    return Finding(codes.CONTRACT, message, culprit, (claim.denial,) if claim.denial else (), labels=labels)


def _running_return(frame: Frame, node: ast.FunctionDef) -> ast.expr | None:
    """The value of the `return` that has just run, where that can be told."""
    returns = [statement for statement in own_statements(node.body) if isinstance(statement, ast.Return)]
    if returns != node.body[-1:]:
        returns = [statement for statement in returns if frame.at in set(ast.walk(statement))]
    return returns[0].value if returns else None
