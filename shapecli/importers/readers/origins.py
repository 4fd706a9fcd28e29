"""Where in the user's model a node came from, as the text of a comment."""

from __future__ import annotations

import re
from functools import lru_cache

from shapecli.importers.graph.syntax import excerpt

_FRAME = re.compile(r'^ *File "([^"\n]*)", line (\d+), in .*(?:\n(?! *File ") *(.*))?', re.MULTILINE)
_GENERATED = "<eval_with_key>"  # the file name of code that FX itself wrote
_COMMENT = re.compile(r"# File: (.{1,500}?):(\d+)(?: in \S+)?,? code: ?(.*)")


@lru_cache(maxsize=256)
def origin_of_stack(stack_trace: str) -> str | None:
    """The innermost frame outside PyTorch, since `F.linear(input, ...)` tells the user nothing."""
    frames = [frame for frame in _FRAME.findall(stack_trace) if not frame[0].startswith(_GENERATED)]
    own = [frame for frame in frames if not re.search(r"-packages[/\\]torch[/\\]|^torch[/\\]", frame[0])]
    return _origin(*(own or frames)[-1]) if frames else None


def origin_of_comment(comment: str) -> str | None:
    match = _COMMENT.match(comment)
    return _origin(*match.groups()) if match and not match[1].startswith(_GENERATED) else None


def origin_of_modules(module_stack: str) -> str | None:
    """The path of the innermost module, from entries `key,path,class` joined by semicolons."""
    fields = module_stack.rpartition(";")[2].split(",")
    return excerpt(f"{fields[1]} ({fields[2].rpartition('.')[2]})", 160) if fields[2:] and fields[1] else None


def _origin(path: str, line: str, code: str) -> str:
    file = path.replace("\\", "/").rpartition("/")[2]
    return excerpt(f"{file}:{line}: {code}" if code.strip() else f"{file}:{line}", 160)
