"""Queues messages, and answers those of different senders as one batch. One sender's run in order.

A batch is understood once, and calls nothing. A turn in it that has effects goes on in a thread of its own, which runs
the callbacks without holding the networks, and takes them again only to word its reply. So no user waits for another's
callback.
"""

import logging
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any, NamedTuple

from uniconv_hf.agent.agent import Agent
from uniconv_hf.agent.conversation import Conversation
from uniconv_hf.agent.draft import Draft
from uniconv_hf.agent.messages import as_text, refusal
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


class _Begun(NamedTuple):
    job: Job
    agent: Agent
    """The one that understood it, on the tables as they then were."""
    before: ConversationRecord
    draft: Draft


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
        self._networks = threading.Lock()
        """Whoever understands a message or words a reply holds it."""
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
        """Has the worker write to the store and the ledger, ahead of messages. Those who ask meanwhile share it."""

        def check() -> bool:
            self.store.check()
            if self.agent.ledger:
                self.agent.ledger.check()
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
            with self._networks:  # The batch is chosen only now, as more may have come meanwhile.
                jobs = self._claimed()
                self._settle([job for job in jobs if not job.chore], self._batch)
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
            if isinstance(result, _Begun):
                threading.Thread(target=self._go_on, args=[result], daemon=True).start()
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

    def _batch(self, jobs: list[Job]) -> list[AgentTurn | _Begun]:
        """Answers the turns that have no effects, and only begins the others."""
        agent = self.agent
        chats = {job: self._conversation(job, agent, self.store.record(job.sender)) for job in jobs}
        results: dict[Job, AgentTurn | _Begun] = {}
        for job, chat in chats.items():
            if repeated := self._repeated(job):
                results[job] = repeated
            elif reply := refusal(as_text(job.message), agent.phrasebook):
                results[job] = AgentTurn(reply, chat.state)
        begun = _begin(agent, {job: chat for job, chat in chats.items() if job not in results})
        ready = [one for one in begun if not one.draft.has_effects]
        turns, records = agent.finish([one.draft for one in ready])
        self._store(ready, turns, records)
        results |= {one.job: one for one in begun} | {one.job: turn for one, turn in zip(ready, turns, strict=True)}
        return [results[job] for job in jobs]

    def _go_on(self, begun: _Begun) -> None:
        self._settle([begun.job], lambda _: [self._with_effects(self._on_latest_tables(begun))])

    def _on_latest_tables(self, begun: _Begun) -> _Begun:
        """A row that has changed or gone since the last look must not be booked, so its turn begins afresh."""
        self._upkeep.refresh()
        agent, job = self.agent, begun.job
        if agent is begun.agent:
            return begun
        with self._networks:
            if agent.database.schema == begun.agent.database.schema and begun.draft.rows_are_in(agent.database):
                return begun
            return _begin(agent, {job: self._conversation(job, agent, begun.before)})[0]

    def _with_effects(self, begun: _Begun) -> AgentTurn:
        """If the result cannot be stored, the store has it as not known, and a repeat has the same key."""
        begun.draft.conversation.journal = self.store.note
        self.store.note(begun.before)  # A store that cannot be written stops a hand-off too.
        begun.draft.decide()
        with self._networks:
            turns, records = begun.agent.finish([begun.draft])
        try:
            self._store([begun], turns, records)
        except STORAGE_ERRORS as error:
            logger.error("The result of a callback could not be stored: %s", error)
            if self.store.is_shared:  # The next turn may go to a server that knows nothing of this one.
                raise Overloaded(503, "The result is not known; send the message again. It books only once.") from None
        return turns[0]

    def _repeated(self, job: Job) -> AgentTurn | None:
        """Ask once the record is read. If another server answers later still, that record can no longer be written."""
        if stored := self.store.answered(job.sender, job.message_id):
            if stored.user != job.message:
                raise UniConvError("This message_id was given to another message; give each message its own.")
            return AgentTurn(stored.reply, stored.state, source="repeated")
        if job.after is not None and job.after != getattr(self.store.read(job.sender, 0), "turn_count", 0):
            raise UniConvError("The conversation has moved on, so nothing was done.")
        return None

    def _store(self, begun: list[_Begun], said: list[AgentTurn], records: list[ConversationRecord]) -> None:
        turns = [
            NewTurn(record, one.job.message, turn.reply, one.job.message_id, troubles(one.before, record, turn))
            for one, turn, record in zip(begun, said, records, strict=True)
        ]
        self.store.add(turns)
        self.metrics.turns.inc(len(turns))
        self.metrics.unclear.inc(sum(UNCLEAR in (turn.troubles or ()) for turn in turns))

    def _conversation(self, job: Job, agent: Agent, record: ConversationRecord) -> Conversation:
        chat = agent.conversation(record)
        chat.cache = self._caches[job.sender] = self._caches.pop(job.sender, {})
        while len(self._caches) > _CACHED_CONVERSATIONS:
            self._caches.popitem(last=False)
        return chat


def _begin(agent: Agent, chats: dict[Job, Conversation]) -> list[_Begun]:
    if not chats:
        return []
    messages, moves = [as_text(job.message) for job in chats], [job.moves for job in chats]
    drafts = agent.draft(agent.understand(list(chats.values()), messages, meant=moves), [job.metadata for job in chats])
    return [_Begun(job, agent, chats[job].record, draft) for job, draft in zip(chats, drafts, strict=True)]
