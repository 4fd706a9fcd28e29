"""`init --scan`: a program for each model of a project. What exists already is left alone."""

from __future__ import annotations

import gc
import math
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from shapecli.files import Files
from shapecli.program import Options
from shapecli.program.allowance import Allowance, Spent
from shapecli.program.check.discovery import Finder
from shapecli.program.check.scopes import Scopes
from shapecli.program.loader.call_text import unused
from shapecli.program.loader.settings import settings_for
from shapecli.scan.models.outermost import outermost_models
from shapecli.scan.models.programs import Outcome, program_for
from shapecli.scan.models.project import Project
from shapecli.scan.models.recipes import Recipe, recipes_for
from shapecli.scan.models.settings import SETTINGS_SUFFIXES, Settings
from shapecli.static.names import Definition
from shapecli.workers import in_order

FOLDER = "shapes"
_WORK_PER_SCAN = 17_000_000  # as an `Allowance` counts it
MOST_TEXT = 10_000_000  # characters of Python, of which two take a unit of work to read
_KINDS_OF_FILE = (".py", ".md", *SETTINGS_SUFFIXES, "")  # a script may have no suffix


class Job(NamedTuple):
    name: str
    place: str  # of the model's definition
    path: str  # of its program
    recipes: Sequence[Recipe] = ()
    lacks: str = ""  # why there are none, or only invented ones


class _Budget:
    """A worker has a copy with all of it left. It may finish a model in vain, but to the same outcome."""

    def __init__(self, work: float) -> None:
        self.left = work


def project_in(folder: str, files: Files, most_text: float = math.inf) -> Project:
    """Raises `Failure` if its settings are invalid."""
    paths = Finder(Scopes(files)).files(folder, lambda path: _suffix(path) in _KINDS_OF_FILE)
    return Project(folder, paths, settings_for(folder, files).path, files, most_text)


def _suffix(path: str) -> str:
    return os.path.splitext(path)[1].lower()


def work_for(project: Project) -> float:
    """What reading it leaves of the budget of a scan."""
    return max(0, _WORK_PER_SCAN - sum(len(file.snippet.text) for file in project.python_files) // 2)


def jobs_for(project: Project, only: str | None = None) -> list[Job]:
    """The models that matter most come first. With `only`, just those that this file defines."""
    settings = Settings(project)
    models = [model.definition for model in outermost_models(project, settings)]
    jobs = []
    for model, stem in zip(models, _stems(models)):
        if only and model.file.path != only:
            continue
        path = os.path.normpath(os.path.join(project.folder, FOLDER, f"{stem}.yaml"))
        recipes, lacking = recipes_for(project, settings, model)
        owner = "it" if lacking is None or lacking.owner == model.name else f"`{lacking.owner}`"
        needs = ", ".join(f"`{name}`" for name in lacking.names) if lacking else "the arguments"
        lacks = f"no value was found for {needs}, which {owner} needs"
        jobs.append(Job(model.name, f"{model.file.path}:{model.node.lineno}", path, recipes, lacks))
    return jobs


def outcomes_of(jobs: Sequence[Job], options: Options, work: float) -> Iterator[Outcome]:
    """Those of the first jobs, until so much work is done or only programs that exist are left.

    A program that exists is paid for too. Otherwise each scan would get further than the one before.
    """
    wanted = max((count for count, job in enumerate(jobs, 1) if not os.path.lexists(job.path)), default=0)
    budget = _Budget(work)
    # No model may starve all that come after it.
    tasks = [(job, work * (0.5 if number else 0.8)) for number, job in enumerate(jobs[:wanted])]
    for outcome in in_order(partial(_outcome_of, options, budget), tasks, may_stop=True):
        budget.left -= outcome.work
        if budget.left < 0:
            return
        yield outcome


def _outcome_of(options: Options, budget: _Budget, task: tuple[Job, float]) -> Outcome:
    job, share = task
    gc.collect(0)
    allowance = Allowance(min(share, budget.left))
    options = options._replace(target="eager", grad=True, allowance=allowance)
    try:
        outcome = program_for(job.recipes, job.path, options, Files()) if job.recipes else Outcome()
    except Spent:
        return Outcome(work=share, is_cut_short=True)
    return outcome._replace(work=allowance.used)


def _stems(models: Sequence[Definition]) -> Iterator[str]:
    counts = Counter(model.name.lower() for model in models)
    taken: set[str] = set()
    for model in models:
        stem, module = model.name.lower(), os.path.basename(model.file.path).removesuffix(".py").lower()
        yield unused(stem if counts[stem] == 1 or module == stem else f"{module}_{stem}", taken)
