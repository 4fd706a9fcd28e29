"""Hints, branches, unbacked symbols, layout questions and checkpoints."""

import os
import subprocess
import sys
from itertools import pairwise

import pytest

from shapecli.symbolic import DataDependent, ShapeEnv, both, eq, symbol
from shapecli.symbolic.choices import plans_from
from tests.symbolic.strategies import cond, env_with, guard_texts, size


def test_default_hints_are_large_distinct_and_round():
    env = ShapeEnv()
    hints = [env.hinted(env.declare(name, max=high)) for name, high in zip("abcd", (None, None, 40, 40))]
    assert len(set(hints)) == 4
    assert all(hint >= 16 and hint % 8 == 0 for hint in hints)


@pytest.mark.parametrize(
    "guards",
    [
        ["s % 7 == 3"],
        ["a == b + c"],
        ["a * b == 35", "a > 1", "b > 1"],
        ["a < b", "b < c", "c <= 3"],
        ["s > 5000"],
    ],
)
def test_default_hints_move_to_meet_the_guards(guards):
    env = env_with(*guards)
    assert all(env.hinted(cond(guard)) for guard in guards)


def test_written_hints_stay_and_default_ones_follow():
    env = env_with("a == b", "c == 2 * a", b=(1, None, 5))
    assert [env.hinted(symbol(name)) for name in "abc"] == [5, 5, 10]
    assert env.has_written_hints(symbol("b")) and not env.has_written_hints(symbol("c"))
    assert env.require(cond("c == 12")) is False
    assert env.explain(cond("c == 12")).hints == {"b": 5}


def test_a_written_hint_rules_out_a_default_one_through_a_guard():
    env = env_with("b % a == 0", a=(2, None), b=(2, 7, 2))
    assert env.require(cond("a >= 3")) is False


def test_a_branch_follows_the_hints():
    env = env_with(s=(1, None, 3))
    assert env.branch(cond("s > 4")) is False
    assert env.specialize(size("(s + 3) // 4")) == 1
    assert [(guard.text, guard.kind) for guard in env.guards()] == [("s <= 4", "branch")]


def test_unbacked_names_skip_those_taken():
    env = ShapeEnv()
    env.declare("u0")
    assert [str(env.new_unbacked(0, None)) for _ in range(2)] == ["u1", "u2"]


def test_unbacked_symbols_make_runtime_guards_and_stop_branches():
    env = env_with()
    u = env.new_unbacked(None, None)
    assert env.require(both(u >= -16, u < 16))
    assert [(guard.text, guard.kind) for guard in env.guards()] == [("-16 <= u0 < 16", "runtime")]
    assert env.bounds(u) == (-16, 15) and env.hinted(u) is None
    for ask in (lambda: env.branch(u >= 0), lambda: env.specialize(u)):
        with pytest.raises(DataDependent) as caught:
            ask()
        assert caught.value.symbols == ("u0",)
    assert env.require(u >= 0) and env.branch(u >= 0)


def test_an_unbacked_symbol_keeps_a_symbolic_bound():
    env = env_with()
    u = env.new_unbacked(0, size("a * b"))
    assert env.decide(u <= size("a * b * c")) is True
    assert env.require(cond("a == 2")) and env.decide(u <= size("2 * b")) is True


def test_an_unbacked_symbol_is_replaced_by_a_backed_size():
    env = env_with()
    u = env.new_unbacked(0, 10)
    assert env.require(eq(symbol("w"), u))
    assert env.simplify(u) is symbol("w") and env.simplify(symbol("w")) is symbol("w")
    assert env.hinted(u) <= 10
    assert [(guard.text, guard.kind) for guard in env.guards()] == [("u0 == w", "runtime")]


def test_a_runtime_guard_that_the_hints_rule_out_is_refused():
    env = env_with(n=(1, None, 3))
    assert env.require(env.new_unbacked(0, None) < size("n - 5")) is False


def test_layout_questions_take_symbols_to_be_at_least_two():
    env = env_with()
    assert env.decide_layout(cond("a * b == 1")) is False
    assert env.decide_layout(eq(env.new_unbacked(0, None), 1)) is False
    assert env.decide_layout(cond("s // 2 == 1")) is None
    assert guard_texts(env) == []


