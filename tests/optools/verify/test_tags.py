"""Which tags are reported, given what PyTorch is seen to do."""

import pytest

from shapecli.optools import Catalog
from shapecli.optools.verify.observations import Conduct, Trial
from shapecli.optools.verify.tags import tag_faults
from shapecli.source import Source

VIEW, POINTWISE, NEITHER = Conduct(True, "it moves"), Conduct(False, None), Conduct(False, "it sums")
(BUILTIN,) = Catalog(["aten.clone"]).chosen()


class StandIn:
    def __init__(self, calls, declared):
        self.calls, self.declared = calls, declared

    def probe(self, probes):
        return [self.calls for _ in probes]

    def tags(self, overloads):
        return [self.declared for _ in overloads]


def faults(tags, calls, declared=(), span=BUILTIN.entry.span):
    rule = BUILTIN._replace(entry=BUILTIN.entry._replace(tags=tags, span=span))
    found, _ = tag_faults(rule, [Trial(None, None, {})], StandIn(calls, declared))
    return [finding.message.removeprefix("aten.clone ") for finding in found]


@pytest.mark.parametrize(
    ("tags", "calls", "declared", "expected"),
    [
        (["view"], [NEITHER, VIEW], [], []),
        (["view"], [NEITHER], [], ["has the tag `view`, but gives a view in none of its examples"]),
        ([], [NEITHER, VIEW], [], ["gives a view, but lacks the tag `view`"]),
        (["pointwise"], [POINTWISE], [], []),
        (["pointwise"], [POINTWISE, NEITHER], ["pointwise"], ["has the tag `pointwise`, but it sums"]),
        ([], [POINTWISE], ["pointwise"], ["is pointwise in PyTorch, but lacks the tag `pointwise`"]),
        ([], [POINTWISE], [], []),
        ([], [NEITHER], ["pointwise"], []),
    ],
)
def test_the_tags_of_a_built_in_op(tags, calls, declared, expected):
    assert faults(tags, calls, declared) == expected


def test_a_users_op_may_lack_a_tag_but_not_have_a_wrong_one():
    span = BUILTIN.entry.span._replace(source=Source("mylib.yaml", ""))
    assert faults([], [VIEW], span=span) == []
    assert faults(["pointwise"], [VIEW], span=span) == ["has the tag `pointwise`, but it moves"]
