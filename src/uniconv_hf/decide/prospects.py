"""The rows and people that could meet a wish for a time. This is the half of scheduling that reads the tables."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta

from uniconv_hf.agent import moves as m
from uniconv_hf.agent.acts import Opening, Openings
from uniconv_hf.agent.picking import every, has, last
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.decide.situation import Prospects, Situation
from uniconv_hf.decide.wishes import Wishes
from uniconv_hf.dialogue import Row
from uniconv_hf.diary.hours import as_clock
from uniconv_hf.diary.lengths import HOUR
from uniconv_hf.diary.plan import Plan
from uniconv_hf.language.dates import WEEKDAYS
from uniconv_hf.query.tree import Condition, Order, Query, Where
from uniconv_hf.tables import Database

_MAX_ROWS = 1000
_DAYS_BEFORE = timedelta(3)
"""How long before the day that was asked for a timetable's other rows are worth offering."""
_OF_ROWS = m.Ask | m.Compare | m.Compute | m.Summarise | m.Sort | m.OfBookings


def restate(situation: Situation, record: ConversationRecord, plan: Plan, database: Database) -> None:
    """Puts a choice among openings, and a wish for a person, in terms of the table's own columns."""
    domain, moves, needs = situation.domain, situation.moves, plan.availability.needs
    for at, move in enumerate(moves):
        wish = move.filter if isinstance(move, m.Narrow) else None
        if not (needs and isinstance(wish, Where) and wish.table == plan.staff):
            continue
        if wish.condition.column == database.schema.domains[wish.table].key:
            moves[at] = m.Constrain(replace(wish.condition, column=needs), domain=domain, span=move.span)
    if opening := taken_up(moves, record):
        moves += [replace(move, domain=domain, span=(0, 1)) for move in _moves_for(opening, record, plan, database)]
    stated = {move.condition.column for move in every(m.Constrain, moves)}
    if needs and any(c.condition.column == needs and not c.adds for c in every(m.Constrain, moves)):
        moves.append(m.Drop(needs, domain=domain))  # A booking takes one person, so a new wish replaces the last.
    key, row = str(plan.spec.key), (opening and opening.row) or record.offers.get(domain)
    is_under_way = record.is_booking(domain) or domain in record.changing or has(Openings, record.acts)
    if row and is_under_way and stated - {plan.day_detail, plan.time_detail} == {needs}:  # The service stays.
        moves.append(m.Constrain(Condition(key, "in", (row[key].lower(),)), domain=domain))
    window, question = last(m.Window, moves), last(m.Free, moves)
    is_retimed = (window and window.has_times) or (question and question.is_new and plan.day_detail in stated)
    if plan.time_detail and plan.time_detail not in stated and is_retimed:
        moves.append(m.Drop(plan.time_detail, domain=domain))
    if plan.day_detail and window and window.days:
        moves.append(m.Drop(plan.day_detail, domain=domain))
    earlier = record.windows.pop(domain, m.Window())
    is_over = (question and question.is_new) or any(move.column is None for move in every(m.Drop, moves))
    earlier = m.Window() if is_over or opening else earlier
    days = (window and window.days) or (None if plan.day_detail in stated else earlier.days)
    times = window if window and window.has_times else m.Window() if plan.time_detail in stated else earlier
    if days or times.has_times:
        record.windows[domain] = m.Window(days, times.earliest, times.latest)


def taken_up(moves: Sequence[m.Move], record: ConversationRecord) -> Opening | None:
    offer, choice = last(Openings, record.acts), last(m.TakeUp, moves)
    return offer.openings[choice.position] if offer and choice and choice.position < len(offer.openings) else None


def _moves_for(opening: Opening, record: ConversationRecord, plan: Plan, database: Database) -> list[m.Move]:
    """A choice states a time, so the whole booking is still shown before it is made."""
    start, moves = opening.start, list[m.Move]([m.Book(is_plain=False)])
    values = {plan.availability.needs: opening.person.lower()}
    if start:
        is_dated = plan.day_detail and plan.spec.slots[plan.day_detail].kind == "date"
        values[plan.day_detail] = str(start.date()) if is_dated else WEEKDAYS[start.weekday()]
        values[plan.time_detail] = as_clock(start.hour * HOUR + start.minute) if opening.is_timed else ""
        moves += [] if plan.date_column else [m.When(str(start.date()))]
    for condition in Wishes.of(record, plan.domain, database).conditions if opening.row else ():
        if opening.row and not database.holds(plan.domain, [condition], opening.row):
            moves.append(m.Drop(condition.column))
    return moves + [m.Constrain(Condition(name, "in", (value,))) for name, value in values.items() if name and value]


