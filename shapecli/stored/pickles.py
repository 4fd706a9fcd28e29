"""What a pickle describes, found by walking its opcodes. Nothing that it names is imported or called."""

from __future__ import annotations

import pickletools
from collections.abc import Callable
from typing import IO, Any, NamedTuple

from shapecli.stored.faults import Malformed, Unreadable

_MOST_OPCODES = 3_000_000
_STEPS_PER_OPCODE = 10
_CONSTANTS = {"NONE": None, "NEWTRUE": True, "NEWFALSE": False, "EMPTY_TUPLE": ()}
_LITERALS = frozenset({
    "INT", "BININT", "BININT1", "BININT2", "LONG", "LONG1", "LONG4", "FLOAT", "BINFLOAT", "STRING",
    "BINSTRING", "SHORT_BINSTRING", "UNICODE", "BINUNICODE", "BINUNICODE8", "SHORT_BINUNICODE", "BINBYTES",
    "BINBYTES8", "SHORT_BINBYTES",
})  # fmt: skip
_TUPLES = {"TUPLE1": 1, "TUPLE2": 2, "TUPLE3": 3}
_EMPTIES = {"EMPTY_LIST": "list", "EMPTY_DICT": "dict", "EMPTY_SET": "set"}
_FROM_MARK = {"LIST": "list", "DICT": "dict", "FROZENSET": "frozenset"}
# With how many values each takes from the stack; None is all since the mark.
_ADDITIONS = {"APPEND": 1, "SETITEM": 2, "APPENDS": None, "SETITEMS": None, "ADDITEMS": None}


class Global(NamedTuple):
    """A class, a function or a constant, by its dotted name."""

    name: str


class Built:
    """What calling `maker` would give, and what is then done to it. Containers are such objects too."""

    __slots__ = ("args", "items", "maker", "state")

    def __init__(self, maker: str, args: tuple[object, ...] = (), items: list[object] | None = None) -> None:
        self.maker = maker  # a dotted name; or list, dict, set, frozenset or persistent
        self.args = args
        self.items = items or []  # a mapping's keys and values take turns, so that nothing is hashed
        self.state: object = None


def read_pickle(
    stream: IO[bytes], spend: Callable[[int], None], on_reference: Callable[[object], None] = lambda _: None
) -> object:
    """Scalars, tuples, `Global`s and `Built`s, which may be shared or cyclic.

    `spend` is given the steps as they are taken, and `on_reference` each persistent id.
    """
    machine, count = _Machine(on_reference), 0
    try:
        for opcode, argument, _ in pickletools.genops(stream):
            count += 1
            spend(_STEPS_PER_OPCODE)
            if count > _MOST_OPCODES:
                raise Unreadable("describes too many objects")
            machine.step(opcode.name, argument)
        return machine.take(1)[0]
    except (ValueError, LookupError, OverflowError, DeprecationWarning) as error:
        is_cut = any(words in str(error) for words in ("exhausted", "remain", "not enough", "no newline"))
        raise Malformed("it is cut off" if is_cut else "its pickle is damaged") from None


class _Machine:
    def __init__(self, on_reference: Callable[[object], None]) -> None:
        self._on_reference = on_reference
        self._stack: list[Any] = []
        self._marks: list[int] = []
        self._memo: dict[str, object] = {}  # by the index as text, whose hash cannot be chosen

    def take(self, count: int | None) -> list[Any]:
        start = self._marks.pop() if count is None else len(self._stack) - count
        if start < (self._marks[-1] if self._marks else 0):
            raise ValueError
        taken = self._stack[start:]
        del self._stack[start:]
        return taken

    def step(self, name: str, argument: Any) -> None:
        if name in _LITERALS:
            self._stack.append(argument)
        elif name in ("PUT", "BINPUT", "LONG_BINPUT", "MEMOIZE"):
            self._memo[str(len(self._memo) if argument is None else argument)] = self._stack[-1]
        elif name in ("GET", "BINGET", "LONG_BINGET"):
            self._stack.append(self._memo[str(argument)])
        elif name == "MARK":
            self._marks.append(len(self._stack))
        elif name in _ADDITIONS:
            items = self.take(_ADDITIONS[name])
            self._top().items += items
        elif name == "BUILD":
            (state,) = self.take(1)
            self._top().state = state
        elif name == "POP_MARK" or (name == "POP" and self._marks[-1:] == [len(self._stack)]):
            self.take(None)
        elif name == "POP":
            self.take(1)
        elif name not in ("PROTO", "FRAME", "STOP", "READONLY_BUFFER"):
            made = self._made_by(name, argument)
            self._stack.append(made)

    def _top(self) -> Built:
        if type(self._stack[-1]) is not Built:
            raise ValueError
        return self._stack[-1]

    def _made_by(self, name: str, argument: Any) -> object:
        if name in _CONSTANTS:
            return _CONSTANTS[name]
        if name in _EMPTIES:
            return Built(_EMPTIES[name])
        if name in _FROM_MARK:
            return Built(_FROM_MARK[name], items=self.take(None))
        if name in _TUPLES or name == "TUPLE":
            return tuple(self.take(_TUPLES.get(name)))
        match name:
            case "DUP":
                return self._stack[-1]
            case "GLOBAL":
                return _global(*argument.split(" ", 1))
            case "STACK_GLOBAL":
                return _global(*self.take(2))
            case "REDUCE" | "NEWOBJ" | "NEWOBJ_EX":
                return _call(*self.take(3 if name == "NEWOBJ_EX" else 2)[:2])
            case "INST":
                return _call(_global(*argument.split(" ", 1)), tuple(self.take(None)))
            case "OBJ":
                maker, *args = self.take(None)
                return _call(maker, tuple(args))
            case "BINPERSID" | "PERSID":
                reference = argument if name == "PERSID" else self.take(1)[0]
                self._on_reference(reference)
                return Built("persistent", (reference,))
        return Built("pickle.buffer" if name in ("BYTEARRAY8", "NEXT_BUFFER") else "pickle.extension")


def _global(module: object, name: object) -> Global:
    if type(module) is not str or type(name) is not str:
        raise ValueError
    return Global(f"{'builtins' if module == '__builtin__' else module[:200]}.{name[:200]}")


def _call(maker: object, args: object) -> Built:
    if type(args) is not tuple:
        raise ValueError
    return Built(maker.name if type(maker) is Global else "pickle.call", args)
