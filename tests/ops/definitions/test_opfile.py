import textwrap

import pytest

from shapecli.findings import Failure
from shapecli.ops import Registry
from shapecli.ops.definitions.builtin import BuiltinLayer, builtin_paths
from shapecli.ops.definitions.layers import LoadedLayer
from shapecli.ops.definitions.opfile import read_op_file
from shapecli.source import Source


def read(text, path="ops.yaml"):
    return read_op_file(Source(path, textwrap.dedent(text).lstrip("\n")))


FAMILY = """
    ops:
      - each: [up, {name: down, python: [torch.down, Tensor.down]}]
        schema: my::$name(Tensor self) -> Tensor
        inplace: true
        out: true
        meta: return torch.empty_like(self)
"""


def test_a_family_gives_each_member_its_forms():
    registry = Registry([[read(FAMILY)]])
    assert [str(op.schema) for op in registry.overloads("my::up") + registry.overloads("my::up_")] == [
        "my::up(Tensor self) -> Tensor",
        "my::up.out(Tensor self, *, Tensor(out0!) out) -> Tensor(out0!)",
        "my::up_(Tensor(a!) self) -> Tensor(a!)",
    ]
    assert [op.form for op in registry.overloads("torch.down")] == ["", "out"]
    assert [op.form for op in registry.overloads("Tensor.down_")] == ["inplace"]


def test_an_entrys_tags_replace_those_of_its_file():
    ops = [
        f"  - {{schema: 'my::{name}() -> ()', meta: pass{own}}}"
        for name, own in (("a", ""), ("b", ", tags: []"))
    ]
    assert [entry.tags for entry in read("\n".join(["tags: view", "ops:", *ops])).entries] == [("view",), ()]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("ops:\n  - schema: my::op(Tensor x) -> Tensor\n", 2, "needs `meta`"),
        ("ops:\n  - schema: []\n    meta: pass\n", 2, "needs `schema`"),
        ("ops:\n  - schema: my::op(Tensor x) -> Tensor\n    mta: return x\n", 3, "unknown key `mta`"),
        (
            "ops:\n  - schema: my::op(Tensor x) -> Tensor\n    meta: |\n      y = x\n      return +* x\n",
            5,
            "syntax",
        ),
        ("ops:\n  - schema: my::op() -> ()\n    python: [op]\n    meta: pass\n", 3, "must start with"),
        (
            "ops:\n  - schema: my::op() -> ()\n    consumes_unbacked: torch-1\n    meta: pass\n",
            3,
            "torch-2.13",
        ),
        ("ops:\n  - each: [a]\n    schema: my::$nme() -> ()\n    meta: pass\n", 3, "`$nme`"),
        ("helpers: |\n  def f(): pass\n  import os\n", 3, "only functions and constants"),
        ("ops:\n  - schema: my::op() -> ()\n    tags: [pointless]\n    meta: pass\n", 3, "not a tag"),
        ("version: 2\nops: []\n", 1, "version 1"),
        ("ops: []\nuses: [per_axis]\n", 2, "`uses`"),
    ],
)
def test_a_fault_is_reported_at_its_own_line(text, line, cause):
    with pytest.raises(Failure) as raised:
        read(text)
    finding = raised.value.finding
    assert (finding.code.name, finding.span.line) == ("invalid-opdef", line) and cause in finding.message


def test_twins_in_one_layer_are_an_error_that_names_both():
    with pytest.raises(Failure, match=r"my::up is defined twice: at a\.yaml:2 and at b\.yaml:2"):
        Registry([[read(FAMILY, "a.yaml"), read(FAMILY, "b.yaml")]])


def test_a_later_layer_overrides_an_earlier_one():
    registry = Registry([[read(FAMILY, "a.yaml")], [read(FAMILY, "b.yaml")]])
    assert registry.overload("my::up").entry.span.source.path == "b.yaml"


def test_the_index_agrees_with_the_files_cold_warm_and_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("SHAPECLI_CACHE_DIR", str(tmp_path))
    sources = [BuiltinLayer().source(number) for number in range(len(builtin_paths()))]
    whole = LoadedLayer([read_op_file(source, validate=False) for source in sources])

    def listing(layer):
        return {
            name: [(op.schema, op.entry.meta[1:]) for op in layer.ops_named(name)] for name in whole.names()
        }

    expected = listing(whole)
    assert listing(BuiltinLayer()) == expected
    (index,) = tmp_path.glob("ops-*")
    index.write_bytes(index.read_bytes()[:-9])
    assert listing(BuiltinLayer()) == expected
