"""Seeded mutation fuzzing of the readers. SHAPECLI_FUZZ_SECONDS turns the quick run into a long one."""

import itertools
import os
import random
import signal
import time

import pytest

from shapecli.files import decode
from shapecli.findings import Failure
from shapecli.ops.definitions.schema import parse_schema
from shapecli.program import Options, infer_source
from shapecli.render.json_lines import json_line
from shapecli.render.terminal import Terminal
from shapecli.render.text import write_report
from shapecli.source import Source
from shapecli.yamltree import Mapping, Scalar, parse_yaml

QUICK_CASES = 600
HANG_SECONDS = 20
PIECES = [
    *"[]{}(),:-?*&!|>'\"#%@`\\/.=_~ \t\n\r\0\x1b\xa0\u2028\ufeffé长²٣0189ajn",
    *(
        "<<",
        "&a ",
        "*a",
        "!!str ",
        "---\n",
        "\n  ",
        "**",
        "//",
        "-1",
        "1e9",
        "9" * 30,
        "null",
        "min(",
        "lambda",
    ),
    *("Tensor", "(a!)", "->", "[]", "int[2]", "=None", "::", "math.floor(", " if ", "not ", "x", "n", "_"),
]
SHAPES = [
    "f32[batch, 3 * n, n // 2 + 1]",
    "torch.float16[min(n, 4), max(batch, 2) % 3, 1_024,]",
    "i64[]",
    "bool[math.floor(n * 1.5), (n - 1) ** 2]",
    "{dtype: f32, shape: [n, 4], stride: [1, n], offset: 2 * n, device: 'cuda:1'}",
    "{dtype: f32, shape: [batch, j, 8], layout: jagged}",
]
SCHEMAS = [
    "aten::add.Tensor(Tensor self, Tensor other, *, Scalar alpha=1) -> Tensor",
    "aten::split(Tensor(a -> *) self, SymInt split_size, int dim=0) -> Tensor(a)[]",
    'my::op(Tensor?[] at, int[2] stride=[1,1], str mode="a, b", float? eps=1e-05) -> (Tensor a, Tensor b)',
    "my::fill_(Tensor(a!) x, ScalarType? dtype=None, bool[3] mask=[True, False, True]) -> ()",
]
PROGRAMS = [
    """\
version: 1
symbols:
  batch: &b {min: 1, max: 64}
  n: {<<: *b, hint: 8}
  d: 4
inputs:
  x: f32[batch, n, d]
  v: {dtype: f32, shape: [d], storage: x, offset: 1}
body: |
  out = x + v  # sum
  size = [n // 2, {"k": x}]
outputs: {out: "f32[batch, _, 4]", size: [n // 2, {k: null}]}
guards:
  - n % 2 == 0
envs:
  serve: {symbols: {batch: 1}, target: torch-2.9}
stubs: {a.b: "lambda x: x"}
""",
    """\
{"inputs": {"x": "f32[n]"}, "body": "out = torch.ops.my.op(x)\\n", "outputs": ["out"], "path": ["."],
 "ops": [{"schema": "my::op(Tensor x) -> Tensor", "meta": "return x.new_empty([2])"}]}
""",
]


def mutants(seeds, fewest=QUICK_CASES):
    rng = random.Random(0)
    seconds = float(os.environ.get("SHAPECLI_FUZZ_SECONDS", 0))
    deadline = time.monotonic() + seconds
    for number in itertools.count():
        if number >= fewest and time.monotonic() >= deadline:
            return
        text = rng.choice(seeds)
        for _ in range(rng.choice([1, 1, 2, 4])):
            start = rng.randrange(len(text) + 1)
            end = start + rng.choice([0, 0, 1, 1, 3, 12])
            other = rng.choice(seeds)[rng.randrange(len(text) + 1) :][: rng.randrange(30)]
            piece = rng.choice(PIECES)
            text = text[:start] + rng.choice(["", piece, piece, piece, other, piece * 100]) + text[end:]
        yield text


def read_yaml(text):
    pending = [parse_yaml(decode("a.yaml", text.encode()))]
    while pending:
        node = pending.pop()
        assert node.span.line >= 1
        if isinstance(node, Scalar):
            assert node.snippet().span(1, 0, 1, 1).line >= 1
        else:
            pending += node.entries.values() if isinstance(node, Mapping) else node.items


def read_schema(text):
    printed = str(parse_schema(text))
    if "\\" not in printed:  # a string default is printed with escapes, but read without
        assert str(parse_schema(printed)) == printed


def read_program(text):
    report = infer_source(Source("a.yaml", text.replace("\r", "\n")), Options())
    assert [d for d in report.diagnostics if d.code == "internal"] == []
    assert json_line(report).isascii()
    write_report(Terminal(), report)


def read_shape(text):
    read_program(f"inputs:\n  x: {text}\n  v: f32[n]\nbody: out = x\noutputs:\n  out: {text}\n")


@pytest.mark.parametrize(
    ("read", "seeds"),
    [(read_yaml, PROGRAMS), (read_shape, SHAPES), (read_schema, SCHEMAS), (read_program, PROGRAMS)],
    ids=["yaml", "shapes", "schemas", "programs"],
)
def test_no_input_crashes_or_hangs_a_reader(read, seeds):
    def hung(*args):
        pytest.fail(f"hangs on {text!r}")

    previous = signal.signal(signal.SIGVTALRM, hung)
    outcomes = set()
    try:
        for text in mutants(seeds):
            signal.setitimer(signal.ITIMER_VIRTUAL, HANG_SECONDS)
            try:
                read(text)
                outcomes.add("read")
            except Failure as failure:
                outcomes.add(failure.finding.code.name)
            except Exception as error:
                raise AssertionError(f"fails on {text!r}") from error
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
    assert {"read"} <= outcomes <= {"read", "invalid-program", "invalid-opdef", "limit"}
