"""The verifier, against a stand-in for PyTorch that has one kernel, `mylib::halve`."""

import ast
import textwrap

import pytest

from shapecli.ops import Registry
from shapecli.ops.definitions.entries import overloads_of
from shapecli.ops.definitions.opfile import read_op_file
from shapecli.optools import Rule
from shapecli.optools.variants import strides_of
from shapecli.optools.verify import verify_rule
from shapecli.optools.verify.observations import Observation, RealTensor, Refused, Returned
from shapecli.source import Source
from shapecli.tensor import DTYPE_NAMES

SCHEMA = "mylib::halve(Tensor x, int dim=0) -> Tensor"
CHECKS = "require_dtype(x, FLOATS); require(x.shape[0] % 2 == 0, 'odd')"
RESULT = "return x.new_empty(x.shape[0] // 2, x.shape[1])"


def halve(dtype, rows, columns, fill):
    if rows % 2 or not dtype.is_floating_point:
        return Refused("RuntimeError: no")
    shape = (rows // 2, columns)
    return Returned(RealTensor(dtype.name, shape, strides_of(shape, None), 0, storage=1))


class StandIn:
    def __init__(self, kernel=halve, schema=SCHEMA):
        self.kernel, self.schema = kernel, schema

    def observe(self, trials):
        return [Observation(self._run(trial)) for trial in trials]

    def _run(self, trial):
        assert ast.unparse(trial.call.tree) == "torch.ops.mylib.halve(_tensor(0, (n, m)))"
        dtype = DTYPE_NAMES[trial.variant.dtypes.get(0, "f32")]
        return self.kernel(dtype, trial.sizes["n"], trial.sizes["m"], trial.fill)

    def graphs(self, probes):
        return [None for _ in probes]

    def trace(self, probes):
        return [Refused("no compiler", "unavailable") for _ in probes]

    def probe(self, probes):
        return [[] for _ in probes]

    def declarations(self, names):
        return [self.schema for _ in names]


def verify(*lines, pytorch=None, marks="", key=""):
    text = f"""
        ops:
          - schema: {SCHEMA}
            {key}
            meta: |
              {"; ".join(lines)}
            examples:
              - torch.ops.mylib.halve(f32[n, m]) -> _{marks}
    """
    file = read_op_file(Source("mylib.yaml", textwrap.dedent(text)))
    (entry,) = file.entries
    return verify_rule(Rule(entry, overloads_of(entry)), Registry([[file]]), pytorch or StandIn())


def test_a_right_rule_agrees():
    verdict = verify(CHECKS, RESULT)
    assert (verdict.findings, verdict.skipped) == ([], [])
    assert verdict.calls > 25


@pytest.mark.parametrize(
    ("lines", "message", "place"),
    [
        (["require_dtype(x, FLOATS)", RESULT], "accepts a call that PyTorch refuses", "n = 1, m = 1"),
        (["require(x.shape[0] % 2 == 0, 'odd')", RESULT], "accepts a call that PyTorch refuses", "i64 for"),
        (
            [CHECKS, "require(x.shape[1] > 0, 'empty')", RESULT],
            "the rule says shape-mismatch: empty",
            "m = 0",
        ),
        (
            [CHECKS, "return x.new_empty(x.shape[0] // 2, max(x.shape[1], 2))"],
            "gives float32[0, 0], but",
            "m = 0",
        ),
        ([CHECKS, RESULT + ".float()"], "PyTorch gives float64", "f64 for"),
        ([CHECKS, "return torch.empty_like(x[::2])"], "the strides", "transposed for"),
        ([CHECKS, "return x.new_empty(new_dynamic_size(1), x.shape[1])"], "allows only 1 to", "n = 0"),
        ([CHECKS, "return x.new_empty(x.shape[0] // 2, missing)"], "the rule itself fails", "n = "),
    ],
)
def test_a_wrong_rule_is_shown_at_its_smallest(lines, message, place):
    (finding,) = verify(*lines).findings
    assert message in finding.message
    assert place in finding.notes[0]


def test_a_view_is_told_from_a_new_tensor():
    def aliasing(*arguments):
        outcome = halve(*arguments)
        return Returned(outcome.value._replace(storage=0)) if isinstance(outcome, Returned) else outcome

    (finding,) = verify(CHECKS, RESULT, pytorch=StandIn(aliasing)).findings
    assert "the storage of tensor 1, but the rule new storage 1" in finding.message


def test_an_error_that_other_data_avoids_is_no_disagreement():
    def picky(dtype, rows, columns, fill):
        return (
            halve(dtype, rows, columns, fill) if fill == "counting" else Refused("IndexError: 0 is no pivot")
        )

    assert verify(CHECKS, RESULT, pytorch=StandIn(picky)).findings == []


def test_what_cannot_be_tried_is_not_counted_as_agreement():
    verdict = verify(RESULT, pytorch=StandIn(lambda *_: Refused("no GPU", "unavailable")))
    assert (verdict.findings, verdict.calls) == ([], 0)
    assert [finding.message for finding in verdict.skipped] == ["not verified: no GPU"]


@pytest.mark.parametrize(
    ("key", "subject"),
    [("saves: x", "gradients"), ("untraceable: pass", "tracers"), ("tags: view", "its tags")],
)
def test_a_key_that_cannot_be_tried_is_not_passed_over(key, subject):
    verdict = verify(CHECKS, RESULT, key=key, marks="; other gradients because it is a test")
    assert verdict.findings == []
    assert [f.message for f in verdict.skipped] == [
        f"not verified: no example could be compared on {subject}"
    ]


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        (None, "PyTorch has no mylib::halve"),
        (SCHEMA.replace("dim=0", "dim=-1"), "has `int dim=0` where PyTorch has `int dim=-1`"),
        (SCHEMA.replace("int dim", "*, int dim"), "where PyTorch has `*, int dim=0`"),
        (SCHEMA.replace(", int dim=0", ""), "has 2 arguments where PyTorch has 1"),
    ],
)
def test_schemas_are_compared(schema, message):
    (finding,) = verify(CHECKS, RESULT, pytorch=StandIn(schema=schema)).findings
    assert message in finding.message


