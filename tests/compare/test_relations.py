"""Relations and witnesses agree with trying all small sizes."""

import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.compare.programs import compared, program

GRID = list(itertools.product(range(1, 40), repeat=2))
RELATIONS = {
    (False, False): "same",
    (True, False): "stricter",
    (False, True): "looser",
    (True, True): "incomparable",
}
CHECKS = [
    *("b % 2 == 0", "b % 3 == 0", "b % 6 == 0", "a * b % 2 == 0", "(a + b) % 2 == 1", "b % a == 0"),
    *("b >= 5", "b <= 8", "b // 4 == 1", "min(b, 8) == b", "a != 1", "a * b <= 12"),
    *("a == b", "a >= b", "a == 2 * b", "a == 1 or a == b"),
]
# The declared shape, its ranges, and what they allow.
DECLARATIONS = [
    ("a, b", "{}", "True"),
    ("rows, cols", "{}", "True"),
    ("b, a", "{a: {max: 8}}", "b <= 8"),
    ("a, 2 * k", "{}", "b % 2 == 0"),
    ("a, k + 4", "{}", "b >= 5"),
    ("n, n", "{}", "a == b"),
    ("a, a * k", "{}", "b % a == 0"),
    ("a, 6", "{}", "b == 6"),
]
sides = st.tuples(st.sampled_from(DECLARATIONS), st.lists(st.sampled_from(CHECKS), max_size=2))


def text_of(side):
    (dims, symbols, _), checks = side
    body = [
        "p, q = x.shape",
        *[f"torch._check((lambda a, b: {check})(p, q))" for check in checks if " or " not in check],
    ]
    body += ["torch._check((p == 1) | (p == q))" for check in checks if " or " in check]
    return program("\n".join(body), dims, symbols)


def accepted(side):
    (_, _, declared), checks = side
    accepts = eval(f"lambda a, b: {' and '.join(f'({check})' for check in [declared, *checks])}")
    return {at for at in GRID if accepts(*at)}, accepts


@settings(max_examples=80)
@given(sides, sides)
def test_relations_and_witnesses_agree_with_trying_all_small_sizes(tmp_path_factory, left, right):
    comparison = compared(tmp_path_factory.getbasetemp(), text_of(left), text_of(right))
    (old, old_accepts), (new, new_accepts) = accepted(left), accepted(right)
    assert comparison["relation"] == RELATIONS[bool(old - new), bool(new - old)]
    assert (comparison["witness"] is None) == (old == new)
    for witness in comparison["witnesses"]:
        at = witness["inputs"]["x"]
        assert (old_accepts(*at), new_accepts(*at)) == (
            witness["accepted_by"] == "left",
            witness["accepted_by"] == "right",
        )
        assert witness["ran"]


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (program("y = x.view(a, -1, 6)"), program("y = x.view(a, -1, 2), x.view(a, -1, 3)")),
        (program("y = x.view(a, b // 2, 2)"), program(dims="a, 2 * k")),
        (program("y = x @ x"), program(dims="n, n")),
        (program("y = x @ torch.ones(8, 3)"), program(dims="a, 8")),
        (program("y = x.view(-1, 6)"), program("y = x.t().reshape(-1, 6)")),
        (program(dims="a, (s + 1) // 2"), program()),
        (program(dims="a * b"), program(dims="n")),
        (program(dims="past + new, 4"), program(dims="n, 4", symbols="{n: {min: 2}}")),
    ],
)
def test_the_same_shapes_in_other_words(tmp_path, left, right):
    comparison = compared(tmp_path, left, right)
    assert (comparison["relation"], comparison["witness"], comparison["status"]) == ("same", None, 0)


def test_a_witness_says_where_the_other_side_fails(tmp_path):
    comparison = compared(tmp_path, program(), program("y = x + 1\nz = x.view(a, b // 2, 2)"))
    (witness,) = comparison["witnesses"]
    assert witness["message"] == "`x` of [1, 3] ran before and now fails at line 5"
    assert (comparison["relation"], witness["outcome"], comparison["status"]) == ("stricter", "fails", 1)


