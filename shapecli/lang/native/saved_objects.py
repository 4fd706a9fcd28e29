"""Turning what a pickle describes into values. The library says what the names in it stand for."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from shapecli.lang.errors import INTEGER_BOUND
from shapecli.lang.values import SCALARS, Value
from shapecli.stored.pickles import Built, Global

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

_DEEPEST = 64
_LARGEST_KEY = 2**60  # larger integers can be made to have equal hashes


class Rebuilder:
    """`constant(name)` gives a global, and `build(maker, args, items, state)` an object."""

    def __init__(
        self, it: Interpreter, constant: Value, build: Value, unread: Callable[[str], Value]
    ) -> None:
        self._it, self._constant, self._build, self._unread = it, constant, build, unread
        self._done: dict[int, Value] = {}
        self._circle = unread("an object that contains itself")

    def value(self, node: object, depth: int = 0) -> Value:
        if type(node) is int and not -INTEGER_BOUND < node < INTEGER_BOUND:
            return self._unread("an integer that is too large")
        if type(node) in SCALARS:
            return node
        if id(node) not in self._done:
            self._it.tick(20)
            self._done[id(node)] = self._circle
            is_too_deep = depth > _DEEPEST
            self._done[id(node)] = self._unread("a deep nest") if is_too_deep else self._made(node, depth + 1)
        return self._done[id(node)]

    def _made(self, node: object, depth: int) -> Value:
        if type(node) is Global:
            return self._it.call(self._constant, [node.name])
        if isinstance(node, tuple):
            return tuple([self.value(item, depth) for item in node])
        assert type(node) is Built
        items = [self.value(item, depth) for item in node.items]
        if node.maker == "list":
            return items
        if node.maker in ("set", "frozenset", "dict"):
            keys = items[::2] if node.maker == "dict" else items
            if not all(map(_is_plain_key, keys)):
                return self._unread("a key that is no plain value")
            if node.maker == "dict":
                return dict(zip(keys, items[1::2]))
            return set(keys) if node.maker == "set" else frozenset(keys)
        args = tuple([self.value(argument, depth) for argument in node.args])
        return self._it.call(self._build, [node.maker, args, items, self.value(node.state, depth)])


def _is_plain_key(key: Value) -> bool:
    parts = key if type(key) is tuple and len(key) < _DEEPEST else (key,)
    return all(
        type(part) in SCALARS and (type(part) is not int or abs(part) < _LARGEST_KEY) for part in parts
    )
