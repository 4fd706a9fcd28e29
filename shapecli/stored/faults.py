"""Why a file gives no value."""

from __future__ import annotations


class Malformed(Exception):
    """The real loader refuses it too. The line and the column count from 1, and are 0 if there is none."""

    def __init__(self, cause: str, line: int = 0, column: int = 0, fix: str | None = None) -> None:
        super().__init__(cause)
        self.cause, self.line, self.column, self.fix = cause, line, column, fix


class Unreadable(Exception):
    """The real loader may well take it. The cause goes after "which", as in "is larger than 16 MB"."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause
