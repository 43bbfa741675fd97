"""Runs a turn's effects through the builder's callbacks.

An attempt is noted as unknown before its callback runs, so that a crash loses no booking.
"""

import hashlib
import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from uniconv_hf.agent.booked import Booked
from uniconv_hf.agent.booking import (
    Book,
    Booking,
    BookingRequest,
    Cancel,
    CancelRequest,
    Handoff,
    HandoffRequest,
    IsFree,
)
from uniconv_hf.agent.calls import call
from uniconv_hf.decide.effects import BookEffect, CancelEffect, Effect, FreeEffect, LookEffect, Result
from uniconv_hf.diary.holds import Hold, Taken
from uniconv_hf.diary.lengths import likely_span
from uniconv_hf.schema import REFERENCE

logger = logging.getLogger(__name__)

Look = Callable[[datetime | None, datetime | None], Sequence[Taken]]
"""Gives the bookings that stand in a stretch of time."""


@dataclass(frozen=True)
class Clerk:
    book: Book
    cancel: Cancel | None
    handoff: Handoff | None
    conversation_id: str
    turns: Sequence[tuple[str, str]] = ()
    """They are passed on with a hand-off."""
    metadata: Any = None
    note: Callable[[Booked], None] = lambda _: None
    """Stores what is about to be tried. If it raises, nothing is tried."""
    look: Look | None = None
    free: IsFree | None = None

    def run(self, effect: Effect) -> Result:
        if isinstance(effect, BookEffect):
            return self._book(effect)
        if isinstance(effect, LookEffect):
            return self._look(effect)
        if isinstance(effect, FreeEffect):
            return self._ask_free(effect)
        return self._cancel(effect) if isinstance(effect, CancelEffect) else self._hand_off()

    def _book(self, effect: BookEffect) -> Result:
        self.note(attempt := effect.attempt)
        request = BookingRequest(
            self.conversation_id,
            attempt.key,
            attempt.domain,
            attempt.row and dict(attempt.row),
            dict(effect.slots),
            attempt.date,
            dict(attempt.contact),
            self.metadata,
            effect.replaces,
            effect.name,
        )
        span = likely_span(attempt.date, attempt.row or {}, effect.slots)
        outcome = call(self.book, _holding(request, attempt.hold or Hold(*span)))
        booking = outcome.result
        if outcome.status == "refused" or (outcome.status == "done" and booking is None):
            return Result("refused", _text(booking or ""))
        if not (isinstance(booking, Booking) and booking.reference):
            if outcome.status == "done":
                logger.error(
                    "The booking callback returned a %s; return a Booking with a reference.", type(booking).__name__
                )
            return Result("unknown")
        given = booking.fields if isinstance(booking.fields, Mapping) else {}
        values = {slot: _text(value) for slot, value in given.items() if value}
        values[REFERENCE] = _text(booking.reference)
        return Result("done", _text(booking.note or ""), values, booking.has_replaced)

    def _look(self, effect: LookEffect) -> Result:
        look = self.look
        assert look is not None
        outcome = call(lambda own: look(own.start, own.end), effect)
        return Result(outcome.status, taken=outcome.result if outcome.status == "done" else ())

    def _ask_free(self, effect: FreeEffect) -> Result:
        """Its request has no idempotency key and no contact, since nothing is booked."""
        assert self.free is not None
        day = effect.hold.start.date() if effect.hold.start else None
        fields = effect.domain, dict(effect.row), dict(effect.slots), day
        request = BookingRequest(
            self.conversation_id, "", *fields, metadata=self.metadata, replaces=effect.replaces, name=effect.name
        )
        outcome = call(self.free, _holding(request, effect.hold))
        return Result("refused" if outcome.status == "done" and not outcome.result else outcome.status)

    def _cancel(self, effect: CancelEffect) -> Result:
        assert self.cancel is not None
        if not effect.is_replaced:  # A change was noted before it booked, and a failing store must not stop it halfway.
            self.note(effect.attempt)
        reference = effect.attempt.values.get(REFERENCE, "")
        key = hashlib.sha256(f"cancel {effect.attempt.key}".encode()).hexdigest()[:32]
        outcome = call(self.cancel, CancelRequest(reference, self.conversation_id, key, self.metadata))
        return Result(outcome.status, _text(outcome.result) if outcome.status == "refused" else "")

    def _hand_off(self) -> Result:
        assert self.handoff is not None
        outcome = call(self.handoff, HandoffRequest(self.conversation_id, list(self.turns), self.metadata))
        return Result(outcome.status, _text(outcome.result) if isinstance(outcome.result, str) else "")


def nothing_taken(_start: datetime | None, _end: datetime | None) -> list[Taken]:
    """The diary of a demo or a test, which reserve nothing."""
    return []


def _holding(request: BookingRequest, hold: Hold) -> BookingRequest:
    return replace(
        request, start=hold.start, end=hold.end, resource=hold.resource, limit=hold.limit, row_id=hold.row_id
    )


def _text(value: object) -> str:
    """Without lone surrogates, which JSON cannot hold."""
    return str(value).encode(errors="replace").decode()
