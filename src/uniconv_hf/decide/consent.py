"""When a booking may be made, and what comes of its result."""

from datetime import date

from uniconv_hf.agent.acts import (
    AskContact,
    Confirm,
    Differs,
    Failure,
    Invite,
    Notice,
    NotKnown,
    Offer,
    Openings,
    Prompt,
    Propose,
    Request,
    Standing,
    has_notice,
)
from uniconv_hf.agent.booked import Booked
from uniconv_hf.agent.moves import (
    Affirm,
    Cancel,
    Change,
    Constrain,
    Contact,
    Deny,
    Drop,
    Free,
    Select,
    Status,
    Suppose,
    Unclear,
    Undo,
    When,
)
from uniconv_hf.agent.moves import Book as BookMove
from uniconv_hf.agent.picking import every, has, last
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.decide.amending import confirmation, give_up_change, recalled, tell_status, withdraw
from uniconv_hf.decide.effects import BookEffect, Deciding, Terms
from uniconv_hf.decide.scheduling import settle_time
from uniconv_hf.decide.situation import Situation
from uniconv_hf.language.dates import cell_date
from uniconv_hf.schema import REFERENCE

_DATE = "the date"
"""Among a record's doubts. It can be no slot's name."""


def note_wish(situation: Situation, record: ConversationRecord) -> None:
    """A wish to book is remembered until it is met or withdrawn, and so is a doubt about its details."""
    domain, moves = situation.domain, situation.moves
    wants = (domain in record.wants_booking and not situation.is_closing) or _agreement(situation, record) is not None
    for move in moves:
        if isinstance(move, BookMove):
            wants = True
        elif (
            isinstance(move, Cancel)
            or (isinstance(move, Deny) and move.of_booking)
            or move == Drop(domain=domain, span=move.span)
        ) or (
            isinstance(move, Deny)
            and _question(situation, record)
            and not (situation.changed or has(When | Contact, moves))
        ):
            wants = False
    situation.wants_booking = wants and situation.spec.booking is not None and not situation.is_unavailable
    others = [other for other in record.wants_booking if other != domain]
    record.wants_booking = others + [domain] * situation.wants_booking
    doubts = set(record.in_doubt.pop(domain, ()))
    for move in moves:
        if isinstance(move, Constrain):
            (doubts.discard if move.is_sure else doubts.add)(move.condition.column)
        elif isinstance(move, When):
            (doubts.discard if move.is_sure else doubts.add)(_DATE)
        elif isinstance(move, Suppose) or (isinstance(move, BookMove) and move.is_hedged):
            doubts.add(REFERENCE)
        elif isinstance(move, BookMove) and move.is_plain and not move.is_answer:
            doubts.discard(REFERENCE)
    if any(move.of_booking for move in every(Deny, moves)) and not situation.wants_booking:
        doubts.update(situation.details)  # They were taken back, so a later yes must see them first.
    if agreement := _agreement(situation, record):
        (doubts.discard if agreement.is_plain else doubts.add)(REFERENCE)
    if doubts := doubts & {REFERENCE, _DATE, situation.spec.key, *situation.details}:
        record.in_doubt[domain] = sorted(doubts)


def _question(
    situation: Situation, record: ConversationRecord
) -> Propose | Invite | Request | AskContact | Standing | Openings | None:
    """The last reply's question about a booking in this domain."""
    for act in record.acts or ():
        is_of_booking = (
            isinstance(act, Propose | AskContact | Openings)
            or (isinstance(act, Standing) and act.booking.status == "unknown")
            or (isinstance(act, Invite) and not act.columns)
            or (isinstance(act, Request) and act.for_booking)
        )
        if is_of_booking and act.domain == situation.domain:
            assert isinstance(act, Propose | Invite | Request | AskContact | Standing | Openings)
            return act
    return None


def _agreement(situation: Situation, record: ConversationRecord) -> Affirm | None:
    return (
        last(Affirm, situation.moves) if isinstance(_question(situation, record), Propose | Invite | Standing) else None
    )


