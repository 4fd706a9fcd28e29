"""The tensors that each place of the user's code has held, over all the paths of a program."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from shapecli.program.report.data import Place, Step, Value, place_of
from shapecli.program.report.values import Describer, children_of
from shapecli.source import Source, Span
from shapecli.symbolic import ShapeEnv, SymInt
from shapecli.tensor import FakeTensor, JaggedTensor

if TYPE_CHECKING:
    from shapecli.lang.compiler.lookouts import Role

MOST_SHAPES = 12  # at one place
_MOST_ITEMS, _DEEPEST = 16, 3  # of a container that is shown
_PLAIN = frozenset((int, float, bool, str, type(None), SymInt))


class Site(NamedTuple):
    role: Role
    place: Place


class Sighting:
    """The distinct values of one site, in the order in which they came."""

    __slots__ = ("is_in_body", "known", "outlines", "symbols", "text", "values")

    def __init__(self, text: str, is_in_body: bool) -> None:
        self.text = text
        self.is_in_body = is_in_body  # a program's own statement, outside any function
        self.values: list[Value] = []
        self.outlines: list[Hashable] = []  # one for each value
        self.known: set[Hashable] = set()  # also those that only repeat one
        self.symbols: set[str] = set()  # of the sizes before guards simplified them


class Sightings:
    """`poll` is called before each statement, and may raise to end the run."""

    def __init__(self, poll: Callable[[], None] = lambda: None) -> None:
        self.poll = poll
        self.sites: dict[Site, Sighting] = {}
        self.reached: set[tuple[str, int, int]] = set()  # the file, line and column of each statement

    def lookout(self, env: ShapeEnv, body: Source) -> _Lookout:
        """For one run. `body` is the source of its program."""
        return _Lookout(self, env, body)

    def steps(self) -> tuple[Step, ...]:
        """What functions and imported files assigned: a step for each line and distinct outcome."""
        lines: dict[tuple[str, int], list[tuple[Site, Sighting]]] = {}
        for site, seen in sorted(self.sites.items(), key=lambda item: item[0].place):
            if site.role != "expression" and not seen.is_in_body:
                lines.setdefault(site.place[:2], []).append((site, seen))
        return tuple(
            Step(
                sites[0][0].place,
                {
                    "return" if site.role == "returned" else seen.text: seen.values[turn]
                    for site, seen in sites
                    if turn < len(seen.values)
                },
            )
            for sites in lines.values()
            for turn in range(max(len(seen.values) for _, seen in sites))
        )


class _Lookout:
    def __init__(self, sightings: Sightings, env: ShapeEnv, body: Source) -> None:
        self._sightings, self._env, self._describer, self._body = sightings, env, Describer(env), body

    def statement(self, span: Span) -> Callable[[], None]:
        start, add, poll = (span.source.path, *span[1:3]), self._sightings.reached.add, self._sightings.poll

        def reach() -> None:
            poll()
            add(start)

        return reach

    def value(self, role: Role, span: Span, is_in_function: bool) -> Callable[[Any], None]:
        seen: Sighting | None = None

        def tell(value: Any) -> None:
            nonlocal seen
            if type(value) in _PLAIN or (outline := _outline(value, 0)) is None:
                return
            if seen is None:
                new = Sighting(span.text, span.source is self._body and not is_in_function)
                seen = self._sightings.sites.setdefault(Site(role, place_of(span)), new)
            if outline not in seen.known and len(seen.values) < MOST_SHAPES:
                self._add(seen, outline, value)

        return tell

    def _add(self, seen: Sighting, outline: Hashable, value: Any) -> None:
        seen.known.add(outline)
        # On the path where `seq` is 1, `[batch, 1]` is no news after `[batch, seq]`.
        if seen.outlines and self._simplified(outline) in map(self._simplified, seen.outlines):
            return
        seen.values.append(self._shown(value))
        seen.outlines.append(outline)
        seen.symbols.update(name for size in _sizes(outline) for name in size.symbols)

    def _shown(self, value: Any, depth: int = 0) -> Value:
        """Of a container, only the tensors are described."""
        if type(value) is FakeTensor or type(value) is JaggedTensor:
            return self._describer.output("", value)._replace(storage=None)
        children = children_of(value) if _outline(value, depth) else None
        if isinstance(children, dict):
            kept = {key: item for key, item in children.items() if _outline(item, depth + 1)}
            return Value("dict", items={key: self._shown(item, depth + 1) for key, item in kept.items()})
        if children:
            return Value("list", items=tuple(self._shown(item, depth + 1) for item in children))
        return Value("none" if value is None else "unknown")

    def _simplified(self, outline: Any) -> Any:
        if type(outline) is tuple:
            return tuple(map(self._simplified, outline))
        is_ours = type(outline) is SymInt and outline.symbols <= self._env.symbols.keys()
        return self._env.simplify(outline) if is_ours else outline


def _outline(value: Any, depth: int) -> Hashable:
    """The dtypes and shapes in a value, or None if it has no tensor or is too large to show."""
    if type(value) is FakeTensor or type(value) is JaggedTensor:
        return value.dtype.name, tuple(value.shape)
    if type(value) in _PLAIN or depth > _DEEPEST:
        return None
    if isinstance(value, list | tuple | dict) and len(value) > _MOST_ITEMS:
        return None
    children = children_of(value) or ()
    items = children.values() if isinstance(children, dict) else children
    parts = tuple(_outline(item, depth + 1) for item in items)
    return parts if any(parts) else None


def _sizes(outline: Any) -> Iterator[SymInt]:
    if type(outline) is SymInt:
        yield outline
    elif type(outline) is tuple:
        for part in outline:
            yield from _sizes(part)
