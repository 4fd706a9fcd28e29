"""PyTorch's schema syntax: `aten::add.Tensor(Tensor self, Tensor other, *, Scalar alpha=1) -> Tensor`."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any

from shapecli import codes
from shapecli.findings import Failure, did_you_mean
from shapecli.tensor.devices import LAYOUTS, MEMORY_FORMATS
from shapecli.tensor.dtypes import TORCH_DTYPES
from shapecli.tuples import NamedTuple

BASE_TYPES = (
    *("Tensor", "int", "SymInt", "float", "SymFloat", "bool", "SymBool", "complex", "Scalar", "str"),
    *("ScalarType", "Layout", "Device", "DeviceIndex", "MemoryFormat", "Generator", "Any"),
)
_NAMED_DEFAULTS = {
    **TORCH_DTYPES,
    **LAYOUTS,
    **MEMORY_FORMATS,
    **{"None": None, "True": True, "False": False, "Mean": 1, "inf": float("inf")},
}
_TOKEN = re.compile(r"""\s*(::|->|-?\d[\d.]*(?:e[-+]?\d+)?|[^\W\d]\w*|"[^"]*"|'[^']*'|\S)""")
NO_DEFAULT: Any = object()


class Type(NamedTuple):
    base: str
    alias: str | None = None  # the `a` of `Tensor(a)`
    written: bool = False  # the `!` of `Tensor(a!)`
    is_list: bool = False
    length: int | None = None  # the 2 of `int[2]`: one number stands for that many
    optional: bool = False
    optional_items: bool = False

    def __str__(self) -> str:
        mark = f"({self.alias or ''}{'!' * self.written})" if self.alias or self.written else ""
        items = f"{'?' * self.optional_items}[{self.length or ''}]" if self.is_list else ""
        return f"{self.base}{mark}{items}{'?' * self.optional}"


class Parameter(NamedTuple):
    """An argument or a result."""

    name: str
    type: Type
    default: Any = NO_DEFAULT
    keyword_only: bool = False
    variadic: bool = False  # `Tensor *tensors`: takes the remaining positional arguments

    def __str__(self) -> str:
        default = "" if self.default is NO_DEFAULT else f"={self.default!r}".replace("=torch.", "=")
        return f"{self.type} {'*' * self.variadic}{self.name}{default}".strip()


class Schema(NamedTuple):
    name: str  # `aten::add`
    overload: str  # `Tensor`; empty for the default one
    parameters: tuple[Parameter, ...]
    results: tuple[Parameter, ...]

    @property
    def full_name(self) -> str:
        return f"{self.name}.{self.overload}" if self.overload else self.name

    @property
    def arguments_text(self) -> str:
        keywords = [str(p) for p in self.parameters if p.keyword_only]
        return ", ".join(
            [str(p) for p in self.parameters if not p.keyword_only] + ["*"] * bool(keywords) + keywords
        )

    def __str__(self) -> str:
        results = ", ".join(map(str, self.results))
        bare = len(self.results) == 1 and not self.results[0].name
        return f"{self.full_name}({self.arguments_text}) -> {results if bare else f'({results})'}"


class _Parser:
    def __init__(self, text: str) -> None:
        self.tokens: list[str] = ["", *reversed(_TOKEN.findall(text))]

    def error(self, wanted: str, fix: str | None = None) -> Failure:
        found = f"`{self.tokens[-1]}`" if self.tokens[-1] else "the end"
        return Failure(codes.INVALID_OPDEF, f"bad schema: expected {wanted}, found {found}", fix=fix)

    def accept(self, token: str) -> bool:
        return self.tokens[-1] == token and bool(self.tokens.pop())

    def expect(self, token: str, fix: str | None = None) -> None:
        if not self.accept(token):
            raise self.error(f"`{token}`", fix)

    def name(self, what: str) -> str:
        if not self.tokens[-1].isidentifier():
            raise self.error(what)
        return self.tokens.pop()

    def schema(self) -> Schema:
        name = self.name("a namespace")
        self.expect("::", f"give the op a namespace, as in `mylib::{name}`")
        name += "::" + self.name("the op's name")
        overload = self.name("the overload's name") if self.accept(".") else ""
        self.expect("(")
        parameters = self.parameters(named=True)
        self.expect("->", "add the result, as in `-> Tensor`; `-> ()` is none")
        results = self.parameters(named=False) if self.accept("(") else (self.parameter(False, False),)
        if self.tokens[-1]:
            raise self.error("the end")
        return Schema(name, "" if overload == "default" else overload, parameters, results)

    def parameters(self, named: bool) -> tuple[Parameter, ...]:
        found: list[Parameter] = []
        keyword_only = False
        while not self.accept(")"):
            if named and self.accept("*"):
                keyword_only = True
            else:
                parameter = self.parameter(named, keyword_only)
                if parameter.name and any(parameter.name == other.name for other in found):
                    raise Failure(codes.INVALID_OPDEF, f"bad schema: `{parameter.name}` is declared twice")
                found.append(parameter)
                keyword_only |= parameter.variadic
            if self.tokens[-1] != ")" and not self.accept(","):
                raise self.error("`,` or `)`")
        return tuple(found)

    def parameter(self, named: bool, keyword_only: bool) -> Parameter:
        kind = self.type()
        variadic = named and self.accept("*")
        name = self.name("an argument's name") if named or self.tokens[-1].isidentifier() else ""
        default = self.default() if named and self.accept("=") else NO_DEFAULT
        return Parameter(name, kind, default, keyword_only, variadic)

    def type(self) -> Type:
        if self.tokens[-1] not in BASE_TYPES:
            raise self.error(
                "a type", did_you_mean(self.tokens[-1], BASE_TYPES) or f"use {', '.join(BASE_TYPES)}"
            )
        kind = Type(self.tokens.pop())
        kind = self.alias_mark(kind._replace(written=self.accept("!")))
        optional = self.accept("?")
        if not self.accept("["):
            return kind._replace(optional=optional)
        digits = self.tokens[-1]
        length = int(self.tokens.pop()) if digits.isascii() and digits.isdigit() and len(digits) < 3 else None
        self.expect("]")
        kind = self.alias_mark(kind)
        return kind._replace(is_list=True, length=length, optional_items=optional, optional=self.accept("?"))

    def alias_mark(self, kind: Type) -> Type:
        if not self.accept("("):
            return kind
        alias = "*" if self.accept("*") else self.name("an alias set, such as `a`")
        written = self.accept("!")
        if self.accept("->"):
            self.expect("*")
        self.expect(")")
        return kind._replace(alias=alias, written=written)

    def default(self, nested: bool = False) -> Any:
        if not nested and self.accept("["):
            items = []
            while not self.accept("]"):
                items.append(self.default(nested=True))
                self.accept(",")
            return items
        token = self.tokens[-1]
        value: Any
        try:
            if token in _NAMED_DEFAULTS:
                value = _NAMED_DEFAULTS[token]
            elif len(token) > 1 and token[0] in "'\"":
                value = token[1:-1]
            else:
                value = int(token) if token.lstrip("-").isdigit() else float(token)
        except ValueError:
            raise self.error("a default value") from None
        self.tokens.pop()
        return value


@lru_cache(maxsize=4096)
def parse_schema(text: str) -> Schema:
    return _Parser(text).schema()
