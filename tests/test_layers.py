"""The rules of the architecture that a reader cannot see in any one file."""

import ast
import subprocess
import sys

import pytest

from tests.support import ROOT

PACKAGE = ROOT / "shapecli"
# From the bottom up. Folders in one tuple are peers, and do not import each other.
LAYERS = [
    ("symbolic",),
    ("tensor",),
    ("lang",),
    ("ops",),
    ("program",),
    ("compare", "importers", "optools"),
    ("render",),
    ("cli",),
]
HEIGHTS = {folder: height for height, peers in enumerate(LAYERS, 1) for folder in peers}
ENTRY_POINTS = ("__init__.py", "__main__.py")
MODULES = {
    str(path.relative_to(PACKAGE)): ast.parse(path.read_text()) for path in sorted(PACKAGE.rglob("*.py"))
}


def imports_of(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "imports are absolute"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def folders_used_by(tree):
    return {name.split(".")[1] for name in imports_of(tree) if name.startswith("shapecli.")} & HEIGHTS.keys()


def test_every_folder_has_a_layer():
    assert {name.split("/")[0] for name in MODULES if "/" in name} <= HEIGHTS.keys()


def test_imports_point_down():
    upward = [
        f"{name} imports {used}"
        for name, tree in MODULES.items()
        for own in [name.split("/")[0]]
        for used in folders_used_by(tree)
        if name not in ENTRY_POINTS and used != own and HEIGHTS[used] >= HEIGHTS.get(own, 0)
    ]
    assert upward == []


def test_the_interpreter_knows_sizes_and_tensors_only_through_its_host():
    used = {
        folder
        for name, tree in MODULES.items()
        if name.startswith("lang/")
        for folder in folders_used_by(tree)
    }
    assert used == {"lang"}


def test_nothing_can_execute_text():
    for name, tree in MODULES.items():
        called = {
            node.func.id for node in ast.walk(tree) if isinstance(getattr(node, "func", None), ast.Name)
        }
        assert not called & {"eval", "exec", "__import__", "sympify"}, name
        assert not {module.split(".")[0] for module in imports_of(tree)} & {"pickle", "marshal"}, name


@pytest.mark.parametrize("command", [["infer", "--format", "json"], ["check"]])
def test_a_plain_run_imports_nothing_heavy(command):
    call = [sys.executable, "-X", "importtime", "-m", "shapecli", *command, "attention.yaml"]
    done = subprocess.run(call, cwd=ROOT / "samples", capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "shapecli.program" in imported
    assert not imported & {"rich", "sympy", "torch", "numpy", "multiprocessing"}
