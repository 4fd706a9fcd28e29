"""The lints know some ops by name, which would go unnoticed if one were renamed."""

from shapecli.lints import broadcasts, flow, reshapes, suspects
from shapecli.ops.definitions.registry import Registry


def test_each_is_that_of_an_op():
    tables = [v for m in (broadcasts, flow, reshapes) for v in vars(m).values() if type(v) is frozenset]
    named = set(suspects.LOSSES).union(*tables)
    assert {"view", "cat", "triu", "half"} < named
    assert named - {name.partition("::")[2] for name in Registry().names()} == set()
