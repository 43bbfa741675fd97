"""What comes after a booking: how it stands, changing it and cancelling it. All go by the record alone."""

from collections.abc import Sequence

from uniconv_hf.agent import moves as m
from uniconv_hf.agent.acts import Act, Confirm, Notice, ProposeCancel, Reason, Standing, Which
from uniconv_hf.agent.booked import Booked
from uniconv_hf.agent.picking import every, has, last
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.decide.effects import CancelEffect, Deciding, Result, Terms
from uniconv_hf.decide.situation import Situation

MAX_TOLD = 5
"""The most bookings that one reply speaks of."""


def meant(move: m.OfBookings, bookings: Sequence[Booked]) -> list[Booked]:
    return [booked for booked in bookings if move.bookings is None or booked.key in move.bookings][-MAX_TOLD:]


def confirmation(booked: Booked, is_new: bool = False, has_earlier: bool = False) -> Confirm:
    fields = booked.model_dump(include={"domain", "row", "details", "values", "note", "date", "contact"})
    return Confirm(**fields, hold=booked.hold, is_new=is_new, has_earlier=has_earlier)


def recalled(booked: Booked) -> Act:
    return confirmation(booked) if booked.status == "booked" else Standing(domain=booked.domain, booking=booked)


def begin_change(situation: Situation, record: ConversationRecord, can_cancel: bool) -> None:
    """A change starts from the booking's own details, whatever was searched for since. It comes before the search."""
    domain, moves, change = situation.domain, situation.moves, last(m.Change, situation.moves)
    just_booked = [act for act in every(Confirm, record.acts) if act.domain == domain]
    if change is None and just_booked and has(m.Book, moves) and any(move.is_other for move in every(m.Select, moves)):
        change = m.Change(tuple(booked.key for booked in record.standing if booked.domain == domain)[-1:])
        moves.append(change)  # "Actually, book the other one."
    key, is_bare = (
        situation.spec.key,
        not has(m.Book | m.Ask | m.Compare | m.Suppose | m.List | m.Status | m.Cancel, moves),
    )
    named = [
        move
        for move in every(m.Constrain, moves)
        if move.condition.column == key and move.condition.operator == "in" and move.span
    ]
    if change is None and named and is_bare and can_cancel and any(act.is_new for act in just_booked):
        change = m.Change(tuple(booked.key for booked in record.standing if booked.domain == domain)[-1:])
        moves.append(change)  # "Make that the Grand."
    stale = [
        b for b in record.standing if any(b.contact.get(c.field, c.value) != c.value for c in every(m.Contact, moves))
    ]
    is_retimed = (
        not key
        and just_booked
        and is_bare
        and {situation.spec.slots[c.condition.column].kind for c in every(m.Constrain, moves) if c.span} == {"time"}
    )
    if change is None and is_bare and (is_retimed or stale) and not record.is_booking(domain):
        change = m.Change(tuple(b.key for b in stale or [b for b in record.standing if b.domain == domain][-1:]))
        moves.append(change)  # "My number is really…", or "at 10:30" of a taxi
    is_going_on = record.is_booking(domain) and change and change.bookings is None
    if change is None or is_going_on or not record.standing:
        return  # It changes the details of a booking that is not made yet.
    targets = meant(change, record.standing)
    if len(targets) == 1 and can_cancel and targets[0].domain == domain:
        if record.changing.get(domain) != targets[0].key:
            restore(targets[0], record, with_row=not has(m.Select, moves))
        if named:  # The wishes that led to the first row are none of the second.
            slots = situation.spec.slots
            record.state[domain] = {
                slot: v for slot, v in record.state.get(domain, {}).items() if not slots[slot].filters
            }
        record.changing[domain] = targets[0].key
        return
    if not targets:
        situation.acts.append(Notice(reason="no_such_booking"))
    elif can_cancel:
        situation.acts.append(Which(bookings=targets, purpose="change"))
    else:
        situation.acts += [Notice(domain=domain, reason="no_change"), *map(recalled, targets)]
    moves[:] = [move for move in moves if isinstance(move, m.Contact | m.HandOff)]


def restore(booked: Booked, record: ConversationRecord, with_row: bool = True) -> None:
    domain = booked.domain
    if with_row and booked.state:
        record.state[domain] = dict(booked.state)
        for memory in (record.conditions, record.sorts, record.passed_over):
            memory.pop(domain, None)
    elif booked.details:
        record.state[domain] = record.state.get(domain, {}) | booked.details
    record.contact = booked.contact | record.contact
    if booked.row:
        record.offers[domain] = dict(booked.row)
    if booked.date:
        record.dates[domain] = booked.date


def note_replaced(situation: Situation, record: ConversationRecord) -> None:
    """New details for a row that is booked are a change too, unless they come with a request of their own."""
    domain, moves, was_booking = situation.domain, situation.moves, situation.was_booking
    same_row = [b for b in record.standing if b.domain == domain and b.row and b.row == situation.row]
    has_details = situation.is_redated or not situation.details.keys().isdisjoint(situation.changed)
    is_further = has(m.Book | m.Free | m.Suppose, moves) or any(move.is_other for move in every(m.Select, moves))
    if len(same_row) == 1 and has_details and not (was_booking or is_further or situation.booking):
        record.changing.setdefault(domain, same_row[0].key)
    replaced = record.booking(record.changing.get(domain, ""))
    is_withdrawn = has(m.Cancel, moves) or (was_booking and not situation.wants_booking) or situation.is_closing
    if replaced and replaced.stands and not is_withdrawn:
        situation.replaces, situation.wants_booking = replaced, True
        record.wants_booking = [*(other for other in record.wants_booking if other != domain), domain]
    elif replaced:
        give_up_change(situation, record, replaced)


