"""Applies a message's moves to one domain's wishes, and runs the query."""

from dataclasses import replace

from uniconv_hf.agent.acts import Differs, Gloss, Notice, NotKnown, Offer, Request
from uniconv_hf.agent.moves import (
    Affirm,
    Ask,
    Book,
    Compare,
    Compute,
    Constrain,
    Drop,
    List,
    Narrow,
    Search,
    Select,
    Sort,
    Summarise,
    Undo,
)
from uniconv_hf.agent.picking import every, has, last
from uniconv_hf.agent.record import MAX_PASSED_OVER, MAX_UNDO, ConversationRecord
from uniconv_hf.decide.situation import Situation
from uniconv_hf.decide.wishes import Wishes
from uniconv_hf.dialogue import Row
from uniconv_hf.query.tree import BOUNDS, LOWER_BOUNDS, Condition, Order, Query
from uniconv_hf.tables import Database

MAX_MATCHES = 100
"""How many of the matching rows a turn carries."""


def search(situation: Situation, record: ConversationRecord, database: Database) -> None:
    domain, key = situation.domain, situation.spec.key
    wishes, offer = Wishes.of(record, domain, database), record.offers.get(domain)
    before, old = Wishes.of(record, domain, database), wishes.snapshot(offer)
    is_wished = has(Constrain | Narrow, situation.moves)
    is_undone = has(Undo, situation.moves) and not is_wished and _undo(situation, record, wishes)
    scopes = {move.scope for move in every(Search, situation.moves)}
    if "whole" in scopes:
        situation.is_afresh, offer = True, None
        record.offers.pop(domain, None)
        record.shown.pop(domain, None)
        record.question = None
    if "whole" in scopes or ("either" in scopes and has(List | Summarise | Compute, situation.moves)):
        wishes.forget_search()
    _apply(situation, record, wishes, offer)
    if "either" in scopes and not wishes.count(wishes.conditions):
        _start_afresh(situation, record, wishes, offer)
    situation.changed = [
        column for column in situation.spec.slots
        if wishes.on(column) != before.on(column) or wishes.values.get(column) != before.values.get(column)
    ]  # fmt: skip
    situation.is_narrowed = wishes.filters != before.filters
    if key and not situation.is_unavailable:
        _look_up(situation, record, wishes, database)
    wants_other = any(move.is_other for move in every(Select, situation.moves))
    is_said = any(move.span for move in situation.moves if isinstance(move, Constrain | Narrow | Drop | Sort))
    is_changed = situation.changed or situation.is_narrowed or wishes.sort != before.sort
    if not is_undone and (wants_other or (is_said and is_changed)):
        record.earlier = [*record.earlier, old][-MAX_UNDO:]
    wishes.store(record)
    situation.values = wishes.values
    has_alternatives = any("|" in value for value in wishes.values.values())
    situation.is_in_state = not (wishes.others or wishes.filters or wishes.sort or has_alternatives)


def _start_afresh(situation: Situation, record: ConversationRecord, wishes: Wishes, offer: Row | None) -> None:
    """A new question that finds nothing among the earlier matches is put to the whole table, and the reply says so."""
    narrowed, acts, key = wishes.snapshot(None), list(situation.acts), situation.spec.key
    before = Wishes.of(record, wishes.domain, wishes.database)
    was_named = not before.filters and all(condition.column == key for condition in before.conditions)
    wishes.forget_search()
    _apply(situation, record, wishes, offer)
    situation.acts = acts
    if (wishes.conditions or wishes.filters) and wishes.count(wishes.conditions):
        situation.acts += [] if was_named else [Notice(domain=wishes.domain, reason="afresh")]
    else:
        wishes.restore(narrowed)


def _undo(situation: Situation, record: ConversationRecord, wishes: Wishes) -> bool:
    places = [at for at, earlier in enumerate(record.earlier) if earlier.domain == situation.domain]
    if not places:
        situation.acts.append(Notice(reason="no_undo"))
        return False
    earlier = record.earlier.pop(places[-1])
    wishes.restore(earlier)
    record.passed_over.pop(situation.domain, None)
    record.offers.pop(situation.domain, None)
    if earlier.offer:
        record.offers[situation.domain] = earlier.offer
    return True


