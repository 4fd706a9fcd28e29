"""Finding the line of a config that a size came from, by changing its number and running again."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from shapecli import codes
from shapecli.findings import Failure, Finding, Label, Repair
from shapecli.program.analysis import Analysis
from shapecli.program.contracts import breaches
from shapecli.program.model import Program
from shapecli.program.repairs import affordable_trials, edited
from shapecli.source import Span

_NUMBER = re.compile(r"(?<![\w.\"'/-])[1-9]\d{0,17}(?![\w.\"'/-])")
_SHAPE_OR_NAME = re.compile(r"`[^`]*`|\w*\[[^\]]*\]|dimension -?\d+|\d+(-d| dimensions)")
# A program may read tables of data too. These are for each file.
_MOST_LINES, _LONGEST_LINE, _MOST_NUMBERS = 20_000, 20_000, 2000
_MOST_TRIALS = 16
_MOST_LABELS = 3


def with_config_labels(analysis: Analysis, run: Callable[[Program], Analysis]) -> list[Finding]:
    disk = analysis.runtime.interpreter.disk
    assert disk is not None
    outcomes: dict[Span, list[Finding]] = {}
    most = min(affordable_trials(analysis), _MOST_TRIALS)

    def findings_without(number: Span) -> list[Finding] | None:
        """None once no more runs can be afforded."""
        if number not in outcomes and len(outcomes) < most:
            try:
                trial = run(edited(analysis.program, Repair("", ((number, str(2 * int(number.text))),))))
                has_contract = any(found.code == codes.CONTRACT for found in analysis.findings)
                outcomes[number] = trial.findings + (breaches(trial) if has_contract else [])
            except Failure:
                outcomes[number] = analysis.findings
        return outcomes.get(number)

    def labels_for(finding: Finding) -> Iterator[Label]:
        explained: set[int] = set()
        for number, size in _suspects(numbers, _sizes_in(finding)):
            is_exact = int(number.text) == size
            if size in explained or len(explained) >= _MOST_LABELS or (explained and not is_exact):
                continue
            after = findings_without(number)
            if after is None and is_exact:
                explained.add(size)
                yield Label(number, f"size {size} may come from here")
            elif after is not None and _has_changed(finding, size, after, is_exact):
                explained.add(size)
                yield Label(number, f"size {size} {'comes' if is_exact else 'is computed'} from here")

    concerned = [found for found in analysis.findings if found.code in (codes.SHAPE_MISMATCH, codes.CONTRACT)]
    numbers = list(_numbers_in(disk.settings)) if concerned else []
    return [
        found._replace(labels=(*labels_for(found), *found.labels)) if found in concerned else found
        for found in analysis.findings
    ]


def _numbers_in(stretches: Iterable[Span]) -> Iterator[Span]:
    for source, first, _, last, _ in stretches:
        lines = range(first, min(last, first + _MOST_LINES) + 1)
        numbers = (
            Span(source, line, found.start() + 1, line, found.end() + 1)
            for line in lines
            for found in _NUMBER.finditer(source.line(line)[:_LONGEST_LINE].partition("#")[0])
        )
        yield from islice(numbers, _MOST_NUMBERS)


def _singled_out(finding: Finding) -> list[str]:
    return re.findall(r"\b\d{1,18}\b", _SHAPE_OR_NAME.sub("", finding.message))


def _sizes_in(finding: Finding) -> list[int]:
    """Those that the message singles out, or else those in which its first two shapes differ."""
    sizes = _singled_out(finding)
    shapes = [re.findall(r"\b\d{1,18}\b", shape) for shape in re.findall(r"\[[^\]]*\]", finding.message)]
    if len(shapes) > 1 and (not sizes or ": `" in finding.message):
        sizes = [size for size in shapes[0] + shapes[1] if shapes[0].count(size) != shapes[1].count(size)]
    elif shapes:
        sizes += shapes[0]
    return [size for size in dict.fromkeys(map(int, sizes)) if size > 1]


def _suspects(numbers: list[Span], sizes: list[int]) -> list[tuple[Span, int]]:
    """The likeliest first: the size itself before a factor or a multiple, and outer entries before inner."""
    pairs = [
        (max(value, size) // min(value, size), number.column - len(_entry(number)), position, number, size)
        for position, number in enumerate(numbers)
        for size in sizes
        if (value := int(number.text)) > 1 and (size % value == 0 or value % size == 0)
    ]
    pairs.sort(key=lambda pair: (pair[0] > 1, pair[1], pair[0], pair[2]))
    return [(number, size) for *_, number, size in pairs]


def _entry(number: Span) -> str:
    return number.source.line(number.line)[: number.column - 1].lstrip()


def _has_changed(finding: Finding, size: int, after: list[Finding], is_exact: bool) -> bool:
    """A run that stops elsewhere says little, so that counts only for the size itself."""
    alike = [found for found in after if found.code == finding.code and _place(found) == _place(finding)]
    if any(found.message == finding.message for found in alike):
        return False
    times = _singled_out(finding).count(str(size))
    if times and any(_singled_out(found).count(str(size)) == times for found in alike):
        return False  # another size of the message has the same value, and that one changed
    if alike:
        return is_exact or all(size not in _sizes_in(found) for found in alike)
    return is_exact or not any(found.severity == "error" for found in after)


def _place(finding: Finding) -> tuple[str, int] | None:
    return finding.span and (finding.span.source.path, finding.span.line)
