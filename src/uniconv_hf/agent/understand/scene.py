"""All that is known of one message before its meaning is settled: what each source made of it, and its context."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

from uniconv_hf.agent.acts import Act, Confirm, Failure, Invite, Listing, NoMatch, Prompt, Propose, Request
from uniconv_hf.agent.picking import last
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.agent.understand.reader import Reading
from uniconv_hf.agent.understand.values import Values
from uniconv_hf.data.mentions import Mention
from uniconv_hf.dialogue import DONTCARE, Pair, Requests, Row, flatten
from uniconv_hf.reading import Context, Intent
from uniconv_hf.text import value_keys

IDLE = frozenset({Intent.OTHER, Intent.CHAT, Intent.DECLINE, Intent.HUMAN, Intent.HELP})
"""A value in such a clause is no wish."""


@dataclass(frozen=True)
class Tracks:
    """What the UniConv tracker made of a message."""

    changes: dict[Pair, str]
    """An empty value is a deletion."""
    chances: dict[Pair, float]
    requested: Requests
    focus: dict[str, float]


@dataclass(frozen=True)
class Scene:
    message: str
    record: ConversationRecord
    """It is only read here."""
    offered: list[str]
    today: date | None
    values: Values
    mentions: list[Mention]
    reading: Reading
    tracks: Tracks

    @cached_property
    def asked(self) -> Pair | None:
        request = last(Request, self.record.acts)
        return (request.domain, request.column) if request else None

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
    if (invite := last(Invite, acts)) and not invite.columns:
        return Context.INVITE
    kinds = {Propose: Context.PROPOSE, Listing: Context.LIST, Confirm: Context.BOOKED, Failure: Context.FAILED}
    kinds |= {NoMatch: Context.NOMATCH, Prompt: Context.MORE}
    return next(
        (context for kind, context in kinds.items() if last(kind, acts)), Context.OFFER if acts else Context.START
    )
