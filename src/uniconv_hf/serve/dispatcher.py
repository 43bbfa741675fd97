"""Queues messages, and answers those of different senders as one batch. One sender's run in order.

A batch calls nothing. A turn in it that comes to a callback is thrown away and run again in a thread of its own, which
gives up the network while the callback runs. So no user waits for another's callback, and none is called twice.
"""

import logging
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any

from uniconv_hf.agent.agent import Agent
from uniconv_hf.agent.conversation import Conversation
from uniconv_hf.agent.moves import Move
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.agent.troubles import UNCLEAR, troubles
from uniconv_hf.agent.turn import AgentTurn
from uniconv_hf.errors import UniConvError
from uniconv_hf.models.tracked import EncodingCache
from uniconv_hf.serve.conversations import Conversations, NewTurn
from uniconv_hf.serve.jobs import STORAGE_ERRORS, Job, Overloaded, told
from uniconv_hf.serve.live import LiveAgent
from uniconv_hf.serve.metrics import Metrics
from uniconv_hf.serve.upkeep import Upkeep

logger = logging.getLogger(__name__)

MAX_WAITING = 256
MAX_WAITING_FOR_A_SENDER = 16
CALLBACK_SECONDS = 15.0
_MAX_BATCH = 32
_CACHED_CONVERSATIONS = 128
_CLAIM_SECONDS = 0.02
_PROBE = ""
"""The sender of health checks, which no user can be."""


