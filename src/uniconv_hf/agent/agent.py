"""The one path from a user's words to a reply, for chat and evaluation alike."""

from collections.abc import Callable, Collection, Sequence
from copy import copy
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any, Self

import torch
from accelerate.utils import send_to_device

from uniconv_hf.agent.booking import Book, demo_booking
from uniconv_hf.agent.consent import try_booking
from uniconv_hf.agent.days import hear_day, keep_days
from uniconv_hf.agent.filling import fill
from uniconv_hf.agent.hearing import Speller
from uniconv_hf.agent.observation import follow_reply
from uniconv_hf.agent.plain import capabilities
from uniconv_hf.agent.policy import Choice, Policy
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.agent.references import turn_to_referent
from uniconv_hf.agent.repair import StateRepair
from uniconv_hf.agent.scope import is_named, keep_in_scope, offered_domains
from uniconv_hf.agent.situation import Situation, assess
from uniconv_hf.agent.turn import AgentTurn, AttendedTurn
from uniconv_hf.database import Database
from uniconv_hf.database.tables import sheet_files
from uniconv_hf.dialogue import Requests, State, changed_domain, flatten, next_ages
from uniconv_hf.errors import UniConvError
from uniconv_hf.models.decoding import Search, generation_options
from uniconv_hf.models.encoder import EncodingCache
from uniconv_hf.models.folder import TABLES, pretrained_path
from uniconv_hf.models.layers import AttentionMaps
from uniconv_hf.models.modeling import Tracked, UniConvForDialogue
from uniconv_hf.models.processor import UniConvProcessor
from uniconv_hf.models.transcript import Example, Prior
from uniconv_hf.schema import REFERENCE

MAX_MESSAGE_CHARACTERS = 1000
_SURE_OF_DOMAIN = 0.85


@dataclass
class Understanding:
    """The first half of a turn, for a batch of conversations. Its records are copies that hold the new states."""

    tracked: Tracked
    records: list[ConversationRecord]
    situations: list[Situation]


