"""`shapecli init --scan` and `--hook`."""

from __future__ import annotations

import os
import shlex
from functools import partial

import click

from shapecli.files import Files, reason_of, write_atomically
from shapecli.findings import Failure
from shapecli.program import Options, failed_report
from shapecli.render.escape import count, printable
from shapecli.render.progress import with_progress
from shapecli.render.text import print_diagnostics
from shapecli.scan.hook import add_hook, configuration_of
from shapecli.scan.models.programs import Outcome
from shapecli.scan.models.scanning import FOLDER, Job, Plan, outcome_of, plan_for, project_in
from shapecli.workers import in_order

_MOST_NAMED = 12


def scan(folder: str, options: Options, most: int | None) -> int:
    """Gives the exit status."""
    home = os.path.normpath(os.path.join(folder, FOLDER))
    if os.path.lexists(home) and not os.path.isdir(home):
        raise click.UsageError(f"{printable(home)} is in the way: the programs go into a folder of that name")
    try:
        plan = plan_for(project_in(folder, Files()), most)
    except Exception as error:
        return _refuse(folder, error)
    written, failed = [], []
    outcomes = with_progress(in_order(partial(outcome_of, options), plan.jobs), len(plan.jobs))
    for job, outcome in zip(plan.jobs, list(outcomes)):
        if not outcome.text:
            failed.append((job, outcome))
        elif not os.path.lexists(job.path):
            _write(job.path, outcome.text)
            written.append(job.path)
            _say(f"wrote {job.path}: {'; '.join([outcome.call, *outcome.remarks])}")
            if outcome.obstacle:
                _say(f"  it has a warning: {outcome.obstacle}")
    for job, outcome in failed:
        _say_why(job, outcome)
    _say_the_rest(plan)
    _say(_verdict(folder, plan, len(written), len(failed)))
    return 0 if written or plan.existing else 1


def hook(folder: str, url: str, revision: str) -> int:
    path = configuration_of(folder)
    try:
        is_added = add_hook(path, url, revision)
    except Failure as failure:
        return _refuse(path, failure)
    except OSError as error:
        raise click.UsageError(f"cannot write {printable(path)}: {reason_of(error)}") from None
    _say(
        f"Added the hook to {path}. Turn it on with: pre-commit install"
        if is_added
        else f"{path} has the hook already."
    )
    return 0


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
    _say(f"no program for {job.name} ({job.place}): {outcome.call or 'it'} does not pass")
    place = f"{found.place.file}:{found.place.line}: " * (found.place.file != job.path)
    _say(f"  {place}{found.code}: {found.message[:300]}")


def _say_the_rest(plan: Plan) -> None:
    if plan.beyond:
        names = ", ".join(job.name for job in plan.beyond[:_MOST_NAMED]) + ", ..." * (
            len(plan.beyond) > _MOST_NAMED
        )
        _say(f"not tried, without --all: {count(len(plan.beyond), 'further model')} ({names})")


def _verdict(folder: str, plan: Plan, written: int, failed: int) -> str:
    if not (plan.jobs or plan.existing):
        return f"Found no model in {folder}. `shapecli init` writes a program to start from."
    parts = [f"Wrote {count(written, 'program')}"]
    parts += [f"left {len(plan.existing)} as {'it was' if len(plan.existing) == 1 else 'they were'}"] * bool(
        plan.existing
    )
    lines = ["; ".join(parts) + "."]
    if failed:
        lines.append("For a model without one: shapecli infer FILE.py:'Net(...)' -o FILE.yaml.")
    if written:
        lines.append("Now run: shapecli check" + f" {shlex.quote(folder)}" * (folder != "."))
    return " ".join(lines)
