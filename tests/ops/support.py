"""Running a body without spelling out a whole program."""

import textwrap

from tests.support import infer_text


def run(body, header="", outputs="[out]", target=None, **inputs):
    """The report of a body, which starts on line 3, on these inputs. `header` is further YAML."""
    declared = ", ".join(f"{name}: {spec if spec[0] == '{' else repr(spec)}" for name, spec in inputs.items())
    statements = textwrap.indent(textwrap.dedent(body).strip("\n"), "  ")
    text = f"inputs: {{{declared}}}\nbody: |\n{statements}\noutputs: {outputs}\n{textwrap.dedent(header)}"
    return infer_text(text, target=target)


def rule(schema, meta, *keys):
    """A header that defines one op."""
    lines = [
        f"schema: {schema}",
        *keys,
        "meta: |",
        *textwrap.indent(textwrap.dedent(meta).strip(), "  ").split("\n"),
    ]
    return "ops:\n  - " + "\n    ".join(lines) + "\n"


def only_finding(report):
    (finding,) = report.diagnostics
    return finding


def fates(report):
    return [symbol.fate for symbol in report.symbols.values() if symbol.kind == "unbacked"]
