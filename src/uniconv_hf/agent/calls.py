"""Runs a builder's callback, and tells its three outcomes apart: done, refused, and not known."""

import asyncio
import inspect
import logging
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Literal

from uniconv_hf.agent.booking import BookingRefused

logger = logging.getLogger(__name__)

MAX_RUNNING = 256
"""Callbacks that run at once under a time limit, counting those that have passed it."""
_RUNNING = threading.BoundedSemaphore(MAX_RUNNING)


@dataclass(frozen=True)
class Outcome:
    status: Literal["done", "refused", "unknown"]
    result: Any = None
    """What the callback returned, or why it refused."""


def call(callback: Callable[[Any], Any], request: object) -> Outcome:
    """An error says nothing of how far the callback got, so its outcome is not known."""
    try:
        return Outcome("done", _awaited(callback(request)))
    except BookingRefused as refusal:
        return Outcome("refused", str(refusal))
    except (Exception, asyncio.CancelledError):
        logger.exception("The callback for a %s failed.", type(request).__name__)
        return Outcome("unknown")


def within(seconds: float, callback: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """The callback in a thread of its own, which is left to run on if it takes longer."""

    def limited(request: object) -> Any:
        future: Future[Any] = Future()

        def run() -> None:
            try:
                future.set_result(_awaited(callback(request)))
            except BaseException as error:  # Even `sys.exit` in a callback must not end the thread that waits for it.
                future.set_exception(error if isinstance(error, Exception) else RuntimeError(repr(error)))
            finally:
                _RUNNING.release()

        if not _RUNNING.acquire(blocking=False):
            raise BookingRefused("The booking system is not answering.")
        threading.Thread(target=run, daemon=True).start()
        return future.result(seconds)

    return limited


def _awaited(result: Any) -> Any:
    """In another thread if this one has an event loop running."""
    if not inspect.isawaitable(result):
        return result

    async def wait(awaitable: Awaitable[Any]) -> Any:
        return await awaitable

    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return asyncio.run(wait(result))
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, wait(result)).result()
