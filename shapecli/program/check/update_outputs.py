"""The edits that make `outputs` a contract that the run meets."""

from __future__ import annotations

from itertools import filterfalse

from shapecli import codes
from shapecli.findings import Failure
from shapecli.program.analysis import Analysis
from shapecli.program.check.edits import Editor
from shapecli.program.check.spelling import (
    between,
    can_be_spelt,
    columns,
    dash_before,
    indentation_step,
    scalar,
    style_of,
)
from shapecli.program.contracts import output_breaches
from shapecli.program.inputs import evaluate_size
from shapecli.program.model import Contract, DictSpec, Extent, Formula, ListSpec, TensorSpec
from shapecli.program.paths.results import common_value
from shapecli.program.report.data import Value
from shapecli.symbolic import eq
from shapecli.tensor import dtype_named
from shapecli.yamltree import Mapping, Node, Scalar, Sequence


def update_outputs(editor: Editor, analysis: Analysis) -> None:
    node = analysis.program.tree.entries.get("outputs")
    if node is not None and analysis.program.outputs:
        _Outputs(editor, analysis).update(node)


class _Outputs:
    def __init__(self, editor: Editor, analysis: Analysis) -> None:
        self.editor = editor
        self.analysis = analysis
        self.tree = analysis.program.tree
        self.style = style_of(self.tree)
        paths = analysis.paths
        self.values = {
            name: common_value(
                [(path.describer.output(name, path.outputs[name]), path.env) for path in paths]
            )
            for name in analysis.outputs
        }
        self.broken = output_breaches(analysis)

    def update(self, node: Node) -> None:
        items = node.items if isinstance(node, Sequence) else [node]
        names = [item for item in items if isinstance(item, Scalar)]
        for item in items:
            if isinstance(item, Mapping):
                self._refresh_entries(item)
        is_block_list = isinstance(node, Sequence) and not node.flow
        key = self.tree.keys["outputs"].span
        if len(names) < len(items) or is_block_list:
            for name in names:
                self.editor.insert_after(name.span, ": " + self._contract_of(name, not is_block_list))
                if len(names) == len(items) and (dash := dash_before(name.span)):
                    margin = " " * indentation_step(self.tree) if dash == key.column else ""
                    self.editor.replace(columns(name.span, dash, name.span.column), margin)
        elif not self.tree.flow and node.span.end_line == key.line:
            margin = " " * (key.column - 1 + indentation_step(self.tree))
            self.editor.replace(columns(key, key.end_column, node.span.end_column), ":")
            lines = [f"{margin}{name.span.text}: {self._contract_of(name, False)}" for name in names]
            self.editor.add_lines_after(key.line, lines)
        else:
            self._make_flow_mapping(node, names)

    def _make_flow_mapping(self, node: Node, names: list[Scalar]) -> None:
        span, bracket = node.span, int(isinstance(node, Sequence))
        self.editor.replace(columns(span, span.column, span.column + bracket), "{")
        for name in names:
            self.editor.insert_after(name.span, ": " + self._contract_of(name, True))
        self.editor.replace(span._replace(line=span.end_line, column=span.end_column - bracket), "}")

    def _contract_of(self, name: Scalar, in_flow: bool) -> str:
        return self._spell(self.values[name.text], in_flow, self.style)

    def _refresh_entries(self, mapping: Mapping) -> None:
        """An explicit `null` asks for no contract and stays; an empty value is filled in."""
        for name, node in mapping.entries.items():
            if isinstance(node, Scalar) and node.is_null and not node.text:
                key = mapping.keys[name]
                text = ": " + self._contract_of(key, mapping.flow)
                colon = key.span.source.line(key.span.line)[key.span.end_column - 1 :].startswith(":")
                self.editor.replace(columns(key.span, key.span.end_column, key.span.end_column + colon), text)
            elif name in self.broken:
                contract = self.analysis.program.outputs[name].contract
                self._refresh(node, contract, self.values[name], mapping.flow, mapping.keys[name])

    def _refresh(self, node: Node, old: Contract, value: Value, in_flow: bool, key: Scalar | None) -> None:
        items = value.items
        if old is None or (isinstance(old, Formula) and old.text == "_"):
            return
        if isinstance(old, ListSpec) and value.type == "list" and len(old.items) == len(items):
            assert isinstance(node, Sequence) and isinstance(items, tuple)
            for inner, contract, item in zip(node.items, old.items, items):
                self._refresh(inner, contract, item, node.flow, None)
        elif isinstance(old, DictSpec) and isinstance(items, dict) and old.items.keys() == items.keys():
            assert isinstance(node, Mapping)
            for name, inner in node.entries.items():
                self._refresh(inner, old.items[name], items[name], node.flow, node.keys[name])
        elif isinstance(old, TensorSpec) and value.type == "tensor":
            self._refresh_tensor(node, old, value, in_flow)
        elif not (isinstance(old, Formula) and value.type == "int" and self._holds(old, value.value)):
            text = self._spell(value, in_flow, node.style if isinstance(node, Scalar) else self.style)
            self._replace_value(key, node, text)

    def _replace_value(self, key: Scalar | None, node: Node, text: str) -> None:
        """A block below its key becomes one value beside it."""
        if key is not None and node.span.line > key.span.line and "#" not in key.source.line(key.span.line):
            self.editor.replace(between(key.span, node.span), ": ")
        self.editor.replace(node.span, text)

    def _refresh_tensor(self, node: Node, old: TensorSpec, value: Value, in_flow: bool) -> None:
        """What still holds keeps its spelling: the dtype's name, a constant's name, a `_`."""
        shape = self._sizes(old.shape, value.shape)
        dtype = None if old.dtype is dtype_named(value.dtype or "") else str(value).partition("[")[0]
        if isinstance(node, Scalar):
            if dtype or shape != _texts(old.shape):
                text = f"{dtype or node.text.partition('[')[0]}[{', '.join(shape)}]"
                self.editor.replace(node.span, scalar(text, in_flow, node.style))
            return
        assert isinstance(node, Mapping)
        fields = node.entries
        changes = {"dtype": dtype}
        if old.device is not None and str(old.device) != value.device:
            changes["device"] = value.device
        if old.offset is not None and not self._holds(old.offset, value.offset):
            changes["offset"] = str(value.offset)
        for name, change in changes.items():
            if change is not None and isinstance(field := fields[name], Scalar):
                self.editor.replace(field.span, scalar(change, True, field.style))
        for name, extents, sizes in (("shape", old.shape, value.shape), ("stride", old.stride, value.stride)):
            if extents is not None and (texts := self._sizes(extents, sizes)) != _texts(extents):
                listed = ", ".join(scalar(text, True, self.style) for text in texts)
                self._replace_value(node.keys[name], fields[name], f"[{listed}]")

    def _sizes(self, old: tuple[Extent, ...], new: tuple[int | str, ...]) -> list[str]:
        if len(old) != len(new):
            return [str(size) for size in new]
        return [
            text if self._holds(was, size) else str(size) for text, was, size in zip(_texts(old), old, new)
        ]

    def _holds(self, old: Extent, size: int | str | None) -> bool:
        if isinstance(old, int) or old.text in ("_", str(size)):
            return not isinstance(old, int) or old == size
        if size == "_":
            return False
        sizes = self.analysis.named_sizes()
        try:
            actual = evaluate_size(Formula(str(size), (), old.span), sizes)
            claim = eq(evaluate_size(old, sizes), actual)
            return all(path.env.decide(claim) is True for path in self.analysis.paths)
        except Failure:
            return False

    def _spell(self, value: Value, in_flow: bool, style: str) -> str:
        if value.type in ("tensor", "int"):
            return scalar(str(value), in_flow, style)
        if isinstance(value.items, dict):
            for key in filterfalse(can_be_spelt, value.items):
                raise Failure(
                    codes.CONTRACT,
                    f"cannot write the key {key!a} into a contract: YAML has no lone surrogates",
                    self.tree.keys["outputs"].span,
                    fix="change the key, or write `null` as that output's contract",
                )
            entries = (
                f"{scalar(k, True, style)}: {self._spell(v, True, style)}" for k, v in value.items.items()
            )
            return "{" + ", ".join(entries) + "}"
        if value.type == "list":
            return "[" + ", ".join(self._spell(item, True, style) for item in value.items) + "]"
        return "null"


def _texts(extents: tuple[Extent, ...]) -> list[str]:
    return [str(extent) if isinstance(extent, int) else extent.text for extent in extents]
