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
from shapecli.scan.models.outermost import Models
from shapecli.scan.models.programs import Outcome, program_for
from shapecli.scan.models.project import Project
from shapecli.scan.models.recipes import Recipe, recipes_for
from shapecli.scan.models.settings.lookup import SETTINGS_SUFFIXES, Settings
from shapecli.static.names import Definition
from shapecli.workers import in_order

FOLDER = "shapes"
_WORK_PER_SCAN = 17_000_000  # as an `Allowance` counts it
_DEEPEST_PART = 2
MOST_TEXT = 10_000_000  # characters of Python, of which two take a unit of work to read
_KINDS_OF_FILE = (".py", ".md", ".sh", *SETTINGS_SUFFIXES, "")  # a script may have no suffix


class Job(NamedTuple):
    name: str
    place: str  # of the model's definition
    path: str  # of its program
    recipes: Sequence[Recipe] = ()
    lacks: str = ""  # why there are none, or only invented ones
    whole: str = ""  # the model that failed, where this is a part of it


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


class Scan:
    """With `only`, of just the models that this file defines. It ends when so much work is done."""

    def __init__(self, project: Project, only: str | None = None, work: float = math.inf) -> None:
        self._project, self._only, self._settings = project, only, Settings(project)
        self._models = Models(project, self._settings)
        self._work, self._budget = work, _Budget(work)
        self._definitions: dict[str, Definition] = {}  # by the paths of their programs
        outermost = [model.definition for model in self._models.outermost()]
        self._stems = _stems(outermost, self._models.classes)
        self.jobs = self._jobs_for(outermost)

    def _jobs_for(self, models: Sequence[Definition]) -> list[Job]:
        jobs = []
        for model in models:
            if self._only and model.file.path != self._only:
                continue
            path = os.path.normpath(os.path.join(self._project.folder, FOLDER, f"{self._stems[model]}.yaml"))
            recipes, lacking = recipes_for(self._project, self._settings, model)
            owner = "it" if lacking is None or lacking.owner == model.name else f"`{lacking.owner}`"
            needs = ", ".join(f"`{name}`" for name in lacking.names) if lacking else "the arguments"
            lacks = f"no value was found for {needs}, which {owner} needs" * bool(lacking or not recipes)
            jobs.append(Job(model.name, f"{model.file.path}:{model.node.lineno}", path, recipes, lacks))
            self._definitions[path] = model
        return jobs

    def outcomes(self, options: Options) -> Iterator[tuple[Job, Outcome]]:
        """Those of the first jobs. The largest parts of a model that fails are added to the jobs."""
        jobs, covered = list(self.jobs), set(self._definitions.values())
        for depth in range(_DEEPEST_PART + 1):
            failed = []
            for job, outcome in zip(jobs, self._outcomes_of(jobs, options)):
                yield job, outcome
                if outcome.text or os.path.lexists(job.path):
                    covered |= self._models.parts_of(self._definitions[job.path])
                elif not outcome.is_cut_short:
                    failed.append(self._definitions[job.path])
            if self._budget.left < 0 or depth == _DEEPEST_PART:
                return
            parts = {part: whole for whole in failed for part, _ in self._models.largest_parts(whole)}
            jobs = self._jobs_for([part for part in parts if part not in covered])
            jobs = [job._replace(whole=parts[self._definitions[job.path]].name) for job in jobs]
            covered |= parts.keys()
            self.jobs += jobs

    def _outcomes_of(self, jobs: Sequence[Job], options: Options) -> Iterator[Outcome]:
        """Until the work is done. There are none if every program exists.

        A program that exists is paid for too. Otherwise each scan would get further than the one before.
        """
        if all(os.path.lexists(job.path) for job in jobs):
            return
        tasks = [(job, self._work * self._share_of(job)) for job in jobs]
        for outcome in in_order(partial(_outcome_of, options, self._budget), tasks, may_stop=True):
            self._budget.left -= outcome.work
            if self._budget.left < 0:
                return
            yield outcome

    def _share_of(self, job: Job) -> float:
        """No model may starve all that come after it."""
        return 0.2 if job.whole else 0.8 if job is self.jobs[0] else 0.5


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


def _stems(outermost: Sequence[Definition], classes: Sequence[Definition]) -> dict[Definition, str]:
    """Every part has one too, so that its name does not depend on which models fail or are scanned."""
    stems: dict[Definition, str] = {}
    taken: set[str] = set()
    for models in (outermost, classes):
        counts = Counter(model.name.lower() for model in models)
        for model in (model for model in models if model not in stems):
            stem, module = model.name.lower(), os.path.basename(model.file.path).removesuffix(".py").lower()
            stems[model] = unused(stem if counts[stem] == 1 or module == stem else f"{module}_{stem}", taken)
    return stems
