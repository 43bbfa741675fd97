"""Reads a reply that someone else gave back into acts. It is the one place where a reply's words are read."""

import re

from uniconv_hf.agent import english
from uniconv_hf.agent.acts import Act, Confirm, Failure, Inform, Listing, NoMatch, Offer
from uniconv_hf.agent.questions import question_act
from uniconv_hf.agent.understand.values import Values
from uniconv_hf.data.delexicalise import values_by_pattern
from uniconv_hf.dialogue import Row
from uniconv_hf.query import Query
from uniconv_hf.schema import REFERENCE


def acts_of_reply(reply: str, domain: str, query: Query | None, known: dict[str, str], values: Values) -> list[Act]:
    """`known` is the domain's part of the state. A confirmation comes without its row and details."""
    acts = _rows_named(reply, domain, query, values)
    spec, text = values.schema.domains[domain], reply.lower()
    if spec.booking is not None:
        supplied = [REFERENCE] if spec.key else [name for name, slot in spec.slots.items() if not slot.tracked]
        given = {v.slot: v.text for v in values_by_pattern(reply, values.schema, domain) if v.slot in supplied}
        if reference := english.GIVES_REFERENCE.search(reply):
            given.setdefault(REFERENCE, reference[1])
        if given or (english.HAS_BOOKED.search(reply) and not english.NEGATION.search(reply)):
            acts.append(Confirm(domain=domain, row=None, details={}, values=given))
        elif english.HAS_FAILED.search(text):
            acts.append(Failure(domain=domain))
    if not acts and english.APOLOGY.search(text):
        acts.append(NoMatch(domain=domain))
    questions = [part for part in re.split(r"(?<=[.?!]) ", text) if english.QUESTION.search(part)]
    asked = [act for question in questions if (act := question_act(question, domain, spec, known))]
    return [*acts, *asked[-1:]] or [Inform(domain=domain, columns=[])]


def _rows_named(reply: str, domain: str, query: Query | None, values: Values) -> list[Act]:
    """Of several rows, the first is the offer."""
    rows: dict[str, list[Row]] = {}
    for entry in values.names(reply):
        conditions = query.conditions if query and entry.domain == domain else ()
        row = values.database.find(entry.domain, conditions, entry.value) or values.database.find(
            entry.domain, {}, entry.value
        )
        rows.setdefault(entry.domain, []).extend([row] if row else [])
    acts: list[Act] = []
    for owner, named in rows.items():
        acts += [Listing(domain=owner, count=len(named), rows=named)] if named[1:] else []
        acts += [Offer(domain=owner, row=row) for row in named[:1]]
    return acts
