"""The open files, and the order in which they are checked."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from difflib import SequenceMatcher

from shapecli.editor.lsp.jobs import Job
from shapecli.editor.lsp.worker import Worker
from shapecli.editor.survey import Mark, Survey, joined


def lines_of(text: str) -> list[str]:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")


class Document:
    def __init__(self, uri: str, path: str, folder: str) -> None:
        self.uri = uri
        self.path = os.path.realpath(path)
        self.folder = os.path.realpath(folder)
        self.text = ""
        self.survey: Survey | None = None  # the latest
        self.readable: Survey | None = None  # the latest in which the programs got as far as this file
        self.preview: Survey | None = None  # by one of several programs, while the others run
        self.has_hints = asyncio.Event()  # of this text, if only from the preview
        self.is_checked = asyncio.Event()
        self.looks_around = True

    def marks(self) -> list[Mark]:
        surveys = filter(None, (self.readable, self.preview))
        return list({mark.key: mark for survey in surveys for mark in self._moved(survey)}.values())

    def end_wait(self) -> None:
        self.has_hints.set()
        self.is_checked.set()

    def _moved(self, survey: Survey) -> Iterator[Mark]:
        """Its marks, at where their code is now, if it is still there."""
        old, new = survey.source.text.split("\n"), lines_of(self.text)
        if old == new:
            yield from survey.marks
            return
        moved: dict[int, int] = {}
        for _, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
            moved.update(zip(range(start + 1, end + 1), range(new_start + 1, new_end + 1)))
        for mark in survey.marks:
            place = mark.place
            line, end_line = moved.get(place.line), moved.get(place.end_line)
            head = old[place.end_line - 1][: place.end_column - 1]
            if line and end_line and new[end_line - 1].startswith(head):
                yield mark._replace(place=place._replace(line=line, end_line=end_line))


class Documents:
    def __init__(
        self, python: str | None, on_checked: Callable[[Document], None], on_trouble: Callable[[str], None]
    ) -> None:
        """`on_checked` also gets a document that was closed."""
        self.open: dict[str, Document] = {}  # by URI
        self.gives_previews = False  # only to a client that can be told to ask again
        self._python, self._on_checked, self._on_trouble = python, on_checked, on_trouble
        self._worker = Worker()
        self._waiting: list[Document] = []  # the first is being checked
        self._task: asyncio.Task[None] | None = None

    def changed(self, document: Document, text: str) -> None:
        """It goes first, and then the others that rest on it."""
        document.text = text
        self.open[document.uri] = document
        self._schedule([document, *self._resting_on(document)])

    def closed(self, document: Document) -> None:
        del self.open[document.uri]
        document.end_wait()
        self._schedule(self._resting_on(document))
        self._on_checked(document)

    def disk_changed(self) -> None:
        for document in self.open.values():
            document.looks_around = True
        self._schedule(list(self.open.values()))

    def stop(self) -> None:
        self._worker.cancel()
        self._waiting.clear()
        self._worker.stop()

    def _resting_on(self, changed: Document) -> list[Document]:
        return [d for d in self.open.values() if d.survey is None or changed.path in d.survey.read]

    def _schedule(self, stale: list[Document]) -> None:
        running = self._waiting[:1] if self._task and not self._task.done() else []
        queue = dict.fromkeys([*stale, *self._waiting])
        self._waiting = [document for document in queue if self.open.get(document.uri) is document]
        for document in stale:
            document.has_hints.clear()
            document.is_checked.clear()
        if running and (running[0] in stale or running != self._waiting[:1]):
            self._worker.cancel()
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._check_all())

    async def _check_all(self) -> None:
        while self._waiting:
            document = self._waiting[0]
            texts = {other.path: other.text for other in self.open.values()}
            job = Job(document.path, document.folder, texts, self._python, document.looks_around)
            try:
                survey = await self._survey(document, job)
            except (BrokenExecutor, OSError) as error:
                self._on_trouble(f"the check of {document.path} broke off: {error}")
                document.survey = None  # its fixes are for an older text
            else:
                if survey is None:
                    continue
                document.survey, document.looks_around = survey, False
                document.readable = document.readable if survey.is_unreadable else survey
            document.preview = None
            self._waiting.remove(document)
            document.end_wait()
            self._on_checked(document)

    async def _survey(self, document: Document, job: Job) -> Survey | None:
        """None if it was cancelled."""
        has_several = document.survey is not None and len(document.survey.programs) > 1
        if job.looks_around or not (self.gives_previews and has_several):
            return await self._worker.survey(job)
        if (first := await self._worker.survey(job._replace(part=slice(1)))) is None:
            return None
        document.preview = first
        document.has_hints.set()
        others = await self._worker.survey(job._replace(part=slice(1, None)))
        return others and joined([first, others])
