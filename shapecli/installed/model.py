"""A file's top level as plain data: what each statement binds, and what else it may change."""

from __future__ import annotations

from bisect import bisect_right

from shapecli.tuples import NamedTuple

# How a statement acts through a name. With the name, each makes a key of `Outline.acts`.
TOUCHES = "."  # changes the object, calls a method of it, or hands it to a call whose result is unused
CALLS = "("  # calls it, as a decorator too
EXTENDS = ":"  # has it as a base or a metaclass
READS = "="  # evaluates it; noted only for names that the file defines
UNGUARDED = -1
ALL_SUBMODULES = "**"  # the source of an import that a loop makes

# The names of methods that may change their object, and what follows a name that is being changed.
CHANGING_METHOD = r"(?:add|append|clear|de[fl]|discard|extend|insert|pop|regist|remove|set|sort|update)\w*"
CHANGE = rf"(?:\.\w+|\[[^\n\]]*\]+)*?(?:\.{CHANGING_METHOD}\(|(?:\.\w+|\[[^\n\]]*\]+) *[|+]?=(?!=))"


class Statement(NamedTuple):
    """Each name of an `import` is a statement, and so are the test of an `if` and each statement under it."""

    kind: str  # import, star, test, def, class, assignment, del, raise, or effect for all else
    first: int
    last: int
    guard: int  # twice the number of the test that it stands under, plus one under its `else`
    names: list[str]  # those that it binds
    source: str = ""  # of an import: `module`, `module:member`, or `module:` for a module bound by `as`


class Outline(NamedTuple):
    """Statements are known by their number in `statements`."""

    statements: list[Statement]
    acts: dict[str, list[int]]
    changers: dict[str, list[str]]  # for a name, the top-level functions whose code changes it
    aliases: dict[str, list[str]]  # for a name, those that are assigned it or something made from it
    tried_imports: list[tuple[str, int]]  # the sources within `try` and the like, each with its guard
    # In a module that finds its members as it runs: the names and sources that it tells type checkers.
    promises: list[tuple[str, str]]

    def holder_of(self, line: int) -> int:
        """The statement that a line belongs to, or -1."""
        number = bisect_right(self.statements, line, key=lambda statement: statement.first) - 1
        return number if number >= 0 and line <= self.statements[number].last else -1


def absolute_name(source: str, importer: str, is_package: bool) -> str:
    """A source as `importer` wrote it, without its leading dots."""
    rest = source.lstrip(".")
    if rest == source:
        return source
    base = importer.rsplit(".", len(source) - len(rest) - is_package)[0]
    return f"{base}.{rest}" if rest[:1] not in ("", ":") else base + rest
