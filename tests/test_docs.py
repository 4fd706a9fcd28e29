"""Runs the examples of the README and the docs.

Each page gets a folder that holds a copy of `samples/`. A block marked `file=NAME` is written there.
In a `console` block, each `$ shapecli ...` or `$ cat FILE` must print the lines that follow it, and a line
of `...` skips any lines. A block marked `python run` is executed.
"""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.support import ROOT, run_cli

PAGES = [str(path.relative_to(ROOT)) for path in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))]
BLOCK = re.compile(r"^```(.*)\n((?:.*\n)*?)```$", re.MULTILINE)


def matches(expected, printed):
    lines = [line.rstrip() for line in expected.strip("\n").splitlines()]
    pattern = "".join(r"(?:.*\n)*?" if line.strip() == "..." else re.escape(line) + "\n" for line in lines)
    return re.fullmatch(pattern, "".join(line.rstrip() + "\n" for line in printed.strip("\n").splitlines()))


def run_console(block):
    for session in re.split(r"(?m)^\$ ", block.replace("\\\n", ""))[1:]:
        command, _, expected = session.partition("\n")
        program, *arguments = shlex.split(command, comments=True)
        if program not in ("shapecli", "cat"):
            continue
        if arguments[-2:-1] == [">"]:
            Path(arguments[-1]).write_text(run_cli(*arguments[:-2]).stdout)
            continue
        printed = run_cli(*arguments).output if program == "shapecli" else Path(*arguments).read_text()
        assert matches(expected, printed), f"$ {command}\n{printed}"


@pytest.mark.parametrize("page", PAGES)
def test_examples(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "samples", tmp_path / "samples")
    monkeypatch.chdir(tmp_path)
    for info, text in BLOCK.findall((ROOT / page).read_text()):
        if name := re.search(r"\bfile=(\S+)", info):
            Path(name[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(name[1]).write_text(text)
        elif info == "console":
            run_console(text)
        elif info == "python run":
            exec(text, {})


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", (ROOT / page).read_text()))
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)", prose)
    assert [target for target in targets if not ((ROOT / page).parent / target).exists()] == []


def test_the_matcher_is_strict():
    assert matches("a\n...\nd\n", "a\nb\nc\nd\n")
    assert not matches("a\n", "a\nb\n")
    assert not matches("a\n...\nd\n", "a\nb\n")
