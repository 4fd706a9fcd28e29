"""A backtracking matcher that spends the budget. Python's own cannot be interrupted, so it only parses."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, takewhile
from re import _parser  # type: ignore[attr-defined]
from typing import TYPE_CHECKING, Any, TypeAlias

from shapecli.lang.doubts import require_real_text
from shapecli.lang.errors import python_error, unsupported
from shapecli.lang.runtime.protocols import index
from shapecli.lang.values import Value, payload, vaguest

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

Parsed: TypeAlias = Any  # a part of the tree that `re._parser` gives, which has no declared types
Groups = dict[int, tuple[int, int]]
State = tuple[int, Groups]

_LONGEST_PATTERN = 2000
_FLAGS = re.IGNORECASE | re.MULTILINE | re.DOTALL | re.UNICODE | re.VERBOSE | re.ASCII
_ONE_CHARACTER = ("LITERAL", "NOT_LITERAL", "ANY", "IN")


@lru_cache(maxsize=256)
def _parse(pattern: str, flags: int) -> Parsed:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return _parser.parse(pattern, flags)
    except (re.error, OverflowError, ValueError) as error:
        raise python_error("ValueError", f"bad regular expression: {error}") from None


def search(
    it: Interpreter, pattern: Value, flags: Value, mode: Value, text: Value, start: Value, must_advance: Value
) -> Value:
    """The span of each group and the groups' names, or None."""
    pattern, text = payload(pattern), payload(text)
    if vague := vaguest(pattern, flags, text):
        return vague
    if type(pattern) is not str or type(text) is not str or len(pattern) > _LONGEST_PATTERN:
        raise unsupported("a regular expression that is very long, or not over plain strings,")
    require_real_text(pattern + text)
    it.tick(20 * len(pattern))
    tree, start = _parse(pattern, index(it, flags) & _FLAGS), min(max(index(it, start), 0), len(text))
    matcher = _Matcher(it, text, tree.state.flags)
    for first in _starts(it, tree, text, start) if mode == "search" else [start]:
        for end, groups in matcher.sequence(tree.data, 0, first, {}):
            if (mode != "fullmatch" or end == len(text)) and not (must_advance is True and end == start):
                spans = [groups.get(number, (-1, -1)) for number in range(1, tree.state.groups)]
                return [(first, end), *spans], dict(tree.state.groupdict)
    return None


