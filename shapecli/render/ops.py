"""Op rules as text: an overview, a list, and single rules in full."""

from __future__ import annotations

from collections.abc import Sequence

from shapecli.optools import Rule
from shapecli.render.escape import count
from shapecli.render.terminal import Piece, Terminal


def _op_names(rules: Sequence[Rule]) -> set[str]:
    return {op.schema.name for rule in rules for op in rule.overloads}


def _counts(rules: Sequence[Rule]) -> list[str]:
    return [
        count(len(_op_names(rules)), "op"),
        count(sum(len(rule.overloads) for rule in rules), "overload"),
        count(len({name for rule in rules for name in rule.python_names}), "Python name"),
        count(sum(len(rule.entry.examples) for rule in rules), "example"),
    ]


def print_families(rules: Sequence[Rule]) -> None:
    families: dict[str, list[Rule]] = {}
    for rule in rules:
        families.setdefault(rule.family.partition("/")[0], []).append(rule)
    rows: list[list[Piece]] = [[(name, "bold"), *_counts(members)] for name, members in families.items()]
    terminal = Terminal()
    terminal.table([*rows, [("in all", "bold"), *_counts(rules)]], indent=0)
    terminal.flush()


def print_ops(rules: Sequence[Rule]) -> None:
    rows: dict[str, tuple[str, dict[str, None]]] = {}
    for rule in rules:
        for op in rule.overloads:
            rows.setdefault(op.schema.name.replace("::", "."), (rule.family, {}))[1].update(
                dict.fromkeys(op.python)
            )
    terminal = Terminal()
    terminal.table(
        [
            [(name, "bold"), (family, "dim"), ", ".join(python)]
            for name, (family, python) in sorted(rows.items())
        ],
        indent=0,
    )
    terminal.paragraph(", ".join(_counts(rules)))
    terminal.flush()


def print_rules(rules: Sequence[Rule]) -> None:
    terminal = Terminal()
    for position, rule in enumerate(rules):
        if position:
            terminal.line()
        terminal.line((f"{rule.path}:{rule.entry.span.line}", "dim"))
        for op in rule.overloads:
            terminal.paragraph((str(op.schema), "" if op.form else "bold"), indent=4)
        sections = {
            "python": [", ".join(rule.python_names)] if rule.python_names else [],
            "tags": [", ".join(rule.entry.tags)] if rule.entry.tags else [],
            "rule": rule.entry.meta.text.rstrip().split("\n"),
            "examples": [example.text.strip() for example in rule.entry.examples],
        }
        for title, lines in sections.items():
            if lines:
                terminal.line((title, "bold"))
            for line in lines:
                terminal.line(f"  {line}")
    terminal.flush()
