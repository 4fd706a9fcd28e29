"""`typing.NamedTuple` for the modules that most runs import.

The original compiles a constructor for each class and an annotation for each field, which is an eighth of a
short run. Here, classes of one length share a constructor's code. Type checkers see the original.
"""

from __future__ import annotations

from collections import namedtuple
from collections.abc import Iterable
from functools import cache
from types import FunctionType
from typing import TYPE_CHECKING, Any

__all__ = ["NamedTuple"]


class _Tuple(tuple[Any, ...]):
    __slots__ = ()
    _fields: tuple[str, ...]

    @classmethod
    def _make(cls, values: Iterable[Any]) -> Any:
        made = tuple.__new__(cls, values)
        if len(made) != len(cls._fields):
            raise TypeError(f"Expected {len(cls._fields)} arguments, got {len(made)}")
        return made

    def _replace(self, /, **changes: Any) -> Any:
        changed = tuple.__new__(type(self), map(changes.pop, self._fields, self))
        if changes:
            raise ValueError(f"Got unexpected field names: {list(changes)!r}")
        return changed

    __replace__ = _replace

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self))

    def __getnewargs__(self) -> tuple[Any, ...]:
        return tuple(self)

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in zip(self._fields, self))
        return f"{type(self).__name__}({fields})"


@cache
def _model(length: int) -> Any:
    return namedtuple("Model", [f"field{n}" for n in range(length)])


def _constructor(model: Any, fields: tuple[str, ...], defaults: tuple[Any, ...]) -> FunctionType:
    """That of the model, with other names for its parameters."""
    code = model.__new__.__code__.replace(co_varnames=("_cls", *fields))
    return FunctionType(code, model.__new__.__globals__, "__new__", defaults)


class _TupleClass(type):
    def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> Any:
        if not bases:
            return super().__new__(cls, name, bases, body)
        fields = tuple(body["__annotations__"])
        defaults = {field: body[field] for field in fields if field in body}
        if tuple(defaults) != fields[len(fields) - len(defaults) :]:
            raise TypeError(f"the fields of {name} that have defaults must come last")
        model = _model(len(fields))
        body.update({field: getattr(model, own) for field, own in zip(fields, model._fields)})
        body.update(__slots__=(), __match_args__=fields, _fields=fields, _field_defaults=defaults)
        body["__new__"] = new = _constructor(model, fields, tuple(defaults.values()))
        new.__qualname__ = f"{name}.__new__"
        return type(name, (_Tuple,), body)


if TYPE_CHECKING:
    from typing import NamedTuple
else:
    NamedTuple = _TupleClass("NamedTuple", (), {})
