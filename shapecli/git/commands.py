"""Finding a repository, and running git in it."""

from __future__ import annotations

import os

from shapecli import codes
from shapecli.files import folders_above, reason_of
from shapecli.findings import Failure

LINK, FOLDER, SUBMODULE = "120000", "040000", "160000"  # the modes of entries that are no plain files

# Git gives these to a hook. They describe the repository of the working folder, and no other.
_OF_ONE_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")


class Refusal(Failure):
    """Git ran, and failed."""

    def __init__(self, complaint: str) -> None:
        super().__init__(codes.INVALID_PROGRAM, f"git failed: {complaint}")
        self.complaint = complaint


def repository_root(folder: str) -> str | None:
    return next(filter(is_repository, folders_above(folder)), None)


def is_repository(folder: str) -> bool:
    return os.path.exists(os.path.join(folder, ".git"))


def git(folder: str, *arguments: str, given: bytes = b"") -> bytes:
    """The output. Raises `Refusal`, or `Failure` if there is no git."""
    import subprocess

    environment = {**os.environ, "GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"}
    if repository_root(os.path.realpath(folder)) != repository_root("."):
        environment = {name: value for name, value in environment.items() if name not in _OF_ONE_REPOSITORY}
    if is_repository(folder):  # a damaged one must not pass for a folder of the one above
        environment["GIT_CEILING_DIRECTORIES"] = os.path.dirname(os.path.abspath(folder))
    call = ["git", "-c", "core.fsmonitor=", *arguments]  # that setting names a program for git to run
    try:
        done = subprocess.run(call, cwd=folder, env=environment, input=given, capture_output=True)
    except OSError as error:
        raise Failure(
            codes.INVALID_PROGRAM, f"cannot run git: {reason_of(error)}", fix="install git"
        ) from None
    if done.returncode:
        complaint = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise Refusal(complaint.removeprefix("fatal: "))
    return done.stdout


def records(folder: str, command: str, *arguments: str) -> list[str]:
    """What a command lists, whatever characters the paths have."""
    return os.fsdecode(git(folder, command, "-z", *arguments)).split("\0")[:-1]