class Agent:
    def __init__(
        self,
        model: UniConvForDialogue,
        processor: UniConvProcessor,
        database: Database,
        book: Book | None = None,
        domains: Collection[str] | None = None,
        today: Callable[[], date] | None = date.today,
    ) -> None:
        """`domains` narrows what it offers. Without `today`, a word like "tomorrow" fills no slot."""
        if missing := [pair for pair in processor.schema.pairs if pair not in database.schema.pairs]:
            raise UniConvError(
                f"The database's schema lacks the model's {' '.join(missing[0])}; pass the folder of tables itself."
            )
        self.model, self.processor, self.database, self.today = model.eval(), processor, database, today
        self.book = book or demo_booking(database.schema)
        self._offered = partial(offered_domains, database, book is not None, domains)
        if not self.domains:
            raise UniConvError("No domain has the table that it needs; give a database with rows and those columns.")
        self._repair = StateRepair(database)
        self._spell = Speller(database, lambda word: processor.tokenizer.token_to_id(word) is not None)
        self._policy = Policy(database, processor.replies)

    @classmethod
    def from_pretrained(
        cls,
        name: str | Path | None = None,
        database: Database | str | Path | None = None,
        book: Book | None = None,
        device: str | torch.device = "cpu",
        domains: Collection[str] | None = None,
        **options: Any,
    ) -> Self:
        """`name` is a folder or a Hub id, by default the packaged model. `options` are such as `dtype` and `token`."""
        model = UniConvForDialogue.from_pretrained(pretrained_path() if name is None else name, **options)
        return cls.from_model(model.to(device), None, database, book, domains)

    @classmethod
    def from_model(
        cls,
        model: UniConvForDialogue,
        processor: UniConvProcessor | None = None,
        database: Database | str | Path | None = None,
        book: Book | None = None,
        domains: Collection[str] | None = None,
    ) -> Self:
        """The processor and the database default to those in the folder that the model was loaded from."""
        folder = model.source_folder
        if folder is None and (processor is None or database is None):
            raise UniConvError("The model was not loaded from a folder; pass its processor and a database as well.")
        processor = processor or UniConvProcessor.from_pretrained(str(folder))
        if database is None and folder is not None:
            database = folder / TABLES if sheet_files(folder / TABLES) else Database({}, processor.schema)
        if not isinstance(database, Database):
            database = Database.open(str(database), processor.schema)
        return cls(model, processor, database, book, domains)

    def save_pretrained(self, folder: str | Path) -> None:
        """The model, its processor and the tables as they are now."""
        self.database.save(Path(folder) / TABLES)
        self.model.save_pretrained(folder)
        self.processor.save_pretrained(folder)

    @property
    def domains(self) -> list[str]:
        """The domains that it offers: those that have what they need."""
        return [domain for domain in self._offered() if domain in self.model.schema.domains]

    @property
    def greeting(self) -> str:
        return fill(capabilities(self.domains, self.database.schema), "", self.database)

    def conversation(self, record: ConversationRecord | str | None = None, id: str | None = None) -> "Conversation":
        """A new conversation, or one that goes on from a record or its JSON."""
        if isinstance(record, str):
            record = ConversationRecord.from_json(record)
        record = record or ConversationRecord()
        schema = self.model.schema
        unknown = [" ".join(pair) for pair in flatten(record.state) if pair not in schema.pairs]
        if record.domain and record.domain not in schema.domains:
            unknown.append(record.domain)
        if unknown:
            raise UniConvError(f"The conversation is about {unknown[0]}, which this model lacks; start a new one.")
        return Conversation(self, record if id is None else record.model_copy(update={"id": id}))

    @torch.inference_mode()
    def say(self, conversations: Sequence["Conversation"], messages: Sequence[str], **search: Any) -> list[AgentTurn]:
        """One turn in each of several conversations, as one batch. `search` takes the options of `generate()`."""
        if len(set(conversations)) < len(conversations):
            raise UniConvError("A conversation is in the batch twice; give its messages one after another.")
        texts = dict(zip(conversations, map(_as_text, messages), strict=True))
        search = generation_options(**search)
        maps: AttentionMaps | None = {} if search.pop("output_attentions", None) else None
        kind = AgentTurn if maps is None else AttendedTurn
        turns = {chat: kind(refusal, chat.state) for chat, text in texts.items() if (refusal := _refusal(text))}
        Search.of(self.model.config, **search)  # A bad option is refused before anything is booked.
        if going := [chat for chat in conversations if chat not in turns]:
            answers = self.answer(self.understand(going, [texts[chat] for chat in going], maps=maps), **search)
            for row, (chat, turn, record) in enumerate(zip(going, *answers, strict=True)):
                turns[chat], chat.record = turn, record
                if maps is not None:
                    own = {name: weights[row, None].to("cpu", copy=True) for name, weights in maps.items()}
                    turns[chat] = AttendedTurn(**vars(turn), attentions=own)
        return [turns[chat] for chat in conversations]

    def understand(
        self,
        conversations: Sequence["Conversation"],
        messages: Sequence[str],
        states: Sequence[State] | None = None,
        maps: AttentionMaps | None = None,
    ) -> Understanding:
        """Tracks each message and looks the state up. Only a context-to-text model is given the true `states`.

        `maps` collects the tracker's attention maps, and later those of `answer`.
        """
        examples = []
        for number, (conversation, message) in enumerate(zip(conversations, messages, strict=True)):
            record = conversation.record
            replies = ["", *(reply for _, reply in record.turns)]
            exchanges = list(zip(replies, [*(user for user, _ in record.turns), self._spell(message)], strict=True))
            prior, given = Prior(record.state, record.ages), states[number] if states else None
            examples.append(Example(exchanges[-self.model.config.max_history_turns :], [prior], state=given))
        inputs = send_to_device(self.processor.collate(examples), self.model.device)
        tracked = self.model.track(**inputs, caches=[conversation.cache for conversation in conversations], maps=maps)
        records = [conversation.record.model_copy(deep=True) for conversation in conversations]
        situations = [self._situation(tracked, n, record, examples[n]) for n, record in enumerate(records)]
        return Understanding(tracked, records, situations)

    def answer(self, understanding: Understanding, **search: Any) -> tuple[list[AgentTurn], list[ConversationRecord]]:
        """Books what is due, then replies. Returns the turns, and the records as they are after them."""
        records = [record.model_copy(deep=True) for record in understanding.records]
        situations = [copy(situation) for situation in understanding.situations]
        for situation, record in zip(situations, records, strict=True):
            try_booking(situation, record, self.book)
        bias = torch.stack([self._policy.token_bias(situation) for situation in situations])
        candidates, acts = self.candidates(understanding, bias, **search)
        turns = [
            self._finish(situation, record, self._policy.choose(situation, found), said)
            for situation, record, found, said in zip(situations, records, candidates, acts, strict=True)
        ]
        return turns, records

    def follow(self, understanding: Understanding, replies: Sequence[str]) -> list[ConversationRecord]:
        """The records as they are if these replies were given. Nothing is booked."""
        records = [record.model_copy(deep=True) for record in understanding.records]
        for situation, record, reply in zip(understanding.situations, records, replies, strict=True):
            follow_reply(situation, record, reply, self.database)
            self._remember(record, situation.message, reply)
        return records

    def candidates(
        self, understanding: Understanding, bias: torch.Tensor | None = None, **options: Any
    ) -> tuple[list[list[tuple[str, float]]], list[list[str]]]:
        """Each conversation's templates with their scores, and its acts. Without `bias`, the bare generator's."""
        config, situations, device = self.model.config, understanding.situations, self.model.device
        if not config.replies:
            return [[] for _ in situations], [[] for _ in situations]
        once = None if bias is None else self._policy.placeholders.to(device)
        bias = None if bias is None else bias.to(device)
        search = Search.of(config, **options | {"token_bias": bias, "once": once})
        counts = [
            self.database.counts(record.state) | ({s.domain: s.matches.count} if s.matches else {})
            for record, s in zip(understanding.records, situations, strict=True)
        ]
        focus = torch.tensor([list(self.model.schema.domains).index(s.domain) for s in situations], device=device)
        found, logits = self.model.respond(understanding.tracked, counts, search, focus)
        acts = [[] if logits is None else self.processor.acts(logits[row]) for row in range(len(found))]
        return [[(self.processor.template(h.ids), h.score) for h in hypotheses] for hypotheses in found], acts

    def _situation(self, tracked: Tracked, row: int, record: ConversationRecord, example: Example) -> Situation:
        """Writes the new state and the domain in focus into `record`."""
        schema, offered, tracking = self.model.schema, self.domains, tracked.tracking
        previous, state, message = record.state, tracked.states[row], example.exchanges[-1][1]
        requested: Requests = {}
        if tracking:
            texts = [text for exchange in example.exchanges for text in exchange]
            state = keep_in_scope(previous, state, message, offered, schema)
            state = tracked.states[row] = self._repair(record, state, texts, tracked.updated[row])
            requested = self.processor.requests(tracking.request_logits[row])
        focus, is_sure = record.domain, True
        if tracking and tracking.focus_logits is not None:
            meant = torch.tensor([name in offered or is_named(name, message, schema) for name in schema.domains])
            probability, likeliest = (tracking.focus_logits[row].float().cpu().softmax(0) * meant).max(0)
            focus, is_sure = list(schema.domains)[int(likeliest)], bool(probability >= _SURE_OF_DOMAIN)
        domain = changed_domain(previous, state, focus) or offered[0]
        # A question about a row that is already in play comes before anything new.
        in_play = [other for other in requested if other in previous and other in (*record.offers, record.domain)]
        domain = domain if domain in requested or not in_play else in_play[0]
        if requested and state == previous:
            domain = turn_to_referent(record, state, message, requested, self.database) or domain
        if tracking and self.today:
            keep_days(previous, state, [user for user, _ in record.turns], schema)
            hear_day(previous, state, domain, message, self.today(), schema)
        record.domain, record.state, record.ages = domain, state, next_ages(previous, record.ages, state)
        slots = schema.domains[domain].slots
        elsewhere = [slot for other in requested.values() for slot in other if slot in slots and slot != REFERENCE]
        asked = requested.get(domain) or list(dict.fromkeys(elsewhere))
        situation = assess(record, domain, message, asked, self.database, offered)
        situation.is_off_topic = not (is_sure or situation.values or situation.is_closing or domain in record.offers)
        return situation

    def _finish(self, situation: Situation, record: ConversationRecord, choice: Choice, acts: list[str]) -> AgentTurn:
        parts = [fill(sentence, situation.domain, self.database) for sentence in choice.sentences]
        if reason := (situation.failure or "").strip():
            parts.insert(1, reason if reason[-1] in ".?!" else f"{reason[0].upper()}{reason[1:]}.")
        booking = situation.booking if situation.just_booked else None
        confirmed = booking or (situation.booking if any(sentence.confirms for sentence in choice.sentences) else None)
        reply = " ".join([*parts, confirmed.note] if confirmed and confirmed.note else parts)
        names_row = any(situation.spec.key in sentence.tells for sentence in choice.sentences)
        if situation.row and (names_row or situation.is_offered):
            record.offers[situation.domain] = dict(situation.row)
        else:
            record.offers.pop(situation.domain, None)
        self._remember(record, situation.message, " ".join(parts))
        return AgentTurn(
            reply=reply,
            state={domain: dict(slots) for domain, slots in record.state.items()},
            requested={situation.domain: situation.requested} if situation.requested else {},
            acts=acts,
            matches=situation.matches.rows if situation.matches else [],
            match_count=situation.matches.count if situation.matches else None,
            domain=situation.domain,
            offered=situation.row if situation.domain in record.offers else None,
            booking=dict(booking.values) if booking else None,
            template=choice.template,
            source=choice.source,
        )

    def _remember(self, record: ConversationRecord, message: str, reply: str) -> None:
        record.turns = [*record.turns, (message, reply)][-self.model.config.max_history_turns :]


