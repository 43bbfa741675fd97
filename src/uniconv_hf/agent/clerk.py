"""Runs a turn's effects through the builder's callbacks.

An attempt is noted as unknown before its callback runs, so that a crash loses no booking.
"""

import hashlib
import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from uniconv_hf.agent.booked import Booked
from uniconv_hf.agent.booking import Book, Booking, BookingRequest, Cancel, CancelRequest, Handoff, HandoffRequest
from uniconv_hf.agent.calls import call
from uniconv_hf.decide.effects import BookEffect, CancelEffect, Effect, Result
from uniconv_hf.schema import REFERENCE

logger = logging.getLogger(__name__)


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

    def run(self, effect: Effect) -> Result:
        if isinstance(effect, BookEffect):
            return self._book(effect)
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
        outcome = call(self.book, request)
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
        return Result("done", _text(booking.note or ""), values | {REFERENCE: _text(booking.reference)})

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


def _text(value: object) -> str:
    """Without lone surrogates, which JSON cannot hold."""
    return str(value).encode(errors="replace").decode()
