import pytest

from shapecli.findings import Failure
from shapecli.ops.definitions.schema import parse_schema


@pytest.mark.parametrize(
    "text",
    [
        "aten::add.Tensor(Tensor self, Tensor other, *, Scalar alpha=1) -> Tensor",
        "aten::max.dim(Tensor self, int dim, bool keepdim=False) -> (Tensor values, Tensor indices)",
        "aten::index_put_(Tensor(a!) self, Tensor?[] indices, Tensor values) -> Tensor(a!)",
        "my::pool(Tensor x, int[2] size=[2, 2], SymInt[]? p=None, str m='max', float e=1e-05) -> Tensor[]",
        "my::join(Tensor *tensors) -> ()",
    ],
)
def test_a_schema_prints_back(text):
    assert str(parse_schema(text)) == text


def test_alias_marks():
    schema = parse_schema("aten::split(Tensor(a -> *) self, Tensor! out) -> Tensor(a)[]")
    assert [(p.type.alias, p.type.written) for p in schema.parameters] == [("a", False), (None, True)]
    assert schema.results[0].type.is_list and schema.results[0].type.alias == "a"


@pytest.mark.parametrize(
    ("text", "cause", "fix"),
    [
        ("my::op(Tensr x) -> Tensor", "found `Tensr`", "Tensor"),
        ("op(Tensor x) -> Tensor", "expected `::`", "mylib::op"),
        ("my::op(Tensor x)", "found the end", "-> Tensor"),
        ("my::op(Tensor x, int x) -> Tensor", "declared twice", ""),
        ("my::op(int n=many) -> Tensor", "a default value", ""),
        ("my::op(Tensor x int n) -> Tensor", "expected `,` or `)`", ""),
    ],
)
def test_a_bad_schema_names_its_fault(text, cause, fix):
    with pytest.raises(Failure) as raised:
        parse_schema(text)
    finding = raised.value.finding
    assert finding.code.name == "invalid-opdef" and cause in finding.message and fix in (finding.fix or "")