def _apply(situation: Situation, record: ConversationRecord, wishes: Wishes, offer: Row | None) -> None:
    _take_up_unfit_row(situation, record, wishes)
    request = last(Request, record.acts)
    is_corrected = has(Constrain, situation.moves)
    if (
        request
        and request.guess
        and request.domain == situation.domain
        and has(Affirm, situation.moves)
        and not is_corrected
    ):
        wishes.constrain(Constrain(request.guess))
    for move in every(Drop, situation.moves):
        if move.column:
            wishes.withdraw(move.column, move.is_indifferent)
        else:
            wishes.restore(Wishes(wishes.domain, wishes.database).snapshot(None))
            for memory in (record.offers, record.passed_over, record.shown):
                memory.pop(situation.domain, None)
    said = every(Constrain, situation.moves)
    wishes.narrow([move.filter for move in every(Narrow, situation.moves)], [wish.condition for wish in said])
    if shape := last(Compute, situation.moves):
        wishes.via = list(shape.query.via) or wishes.via
        wishes.sort = None if shape.query.sort or shape.query.ranks else wishes.sort
    for words in dict.fromkeys(wish.vague for wish in said if wish.vague):
        conditions = [wish.condition for wish in said if wish.vague == words]
        situation.acts.append(Gloss(domain=wishes.domain, text=words, conditions=conditions))
    for at, wish in enumerate(said):
        column, operator = wish.condition.column, wish.condition.operator
        if wish.condition.values or operator in ("is_empty", "is_filled"):
            wishes.constrain(wish, [other.condition for other in said[:at] if other.condition.column == column])
        elif cell := (offer or {}).get(column) or _wished(wishes, column):
            _go_further(situation, wishes, replace(wish.condition, values=(cell.lower(),)))
        else:  # With nothing to measure against, "something cheaper" is the cheapest.
            situation.moves.append(Sort(Order(column, operator in LOWER_BOUNDS), domain=wishes.domain, span=wish.span))
    if orders := every(Sort, situation.moves):
        wishes.sort = order = orders[0].order
        is_wished = any(wish.condition.column == order.column for wish in every(Constrain, situation.moves))
        if not is_wished and any(c.operator == "in" and len(c.values) == 1 for c in wishes.on(order.column)):
            wishes.drop(order.column)  # Rows that all have one value have no order by it.


def _go_further(situation: Situation, wishes: Wishes, bound: Condition) -> None:
    """ "A later one" may pass an earlier bound on its column. If there is still none, the search stays as it was."""
    before, key = wishes.snapshot(None), situation.spec.key
    for passes_bounds in (False, True):
        if passes_bounds:
            wishes.drop(bound.column)
        wishes.constrain(Constrain(bound))
        if not key or wishes.count([c for c in wishes.conditions if c.column != key]):
            return
    wishes.restore(before)
    situation.acts.append(Notice(domain=wishes.domain, reason="no_further"))


def _take_up_unfit_row(situation: Situation, record: ConversationRecord, wishes: Wishes) -> None:
    """An observed reply may offer a row that does not match. A user who takes it up has in effect named it."""
    domain, key = situation.domain, str(situation.spec.key)
    if not situation.spec.key or situation.is_untrained:
        return
    shown = [row[key].lower() for row in record.shown.get(domain, ())]
    names = [move.name for move in every(Select, situation.moves) if move.name in shown and not move.span]
    offers = [act.row[key].lower() for act in every(Offer, record.acts) if act.domain == domain]
    others = [c for c in wishes.conditions if c.column != key and wishes.database.has_cells(domain, c.column)]
    held = [c.values for c in wishes.conditions if c.column == key and c.operator == "in"]
    for name in names or (offers if has(Book, situation.moves) else []):
        if any(name not in values for values in held) or not wishes.database.find(domain, others, str(name)):
            wishes.constrain(Constrain(Condition(key, "in", (str(name),))))