def has_consent(situation: Situation, record: ConversationRecord, terms: Terms) -> bool:
    """Either a plain yes to exactly this booking, or a plain request that leaves nothing in doubt."""
    moves, question = situation.moves, _question(situation, record)
    asked: list[BookMove | Affirm] = [*every(BookMove, moves), *filter(None, [_agreement(situation, record)])]
    if not situation.wants_booking or not asked or not all(move.is_plain for move in asked):
        return False
    if situation.has_loose_end or has(Undo, moves) or any(move.is_other for move in every(Select, moves)):
        return False
    if has_notice(situation.acts, "no_such_row"):
        return False
    if any(set(act.columns) & set(situation.changed) for act in situation.acts if isinstance(act, Differs | NotKnown)):
        return False  # The row lacks what this very message asked for, or is not known to have it.
    if isinstance(question, Propose) and _is_as_stated(question, situation, record, terms):
        return not has(Deny, moves) or has(BookMove, moves)
    if isinstance(question, Propose) and not has(BookMove, moves):
        return False  # "Yes, but at eight" agrees to something that has not been stated.
    attempt = record.same_booking(situation.domain, situation.row, situation.details, situation.date)
    if attempt and not attempt.stands and attempt.contact == _contact(record, terms):
        return True  # It was agreed to before, and its result is not known.
    is_known = situation.spec.key is None or situation.is_offered or situation.is_picked
    is_first = not any(booked.domain == situation.domain for booked in record.bookings)
    is_shown = all(
        any(value in booked.contact.values() for booked in record.bookings)
        for value in _contact(record, terms).values()
    )
    return (
        terms.confirm == "doubtful" and is_known and is_first and is_shown and situation.domain not in record.in_doubt
    )


def _is_as_stated(proposal: Propose, situation: Situation, record: ConversationRecord, terms: Terms) -> bool:
    """A proposal that was stored before there were dates has none."""
    is_same_day = proposal.date == situation.date or (proposal.date is None and not situation.is_redated)
    keys = [booked and booked.key for booked in (proposal.replaces, situation.replaces)]
    if proposal.hold and proposal.hold != situation.hold:
        return False
    stated = proposal.row, proposal.details, proposal.contact, keys[0]
    return is_same_day and stated == (situation.row, situation.details, _contact(record, terms), keys[1])


def _contact(record: ConversationRecord, terms: Terms) -> dict[str, str]:
    return {field: record.contact[field] for field in terms.contact if field in record.contact}


def settle_booking(situation: Situation, record: ConversationRecord, terms: Terms) -> Deciding[None]:
    """Books, proposes, or asks for what is missing."""
    domain, spec, moves = situation.domain, situation.spec, situation.moves
    is_asked = bool(has(BookMove, moves) or _agreement(situation, record))
    if situation.replaces and not terms.can_cancel:
        give_up_change(situation, record, situation.replaces)
        situation.acts.insert(0, Notice(domain=domain, reason="no_change"))
        return
    is_recontacted = situation.replaces and situation.replaces.contact != _contact(record, terms)
    is_made = situation.booking and not (is_recontacted or has(Free, moves))
    if not is_made and (yield from settle_time(situation, record, terms, _is_worth_proposing(situation))):
        return
    is_answered = has_notice(situation.acts, "is_free", "may_be_free", "no_availability")
    if spec.booking is None or situation.finds_nothing:
        if spec.booking is None and has(BookMove, moves) and not (situation.changed and not situation.is_untrained):
            situation.acts.append(Notice(domain=domain, reason="no_booking"))
        _tell_status(situation, record)
        return
    if situation.booking and not is_recontacted:
        _recall(situation, record, is_asked)
        return
    if not is_asked and not situation.wants_booking and tell_status(situation, record):
        return
    unmet = spec.unmet(spec.needs, situation.values) if situation.row is None else []
    unmet += situation.undecided + spec.unmet(spec.booking, situation.wishes)
    is_ready = not unmet and (situation.row is not None or spec.key is None)
    is_ready &= situation.prospects is None or situation.hold is not None
    is_unread = any(move.column or move.fault for move in every(Unclear, moves))
    lacking = [field for field in terms.contact if field not in record.contact]
    if is_ready and not lacking and has_consent(situation, record, terms):
        yield from _book(situation, record, terms)
    elif is_ready and not is_unread and (is_answered or _is_worth_proposing(situation)):
        _propose(situation, record, terms, lacking)
    elif unmet and (situation.wants_booking or (spec.key is None and (situation.changed or situation.is_redated))):
        situation.missing = unmet
        _tell_status(situation, record)
    elif has(Suppose | Free, moves) and not (situation.requested or is_answered):
        situation.acts.append(Notice(domain=domain, reason="no_availability"))
    elif has(Status, moves):
        _tell_status(situation, record)
    elif has(Change, moves) and not (situation.changed or record.standing):
        situation.acts.append(Notice(domain=domain, reason="not_booked"))
    elif (
        situation.is_idle
        and not situation.is_closing
        and any(m.of_booking or _question(situation, record) for m in every(Deny, moves))
    ):
        is_tried = any(b.domain == domain and b.status == "unknown" for b in record.bookings)
        situation.acts.append(Notice(domain=domain, reason="may_stand" if is_tried else "declined"))


