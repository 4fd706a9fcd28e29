import json

import pytest
import yaml

from tests.support import run_cli

HEAD = """\
# größe
symbols: {d: 8}
inputs:
  x: &spec f32[batch, seq, d]  # it's the input
body: |
  out = x.view(batch, seq // 2, 16)
  n = seq + 1
  both = (x, {"n": n}, 0.5)
"""
OUT = "f32[batch, seq // 2, 16]"
EVEN = "guards: [seq % 2 == 0]"


@pytest.fixture
def update(tmp_path):
    def run(data, status=0):
        path = tmp_path / "p.shapes.yaml"
        path.write_bytes(data)
        result = run_cli("check", "--update", path)
        assert result.exit_code == status, result.output
        updated = path.read_bytes()
        assert "updated" not in run_cli("check", "--update", path).output
        assert (path.read_bytes(), run_cli("check", path).exit_code) == (updated, status)
        return updated

    return run


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("outputs: [out, n]  # c\n# end\n", f"outputs:  # c\n  out: {OUT}\n  n: seq + 1\n{EVEN}\n# end\n"),
        ("outputs: out", f"outputs:\n  out: {OUT}\n{EVEN}"),
        ("outputs:\n- 'out'  # c\n- n\n", f"outputs:\n  'out': {OUT}  # c\n  n: seq + 1\n{EVEN}\n"),
        ("outputs:\n    - out\n", f"outputs:\n    out: {OUT}\n{EVEN}\n"),
        ("outputs: [\n  out,  # c\n  n]\n", f'outputs: {{\n  out: "{OUT}",  # c\n  n: seq + 1}}\n{EVEN}\n'),
        ("outputs: [both]\n", f'outputs:\n  both: ["f32[batch, seq, 8]", {{n: seq + 1}}, null]\n{EVEN}\n'),
        ("outputs:\n  out:\n  n: null\n", f"outputs:\n  out: {OUT}\n  n: null\n{EVEN}\n"),
        ("outputs: {out, n: 3}\n", f'outputs: {{out: "{OUT}", n: seq + 1}}\n{EVEN}\n'),
        (
            "outputs: {out: 'float[_, 5, 2 * d]'}\n",
            f"outputs: {{out: 'float[_, seq // 2, 2 * d]'}}\n{EVEN}\n",
        ),
        ("outputs:\n  n:\n    - 1\n", f"outputs:\n  n: seq + 1\n{EVEN}\n"),
        (
            "outputs:\n  out: {dtype: f16, shape: [_, 1, 16]}\n",
            f"outputs:\n  out: {{dtype: f32, shape: [_, seq // 2, 16]}}\n{EVEN}\n",
        ),
        (
            "outputs:\n  both:\n  - _ # c\n  - {n: 1}\n  - ~\n",
            f"outputs:\n  both:\n  - _ # c\n  - {{n: seq + 1}}\n  - ~\n{EVEN}\n",
        ),
        (
            "outputs:\n  out:\n    dtype: f32\n    shape:\n    - 1\n",
            f"outputs:\n  out:\n    dtype: f32\n    shape: [batch, seq // 2, 16]\n{EVEN}\n",
        ),
        ("guards: []\n", f"{EVEN}\n"),
        ("guards:\n", f"{EVEN}\n"),
        ("guards: [batch < 4]  # c\n", f"{EVEN}  # c\n"),
        ("guards: [seq % 8 == 0]\n", "guards: [seq % 8 == 0]\n"),
        ("guards:\n - 'batch < 4'\n - seq > 9  # c\n", "guards:\n # c\n - 'seq % 2 == 0'\n"),
    ],
)
def test_only_the_contract_changes(update, before, after):
    assert update((HEAD + before).encode()).decode() == HEAD + after


def test_guards_that_are_no_longer_needed_go(update):
    program = "inputs:\n  x: f32[n]\nbody: pass\nguards:"
    assert update(f"{program}\n  - n > 4\n".encode()).decode() == f"{program} []\n"


def test_without_outputs_the_guards_go_before_the_body(update):
    assert update(HEAD.encode()).decode() == HEAD.replace("body:", f"{EVEN}\nbody:")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_encoding_and_line_ends_stay(update, encoding):
    def saved(text):
        return (HEAD + text).replace("\n", "\r\n").encode(encoding)

    assert update(saved("outputs: [out]\n")) == saved(f"outputs:\n  out: {OUT}\n{EVEN}\n")


def test_json_stays_json(update):
    program = {"inputs": {"x": "f32[n]"}, "body": "out = x.view(-1, 2)\nk = 3", "outputs": ["out", "k"]}
    expected = {**program, "outputs": {"out": "f32[n // 2, 2]", "k": "3"}, "guards": ["n % 2 == 0"]}
    assert json.loads(update(json.dumps(program, indent=2).encode())) == expected


def test_data_dependent_sizes(update):
    text = "inputs:\n  x: f32[n]\nbody: out = torch.cat([x[x > 0], x[x < 0], x])\noutputs: [out]\n"
    assert b"  out: f32[n + u0 + u1]\n" in update(text.encode())


@pytest.mark.parametrize(
    "rest",
    ["  x.view(-1, -1)\noutputs: [out]\n", "outputs:\n  out: *spec\n", "outputs:\n  n:\n  - 1  # c\n  - 2\n"],
    ids=["error", "alias", "comment"],
)
def test_leaves_the_file_alone_when_unsure(update, rest):
    assert update((HEAD + rest).encode(), status=1) == (HEAD + rest).encode()


def with_key(key):
    return f"inputs:\n  x: f32[n]\nbody: |\n  out = {{{key!a}: x}}\noutputs: [out]\n".encode()


@pytest.mark.parametrize(
    "key", ["\x7f", "a\x85", "\u2028", "\uffff", "a ", "é\n\U0001f600", "\U000e0001", "<<", ""]
)
def test_any_key_is_written_so_that_it_reads_back(update, key):
    assert yaml.safe_load(update(with_key(key)))["outputs"] == {"out": {key: "f32[n]"}}


def test_a_key_that_yaml_cannot_hold_is_refused(tmp_path):
    path = tmp_path / "p.yaml"
    path.write_bytes(with_key("a\ud800"))
    result = run_cli("check", "--update", "--format", "concise", path)
    assert (result.exit_code, path.read_bytes()) == (1, with_key("a\ud800"))
    assert r"p.yaml:5:1: contract cannot write the key 'a\ud800'" in result.stdout
