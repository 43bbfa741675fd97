"""Settles from the ledger the bookings whose results a conversation never learnt, as after a crash."""

from uniconv_hf.agent.calls import call
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.diary.ledger import Ledger
from uniconv_hf.schema import REFERENCE


def settle_unknown(record: ConversationRecord, ledger: Ledger) -> None:
    """One that the ledger lacks stays unknown, as its callback may still be running. So does all if that is down."""
    for booked in [booked for booked in record.bookings if booked.status in ("unknown", "cancel_unknown")]:
        outcome = call(ledger.entry, booked.key)
        if (entry := outcome.result) is None or (booked.status == "cancel_unknown" and not entry.cancelled):
            continue
        values = booked.values | {REFERENCE: entry.reference}
        status = "cancelled" if entry.cancelled else "booked"
        record.note_booking(booked.model_copy(update={"values": values, "status": status}))
        for old in [old for old in record.standing if entry.replaces and old.values.get(REFERENCE) == entry.replaces]:
            if (found := call(ledger.entry, old.key).result) and found.cancelled:
                record.note_booking(old.model_copy(update={"status": "cancelled"}))
        if booked.status == "unknown":
            record.stop_booking(booked.domain)
