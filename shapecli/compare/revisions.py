"""Files as they were at a git revision. Only plumbing runs: the work tree and the index are not touched."""

from __future__ import annotations

import errno
import os
import posixpath
from functools import cached_property

from shapecli import codes, limits
from shapecli.files import Files, reason_of
from shapecli.findings import Failure
from shapecli.ops.definitions.builtin import OPDEFS

_LINK, _FOLDER = "120000", "040000"
_MOST_LINKS = 40


def _git(folder: str, *arguments: str, given: bytes = b"") -> tuple[bytes | None, str]:
    """The output, or None and the complaint."""
    import subprocess

    environment = {**os.environ, "GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"}
    try:
        done = subprocess.run(
            ["git", *arguments], cwd=folder, env=environment, input=given, capture_output=True
        )
    except OSError as error:
        message = f"cannot run git: {reason_of(error)}"
        raise Failure(codes.INVALID_PROGRAM, message, fix="install git, or compare two files") from None
    complaint = done.stderr.decode(errors="replace").strip().partition("\n")[0].removeprefix("fatal: ")
    return None if done.returncode else done.stdout, complaint


class Revision:
    """A commit of the repository that holds `near`, a path that need not exist."""

    def __init__(self, name: str, near: str = ".") -> None:
        if not name or name.startswith("-") or not name.isprintable():
            raise Failure(codes.INVALID_PROGRAM, f"`{name}` is not a git revision")
        folder = os.path.abspath(near)
        while not os.path.isdir(folder):
            folder = os.path.dirname(folder)
        top, complaint = _git(folder, "rev-parse", "--show-toplevel")
        if top is None:
            if "not a git repository" in complaint:
                complaint = f"{folder} is not in a git repository"
            raise Failure(codes.INVALID_PROGRAM, f"cannot read revision `{name}`: {complaint}")
        self.name = name
        self.root = os.path.realpath(os.fsdecode(top).removesuffix("\n"))
        # The name goes through standard input, where git cannot take it for an option.
        answer, _ = _git(self.root, "cat-file", "--batch-check", given=os.fsencode(name) + b"^{tree}\n")
        fields = (answer or b"").split()
        if len(fields) != 3 or fields[1] != b"tree":
            raise Failure(codes.INVALID_PROGRAM, f"unknown git revision `{name}` in {self.root}")
        self._tree = fields[0].decode()
        self._contents: dict[str, bytes] = {}

    @cached_property
    def entries(self) -> dict[str, tuple[str, str, int]]:
        """The mode, object and size of each path."""
        listing, complaint = _git(self.root, "ls-tree", "-r", "-t", "-l", "-z", "--full-tree", self._tree)
        if listing is None:
            raise Failure(codes.INVALID_PROGRAM, f"cannot list revision `{self.name}`: {complaint}")
        entries = {"": (_FOLDER, self._tree, 0)}
        for record in listing.split(b"\0")[:-1]:
            head, _, path = record.partition(b"\t")
            mode, kind, identity, size = head.decode().split()
            if kind != "commit":  # a submodule's files are in another repository
                entries[os.fsdecode(path)] = (mode, identity, int(size) if size.isdigit() else 0)
        return entries

    def inside(self, path: str) -> str | None:
        """The path relative to the root, or None if it lies outside. Links above the root are followed."""
        head, tail = os.path.abspath(path), ""
        found = None
        while True:
            if os.path.realpath(head) == self.root:
                found = tail.rstrip("/")
            head, name = os.path.split(head)
            if not name:
                return found
            tail = f"{name}/{tail}"

    def resolve(self, relative: str) -> str | None:
        """The entry that a path names once the links in the tree are followed."""
        pending, current, links = relative.split("/")[::-1], "", 0
        while pending:
            current = posixpath.normpath(posixpath.join(current, pending.pop()) or ".").removeprefix("./")
            current = "" if current == "." else current
            if current not in self.entries or links > _MOST_LINKS:
                return None
            if self.entries[current][0] == _LINK:
                target = os.fsdecode(self.content(current))
                if posixpath.isabs(target):
                    return None
                pending += target.split("/")[::-1]
                current, links = posixpath.dirname(current), links + 1
        return current

    def is_folder(self, entry: str) -> bool:
        return self.entries[entry][0] == _FOLDER

    def content(self, entry: str) -> bytes:
        """Raises `OSError`."""
        if self.entries[entry][1] not in self._contents:
            self.preload([entry])
        try:
            return self._contents[self.entries[entry][1]]
        except KeyError:
            raise OSError(errno.EIO, f"git does not have its content at {self.name}") from None

    def preload(self, entries: list[str]) -> None:
        """Fetch many files with one run of git."""
        wanted = dict.fromkeys(self.entries[entry][1] for entry in entries)
        output, _ = _git(self.root, "cat-file", "--batch", given="".join(f"{o}\n" for o in wanted).encode())
        at = 0
        while output and at < len(output):
            end = output.index(b"\n", at)
            identity, _, *size = output[at:end].decode().split()
            at = end + 1
            if size:
                self._contents[identity] = output[at : at + int(size[0])]
                at += int(size[0]) + 1


class RevisionFiles(Files):
    """What no commit holds comes from the disk: files outside the repository, and installed packages."""

    def __init__(self, revision: Revision) -> None:
        super().__init__()
        self.revision = revision

    def _relative(self, path: str) -> str | None:
        relative = self.revision.inside(path)
        if relative is None or os.path.abspath(path).startswith(os.path.join(OPDEFS, "")):
            return None
        top = relative.partition("/")[0]
        is_installed = top and os.path.isfile(os.path.join(self.revision.root, top, "pyvenv.cfg"))
        return None if is_installed and top not in self.revision.entries else relative

    def entry(self, path: str) -> str | None:
        relative = self.revision.inside(path)
        return None if relative is None else self.revision.resolve(relative)

    def fetch_bytes(self, path: str) -> bytes:
        if self._relative(path) is None:
            return super().fetch_bytes(path)
        entry = self.entry(path)
        if entry is None:
            raise OSError(errno.ENOENT, f"it does not exist at revision {self.revision.name}")
        if self.revision.is_folder(entry):
            raise OSError(errno.EISDIR, "it is a directory")
        if self.revision.entries[entry][2] > limits.FILE_BYTES:
            raise Failure(codes.LIMIT, f"{path} is larger than {limits.FILE_BYTES >> 20} MB")
        return self.revision.content(entry)

    def fetch_is_file(self, path: str) -> bool:
        if self._relative(path) is None:
            return super().fetch_is_file(path)
        entry = self.entry(path)
        return entry is not None and not self.revision.is_folder(entry)

    def fetch_is_dir(self, path: str) -> bool:
        if self._relative(path) is None:
            return super().fetch_is_dir(path)
        entry = self.entry(path)
        return entry is not None and self.revision.is_folder(entry)

    def fetch_names(self, path: str) -> list[str]:
        if self._relative(path) is None:
            return super().fetch_names(path)
        folder = self.entry(path)
        places = (posixpath.split(entry) for entry in self.revision.entries if entry)
        return [name for parent, name in places if parent == folder]

    def fetch_real_path(self, path: str) -> str:
        entry = None if self._relative(path) is None else self.entry(path)
        if entry is None:
            return super().fetch_real_path(path)
        return os.path.normpath(os.path.join(self.revision.root, entry))
