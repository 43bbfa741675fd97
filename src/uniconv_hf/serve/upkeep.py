"""What a server does by the clock: it looks for changed tables, and erases old conversations."""

import logging
import threading
import time

from uniconv_hf.serve.conversations import Conversations
from uniconv_hf.serve.jobs import STORAGE_ERRORS
from uniconv_hf.serve.live import LiveAgent

logger = logging.getLogger(__name__)

REFRESH_SECONDS = 2.0
FORGET_SECONDS = 600.0


class Upkeep:
    def __init__(self, live: LiveAgent, store: Conversations, keep_days: float | None) -> None:
        self._live, self._store, self._keep_days, self._stopped = live, store, keep_days, threading.Event()
        self._forget()
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def refresh(self) -> None:
        try:
            self._live.refresh()
        except Exception:
            logger.exception("The tables could not be read again. The last good ones stay in use.")

    def stop(self) -> None:
        self._stopped.set()
        self._thread.join()

    def _work(self) -> None:
        while not self._stopped.wait(REFRESH_SECONDS):
            self.refresh()
            if time.monotonic() > self._forgot + FORGET_SECONDS:
                self._forget()

    def _forget(self) -> None:
        self._forgot = time.monotonic()
        try:
            if self._keep_days is not None and (count := self._store.forget(self._keep_days)):
                logger.info("Erased %d conversation(s) older than %g days.", count, self._keep_days)
        except STORAGE_ERRORS as error:
            logger.error("Old conversations could not be erased: %s", error)
