"""Reads a reply that someone else gave back into acts. It is the one place where a reply's words are read."""

import re
from typing import Protocol

from uniconv_hf.agent import english
from uniconv_hf.agent.acts import Act, Confirm, Failure, Inform, Invite, Listing, NoMatch, Offer, Prompt, Request
from uniconv_hf.agent.picking import has
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.data.delexicalise import values_by_pattern
from uniconv_hf.data.mentions import Entry
from uniconv_hf.dialogue import Row
from uniconv_hf.language.text import CLOCK
from uniconv_hf.query.tree import Query
from uniconv_hf.schema import REFERENCE, Schema
from uniconv_hf.tables import Database

_ROWS_SEARCHED = 100


class Values(Protocol):
    """What is known of the tables that a reply may speak of."""

    @property
    def schema(self) -> Schema: ...

    @property
    def database(self) -> Database: ...

    def names(self, text: str) -> list[Entry]:
        """The rows that a text names, in order."""

    def asked_for(self, question: str, domain: str, known: dict[str, str]) -> Request | Invite | Prompt | None: ...


def acts_of_reply(
    reply: str, record: ConversationRecord, domain: str, query: Query | None, values: Values
) -> list[Act]:
    """A confirmation comes without its row and details."""
    acts = _rows_named(reply, domain, query, values)
    spec, text, known = values.schema.domains[domain], reply.lower(), record.state.get(domain, {})
    if spec.booking is not None:
        supplied = [REFERENCE] if spec.key else [name for name, slot in spec.slots.items() if not slot.tracked]
        given = {v.slot: v.text for v in values_by_pattern(reply, values.schema, domain) if v.slot in supplied}
        if reference := english.GIVES_REFERENCE.search(reply):
            given.setdefault(REFERENCE, reference[1])
        if given or (english.HAS_BOOKED.search(reply) and not english.NEGATION.search(reply)):
            acts.append(Confirm(domain=domain, row=None, details={}, values=given))
        elif domain in record.wants_booking and not spec.unmet(spec.booking, known) and english.HAS_FAILED.search(text):
            acts.append(Failure(domain=domain))
    if not acts and english.APOLOGY.search(text):
        acts.append(NoMatch(domain=domain))
    parts = re.split(r"(?<=[.?!]) ", text)
    questions = [part for part in parts if english.QUESTION.search(part)] or parts[-1:] * bool(
        english.NEEDS_TO_KNOW.search(text)
    )
    asked = [act for question in questions if (act := values.asked_for(question, domain, known))]
    asked = [act for act in asked if not isinstance(act, Prompt)] or asked
    if query and not any(isinstance(act, Offer) and act.domain == domain for act in acts):
        acts += _row_described(reply, query, has(Invite, asked), values)
    return [*acts, *asked[-1:]] or [Inform(domain=domain, columns=[])]


def _row_described(reply: str, query: Query, is_invited: bool, values: Values) -> list[Act]:
    """A reply may give a row by its time, or speak of the only match without naming it."""
    slots, matches = values.schema.domains[query.domain].slots, values.database.search(query, _ROWS_SEARCHED)
    wished = {value for condition in query.conditions for value in condition.values}
    times = [f"{int(hour):02d}:{minute}" for hour, minute in CLOCK.findall(reply)]
    timed = [
        row
        for time in sorted(times, key=wished.__contains__)
        for row in matches.rows
        if any(row.get(name) == time for name, slot in slots.items() if slot.kind == "time")
    ]
    rows = timed or (matches.rows if is_invited and matches.count == 1 else [])
    return [Offer(domain=query.domain, row=row) for row in rows[:1]]


def _rows_named(reply: str, domain: str, query: Query | None, values: Values) -> list[Act]:
    """Of several rows, the first is the offer."""
    rows: dict[str, list[Row]] = {}
    for entry in values.names(reply):
        conditions = query.conditions if query and entry.domain == domain else ()
        looser = (conditions, [condition for condition in conditions if condition.operator == "in"], ())
        row = next(filter(None, (values.database.find(entry.domain, own, entry.value) for own in looser)), None)
        rows.setdefault(entry.domain, []).extend([row] if row else [])
    acts: list[Act] = []
    for owner, named in rows.items():
        acts += [Listing(domain=owner, count=len(named), rows=named)] if named[1:] else []
        acts += [Offer(domain=owner, row=row) for row in named[:1]]
    return acts
