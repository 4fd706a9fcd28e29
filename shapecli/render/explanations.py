"""The long explanation of each finding code, kept in `explanations.yaml`."""

from __future__ import annotations

import os
from functools import cache
from typing import NamedTuple

from shapecli.files import Files
from shapecli.yamltree import parse_yaml
from shapecli.yamltree.fields import as_mapping, as_text


class Explanation(NamedTuple):
    summary: str
    paragraphs: list[str]
    failing: str | None
    mended: str | None


@cache
def explanations() -> dict[str, Explanation]:
    source = Files().read_source(os.path.join(os.path.dirname(__file__), "explanations.yaml"))
    found = {}
    for code, node in as_mapping(parse_yaml(source), "the explanations").entries.items():
        texts = {key: as_text(value, key) for key, value in as_mapping(node, code).entries.items()}
        paragraphs = texts["text"].strip().split("\n")
        found[code] = Explanation(texts["summary"], paragraphs, texts.get("failing"), texts.get("mended"))
    return found
