"""A small host with symbolic integers, and ways to run a snippet in the interpreter and in CPython."""

from __future__ import annotations

import os
import textwrap
import warnings
from types import SimpleNamespace
from typing import Any, NamedTuple

from shapecli import codes
from shapecli.files import Files
from shapecli.findings import Failure, Finding
from shapecli.lang import Interpreter, Native
from shapecli.lang.doubts import unmarked
from shapecli.source import Snippet, Source

LIBRARY = os.path.join(os.path.dirname(__file__), "..", "..", "opdefs", "lib")


class Term:
    """A symbolic integer or condition that remembers how it was made, and its value at the hints."""

    def __init__(self, text: str, hint: Any) -> None:
        self.text = text
        self.hint = hint

    def __repr__(self) -> str:
        return self.text

    def __bool__(self) -> bool:
        raise AssertionError("the interpreter must ask the host for the truth of a foreign value")


class Check:
    """A function of the host's that requires its first argument."""

    def __repr__(self) -> str:
        return "check"


def _hint(value: Any) -> Any:
    return value.hint if isinstance(value, Term) else value


class RecordingHost:
    """Builds terms, and records each question that forces one to a value."""

    def __init__(self) -> None:
        self.decided: list[str] = []
        self.required: list[str] = []

    def surroundings(self):
        return SimpleNamespace(run=lambda work: work())

    def truth(self, value):
        self.decided.append(value.text)
        return bool(value.hint)

    condition = truth

    def index(self, value):
        self.decided.append(f"{value} == {value.hint}")
        return int(value.hint)

    def unary(self, operator, operand):
        hint = not operand.hint if self.is_condition(operand) else -operand.hint
        return Term(f"{operator}{operand}", hint)

    def binary(self, operator, left, right):
        if not all(isinstance(side, Term | int) for side in (left, right)):
            return NotImplemented
        operator = operator if operator in ("==", "!=", "<=", ">=") else operator.removesuffix("=")
        if operator in ("**", "<<", ">>", "@", "/") or len(f"{left}{right}") > 500:
            return NotImplemented
        if operator in ("//", "%") and not _hint(right):
            raise Failure(codes.INVALID_ARGUMENT, "division by zero")
        return Term(f"({left} {operator} {right})", eval(f"({_hint(left)}) {operator} ({_hint(right)})"))

    def builtin(self, name, args):
        if name in ("min", "max") and all(isinstance(arg, Term | int) for arg in args):
            return Term(f"{name}({args[0]}, {args[1]})", (min if name == "min" else max)(map(_hint, args)))
        return {"int": args[0], "type": int, "format": 0}.get(name, NotImplemented)

    def is_instance(self, value, kind):
        return isinstance(value, Term) and isinstance(kind, type) and isinstance(value.hint, kind)

    def is_callable(self, value):
        return False

    def has_attribute(self, value, name):
        return False

    def describe(self, value):
        return repr(value)

    def is_condition(self, value):
        return isinstance(value, Term) and isinstance(value.hint, bool)

    def require(self, condition, message, code):
        if not _hint(condition):
            raise Failure(code, message())
        self.required.append(condition.text)

    def module(self, name):
        return None

    def see_print(self):
        pass

    def see_truth(self, condition):
        pass

    def takes_condition(self, callee):
        return isinstance(callee, Check)

    def call(self, callee, args, kwargs):
        if not isinstance(callee, Check):
            return NotImplemented
        self.required.append(repr(args[0]))
        return None

    def is_mutator(self, name):
        return False

    has_effect = is_mutable = is_harmless = is_mutator

    def likely_base(self, defines):
        return "Layer" if defines("forward") else "object"

    def _decline(self, *args):
        return NotImplemented

    attribute = set_attribute = subscript = set_subscript = iterate = _decline


class Run(NamedTuple):
    names: dict[str, Any]
    findings: list[Finding]
    host: RecordingHost
    interpreter: Interpreter
    shown: list[str]

    @property
    def finding(self) -> Finding:
        assert len(self.findings) == 1, self.findings
        return self.findings[0]


def snippet(text: str, path: str = "body.py") -> Snippet:
    return Snippet(Source(path, text), text)


def new_interpreter(paths: Any = (), stubs: dict[str, str] | None = None) -> Interpreter:
    snippets = {name: snippet(text, "stub") for name, text in (stubs or {}).items()}
    return Interpreter(RecordingHost(), files=Files(), paths=paths, stubs=snippets, library=LIBRARY)


def run(
    text: str, *, paths: Any = (), stubs: Any = None, steps: int | None = None, dedent: bool = True
) -> Run:
    """Interprets a body in which `a` and `b` are symbolic, with hints 6 and 4, and `show` records values.

    `check` is a function of the host's that takes a condition.
    """
    interpreter, shown = new_interpreter(paths, stubs), []
    interpreter.steps_left = steps or interpreter.steps_left
    show = Native(
        lambda *values: shown.append(unmarked(" ".join(map(interpreter.represent, values)))), "show"
    )
    names = {"a": Term("a", 6), "b": Term("b", 4), "show": show, "check": Check()}
    interpreter.run_body(snippet(textwrap.dedent(text) if dedent else text), names)
    return Run(names, interpreter.findings, interpreter.host, interpreter, shown)


def shown_by_python(text: str) -> list[str]:
    """What CPython shows for a snippet, which is always one of the tests' own."""
    shown: list[str] = []
    names = {"show": lambda *values: shown.append(" ".join(map(repr, values))), "__name__": __name__}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        exec(compile(textwrap.dedent(text), "snippet", "exec", dont_inherit=True), names)
    return shown


def assert_same_as_python(text: str) -> None:
    expected = shown_by_python(text)
    result = run(text)
    assert not result.findings, [(str(f.span), f.message) for f in result.findings]
    assert expected, "the snippet shows nothing"
    assert result.shown == expected


def cases(name: str) -> dict[str, str]:
    """The snippets of a file in `snippets/`, each under a `## title` line."""
    with open(os.path.join(os.path.dirname(__file__), "snippets", name), encoding="utf-8") as file:
        parts = ("\n" + file.read()).split("\n## ")[1:]
    return dict(part.split("\n", 1) for part in parts)
