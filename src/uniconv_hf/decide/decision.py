"""The first and last steps of a decision: `consider` a message's moves, and `remember` what was said."""

import logging
from collections.abc import Container, Mapping, Sequence
from copy import copy
from dataclasses import replace
from datetime import date

from uniconv_hf.agent import moves as m
from uniconv_hf.agent.acts import (
    Act,
    Comparison,
    Confirm,
    Failure,
    Listing,
    Notice,
    Offer,
    Propose,
    Reason,
    Result,
    has_notice,
)
from uniconv_hf.agent.booked import Booked
from uniconv_hf.agent.picking import every, has, last
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.decide import matching
from uniconv_hf.decide.amending import begin_change, note_replaced
from uniconv_hf.decide.answers import answer, note_unclear
from uniconv_hf.decide.browsing import browse, note_namesakes
from uniconv_hf.decide.computing import compute
from uniconv_hf.decide.consent import note_wish
from uniconv_hf.decide.details import settle_day, within_bounds
from uniconv_hf.decide.halting import halt, halts
from uniconv_hf.decide.prospects import is_with_another, note_prospects, restate, taken_up
from uniconv_hf.decide.rows import MAX_LISTED, choose_rows
from uniconv_hf.decide.search import search
from uniconv_hf.decide.situation import Situation
from uniconv_hf.decide.telling import tell
from uniconv_hf.dialogue import State, flatten, nest, next_ages
from uniconv_hf.diary.plan import Plan
from uniconv_hf.errors import QueryTooLarge, UniConvError
from uniconv_hf.schema import REFERENCE
from uniconv_hf.tables import Database

logger = logging.getLogger(__name__)

_ASIDES = (m.Close, m.Deny, m.Affirm, m.Greet, m.HandOff)
"""They say nothing of a search."""


def consider(
    record: ConversationRecord,
    domain: str,
    moves: Sequence[m.Move],
    database: Database,
    offered: list[str],
    untrained: Container[str] = (),
    today: date | None = None,
    can_cancel: bool = False,
    plans: Mapping[str, Plan] | None = None,
) -> list[Situation]:
    """Changes the searches in `record`, and calls nothing. The domain in focus comes last."""
    previous, situations = {name: dict(slots) for name, slots in record.state.items()}, []
    record.contact |= {move.field: move.value for move in every(m.Contact, moves)}

    def halted(reason: Reason | None = None) -> list[Situation]:
        situation = Situation(domain, database.schema.domains[domain], list(moves), offered)
        situation.is_untrained = domain in untrained
        halt(situation, record, database, reason)
        record.ages = next_ages(previous, record.ages, record.state)
        return [situation]

    if halts(moves, record):
        return halted()
    before = {field: copy(value) for field, value in record}
    for name in [*dict.fromkeys(move.domain for move in moves if move.domain not in ("", domain)), domain]:
        own = [replace(move, domain=name) for move in moves if (move.domain or domain) == name]
        situation = Situation(name, database.schema.domains[name], own, offered, is_untrained=name in untrained)
        situation.has_loose_end = has(m.Unclear | m.Suppose, moves)
        if situation.is_unavailable:
            situation.is_closing = all(isinstance(move, _ASIDES) for move in own) and situation.thanks
        else:
            try:
                _consider(situation, record, database, today, can_cancel, (plans or {}).get(name))
            except UniConvError as error:
                logger.info("A query was not answered: %s", error)
                for field, value in before.items():
                    setattr(record, field, value)
                return halted("too_large" if isinstance(error, QueryTooLarge) else "cannot_run")
        if name == domain or any(move.span and not isinstance(move, _ASIDES) for move in own):
            situations.append(situation)
    if not all(
        isinstance(move, _ASIDES) or (isinstance(move, m.Unclear) and move.reason == "off_topic") for move in moves
    ):
        record.domain = domain
    record.ages = next_ages(previous, record.ages, record.state)
    return situations


def _consider(
    situation: Situation,
    record: ConversationRecord,
    database: Database,
    today: date | None,
    can_cancel: bool,
    plan: Plan | None,
) -> None:
    domain = situation.domain
    situation.was_booking, situation.was_changing = domain in record.wants_booking, domain in record.changing
    begin_change(situation, record, can_cancel)
    names = [move for move in every(m.Constrain, situation.moves) if move.condition.column == situation.spec.key]
    if has(m.Book, situation.moves) and any(
        c.condition.operator == "in" and c.condition.values[1:] and c.span for c in names
    ):
        situation.moves, situation.acts = (
            [],
            [Notice(domain=domain, reason="one_at_a_time")],
        )  # Whose details are which?
    _note_gone(situation, record, database)
    if plan:
        restate(situation, record, plan, database)
    situation.moves = within_bounds(situation, today)
    search(situation, record, database)
    if situation.spec.booking is not None:
        settle_day(situation, record, today)
    moves = situation.moves
    is_aside = all(_asks_nothing(move, any(close.is_final for close in every(m.Close, moves))) for move in moves)
    situation.is_closing = situation.thanks and is_aside and not situation.changed
    note_wish(situation, record)
    situation.is_closing &= not situation.wants_booking
    situation.says_goodbye = situation.is_closing and any(move.is_final for move in every(m.Close, moves))
    note_unclear(situation)
    is_computed = situation.query is not None and compute(situation, record, database)
    if is_computed:
        note_namesakes(situation, database)
    elif situation.query:
        (browse if situation.is_untrained else choose_rows)(situation, record, database)
    if situation.row and not database.holds(domain, [], situation.row):  # It was picked among those shown earlier.
        edited = matching.as_edited(database, domain, situation.row)
        _tell_gone(situation)
        situation.row, situation.is_offered = edited, False
    if situation.row and has_notice(situation.acts, "gone"):  # Its name alone would pass for the row that was told of.
        situation.tells_apart = [column for column in situation.spec.shown if column in situation.row]
    if plan:
        note_prospects(situation, record, plan, database, today)
    same = record.same_booking(domain, situation.row, situation.details, situation.date)
    is_same = same and same.stands and not is_with_another(situation, same.hold.person if same.hold else "")
    situation.booking = same if is_same else None
    answer(situation, record, database)
    if not is_computed:
        tell(situation, record, database)
    note_replaced(situation, record)


