"""Settles on the row to speak of, or on the rows to list or compare."""

from dataclasses import replace

from uniconv_hf.agent.acts import Comparison, Listing, Notice, Offer
from uniconv_hf.agent.moves import Book, Change, Compare, Constrain, List, Select, Sort, Undo
from uniconv_hf.agent.picking import every, has, last
from uniconv_hf.agent.record import MAX_PASSED_OVER, ConversationRecord
from uniconv_hf.decide import matching
from uniconv_hf.decide.situation import Situation
from uniconv_hf.dialogue import Row
from uniconv_hf.language.text import identifier
from uniconv_hf.query.tree import Condition, Order
from uniconv_hf.tables import Database

MAX_LISTED = 20
_MAX_COMPARED_COLUMNS = 8


def choose_rows(situation: Situation, record: ConversationRecord, database: Database) -> None:
    domain, key, moves = situation.domain, str(situation.spec.key), situation.moves
    offer, shown = record.offers.get(domain), record.shown.get(domain, [])
    is_changed = any(column != key and situation.spec.slots[column].filter != "none" for column in situation.changed)
    if is_changed or situation.is_narrowed or has(Sort, moves):
        record.shown.pop(domain, None)
    if situation.finds_nothing:
        return
    picks = [move for move in every(Select, moves) if move.position is not None or (move.name and move.span)]
    comparison, listing = last(Compare, moves), last(List, moves)
    wants_other = any(move.is_other for move in every(Select, moves))
    page = last(Listing, record.acts)
    if comparison and comparison.order and not (shown[1:] or comparison.names or comparison.positions):
        _rank(situation, comparison.order, database)
    elif comparison:
        compare(situation, comparison, shown if offer is None or offer in shown else [*shown, offer], database)
    elif picks:
        _pick(situation, picks[-1], shown, database)
    elif (
        page
        and page.domain == domain
        and not (situation.changed or situation.is_narrowed or situation.is_afresh or (listing and listing.limit))
        and (listing or wants_other)
        and 0 < page.first + len(page.rows) < page.count
    ):
        _list(situation, database, page.first + len(page.rows))
    elif listing:
        _list(situation, database, None if listing.only_count else 0, listing.limit)
    if situation.row is None and not (
        has(Comparison, situation.acts) or any(a.rows for a in every(Listing, situation.acts))
    ):
        _keep_or_move_on(situation, record, offer, wants_other, database)
    assert situation.matches is not None
    row = situation.row
    situation.is_offered = row is not None and row == offer and not has(Undo, moves)
    is_named = any(c.column == key and c.operator == "in" and len(c.values) == 1 for c in situation.conditions)
    situation.is_picked |= is_named or (situation.matches.count == 1 and row in shown)
    _note_choice(situation, record)
    _compare_namesakes(situation, database)


def _matching(situation: Situation, row: Row | None, database: Database) -> Row | None:
    """The row itself if it meets the query, or else one of its name that does."""
    assert situation.matches is not None and situation.query is not None
    if row is None or row in situation.matches.rows:
        return row
    return matching.find(database, situation.query, row.get(str(situation.spec.key), ""))