NOT_EMPTY = "require(x.shape[1] > 0, 'empty')"
STRICTER = "; stricter in shape-mismatch because rows hold something"
LOOSER = '; looser in "RuntimeError" because the data decides'


@pytest.mark.parametrize(
    ("lines", "marks"),
    [
        ([CHECKS, NOT_EMPTY, RESULT], STRICTER),
        (["require_dtype(x, FLOATS)", RESULT], LOOSER),
        (["require_dtype(x, FLOATS)", NOT_EMPTY, RESULT], STRICTER + LOOSER),
    ],
)
def test_a_mark_excuses_the_difference_that_it_names(lines, marks):
    assert verify(*lines).findings != []
    assert verify(*lines, marks=marks).findings == []


@pytest.mark.parametrize(
    ("lines", "marks", "message"),
    [
        ([CHECKS, NOT_EMPTY, "require_dtype(x, FULL_FLOATS)", RESULT], STRICTER, "says dtype-mismatch"),
        ([CHECKS, NOT_EMPTY, RESULT + ".float()"], STRICTER, "PyTorch gives float64"),
        (["require_dtype(x, FLOATS)", NOT_EMPTY, RESULT], STRICTER, "accepts a call that PyTorch refuses"),
        (["require_dtype(x, FLOATS)", RESULT], LOOSER.replace("Runtime", "Index"), "accepts a call"),
    ],
)
def test_a_mark_excuses_nothing_else(lines, marks, message):
    assert message in verify(*lines, marks=marks).findings[0].message


@pytest.mark.parametrize(
    ("marks", "shown"), [(STRICTER, "stricter in shape-mismatch"), (LOOSER, 'looser in "RuntimeError"')]
)
def test_a_needless_mark_is_a_disagreement(marks, shown):
    (finding,) = verify(CHECKS, RESULT, marks=marks).findings
    assert f"the mark `{shown}` is needless" in finding.message
