"""From a path to a report, whatever goes wrong on the way."""

from __future__ import annotations

import gc
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager

from shapecli import codes
from shapecli.files import Files
from shapecli.findings import Failure, Finding
from shapecli.program.analysis import report_of
from shapecli.program.loader.program_file import load_program, load_program_text
from shapecli.program.model import Options, Program, findings_of
from shapecli.program.report.data import Report, diagnostic_of
from shapecli.program.run import run_program
from shapecli.source import Source


def infer(
    path: str | os.PathLike[str],
    *,
    sizes: Mapping[str, int] | None = None,
    env: str | None = None,
    target: str | None = None,
    opdefs: Iterable[str | os.PathLike[str]] = (),
    trace: bool = False,
    stubs: Mapping[str, str] | None = None,
    python: str | os.PathLike[str] | None = None,
    grad: bool = False,
    cost: bool = False,
) -> Report:
    """Check the program at `path`. A missing or invalid file gives a report too, not an exception.

    `sizes` fixes symbols, `env` chooses an environment, `target` names a PyTorch version, `opdefs`
    adds op files or folders, `trace` records the values of every statement, and `stubs` adds stubs.
    `python` is the environment whose packages are read, `grad` turns gradients on, and `cost` adds
    the parameters, FLOPs and memory.
    """
    if isinstance(opdefs, (str, os.PathLike)):
        opdefs = [opdefs]
    options = Options(sizes, env, target, [os.fspath(p) for p in opdefs], trace, stubs, grad=grad, cost=cost)
    return infer_file(os.fspath(path), options._replace(python=None if python is None else os.fspath(python)))


def infer_file(path: str, options: Options, files: Files | None = None) -> Report:
    return infer_loaded(path, lambda: load_program(path, files, options), options)


def infer_source(source: Source, options: Options, files: Files | None = None) -> Report:
    return infer_loaded(source.path, lambda: load_program_text(source, files, options), options)


def infer_loaded(path: str, load: Callable[[], Program], options: Options) -> Report:
    """The report, under the name `path`, of the program that `load` returns."""
    try:
        with without_collecting():
            return report_of(run_program(load(), options))._replace(program=path)
    except Exception as error:
        return failed_report(path, error)


@contextmanager
def without_collecting() -> Iterator[None]:
    """A run makes many objects and little garbage: collecting would triple its time."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


def failed_report(path: str, error: Exception) -> Report:
    if isinstance(error, Failure):
        findings = findings_of(error)
    elif isinstance(error, (RecursionError, MemoryError)):
        cause = "nests too deeply" if isinstance(error, RecursionError) else "needs too much memory"
        findings = (Finding(codes.LIMIT, f"the program {cause}"),)
    else:
        findings = (_internal(error),)
    return Report(path, {}, {}, {}, diagnostics=tuple(diagnostic_of(finding, path) for finding in findings))


def _internal(error: Exception) -> Finding:
    import traceback

    frames = traceback.extract_tb(error.__traceback__)[-3:]
    return Finding(
        codes.INTERNAL,
        f"shapecli failed: {type(error).__name__}: {error}",
        notes=tuple(f"in {f.name}, {os.path.basename(f.filename)}:{f.lineno}" for f in reversed(frames)),
        fix="this is a fault of shapecli; please report it with the file",
    )
