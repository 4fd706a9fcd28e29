"""The file system as it was at a git revision."""

from __future__ import annotations

import contextlib
import errno
import io
import os
import posixpath
from typing import BinaryIO

from shapecli import codes, limits
from shapecli.files import Files
from shapecli.findings import Failure
from shapecli.git.revision import Revision
from shapecli.ops.definitions.builtin import OPDEFS


class RevisionFiles(Files):
    """What no commit holds comes from the disk: files outside the repository, installed or ignored."""

    def __init__(self, revision: Revision) -> None:
        super().__init__()
        self.revision = revision

    def _locate(self, path: str) -> str:
        """An absolute path is on the disk. A relative one is in the revision, or nowhere."""
        if os.path.abspath(path).startswith(os.path.join(OPDEFS, "")):
            return os.path.abspath(path)
        found = self.revision.resolve(path)
        if os.path.isabs(found) or found in self.revision.entries:
            return found
        on_disk = os.path.join(self.revision.root, found)
        return on_disk if os.path.lexists(on_disk) and self.revision.is_unversioned(found) else found

    def content(self, path: str) -> bytes | str:
        """The bytes of a file of any size, or the file on the disk that holds them. Raises `OSError`."""
        found = self._locate(path)
        if os.path.isabs(found):
            return found
        if found not in self.revision.entries:
            raise OSError(errno.ENOENT, f"it does not exist at revision {self.revision.name}")
        if self.revision.is_folder(found):
            raise OSError(errno.EISDIR, "it is a directory")
        return self.revision.lfs_file(found) or self.revision.content(found)

    def fetch_bytes(self, path: str) -> bytes:
        entry = self.revision.entries.get(self._locate(path))
        if entry and entry.size > limits.FILE_BYTES:
            raise Failure(codes.LIMIT, f"{path} is larger than {limits.FILE_BYTES >> 20} MB")
        content = self.content(path)
        return content if isinstance(content, bytes) else super().fetch_bytes(content)

    def fetch_stream(self, path: str) -> BinaryIO:
        try:
            content = self.content(path)
        except Failure:  # weights that Git LFS has not fetched are their pointer, as in a work tree
            content = self.revision.content(self._locate(path))
        return io.BytesIO(content) if isinstance(content, bytes) else super().fetch_stream(content)

    def fetch_is_file(self, path: str) -> bool:
        if os.path.isabs(found := self._locate(path)):
            return super().fetch_is_file(found)
        return found in self.revision.entries and not self.revision.is_folder(found)

    def fetch_is_dir(self, path: str) -> bool:
        if os.path.isabs(found := self._locate(path)):
            return super().fetch_is_dir(found)
        return found in self.revision.entries and self.revision.is_folder(found)

    def fetch_names(self, path: str) -> list[str]:
        if os.path.isabs(found := self._locate(path)):
            return super().fetch_names(found)
        names = set(self.revision.names_in(found))
        with contextlib.suppress(OSError):
            others = set(super().fetch_names(os.path.join(self.revision.root, found))) - names
            names |= {name for name in others if self.revision.is_unversioned(posixpath.join(found, name))}
        return list(names)

    def fetch_real_path(self, path: str) -> str:
        if os.path.isabs(found := self._locate(path)):
            return super().fetch_real_path(found)
        return os.path.normpath(os.path.join(self.revision.root, found))