class Conversation:
    """One user's conversation. All that it remembers is in `record`; `cache` only saves time."""

    def __init__(self, agent: Agent, record: ConversationRecord) -> None:
        self.agent, self.record = agent, record
        self.cache: EncodingCache = {}

    @property
    def state(self) -> State:
        return {domain: dict(slots) for domain, slots in self.record.state.items()}

    def say(self, message: str) -> AgentTurn:
        return self.agent.say([self], [message])[0]

    def observe(self, user: str, system: str) -> None:
        """Replays a finished turn with no side effect: offers and bookings follow the given reply."""
        user, system = _as_text(user), _as_text(system)
        if max(len(user), len(system)) > MAX_MESSAGE_CHARACTERS:
            raise UniConvError(f"A turn to observe has over {MAX_MESSAGE_CHARACTERS:,} characters; shorten it.")
        with torch.inference_mode():
            [self.record] = self.agent.follow(self.agent.understand([self], [user]), [system])


def _refusal(message: str) -> str | None:
    if len(message) > MAX_MESSAGE_CHARACTERS:
        return f"That message is too long: please keep to {MAX_MESSAGE_CHARACTERS:,} characters."
    return None if message else "I didn't catch that. What can I help you with?"


def _as_text(message: str) -> str:
    """Stripped, and without the lone surrogates that undecodable bytes leave, which JSON cannot hold."""
    if not isinstance(message, str):
        raise UniConvError(f"A message must be text, not {type(message).__name__}.")
    return message.strip().encode(errors="replace").decode()
