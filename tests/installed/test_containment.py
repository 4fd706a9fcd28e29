"""Whatever a package does at its top level, nothing runs, and the rest of it still works."""

import pytest

from tests.installed.support import run
from tests.support import codes, shapes, write

LAYER = """
import torch
def layer(x):
    return torch.cat([x, x], 1)
"""
USE = "import pkg\nout = pkg.layer(x)"


@pytest.mark.parametrize(
    "trouble",
    [
        "bad = open({marker!r}, 'w').write('x')",
        "import os\nbad = os.system('touch ' + {marker!r})",
        "raise RuntimeError('no GPU')\nbad = {{}}['absent']",
        "bad = 0\nwhile True:\n    bad += 1",
        "def again(): return again()\nbad = again()",
        "bad = [0] * 10**12",
        "bad = torch.ones(2) + torch.ones(3)",
        "from .compiled import bad",
        "from not_installed import bad",
        "def bad(:\n    pass)",
        "import sys\nsys.exit(1)\nbad = undefined",
        "from .cycle import bad",
    ],
)
def test_a_statement_that_fails_spoils_only_its_own_names(tmp_path, trouble):
    marker = tmp_path / "marker"
    package = f"--- pkg/__init__.py\n{LAYER}{trouble.format(marker=str(marker))}\n"
    package += "--- pkg/compiled.cpython-311-x86_64-linux-gnu.so\n--- pkg/cycle.py\nfrom pkg import bad\n"
    assert shapes(run(tmp_path, package, USE + "\nkept = pkg.bad")) == {"out": "f32[b, 16]"}
    assert codes(run(tmp_path, package, "import pkg\nout = x.view(pkg.bad)")) == ["unsupported"]
    assert not marker.exists()


def test_a_file_that_is_not_text_has_opaque_names(tmp_path):
    package = f"--- pkg/__init__.py\nfrom .binary import size\n{LAYER}--- pkg/binary.py\n\0\n"
    assert shapes(run(tmp_path, package, USE)) == {"out": "f32[b, 16]"}
    [error] = run(tmp_path, package, "import pkg\nout = x.view(pkg.size)").diagnostics
    assert error.code == "unsupported" and "binary file" in error.notes[0]


def test_a_misspelt_name_is_the_users_error(tmp_path):
    [error] = run(tmp_path, f"--- pkg.py\n{LAYER}", "from pkg import layre\nout = x").diagnostics
    assert (error.code, error.fix) == ("invalid-argument", "did you mean `layer`?")


REGISTRY = """
    --- pkg.py
    ENTRIES = {}
    def register(function):
        ENTRIES[function.__name__] = function
    @register
    def good(x): return x
    @register
    def broken(x, size=1 // 0): return x
    def create(name): return ENTRIES[name]
"""


def test_an_entry_that_could_not_register_is_listed(tmp_path):
    report = run(tmp_path, REGISTRY, "import pkg\nout = pkg.create('good')(x)")
    assert report.ok
    assert [(entry.reason, entry.place.line) for entry in report.unchecked] == [("skipped-statement", 6)]


def test_missing_such_an_entry_is_not_the_users_error(tmp_path):
    assert codes(run(tmp_path, REGISTRY, "import pkg\nout = pkg.create('broken')(x)")) == ["unsupported"]


def test_a_top_level_does_not_see_the_handlers_of_whoever_needs_it(tmp_path):
    package = "--- pkg.py\nSETTINGS = {'notes': open('absent.txt'), 'width': 3}\n"
    body = """
        import pkg
        try:
            width = pkg.SETTINGS["width"]
        except OSError:
            width = 0
        out = x[:, :width]
    """
    assert shapes(run(tmp_path, package, body)) == {"out": "f32[b, 3]"}


def test_a_stub_replaces_a_name_for_the_package_too(tmp_path):
    package = "--- pkg.py\nfrom compiled import kernel\ndef layer(x): return kernel(x)\n"
    assert shapes(run(tmp_path, package, USE, "stubs: {pkg.kernel: 'lambda x: x.T'}")) == {"out": "f32[8, b]"}


def test_a_program_that_passes_without_a_package_passes_with_it(tmp_path):
    body = """
        try:
            from fused import norm
        except ImportError:
            norm = torch.relu
        out = norm(x)
    """
    report = run(tmp_path, "--- fused.abi3.so\n", body)
    assert shapes(report) == {"out": "f32[b, 8]"}
    assert [entry.reason for entry in report.unchecked] == ["unread-package"]


def test_a_real_fault_in_a_call_of_a_package_is_found(tmp_path):
    report = run(tmp_path, f"--- pkg.py\n{LAYER}", "import pkg\nout = pkg.layer(x[0])")
    assert codes(report) == ["invalid-argument"]


def test_the_cause_is_kept_where_the_package_cannot_be_done_without(tmp_path):
    write(tmp_path / "model.py", "import pkg\ndef net(x): return pkg.layer(x)")
    package = "--- pkg.py\nimport torch, compiled\ndef layer(x): return x.view(compiled.size)\n"
    [error] = run(tmp_path, package, "from model import net\nout = net(x)").diagnostics
    assert "`compiled.size`" in error.message
