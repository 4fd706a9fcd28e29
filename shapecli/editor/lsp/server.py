"""The requests and notifications that the server answers."""

from __future__ import annotations

import asyncio
import contextlib
import os
import sys
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from shapecli.editor.lsp.documents import Document, Documents
from shapecli.editor.lsp.messages import Translator
from shapecli.version import __version__

# A request waits so long for the check of its text. After that the last answer serves, until a refresh.
_SECONDS_TO_WAIT = 3.0
_SUFFIXES = (".py", ".yaml", ".yml")
_INSTALLED = frozenset(("site-packages", "dist-packages"))  # opened to be read, by "go to definition"


class _Server(LanguageServer):
    def __init__(self, python: str | None) -> None:
        super().__init__("shapecli", __version__, types.TextDocumentSyncKind.Full)
        self.documents = Documents(python, self._announce, self._complain)
        self._found: dict[str, list[tuple[str, types.Diagnostic]]] = {}  # by the document that was checked

    def translator(self, document: Document) -> Translator:
        return Translator(document, self.documents.open.values(), self.workspace.position_codec)

    def folder_of(self, path: str) -> str:
        """The innermost folder of the workspace around a file, or else its own."""
        roots = [self.workspace.root_path, *map(to_fs_path, self.workspace.folders)]
        around = [root for root in roots if root and path.startswith(os.path.join(root, ""))]
        return max(around, key=len, default=os.path.dirname(path))

    def _announce(self, document: Document) -> None:
        """A file shows what the checks of all open documents have found in it."""
        before = self._found.pop(document.uri, [])
        now = list(self.translator(document).diagnostics()) if document.uri in self.documents.open else []
        self._found |= {document.uri: now} if now else {}
        for uri in dict.fromkeys([document.uri, *(uri for uri, _ in before + now)]):
            own = (d for pairs in self._found.values() for home, d in pairs if home == uri)
            distinct = {(diagnostic.code, str(diagnostic.range)): diagnostic for diagnostic in own}
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, [*distinct.values()]))
        if self.documents.gives_previews:
            self.workspace_inlay_hint_refresh(None)

    def _complain(self, message: str) -> None:
        self.window_show_message(types.ShowMessageParams(types.MessageType.Error, f"shapecli: {message}"))


def _initialized(ls: _Server, params: types.InitializedParams) -> None:
    workspace = ls.client_capabilities.workspace
    ls.documents.gives_previews = bool(
        workspace and workspace.inlay_hint and workspace.inlay_hint.refresh_support
    )


def _opened(ls: _Server, params: types.DidOpenTextDocumentParams) -> None:
    uri = params.text_document.uri
    path = to_fs_path(uri) if uri.startswith("file:") else None
    if path and path.endswith(_SUFFIXES) and _INSTALLED.isdisjoint(path.split(os.sep)):
        ls.documents.changed(Document(uri, path, ls.folder_of(path)), params.text_document.text)


def _changed(ls: _Server, params: types.DidChangeTextDocumentParams) -> None:
    if document := ls.documents.open.get(params.text_document.uri):
        ls.documents.changed(document, ls.workspace.get_text_document(document.uri).source)


def _closed(ls: _Server, params: types.DidCloseTextDocumentParams) -> None:
    if document := ls.documents.open.get(params.text_document.uri):
        ls.documents.closed(document)


def _saved(ls: _Server, params: Any) -> None:
    ls.documents.disk_changed()


def _shutdown(ls: _Server, params: None) -> None:
    ls.documents.stop()


async def _comes_soon(event: asyncio.Event) -> bool:
    with contextlib.suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), _SECONDS_TO_WAIT)
    return event.is_set()


async def _hints(ls: _Server, params: types.InlayHintParams) -> list[types.InlayHint]:
    if (document := ls.documents.open.get(params.text_document.uri)) is None:
        return []
    # A client that cannot be told to ask again would be left with whatever it got now.
    await (_comes_soon(document.has_hints) if ls.documents.gives_previews else document.has_hints.wait())
    return ls.translator(document).hints(params.range)


async def _hover(ls: _Server, params: types.HoverParams) -> types.Hover | None:
    if (document := ls.documents.open.get(params.text_document.uri)) is None:
        return None
    await _comes_soon(document.is_checked)
    return ls.translator(document).hover(params.position)


async def _actions(ls: _Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    document = ls.documents.open.get(params.text_document.uri)
    if document is None or not await _comes_soon(document.is_checked):
        return []  # an edit of an older text would spoil this one
    return list(ls.translator(document).actions(document.uri, params.range))


def serve(python: str | None) -> None:
    server = _Server(python)
    fixes = types.CodeActionOptions([types.CodeActionKind.QuickFix])
    server.feature(types.INITIALIZED)(_initialized)
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(_opened)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(_changed)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(_closed)
    server.feature(types.TEXT_DOCUMENT_DID_SAVE)(_saved)
    server.feature(types.SHUTDOWN)(_shutdown)
    server.feature(types.TEXT_DOCUMENT_INLAY_HINT)(_hints)
    server.feature(types.TEXT_DOCUMENT_HOVER)(_hover)
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, fixes)(_actions)
    try:
        # The server closes what it writes to, and the command still flushes standard output.
        with open(os.dup(sys.stdout.fileno()), "wb") as output:
            server.start_io(stdout=output)
    finally:
        server.documents.stop()
