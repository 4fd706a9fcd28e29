"""`shapecli init --scan` and `--hook`."""

from __future__ import annotations

import math
import os
import shlex
from collections.abc import Sequence

import click

from shapecli.files import Files, reason_of, write_atomically
from shapecli.findings import Failure
from shapecli.lang.units.members import NOT_FOUND
from shapecli.program import Options, failed_report
from shapecli.render.escape import count, printable
from shapecli.render.progress import with_progress
from shapecli.render.text import print_diagnostics
from shapecli.scan.hook import RELEASE_TAG, add_hook, address_in, configuration_of, known_revision
from shapecli.scan.models.programs import Outcome
from shapecli.scan.models.project import is_test
from shapecli.scan.models.scanning import FOLDER, MOST_TEXT, Job, Scan, project_in, work_for

_MOST_NAMED = 12


def scan(folder: str, only: str | None, options: Options, *, takes_all: bool) -> int:
    """Gives the exit status. The models of the one file `only` have no budget either."""
    takes_all |= only is not None
    home = os.path.normpath(os.path.join(folder, FOLDER))
    if os.path.lexists(home) and not os.path.isdir(home):
        raise click.UsageError(f"{printable(home)} is in the way: the programs go into a folder of that name")
    try:
        project = project_in(folder, Files(), math.inf if takes_all else MOST_TEXT)
        found = Scan(project, only, math.inf if takes_all else work_for(project))
    except Exception as error:
        return _refuse(folder, error)
    if unread := [path for path in project.unread if not is_test(path)]:
        _say(f"not searched, in so large a project: {count(len(unread), 'file')} ({_some(unread)})")
    if not found.jobs:
        place = only or ("this folder" if folder == os.curdir else folder)
        _say(f"Found no model in {place}. `shapecli init` writes a program to start from.")
        return 1
    outcomes = {job.path: outcome for job, outcome in with_progress(found.outcomes(options), len(found.jobs))}
    new = [(job, outcomes.get(job.path)) for job in found.jobs if not os.path.lexists(job.path)]
    written = [(job, outcome) for job, outcome in new if outcome and outcome.text]
    for job, passed in written:
        _write(job.path, passed.text)
        remarks = [*[f"a part of {job.whole}"] * bool(job.whole), *passed.remarks]
        _say(f"wrote {job.path}: {'; '.join([passed.call, *remarks])}")
        if passed.obstacle:
            _say(f"  it has a warning: {passed.obstacle}")
    failed = [(job, out) for job, out in new if out and not (out.text or out.is_cut_short or job.whole)]
    for job, failure in failed:
        _say_why(job, failure)
    beyond = [f"{job.name} ({job.place})" for job, outcome in new if not outcome or outcome.is_cut_short]
    if beyond:
        _say(f"left out, for want of time: {count(len(beyond), 'model')}: {_some(beyond)}")
    existing = len(found.jobs) - len(new)
    _say(f"Wrote {count(len(written), 'program')}{f'; {existing:,} existed already' * bool(existing)}.")
    if beyond or unread:
        _say("To get the others: shapecli init --scan FILE.py for those of one file, or add --all")
    if any(outcome and outcome.obstacle and NOT_FOUND in outcome.obstacle.message for _, outcome in new):
        _say("For a package that was not found: install it, or name its environment with --python")
    if failed:
        _say("To write one yourself: shapecli infer FILE.py:'Net(...)' -o FILE.yaml")
    if written:
        python = ["--python", options.python] if options.python else []
        _say(f"Now run: {shlex.join(['shapecli', 'check', *python, *[folder] * (folder != os.curdir)])}")
    return 0 if written or existing else 1


def hook(folder: str, url: str, revision: str | None) -> int:
    path, revision = configuration_of(folder), revision or known_revision(url)
    address = address_in(path, url)
    try:
        is_added = add_hook(path, address, revision or RELEASE_TAG)
    except Failure as failure:
        return _refuse(path, failure)
    except OSError as error:
        raise click.UsageError(f"cannot write {printable(path)}: {reason_of(error)}") from None
    if not is_added:
        _say(f"{path} has the hook already.")
        return 0
    _say(f"Added the hook to {path}, at {revision or RELEASE_TAG}. Turn it on with: pre-commit install")
    if revision is None:
        update = shlex.join(["pre-commit", "autoupdate", "--repo", address])
        _say(f"That tag was not looked up. If it is missing, run: {update}")
    return 0


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:_MOST_NAMED]) + ", ..." * (len(names) > _MOST_NAMED)


def _say(line: str) -> None:
    print(printable(line), flush=True)


def _refuse(path: str, error: Exception) -> int:
    print_diagnostics(failed_report(path, error).diagnostics, stderr=True)
    return 2


def _write(path: str, text: str) -> None:
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        write_atomically(path, text.encode())
    except OSError as error:
        raise click.UsageError(f"cannot write {printable(path)}: {reason_of(error)}") from None


def _say_why(job: Job, outcome: Outcome) -> None:
    found = outcome.obstacle
    if found is None:
        return _say(f"no program for {job.name} ({job.place}): {job.lacks}")
    lacks = f"{job.lacks}; with stand-ins, " * (job.recipes[0].is_invented and bool(job.lacks))
    _say(f"no program for {job.name} ({job.place}): {lacks}{outcome.call or 'it'} does not pass")
    place = f"{found.place.file}:{found.place.line}: " * (found.place.file != job.path)
    _say(f"  {place}{found.code}: {found.message[:300]}")
