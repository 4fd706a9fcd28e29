import pytest

from shapecli.ops import Registry
from shapecli.ops.definitions.opfile import read_op_file
from shapecli.optools import check_example
from shapecli.source import Snippet, Source


def check(text):
    return check_example(Snippet(Source("ops.yaml", text), text), Registry())


@pytest.mark.parametrize(
    "example",
    [
        "f32[a, b].t() -> f32[b, _]",
        "f32[a, b].shape -> (a, b)",
        "f32[a].dtype -> torch.float32",
        "f32[a].numel() > 3 -> a >= 4",
        "f32[a].nonzero() -> i64[u0, 1]",
        "f32[a].view(-1, 2) -> f32[(a + 1) // 2, 2] if (a + 1) % 2 == 1",
        "f32[a].topk(3).values -> f32[3] if a > 2",
        "f32[a - 4].sum() -> f32[()]",
        "[bool(n) for n in (x := f32[0, 2]).shape + (x.ndim,)] -> [False, True, True]",
        "f32[3].view(2) -> shape-mismatch",
        "i64[a].long().mean() -> dtype-mismatch",
        'f32[a].topk(3)[0] -> f32[3] if a > 2; stricter in limit because so; looser in "x" because a -> b',
    ],
)
def test_true_examples_hold(example):
    assert check(example) is None


@pytest.mark.parametrize(
    ("example", "message"),
    [
        ("f32[a, b].t() -> f32[a, b]", "expected f32[a, b], but the call gives f32[b, a]"),
        ("f32[a] -> f64[a]", "expected f64[a], but"),
        ("f32[a] -> f32[a, 1]", "expected f32[a, 1], but"),
        ("f32[a] -> f32[min(a, 100000)]", "but the call gives f32[a]"),
        ("f32[a, b].shape -> (a,)", "expected (a,), but the call gives (a, b)"),
        ("f32[a].ndim -> True", "expected True, but the call gives 1"),
        ("f32[a].ndim -> 1.0", "expected 1.0, but"),
        ("f32[a].numel() > 3 -> True", "expected True, but"),
        ("f32[a].nonzero() -> i64[a, 1]", "but the call gives i64[u0, 1]"),
        ("f32[a].topk(3).values -> f32[3]", "expected no guards, but the call adds `a >= 3`"),
        ("f32[a].topk(3).values -> f32[3] if a >= 4", "expected the guards `a >= 4`"),
        ("f32[a] -> f32[a] if a >= 2", "but the call adds none"),
        ("f32[3].view(2) -> f32[2]", "the call gives shape-mismatch"),
        ("f32[3].view(2) -> dtype-mismatch", "expected dtype-mismatch, but the call gives shape-mismatch"),
        ("f32[a].view(2) -> shape-mismatch", "but the call gives f32[2] if a == 2"),
    ],
)
def test_false_examples_fail(example, message):
    assert message in check(example).message


def test_unlike_guards_come_with_sizes_that_tell_them_apart():
    assert check("f32[a].topk(3).values -> f32[3] if a >= 4").notes == ("only the rule admits a = 3",)


@pytest.mark.parametrize(
    ("example", "message", "fix"),
    [
        ("f32[a].t()", "it has no ` -> `", "CALL -> RESULT"),
        ("f32[].t() -> f32[()]", "syntax error", "`f32[()]`"),
        ("f32[a] -> shape-mismtach", "is not a finding's code", "`shape-mismatch`"),
        ("f32[a] -> f32[b]", "cannot work out the expected result", ""),
        ("f32[a] -> f32[a] if b > 1", "cannot read the guards", ""),
        ("f32[1.5] -> f32[1]", "sizes must be integers", ""),
        ("f32[-1] -> f32[1]", "negative size", ""),
        ("f32[a] -> f32[a]; stricter in limit", "cannot read the mark", "stricter in CODE because REASON"),
        ("f32[a] -> f32[a]; looser because of data", "cannot read the mark", 'looser in "words of'),
        ("f32[a] -> f32[a]; stricter in limt because so", "is not a finding's code", "`limit`"),
    ],
)
def test_faulty_examples_are_explained(example, message, fix):
    finding = check(example)
    assert (finding.code.name, finding.span.line) == ("invalid-opdef", 1)
    assert message in finding.message
    assert fix in (finding.fix or "")


WRAPPED = """\
ops:
  - schema: mylib::halve(Tensor x,
      int dim=0) -> Tensor
    meta: |
      require(x.shape[dim] % 2 == 0,
              f"{x} has an odd size "
              f"in dimension {missing}")
      return x.new_empty(x.shape[dim] // 2)
    examples:
      - torch.ops.mylib.halve(f32[n])
          -> f32[n // 2] if n % 2 == 0
      - torch.ops.mylib.halve(f32[3])
          -> shape-mismatch
"""


def test_wrapped_lines_are_read_whole_and_findings_keep_their_places():
    file = read_op_file(Source("ops.yaml", WRAPPED))
    true, false = (check_example(example, Registry([[file]])) for example in file.entries[0].examples)
    assert true is None
    assert (false.span.line, false.span.column, false.span.end_line) == (12, 9, 13)
    assert [(label.span.line, label.span.text) for label in false.labels] == [(7, "missing")]