def _recall(situation: Situation, record: ConversationRecord, is_asked: bool) -> None:
    """The booking in hand is made already."""
    assert situation.booking is not None
    booked = situation.booking.model_copy(update={"details": situation.details})
    if situation.replaces and situation.replaces.key == booked.key and has(Change, situation.moves):
        is_unread = any(move.column for move in every(Unclear, situation.moves))
        situation.acts += [] if is_unread else [recalled(booked), Prompt(domain=situation.domain, how="change")]
        return
    if not tell_status(situation, record) and is_asked:
        situation.acts.append(recalled(booked))
    elif has(Status, situation.moves) and not has(Confirm | Standing, situation.acts):
        situation.acts.append(Notice(domain=situation.domain, reason="no_such_booking"))
    record.stop_booking(situation.domain)
    situation.wants_booking = False


def _tell_status(situation: Situation, record: ConversationRecord) -> None:
    if has(Status, situation.moves) and not has(BookMove, situation.moves) and not tell_status(situation, record):
        can_be_booked = situation.spec.booking is not None
        situation.acts.append(
            Notice(domain=situation.domain, reason="not_booked" if can_be_booked else "no_such_booking")
        )


def _is_worth_proposing(situation: Situation) -> bool:
    if situation.is_closing or (
        any(move.of_booking for move in every(Deny, situation.moves)) and not situation.wants_booking
    ):
        return False
    is_new = (
        situation.is_redated
        or has(Contact, situation.moves)
        or not situation.details.keys().isdisjoint(situation.changed)
    )
    is_put_off = situation.moves and all(isinstance(move, Deny | Undo | Drop) for move in situation.moves)
    is_pursued = situation.wants_booking and not is_put_off
    return is_pursued or is_new or bool(has(Status, situation.moves) or has(Suppose, situation.moves))


def _has_earlier(situation: Situation, record: ConversationRecord) -> bool:
    """Whether another booking of the domain would stand, or may, beside the one in hand."""
    own = (situation.replaces, record.same_booking(situation.domain, situation.row, situation.details, situation.date))
    return any(b.domain == situation.domain and b.status != "cancelled" and b not in own for b in record.bookings)


def _propose(situation: Situation, record: ConversationRecord, terms: Terms, lacking: list[str]) -> None:
    domain, moves = situation.domain, situation.moves
    if situation.row and not situation.is_offered and not has(Offer, situation.acts):
        situation.acts.append(Offer(domain=domain, row=situation.row))
    if has(Suppose | Free, moves) and not (situation.requested or situation.hold):
        situation.acts.append(Notice(domain=domain, reason="no_availability"))
    else:
        _tell_status(situation, record)
    if lacking and situation.wants_booking:
        situation.acts.append(AskContact(domain=domain, field=lacking[0]))
        return
    situation.acts.append(
        Propose(
            domain=domain,
            row=situation.row,
            details=situation.details,
            has_earlier=_has_earlier(situation, record),
            date=situation.date,
            contact=_contact(record, terms),
            replaces=situation.replaces,
            hold=situation.hold,
        )
    )


