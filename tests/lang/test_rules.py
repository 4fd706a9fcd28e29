"""Op rules and helpers: lazy globals, `require`, and frames that stay out of the user's findings."""

import pytest

from shapecli.findings import Failure
from shapecli.lang import Native, Raised
from tests.lang.support import Term, new_interpreter, snippet


def rule(it, body, **names):
    return it.define_rule("op", ["x"], snippet(body, "ops.yaml"), names.__getitem__)


def test_the_lookup_wins_over_builtins():
    it = new_interpreter()
    assert it.call(rule(it, "return max(x), min(x)", max=Native(lambda x: "ours", "max")), [[1, 2]]) == (
        "ours",
        1,
    )


def test_a_message_is_built_only_on_failure():
    it, built = new_interpreter(), []
    op = rule(it, "require(x > 1 and x < 9, note(x), code='invalid-view')", note=Native(built.append, "note"))
    it.call(op, [5])
    it.call(op, [Term("s", 5)])
    assert (built, it.host.required) == ([], ["((s > 1) & (s < 9))"])
    with pytest.raises(Failure) as caught:
        it.call(op, [0])
    assert (built, caught.value.finding.code.name) == ([0], "invalid-view")


def test_a_message_sees_the_variables_of_a_comprehension():
    it = new_interpreter()
    with pytest.raises(Failure, match="bad 3"):
        it.call(rule(it, "return [require(n < 3, f'bad {n}') for n in x]"), [[1, 3]])


def test_a_failure_in_a_rule_is_reported_at_the_users_call():
    it = new_interpreter()
    it.run_body(snippet("y = 1 + op(0)"), {"op": rule(it, "require(x, 'needs more')")})
    assert [(f.message, f.span.text, f.stack) for f in it.findings] == [("needs more", "op(0)", ())]


def test_an_error_knows_its_place_within_the_rule():
    it = new_interpreter()
    with pytest.raises(Raised) as caught:
        it.call(rule(it, "y = x\nreturn y.nope"), [1])
    error = caught.value
    assert (str(error.place), error.inside, error.explicit) == ("ops.yaml:2:8", True, False)


def test_helpers_find_each_other_through_the_lookup():
    it, table = new_interpreter(), {}
    lookup = table.__getitem__
    table["LIMIT"] = it.define_helper(snippet("LIMIT = [n * 2 for n in range(3)][-1]"), lookup)
    table["down"] = it.define_helper(snippet("def down(n=LIMIT):\n    return n and 1 + down(n - 1)"), lookup)
    assert it.call(table["down"], []) == 4


def test_compiled_rules_are_shared_between_runs_but_their_globals_are_not():
    body = snippet("return x + bias")
    first, second = new_interpreter(), new_interpreter()
    one = first.define_rule("op", ["x"], body, {"bias": 1}.__getitem__)
    two = second.define_rule("op", ["x"], body, {"bias": 2}.__getitem__)
    assert one.code is two.code
    assert (first.call(one, [0]), second.call(two, [0])) == (1, 2)