def give_up_change(situation: Situation, record: ConversationRecord, booked: Booked) -> None:
    record.stop_booking(situation.domain)
    restore(booked, record)
    situation.values, situation.changed = record.state.get(situation.domain, {}), []
    situation.row, situation.booking, situation.date, situation.is_offered = booked.row, booked, booked.date, True
    situation.replaces, situation.wants_booking, situation.is_redated = None, False, False
    situation.acts = [act for act in situation.acts if act.kind not in ("Offer", "NoMatch", "Listing", "Differs")]
    if not (has(m.Cancel, situation.moves) or situation.is_closing):
        situation.acts.append(Notice(reason="kept"))


def settle_cancellation(
    situation: Situation, record: ConversationRecord, terms: Terms, is_focus: bool
) -> Deciding[bool]:
    """Whether the message was about one. A cancellation is always stated first, and needs a plain yes."""
    moves, proposal, cancel = situation.moves, last(ProposeCancel, record.acts), last(m.Cancel, situation.moves)
    agreement = last(m.Affirm, moves) if is_focus else None
    if proposal and agreement and terms.can_cancel and not has(m.Deny, moves):
        targets = [booked for booked in record.standing if booked.key in {one.key for one in proposal.bookings}]
        is_same = cancel is None or cancel.bookings is None or set(cancel.bookings) >= {b.key for b in targets}
        if (
            is_same
            and agreement.is_plain
            and not (situation.has_loose_end or situation.changed or has(m.Change, moves))
        ):
            for booked in targets:
                situation.acts.append((yield from withdraw(booked, record)))
            return True
        cancel = cancel if cancel and not is_same else m.Cancel(tuple(booked.key for booked in targets), means_all=True)
    elif proposal and is_focus and has(m.Deny, moves) and not has(m.Cancel | m.Change, moves):
        situation.acts.append(Notice(reason="kept"))
        return True
    if cancel is None or has(m.Change, moves):
        return False
    targets, doubtful = meant(cancel, record.standing), meant(cancel, [b for b in record.bookings if not b.stands])
    is_tried = any(booked.status == "unknown" for booked in doubtful)
    if situation.was_booking and cancel.bookings is None and not (situation.was_changing or is_tried):
        situation.acts.append(Notice(domain=situation.domain, reason="declined"))
    elif not targets:
        if is_tried:
            situation.acts.append(Notice(reason="needs_reference"))
        reason: Reason = "no_such_booking" if record.bookings or cancel.bookings is not None else "not_booked"
        situation.acts += map(recalled, doubtful) if doubtful else [Notice(domain=situation.domain, reason=reason)]
    elif not terms.can_cancel:
        situation.acts.append(Notice(domain=situation.domain, reason="no_cancel"))
    elif len(targets) > 1 and not cancel.means_all:
        situation.acts.append(Which(bookings=targets, purpose="cancel"))
    else:
        situation.acts.append(ProposeCancel(bookings=targets))
    return True


def withdraw(
    booked: Booked, record: ConversationRecord, is_replaced: bool = False, is_gone: bool = False
) -> Deciding[Standing]:
    """Has a booking cancelled, and gives the act that tells how it stands afterwards.

    One that `is_gone` went when its successor was booked, and the callback is still told.
    """
    attempt = booked.model_copy(update={"status": "cancel_unknown"})
    result = yield CancelEffect(attempt, is_replaced)
    result = Result("done") if is_gone else result
    cancelled = booked.model_copy(update={"status": "cancelled"})
    after = {"done": cancelled, "refused": booked, "unknown": attempt}[result.status]
    record.note_booking(after)
    state = record.state.get(booked.domain, {})
    if after.status == "cancelled" and not is_replaced and booked.details.items() <= state.items():
        record.state[booked.domain] = {slot: value for slot, value in state.items() if slot not in booked.details}
        record.state = {domain: slots for domain, slots in record.state.items() if slots}
        record.dates.pop(booked.domain, None)
    return Standing(domain=booked.domain, booking=after, is_new=True, reason=result.text)


def tell_status(situation: Situation, record: ConversationRecord) -> bool:
    """Whether there was a booking to tell of. One that was replaced or cancelled is told only if none stands."""
    status = last(m.Status, situation.moves)
    found = meant(status, [b for b in record.bookings if b.status != "cancelled"]) if status else []
    found = found or (meant(status, record.bookings)[-1:] if status else [])
    if situation.booking and situation.booking.key in {booked.key for booked in found}:
        found = [b.model_copy(update={"details": situation.details}) if b is situation.booking else b for b in found]
    is_none_left = found and status and status.bookings is None and found[-1].status == "cancelled"
    situation.acts += [*[Notice(reason="none_booked")] * bool(is_none_left), *map(recalled, found)]
    return bool(found)
