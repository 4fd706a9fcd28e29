"""What became of each backed symbol: kept, reallocated, split, merged or pinned."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from shapecli.compare.matching import Slot, View
from shapecli.compare.model import Change
from shapecli.program.report.data import range_text
from shapecli.symbolic import Size, symbol_name

_NUMBERS = {2: "two", 3: "three", 4: "four"}
_MOST_LISTED = 6


def _counterparts(slots: list[Slot]) -> dict[Size, list[Size]]:
    """For each of my sizes, the different sizes that they have in its places."""
    found: dict[Size, dict[Size, None]] = {}
    for slot in slots:
        found.setdefault(slot.mine, {})[slot.theirs] = None
    return {size: list(others) for size, others in found.items()}


def _swapped(slots: list[Slot]) -> list[Slot]:
    return [slot._replace(mine=slot.theirs, theirs=slot.mine) for slot in slots]


def kept_symbols(view: View) -> dict[str, str]:
    """The symbols that stand in the same places on both sides."""
    backward = _counterparts(_swapped(view.slots))
    kept = {}
    for size, others in _counterparts(view.slots).items():
        name, other = symbol_name(size), symbol_name(others[0])
        if name and other and len(others) == 1 and backward[others[0]] == [size]:
            kept[name] = other
    # Symbols that appear only inside formulas, as in `2 * k`.
    bare = {symbol_name(slot.mine) for slot in view.slots}, {symbol_name(slot.theirs) for slot in view.slots}
    for other, size in view.best[0].items():
        name = symbol_name(size)
        if name and name not in bare[0] and other not in bare[1]:
            kept.setdefault(name, other)
    return kept


def is_reallocation(view: View) -> bool:
    return (view.mine.options.env == "fresh") != (view.theirs.options.env == "fresh")


def symbol_changes(view: View) -> Iterator[Change]:
    """The relation says whether these matter, except that a fresh environment differs if it regroups."""
    left, right = view.mine, view.theirs
    declared = dict(_regroupings(view.slots))
    guarded = [
        slot._replace(mine=left.region.simplify(slot.mine), theirs=right.region.simplify(slot.theirs))
        for slot in view.slots
    ]
    effective = dict(_regroupings(guarded)) if left.status == right.status == "runs" else declared
    for key, message in declared.items():
        differs = is_reallocation(view) and key[0] in ("split", "merged")
        undone = key[0] == "split" and key not in effective
        yield Change("symbol", message + ", which guards make equal again" * undone, differs=differs)
    for key, message in effective.items():
        if key not in declared and key[0] != "rewritten":
            yield Change("symbol", f"{message}, through the guards", differs=False)
    for name, other in kept_symbols(view).items():
        if is_reallocation(view) and name != other:
            yield Change("symbol", f"`{name}` was reallocated as `{other}`", differs=False)
        if left.ranges[name] != right.ranges[other]:
            before, after = range_text(name, *left.ranges[name]), range_text(other, *right.ranges[other])
            yield Change("range", f"{before} became {after}", differs=False)


def _regroupings(slots: list[Slot]) -> Iterator[tuple[tuple[str, Size], str]]:
    for size, others in _counterparts(slots).items():
        symbolic = [other for other in others if not isinstance(other, int)]
        if isinstance(size, int):
            for slot in slots:
                if slot.mine == size and not isinstance(slot.theirs, int):
                    yield ("freed", slot.theirs), f"the constant {size} became `{slot.theirs}`"
        elif len(others) > 1 and len(symbolic) == len(others):
            noun = "symbols" if all(map(symbol_name, others)) else "sizes"
            number = _NUMBERS.get(len(others), len(others))
            yield ("split", size), f"`{size}` became {number} {noun}, {_listed(others)}"
        elif len(others) > 1:
            yield ("split", size), f"`{size}` became {_listed(others)}"
        elif not symbolic:
            yield ("pinned", size), f"`{size}` was pinned to {others[0]}"
        elif bool(symbol_name(size)) != bool(symbol_name(others[0])):
            yield ("rewritten", size), f"`{size}` became `{others[0]}`"
    for size, others in _counterparts(_swapped(slots)).items():
        symbolic = [other for other in others if not isinstance(other, int)]
        if len(symbolic) > 1 and not isinstance(size, int):
            yield ("merged", size), f"{_listed(symbolic)} were merged into `{size}`"


def _listed(sizes: Sequence[Size]) -> str:
    names = [f"`{size}`" for size in sizes[:_MOST_LISTED]]
    last = f"{len(sizes) - _MOST_LISTED} more" if len(sizes) > _MOST_LISTED else names.pop()
    return f"{', '.join(names)} and {last}"
