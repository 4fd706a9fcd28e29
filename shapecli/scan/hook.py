"""Adding shapecli to a project's pre-commit configuration."""

from __future__ import annotations

import json
import os
import re
from contextlib import suppress
from importlib import metadata

from shapecli import codes
from shapecli.files import Files, decode, encoding_of, write_atomically
from shapecli.findings import Failure
from shapecli.git.commands import git, is_repository, repository_root
from shapecli.source import Source
from shapecli.version import __version__
from shapecli.yamltree import Mapping, Node, Scalar, Sequence, parse_yaml

RELEASE_TAG = f"v{__version__}"
_NAME = ".pre-commit-config.yaml"
_EMPTY = re.compile(r"repos:(?:\s*\[\s*\])?(?:(\s+#.*)|\s*)")


def configuration_of(folder: str) -> str:
    root = repository_root(os.path.realpath(folder))
    return os.path.relpath(os.path.join(root or folder, _NAME))


def address_in(configuration: str, url: str) -> str:
    """pre-commit takes a relative path from the folder of its configuration."""
    is_relative = os.path.isdir(url) and not os.path.isabs(url)
    return os.path.relpath(url, os.path.dirname(configuration) or os.curdir) if is_relative else url


def known_revision(url: str) -> str | None:
    """One that the repository is sure to have, where that can be told without the network."""
    folder = url.removeprefix("file://")
    if not is_repository(folder):
        return _installed_commit(url)
    with suppress(Failure):
        tag = git(folder, "tag", "--list", RELEASE_TAG)
        return (tag or git(folder, "rev-parse", "--verify", "HEAD")).decode().strip()
    return None


def _installed_commit(url: str) -> str | None:
    """pip notes the commit when it installs from a repository."""
    with suppress(metadata.PackageNotFoundError, ValueError):
        match json.loads(metadata.distribution("shapecli").read_text("direct_url.json") or "{}"):
            case {"url": str(origin), "vcs_info": {"commit_id": str(commit)}}:
                bare = {address.rstrip("/").removesuffix(".git") for address in (origin, url)}
                return commit if len(bare) == 1 else None
    return None


def add_hook(path: str, url: str, revision: str) -> bool:
    """False if it is there already. Raises `Failure` or `OSError`, and then the file is as it was."""
    entry = [f"- repo: {_scalar(url)}", f"  rev: {_scalar(revision)}", "  hooks:", "    - id: shapecli"]
    before = Files().read_bytes(path) if os.path.lexists(path) else b""
    source = decode(path, before)
    tree = parse_yaml(source) if re.search(r"(?m)^\s*[^#\s]", source.text) else None
    repos = tree.entries.get("repos") if isinstance(tree, Mapping) else None
    old = repos.items if isinstance(repos, Sequence) else []
    if any("shapecli" in _ids(repo) for repo in old):
        return False
    lines = source.text.splitlines()
    if isinstance(repos, Sequence) and old and not repos.flow:
        # Before the first entry, since nothing marks where the last one ends.
        first = next(n for n in range(old[0].span.line - 1, -1, -1) if lines[n].lstrip().startswith("-"))
        margin = lines[first].partition("-")[0]
        while lines[first - 1].lstrip().startswith("#"):
            first -= 1
        lines[first:first] = [margin + line for line in entry]
    elif repos is None:
        lines += ["repos:", *(f"  {line}" for line in entry)]
    elif not old and (empty := _EMPTY.fullmatch(lines[(line := repos.span.line) - 1])):
        lines[line - 1 : line] = [f"repos:{empty[1] or ''}", *(f"  {text}" for text in entry)]
    after = "\n".join(lines) + "\n"
    if not _has_one_more(Source(path, after), len(old)):
        fix = "add this under `repos` yourself:\n" + "\n".join(entry)
        raise Failure(codes.INVALID_PROGRAM, f"cannot add the hook to {path} as that is written", fix=fix)
    line_end = "\r\n" if b"\r" in before else "\n"
    mark = "\ufeff" * before.decode(encoding_of(before)).startswith("\ufeff")
    write_atomically(path, (mark + after.replace("\n", line_end)).encode(encoding_of(before)))
    return True


def _scalar(text: str) -> str:
    return text if re.fullmatch(r"[A-Za-z/][\w./:@~+-]*[\w/]", text) else json.dumps(text)


def _ids(repo: Node) -> list[str]:
    hooks = repo.entries.get("hooks") if isinstance(repo, Mapping) else None
    found = [hook.entries.get("id") for hook in getattr(hooks, "items", ()) if isinstance(hook, Mapping)]
    return [name.text for name in found if isinstance(name, Scalar)]


def _has_one_more(source: Source, count: int) -> bool:
    try:
        tree = parse_yaml(source)
    except Failure:
        return False
    repos = tree.entries.get("repos") if isinstance(tree, Mapping) else None
    return (
        isinstance(repos, Sequence) and len(repos.items) == count + 1 and _ids(repos.items[0]) == ["shapecli"]
    )
