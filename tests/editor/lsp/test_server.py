"""The server as a process, driven by pytest-lsp's client with the capabilities of real editors."""

import asyncio
import contextlib
import sys

import pytest

from tests.support import run_cli, write

pytest_lsp = pytest.importorskip("pytest_lsp")
types = pytest.importorskip("lsprotocol.types")

MODEL = """\
def attend(x):
    b, t, _ = x.shape
    größe = "😀"; heads = x.view(b, t, 4, 16).transpose(1, 2)
    pairs = heads.reshape(b, 4, t // 2, 32)
    return heads.transpose(1, 2).reshape(b, t, 64)
"""
PROGRAM = "inputs: {x: 'f32[b, t, 64]'}\nbody: |\n  from model import attend\n  y = attend(x)\noutputs: [y]\n"
NEVER_SAVED = """\
from torch import nn
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.words = nn.Embedding(9, 4)
    def forward(self, ids):
        return self.words(ids)
"""
EVERYTHING = types.Range(types.Position(0, 0), types.Position(99, 0))


class Editor:
    def __init__(self, client, folder):
        self.client, self.folder, self.version = client, folder, 0

    def named(self, name):
        return types.TextDocumentIdentifier((self.folder / name).as_uri())

    def open(self, name, text):
        item = types.TextDocumentItem(self.named(name).uri, "python", 0, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def type(self, text, name="model.py"):
        self.version += 1
        document = types.VersionedTextDocumentIdentifier(self.version, self.named(name).uri)
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    async def hints(self, name="model.py"):
        params = types.InlayHintParams(self.named(name), EVERYTHING)
        hints = await self.client.text_document_inlay_hint_async(params)
        return {(hint.position.line, hint.position.character): hint.label for hint in hints}

    async def findings(self, name="model.py"):
        return [(found.code, found.range.start.line) for found in self.published(name) or ()]

    def published(self, name="model.py"):
        return self.client.diagnostics.get(self.named(name).uri)

    async def until(self, condition):
        """On a busy machine a request is answered before its check has ended."""
        async with asyncio.timeout(120):
            while not await condition():
                await asyncio.sleep(0.02)

    async def until_hint(self, position, label, name="model.py"):
        async def is_there():
            return (await self.hints(name)).get(position) == label

        await self.until(is_there)

    async def until_findings(self, expected, name="model.py"):
        async def are_there():
            return await self.findings(name) == expected

        await self.until(are_there)


@contextlib.asynccontextmanager
async def editing(folder, editor, encoding):
    write(folder / "model.py", MODEL)
    write(folder / "model.shapes.yaml", PROGRAM)
    client, capabilities = pytest_lsp.make_test_lsp_client(), pytest_lsp.client_capabilities(editor)
    client.feature(types.WORKSPACE_INLAY_HINT_REFRESH)(lambda params: None)
    capabilities.workspace.inlay_hint = types.InlayHintWorkspaceClientCapabilities(editor == "neovim")
    capabilities.general = types.GeneralClientCapabilities(position_encodings=[encoding])
    await client.start_io(sys.executable, "-m", "shapecli", "lsp")
    try:
        await client.initialize_session(types.InitializeParams(capabilities, root_uri=folder.as_uri()))
        yield Editor(client, folder)
        assert not client.messages
    finally:
        await client.shutdown_session()
        await client.stop()


def test_hints_hover_a_finding_and_its_fix_on_unsaved_text(tmp_path, capsys):
    async def session():
        async with editing(tmp_path, "visual-studio-code", "utf-16") as editor:
            client, model = editor.client, editor.named("model.py")
            editor.open("model.py", MODEL)
            await editor.until_hint((0, 12), ": f32[b, t, 64]")
            assert await editor.hints() == {
                (0, 12): ": f32[b, t, 64]",
                (2, 23): ": f32[b, 4, t, 16]",  # the emoji is two units
                (3, 9): ": f32[b, 4, t // 2, 32]",
                (4, 50): "-> f32[b, t, 64]",
            }

            hover = await client.text_document_hover_async(types.HoverParams(model, types.Position(2, 26)))
            assert (hover.range.start.character, hover.range.end.character) == (26, 27)
            assert "x: f32[b, t, 64]" in hover.contents.value
            assert "`t % 2 == 0`, from model.py:4" in hover.contents.value
            nothing = types.HoverParams(model, types.Position(1, 4))
            assert await client.text_document_hover_async(nothing) is None

            broken = MODEL.replace("x.view(b, t, 4, 16).transpose(1, 2)", "x.view(b, 4, t, 16)")
            editor.type(broken)
            await editor.until_findings([("scrambled-axes", 2)])
            asked = types.CodeActionParams(model, editor.published()[0].range, types.CodeActionContext([]))
            (action,) = await client.text_document_code_action_async(asked)
            (edit,) = action.edit.changes[model.uri]
            line = broken.split("\n")[2].encode("utf-16-le")
            head, tail = line[: 2 * edit.range.start.character], line[2 * edit.range.end.character :]
            assert head.decode("utf-16-le") + edit.new_text + tail.decode("utf-16-le") == MODEL.split("\n")[2]

            editor.type(broken.replace("t, 16)", "t, 16)  # shapecli: ignore[scrambled-axes]"))
            await editor.until_findings([])

            editor.type("# new\n" + MODEL.replace("pairs = heads", "pair( = heads"))
            await editor.until_findings([("invalid-program", 4)])
            assert list(await editor.hints()) == [(1, 12), (3, 23), (5, 50)]
        assert (tmp_path / "model.py").read_text() == MODEL

    asyncio.run(session())
    assert capsys.readouterr().err == ""


def test_open_files_see_each_other_and_the_newest_text_counts(tmp_path):
    async def session():
        async with editing(tmp_path, "neovim", "utf-8") as editor:
            editor.open("model.py", MODEL.replace("\n", "\r\n"))
            await editor.until_hint((2, 27), ": f32[b, 4, t, 16]")
            editor.open("model.shapes.yaml", PROGRAM.replace("[b, t,", "[2, 6,"))
            await editor.until_hint((0, 12), ": f32[2, 6, 64]")

            editor.type("def attend(x):\n    while True: x = x + 1\n")
            await asyncio.sleep(0.1)
            editor.type("def attend(x):\n    return x[0], [x[n:, n:].sum(0) for n in (0, 1)][0] @ x\n")
            await editor.until_findings([("shape-mismatch", 1)])

            editor.type("def attend(x):\n    return x[0]\n")
            await editor.until_hint((3, 3), ": f32[6, 64]", "model.shapes.yaml")
            await editor.until_findings([])

            closed = types.DidCloseTextDocumentParams(editor.named("model.py"))
            editor.client.text_document_did_close(closed)
            await editor.until_hint((3, 3), ": f32[2, 6, 64]", "model.shapes.yaml")

            write(tmp_path / "other.shapes.yaml", PROGRAM.replace("[b, t,", "[1, 4,"))
            editor.open("model.py", MODEL)
            await editor.until_hint((0, 12), ": f32[2, 6, 64] | f32[1, 4, 64]")
            editor.type("def attend(x):\n    y = x[0]\n")
            await editor.until_hint((1, 5), ": f32[6, 64] | f32[4, 64]")

            editor.open("new.py", NEVER_SAVED)
            await editor.until_hint((5, 25), ": i64[batch, seq]", "new.py")
            editor.type(NEVER_SAVED.replace("Embedding", "Linear"), "new.py")
            await editor.until_hint((5, 25), ": f32[batch, 9]", "new.py")
            assert await editor.findings("new.py") == []

            editor.open("site-packages/new.py", NEVER_SAVED)
            assert await editor.hints("site-packages/new.py") == {}

    asyncio.run(session())


def test_without_pygls_it_says_what_to_install(monkeypatch):
    monkeypatch.setattr("shapecli.cli.commands.lsp.find_spec", lambda name: None)
    result = run_cli("lsp")
    assert (result.exit_code, "shapecli[lsp]" in result.stderr) == (2, True)