def test_the_usual_answer_is_that_for_long_dimensions():
    env = env_with(s=(1, None, 40), a=(1, None, 1), n=(1, 40, 40))
    assert env.hinted_when_long(cond("a == 1"), ()) is False
    assert env.hinted_when_long(cond("s // 32 == 1"), [symbol("s") // 32]) is False
    assert env.hinted_when_long(cond("s // 32 == 1"), ()) is True
    assert env.hinted_when_long(cond("n // 32 == 1"), [symbol("n") // 32]) is True


def test_rollback_forgets_guards_and_facts():
    env = env_with("a >= 2")
    mark = env.checkpoint()
    assert env.require(cond("a == b")) and env.require(cond("a % 2 == 0"))
    assert env.decide(cond("b % 2 == 0")) is True
    env.rollback(mark)
    assert env.decide(cond("b % 2 == 0")) is None and env.simplify(symbol("b")) is symbol("b")
    assert guard_texts(env) == ["a >= 2"]


def test_assumptions_are_used_and_not_reported():
    env = env_with()
    env.assume(cond("a <= b"))
    assert env.decide(cond("a < b + 1")) is True and guard_texts(env) == []


def test_implies_ignores_the_guards():
    env = env_with("s % 4 == 0")
    assert not env.implies([], cond("s % 2 == 0"))
    assert env.implies([cond("s % 2 == 0"), cond("s % 3 == 0")], cond("s % 6 == 0"))
    assert env.show(cond("(a - 1) // 2 >= 2")) == "a >= 5"


def test_a_long_chain_of_equalities_needs_no_deep_recursion():
    env = ShapeEnv()
    sizes = [env.declare(f"s{n}", hint=4) for n in range(1200)][::-1]
    assert all(env.require(eq(a, b)) for a, b in pairwise(sizes))
    assert env.simplify(sizes[0]) is symbol("s0")


def work_for(count):
    env = env_with()
    for _ in range(count):
        u = env.new_unbacked(None, None)
        assert env.require(both(u >= -symbol("n"), u < symbol("n"))) and env.decide(u >= 0) is None
    assert len(env.guards()) == count
    return env.declared.work


def test_work_grows_linearly_with_unbacked_symbols():
    assert work_for(200) <= 11 * work_for(20)


SCRIPT = """
import sys
from shapecli.symbolic import ShapeEnv, parse_condition, symbol
env = ShapeEnv()
for name in "abcd":
    env.declare(name)
for text in ["a * b == c * d", "a % 6 == 0", "b < c or d == 2", "min(a, b) > 3", "(c - 2) * (d - 2) >= 9"]:
    env.require(parse_condition(text, symbol))
print([guard.text for guard in env.guards()], [env.hinted(symbol(name)) for name in "abcd"])
print("sympy" in sys.modules)
"""


def test_results_ignore_the_hash_seed_and_need_no_sympy():
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", SCRIPT], env={**os.environ, "PYTHONHASHSEED": seed}, text=True
        )
        for seed in "12"
    }
    assert len(outputs) == 1 and outputs.pop().endswith("False\n")


def test_discarded_symbols_give_back_their_names_and_nothing_else():
    env = env_with()
    first = env.new_unbacked(0, 5)
    assert env.decide(first >= 0) is True
    env.discard(["u0"])
    assert "u0" not in env.symbols
    assert env.new_unbacked(None, None) is first and env.decide(first >= 0) is None


def test_a_guard_inside_a_supposition_holds_only_under_it():
    env = env_with(s=(1, None, 3))
    with env.supposing(cond("s > 8")):
        assert env.decide(cond("s > 4")) is True
        assert env.require(cond("s % 2 == 0"))
    assert guard_texts(env) == ["s <= 8 or s % 2 == 0"]
    assert env.decide(cond("s > 4")) is None and env.hinted(symbol("s")) == 3


def test_a_backed_guard_under_a_choice_on_data_is_unconditional():
    env = env_with()
    u = env.new_unbacked(None, None)
    with env.supposing(u > 0):
        assert env.require(cond("s % 2 == 0")) and env.require(u < 9)
    assert guard_texts(env) == ["s % 2 == 0", "u0 <= 8"]


def test_a_forced_answer_leads_down_the_other_side():
    env = env_with(s=(1, None, 5))
    assert env.branch(cond("s > 8")) is False
    (plan,) = plans_from(env.choices.made, "branch")
    again = env_with(s=(1, None, 5))
    again.choices.forced = plan.forced
    assert again.branch(cond("s > 8")) is True and again.require(cond("s % 2 == 0"))
    assert [guard.text for guard in again.guards()] == ["s >= 9", "s % 2 == 0"]
    assert list(plans_from(again.choices.made, "branch")) == []


def test_a_stretch_can_be_taken_out_and_put_back():
    env = env_with()
    mark, count = env.checkpoint(), len(env.symbols)
    made = env.new_unbacked(0, symbol("s"))
    assert env.require(cond("s % 4 == 0")) and env.require(made >= 3)
    stretch = env.rewind(mark, count)
    assert (env.guards(), env.decide(cond("s % 2 == 0")), "u0" in env.symbols) == ([], None, False)
    env.replay(stretch)
    assert env.decide(cond("s % 2 == 0")) and env.decide(made >= 2) and len(env.guards()) == 2
