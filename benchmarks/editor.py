"""Time the language server from an edit of the sample GPT to its new hints, as a share of one `infer`.

    python benchmarks/editor.py

It needs the extra `test`. Times are wall-clock; the two take turns, and each is the best of several.
"""

from __future__ import annotations

import asyncio
import shutil
import tempfile
import time
from pathlib import Path

from lsprotocol import types
from pytest_lsp import make_test_lsp_client
from timing import SHAPECLI, measure

ROUNDS = 9
SAMPLES = Path(__file__).resolve().parent.parent / "samples" / "model"


async def compare(folder: Path, programs: list[str]) -> None:
    for name in ("gpt.py", *programs):
        shutil.copy(SAMPLES / name, folder)
    uri, text = (folder / "gpt.py").as_uri(), (folder / "gpt.py").read_text()
    whole = types.Range(types.Position(0, 0), types.Position(text.count("\n"), 0))
    client = make_test_lsp_client()
    client.feature(types.WORKSPACE_INLAY_HINT_REFRESH)(lambda params: None)
    hints = types.InlayHintWorkspaceClientCapabilities(refresh_support=True)
    capabilities = types.ClientCapabilities(types.WorkspaceClientCapabilities(inlay_hint=hints))
    await client.start_io(*SHAPECLI, "lsp")
    await client.initialize_session(types.InitializeParams(capabilities, root_uri=folder.as_uri()))
    client.text_document_did_open(
        types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "python", 0, text))
    )
    edits, checks, infers = [], [], []
    for version in range(1, ROUNDS + 1):
        width = 12 * version
        change = types.TextDocumentContentChangeWholeDocument(text.replace("= 768", f"= {width}"))
        document = types.VersionedTextDocumentIdentifier(version, uri)
        asked, start = types.InlayHintParams(types.TextDocumentIdentifier(uri), whole), time.perf_counter()
        client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        while f"seq, {width}]" not in str(await client.text_document_inlay_hint_async(asked)):
            await asyncio.sleep(0.001)
        edits.append(time.perf_counter() - start)
        # A hover waits for all the programs.
        await client.text_document_hover_async(types.HoverParams(asked.text_document, whole.start))
        checks.append(time.perf_counter() - start)
        infers.append(measure([*SHAPECLI, "infer", "gpt.yaml"], cwd=folder).wall)
    await client.shutdown_session()
    await client.stop()  # type: ignore[no-untyped-call]
    infer = min(infers)
    shares = f"new hints {min(edits) / infer:4.2f} times, all findings {min(checks) / infer:4.2f} times"
    print(f"{len(programs)} programs: infer {infer:4.2f} s, {shares}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(compare(Path(folder).resolve(), ["gpt.yaml", "train.yaml"]))


if __name__ == "__main__":
    main()
