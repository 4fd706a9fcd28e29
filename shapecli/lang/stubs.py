"""How a stub is suggested. What only the user can know is a hole, which cannot pass for a value."""

from __future__ import annotations

import re

ANY_VALUE = "<value>"
ANY_FUNCTION = "lambda *args, **kwargs: <result>"
_FILLINGS = {
    "<value>": "what it is",
    "<result>": "what a call returns, such as args[0].clone()",
}


def entry(name: str, stand_in: str) -> str:
    """The line of a program, and what to do about its hole."""
    line = f'stubs: {{{name}: "{stand_in}"}}'
    hole = hole_in(stand_in)
    return f"{line}, and replace {hole} with {_FILLINGS[hole]}" if hole else line


def as_options(text: str) -> str:
    """The text with each `entry` spelt for the command line."""
    return re.sub(r'stubs: \{([\w.]+): "([^"\']*)"\}', r"--stub '\1=\2'", text)


def hole_in(stand_in: str) -> str | None:
    return next((hole for hole in _FILLINGS if stand_in.rstrip().endswith(hole)), None)
