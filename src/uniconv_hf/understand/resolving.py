"""Ties a change, a cancellation or a question about bookings to those that it is about."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date

from uniconv_hf.agent import moves as m
from uniconv_hf.agent.acts import ProposeCancel, Which
from uniconv_hf.agent.booked import Booked
from uniconv_hf.agent.picking import every, has, last
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.reading import Intent
from uniconv_hf.schema import Schema
from uniconv_hf.understand.parse import Parse
from uniconv_hf.understand.referents import counted_off, is_negated, means_all, referents

_WISHES = m.Constrain | m.When | m.Select | m.Drop | m.Search | m.Sort | m.List
_OF_COLUMNS = m.Ask | m.Compare | m.Summarise
_STEP = re.compile(
    r"(?i)\b(?:more(?! than)|extra|additional|another \w+ (?:night|people)|(?P<down>fewer|less)(?! than))\b"
)
_QUESTIONS = {Intent.ASK, Intent.STATUS}
_NEW_BUSINESS = {*_QUESTIONS, Intent.NO, Intent.DECLINE, Intent.BYE, Intent.HUMAN}


def _in_all(
    move: m.Move, message: str, record: ConversationRecord, schema: Schema, booked: Booked | None = None
) -> m.Move:
    """ "Two more nights" counts on from the nights in hand, and is shown before it is booked."""
    if not isinstance(move, m.Constrain) or not move.span or not move.condition.values:
        return move
    column, words = move.condition.column, message[max(move.span[0] - 12, 0) : move.span[1] + 8]
    held = (booked.details if booked else record.state.get(move.domain, {})).get(column, "")
    slot, step = schema.slot(move.domain, column), _STEP.search(words)
    if not (step and held.isdecimal() and slot.kind == "count" and slot.filter == "none"):
        return move
    total = int(held) + int(move.condition.values[0]) * (-1 if step["down"] else 1)
    return replace(move, condition=replace(move.condition, values=(str(total),)), is_sure=False)


@dataclass(frozen=True)
class Resolver:
    schema: Schema
    offered: Sequence[str]
    today: date | None
    domain_of: Callable[[str], str | None]
    read_again: Callable[[str, ConversationRecord, str], Parse]
    """Reads a message as being about one domain."""

    def __call__(self, meaning: Parse, message: str, record: ConversationRecord) -> Parse:
        if meaning.reading is None:
            return meaning
        if (which := last(Which, record.acts)) and (answer := self._answer(which, meaning, message, record)):
            return answer
        moves = [_in_all(move, message, record, self.schema) for move in meaning.moves]
        if has(m.Cancel, moves) and not has(_WISHES | m.Contact, moves):
            moves = [move for move in moves if not isinstance(move, m.Change)]
        for at, move in enumerate(moves):
            if isinstance(move, m.OfBookings):
                pool = record.standing if isinstance(move, m.Change) else record.bookings
                found = self._meant(message, meaning, pool, isinstance(move, m.Change))
                keys = None if found is None else tuple(booked.key for booked in found)
                moves[at] = replace(move, bookings=keys, means_all=means_all(message))
        meaning = replace(meaning, moves=moves)
        if change := last(m.Change, moves):
            targets = [b for b in record.standing if change.bookings is None or b.key in change.bookings]
            is_going_on = record.is_booking(meaning.domain) and change.bookings is None
            return (
                self._change(targets[0], meaning, message, record) if len(targets) == 1 and not is_going_on else meaning
            )
        return self._without_wishes(meaning, record)

    def _meant(self, message: str, meaning: Parse, bookings: Sequence[Booked], is_change: bool) -> list[Booked] | None:
        assert meaning.reading is not None
        for contact in every(m.Contact, meaning.moves):  # A phone number is no reference.
            message = message.replace(contact.value, " ")
        return referents(message, meaning.reading, bookings, self.schema, self.today, self.domain_of, is_change)

    def _answer(self, which: Which, meaning: Parse, message: str, record: ConversationRecord) -> Parse | None:
        """The answer to "Which booking?" finishes the message before it."""
        assert meaning.reading is not None
        intents = meaning.reading.intents - (set() if "?" in message or message.split()[3:] else _QUESTIONS)
        if intents & _NEW_BUSINESS and not (meaning.reading.spans and Intent.ASK not in intents):
            return None
        found = self._meant(message, meaning, which.bookings, False) or counted_off(
            message, meaning.reading, which.bookings
        )
        if found and is_negated(message):  # "Not the Friday one"
            found = [booked for booked in which.bookings if booked not in found]
        if which.purpose == "cancel" and (found := found or which.bookings * means_all(message)):
            move = m.Cancel(tuple(booked.key for booked in found), means_all(message), span=(0, len(message)))
            return replace(meaning, domain=self._domain(found[0], meaning), moves=[move])
        if len(found) != 1 or found[0].domain not in self.offered:
            return None
        earlier = record.turns[-1][0]
        return self._change(found[0], meaning, earlier, record)

    def _change(self, booked: Booked, meaning: Parse, message: str, record: ConversationRecord) -> Parse:
        if booked.domain not in self.offered:
            return meaning
        if is_read_again := booked.domain != meaning.domain or has(Which, record.acts):
            meaning = self.read_again(message, record, booked.domain)
        key, reference = self.schema.domains[booked.domain].key, {value.lower() for value in booked.values.values()}
        own_name = ((booked.row or {}).get(key or "", "").lower(),)
        moves = [
            move
            for move in meaning.moves
            if not isinstance(move, m.Change | m.Cancel | m.Search) and move.domain in ("", booked.domain)
            if move.span and not (isinstance(move, m.Unclear) and move.text.lower() in reference)
            if not (
                isinstance(move, m.Constrain) and move.condition.column == key and move.condition.values == own_name
            )
        ]
        moves = [_in_all(move, message, record, self.schema, booked) for move in moves] if is_read_again else moves
        change = m.Change((booked.key,), domain=booked.domain, span=(0, len(message)))
        return replace(meaning, domain=booked.domain, moves=[*moves, change])

    def _without_wishes(self, meaning: Parse, record: ConversationRecord) -> Parse:
        """In a cancellation or a question about a booking, a day or a name only says which one is meant."""
        assert meaning.reading is not None
        move = last(m.Cancel, meaning.moves) or last(m.Status, meaning.moves)
        intents = meaning.reading.intents
        if (
            move is None
            or not intents & {Intent.CANCEL, Intent.STATUS}
            or intents & {Intent.BOOK, Intent.FIND, Intent.MUSE}
        ):
            return meaning
        kept = [other for other in meaning.moves if not isinstance(other, _WISHES | m.Unclear) and other.span]
        if has(ProposeCancel, record.acts) and isinstance(move, m.Cancel) and not has(m.Affirm | m.Deny, kept):
            kept.append(
                m.Affirm(intents <= {Intent.CANCEL, Intent.THANKS} and not meaning.reading.spans[1:], span=move.span)
            )
        targets = [booked for booked in record.bookings if move.bookings and booked.key in move.bookings]
        domain = self._domain(targets[-1], meaning) if targets else meaning.domain
        kept = [other for other in kept if other.domain in ("", domain) or not isinstance(other, _OF_COLUMNS)]
        return replace(meaning, domain=domain, moves=[replace(other, domain=domain) for other in kept])

    def _domain(self, booked: Booked, meaning: Parse) -> str:
        return booked.domain if booked.domain in self.offered else meaning.domain
