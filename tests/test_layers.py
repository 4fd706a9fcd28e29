"""The rules of the architecture that a reader cannot see in any one file."""

import ast
import subprocess
import sys
from collections import Counter
from pathlib import PurePosixPath

import pytest

from shapecli import infer
from tests.support import ROOT

PACKAGE = ROOT / "shapecli"
# From the bottom up. Folders in one tuple are peers, and do not import each other.
LAYERS = [
    ("yamltree",),
    ("symbolic", "git", "installed", "stored"),
    ("tensor",),
    ("lang",),
    ("static",),
    ("ops",),
    ("autograd", "lints"),
    ("cost",),
    ("program",),
    ("compare", "importers", "optools", "scan"),
    ("render", "editor"),
    ("cli",),
]
HEIGHTS = {folder: height for height, peers in enumerate(LAYERS, 1) for folder in peers}
ENTRY_POINTS = ("__init__.py", "__main__.py")
MOST_FILES_IN_A_FOLDER = 16  # of Python, beside `__init__.py`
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


def nodes_that_run(node):
    """The whole tree, functions included, less what stands under `if TYPE_CHECKING`."""
    yield node
    is_for_types = isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
    for child in node.orelse if is_for_types else ast.iter_child_nodes(node):
        yield from nodes_that_run(child)


def is_module(name, modules):
    path = name.removeprefix("shapecli.").replace(".", "/")
    return f"{path}.py" in modules or f"{path}/__init__.py" in modules


def names_imported_by(tree, modules):
    """Dotted names, of modules or of what is in them."""
    nodes = list(nodes_that_run(tree))
    for node in nodes:
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            yield from imports_of(node)
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith("import_module") and node.args:
            match node.args[0]:
                case ast.Constant(name):
                    yield name
                case ast.JoinedStr([ast.Constant(prefix), _]):
                    # Any string in the file may be the one that completes the name.
                    names = [f"{prefix}{n.value}" for n in nodes if isinstance(n, ast.Constant)]
                    yield from (name for name in names if is_module(name, modules))


def files_run_by_importing(name, importer, modules):
    """The module, and the `__init__` of each package on the way to it that has not begun already."""
    package, *parts = name.split(".")
    if package != "shapecli":
        return
    folder = ""
    for part in parts:
        if f"{folder}{part}.py" in modules:
            yield f"{folder}{part}.py"
            return
        if f"{folder}{part}/__init__.py" not in modules:
            break
        folder += f"{part}/"
        if not importer.startswith(folder):
            yield f"{folder}__init__.py"
    yield f"{folder}__init__.py"


def import_cycles(modules):
    """Each largest group of files that all reach one another."""
    uses = {file: set() for file in modules}
    for file, tree in modules.items():
        for name in names_imported_by(tree, modules):
            uses[file].update(used for used in files_run_by_importing(name, file, modules) if used != file)
    reached = {}
    for file in modules:
        reached[file], pending = set(), [file]
        while pending:
            found = uses[pending.pop()] - reached[file]
            reached[file] |= found
            pending += found
    groups = {frozenset(other for other in reached[file] if file in reached[other]) for file in modules}
    return sorted(sorted(group) for group in groups if group)


def crowded_folders(files):
    paths = [PurePosixPath(file) for file in files]
    counts = Counter(f"{path.parent}/" for path in paths if path.name != "__init__.py")
    return [folder for folder, count in counts.items() if count > MOST_FILES_IN_A_FOLDER]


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


def test_no_import_cycle_at_run_time():
    assert import_cycles(MODULES) == []


@pytest.mark.parametrize(
    ("text", "cycle"),
    [
        ("from shapecli.a.top import x", "a/low.py a/top.py"),
        ("from shapecli.a import top", "a/low.py a/top.py"),
        ("import shapecli.a.top as top", "a/low.py a/top.py"),
        ("def f():\n from shapecli.a.top import x", "a/low.py a/top.py"),
        ("if TYPE_CHECKING: pass\nelse: import shapecli.a.top", "a/low.py a/top.py"),
        ("import_module('shapecli.a.top')", "a/low.py a/top.py"),
        ("LATE = ['top']\nimportlib.import_module(f'shapecli.a.{LATE[0]}')", "a/low.py a/top.py"),
        ("from shapecli.a import x", "a/__init__.py a/low.py a/top.py"),
        ("from shapecli.a.b.leaf import y", "a/b/__init__.py a/low.py a/top.py"),
        ("from shapecli.a import leaf", ""),
        ("LATE = ['leaf']\nimport_module(f'shapecli.a.{LATE[0]}')", ""),
        ("if TYPE_CHECKING: from shapecli.a.top import x", ""),
    ],
)
def test_what_counts_as_a_cycle(text, cycle):
    files = {
        "a/__init__.py": "from shapecli.a.top import x",
        "a/top.py": "from shapecli.a.low import z",
        "a/low.py": text,
        "a/leaf.py": "",
        "a/b/__init__.py": "from shapecli.a.top import x",
        "a/b/leaf.py": "",
    }
    found = import_cycles({file: ast.parse(source) for file, source in files.items()})
    assert found == ([cycle.split()] if cycle else [])


def test_folders_are_small():
    assert crowded_folders(MODULES) == []


def test_what_counts_as_a_crowded_folder():
    full = [f"a/{n}.py" for n in range(MOST_FILES_IN_A_FOLDER)]
    assert crowded_folders([*full, "a/__init__.py", "a/b/more.py"]) == []
    assert crowded_folders([*full, "a/more.py"]) == ["a/"]


def test_the_interpreter_knows_sizes_and_tensors_only_through_its_host():
    used = {
        folder
        for name, tree in MODULES.items()
        if name.startswith("lang/")
        for folder in folders_used_by(tree)
    }
    assert used == {"installed", "lang", "stored"}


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
    infer(ROOT / "samples/attention.yaml")  # makes the index of rules, which takes PyYAML
    done = subprocess.run(call, cwd=ROOT / "samples", capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "shapecli.program" in imported
    assert not imported & {"rich", "sympy", "torch", "numpy", "multiprocessing"}
    assert command == ["check"] or not imported & {"click", "yaml"}
