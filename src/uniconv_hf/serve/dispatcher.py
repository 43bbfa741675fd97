"""Queues messages, and answers those of different senders as one batch. One sender's run in order.

The network runs in one worker at a time. A worker gives it up while a booking callback runs, so a slow booking holds
up only its own batch.
"""

import logging
import threading
from collections import OrderedDict
from concurrent.futures import Future
from copy import copy
from dataclasses import dataclass, field
from typing import Any

from uniconv_hf.agent.agent import Agent
from uniconv_hf.agent.booking import Booking, BookingRequest
from uniconv_hf.agent.turn import AgentTurn
from uniconv_hf.errors import UniConvError
from uniconv_hf.models.encoder import EncodingCache
from uniconv_hf.serve.store import Store

logger = logging.getLogger(__name__)

MAX_WAITING = 256
MAX_WAITING_FOR_A_SENDER = 16
_MAX_BATCH = 32
_WORKERS = 4
_CACHED_CONVERSATIONS = 128


class Overloaded(Exception):
    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


@dataclass(eq=False)
class _Job:
    sender: str
    message: str | None
    """None erases the conversation."""
    future: Future[Any] = field(default_factory=Future)


class Dispatcher:
    def __init__(self, agent: Agent, store: Store) -> None:
        self.agent, self.store, self._callback = copy(agent), store, agent.book
        self.agent.book = self._book
        self._network, self._changed = threading.Lock(), threading.Condition()
        self._waiting: list[_Job] = []
        self._busy: set[str] = set()
        self._caches: OrderedDict[str, EncodingCache] = OrderedDict()
        self._is_closing = False
        self._workers = [threading.Thread(target=self._work, daemon=True) for _ in range(_WORKERS)]
        for worker in self._workers:
            worker.start()

    def say(self, sender: str, message: str) -> Future[AgentTurn]:
        return self._submit(_Job(sender, message))

    def erase(self, sender: str) -> Future[bool]:
        return self._submit(_Job(sender, None))

    def close(self) -> None:
        """Answers what is waiting first."""
        with self._changed:
            self._is_closing = True
            self._changed.notify_all()
        for worker in self._workers:
            worker.join()
        self.store.close()

    def _submit(self, job: _Job) -> Future[Any]:
        job.future.set_running_or_notify_cancel()  # A message that was accepted is answered, even if its client left.
        with self._changed:
            if sum(other.sender == job.sender for other in self._waiting) >= MAX_WAITING_FOR_A_SENDER:
                raise Overloaded(429, f"This sender has {MAX_WAITING_FOR_A_SENDER} messages waiting; wait for replies.")
            if len(self._waiting) >= MAX_WAITING or self._is_closing:
                raise Overloaded(503, "The server is busy; try again in a moment.")
            self._waiting.append(job)
            self._changed.notify()
        return job.future

    def _ready(self) -> list[_Job]:
        """The first waiting job of each sender that has none running."""
        firsts = {job.sender: job for job in reversed(self._waiting) if job.sender not in self._busy}
        return [job for job in self._waiting if firsts.get(job.sender) is job][:_MAX_BATCH]

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._ready() or (self._is_closing and not self._waiting))
                if not self._waiting:
                    return
            with self._network:  # The batch is chosen only now, as more may have come meanwhile.
                with self._changed:
                    jobs = self._ready()
                    self._waiting = [job for job in self._waiting if job not in jobs]
                    self._busy.update(job.sender for job in jobs)
                for group in (
                    [job for job in jobs if job.message is not None],
                    *([j] for j in jobs if j.message is None),
                ):
                    self._settle(group)
            with self._changed:
                self._busy.difference_update(job.sender for job in jobs)
                self._changed.notify_all()

    def _settle(self, jobs: list[_Job]) -> None:
        """If a batch fails, each job is tried alone, so that one conversation's fault is not another's."""
        try:
            results = self._run(jobs) if jobs else []
        except Exception as error:
            if jobs[1:]:
                for job in jobs:
                    self._settle([job])
                return
            if not isinstance(error, UniConvError):
                logger.exception("A turn failed.")
            jobs[0].future.set_exception(error)
            return
        for job, result in zip(jobs, results, strict=True):
            job.future.set_result(result)

    def _run(self, jobs: list[_Job]) -> list[Any]:
        if jobs[0].message is None:
            self._caches.pop(jobs[0].sender, None)
            return [self.store.erase(jobs[0].sender)]
        chats = [self.agent.conversation(self.store.record(job.sender)) for job in jobs]
        for chat, job in zip(chats, jobs, strict=True):
            chat.cache = self._caches[job.sender] = self._caches.pop(job.sender, {})
        while len(self._caches) > _CACHED_CONVERSATIONS:
            self._caches.popitem(last=False)
        messages = [job.message or "" for job in jobs]
        turns = self.agent.say(chats, messages)
        answered = zip(chats, messages, turns, strict=True)
        self.store.add([(chat.record, text, turn.reply) for chat, text, turn in answered if turn.source != "refused"])
        return turns

    def _book(self, request: BookingRequest) -> Booking | None:
        self._network.release()
        try:
            return self._callback(request)
        finally:
            self._network.acquire()
