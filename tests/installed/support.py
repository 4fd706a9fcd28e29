"""Small environments, made of files given as text."""

import re
import subprocess
import sys
import textwrap

from shapecli import infer
from tests.support import write


def environment(prefix, text="", version="3.11"):
    """A virtual environment. In `text`, a line `--- path` starts each file of its site-packages."""
    site = prefix / "lib" / f"python{version}" / "site-packages"
    site.mkdir(parents=True, exist_ok=True)
    write(prefix / "pyvenv.cfg", f"home = /nowhere/bin\nversion = {version}.0\n")
    write(prefix / "bin" / "python", "")
    return install(site, text)


def install(site, text):
    _, *parts = re.split(r"(?m)^--- (\S+)\n", textwrap.dedent(text))
    for name, source in zip(parts[::2], parts[1::2]):
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_text(source)
    return site


def program(folder, body, head=""):
    lines = textwrap.indent(textwrap.dedent(body).strip(), "  ")
    return write(
        folder / "program.yaml", f"{head}\ninputs:\n  x: f32[b, 8]\nbody: |\n{lines}\noutputs: [out]\n"
    )


def run(folder, packages, body, head=""):
    """The report of a body that has these packages in its project's `.venv`."""
    environment(folder / ".venv", packages)
    return infer(program(folder, body, head))


def agrees_with_python(folder, packages):
    """The file `main` among the packages uses `pkg`, and sets `out`."""
    site = environment(folder / ".venv", packages)
    body = "import pkg\n" + (site / "main").read_text()
    call = [sys.executable, "-S", "-B", "-c", body + "print(repr(out), end='')"]
    real = subprocess.run(call, cwd=site, capture_output=True, text=True)
    assert real.stderr == "", real.stderr
    report = run(folder, "", body + f"assert repr(out) == {real.stdout!r}, repr(out)\nout = x")
    remarks = [found.message for found in (*report.diagnostics, *report.unchecked)]
    assert remarks == [], f"{remarks}, but Python gives {real.stdout}"