def _wished(wishes: Wishes, column: str) -> str | None:
    return next((c.values[0] for c in wishes.on(column) if c.operator in ("in", *BOUNDS)), None)


def _is_reckoned(situation: Situation) -> bool:
    """A count or a total is of the rows that meet every wish, even if there is none."""
    return has(Compute | Summarise, situation.moves) or any(move.only_count for move in every(List, situation.moves))


def _look_up(situation: Situation, record: ConversationRecord, wishes: Wishes, database: Database) -> None:
    """When a name and another wish exclude each other, the newer wins, and the state or the reply shows it."""
    domain, key, moves = situation.domain, str(situation.spec.key), situation.moves
    unchecked = [
        column
        for column in dict.fromkeys(c.column for c in wishes.conditions if c.operator != "is_empty")
        if not database.has_cells(domain, column)
    ]
    if lacking := [column for column in unchecked if column in situation.changed]:
        situation.acts.append(NotKnown(domain=domain, columns=lacking))
    others = [
        c for c in wishes.conditions if c.column not in unchecked and not (c.column == key and c.operator == "in")
    ]
    name = [condition for condition in wishes.on(key) if condition.operator == "in"]
    is_counted = any(move.only_count for move in every(List, moves)) and key in situation.changed
    is_typed = any(move.condition.column == key for move in every(Constrain, moves))
    # A figure must be of exactly what was asked, so no wish gives way to a name.
    if name and (wishes.is_chosen or not (has(Compute, moves) or is_counted or (is_typed and has(Summarise, moves)))):
        exists = database.count(domain, name) > 0
        conflicts = list(dict.fromkeys(c.column for c in others if exists and not database.count(domain, [*name, c])))
        typed = [move for move in every(Constrain, moves) if move.condition.column == key]
        is_guessed = typed and not any(m.is_sure for m in typed) and not has(Ask, moves)
        looks_further = any(
            isinstance(move, List | Sort) or (isinstance(move, Select) and (move.is_other or move.position is not None))
            for move in moves
        )
        is_outdated = any(
            column in situation.changed for column in (conflicts if exists else (c.column for c in others))
        )
        is_outdated |= situation.is_narrowed and not wishes.count(name)
        if situation.is_untrained and database.count(domain, name) > 1:  # A name that rows share is a wish like others.
            looks_further = False
        elif situation.is_untrained and not (has(Ask, moves) and "narrowed" in {s.scope for s in every(Search, moves)}):
            looks_further |= has(Summarise | Narrow, moves) or any(c.column in situation.changed for c in others)
        if not is_typed and (is_outdated or looks_further):
            if is_outdated:
                record.passed_over[domain] = [*record.passed_over.get(domain, []), *name[0].values][-MAX_PASSED_OVER:]
            wishes.drop(key)
            name, situation.changed = [], situation.changed + [key] * situation.is_untrained
        elif wishes.is_chosen:
            name = []
        elif conflicts and not (situation.is_untrained and (is_guessed or _is_reckoned(situation))):
            others = [condition for condition in others if condition.column not in conflicts]
            if situation.is_untrained:  # An earlier search does not hold for a row that is now asked for by name.
                others = others if database.count(domain, [*name, *others]) else []
                conflicts = [column for column in conflicts if column in situation.changed]
            if conflicts and is_typed and key in situation.changed and not has(Compare, moves):
                situation.acts.append(
                    Differs(
                        domain=domain,
                        row=database.search(Query(domain, (*name, *others)), 1).rows[0],
                        columns=conflicts,
                    )
                )
        if name and situation.is_untrained and key in situation.changed and wishes.filters and not has(Narrow, moves):
            # Nor do earlier filters hold for a row that is now asked for by name.
            wishes.filters = wishes.filters if wishes.count(name) or not exists else []
    situation.query = wishes.query((*name, *others))
    situation.matches = database.search(situation.query, MAX_MATCHES)