def _starts(it: Interpreter, tree: Parsed, text: str, start: int) -> Iterator[int]:
    """Where the letters stand with which every match begins."""
    items = (item for item in tree.data if str(item[0]) != "AT")
    letters = takewhile(lambda item: str(item[0]) == "LITERAL" and not tree.state.flags & re.I, items)
    prefix = "".join(chr(code) for _, code in letters)
    it.tick(len(text) // 100)
    while (start := text.find(prefix, start)) >= 0:
        yield start
        start += 1


class _Matcher:
    """Each method yields every way to match from a position, in the order that Python tries them."""

    def __init__(self, it: Interpreter, text: str, flags: int) -> None:
        self.it = it
        self.text = text
        self.flags = flags

    def sequence(self, items: Parsed, done: int, position: int, groups: Groups) -> Iterator[State]:
        self.it.tick(15)
        if done == len(items):
            yield position, groups
            return
        operation, operand = items[done]
        for after, found in self._item(operation.name, operand, position, groups):
            yield from self.sequence(items, done + 1, after, found)

    def _item(self, name: str, operand: Parsed, position: int, groups: Groups) -> Iterator[State]:
        if name in _ONE_CHARACTER:
            if self._accepts(name, operand, position):
                yield position + 1, groups
        elif name == "AT":
            if self._is_at(operand.name, position):
                yield position, groups
        elif name == "BRANCH":
            for option in operand[1]:
                yield from self.sequence(option, 0, position, groups)
        elif name == "ATOMIC_GROUP":
            yield from islice(self.sequence(operand, 0, position, groups), 1)
        elif name == "POSSESSIVE_REPEAT":
            yield from islice(self._repeat(operand, True, position, groups), 1)
        elif name == "SUBPATTERN":
            within = _Matcher(self.it, self.text, (self.flags | operand[1]) & ~operand[2])
            for end, found in within.sequence(operand[3], 0, position, groups):
                yield end, found if operand[0] is None else found | {operand[0]: (position, end)}
        elif name in ("MAX_REPEAT", "MIN_REPEAT"):
            yield from self._repeat(operand, name == "MAX_REPEAT", position, groups)
        elif name in ("ASSERT", "ASSERT_NOT"):
            start = position if operand[0] > 0 else position - operand[1].getwidth()[0]
            state = next(self.sequence(operand[1], 0, start, groups), None) if start >= 0 else None
            if (state is not None) == (name == "ASSERT"):
                yield position, state[1] if state else groups
        elif name == "GROUPREF" and not self.flags & re.IGNORECASE:
            earlier = self.text[slice(*groups[operand])] if operand in groups else None
            self.it.tick(len(earlier or "") >> 4)
            if earlier is not None and self.text.startswith(earlier, position):
                yield position + len(earlier), groups
        else:
            raise unsupported(f"`{name}` in a regular expression")

    def _repeat(self, operand: Parsed, greedy: bool, position: int, groups: Groups) -> Iterator[State]:
        """Depth first, with a stack of its own, as a repeat may be as long as the text."""
        least, most, body = operand

        def further(count: int, state: State) -> Iterator[State]:
            for new in self.sequence(body, 0, *state) if count < most else ():
                if new[0] > state[0] or count < least:
                    yield new

        stack = [((position, groups), further(0, (position, groups)))]
        if not greedy and least == 0:
            yield position, groups
        while stack:
            self.it.tick(25)
            state, options = stack[-1]
            new = next(options, None)
            if new is None:
                stack.pop()
                if greedy and len(stack) >= least:
                    yield state
            else:
                stack.append((new, further(len(stack), new)))
                if not greedy and len(stack) > least:
                    yield new

    def _accepts(self, name: str, operand: Parsed, position: int) -> bool:
        if position >= len(self.text):
            return False
        character = self.text[position]
        if name == "ANY":
            return character != "\n" or bool(self.flags & re.DOTALL)
        members = (
            [(member.name, value) for member, value in operand] if name == "IN" else [("LITERAL", operand)]
        )
        self.it.tick(3 * len(members))
        forms = (
            {character, character.lower()[0], character.upper()[0]}
            if self.flags & re.IGNORECASE
            else {character}
        )
        found = any(self._is_member(kind, value, form) for kind, value in members for form in forms)
        return found != (name == "NOT_LITERAL" or members[0][0] == "NEGATE")

    def _is_member(self, kind: str, value: Parsed, character: str) -> bool:
        if kind == "CATEGORY":
            return self._in_category(value.name.rpartition("_")[2], character) != ("_NOT_" in value.name)
        if kind == "RANGE":
            return bool(value[0] <= ord(character) <= value[1])
        return kind == "LITERAL" and ord(character) == value

    def _in_category(self, category: str, character: str) -> bool:
        if self.flags & re.ASCII and not character.isascii():
            return False
        if category == "WORD":
            return character.isalnum() or character == "_"
        return character.isdecimal() if category == "DIGIT" else character.isspace()

    def _is_at(self, place: str, position: int) -> bool:
        before, after = self.text[max(position - 1, 0) : position], self.text[position : position + 1]
        by_line = bool(self.flags & re.MULTILINE)
        if place.endswith("BOUNDARY"):
            changes = self._in_category("WORD", before) != self._in_category("WORD", after)
            return changes == (place == "AT_BOUNDARY")
        if place.startswith("AT_BEGINNING"):
            return not before or (place == "AT_BEGINNING" and by_line and before == "\n")
        return not after or (
            place == "AT_END" and after == "\n" and (by_line or position + 1 == len(self.text))
        )
