import pytest

from tests.support import codes, infer_text

PROGRAM = """\
symbols: {d: 8}
inputs:
  x: f32[batch, seq, d]
body: |
  pairs = x.view(batch, seq // 2, 16)
  found = x.nonzero()
  twice = torch.cat([found, found])
  mixed = (seq + 1, {"x": x})
"""


@pytest.mark.parametrize(
    "contract",
    [
        'pairs: "f32[batch, seq // 2, 2 * d]"',
        'pairs: "float32[_, (seq + 1) // 2, _]"',
        "pairs: null",
        "pairs: {dtype: f32, shape: [batch, _, 16], stride: [_, 16, 1], device: cpu, storage: x}",
        'twice: "i64[2 * count, 3]", found: "i64[count, 3]"',
        'twice: "i64[2 * count, 3]"',
        'mixed: [1 + seq, {x: "f32[_, _, 8]"}]',
    ],
)
def test_met(contract):
    assert codes(infer_text(f"{PROGRAM}outputs: {{{contract}}}")) == []


@pytest.mark.parametrize(
    ("contract", "says"),
    [
        ('pairs: "f32[batch, seq, 16]"', "dimension 1 of `pairs` is seq // 2, but its contract says seq"),
        ('pairs: "f16[batch, _, 16]"', "the dtype f32"),
        ('pairs: "f32[batch, _]"', "3 dimensions"),
        ('pairs: "f32[bacth, _, 16]"', "says bacth"),
        ("pairs: {dtype: f32, shape: [_, _, _], device: cuda}", "the device cpu"),
        ("pairs: 3", "not an int"),
        ('found: "i64[count, 3]", twice: "i64[count, 3]"', "says count"),
        ('found: "i64[batch, 3]"', "says batch"),
        ("mixed: [seq, null]", "`mixed[0]` is seq + 1"),
        ("mixed: [null]", "not a list of 1"),
        ("mixed: [null, {y: null}]", "keys"),
    ],
)
def test_breached(contract, says):
    (found,) = infer_text(f"{PROGRAM}outputs: {{{contract}}}").diagnostics
    assert (found.code, found.place.line) == ("contract", 9)
    assert says in found.message


@pytest.mark.parametrize(
    ("allowed", "expected"),
    [
        ("[seq % 2 == 0]", []),
        ("[seq % 4 == 0, batch < 9]", []),
        ("[]", ["contract"]),
        ("[seq % 3 == 0]", ["contract"]),
        ("[sq % 2 == 0]", ["invalid-program"]),
        ("[seq %]", ["invalid-program"]),
        ("[min(seq, 2) == 2]", ["invalid-program"]),
    ],
)
def test_guards(allowed, expected):
    assert codes(infer_text(f"{PROGRAM}guards: {allowed}")) == expected


def test_runtime_guards_are_exempt():
    report = infer_text("inputs:\n  i: i32[]\nbody: torch._check(i.item() < 4)\nguards: []")
    assert ([guard.kind for guard in report.guards], codes(report)) == (["runtime"], [])


def test_an_error_does_not_also_breach_the_contract():
    assert codes(infer_text("body: out = torch.ones(2).view(3)\noutputs:\n  out: f32[3]")) == [
        "shape-mismatch"
    ]
