"""Settles on the rows to speak of in an untrained table, where a search is answered with a list.

Names may repeat there, as a car's model does, so a row is known by all its cells.
"""

from dataclasses import replace

from uniconv_hf.agent.acts import Inform, Listing, Notice, NotUnderstood, Offer
from uniconv_hf.agent.moves import (
    Ask,
    Book,
    Change,
    Compare,
    Constrain,
    List,
    Narrow,
    Search,
    Select,
    Sort,
    Suppose,
    Undo,
)
from uniconv_hf.agent.picking import every, has, last
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.decide import matching
from uniconv_hf.decide.rows import MAX_LISTED, compare, page_of
from uniconv_hf.decide.search import MAX_MATCHES
from uniconv_hf.decide.situation import Situation
from uniconv_hf.dialogue import Row
from uniconv_hf.query.tree import Condition
from uniconv_hf.tables import Database

PAGE = 5
"""How many rows a list has, unless the user asks for a list."""
_SHORT_LIST = 8
"""This many are listed whole."""


def browse(situation: Situation, record: ConversationRecord, database: Database) -> None:
    domain, moves = situation.domain, situation.moves
    offer, shown = record.offers.get(domain), record.shown.get(domain, [])
    if situation.is_searched or has(Sort, moves):
        record.shown.pop(domain, None)
    is_unread = any(
        act.column and situation.spec.slots[act.column].filters for act in every(NotUnderstood, situation.acts)
    )
    if situation.finds_nothing or is_unread:  # Facts of some other row would pass for those of the one that was meant.
        return
    assert situation.matches is not None and situation.query is not None
    if offer and not matching.holds(database, situation.query, offer):
        offer = None
    key = str(situation.spec.key)
    is_named = any(condition.column == key and condition.operator == "in" for condition in situation.conditions)
    told = last(Inform, record.acts) if is_named and not (situation.is_afresh or has(List | Narrow, moves)) else None
    if told and told.domain == domain and situation.changed == [key] and not has(Ask | Book, moves):
        moves += [Ask(column, domain=domain) for column in told.columns]  # "And the Fiesta?" asks the same again.
    _choose(situation, record, offer, shown, database)
    row = situation.row
    situation.is_offered = row is not None and row == offer and not has(Undo, moves)
    situation.is_picked |= situation.matches.count == 1 and (is_named or row in shown)
    note_namesakes(situation, database)


def note_namesakes(situation: Situation, database: Database) -> None:
    row, key = situation.row, str(situation.spec.key)
    if row and database.count(situation.domain, [Condition(key, "in", (row[key],))]) > 1:
        situation.tells_apart = [column for column in situation.spec.shown if column in row]


def _choose(
    situation: Situation, record: ConversationRecord, offer: Row | None, shown: list[Row], database: Database
) -> None:
    assert situation.matches is not None and situation.query is not None
    moves, matches = situation.moves, situation.matches
    selects, listing, page = every(Select, moves), last(List, moves), last(Listing, record.acts)
    position = next((move.position for move in reversed(selects) if move.position is not None), None)
    wants_other = any(move.is_other for move in selects)
    is_new = situation.is_searched or situation.is_afresh or has(Sort, moves)
    is_booking = situation.wants_booking or has(Suppose, moves)
    goes_on = not is_new and (wants_other or (listing and not listing.limit and not has(Ask, moves)))
    is_only_sought = has(Search, moves) and not (selects or is_booking or has(Ask | Undo, moves))
    is_of_shown = has(Ask, moves) and not has(Search, moves)
    page_size = matches.count if matches.count <= _SHORT_LIST else PAGE
    fitting = [row for row in shown if matching.holds(database, situation.query, row)] if is_new else []
    if comparison := last(Compare, moves):
        compare(situation, comparison, shown if not is_new else fitting, database)
        if (
            comparison.order and situation.row and len(shown) == matches.count and not is_new
        ):  # They are all the matches.
            situation.query = replace(situation.query, sort=comparison.order)
            situation.matches = database.search(situation.query, MAX_MATCHES)
    elif position is not None:
        _pick(situation, position, [] if has(Sort, moves) else shown, database)
    elif listing and listing.only_count:
        situation.acts.append(Listing(domain=situation.domain, count=matches.count))
        situation.row = matches.rows[0] if matches.count == 1 else None
    elif page and goes_on and 0 < page.first + len(page.rows) < page.count:
        _list(situation, database, page.first + len(page.rows), MAX_LISTED if listing else PAGE)
    elif has(Sort, moves) and not listing:
        _offer_first(situation, database)
    elif wants_other and not is_new:
        _move_on(situation, offer, shown)
    elif len(fitting) == 1 and not wants_other and not listing and (selects or is_booking or is_of_shown):
        situation.row, situation.is_picked = fitting[0], True  # "The red one"
    elif matches.count == 1:
        situation.row = matches.rows[0]
        is_sought = listing or (not has(Ask, moves) and not is_booking and (is_new or has(Search, moves)))
        situation.acts += [Offer(domain=situation.domain, row=situation.row)] if is_sought else []
    elif offer and not (is_new or listing or is_only_sought):
        situation.row = offer
    elif is_booking or (selects and not is_new):
        situation.row = offer or next(iter(fitting or ([] if is_new else shown)), matches.rows[0])
    elif listing or is_new or has(Ask | Search | Undo | Constrain | Narrow, moves):
        _list(situation, database, 0, min(listing.limit or MAX_LISTED, MAX_LISTED) if listing else page_size)


