"""Holding the shapes that we infer for an imported program against those that its file records.

Sizes are compared as numbers, at sizes that the guards admit, because PyTorch's formulas are often
longer than ours: `768 * (s // (s // 2))` is 1536 wherever `s` is even.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from shapecli import codes
from shapecli.importers.graph import model
from shapecli.importers.graph.model import ScalarType, TensorType, Variable
from shapecli.importers.graph.sizes import evaluate, parse_size, symbols_in
from shapecli.importers.graph.syntax import Unreadable, excerpt
from shapecli.importers.samples import admitted_sizes
from shapecli.importers.writer.names import Names
from shapecli.importers.writer.program_text import Imported
from shapecli.importers.writer.python_text import CodeWriter
from shapecli.program import Diagnostic, Options, Place, Report, Value, infer_source
from shapecli.source import Source


class Verdict(NamedTuple):
    agreeing: int  # values that agree with the record
    uncompared: int  # recorded tensors in subgraphs, or with a size that we cannot read
    problem: Diagnostic | None = None  # the first difference, or the first error in the program


def verify(imported: Imported, path: str, opdefs: Sequence[str] = ()) -> Verdict:
    report = infer_source(Source(path, imported.text), Options(opdefs=opdefs, trace=True))
    error = next((each for each in report.diagnostics if each.severity == "error"), None)
    try:
        comparison = _Comparison(imported, report)
    except Unreadable as cause:
        return Verdict(0, 0, error or Diagnostic("error", codes.UNSUPPORTED.name, str(cause), Place(path)))
    if not comparison.points:
        message = "cannot compare shapes: found no sizes that satisfy all the guards"
        return Verdict(0, 0, error or Diagnostic("error", codes.UNSUPPORTED.name, message, Place(path)))
    for name, variable in imported.inputs.items():
        if name in report.inputs:
            comparison.compare(name, variable, report.inputs[name], Place(path))
    agreeing: set[str] = set()
    for step in report.trace:
        for name, value in step.values.items():
            if name in imported.variables:
                outcome = comparison.compare(name, imported.variables[name], value, step.place)
                if isinstance(outcome, Diagnostic):
                    first = error if error and error.place.line < outcome.place.line else outcome
                    return Verdict(len(agreeing), 0, first)
                if outcome:
                    agreeing.add(name)
    tensors = {name for name, each in imported.variables.items() if isinstance(each.recorded, TensorType)}
    return Verdict(len(agreeing), len(tensors - agreeing), error)


class _Comparison:
    def __init__(self, imported: Imported, report: Report) -> None:
        # Each point holds the same sizes twice: under the program's names, and under PyTorch's.
        self.points = [
            (ours, {theirs: ours[name] for theirs, name in imported.symbols.items() if name in ours})
            for ours in admitted_sizes(report)
        ]
        self.names = Names(())
        for theirs, name in imported.symbols.items():
            self.names.give(model.Symbol(theirs), name)
        self.agreed: set[tuple[str, int | str]] = set()

    def compare(self, name: str, variable: Variable, value: Value, place: Place) -> Diagnostic | bool:
        """The difference, or else whether the two could be compared."""
        recorded = variable.recorded
        if isinstance(recorded, ScalarType) and value.type == "int" and value.value is not None:
            pairs = [(recorded.expression, value.value)]
        elif not isinstance(recorded, TensorType) or value.type == "unknown":
            return False
        elif value.dtype != recorded.dtype:
            return self._difference(name, recorded, value, place, codes.DTYPE_MISMATCH)
        elif len(value.shape) != len(recorded.shape):
            return self._difference(name, recorded, value, place)
        else:
            pairs = list(zip(recorded.shape, value.shape))
        compared = True
        for pair in pairs:
            try:
                note = None if pair in self.agreed else self._disagreement(*pair)
            except Unreadable:
                compared = False
                continue
            if note:
                return self._difference(name, recorded, value, place)._replace(notes=(note,))
            self.agreed.add(pair)
        return compared

    def _disagreement(self, recorded: str, inferred: int | str) -> str | None:
        their_size, our_size = parse_size(recorded), parse_size(str(inferred))
        compared = False
        for ours, theirs in self.points:
            mine = evaluate(our_size, ours)
            if isinstance(their_size, model.Symbol) and mine is not None:
                # A symbol that PyTorch made from data means the size where it first appears.
                theirs.setdefault(their_size.name, mine)
            other = evaluate(their_size, theirs)
            if mine is not None and other is not None:
                if mine != other:
                    at = ", ".join(f"{name} = {ours[name]}" for name in symbols_in(our_size))
                    return f"{f'at {at}, ' if at else ''}shapecli has {mine} where PyTorch has {other}"
                compared = True
        if not compared:
            raise Unreadable("the size has no value at any point")
        return None

    def _difference(
        self,
        name: str,
        recorded: TensorType | ScalarType,
        value: Value,
        place: Place,
        code: codes.FindingCode = codes.SHAPE_MISMATCH,
    ) -> Diagnostic:
        if isinstance(recorded, TensorType):
            shown = str(Value("tensor", recorded.dtype, tuple(map(self._show, recorded.shape))))
        else:
            shown = self._show(recorded.expression)
        return Diagnostic(
            "error", code.name, f"`{name}` is inferred as {value}, but recorded as {shown}", place
        )

    def _show(self, size: str) -> str:
        try:
            return CodeWriter(self.names).expression(parse_size(size))
        except Unreadable:
            return excerpt(size)
