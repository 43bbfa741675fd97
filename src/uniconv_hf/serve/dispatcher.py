"""Queues messages, and answers those of different senders as one batch. One sender's run in order.

A batch calls nothing. A turn in it that comes to a callback is thrown away and run again in a thread of its own, which
gives up the network while the callback runs. So no user waits for another's callback, and none is called twice.
"""

import logging
import sqlite3
import threading
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import Future
from copy import copy
from dataclasses import dataclass, field
from typing import Any

from uniconv_hf.agent.agent import Agent, Conversation
from uniconv_hf.agent.booking import BookingRefused
from uniconv_hf.agent.calls import within
from uniconv_hf.agent.turn import AgentTurn
from uniconv_hf.errors import UniConvError
from uniconv_hf.models.tracked import EncodingCache
from uniconv_hf.serve.store import Store

logger = logging.getLogger(__name__)

MAX_WAITING = 256
MAX_WAITING_FOR_A_SENDER = 16
CALLBACK_SECONDS = 15.0
_MAX_BATCH = 32
_CACHED_CONVERSATIONS = 128
_CALLBACKS = ("book", "cancel", "handoff")


class Overloaded(Exception):
    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


@dataclass(eq=False)
class _Job:
    sender: str
    message: str | None
    """None erases the conversation."""
    metadata: Any = None
    future: Future[Any] = field(default_factory=Future)
    calls: bool = False
    """Whether its turn has come to a callback."""


class Dispatcher:
    def __init__(self, agent: Agent, store: Store, callback_seconds: float = CALLBACK_SECONDS) -> None:
        self.store, self.agent, self._rehearsal = store, copy(agent), copy(agent)
        for name in _CALLBACKS:
            if callback := getattr(agent, name):
                setattr(self.agent, name, self._apart(within(callback_seconds, callback)))
                setattr(self._rehearsal, name, _rehearse)
        self._network, self._changed = threading.Lock(), threading.Condition()
        self._waiting: list[_Job] = []
        self._busy: set[str] = set()
        self._caches: OrderedDict[str, EncodingCache] = OrderedDict()
        self._is_closing = False
        self._worker = threading.Thread(target=self._work, daemon=True)
        self._worker.start()

    def say(self, sender: str, message: str, metadata: Any = None) -> Future[AgentTurn]:
        return self._submit(_Job(sender, message, metadata))

    def erase(self, sender: str) -> Future[bool]:
        return self._submit(_Job(sender, None))

    def close(self) -> None:
        """Answers what is waiting first."""
        with self._changed:
            self._is_closing = True
            self._changed.notify_all()
        self._worker.join()
        self.store.close()

    def _submit(self, job: _Job) -> Future[Any]:
        job.future.set_running_or_notify_cancel()  # A message that was accepted is answered, even if its client left.
        with self._changed:
            if sum(other.sender == job.sender for other in self._waiting) >= MAX_WAITING_FOR_A_SENDER:
                raise Overloaded(429, f"This sender has {MAX_WAITING_FOR_A_SENDER} messages waiting; wait for replies.")
            if max(len(self._waiting), len(self._busy)) >= MAX_WAITING or self._is_closing:
                raise Overloaded(503, "The server is busy; try again in a moment.")
            self._waiting.append(job)
            self._changed.notify_all()
        return job.future

    def _ready(self) -> list[_Job]:
        """The first waiting job of each sender that has none running."""
        firsts = {job.sender: job for job in reversed(self._waiting) if job.sender not in self._busy}
        return [job for job in self._waiting if firsts.get(job.sender) is job][:_MAX_BATCH]

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(
                    lambda: self._ready() or (self._is_closing and not (self._waiting or self._busy))
                )
                if not self._waiting:
                    return
            with self._network:  # The batch is chosen only now, as more may have come meanwhile.
                with self._changed:
                    jobs = self._ready()
                    self._waiting = [job for job in self._waiting if job not in jobs]
                    self._busy.update(job.sender for job in jobs)
                self._settle([job for job in jobs if job.message is not None], self._rehearsed)
                for job in (job for job in jobs if job.message is None):
                    self._settle([job], self._erased)

    def _settle(self, jobs: list[_Job], run: Callable[[list[_Job]], list[Any]]) -> None:
        """If a batch fails, each job is tried alone, so that one conversation's fault is not another's."""
        try:
            results = run(jobs) if jobs else []
        except Exception as error:
            if jobs[1:]:
                for job in jobs:
                    self._settle([job], run)
            else:
                self._finish(jobs[0], _told(error))
            return
        for job, result in zip(jobs, results, strict=True):
            if result is None:
                threading.Thread(target=self._call, args=[job], daemon=True).start()
            else:
                self._finish(job, result)

    def _finish(self, job: _Job, result: Any) -> None:
        (job.future.set_exception if isinstance(result, Exception) else job.future.set_result)(result)
        with self._changed:
            self._busy.discard(job.sender)
            self._changed.notify_all()

    def _erased(self, jobs: list[_Job]) -> list[bool]:
        self._caches.pop(jobs[0].sender, None)
        return [self.store.erase(jobs[0].sender)]

    def _rehearsed(self, jobs: list[_Job]) -> list[AgentTurn | None]:
        """None for a turn that came to a callback."""
        chats = [self._conversation(job) for job in jobs]
        turns = self._rehearsal.say(chats, [job.message or "" for job in jobs], metadata=jobs)
        done = [(c, job, turn) for c, job, turn in zip(chats, jobs, turns, strict=True) if not job.calls]
        self.store.add([(c.record, job.message or "", turn.reply) for c, job, turn in done if turn.source != "refused"])
        return [None if job.calls else turn for job, turn in zip(jobs, turns, strict=True)]

    def _call(self, job: _Job) -> None:
        with self._network:
            self._settle([job], self._called)

    def _called(self, jobs: list[_Job]) -> list[AgentTurn]:
        """If the result cannot be stored, the user still hears it, and the store has it as not known."""
        [job], chat = jobs, self._conversation(jobs[0])
        chat.journal = self.store.note
        self.store.note(chat.record)  # A store that cannot be written stops a hand-off too.
        turn = chat.say(job.message or "", job.metadata)
        try:
            self.store.add([(chat.record, job.message or "", turn.reply)])
        except sqlite3.Error:
            logger.exception("The result of a callback could not be stored.")
        return [turn]

    def _conversation(self, job: _Job) -> Conversation:
        chat = self.agent.conversation(self.store.record(job.sender))
        chat.cache = self._caches[job.sender] = self._caches.pop(job.sender, {})
        while len(self._caches) > _CACHED_CONVERSATIONS:
            self._caches.popitem(last=False)
        return chat

    def _apart(self, callback: Callable[[Any], Any]) -> Callable[[Any], Any]:
        def without_the_network(request: Any) -> Any:
            self._network.release()
            try:
                return callback(request)
            finally:
                self._network.acquire()

        return without_the_network


def _rehearse(request: Any) -> None:
    """In a batch, a request's metadata is its job."""
    request.metadata.calls = True
    raise BookingRefused


def _told(error: Exception) -> Exception:
    """What the client is to hear of it."""
    if isinstance(error, UniConvError):
        return error
    logger.error("A turn failed.", exc_info=error)
    if isinstance(error, sqlite3.Error):
        return Overloaded(503, "The conversation could not be stored, so nothing was done; try again in a moment.")
    return Overloaded(500, "The turn failed; try again.")
