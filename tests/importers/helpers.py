"""The fixtures, and altered copies of them."""

from __future__ import annotations

import json
import textwrap
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
import yaml

from shapecli import importers
from shapecli.findings import Failure, Finding
from shapecli.importers import import_program
from shapecli.source import Source

FIXTURES = Path(__file__).parent / "fixtures"


def program(source: str | Path, **options: Any) -> dict[str, Any]:
    """The imported program of a fixture or a path, with its body as `code`: lines, without comments."""
    loaded: dict[str, Any] = yaml.safe_load(import_program(str(FIXTURES / source), **options).text)
    lines = loaded["body"].splitlines()
    loaded["code"] = [line for line in lines if line and not line.lstrip().startswith("#")]
    return loaded


def refusal(source: str | Path, **options: Any) -> Finding:
    with pytest.raises(Failure) as caught:
        import_program(str(FIXTURES / source), **options)
    return caught.value.finding


def members(fixture: str) -> dict[str, bytes]:
    with zipfile.ZipFile(FIXTURES / fixture) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(folder: Path, content: dict[str, bytes], method: int = zipfile.ZIP_STORED) -> Path:
    path = folder / "model.pt2"
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, data in content.items():
            archive.writestr(name, data)
    return path


def document(fixture: str) -> Any:
    return json.loads(members(fixture)["archive/models/model.json"])


def edited(folder: Path, fixture: str, edit: Callable[[Any], object]) -> Path:
    """A copy of an archive whose JSON `edit` has changed in place."""
    content = document(fixture)
    edit(content)
    return zipped(folder, {"archive/models/model.json": json.dumps(content).encode()})


def nodes(content: Any) -> Any:
    return content["graph_module"]["graph"]["nodes"]


def saved(folder: Path, text: str) -> Path:
    path = folder / "graph.txt"
    path.write_text(text, encoding="utf-8")
    return path


def printed(folder: Path, parameters: str, body: str, classes: str = "") -> Path:
    """A file in the style of `print_readable`."""
    text = f"class GraphModule(torch.nn.Module):\n    def forward(self, {parameters}):\n"
    text += textwrap.indent(textwrap.dedent(body).strip("\n"), " " * 8) + "\n"
    return saved(folder, text + textwrap.indent(textwrap.dedent(classes), " " * 4))


def archive_source(path: str, data: bytes | None = None) -> Source:
    (source, _), *_ = importers.archive_programs(path, path if data is None else data, 1).values()
    return source
