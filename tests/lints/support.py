import textwrap

from tests.support import infer_text


def warnings_of(inputs, body):
    """The warnings of a program that must have no error. `inputs` is like `x: f32[n]; y: f32[n, 1]`."""
    declared = "".join(f"  {one.strip()}\n" for one in inputs.split(";"))
    code = textwrap.indent(textwrap.dedent(body).strip(), "  ")
    report = infer_text(f"inputs:\n{declared}body: |\n{code}\noutputs: [out]\n")
    assert report.ok, [str(diagnostic) for diagnostic in report.diagnostics]
    return list(report.diagnostics)


def edits_of(diagnostic):
    return [edit.text for edit in diagnostic.edits]
