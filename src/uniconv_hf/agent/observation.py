"""Reads the offers and the booking out of a reply that someone else gave."""

from uniconv_hf.agent import english
from uniconv_hf.agent.consent import note_consent
from uniconv_hf.agent.hearing import named_rows
from uniconv_hf.agent.record import Booked, ConversationRecord
from uniconv_hf.agent.situation import Situation
from uniconv_hf.data.delexicalise import values_by_pattern
from uniconv_hf.database import Database
from uniconv_hf.schema import REFERENCE


def follow_reply(situation: Situation, record: ConversationRecord, reply: str, database: Database) -> None:
    domain, spec = situation.domain, situation.spec
    note_consent(situation, record)
    for named in reversed(list(named_rows(reply, database))):  # Of several, the first is the offer.
        constraints = situation.constraints if named.domain == domain else {}
        row = database.find(named.domain, constraints, named.name) or database.find(named.domain, {}, named.name)
        record.offers[named.domain] = row or {}
    if spec.booking is None:
        return
    supplied = [REFERENCE] if spec.key else [name for name, slot in spec.slots.items() if not slot.tracked]
    values = {v.slot: v.text for v in values_by_pattern(reply, database.schema, domain) if v.slot in supplied}
    if given := english.GIVES_REFERENCE.search(reply):
        values.setdefault(REFERENCE, given[1])
    is_repeated = any(values.items() <= booked.values.items() for booked in record.bookings if values)
    if not is_repeated and (values or (english.HAS_BOOKED.search(reply) and not english.NEGATION.search(reply))):
        offered = record.offers.get(domain)
        fits = offered and database.find(domain, situation.constraints, offered[str(spec.key)])
        row = offered if fits else situation.row
        key = record.booking_key(domain, row, situation.details)
        if booked := record.booking(key):
            booked.values = values | booked.values
        else:
            record.add_booking(Booked(key=key, domain=domain, row=row, values=values))
