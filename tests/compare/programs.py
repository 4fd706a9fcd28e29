"""Small programs to compare, and the comparison as JSON."""

import json

from tests.support import run_cli


def program(body="y = x + 1", dims="a, b", symbols="{}", outputs="x", inputs=None, extra=""):
    inputs = inputs or f'x: "f32[{dims}]"'
    lines = "".join(f"  {line}\n" for line in body.split("\n"))
    return f"symbols: {symbols}\ninputs: {{{inputs}}}\nbody: |\n{lines}outputs: [{outputs}]\n{extra}"


def comparisons(*arguments):
    result = run_cli("diff-envs", "--format", "json", *arguments)
    return result.exit_code, json.loads(result.stdout)["comparisons"]


def compared(folder, left, right):
    """The one comparison of two texts, with the exit status under `status`."""
    (folder / "left.yaml").write_text(left)
    (folder / "right.yaml").write_text(right)
    status, (comparison,) = comparisons(folder / "left.yaml", folder / "right.yaml")
    return comparison | {"status": status}


def messages(comparison, kind):
    return [change["message"] for change in comparison["changes"] if change["kind"] == kind]
