"""`check --update`: writing a run's outputs and guards into the program's file as its contract."""

from __future__ import annotations

import re
from typing import Any

from shapecli import codes
from shapecli.files import Files, decode, save
from shapecli.findings import Failure
from shapecli.program.analysis import Analysis
from shapecli.program.check.edits import Editor
from shapecli.program.check.update_guards import update_guards
from shapecli.program.check.update_outputs import update_outputs
from shapecli.program.check.variations import envs_under_contract
from shapecli.program.contracts import breaches
from shapecli.program.loader.program_file import load_program_text
from shapecli.program.model import Options, Program
from shapecli.program.run import run_program
from shapecli.yamltree import Mapping, Node, Scalar, Sequence


def update_file(path: str, options: Options, files: Files) -> bool:
    """Whether the file changed. Raises `Failure`, and leaves the file alone, if it cannot be done safely."""
    before = files.read_bytes(path)
    analysis = run_program(load_program_text(decode(path, before), files, options), options)
    if any(f.severity == "error" and f.code != codes.CONTRACT for f in analysis.findings):
        return False  # a silenced error has left the outputs or the guards incomplete
    editor = Editor(before)
    update_outputs(editor, analysis)
    program = analysis.program
    varied = [run_program(program, options._replace(env=name)) for name in envs_under_contract(program)]
    update_guards(editor, analysis, varied)
    after = editor.result()
    if after == before:
        return False
    if not _is_faithful(analysis, path, after, options):
        raise Failure(
            codes.CONTRACT,
            "cannot update this contract without changing something else in the file",
            analysis.program.tree.keys.get("outputs", analysis.program.tree.keys["body"]).span,
            notes=["an anchor, an alias or a comment is in the way"],
            fix="edit it by hand; `shapecli infer` shows the outputs and guards",
        )
    if files.read_bytes(path) != before:
        raise Failure(codes.INVALID_PROGRAM, f"{path} changed during the update", fix="run the update again")
    save(path, after)
    return True


def _is_faithful(analysis: Analysis, path: str, data: bytes, options: Options) -> bool:
    """Whether the new text differs only in its contract, and the run meets that contract."""
    old = analysis.program
    try:
        analysis.program = new = load_program_text(decode(path, data), old.files, options)
        return _all_but_contract(new) == _all_but_contract(old) and not breaches(analysis)
    except Failure:
        return False
    finally:
        analysis.program = old


def _all_but_contract(program: Program) -> Any:
    entries = {k: _data(node) for k, node in program.tree.entries.items() if k not in ("outputs", "guards")}
    comments = [comment.rstrip() for comment in re.findall(r"(?m)(?:^|\s)(#.*)", program.source.text)]
    return entries, list(program.outputs), comments


def _data(node: Node) -> Any:
    if isinstance(node, Mapping):
        return {key: _data(value) for key, value in node.entries.items()}
    if isinstance(node, Sequence):
        return [_data(item) for item in node.items]
    assert isinstance(node, Scalar)
    return node.text
