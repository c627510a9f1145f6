"""Drivers whose methods are coroutines."""

import asyncio

import pytest

import xval
from tests.xval.driving.stock import PromptWorker, WorkerDriver, failure

drive = {"random_steps": 0, "timeout": 60}


class Queued(WorkerDriver):
    """The work is done by a task, which lives from one call to the next."""

    def start(self):
        self.queue = asyncio.Queue()
        self.task = asyncio.create_task(self._work())

    async def _work(self):
        while True:
            job = await self.queue.get()
            await asyncio.sleep(0.001)
            self.done.append(job)

    async def submit(self, job):
        await self.queue.put(job)

    async def read_state(self):
        return super().read_state()


def test_a_background_task_is_waited_for_and_cancelled():
    tasks = []

    class Watched(Queued):
        async def tear_down(self):
            tasks.append(self.task)

    coverage = xval.drive(PromptWorker, Watched, **drive)
    assert coverage.taken == {"submit": 24} and coverage.not_seen == []
    assert len(tasks) == coverage.runs and all(it.cancelled() for it in tasks)


def test_it_works_and_fails_from_an_async_test():
    class Twice(Queued):
        async def submit(self, job):
            self.done += [job, job]

    async def main():
        return xval.drive(PromptWorker, Queued, **drive), failure(PromptWorker, Twice, **drive)

    coverage, found = asyncio.run(main())
    assert coverage.steps == 24 and len(found.replay) == 2


def test_a_coroutine_that_a_plain_method_returns_is_awaited():
    class Passing(WorkerDriver):
        async def _submit(self, job):
            super().submit(job)

        def submit(self, job):
            return self._submit(job)

    assert xval.drive(PromptWorker, Passing, **drive).not_seen == []


def test_a_missing_await_is_named_as_the_cause():
    class Hasty(Queued):
        async def submit(self, job):
            self.queue.put(job)

    with pytest.raises(xval.DriverError, match=r"test_async.py:\d+: coroutine 'Queue.put' was"):
        xval.drive(PromptWorker, Hasty, timeout=0.05)


def test_a_call_that_hangs_fails():
    class Hanging(Queued):
        async def submit(self, job):
            await asyncio.Event().wait()

    assert "did not return within 0.05 s" in str(failure(PromptWorker, Hanging, timeout=0.05))


def test_an_exception_in_a_forgotten_task_fails():
    class Careless(Queued):
        async def _crash(self):
            raise KeyError("lost")

        async def submit(self, job):
            asyncio.ensure_future(self._crash())  # noqa: RUF006
            await super().submit(job)

    assert "KeyError: 'lost'" in str(failure(PromptWorker, Careless, **drive))
