"""The callbacks of one turn. Each is noted as unknown before it runs, so that a crash loses no booking."""

import datetime
import hashlib
import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from uniconv_hf.agent.booked import Booked
from uniconv_hf.agent.booking import (
    Book,
    Booking,
    BookingRequest,
    Cancel,
    CancelRequest,
    Confirmation,
    Handoff,
    HandoffRequest,
)
from uniconv_hf.agent.calls import Outcome, call
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.schema import REFERENCE, Domain

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Clerk:
    book: Book
    cancel: Cancel | None = None
    handoff: Handoff | None = None
    confirm: Confirmation = "doubtful"
    contact: Sequence[str] = ()
    today: datetime.date | None = None
    metadata: Any = None
    turns: list[tuple[str, str]] = field(default_factory=list)
    """For a hand-off."""
    note: Callable[[Booked], None] = lambda _: None
    """Stores what is about to be tried. If it raises, nothing is tried."""

    def place(
        self, attempt: Booked, slots: dict[str, str], spec: Domain, replaces: Booked | None, record: ConversationRecord
    ) -> Booked | str:
        """The booking, which may be unknown, or what the user may be told of why there is none."""
        self.note(attempt)
        row, old = attempt.row and dict(attempt.row), replaces.values.get(REFERENCE) if replaces else None
        request = BookingRequest(
            record.id,
            attempt.key,
            attempt.domain,
            row,
            slots,
            attempt.date,
            dict(attempt.contact),
            self.metadata,
            old,
            spec.name_of(row) if row else "",
        )
        outcome = call(self.book, request)
        result = outcome.result
        if outcome.status == "refused" or (outcome.status == "done" and result is None):
            return result or ""
        if not (isinstance(result, Booking) and result.reference):
            if outcome.status == "done":
                logger.error(
                    "The booking callback returned a %s; return a Booking with a reference.", type(result).__name__
                )
            return attempt
        given = result.fields if isinstance(result.fields, Mapping) else {}
        values = {slot: _text(value) for slot, value in given.items() if slot in spec.slots and value}
        values[REFERENCE] = _text(result.reference)
        return attempt.model_copy(update={"values": values, "note": _text(result.note or ""), "status": "booked"})

    def withdraw(self, booked: Booked, record: ConversationRecord, is_noted: bool = False) -> tuple[Booked, str]:
        """The booking as it stands afterwards, and the reason for a refusal."""
        assert self.cancel is not None
        unknown = booked.model_copy(update={"status": "cancel_unknown"})
        if not is_noted:
            self.note(unknown)
        key = hashlib.sha256(f"cancel {booked.key}".encode()).hexdigest()[:32]
        outcome = call(self.cancel, CancelRequest(booked.values.get(REFERENCE, ""), record.id, key, self.metadata))
        if outcome.status == "refused":
            return booked, outcome.result
        return booked.model_copy(update={"status": "cancelled"}) if outcome.status == "done" else unknown, ""

    def hand_off(self, record: ConversationRecord) -> Outcome:
        assert self.handoff is not None
        outcome = call(self.handoff, HandoffRequest(record.id, list(self.turns), self.metadata))
        return Outcome(outcome.status, _text(outcome.result) if isinstance(outcome.result, str) else "")


def _text(value: object) -> str:
    """Without lone surrogates, which JSON cannot hold."""
    return str(value).encode(errors="replace").decode()
