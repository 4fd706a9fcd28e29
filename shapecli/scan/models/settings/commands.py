"""The flags that the commands of a README or a shell script give to a project's scripts."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from shapecli.scan.models.settings.tables import word

_ASSIGNMENT = re.compile(r"""(?m)(?:^[ \t]*(?:export )?(\w+)=|\bfor (\w+) in )["']?([\w.+-]+)""")
_VARIABLE = re.compile(r"\$\{?(\w+)\}?")
_FLAG = re.compile(r"""\s(--[\w-]+)[ =]+["']?(\w[\w.+-]*)["']?(?=\s|$)""")
_OTHER_TOOL = re.compile(r"\W*(sudo )?(git|pip3?|conda|apt|apt-get|docker|wget|curl|SBATCH) ")


class Command(NamedTuple):
    script: str  # the name of its Python file, if it has one
    flags: dict[str, str]  # their values, as Python


def commands_in(text: str) -> Iterator[Command]:
    """A shell variable counts as the first value that it is given."""
    variables = {name or counter: value for name, counter, value in reversed(_ASSIGNMENT.findall(text))}
    expanded = _VARIABLE.sub(lambda use: variables.get(use[1], "$"), text)
    for line in re.sub(r"\\[ \t]*\r?\n", " ", expanded).splitlines():
        flags = {flag: repr(_value(text)) for flag, text in _FLAG.findall(line)}
        script = next((part.rpartition("/")[2] for part in line.split() if part.endswith(".py")), "")
        if flags and (script or not _OTHER_TOOL.match(line)):
            yield Command(script, flags)


def _value(text: str) -> object:
    return word(text) if text[0].isdigit() or text in ("True", "False") else text
