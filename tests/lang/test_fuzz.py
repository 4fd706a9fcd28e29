"""Seeded random programs. SHAPECLI_FUZZ_SECONDS makes the run longer; SHAPECLI_FUZZ_SEED moves its start."""

import contextlib
import faulthandler
import itertools
import os
import random
import sys
import textwrap
import time
import warnings

import pytest

from shapecli.codes import BY_NAME
from shapecli.findings import Failure
from shapecli.lang import MISSING, Abandon, is_foreign
from shapecli.lang.values import SCALARS, TYPE
from tests.lang.grammar import METHOD_NAMES, POOL, PRELUDE, TAME, WILD, WILD_PRELUDE, Grammar
from tests.lang.support import Term, run, shown_by_python

SECONDS = float(os.environ.get("SHAPECLI_FUZZ_SECONDS", "0"))
FIRST_SEED = int(os.environ.get("SHAPECLI_FUZZ_SEED", "0"))
STEPS = 300_000


def seeds():
    if not SECONDS:
        return range(FIRST_SEED, FIRST_SEED + 20)
    end = time.monotonic() + SECONDS / 3
    return itertools.takewhile(lambda seed: time.monotonic() < end, itertools.count(FIRST_SEED))


def tame_program(seed):
    grammar = Grammar(TAME, seed)
    guarded = (
        "try:\n{}except Exception as error:\n    show(isinstance(error, NameError) or type(error).__name__)\n"
    )
    statements = [guarded.format(textwrap.indent(grammar.statement(), "    ")) for _ in range(12)]
    return PRELUDE + "".join(statements) + "show(shown([p, q, r, s]))\n"


def wild_program(seed):
    grammar = Grammar(WILD, seed)
    # Without a handler most failures would leave only unknown values to go on with.
    forms = ["{0}", "try:\n{1}except Exception: pass\n", "try:\n{1}except Exception: pass\n"]
    statements = []
    while len(statements) < 25:
        text = grammar.statement()
        if is_python(text):
            statements.append(grammar.random.choice(forms).format(text, textwrap.indent(text, "    ")))
    return PRELUDE + WILD_PRELUDE + "".join(statements)


def is_python(text):
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(text, "statement", "exec")
    except SyntaxError:
        return False
    return True


def check_tame(seed):
    text = tame_program(seed)
    result = run(text, steps=STEPS)
    if not any(finding.code.name in ("limit", "unsupported") for finding in result.findings):
        assert (result.shown, result.findings) == (shown_by_python(text), [])
        return True
    return False


def check_wild(seed):
    try:
        findings = run(wild_program(seed), steps=STEPS).findings
    except Failure as failure:
        findings = [failure.finding]
    assert findings
    assert all(
        finding.code.name in BY_NAME and finding.code.name != "internal" and finding.span
        for finding in findings
    )
    return True


def check_operations(seed):
    chance, result = random.Random(seed), run(PRELUDE + WILD_PRELUDE + POOL)
    it, names = result.interpreter, result.names
    assert len(result.findings) == 1
    pool = it.call(names["values"], []) + names["classes"] + chance.sample(names["specials"], 10)
    pick = lambda count: chance.choices(pool, k=count)  # noqa: E731

    def odd_object():
        chosen = chance.sample(names["specials"], chance.randint(1, 4))
        cls = it.call(names["odd"], [*pick(1), *chosen], {"base": chance.choice(names["classes"])})
        return it.call(cls, ["Made", (), {}] if TYPE in cls.mro else []) if chance.random() < 0.8 else cls

    def method_call():
        method = it.find_attribute(*pick(1), chance.choice(METHOD_NAMES))
        return None if method is MISSING else it.call(method, pick(chance.randint(0, 3)))

    def function_call():
        return it.call(chance.choice(names["functions"]), pick(chance.choice([1, 1, 2, 2, 2, 3])))

    for operation in chance.choices([odd_object, method_call, function_call], [1, 12, 12], k=1000):
        it.steps_left = 20_000
        with contextlib.suppress(Failure, Abandon, RecursionError):
            value = operation()
            assert not is_foreign(value) or isinstance(value, Term), value
            if type(value) not in SCALARS:
                pool.append(value)
    return True


ON_3_11 = pytest.mark.skipif(
    sys.version_info >= (3, 12), reason="later Pythons differ in small ways from ours"
)


@pytest.mark.parametrize("check", [pytest.param(check_tame, marks=ON_3_11), check_wild, check_operations])
def test_random_programs(check):
    checked = 0
    for seed in seeds():
        faulthandler.dump_traceback_later(120, exit=True)
        try:
            checked += check(seed)
        except Exception as error:
            error.add_note(f"seed {seed}")
            raise
        finally:
            faulthandler.cancel_dump_traceback_later()
    assert checked > 10