def test_a_witness_may_take_a_branch_that_was_not_checked(tmp_path):
    (witness,) = compared(tmp_path, program(), program("y = [x] * b"))["witnesses"]
    assert witness["outcome"] == "branch" and "takes another branch at line 4" in witness["message"]


def test_a_size_that_broadcasts_is_no_witness(tmp_path):
    inputs = 'x: "f32[a]", z: "f32[b]"'
    comparison = compared(tmp_path, program(inputs=inputs), program("y = x + z", inputs=inputs))
    assert comparison["relation"] == "stricter"
    assert comparison["witness"] == {"x": [2], "z": [3]}


def test_a_broadcast_counts_although_the_outputs_at_the_hints_are_unknown(tmp_path):
    both = {"inputs": 'x: "f32[a]", z: "f32[b]"', "symbols": "{b: {min: 2}}", "outputs": "out"}
    left = program("import gone\ny = x + z\nout = gone.value if a == b else y", **both)
    right = program("assert a == b\nout = x", **both)
    (witness,) = compared(tmp_path, left, right)["witnesses"]
    assert (witness["accepted_by"], sorted(witness["inputs"].values())) == ("left", [[1], [2]])


def test_a_witness_has_the_symbols_that_no_input_has(tmp_path):
    left, right = (program(body, symbols="{k: {max: 8}}") for body in ("y = x + k", "y = x.narrow(1, 0, k)"))
    assert compared(tmp_path, left, right)["witness"] == {"x": [1, 2], "k": 3}


def test_other_ranks_have_no_shape_in_common(tmp_path):
    assert compared(tmp_path, program(), program(dims="a, b, 2"))["relation"] == "incomparable"


def test_a_program_that_always_fails_accepts_nothing(tmp_path):
    left = program("y = x.view(a, b // 2, 2)", symbols="{b: {hint: 4}}")
    right = program("y = x.view(a, b, 2)", symbols="{b: {hint: 4}}")
    comparison = compared(tmp_path, left, right)
    assert (comparison["relation"], comparison["witness"]) == ("stricter", {"x": [1, 2]})


def test_two_failing_programs_are_said_to_fail(tmp_path):
    comparison = compared(tmp_path, program("y = x.view(a, b, 2)"), program("y = x.view(a, b, 3)"))
    assert (comparison["relation"], comparison["note"]) == ("same", "both sides fail at every size")


def test_a_size_of_zero_can_be_the_only_witness(tmp_path):
    comparison = compared(
        tmp_path, program(symbols="{b: {min: 0}}"), program("y = x[:, 0]", symbols="{b: {min: 0}}")
    )
    assert (comparison["relation"], comparison["witness"]) == ("stricter", {"x": [1, 0]})


def test_a_failure_at_the_hints_leaves_other_sizes_accepted(tmp_path):
    left, right = (program("y = x.view(a, -1, 4)", symbols=f"{{b: {{hint: {hint}}}}}") for hint in (8, 6))
    comparison = compared(tmp_path, left, right)
    assert (comparison["relation"], comparison["status"]) == ("same", 1)


def test_what_cannot_be_checked_is_unknown(tmp_path):
    comparison = compared(tmp_path, program(), program("y = torch.ops.mylib.mystery(x)"))
    assert (comparison["relation"], comparison["witness"], comparison["status"]) == ("unknown", None, 1)
    assert "unknown-op" in comparison["note"]


def test_same_needs_a_proof(tmp_path):
    no_cubes = program("torch._check(a ** 3 + b ** 3 != c ** 3)", dims="a, b, c")
    assert compared(tmp_path, program(dims="a, b, c"), no_cubes)["relation"] == "unknown"


def test_programs_with_no_input_in_common_are_not_the_same(tmp_path):
    other = program("y = p + 1", inputs='p: "f32[a]", q: "f32[a]"', outputs="y")
    assert compared(tmp_path, program(), other)["relation"] == "unknown"
