"""Two sides in, one comparison out."""

from __future__ import annotations

from shapecli.compare import changes, paths
from shapecli.compare.matching import View
from shapecli.compare.model import Comparison, Relation
from shapecli.compare.sides import Side, doubts_of, failures_of
from shapecli.compare.symbols import is_reallocation, kept_symbols, symbol_changes
from shapecli.compare.witnesses import find_witness, is_inside

# By whether the right side lost shapes, and whether it gained some.
_RELATIONS: dict[tuple[bool | None, bool | None], Relation] = {
    (False, False): "same",
    (True, False): "stricter",
    (False, True): "looser",
    (True, True): "incomparable",
}


def compare(left: Side, right: Side) -> Comparison:
    # The same line is often in both sides, under two names and perhaps at two places.
    entries = (*left.report.unchecked, *right.report.unchecked)
    unchecked = {(entry.message, entry.place.source): entry for entry in entries}
    comparison = _relate(left, right)._replace(unchecked=tuple(unchecked.values()))
    if left.options.cost or right.options.cost:
        from shapecli.compare.costs import cost_changes

        return comparison._replace(changes=(*comparison.changes, *cost_changes(left, right)))
    return comparison


def _relate(left: Side, right: Side) -> Comparison:
    if _is_same_run(left, right):
        return Comparison(left.label, right.label, "same", kept=tuple((name, name) for name in left.ranges))
    return _compare(left, right)


def _compare(left: Side, right: Side) -> Comparison:
    forward, backward = View(left, right), View(right, left)
    if not forward.has_common_ground:
        known = bool(left.shapes and right.shapes)
        found = (*(changes.input_changes(forward) if known else ()), *changes.finding_changes(left, right))
        return Comparison(left.label, right.label, "unknown", (), found, (), _why_unknown(left, right, None))
    none_lost, none_gained = is_inside(forward), is_inside(backward)
    lost = None if none_lost else find_witness(forward, "left")
    gained = None if none_gained else find_witness(backward, "right")
    if none_lost and (lost := paths.witness_by_broadcast(left, right, "left")):
        none_lost = False
    if none_gained and (gained := paths.witness_by_broadcast(right, left, "right")):
        none_gained = False
    answers = (False if none_lost else bool(lost) or None, False if none_gained else bool(gained) or None)
    relation = _RELATIONS.get(answers, "unknown")
    note = None
    if left.status == right.status == "fails":
        is_whole = left.is_checked_throughout and right.is_checked_throughout
        relation = "same" if is_whole else "unknown"
        note = "both sides fail " + ("at every size" if is_whole else "on the paths that were checked")
    elif relation == "unknown":
        note = _why_unknown(left, right, answers[0] is None)
    overlap = changes.Overlap(forward)
    found = (
        *changes.input_changes(forward),
        *symbol_changes(forward),
        *changes.guard_changes(forward, backward),
        *changes.unbacked_changes(overlap, changes.Overlap(backward)),
        *paths.output_changes(left, right, overlap),
        *changes.finding_changes(left, right),
    )
    kept = [
        pair for pair in kept_symbols(forward).items() if pair[0] == pair[1] or not is_reallocation(forward)
    ]
    witnesses = tuple(witness for witness in (lost, gained) if witness is not None)
    return Comparison(left.label, right.label, relation, witnesses, found, tuple(kept), note)


def _is_same_run(left: Side, right: Side) -> bool:
    """The same text, read with the same files, means the same even where shapecli cannot say what."""
    if left.program is None or right.program is None:
        return False
    options = [
        side.options._replace(env=None) if side.options.env == "shared" else side.options
        for side in (left, right)
    ]
    return (
        options[0] == options[1]
        and left.program.source.text == right.program.source.text
        and left.program.files.seen == right.program.files.seen
        and left.report == right.report
    )


def _why_unknown(left: Side, right: Side, may_have_lost: bool | None) -> str:
    for side in (right, left):
        if side.status == "unknown" or (may_have_lost is None and side.status == "fails"):
            error = (doubts_of(side.basis) or failures_of(side.basis))[0]
            return f"{side.label} could not be checked in full: {error.code}: {error.message}"
    if may_have_lost is None:
        return "the two sides have no input in common"
    wider, narrower = ("right", "left") if may_have_lost else ("left", "right")
    return (
        f"there is no proof that the {wider} side accepts all that the {narrower} does, and no counterexample"
    )
