"""Calls a driver's methods, plain or async, and notices work that was dropped."""

import asyncio
import gc
import inspect
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from xval.driving.interface import TEAR_DOWN, DriverError, slip

T = TypeVar("T")


class Caller:
    """One run's calls. They share an event loop, whose tasks are cancelled when the run ends."""

    def __init__(self, is_async: bool, timeout: float) -> None:
        self._is_async = is_async
        self._timeout = timeout
        self._runner = asyncio.Runner()
        self._lost: list[BaseException] = []

    def __call__(self, method: Callable[..., Any], /, **args: Any) -> Any:
        if self._is_async:
            result = self._runner.run(self._in_loop(lambda: method(**args)))
        else:
            result = method(**args)
            if result is not None and inspect.isawaitable(result):
                self._is_async, pending = True, result
                result = self._runner.run(self._in_loop(lambda: pending))
        if inspect.isgenerator(result) or inspect.isasyncgen(result):
            raise slip(method, "this method has a yield, so calling it runs none of its code")
        self._raise_what_was_lost()
        return result

    def pause(self, seconds: float) -> None:
        """Lets the implementation's tasks and threads work."""
        if self._is_async:
            self._runner.run(asyncio.sleep(seconds))
        else:
            time.sleep(seconds)

    def tear_down(self, driver: object) -> None:
        try:
            if hasattr(driver, TEAR_DOWN):
                self(getattr(driver, TEAR_DOWN))
        finally:
            self._runner.close()
        self._raise_what_was_lost()

    async def _in_loop(self, start: Callable[[], Any]) -> Any:
        asyncio.get_running_loop().set_exception_handler(self._on_lost)
        result = start()
        if not inspect.isawaitable(result):
            return result
        try:
            async with asyncio.timeout(self._timeout) as limit:
                return await result
        except TimeoutError as error:
            if limit.expired():
                raise TimeoutError(f"it did not return within {self._timeout:g} s") from error
            raise

    def _on_lost(self, loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        if error := context.get("exception"):
            error.add_note(f"asyncio: {context['message']}")
            self._lost.append(error)
        else:
            loop.default_exception_handler(context)

    def _raise_what_was_lost(self) -> None:
        if self._lost:
            raise self._lost.pop()


def outside_any_loop(work: Callable[[], T]) -> T:
    """A thread that is in an event loop, as in an async test, cannot run another."""
    __tracebackhide__ = True
    if not _is_in_a_loop():
        return work()
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(work).result()


def _is_in_a_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


@contextmanager
def awaits_required() -> Iterator[None]:
    """Python only warns of a coroutine that is never awaited, and only when it is freed."""
    __tracebackhide__ = True
    dropped: list[str] = []
    gc.collect()
    with warnings.catch_warnings():
        show_others = warnings.showwarning

        def show(message: Any, category: Any, file: str, line: int, *rest: Any) -> None:
            if category is RuntimeWarning and "was never awaited" in str(message):
                dropped.append(f"{file}:{line}: {str(message).splitlines()[0]}")
            else:
                show_others(message, category, file, line, *rest)

        warnings.filterwarnings("always", "coroutine .* was never awaited", RuntimeWarning)
        warnings.showwarning = show  # type: ignore[assignment]
        try:
            yield
            gc.collect()
        except Exception as error:
            if dropped:
                raise DriverError(dropped[0]) from error
            raise
    if dropped:
        raise DriverError(dropped[0])
