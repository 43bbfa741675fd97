"""All that is known of one message before its meaning is settled: what each source made of it, and its context."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

from uniconv_hf.agent.acts import (
    Act,
    AskContact,
    Confirm,
    Failure,
    Invite,
    Listing,
    NoMatch,
    Openings,
    Prompt,
    Propose,
    ProposeCancel,
    Request,
    Standing,
    Which,
)
from uniconv_hf.agent.moves import Contact
from uniconv_hf.agent.picking import every, has, last
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.data.mentions import Mention
from uniconv_hf.dialogue import DONTCARE, Pair, Requests, Row, flatten
from uniconv_hf.language.grammar import parse_clock
from uniconv_hf.language.text import split_words, value_keys
from uniconv_hf.reading import Context, Intent, Kind, Role, hint_keys
from uniconv_hf.understand.reader import Reading, Span
from uniconv_hf.understand.values import Values

IDLE = frozenset({Intent.OTHER, Intent.CHAT, Intent.DECLINE, Intent.HUMAN, Intent.HELP})
"""A value in such a clause is no wish."""
ASIDE = frozenset({Intent.OTHER, Intent.CHAT})
"""What the reader makes of a clause about a domain that it never met."""


@dataclass(frozen=True)
class Tracks:
    """What the UniConv tracker made of a message."""

    changes: dict[Pair, str]
    """An empty value is a deletion."""
    requested: Requests
    focus: dict[str, float]
    familiar: set[Pair]
    """The changes whose words the tracker has met as values in training."""
    unsaid: set[Pair]
    """Those whose values are in no message in view."""
    leading: frozenset[Pair] = frozenset()
    """Its sure changes in a domain that it was fine-tuned on, and whose phrasings the reader never met."""


@dataclass(frozen=True)
class Heard:
    """A message as the reader alone has it."""

    message: str
    record: ConversationRecord
    """It is only read here."""
    today: date | None
    reading: Reading
    contacts: list[Contact]

    @cached_property
    def asked(self) -> Pair | None:
        request = last(Request, self.record.acts)
        return (request.domain, request.column) if request else None


@dataclass(frozen=True)
class Scene(Heard):
    """A message about the domains that the tracker was trained on."""

    offered: list[str]
    values: Values
    mentions: list[Mention]
    tracks: Tracks

    @cached_property
    def venues(self) -> dict[str, Row]:
        """The row that the conversation has settled on, last offered or travelled to, in each domain of named rows."""
        database, schema, found = self.values.database, self.values.schema, {}
        state = flatten(self.record.state)
        places = [value for pair, value in state.items() if schema.slot(*pair).kind == "place"]
        for domain, spec in schema.domains.items():
            if not spec.key or spec.slots[spec.key].kind != "name":
                continue
            known = database.values(domain, spec.key)
            visited = next((place for place in places if schema.spelling(place) in known), DONTCARE)
            name = state.get((domain, spec.key)) or self.record.offers.get(domain, {}).get(spec.key, visited)
            if name != DONTCARE:
                row = database.find(domain, {}, name) if schema.spelling(name) in known else None
                found[domain] = row or {spec.key: name}
        return found

    def mentions_in(self, span: Span) -> list[Mention]:
        return [mention for mention in self.mentions if mention.start < span.end and span.start < mention.end]

    def tracked_at(self, span: Span) -> list[Pair]:
        """The slots to which the tracker gave a value that these words hold."""
        return [pair for pair, at in self.tracked_places.items() if at[0] < span.end and span.start < at[1]]

    def is_known(self, pair: Pair) -> bool:
        """Whether the tracker's value for a slot is more than some words that it copied."""
        column, value = self.values.columns[pair], self.tracks.changes[pair]
        is_open = column.kind in (Kind.NAME, Kind.CATEGORY) and bool(self.values.database.values(*pair))
        is_cell = self.values.schema.canonical(*pair, value) in self.values.database.values(*pair)
        return not is_open or is_cell or (pair in self.tracks.familiar and column.kind == Kind.CATEGORY)

    @cached_property
    def led_places(self) -> dict[Pair, tuple[int, int]]:
        """Where the tracker's word goes before the reader's. Numbers and times have a grammar, which reads better."""
        return {
            pair: place
            for pair, place in self.tracked_places.items()
            if pair in self.tracks.leading and self.is_known(pair) and self._is_on_topic(pair)
            if self.values.columns[pair].kind not in (Kind.NUMBER, Kind.TIME)
        }

    def _is_on_topic(self, pair: Pair) -> bool:
        """The tracker copies words out of any message, so its copy alone does not overrule the reader on this."""
        if self.reading.intents.isdisjoint(ASIDE) or pair == self.asked:
            return True
        if pair in self.tracks.familiar and value_keys(self.tracks.changes[pair]) == value_keys(self.message):
            return True
        labels = [column.label for other, column in self.values.columns.items() if other[0] == pair[0]]
        return not hint_keys([*labels, *self.values.nouns[pair[0]]]).isdisjoint(hint_keys([self.message]))

    @cached_property
    def tracked_places(self) -> dict[Pair, tuple[int, int]]:
        """Where the message says each of the tracker's values, if it does."""
        found = {
            pair: self._where_said(pair, value)
            for pair, value in self.tracks.changes.items()
            if value not in ("", DONTCARE)
        }
        return {pair: place for pair, place in found.items() if place}

    def _where_said(self, pair: Pair, value: str) -> tuple[int, int] | None:
        schema, kind, keys = self.values.schema, self.values.columns[pair].kind, value_keys(value)
        for mention in self.mentions:
            if any(schema.spelling(entry.value) == schema.spelling(value) for entry in mention.entries):
                return mention.start, mention.end
        places, words = [], [word for word in split_words(self.message) if word.key]
        for first in range(len(words) - len(keys) + 1) if keys and kind != Kind.YESNO else ():
            if [word.key for word in words[first : first + len(keys)]] == keys:
                places.append((words[first].start, words[first + len(keys) - 1].end))
        if places:
            return places[0] if len(places) == 1 or kind != Kind.NUMBER else (0, 0)
        for span in self.reading.spans:
            if kind == Kind.TIME:
                is_said = value in (parse_clock(span.text, "", None), parse_clock(span.text, "", "12:00"))
            elif kind in (Kind.NAME, Kind.PLACE):
                match = self.values.match(span.text, pair) if span.role != Role.THING else None
                is_said = match is not None and schema.spelling(match.value) == schema.spelling(value)
            else:
                is_said = kind == Kind.YESNO and self.values.is_about(span.text, pair)
            if is_said:
                return span.start, span.end
        return None

    def referent(self, text: str) -> str | None:
        """The domain whose venue a noun means: "the hotel", or "the club" for a row of the type nightclub."""
        keys, schema = value_keys(text), self.values.schema
        if (domain := self.values.domain_of(text)) in self.venues:
            return domain
        owners = [
            domain
            for domain, row in self.venues.items()
            for slot, cell in row.items()
            if keys and len(keys[-1]) > 3 and schema.spelling(cell).endswith(keys[-1])
            if slot in schema.domains[domain].slots and schema.slot(domain, slot).kind == "choice"
        ]
        return owners[0] if len(owners) == 1 else None


def context_of(acts: list[Act] | None) -> Context:
    """What the reader is told of the last reply."""
    if request := last(Request, acts):
        return Context.ASK if request.guess else Context.NEED if request.for_booking else Context.ASK
    if any(act.booking.status == "unknown" for act in every(Standing, acts)):
        return Context.PROPOSE
    if (invite := last(Invite, acts)) and not invite.columns:
        return Context.INVITE
    kinds: dict[type, Context] = {
        Propose: Context.PROPOSE,
        ProposeCancel: Context.CANCEL,
        AskContact: Context.NEED,
        Openings: Context.NEED,
        Which: Context.LIST,
        Listing: Context.LIST,
        Confirm: Context.BOOKED,
        Failure: Context.FAILED,
    }
    kinds |= {NoMatch: Context.NOMATCH, Prompt: Context.MORE}
    return next(
        (context for kind, context in kinds.items() if has(kind, acts)), Context.OFFER if acts else Context.START
    )
