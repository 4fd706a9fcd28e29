"""Small traced programs. The answers that the tests expect are those of PyTorch 2.13's own tracers."""

import re

from tests.ops.support import run

COMPILE, EXPORT = "torch-2.13", "export-2.13"
START = "i = (x[:2, 0] > 0).sum()\nu = i.item()\nt = x @ w\n"


def traced(lines, target=COMPILE, grad=False, header=""):
    """`lines` are apart by `;`, and the output is `t`."""
    body = START + "\n".join(line.strip() for line in lines.split(";"))
    w = f"{{dtype: f32, shape: [6, 6], requires_grad: {str(grad).lower()}}}"
    return run(body, header + "grad: true\n" * grad, "[t]", target, x="f32[s, 6]", w=w)


def errors(report):
    return [found.code for found in report.diagnostics if found.severity == "error"]


def mended(lines, finding):
    """The lines after doing what the finding's help says first."""
    advice, lines = finding.fix.partition("; ")[0], [line.strip() for line in lines.split(";")]
    place = finding.place.line - 3 - START.count("\n")
    for new, old in re.findall(r"write `(.*?)` for `(.*?)`", advice):
        lines[place] = lines[place].replace(old, new)
    if added := re.search(r"add (.*) before (?:this line|line (\d+))", advice):
        place -= finding.place.line - int(added[2] or finding.place.line)
        lines[place:place] = re.findall(r"`(.*?)`", added[1])
    return ";".join(lines)
