"""Whatever the simple reader takes, it reads as PyYAML does."""

import os
import random

import pytest

from shapecli import codes
from shapecli.source import Source
from shapecli.yamltree import Mapping, Scalar
from shapecli.yamltree.general import read_any
from shapecli.yamltree.simple import read_simple
from tests.support import ROOT

EVERYTHING = """\
# größe
symbols:   # sizes
  batch: {max: 64, hint: -4 , of: [a b, {c.d: 'e'}], }

  d: 768 # wide
inputs:
    x: f32[batch, 3 * d]
    größe: "f32[2]"
guards:
  - seq % 2 == 0
  -  [a#b, "c"]
ops:
  rule: |
     a

      b # c
    # d
  tags: []
body: |
  y = x[1:]

outputs: [y, ../z]
"""
PIECES = [
    *" \n:#-[]{},'\"|>&*!?%@`\\\t.a1~\x85\xa0",
    "  ",
    ": ",
    " #",
    "- ",
    "\n  ",
    "\n \n",
    "---",
    "...",
    "<<",
]
ROUNDS = 5000 * max(1, int(float(os.environ.get("SHAPECLI_FUZZ_SECONDS", 0))))


def whole(node):
    if isinstance(node, Scalar):
        return node.start, node.end, node.text, node.style, node.plain
    if isinstance(node, Mapping):
        inner = [(name, whole(node.keys[name]), whole(value)) for name, value in node.entries.items()]
    else:
        inner = list(map(whole, node.items))
    return type(node), node.start, node.end, node.flow, inner


def is_simple(text):
    source = Source("a.yaml", text)
    tree = read_simple(source)
    assert tree is None or whole(tree) == whole(read_any(source, codes.INVALID_PROGRAM)), text
    return tree is not None


def test_the_usual_forms_are_simple():
    assert is_simple(EVERYTHING)
    samples = [is_simple(path.read_text()) for path in (ROOT / "samples").rglob("*.yaml")]
    assert sum(samples) > len(samples) * 0.7


@pytest.mark.parametrize(
    "text", ["", "a: 1\na: 2", "a:\nb: 1", "a: " + "[" * 70 + "]" * 70, "a" * 1100 + ": 1", "a: |\n  b"]
)
def test_what_is_left_to_pyyaml(text):
    assert not is_simple(text)


def test_damaged_files_are_read_alike_or_not_at_all():
    draw, simple = random.Random(0), 0
    for _ in range(ROUNDS):
        text = EVERYTHING[: draw.choice([None, None, draw.randrange(len(EVERYTHING))])]
        for _ in range(draw.randint(1, 3)):
            at = draw.randint(0, len(text))
            text = text[:at] + draw.choice([*PIECES, ""]) + text[at + draw.choice([0, 0, 1, 1, 2, 6]) :]
        simple += is_simple(text)
    assert simple > ROUNDS // 10
