"""The standard streams, which may be closed, full or in any encoding."""

from __future__ import annotations

import contextlib
import io
import os
import sys

# Exit codes.
TROUBLE = 2
INTERRUPTED = 130


def prepare() -> None:
    """A stream that was closed is replaced, so that no file that is opened later takes its number."""
    # Input that cannot be read and output that cannot be written are errors; remarks may be lost.
    for name, access, mode in (
        ("stdin", os.O_WRONLY, "r"),
        ("stdout", os.O_RDONLY, "w"),
        ("stderr", os.O_WRONLY, "w"),
    ):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, access), mode))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def print_file(text: str) -> None:
    """Print what is meant to be saved or parsed: in UTF-8, whatever the locale."""
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    sys.stdout.write(text)
    sys.stdout.flush()


def report(error: OSError) -> None:
    """The last words of a command that the operating system has refused something."""
    from shapecli.files import reason_of
    from shapecli.render.escape import printable

    if error.filename is not None:
        message = f"{error.filename}: {reason_of(error)}"
    elif isinstance(error, FileNotFoundError):
        message = "the current folder no longer exists"
    else:
        message = f"cannot write the output: {reason_of(error)}"
    with contextlib.suppress(OSError):
        print(f"error: {printable(message)}", file=sys.stderr, flush=True)
    for stream in (sys.stdout, sys.stderr):  # what is left in their buffers would fail again at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