def _note_gone(situation: Situation, record: ConversationRecord, database: Database) -> None:
    """The table may have changed since a row was offered. "It" then means no other row, until that is shown."""
    domain, offer = situation.domain, record.offers.get(situation.domain)
    if (opening := taken_up(situation.moves, record)) and opening.row and not database.holds(domain, [], opening.row):
        situation.moves = []
        _tell_gone(situation)
    if offer and not database.holds(domain, [], offer):
        del record.offers[domain]
        is_booked = any(booked.row == offer for booked in record.standing)  # That may be what changed it.
        if not has(m.Cancel | m.Status | m.Close, situation.moves) and (
            has(m.Change, situation.moves) or not is_booked
        ):
            _tell_gone(situation)


def _tell_gone(situation: Situation) -> None:
    notice = Notice(domain=situation.domain, reason="gone")
    situation.acts = [notice, *(act for act in situation.acts if act != notice and not isinstance(act, Offer))]
    situation.row, situation.has_loose_end = None, True


def _asks_nothing(move: m.Move, is_goodbye: bool) -> bool:
    if isinstance(move, m.Select):
        return not move.is_other and move.position is None
    return isinstance(move, _ASIDES) or (is_goodbye and isinstance(move, m.Search | m.Constrain))


def remember(record: ConversationRecord, situations: Sequence[Situation], acts: Sequence[Act]) -> None:
    """`acts` are those of the reply that was really given."""
    for situation in situations:
        record.question = situation.question or record.question
        if not (situation.is_offered or situation.is_closing or situation.is_halted):
            record.offers.pop(situation.domain, None)
        naming = (*_NAME_THE_ROW, "Inform", "NotKnown") if situation.is_untrained else _NAME_THE_ROW
        if situation.row and any(act.domain == situation.domain and act.kind in naming for act in acts):
            record.offers[situation.domain] = dict(situation.row)
    for act in acts:
        shown = record.shown.get(act.domain, [])
        if (isinstance(act, Listing | Result) and act.rows) or (
            isinstance(act, Comparison) and not all(row in shown for row in act.rows)
        ):
            record.shown[act.domain] = act.rows[:MAX_LISTED]
        elif isinstance(act, Offer):
            record.offers[act.domain] = dict(act.row)
            record.shown[act.domain] = shown if act.row in shown else [*shown, act.row][-MAX_LISTED:]
        elif isinstance(act, Propose):
            record.in_doubt[act.domain] = [REFERENCE]  # The details are now shown, and only a yes is lacking.
    record.acts = list(acts)


_NAME_THE_ROW = ("Comparison", "Differs", "Propose", "Failure", "Standing", "Result", "Unavailable", "Openings")


def remember_observed(
    record: ConversationRecord, situations: Sequence[Situation], acts: Sequence[Act], database: Database
) -> None:
    """As `remember`, but a confirmation counts as a booking of the row and the details in hand."""
    offer = record.offers.get(situations[-1].domain)
    remember(record, situations, [act for act in acts if not isinstance(act, Confirm)])
    situation, confirmed = situations[-1], last(Confirm, acts)
    record.acts = list(acts)
    if has(Failure, acts):  # Whoever replied took the request as it stood.
        record.in_doubt.pop(situation.domain, None)
    if confirmed is None or any(
        confirmed.values.items() <= b.values.items() for b in record.bookings if confirmed.values
    ):
        return
    domain, offer = situation.domain, record.offers.get(situation.domain) or offer
    fits = offer and situation.query and database.find(domain, situation.conditions, offer[str(situation.spec.key)])
    row = offer if fits else situation.row
    key = record.booking_key(domain, row, situation.details)
    if booked := record.booking(key):
        booked.values = confirmed.values | booked.values
    else:
        record.add_booking(
            Booked(
                key=key, domain=domain, row=row, values=confirmed.values, details=situation.details, date=situation.date
            )
        )


def note_overruled(record: ConversationRecord, tracked: State, moves: Sequence[m.Move]) -> None:
    """Keeps what the tracker now holds against the state, but not where the user has just given the state its value."""
    state = flatten(record.state)
    given = {(move.domain, move.condition.column) for move in every(m.Constrain, moves)} & state.keys()
    record.overruled = nest(
        {pair: value for pair, value in flatten(tracked).items() if pair not in given and state.get(pair) != value}
    )
