"""Programs on `x: f32[b, s, 8]`, and what their reports say at given sizes."""

import textwrap

from tests.support import infer_text

HINTS = "{b: {hint: 2}, s: {hint: 16}}"


def program(body, top="", symbols=HINTS, inputs=""):
    text = textwrap.indent(textwrap.dedent(body).strip("\n"), "  ")
    outputs = "outputs: [out]" if "out" in text and "outputs:" not in top else ""
    declared = f'inputs: {{x: "f32[b, s, 8]", flags: "bool[8]", {inputs}}}'
    return f"symbols: {symbols}\n{declared}\nbody: |\n{text}\n{outputs}\n{top}\n"


def run(body, top="", symbols=HINTS, inputs="", **options):
    return infer_text(program(body, top, symbols, inputs), **options)


def eager(body, **more):
    return run(body, "target: eager", **more)


def by_path(report):
    """The output under each condition."""
    assert report.ok, [str(diagnostic) for diagnostic in report.diagnostics]
    return {path.when: str(path.outputs["out"]) for path in report.on_each_path()}


def everywhere(report):
    """The one output of a program that needs no guard, and of which nothing is unchecked."""
    assert (report.diagnostics, report.unchecked, report.required) == ((), (), ())
    (shape,) = set(by_path(report).values())
    return shape


def required(report):
    assert report.ok, [str(diagnostic) for diagnostic in report.diagnostics]
    return [(guard.expr, guard.kind) for guard in report.required]


def errors(report):
    """Each with its line in the body, and its witness."""
    return [(d.code, d.place.line - 3, d.witness) for d in report.diagnostics if d.severity == "error"]


def reasons(report):
    return [entry.reason for entry in report.unchecked]
