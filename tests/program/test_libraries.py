"""Findings inside installed packages."""

import pytest

from shapecli import infer
from tests.installed.support import environment, program, run
from tests.support import run_cli, write

PACKAGE = """
    --- nets.py
    import torch
    from torch import nn

    class Block(nn.Module):
        def __init__(self, width):
            super().__init__()
            self.proj = nn.Linear(width, 2)

        def forward(self, x):
            return self.project(x)

        def project(self, x):
            first = self.proj(x)
            return first, self.proj(x + 1)

    def apply(function, x):
        return _apply(function, x)

    def _apply(function, x):
        return function(x)

    def four_rows(x):
        return x.view(4, 8)

    def flat(x):
        return x.t().view(-1)
"""
MODEL = """
    import nets
    from torch import nn

    class Net(nn.Module):
        def __init__(self):
            super().__init__()
            self.block = nets.Block(5)

        def forward(self, x):
            return self.block(x)

    def bad(x):
        return x @ x.new_ones(3)
"""


@pytest.fixture
def check(tmp_path):
    environment(tmp_path / ".venv", PACKAGE)
    write(tmp_path / "model.py", MODEL)
    return lambda line, head="": program(tmp_path, f"import model, nets\n{line}", head)


def test_one_finding_at_the_users_last_line_with_the_packages_as_a_label(check):
    (found,) = infer(check("out = model.Net()(x)")).diagnostics
    assert (found.place.source.strip(), found.module) == ("return self.block(x)", "block.proj")
    assert [
        (label.place.source.strip(), label.text) for label in found.labels if "nets" in label.place.file
    ] == [
        ("first = self.proj(x)", "it happens here, 2 calls down"),
        ("self.proj = nn.Linear(width, 2)", "size 5 comes from here"),
    ]
    assert [call.place.source.strip() for call in found.stack] == ["out = model.Net()(x)"]


def test_the_text_gives_the_users_line_then_the_module_then_the_package(check):
    text = run_cli("check", check("out = model.Net()(x)")).stdout
    assert text.index("model.py:10") < text.index("module: block.proj") < text.index("nets.py:13")


def test_calls_of_a_package_between_the_users_are_folded(check):
    (found,) = infer(check("out = nets.apply(model.bad, x)")).diagnostics
    assert found.place.file.endswith("model.py")
    assert [call.text for call in found.stack] == ["<body>", "_apply, 2 calls into the package"]


def test_a_fix_says_whose_line_it_means(check):
    (found,) = infer(check("out = nets.flat(x)")).diagnostics
    assert (found.code, found.fix.startswith("in the package, ")) == ("invalid-view", True)


def test_a_package_gets_warnings_only_for_a_tracer(check):
    report = infer(check("out = nets.four_rows(x)"))
    assert ([guard.expr for guard in report.guards], report.diagnostics) == (["b == 4"], ())
    (found,) = infer(check("out = nets.four_rows(x)", "target: torch-2.13")).diagnostics
    assert (found.code, found.place.source.strip()) == ("narrowed", "x: f32[b, 8]")


def test_a_comment_on_the_users_line_silences_it(check):
    assert run_cli("check", check("out = nets.flat(x)  # shapecli: ignore[invalid-view]")).exit_code == 0


def test_what_a_package_caches_on_one_arm_does_not_keep_the_arms_apart(tmp_path):
    package = """
        --- pkg.py
        from functools import lru_cache

        @lru_cache
        def scale(n):
            return n + 1.0
    """
    body = "import pkg\nfor n in range(2, 10):\n    if x.sum() > n:\n        x = x * pkg.scale(n)\nout = x"
    report = run(tmp_path, package, body, "target: eager")
    assert (report.ok, report.unchecked, report.path_count) == (True, (), 9)
