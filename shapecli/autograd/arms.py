"""The graph where the arms of a branch were joined.

A joined tensor is refused whatever the tensor of any arm would be. Some of those errors lie on no path, so a
run with one starts again and keeps the arms apart.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from shapecli.autograd.graph import Edge, Either, Tensor, Version, version_of
from shapecli.autograd.links import Links
from shapecli.autograd.views import Making, View
from shapecli.ops import Runtime
from shapecli.symbolic import Cond, ShapeEnv, both, either
from shapecli.symbolic.choices import Imprecise
from shapecli.symbolic.terms.conditions import conjuncts

_MOST_JOINS_TO_UNDO = 5  # each may double the paths


class Arms:
    def __init__(self, runtime: Runtime, links: Links) -> None:
        self._runtime = runtime
        self._links = links

    def either(self, edges: Sequence[Edge | None], conditions: Sequence[Cond]) -> Edge:
        first, result = next(edge for edge in edges if edge)
        node = Either(self._links.site("this branch"), edges, [first.results[result]])
        node.conditions = conditions
        return node, 0

    def stand_for(self, tensor: Tensor, sources: Sequence[Tensor], conditions: Sequence[Cond]) -> None:
        variable, versions = tensor.own_variable(), list(dict.fromkeys(map(version_of, sources)))
        variable.version = version = versions[0] if len(versions) == 1 else Version(versions)
        edges = [self._links.edge(source) for source in sources]
        if any(edges):
            variable.edge = self.either(edges, conditions)
            variable.edge[0].results = [tensor.meta]
        if view := self._as_view(sources):
            variable.view = View(view.base, view.making, view.site, version.count)
            version.has_fragile_views |= view.making is not Making.ORDINARY and view.base.requires_grad

    def _as_view(self, sources: Sequence[Tensor]) -> View | None:
        """That of an arm which refuses a write, or else the one that all arms agree on."""
        views: list[View | None] = [source.own_variable().view for source in sources]
        for source, view in zip(sources, views):
            if (
                view
                and view.base.requires_grad
                and (view.making is not Making.ORDINARY or _is_leaf(view.base))
            ):
                return view
            if not view and _is_leaf(source):
                return View(source, Making.ORDINARY, self._links.site("this branch"), 0)
        first = views[0]
        return first if first and all(view and view.base is first.base for view in views) else None

    def insist_on(self, condition: Cond, what: str) -> None:
        """The run goes on as if `what` held, which it does only under the condition."""
        if condition is True or self._runtime.mode.env.decide(condition):
            return
        ledger = self._runtime.explorer.ledger
        if not ledger.is_exact and ledger.joined <= _MOST_JOINS_TO_UNDO:
            raise Imprecise
        self._runtime.interpreter.unchecked("gradient", f"{what}, though on some paths it has none")


def _is_leaf(tensor: Tensor) -> bool:
    variable = tensor.own_variable()
    return variable.flag and variable.edge is None


def any_of(env: ShapeEnv, conditions: Iterable[Cond]) -> Cond:
    """`(a and b) or (a and not b)` is `a`, so a chain of branches does not make a condition grow."""
    distinct = list(dict.fromkeys(conditions))
    if any(condition is True for condition in distinct):
        return True
    terms = [conjuncts(condition) for condition in distinct if condition is not False]
    if len(terms) < 2:
        return either(*distinct)
    common = [part for part in terms[0] if all(part in term for term in terms)]
    rest = either(*[both(*[part for part in term if part not in common]) for term in terms])
    return both(*common, env.decide(rest) is True or rest)