def _book(situation: Situation, record: ConversationRecord, terms: Terms) -> Deciding[None]:
    domain, has_earlier, replaces = situation.domain, _has_earlier(situation, record), situation.replaces
    attempt = Booked(
        key=_key(situation, record, terms),
        domain=domain,
        row=situation.row,
        values={},
        details=situation.details,
        date=situation.date or _rows_date(situation),
        contact=_contact(record, terms),
        state=dict(situation.values),
        hold=situation.hold,
        status="unknown",
    )
    name = situation.spec.name_of(situation.row) if situation.row else ""
    result = yield BookEffect(attempt, _slots(situation), name, replaces.values.get(REFERENCE) if replaces else None)
    record.in_doubt.pop(domain, None)
    situation.acts = [act for act in situation.acts if not isinstance(act, Offer)]
    if result.status == "refused":
        record.bookings = [booked for booked in record.bookings if booked.key != attempt.key]
        # Somebody may have taken the slot since it was looked at, in which case there are others to offer.
        if not (situation.hold and (yield from _is_lost(situation, record, terms))):
            situation.acts.append(Failure(domain=domain, reason=result.text))
        situation.acts += [Notice(reason="kept")] * bool(replaces)
    elif result.status == "unknown":
        record.note_booking(attempt)
        situation.acts.append(Standing(domain=domain, booking=attempt, is_new=True))
    else:
        values = {slot: v for slot, v in result.values.items() if slot == REFERENCE or slot in situation.spec.slots}
        made = attempt.model_copy(update={"values": values, "note": result.text, "status": "booked"})
        situation.booking, stands = made, any(b.domain == domain and b != replaces for b in record.standing)
        situation.acts.append(confirmation(made, is_new=True, has_earlier=has_earlier and stands))
        record.add_booking(made)
        if replaces and replaces.values.get(REFERENCE) == made.values[REFERENCE]:  # The callback changed it in place.
            record.bookings.remove(replaces)
        elif replaces:
            situation.acts.append((yield from withdraw(replaces, record, True, result.has_replaced)))


def _is_lost(situation: Situation, record: ConversationRecord, terms: Terms) -> Deciding[bool]:
    """Looks again, and offers what is free now if the slot no longer is."""
    tried = situation.row, situation.hold
    if (yield from settle_time(situation, record, terms, is_pursued=True)):
        return True
    if (situation.row, situation.hold) == tried:
        return False
    situation.acts.append(Notice(domain=situation.domain, reason="just_taken"))
    _propose(situation, record, terms, [])
    return True


def _slots(situation: Situation) -> dict[str, str]:
    """Without the earlier wishes that a row which was asked for by name does not meet."""
    spec, met = situation.spec, {situation.spec.key, *(condition.column for condition in situation.conditions)}
    unmet = {column for column in situation.row or () if column in spec.slots and spec.slots[column].filters} - met
    return {slot: value for slot, value in situation.wishes.items() if slot not in unmet}


def _rows_date(situation: Situation) -> date | None:
    """Of a row that is itself on one day, as a concert is, where a booking has no day of its own."""
    row, slots = situation.row or {}, situation.spec.slots
    days = [cell_date(row[name]) for name in row if name in slots and slots[name].kind == "date"]
    is_timed = any(slot.kind == "time" and slot.filters for slot in slots.values())
    return date.fromisoformat(days[0][:10]) if len(days) == 1 and days[0] and is_timed else None


def _key(situation: Situation, record: ConversationRecord, terms: Terms) -> str:
    """A first booking within the week has the key of its row and details alone, as in every release."""
    domain, row, details, day = situation.domain, situation.row, situation.details, situation.date
    attempt = record.same_booking(domain, row, details, day)
    if attempt and attempt.status == "unknown":
        return attempt.key
    key, is_far = record.booking_key(domain, row, details), day and terms.today and (day - terms.today).days > 6
    if is_far or record.booking(key):
        return record.booking_key(domain, row, details, str(day), record.bookings[-1].key if record.bookings else None)
    return key
