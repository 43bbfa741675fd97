"""The one path from a user's words to a reply, for chat and evaluation alike."""

from collections.abc import Callable, Collection, Mapping, Sequence
from copy import copy, deepcopy
from dataclasses import replace
from datetime import date, datetime, time
from inspect import signature
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from uniconv_hf.agent.booking import (
    Book,
    Cancel,
    Confirmation,
    Handoff,
    IsFree,
    confirmation,
    contact_fields,
    demo_booking,
    demo_cancel,
)
from uniconv_hf.agent.clerk import Clerk, Look, nothing_taken
from uniconv_hf.agent.conversation import Conversation
from uniconv_hf.agent.draft import Draft, Understanding
from uniconv_hf.agent.messages import as_text, refusal
from uniconv_hf.agent.moves import Move
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.agent.replying import Answers, Candidates, Replier
from uniconv_hf.agent.saved import save_tables, saved_tables
from uniconv_hf.agent.scope import offered_domains, tracked_schema
from uniconv_hf.agent.settling import settle_unknown
from uniconv_hf.agent.turn import AgentTurn, AttendedTurn
from uniconv_hf.agent.withholding import without_withheld
from uniconv_hf.decide.decision import consider, note_overruled, remember_observed
from uniconv_hf.decide.effects import Terms
from uniconv_hf.dialogue import State, flatten
from uniconv_hf.diary.inference import plans_of
from uniconv_hf.diary.ledger import Ledger
from uniconv_hf.diary.plan import Plan
from uniconv_hf.errors import UniConvError
from uniconv_hf.models.folder import READER, pretrained_path
from uniconv_hf.models.search import Search, generation_options
from uniconv_hf.respond.filling import fill_all
from uniconv_hf.respond.phrasebook import Phrasebook, fixed, read_phrasebook
from uniconv_hf.respond.plain import capabilities
from uniconv_hf.runtime.loading import as_network, load_network
from uniconv_hf.runtime.network import Network
from uniconv_hf.tables import Database
from uniconv_hf.tables.audience import NothingLeft
from uniconv_hf.understand.clocks import on_the_local_clock
from uniconv_hf.understand.hearing import Hearing
from uniconv_hf.understand.listening import Listener
from uniconv_hf.understand.reader import Reader

if TYPE_CHECKING:
    from uniconv_hf.models.modeling import UniConvForDialogue
    from uniconv_hf.models.processor import UniConvProcessor

Today = Callable[[], date] | date | None
Now = Callable[[], datetime] | datetime | None