class Dispatcher:
    def __init__(
        self,
        agent: Agent,
        store: Conversations,
        callback_seconds: float = CALLBACK_SECONDS,
        keep_days: float | None = None,
    ) -> None:
        self.store, self.metrics = store, Metrics()
        self._live, self._changed = LiveAgent(agent, callback_seconds, self.metrics), threading.Condition()
        self._patience = 2 * callback_seconds + 30  # For another server's turn, which may book and then cancel.
        self._waiting: list[Job] = []
        self._busy: set[str] = set()
        self._caches: OrderedDict[str, EncodingCache] = OrderedDict()
        self._probe: Future[bool] | None = None
        self._is_closing = False
        self._upkeep = Upkeep(self._live, store, keep_days)
        self._worker = threading.Thread(target=self._work, daemon=True)
        self._worker.start()

    @property
    def agent(self) -> Agent:
        return self._live.agent

    def say(
        self,
        sender: str,
        message: str,
        metadata: Any = None,
        *,
        message_id: str | None = None,
        moves: Sequence[Move] | None = None,
        after: int | None = None,
    ) -> Future[AgentTurn]:
        """A `message_id` that has been answered gets the same reply, and makes no turn.

        A button gives its `moves`, and is refused unless the conversation is still `after` that many turns.
        """
        job = Job(sender, message, metadata, moves=moves, after=after)
        job.message_id = message_id or job.message_id
        return self._submit(job)

    def erase(self, sender: str, keeps_bookings: bool = False) -> Future[bool]:
        def erase() -> bool:
            self._caches.pop(sender, None)
            old = self.store.record(sender) if keeps_bookings else None
            kept = old and old.bookings and ConversationRecord(id=sender, salt=old.salt, bookings=old.bookings)
            return self.store.erase(sender, kept or None)

        return self._submit(Job(sender, chore=erase))

    def probe(self) -> Future[bool]:
        """Has the worker write to the store, ahead of the messages. Those who ask meanwhile share the result."""

        def check() -> bool:
            self.store.check()
            return True

        with self._changed:
            if self._probe is None or self._probe.done():
                self._probe = (job := Job(_PROBE, chore=check)).future
                job.future.set_running_or_notify_cancel()
                self._waiting.insert(0, job)
                self._changed.notify_all()
            return self._probe

    def close(self) -> None:
        """Answers what is waiting first."""
        with self._changed:
            self._is_closing = True
            self._changed.notify_all()
        self._worker.join()
        self._upkeep.stop()
        self.store.close()

    def _submit(self, job: Job) -> Future[Any]:
        job.future.set_running_or_notify_cancel()  # A message that was accepted is answered, even if its client left.
        with self._changed:
            if sum(other.sender == job.sender for other in self._waiting) >= MAX_WAITING_FOR_A_SENDER:
                raise Overloaded(429, f"This sender has {MAX_WAITING_FOR_A_SENDER} messages waiting; wait for replies.")
            if max(len(self._waiting), len(self._busy)) >= MAX_WAITING or self._is_closing:
                raise Overloaded(503, "The server is busy; try again in a moment.")
            self._waiting.append(job)
            self._changed.notify_all()
        return job.future

    def _ready(self) -> list[Job]:
        """The first waiting job of each sender that has none running."""
        firsts, now = {j.sender: j for j in reversed(self._waiting) if j.sender not in self._busy}, time.monotonic()
        return [job for job in self._waiting if firsts.get(job.sender) is job and job.not_before <= now][:_MAX_BATCH]

    def _work(self) -> None:
        while True:
            with self._changed:
                while not self._ready():
                    if self._is_closing and not (self._waiting or self._busy):
                        return
                    self._changed.wait(_CLAIM_SECONDS if any(job.not_before for job in self._waiting) else None)
            with self._live.network:  # The batch is chosen only now, as more may have come meanwhile.
                jobs = self._claimed()
                self._settle([job for job in jobs if not job.chore], self._rehearsed)
                for job in (job for job in jobs if job.chore):
                    self._settle([job], lambda own: [chore() for job in own if (chore := job.chore)])

    def _claimed(self) -> list[Job]:
        """The ready jobs whose conversations no other server is answering. The rest keep their places."""
        with self._changed:
            jobs = self._ready()
        failure: Exception | None = None
        try:
            ours = {_PROBE, *self.store.claim([job.sender for job in jobs if job.sender != _PROBE])}
        except Exception as error:
            ours, failure = set(), told(error)
        now = time.monotonic()
        failed = [job for job in jobs if job.sender not in ours and (failure or now > job.arrived + self._patience)]
        claimed = [job for job in jobs if job.sender in ours]
        with self._changed:
            for job in jobs:
                job.not_before = 0.0 if job.sender in ours else now + _CLAIM_SECONDS
            self._waiting = [job for job in self._waiting if job not in claimed and job not in failed]
            self._busy.update(job.sender for job in claimed)
        for job in failed:
            self._finish(job, failure or Overloaded(503, "Another server is still answering this sender; try again."))
        return claimed

    def _settle(self, jobs: list[Job], run: Callable[[list[Job]], list[Any]]) -> None:
        """If a batch fails, each job is tried alone, so that one conversation's fault is not another's."""
        try:
            results = run(jobs) if jobs else []
        except Exception as error:
            if jobs[1:]:
                for job in jobs:
                    self._settle([job], run)
            else:
                self._finish(jobs[0], told(error))
            return
        for job, result in zip(jobs, results, strict=True):
            if result is None:
                threading.Thread(target=self._call, args=[job], daemon=True).start()
            else:
                self._finish(job, result)

    def _finish(self, job: Job, result: Any) -> None:
        self.store.release(job.sender)
        if not job.chore:
            self.metrics.seconds.observe(time.monotonic() - job.arrived)
            self.metrics.failed.inc(isinstance(result, Exception))
        (job.future.set_exception if isinstance(result, Exception) else job.future.set_result)(result)
        with self._changed:
            self._busy.discard(job.sender)
            self._changed.notify_all()

    def _rehearsed(self, jobs: list[Job]) -> list[AgentTurn | None]:
        """None for a turn that came to a callback."""
        agent = self._live.rehearsal()
        opened = {job: self._conversation(job, agent) for job in jobs}
        turns = {job: turn for job in jobs if (turn := self._repeated(job))}
        new = [job for job in jobs if job not in turns]
        chats = [opened[job] for job in new]
        before = [chat.record for chat in chats]
        said = agent.say(chats, [job.message for job in new], metadata=new, moves=[job.moves for job in new])
        done = [own for own in zip(new, before, chats, said, strict=True) if not own[0].calls]
        self._store(done)
        turns |= {job: turn for job, _, _, turn in done}
        return [turns.get(job) for job in jobs]

    def _call(self, job: Job) -> None:
        self._upkeep.refresh()  # A row that has gone since the last look must not be booked.
        with self._live.network:
            self._settle([job], self._called)

    def _called(self, jobs: list[Job]) -> list[AgentTurn]:
        """If the result cannot be stored, the store has it as not known, and a repeat has the same key."""
        [job], agent = jobs, self.agent
        chat = self._conversation(job, agent)
        if repeated := self._repeated(job):
            return [repeated]
        chat.journal, before = self.store.note, chat.record
        self.store.note(before)  # A store that cannot be written stops a hand-off too.
        [turn] = agent.say([chat], [job.message], metadata=[job.metadata], moves=[job.moves])
        try:
            self._store([(job, before, chat, turn)])
        except STORAGE_ERRORS as error:
            logger.error("The result of a callback could not be stored: %s", error)
            if self.store.is_shared:  # The next turn may go to a server that knows nothing of this one.
                raise Overloaded(503, "The result is not known; send the message again. It books only once.") from None
        return [turn]

    def _repeated(self, job: Job) -> AgentTurn | None:
        """Ask once the record is read. If another server answers later still, that record can no longer be written."""
        if stored := self.store.answered(job.sender, job.message_id):
            if stored.user != job.message:
                raise UniConvError("This message_id was given to another message; give each message its own.")
            return AgentTurn(stored.reply, stored.state, source="repeated")
        if job.after is not None and job.after != getattr(self.store.read(job.sender, 0), "turn_count", 0):
            raise UniConvError("The conversation has moved on, so nothing was done.")
        return None

    def _store(self, done: list[tuple[Job, ConversationRecord, Conversation, AgentTurn]]) -> None:
        turns = [
            NewTurn(chat.record, job.message, turn.reply, job.message_id, troubles(before, chat.record, turn))
            for job, before, chat, turn in done
            if turn.source != "refused"
        ]
        self.store.add(turns)
        self.metrics.turns.inc(len(turns))
        self.metrics.unclear.inc(sum(UNCLEAR in (turn.troubles or ()) for turn in turns))

    def _conversation(self, job: Job, agent: Agent) -> Conversation:
        chat = agent.conversation(self.store.record(job.sender))
        chat.cache = self._caches[job.sender] = self._caches.pop(job.sender, {})
        while len(self._caches) > _CACHED_CONVERSATIONS:
            self._caches.popitem(last=False)
        return chat