def _pick(situation: Situation, position: int, shown: list[Row], database: Database) -> None:
    """A place past the one row that was offered, or past a list's first page, counts on through the matches."""
    assert situation.matches is not None and situation.query is not None
    is_listed = bool(shown[1:]) or (len(shown) == 1 and position == 0)
    is_listed &= position < len(shown) or shown != situation.matches.rows[: len(shown)]
    count = len(shown) if is_listed else situation.matches.count
    if not -count <= position < count:
        situation.acts.append(Notice(domain=situation.domain, reason="no_such_row"))
        return
    situation.row = shown[position] if is_listed else database.search(situation.query, 1, position % count).rows[0]
    situation.is_picked = situation.row in shown
    if not any(ask.column for ask in every(Ask, situation.moves)):
        situation.acts.append(Offer(domain=situation.domain, row=situation.row))


def _move_on(situation: Situation, offer: Row | None, shown: list[Row]) -> None:
    assert situation.matches is not None
    rows = situation.matches.rows
    if has(Book | Change, situation.moves) and len(shown) == 2 and offer in shown:  # "The other one"
        shown, rows = [offer], shown
    later = rows[rows.index(offer) + 1 :] if offer in rows else rows
    situation.row = next((row for row in (*later, *rows) if row not in shown and row != offer), None)
    if situation.row:
        situation.acts.append(Offer(domain=situation.domain, row=situation.row))
    else:
        situation.row = offer
        situation.acts.append(Notice(domain=situation.domain, reason="no_other" if len(rows) == 1 else "no_more"))


def _offer_first(situation: Situation, database: Database) -> None:
    assert situation.matches is not None and situation.query is not None and situation.query.sort is not None
    situation.row, order = situation.matches.rows[0], situation.query.sort
    cell = situation.row.get(order.column, "")
    rank, ties = database.rank(situation.domain, order.column, cell, is_cell=True), 0
    if not cell or (rank is None and database.is_ordered(situation.domain, order.column)):
        situation.acts.append(Offer(domain=situation.domain, row=situation.row))
        return
    following = [row.get(order.column, "") for row in situation.matches.rows[1:2]]
    if any(database.rank(situation.domain, order.column, other, is_cell=True) == rank for other in following):
        same = Condition(order.column, "in", (cell,))
        ties = matching.count(database, situation.query, [*situation.conditions, same]) - 1
    situation.acts.append(Offer(domain=situation.domain, row=situation.row, order=order, ties=max(ties, 0)))


def _list(situation: Situation, database: Database, first: int, limit: int) -> None:
    assert situation.matches is not None and situation.query is not None
    rows, count = page_of(situation, database, first, limit), situation.matches.count
    is_as_asked = any(move.limit == limit for move in every(List, situation.moves))
    situation.acts.append(
        Listing(domain=situation.domain, count=count, rows=rows, first=first, is_as_asked=is_as_asked)
    )
