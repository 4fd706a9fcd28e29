"""What the interpreter's folders may know of each other, and of PyTorch."""

import ast
import re

from tests.support import ROOT

LANG = ROOT / "shapecli" / "lang"
FOLDERS = ["runtime", "builtin", "compiler", "native", "dependencies", "units"]  # from the bottom up
PYTORCH = re.compile(r"\b(torch|Torch|Fake|Tensor|nn|forward|add_module|_check\w*|_assert\w*)\b")


def nodes_by_file(folder):
    return [(path, node) for path in folder.rglob("*.py") for node in ast.walk(ast.parse(path.read_text()))]


def test_folders_import_only_those_below_them():
    upward = [
        f"{path.name} imports {node.module}"
        for height, folder in enumerate(FOLDERS, 1)
        for path, node in nodes_by_file(LANG / folder)
        if isinstance(node, ast.ImportFrom)
        and node.module.startswith(tuple(f"shapecli.lang.{above}" for above in FOLDERS[height:]))
    ]
    assert upward == []


def test_no_string_holds_a_name_of_pytorch():
    strings = [
        (path.name, node.value) for path, node in nodes_by_file(LANG) if isinstance(node, ast.Constant)
    ]
    assert [(name, text) for name, text in strings if PYTORCH.search(str(text))] == []
