"""`typing.NamedTuple` for the modules that every run imports.

The original compiles the annotation of each field, which is a twentieth of a short run. Type checkers see
the original.
"""

from __future__ import annotations

from collections import namedtuple
from typing import TYPE_CHECKING, Any

__all__ = ["NamedTuple"]


class _TupleClass(type):
    def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> Any:
        if not bases:
            return super().__new__(cls, name, bases, body)
        fields = list(body["__annotations__"])
        defaults = [body[field] for field in fields if field in body]
        if any(field not in body for field in fields[len(fields) - len(defaults) :]):
            raise TypeError(f"the fields of {name} that have defaults must come last")
        made = namedtuple(name, fields, defaults=defaults)  # type: ignore[misc]
        for key in body.keys() - fields:
            setattr(made, key, body[key])
        return made


if TYPE_CHECKING:
    from typing import NamedTuple
else:
    NamedTuple = _TupleClass("NamedTuple", (), {})
