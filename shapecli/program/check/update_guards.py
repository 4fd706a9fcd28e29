"""The edits that make `guards` allow what the run needs, and nothing that it has stopped needing."""

from __future__ import annotations

from shapecli.program.analysis import Analysis
from shapecli.program.check.edits import Editor
from shapecli.program.check.spelling import columns, dash_before, scalar, style_of
from shapecli.program.contracts import written_guards
from shapecli.symbolic import Cond, ShapeEnv
from shapecli.yamltree import Mapping, Node, Scalar, Sequence


def update_guards(editor: Editor, analysis: Analysis, varied: list[Analysis]) -> None:
    """`varied` are the runs in the `envs` that the contract speaks for."""
    env, tree = analysis.required, analysis.program.tree
    runs = [env, *(other.required for other in varied)]
    needed = [(guard, run) for run in runs for guard in run.guards() if guard.kind != "runtime"]
    conditions = [guard.condition for guard, _ in needed if env.is_backed(guard.condition)]
    written = written_guards(analysis)
    # A written guard stays as it is spelt if it is still needed, or allows one that is.
    keep = [
        env.implies(conditions, old) or any(env.implies([old], new) for new in conditions) for old in written
    ]
    kept = [old for old, stays in zip(written, keep) if stays]
    added: list[str] = []
    of_runs: dict[Cond, ShapeEnv] = {}
    for guard, run in needed:
        earlier = [condition for condition, other in of_runs.items() if other is not run]
        if not run.implies([c for c in (*kept, *earlier) if run.is_backed(c)], guard.condition):
            added.append(guard.text)
            of_runs[guard.condition] = run
    node = tree.entries.get("guards")
    if node is None:
        _add_entry(editor, tree, added)
    elif added or not all(keep):
        items = node.items if isinstance(node, Sequence) else [node] * len(keep)
        style = next((item.style for item in items if isinstance(item, Scalar)), style_of(tree))
        if isinstance(node, Sequence) and not node.flow:
            _edit_block(editor, tree, node, keep, [scalar(text, False, style) for text in added])
        else:
            _edit_flow(editor, node, items, keep, [scalar(text, True, style) for text in added])


def _add_entry(editor: Editor, tree: Mapping, guards: list[str]) -> None:
    style = style_of(tree)
    entry = f"{scalar('guards', True, style)}: [{', '.join(scalar(text, True, style) for text in guards)}]"
    outputs, body = tree.entries.get("outputs"), tree.keys["body"].span
    margin = " " * (body.column - 1)
    lines = [margin + entry]
    if len(entry) > 80:
        lines = [f"{margin}guards:", *(f"{margin}  - {scalar(text, False, style)}" for text in guards)]
    if tree.flow:
        editor.replace(columns(body, body.column, body.column), entry + ", ")
    elif outputs is None:
        editor.add_lines_before(body.line, lines)
    else:
        editor.add_lines_after(max(outputs.span.end_line, tree.keys["outputs"].span.line), lines)


def _edit_block(editor: Editor, tree: Mapping, node: Sequence, keep: list[bool], added: list[str]) -> None:
    for item, stays in zip(node.items, keep):
        if not stays:
            span = item.span
            line = span.source.line(span.line)
            rest = line[span.end_column - 1 :].lstrip()
            if rest or span.end_line != span.line:  # its comment stays
                editor.replace(columns(span, dash_before(span), len(line) - len(rest) + 1), "")
            else:
                editor.delete_line(span.line)
    margin = " " * (dash_before(node.items[0].span) - 1)
    editor.add_lines_after(node.span.end_line, [f"{margin}- {text}" for text in added])
    if not added and not any(keep):
        key = tree.keys["guards"].span
        editor.replace(columns(key, key.end_column, key.end_column + 1), ": []")


def _edit_flow(editor: Editor, node: Node, items: list[Node], keep: list[bool], added: list[str]) -> None:
    span = node.span
    if isinstance(node, Sequence) and items and all(keep):
        editor.insert_after(items[-1].span, "".join(f", {text}" for text in added))
        return
    kept = [
        scalar(item.text, True, item.style)
        for item, stays in zip(items, keep)
        if stays and isinstance(item, Scalar)
    ]
    space = " " if isinstance(node, Scalar) and node.is_null and not node.text else ""
    editor.replace(span, f"{space}[{', '.join(kept + added)}]")
