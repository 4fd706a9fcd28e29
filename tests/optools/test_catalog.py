import os

import pytest

from shapecli.findings import Failure
from shapecli.ops.definitions.builtin import OPDEFS
from shapecli.optools import Catalog
from tests.support import write

OVERRIDE = """
    ops:
      - schema: aten::sum(Tensor self, *, ScalarType? dtype=None) -> Tensor
        meta: return self.new_empty([])
"""


def overloads(*operands, opdefs=()):
    return {
        op.schema.full_name: rule.family
        for rule in Catalog(operands, opdefs).chosen()
        for op in rule.overloads
    }


@pytest.mark.parametrize(
    "name", ["topk", "aten::topk", "torch.ops.aten.topk.default", "Tensor.topk", "torch.Tensor.topk", "top?"]
)
def test_an_op_has_many_spellings(name):
    assert set(overloads(name)) == {"aten::topk", "aten::topk.values"}


def test_a_family_is_its_folder():
    assert overloads("reductions") == overloads(os.path.join(OPDEFS, "reductions"))
    assert set(overloads("reductions/scans").values()) == {"reductions/scans"}


def test_a_users_overload_hides_only_its_twin(tmp_path):
    found = overloads("aten.sum", opdefs=[str(write(tmp_path / "mine.yaml", OVERRIDE))])
    assert (found["aten::sum"], found["aten::sum.dim_IntList"]) == ("mine", "reductions/totals")


def test_the_projects_op_files_are_in_force(tmp_path, monkeypatch):
    write(tmp_path / "mine.yaml", OVERRIDE)
    write(tmp_path / "pyproject.toml", '[tool.shapecli]\nopdefs = ["mine.yaml"]\n')
    monkeypatch.chdir(tmp_path)
    assert overloads("mine") == {"aten::sum": "mine"}


@pytest.mark.parametrize(("operand", "fix"), [("cumsun", "`cumsum`"), ("rules", os.path.join(".", "rules"))])
def test_an_unknown_name_gets_advice(operand, fix, tmp_path, monkeypatch):
    (tmp_path / "rules").mkdir()
    monkeypatch.chdir(tmp_path)
    with pytest.raises(Failure) as failure:
        overloads(operand)
    assert fix in failure.value.finding.fix
