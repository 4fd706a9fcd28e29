"""Names in the written program."""

import pytest

from tests.importers.helpers import printed, program, refusal


def test_an_input_hides_only_the_globals_that_the_body_does_not_use(tmp_path):
    parameters = ", ".join(f'{name}: "f32[4]"' for name in ("nn", "aten", "max", "y", "null"))
    loaded = program(
        printed(tmp_path, parameters, "F = torch.ops.aten.add.Tensor(aten, y)\nreturn (F * nn,)")
    )
    assert list(loaded["inputs"]) == ["nn", "aten_1", "max", "y", "null"]
    assert loaded["code"] == ["F_1 = aten.add.Tensor(aten_1, y)", "output = F_1 * nn"]


def test_a_graph_without_inputs_or_work(tmp_path):
    loaded = program(printed(tmp_path, "", "return ()"))
    assert (loaded["inputs"], loaded["code"], loaded["outputs"]) == ({}, ["pass"], [])


def test_one_value_returned_twice_is_two_outputs(tmp_path):
    loaded = program(printed(tmp_path, 'x: "f32[4]"', "y = x + 1\nreturn (y, None, y)"))
    assert loaded["code"] == ["output_0 = x + 1", "output_2 = output_0"]
    assert loaded["outputs"] == ["output_0", "output_2"]


def test_renames_may_swap_names_and_displace_those_of_the_body():
    loaded = program("pairs.pt2", renames={"s31": "s44", "s44": "s31", "input": "sym_size_int"})
    assert loaded["inputs"]["sym_size_int"] == "f32[s44, 2 * s31, 4]"
    assert loaded["code"][1] == "sym_size_int_1 = sym_size_int.size(1)"


@pytest.mark.parametrize(
    ("renames", "cause"),
    [
        ({"s3": "batch"}, "no symbol or input `s3`"),
        ({"s31": "two words"}, "not a Python name"),
        ({"s31": "class"}, "not a Python name"),
        ({"s31": "input"}, "needs that name"),
        ({"s31": "aten"}, "needs that name"),
        ({"s31": "n", "s44": "n"}, "needs that name"),
    ],
)
def test_bad_renames(renames, cause):
    assert cause in refusal("pairs.pt2", renames=renames).message