def note_prospects(
    situation: Situation, record: ConversationRecord, plan: Plan, database: Database, today: date | None
) -> None:
    """It comes after the search, and once the row in hand is known."""
    if (opening := taken_up(situation.moves, record)) and opening.row:
        situation.row, situation.is_picked = opening.row, True
        situation.is_offered = opening.row == record.offers.get(plan.domain)
    if situation.row and plan.date_column:
        situation.date = plan.date_of(situation.row)
    if plan.is_timetabled:  # A booking states its own time, and the sheet's count of places is not what is left.
        stale = (plan.time_column, plan.end_column, plan.status_column, plan.availability.places)
        situation.tells_apart = [column for column in situation.tells_apart if column not in stale]
    is_question = _asks_what_is_free(situation, plan)
    if situation.query is None or situation.matches is None:
        return
    row, key, query = situation.row, str(plan.spec.key), situation.query
    is_named = any(condition.operator == "in" for condition in situation.conditions_on([key]))
    is_fixed = situation.is_picked or (situation.is_offered and not plan.availability.fits)
    is_fixed = row is not None and (is_fixed or situation.matches.count == 1)
    if is_question and not (situation.is_picked or situation.matches.count == 1) and situation.is_searched:
        is_fixed = False
    when = {plan.date_column, plan.weekday_column, plan.time_column, plan.end_column, plan.status_column}
    is_of_a_booking = situation.wants_booking or situation.details or situation.is_redated
    if not (is_question or is_of_a_booking or has(m.Status | m.Suppose | m.Contact | m.Change, situation.moves)):
        return

    def rows(query: Query, since: date | None) -> list[Row]:
        if plan.date_column and since:
            ahead = Condition(plan.date_column, "at_least", (str(since),))
            query = replace(query, conditions=(*query.conditions, ahead), sort=Order(plan.date_column, False))
        found = database.search(query, _MAX_ROWS).rows
        return sorted(found, key=lambda own: plan.largest_party(own) or 0) if plan.availability.fits else found

    wanted = [row] if row and is_fixed else rows(query, today) or situation.matches.rows
    if row in wanted and situation.is_offered:
        wanted = [row, *(other for other in wanted if other != row)]
    if plan.is_timetabled:
        loose = situation.conditions_on({*filter(None, when), key if plan.id_column == key else ""}, others=True)
        if row and is_fixed and not is_named and plan.id_column != key:
            loose.append(Condition(key, "in", (row[key],)))
        day = _day_asked(situation, plan) or situation.date
        others = rows(replace(query, conditions=tuple(loose)), today and max(today, (day or today) - _DAYS_BEFORE))
    elif plan.availability.needs:
        others = wanted
    else:
        others = rows(replace(query, conditions=tuple(situation.conditions_on([key], others=True))), None)
    people, is_wished = _people(situation, record, plan, database)
    situation.prospects = Prospects(
        plan,
        [option for own in wanted for option in plan.options(own) if not option.person or option.person in people],
        [option for own in others for option in plan.options(own)],
        is_fixed,
        is_question,
        people if is_wished else [],
        _day_asked(situation, plan),
    )


def _day_asked(situation: Situation, plan: Plan) -> date | None:
    days = [
        plan.date_of({c.column: value}) for c in situation.conditions_on([plan.date_column or ""]) for value in c.values
    ]
    return min(filter(None, days), default=None)


def _asks_what_is_free(situation: Situation, plan: Plan) -> bool:
    """In so many words, by supposing a booking, or by seeking rows for a time."""
    moves, is_asked = situation.moves, has(m.Free, situation.moves)
    if not plan.has_days or has(m.TakeUp | m.Cancel, moves) or (has(m.Book | m.Change, moves) and not is_asked):
        return False
    if is_asked or has(_OF_ROWS, moves) or any(move.only_count for move in every(m.List, moves)):
        return is_asked
    seeks_free = any(
        move.condition.operator == "in" and not any(plan.is_gone({column: v}) for v in move.condition.values)
        for move in every(m.Constrain, moves)
        if (column := move.condition.column) == plan.status_column
    )
    is_timed = has(m.Window, moves) or not {plan.day_detail, plan.time_detail}.isdisjoint(situation.changed)
    is_open = not (situation.wants_booking or (situation.row and (situation.is_picked or situation.is_offered)))
    return has(m.Suppose, moves) or seeks_free or (is_timed and is_open)


def _people(situation: Situation, record: ConversationRecord, plan: Plan, database: Database) -> tuple[list[str], bool]:
    """Those who would do, and whether the customer has narrowed them."""
    needs = plan.availability.needs
    if not needs:
        return [], False
    known, schema = database.values(plan.domain, needs), database.schema
    people = list(known.values())
    conditions = [c for c in Wishes.of(record, plan.domain, database).on(needs) if c.operator in ("in", "not_in")]
    for condition in conditions:
        named = set(map(schema.spelling, condition.values))
        people = [one for one in people if (schema.spelling(one) in named) == (condition.operator == "in")]
    filters = situation.query.filters if situation.query else ()
    own = tuple(one.condition for one in filters if isinstance(one, Where) and one.table == plan.staff)
    if own and plan.staff:
        key = str(schema.domains[plan.staff].key)
        fitting = {row[key].casefold() for row in database.search(Query(plan.staff, own), _MAX_ROWS).rows}
        people = [one for one in people if one.casefold() in fitting]
    return people, bool(conditions or own)


def is_with_another(situation: Situation, person: str) -> bool:
    """Whether the customer now wants somebody other than this person."""
    people = situation.prospects.people if situation.prospects else []
    return bool(person and people) and person not in people
