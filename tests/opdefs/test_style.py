"""The built-in op files are laid out like the rest of the project."""

import tomllib
from pathlib import Path

from shapecli.ops.definitions.builtin import builtin_paths

PYPROJECT = Path(__file__).parents[2] / "pyproject.toml"


def test_lines_keep_to_the_projects_length():
    longest = tomllib.loads(PYPROJECT.read_text())["tool"]["ruff"]["line-length"]
    too_long = [
        f"{path}:{number}"
        for path in builtin_paths()
        for number, line in enumerate(Path(path).read_text(encoding="utf-8").split("\n"), 1)
        if len(line) > longest
    ]
    assert too_long == []