class Agent:
    def __init__(
        self,
        model: "UniConvForDialogue | Network",
        processor: "UniConvProcessor | None",
        database: Database,
        book: Book | None = None,
        domains: Collection[str] | None = None,
        today: Today = date.today,
        confirm: Confirmation = "doubtful",
        reader: Reader | None = None,
        *,
        cancel: Cancel | None = None,
        handoff: Handoff | None = None,
        contact: Collection[str] | None = None,
        wording: Phrasebook | str | Path | None = None,
        audience: str | None = None,
        ledger: Ledger | None = None,
        now: Now = None,
        free: IsFree | None = None,
    ) -> None:
        """`domains` narrows what it offers. Without `today`, a word like "tomorrow" fills no slot.

        `now` gives the time of day as well, and a `ledger` takes the place of `book` and `cancel`.
        `model` may be another agent's `network`, which needs no processor.
        The reader defaults to the one that was saved with the model, and else to the packaged one.
        The `audience` is `owner` or `public`, and defaults to the database's.
        """
        self._audience = audience or database.audience
        database = database.for_audience(audience) if audience else database
        self.network, self.database, self.confirm = as_network(model, processor), database, confirmation(confirm)
        self.today = (lambda: today) if isinstance(today, date) else today
        self.now = (lambda: now) if isinstance(now, datetime) else now
        if today == date.today:
            clock = self.now = self.now or datetime.now
            self.today = lambda: clock().date()
        if ledger and (book or cancel):
            raise UniConvError("A ledger books and cancels by itself; leave it out, or leave out book and cancel.")
        book, cancel = (ledger.book, ledger.cancel) if ledger else (book, cancel)
        owner = getattr(book, "__self__", None)
        self.ledger, self.free = owner if isinstance(owner, Ledger) else None, free
        self.look: Look | None = self.ledger.taken if self.ledger else None if book else nothing_taken
        self.book, self.handoff, self.contact = book or demo_booking(database.schema), handoff, contact_fields(contact)
        self.cancel = cancel or (None if book else demo_cancel)
        self.phrasebook, self._chosen, self._earlier = read_phrasebook(wording), domains, list[str]()
        if not self.domains:
            raise UniConvError("No domain has the table that it needs; give a database with rows and those columns.")
        self.reader = reader or Reader.beside(self.network.folder, self.runtime)
        self._prepare()

    def _prepare(self) -> None:
        database = self.database
        self._known = tracked_schema(database, self.network.inputs.schema)
        self._listen = Listener(self.network, self.reader, database, self._known, self.domains)
        self._replier = Replier(self.network, database, self.phrasebook)
        self._planned = database.revision, plans_of(database, self.network.inputs.schema)

    def _plans(self) -> dict[str, Plan]:
        """Rows that were added a moment ago count too."""
        if self._planned[0] != self.database.revision:
            self._planned = self.database.revision, plans_of(self.database, self.network.inputs.schema)
        return self._planned[1]

    def _moment(self, today: date | None) -> datetime | None:
        """Midnight, where only the date is known."""
        now = self.now().replace(tzinfo=None) if self.now else None
        return now if today is None or (now and now.date() == today) else datetime.combine(today, time())

    @classmethod
    def from_pretrained(
        cls,
        name: str | Path | None = None,
        database: Database | str | Path | None = None,
        book: Book | None = None,
        device: Any = "cpu",
        domains: Collection[str] | None = None,
        *,
        runtime: str = "auto",
        **options: Any,
    ) -> Self:
        """`name` is a folder or a Hub id, by default the packaged model.

        `runtime` is `torch`, `onnx`, or `auto`, which takes ONNX Runtime where it can. `options` are those of `Agent`,
        and those for loading the model, such as `dtype` and `token`.
        """
        own = {option: options.pop(option) for option in signature(Agent).parameters if option in options}
        network = load_network(pretrained_path() if name is None else name, runtime, device, **options)
        return cls.from_model(network, database=database, book=book, domains=domains, **own)

    @classmethod
    def from_model(
        cls,
        model: "UniConvForDialogue | Network",
        processor: "UniConvProcessor | None" = None,
        database: Database | str | Path | None = None,
        book: Book | None = None,
        domains: Collection[str] | None = None,
        **options: Any,
    ) -> Self:
        """The processor and the database default to those in the model's folder. `options` are those of `Agent`."""
        network = as_network(model, processor)
        if database is None:
            if network.folder is None:
                raise UniConvError("The model was not loaded from a folder; pass its processor and a database as well.")
            database = saved_tables(network.folder, network.inputs.schema)
        if not isinstance(database, Database):
            database = Database.open(str(database), trained=network.inputs.schema, audience=options.get("audience"))
        return cls(network, None, database, book, domains, **options)

    def save_pretrained(self, folder: str | Path) -> None:
        """The model, its processor, the reader and the tables as they are now."""
        save_tables(self.database, Path(folder), self.processor.schema)
        self.network.save_pretrained(Path(folder))
        self.reader.save_pretrained(Path(folder) / READER)

    @property
    def model(self) -> "UniConvForDialogue":
        """The PyTorch modules. A change to them shows in replies only if `runtime` is `torch`: else they are a copy."""
        return self.network.model

    @property
    def processor(self) -> "UniConvProcessor":
        return self.network.processor

    @property
    def runtime(self) -> str:
        """`torch` or `onnx`."""
        return self.network.runtime

    @property
    def audience(self) -> str:
        return self._audience or "owner"

    @property
    def domains(self) -> list[str]:
        """The domains that it offers: those that have what they need, or had it before their table was emptied."""
        emptied = [d for d in self._earlier if d in self.database.domains and not self.database.has_rows(d)]
        gone = {own.domain for own in self.database.withheld if own.slot is None} - {*self.database.domains}
        if emptied:
            return [domain for domain in self._earlier if domain not in gone]
        return offered_domains(self.database, self._chosen and [d for d in self._chosen if d not in gone])

    @property
    def title(self) -> str:
        return fixed("title", self.phrasebook)

    @property
    def greeting(self) -> str:
        return fill_all(
            [capabilities(self.domains, self.database.schema, "greeting")], "", self.database, self.phrasebook
        )

    def refreshed(self) -> Self:
        """An agent on the tables as they now are at their source: this one, unless they have changed and are sound."""
        latest = self.database.source.latest() if self.database.source else self.database
        return self._on(latest)

    def for_visitors(self) -> Self:
        """The agent that a server uses: one for the public, unless its audience was chosen."""
        if self._audience:
            return self
        agent = copy(self._on(self.database.for_audience("public")))
        agent._audience, agent._earlier = "public", []
        if not agent.domains:
            raise NothingLeft(agent.database.withheld)
        return agent

    def _on(self, database: Database) -> Self:
        if database is self.database:
            return self
        agent = copy(self)
        agent.database, agent._earlier = database, [d for d in self.domains if d in database.schema.domains]
        agent._prepare()
        return agent

    def conversation(self, record: ConversationRecord | str | None = None, id: str | None = None) -> Conversation:
        """A new conversation, or one that goes on from a record or its JSON."""
        if isinstance(record, str):
            record = ConversationRecord.from_json(record)
        record = without_withheld(record or ConversationRecord(), self.database)
        schema = self.database.schema
        pairs = [*flatten(record.state), *((d, c.column) for d, own in record.conditions.items() for c in own)]
        pairs += [(domain, order.column) for domain, order in record.sorts.items()]
        unknown = [" ".join(pair) for pair in pairs if pair not in schema.pairs]
        if record.domain and record.domain not in schema.domains:
            unknown.append(record.domain)
        if unknown:
            raise UniConvError(f"The conversation is about {unknown[0]}, which this assistant lacks; start a new one.")
        return Conversation(self, record if id is None else record.model_copy(update={"id": id}))

    def say(
        self,
        conversations: Sequence[Conversation],
        messages: Sequence[str],
        *,
        metadata: Sequence[Any] | None = None,
        moves: Sequence[Sequence[Move] | None] | None = None,
        **search: Any,
    ) -> list[AgentTurn]:
        """One turn in each of several conversations, as one batch.

        `metadata` has a value for each, which its callbacks get. `moves` has for each what its message means, where
        that is known, as for a button. `search` takes the options of `generate()`.
        """
        if metadata is not None and (isinstance(metadata, Mapping | str) or len(metadata) != len(conversations)):
            raise UniConvError("In a batch, metadata must be a list with one value for each conversation.")
        meant = dict(zip(conversations, moves or (), strict=False))
        extras = dict(zip(conversations, metadata or (), strict=False))
        if len(set(conversations)) < len(conversations):
            raise UniConvError("A conversation is in the batch twice; give its messages one after another.")
        texts = dict(zip(conversations, map(as_text, messages), strict=True))
        search = generation_options(**search)
        maps: dict[str, Any] | None = {} if search.pop("output_attentions", None) else None
        kind = AgentTurn if maps is None else AttendedTurn
        turns = {
            chat: kind(reply, chat.state) for chat, text in texts.items() if (reply := refusal(text, self.phrasebook))
        }
        Search.of(self.network.design, **search)  # A bad option is refused before anything is booked.
        if going := [chat for chat in conversations if chat not in turns]:
            understanding = self.understand(
                going, [texts[chat] for chat in going], None, maps, list(map(meant.get, going))
            )
            answers = self.finish(self.draft(understanding, [extras.get(chat) for chat in going]), **search)
            for row, (chat, turn, record) in enumerate(zip(going, *answers, strict=True)):
                turns[chat], chat.record = turn, record
                if maps is not None:
                    own = {name: weights[row, None].to("cpu", copy=True) for name, weights in maps.items()}
                    turns[chat] = AttendedTurn(**vars(turn), attentions=own)
        return [turns[chat] for chat in conversations]

    def observe(self, conversation: Conversation, user: str, system: str) -> ConversationRecord:
        """The record as it is after a finished turn. Nothing is booked."""
        return self.follow(self.understand([conversation], [user], may_ask=False), [system])[0]

    def understand(
        self,
        conversations: Sequence[Conversation],
        messages: Sequence[str],
        states: Sequence[State] | None = None,
        maps: dict[str, Any] | None = None,
        meant: Sequence[Sequence[Move] | None] = (),
        may_ask: bool = True,
    ) -> Understanding:
        """Reads each message and runs its searches. Only a context-to-text model is given the true `states`.

        `maps` collects the tracker's attention maps, and later those of `finish`.
        """
        records = [conversation.record.model_copy(deep=True) for conversation in conversations]
        for record in records:
            if self.ledger:
                settle_unknown(record, self.ledger)
            if record.acts is None and record.turns and record.domain:
                record.acts = self._listen.observed(record.last_reply, record, record.domain, None)
        offered, caches = self.domains, [conversation.cache for conversation in conversations]
        today = _as_date(self.today()) if self.today else None
        hearing = Hearing(records, messages, offered, today, self.contact, caches, states, maps, may_ask)
        tracked, meanings = self._listen(hearing)
        zone = self.now().tzinfo if self.now else None
        for row, (meaning, message) in enumerate(zip(meanings, messages, strict=True)):
            spec = self.database.schema.domains[meaning.domain]
            local = on_the_local_clock(meaning.moves, message, records[row], meaning.domain, spec, zone)
            meanings[row] = replace(meaning, moves=local)
        for row, given in enumerate(meant):
            if given:
                meanings[row] = replace(meanings[row], domain=given[-1].domain, moves=list(given), confidence=1.0)
        untrained = self.database.schema.domains.keys() - (self._known.domains if self._known else ())
        situations = []
        for row, (record, meaning) in enumerate(zip(records, meanings, strict=True)):
            previous = deepcopy(record.state)
            if tracked and tracked.tracking is None:
                record.state = deepcopy(tracked.states[row])
            plain = untrained | {meaning.domain} if meaning.is_untrained else untrained
            situations.append(
                consider(
                    record,
                    meaning.domain,
                    meaning.moves,
                    self.database,
                    offered,
                    plain,
                    today,
                    self.cancel is not None,
                    self._plans(),
                )
            )
            situations[-1][-1].confidence = meaning.confidence
            if tracked:
                note_overruled(record, tracked.states[row], meaning.moves)
                tracked.previous[row], tracked.states[row] = previous, deepcopy(record.state)
        moves = [meaning.moves for meaning in meanings]
        return Understanding(
            tracked,
            records,
            [s[-1] for s in situations],
            [s[:-1] for s in situations],
            moves,
            [*messages],
            [*conversations],
            today,
        )

    def draft(self, understanding: Understanding, metadata: Sequence[Any] | None = None) -> list[Draft]:
        """Decides each turn up to its first effect. Nothing is called."""
        terms = Terms(
            self.confirm,
            self.contact,
            understanding.today,
            self.cancel is not None,
            self.handoff is not None,
            self._moment(understanding.today),
            self.look is not None,
            self.free is not None,
        )
        drafts = []
        for row, chat in enumerate(understanding.conversations):
            turns, extra = [*chat.record.turns, (understanding.messages[row], "")], metadata[row] if metadata else None
            clerk = Clerk(
                self.book, self.cancel, self.handoff, chat.record.id, turns, extra, chat.note, self.look, self.free
            )
            drafts.append(Draft(understanding, row, terms, clerk))
        return drafts

    def finish(self, drafts: Sequence[Draft], **search: Any) -> Answers:
        """Runs the effects that some drafts of one understanding have left, and then replies to them as a batch."""
        decisions = {draft.row: draft.decide() for draft in drafts}
        return self._replier(drafts[0].understanding, decisions, **search) if drafts else ([], [])

    def follow(self, understanding: Understanding, replies: Sequence[str]) -> list[ConversationRecord]:
        """The records as they are if these replies were given. Nothing is booked."""
        records = [record.model_copy(deep=True) for record in understanding.records]
        for row, (focus, record, reply) in enumerate(zip(understanding.situations, records, replies, strict=True)):
            acts = self._listen.observed(reply, record, focus.domain, focus.query)
            remember_observed(record, [*understanding.asides[row], focus], acts, self.database)
            self._replier.add_turn(record, understanding.messages[row], reply)
        return records

    def candidates(self, understanding: Understanding) -> Candidates:
        """What the bare generator would reply, with nothing to steer it."""
        return self._replier.candidates(understanding)


def _as_date(day: date) -> date:
    return day.date() if isinstance(day, datetime) else day
