"""Which of an export's guards reach the program."""

import pytest

from shapecli.importers import import_program
from tests.importers.helpers import document, edited, program

ROWS = "L['x'].size()[0]"


def checks(path):
    return [line for line in program(path)["code"] if line.startswith("torch._check")]


def test_a_branch_of_the_model_is_kept():
    assert checks("branch.pt2") == ["torch._check(s77 % 2 == 0)"]


def test_guards_that_always_hold_are_left_out():
    assert document("pairs.pt2")["guards_code"]
    assert checks("pairs.pt2") == []


@pytest.mark.parametrize(
    ("guards", "kept"),
    [
        ([f"{ROWS} != 777"], ["s77 != 777"]),
        ([f"{ROWS} <= 4096"], ["s77 <= 4096"]),
        ([f"{ROWS} % 4 == 0", f"{ROWS} % 2 == 0"], ["s77 % 4 == 0"]),
        ([f"(5 + {ROWS}) % 64 != 0"], ["(5 + s77) % 64 != 0"]),
        ([f"{ROWS} * {ROWS} * {ROWS} != 1030301"], ["s77 * s77 * s77 != 1030301"]),
        ([f"{ROWS} & 1023 != 700"], ["s77 & 1023 != 700"]),
        ([f"(-1) + {ROWS} >= 3"], ["s77 - 1 >= 3"]),
        (["L['x'].stride()[0] == 4", "L['x'].storage_offset() == 0"], []),
    ],
)
def test_guards_that_are_not_proved_are_kept(tmp_path, guards, kept):
    path = edited(tmp_path, "branch.pt2", lambda content: content.update(guards_code=guards))
    assert checks(path) == [f"torch._check({text})" for text in kept]


def test_a_guard_on_a_nested_or_int_argument(tmp_path):
    guards = ["L['batch']['b'][0].size()[0] < L['rows']"]
    path = edited(tmp_path, "arguments.pt2", lambda content: content.update(guards_code=guards))
    assert checks(path) == ["torch._check(s36 < rows)"]


def test_the_range_of_an_expression_is_a_guard(tmp_path):
    path = edited(
        tmp_path, "pairs.pt2", lambda content: content["range_constraints"]["2*s44"].update(max_val=50)
    )
    assert checks(path) == ["torch._check(2 * s44 <= 50)"]


def test_a_guard_that_cannot_be_read_is_mentioned(tmp_path):
    path = edited(tmp_path, "branch.pt2", lambda content: content.update(guards_code=["odd(L['x'])"]))
    assert import_program(str(path)).notes == ["This guard of the export is not checked here: odd(L['x'])"]