def _keep_or_move_on(
    situation: Situation, record: ConversationRecord, offer: Row | None, wants_other: bool, database: Database
) -> None:
    """The offered row stays until the query excludes it, a bound or the order moves, or the user asks for another."""
    domain, spec, key = situation.domain, situation.spec, str(situation.spec.key)
    assert situation.matches is not None and situation.query is not None
    hinted = next((move.name for move in every(Select, situation.moves) if move.name and not move.span), None)
    if hinted and not wants_other and hinted != (offer or {}).get(key, "").lower():
        offer = next((row for row in record.shown.get(domain, ()) if row[key].lower() == hinted), offer)
    rows, kept, sorts = situation.matches.rows, _matching(situation, offer, database), last(Sort, situation.moves)
    wishes = every(Constrain, situation.moves)
    is_bounded = any(
        spec.slots[move.condition.column].filter in ("at_least", "at_most")
        and move.condition.column in situation.changed
        for move in wishes
    )
    is_searched = situation.is_searched
    if sorts or (situation.query.sort and is_searched and not has(Undo, situation.moves)):
        situation.row = rows[0]
        situation.acts.append(Offer(domain=domain, row=rows[0], order=situation.query.sort))
        return
    kept = None if is_bounded else kept
    if (
        not kept
        and spec.unmet(spec.needs, situation.values)
        and not any(c.operator == "in" for c in situation.conditions_on([key]))
    ):
        return
    passed = record.passed_over.get(domain, [])
    if kept and wants_other and not (is_searched and situation.matches.count == 1):
        passed = record.passed_over[domain] = [*passed, kept[key]][-MAX_PASSED_OVER:]
    elif key in situation.constraints and passed:
        passed = record.passed_over[domain] = [name for name in passed if name.lower() != situation.constraints[key]]
    others = [row for row in rows if row[key] not in passed] or [row for row in rows if row != kept]
    shown = record.shown.get(domain, [])
    if wants_other and has(Book | Change, situation.moves) and len(shown) == 2 and kept in shown:  # "The other one"
        others = [row for row in shown if row != kept and row in rows] or others
    situation.row = others[0] if others and (wants_other or not kept) else kept
    if wants_other and kept and not others and not is_searched:
        situation.acts.append(Notice(domain=domain, reason="no_other"))


def _pick(situation: Situation, move: Select, shown: list[Row], database: Database) -> None:
    """A place past the one row that was offered counts on through the matches."""
    assert situation.matches is not None and situation.query is not None
    if move.name:
        situation.row = matching.find(database, situation.query, move.name)
    else:
        counted = shown if shown[1:] and not has(Sort, situation.moves) else situation.matches.rows
        is_there = move.position is not None and -len(counted) <= move.position < len(counted)
        counted = shown if len(shown) == 1 and move.position == 0 else counted
        situation.row = _matching(situation, counted[move.position or 0], database) if is_there else None
    situation.is_picked = situation.row is not None and (bool(move.name) or situation.row in shown)
    situation.acts.append(
        Offer(domain=situation.domain, row=situation.row)
        if situation.row
        else Notice(domain=situation.domain, reason="no_such_row")
    )


def page_of(situation: Situation, database: Database, first: int, limit: int) -> list[Row]:
    """Some of the matches, from among those that the turn has fetched if they are there."""
    assert situation.matches is not None and situation.query is not None
    if min(first + limit, situation.matches.count) <= len(situation.matches.rows):
        return situation.matches.rows[first : first + limit]
    return database.search(situation.query, limit, first).rows


def _list(situation: Situation, database: Database, first: int | None, limit: int | None = None) -> None:
    assert situation.matches is not None and situation.query is not None
    spec, count = situation.spec, situation.matches.count
    rows = [] if first is None else page_of(situation, database, first, min(limit or MAX_LISTED, MAX_LISTED))
    if count == 1:
        situation.row = situation.matches.rows[0]
        situation.acts += [Listing(domain=situation.domain, count=1), Offer(domain=situation.domain, row=situation.row)]
        return
    columns = [
        need
        for need in spec.needs
        if need in spec.slots and not database.shared(situation.domain, situation.conditions, need)
    ]
    times = [name for name, slot in spec.slots.items() if slot.kind == "time" and slot.filters]
    columns += sorted(times, key=lambda name: spec.slots[name].filter)
    columns += [situation.query.sort.column] if situation.query.sort and situation.query.sort.column != spec.key else []
    situation.acts.append(
        Listing(domain=situation.domain, count=count, rows=rows, first=first or 0, columns=list(dict.fromkeys(columns)))
    )


def _rank(situation: Situation, order: Order, database: Database) -> None:
    """ "Which is cheapest?" is asked of all the matches, unless several were shown."""
    assert situation.query is not None
    [situation.row] = database.search(replace(situation.query, sort=order), 1).rows
    situation.acts.append(Offer(domain=situation.domain, row=situation.row, order=order))


