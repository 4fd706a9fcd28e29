"""The attributes of a function that describe its code."""

from _interpreter import local_names, opaque, parameters

_POSITIONAL, _STAR, _KEYWORD, _STAR_STAR = 1, 2, 3, 4


class Code:
    def __init__(self, function):
        found = parameters(function)
        positional = [name for name, kind, *_ in found if kind <= _POSITIONAL]
        keywords = [name for name, kind, *_ in found if kind == _KEYWORD]
        by_kind = {kind: name for name, kind, *_ in found}
        self.star, self.star_star = by_kind.get(_STAR), by_kind.get(_STAR_STAR)
        stars = filter(None, (self.star, self.star_star))
        self.function = function  # `types.FunctionType` copies it
        self.co_name = function.__name__
        self.co_argcount, self.co_kwonlyargcount = len(positional), len(keywords)
        self.co_varnames = tuple(dict.fromkeys([*positional, *keywords, *stars, *local_names(function)]))

    def replace(self, *, co_name=None, co_qualname=None, co_filename=None):
        return self

    def __getattr__(self, name):
        return opaque(f"{self.co_name}.__code__.{name}")


def part(function, name):
    if name == "__code__":
        return Code(function)
    defaults = [entry for entry in parameters(function) if len(entry) > 2]
    if name == "__defaults__":
        return tuple([default for _, kind, default in defaults if kind <= _POSITIONAL]) or None
    return {name: default for name, kind, default in defaults if kind == _KEYWORD} or None
