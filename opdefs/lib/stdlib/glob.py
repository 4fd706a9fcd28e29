"""Finding files by pattern, within the folders that may be read."""

import os
import re
from os._disk import fspath

import _files
import _reporting
from _interpreter import in_dependency, is_opaque, opaque, type_of

_WILDCARDS = {"*": ".*", "?": "."}


def _fits(name, pattern):
    pieces = re.findall(r"\[[^\]]+\]|.", pattern)
    sets = [piece.replace("[!", "[^", 1) if len(piece) > 1 else re.escape(piece) for piece in pieces]
    return re.fullmatch("".join([_WILDCARDS.get(piece, text) for piece, text in zip(pieces, sets)]), name)


def _search(folder, pattern, is_of_path, recursive=True):
    """A real run may have data that the repository lacks."""
    _files.note_guess()
    found = _matches(folder, pattern, is_of_path, recursive)
    if type_of(found) is list and not found:
        whole = os.path.join(folder, pattern)
        _reporting.unchecked(
            "unread-file", f"nothing matches `{whole}`, so what would be done with it is not checked"
        )
    return found


def _matches(folder, pattern, is_of_path, recursive):
    """`Path.glob` differs in that its wildcards match hidden names."""
    first, slash, rest = pattern.partition("/")
    if not re.search(r"[*?[]", pattern):
        path = os.path.join(folder, pattern)
        kind = _files.kind(path, False)
        if is_opaque(kind):
            return kind
        return [path] if kind and path else []
    if not re.search(r"[*?[]", first):
        return _matches(os.path.join(folder, first or "/"), rest, is_of_path, recursive)
    kind = _files.kind(folder or ".", False)
    if is_opaque(kind):
        return kind
    names = _files.names(folder or ".") if kind == "folder" else []
    inner = [name for name in names if name != ".git" and (is_of_path or name[0] != "." or first[0] == ".")]
    if first == "**" and recursive:
        steps = [(folder, rest)] if kind == "folder" else []
        steps += [(os.path.join(folder, name), pattern) for name in inner]
    elif not slash:
        return [os.path.join(folder, name) for name in inner if _fits(name, first)]
    else:
        steps = [(os.path.join(folder, name), rest) for name in inner if _fits(name, first)]
    found = []
    for place, remainder in steps:
        more = _matches(place, remainder, is_of_path, recursive)
        if is_opaque(more):
            return more
        found += more
    return found


def glob(pathname, *, recursive=False, **options):
    pattern = fspath(pathname)
    if is_opaque(pattern):
        return pattern
    if options or in_dependency() or pattern.endswith("**"):
        return opaque("glob.glob")(pattern)
    return _search("", pattern, False, recursive)


def iglob(pathname, **options):
    return iter(glob(pathname, **options))
