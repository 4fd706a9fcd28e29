"""Comparisons as a comment for a pull request."""

from __future__ import annotations

import re
from collections.abc import Sequence

from shapecli.compare import Comparison
from shapecli.program import Diagnostic, Place
from shapecli.render.diff.sentences import MOST_CHANGES, NOT_RUN, is_quiet, kept_text, meaning, summary
from shapecli.render.escape import printable

_SPECIAL = re.compile(r"[\\`*_\[\]<>|~&$!]")


def diff_markdown(comparisons: Sequence[Comparison], troubles: Sequence[Diagnostic]) -> str:
    blocks = ["## Shape changes"]
    if comparisons or not troubles:
        blocks.append(summary(comparisons))
    if troubles:
        blocks.append(
            "\n".join(f"- **Not compared**: {_prose(d.message)} {_where(d.place)}" for d in troubles)
        )
    for comparison in comparisons:
        if not is_quiet(comparison):
            blocks += _blocks(comparison)
    return "\n\n".join(blocks)


def _blocks(comparison: Comparison) -> list[str]:
    blocks = [
        f"### {_code(comparison.left)} → {_code(comparison.right)}",
        f"**{comparison.relation}**: {_prose(meaning(comparison))}.",
    ]
    for witness in comparison.witnesses:
        lines = [f"- {_prose(witness.message)}: {_prose(witness.reason)}"]
        if witness.place is not None and witness.place.source.strip():
            lines.append(f"  - {_where(witness.place)}: {_code(witness.place.source.strip())}")
        blocks.append("\n".join(lines + [f"  - {NOT_RUN}"] * (not witness.ran)))
    rows = [("kept", _prose(kept_text(comparison)), "")] if comparison.kept else []
    rows += [(c.kind, _prose(c.message), _where(c.place)) for c in comparison.changes[:MOST_CHANGES]]
    if len(comparison.changes) > MOST_CHANGES:
        rows.append(("...", f"{len(comparison.changes) - MOST_CHANGES} more", ""))
    if comparison.changes:
        table = [("", "change", "where"), ("---",) * 3, *rows]
        cells = [[re.sub(r"(?<!\\)\|", r"\\|", cell) for cell in row] for row in table]
        blocks.append("\n".join(f"| {' | '.join(row)} |" for row in cells))
    return blocks


def _code(text: str) -> str:
    text = printable(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def _prose(text: str) -> str:
    """Keeps quoted names as code. Nothing else that came from a file can act as markup or a mention."""
    pieces = re.split(r"`([^`]+)`", printable(text))
    plain = [_SPECIAL.sub(r"\\\g<0>", piece).replace("@", "@&#8203;") for piece in pieces]
    return "".join(f"`{piece}`" if at % 2 else plain[at] for at, piece in enumerate(pieces))


def _where(place: Place | None) -> str:
    return "" if place is None else _code(f"{place.file}:{place.line}")
