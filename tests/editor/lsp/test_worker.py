import asyncio
import multiprocessing

from shapecli.editor.lsp import worker
from shapecli.editor.lsp.jobs import Job
from tests.support import write


def test_a_cancelled_job_ends_and_one_that_does_not_listen_loses_its_process(tmp_path, monkeypatch):
    def job(body):
        path = str(write(tmp_path / "p.shapes.yaml", ""))
        return Job(path, str(tmp_path), {path: f"body: |\n  {body}\n"}, None, True)

    async def cancelled(own, body):
        running = asyncio.create_task(own.survey(job(body)))
        await asyncio.sleep(0.2)
        own.cancel()
        return await running

    async def session():
        own = worker.Worker()
        try:
            assert (await own.survey(job("x = torch.ones(2)"))).marks[0].shapes == ("f32[2]",)
            processes = multiprocessing.active_children()
            monkeypatch.setattr(worker, "_SECONDS_TO_STOP", 60)
            assert await cancelled(own, "while True: x = torch.ones(2)") is None
            assert multiprocessing.active_children() == processes

            monkeypatch.setattr(worker, "_SECONDS_TO_STOP", 0)
            assert await cancelled(own, "x = [torch.ones(n) for n in range(10**6)]") is None
            assert (await own.survey(job("x = torch.ones(3)"))).marks[0].shapes == ("f32[3]",)
            assert multiprocessing.active_children() != processes
        finally:
            own.stop()

    asyncio.run(session())