def compare(situation: Situation, move: Compare, shown: list[Row], database: Database) -> None:
    domain, spec = situation.domain, situation.spec
    assert situation.matches is not None and situation.query is not None
    counted = shown if shown[1:] else situation.matches.rows[:MAX_LISTED]
    named = (matching.find(database, situation.query, n) or database.find(domain, {}, n) for n in move.names)
    rows = [row for row in named if row]
    rows += [counted[at] for at in move.positions if -len(counted) <= at < len(counted)]
    rows = [*rows, *shown[-1:]] if len(rows) == 1 else rows or counted
    rows = [row for at, row in enumerate(rows) if row not in rows[:at]]
    if len(rows) < 2 or not (shown[1:] or move.names or move.positions or situation.matches.count <= MAX_LISTED):
        situation.acts.append(Notice(domain=domain, reason="too_few"))
        return
    order, is_tie = move.order, False
    columns = [order.column] if order else list(move.columns) or _differences(situation, rows, database)
    ranks = (
        [database.rank(domain, order.column, row.get(order.column, "?"), is_cell=True) for row in rows]
        if order
        else [None]
    )
    if order and None not in ranks:
        ranked = sorted(zip(ranks, rows, strict=True), key=lambda pair: pair[0] or 0, reverse=order.descending)
        rows, is_tie = [row for _, row in ranked], ranked[0][0] == ranked[1][0]
        situation.row = None if is_tie or _matching(situation, rows[0], database) != rows[0] else rows[0]
    order = Order(order.column, order.descending) if order and None not in ranks else None
    situation.acts.append(
        Comparison(domain=domain, rows=rows, columns=[c for c in columns if c != spec.key], order=order, is_tie=is_tie)
    )


def _differences(situation: Situation, rows: list[Row], database: Database) -> list[str]:
    slots = situation.spec.slots
    telling = [
        name
        for name, slot in slots.items()
        if name not in (situation.spec.key, *situation.spec.title) and slot.kind not in ("code", "prose")
        if (slot.filters or database.is_ordered(situation.domain, name)) and database.has_cells(situation.domain, name)
    ]
    telling.sort(key=lambda name: name not in situation.spec.shown)
    return ([name for name in telling if len({row.get(name) for row in rows}) > 1] or telling)[:_MAX_COMPARED_COLUMNS]


def _note_choice(situation: Situation, record: ConversationRecord) -> None:
    """The row that the user has taken up enters the state, as in MultiWOZ, and does not narrow the query."""
    domain, key, row = situation.domain, str(situation.spec.key), situation.row
    if not situation.spec.slots[key].tracked or (key in situation.values and domain not in record.chosen):
        return
    name = row[key].lower() if row else None
    hinted = any(
        move.name and identifier(move.name) == identifier(name or "") for move in every(Select, situation.moves)
    )
    is_taken = name and (hinted or (situation.is_picked and has(Offer, situation.acts)))
    if is_taken:
        situation.values[key] = str(name)
        record.state[domain], record.chosen = situation.values, [*(d for d in record.chosen if d != domain), domain]
    elif key in situation.values and situation.values[key] != name and row is not None and not situation.is_offered:
        del situation.values[key]
        record.chosen.remove(domain)
        if not situation.values:
            del record.state[domain]


def _compare_namesakes(situation: Situation, database: Database) -> None:
    domain, slots, key = situation.domain, situation.spec.slots, str(situation.spec.key)
    if not (situation.row and slots[key].tracked) or database.count(domain, name := {key: situation.row[key]}) < 2:
        return
    known = [slot for slot in situation.row if slot in slots and slots[slot].filters and slots[slot].kind != "boolean"]
    situation.tells_apart = [slot for slot in known if not database.shared(domain, name, slot)]
    named = [*situation.conditions, Condition(key, "in", (situation.row[key],))]
    situation.undecided = [
        slot
        for slot in situation.tells_apart
        if slot not in situation.values and not database.shared(domain, named, slot)
    ]
