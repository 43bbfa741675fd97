"""The acts that answer a search and its questions."""

from datetime import date

from uniconv_hf.agent.acts import (
    Comparison,
    Differs,
    Inform,
    Invite,
    Listing,
    NoMatch,
    Notice,
    NotKnown,
    NotUnderstood,
    Offer,
    Request,
    Result,
    has_notice,
)
from uniconv_hf.agent.moves import (
    Affirm,
    Ask,
    Compare,
    Compute,
    List,
    Search,
    Select,
    Summarise,
    Suppose,
    Unclear,
    Undo,
)
from uniconv_hf.agent.picking import every, has, last
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.decide import matching
from uniconv_hf.decide.situation import Situation
from uniconv_hf.language.amounts import is_money
from uniconv_hf.query.tree import Condition
from uniconv_hf.schema import REFERENCE
from uniconv_hf.tables import Database

_FEW_MATCHES = 3
"""Among more than these, the reply may ask for a further wish instead of naming a row."""


def note_unclear(situation: Situation) -> None:
    for move in every(Unclear, situation.moves):
        if move.reason == "off_topic":
            situation.acts += [] if Notice(reason="off_topic") in situation.acts else [Notice(reason="off_topic")]
        elif move.reason == "beyond":
            situation.acts += [] if has_notice(situation.acts, "beyond") else [Notice(reason="beyond")]
        elif move.fault or not (move.column and move.column in situation.changed):
            situation.acts.append(
                NotUnderstood(domain=situation.domain, text=move.text, column=move.column, fault=move.fault)
            )


def answer(situation: Situation, record: ConversationRecord, database: Database) -> None:
    domain, spec, moves = situation.domain, situation.spec, situation.moves
    asks, invite = every(Ask, moves), last(Invite, record.acts)
    columns = [ask.column for ask in asks if ask.column]
    if invite and invite.domain == domain and has(Affirm, moves) and set(situation.changed) <= {spec.key}:
        columns = [*invite.columns, *columns] if len(invite.columns) < 3 or not columns else columns
    situation.requested = list(dict.fromkeys([*columns, *(move.column for move in every(Summarise, moves))]))
    topics = [NotKnown(domain=domain, topic=ask.topic) for ask in asks if ask.topic]
    if situation.finds_nothing:
        is_asked = bool(asks) or has(Summarise | Compute, moves)
        is_aside = situation.is_untrained and not (is_asked or has(Search | Select | List | Compare, moves))
        if not situation.is_closing and (
            situation.changed or situation.is_narrowed or is_asked or not (situation.acts or is_aside)
        ):
            situation.acts += [_no_match(situation, database)]
        return
    if has(Comparison | Result, situation.acts):
        situation.acts += topics
        return
    if (listing := last(Listing, situation.acts)) and listing.rows:
        shown = list(dict.fromkeys([*listing.columns, *(c for c in situation.requested if c != spec.key)]))
        situation.acts[situation.acts.index(listing)] = listing.model_copy(update={"columns": shown})
        situation.acts += topics
        return
    is_general = bool(asks) and not (
        situation.requested or topics or (situation.changed and not situation.is_untrained)
    )
    is_named = situation.is_untrained and situation.changed == [spec.key] and not (situation.wants_booking or topics)
    is_named &= all(condition.operator == "in" for condition in situation.conditions_on([str(spec.key)]))
    is_general |= is_named and not situation.requested
    if (
        situation.row
        and _must_offer(situation, bool(topics or is_general))
        and not (has(Offer, situation.acts) or has(Differs, situation.acts))
    ):
        situation.acts.append(Offer(domain=domain, row=situation.row))
    if situation.row or situation.booking:
        situation.acts += _facts(situation, is_general, database)
    elif situation.requested:
        situation.missing = spec.unmet(spec.needs if spec.key else spec.booking or [], situation.values)
    situation.acts += topics


def ask_again(situation: Situation) -> None:
    """A value that was not understood is asked for, with the likeliest reading if there is one."""
    unread = [move for move in every(Unclear, situation.moves) if move.column]
    if unread and not has(Request, situation.acts) and (unread[0].guess or unread[0].column != situation.spec.key):
        column = str(unread[0].column)
        for_booking = situation.wants_booking and not (situation.spec.key and situation.spec.slots[column].filters)
        dates = list(map(date.fromisoformat, unread[0].dates))
        situation.acts.append(
            Request(domain=situation.domain, column=column, for_booking=for_booking, guess=unread[0].guess, dates=dates)
        )


def _must_offer(situation: Situation, is_asked_about: bool) -> bool:
    """Facts, bookings and advice make sense only if the user knows which row they are of."""
    if situation.is_offered or situation.is_closing or situation.matches is None:
        return False
    moves = situation.moves
    if situation.is_untrained:  # Its facts name their row themselves, but not the search that found it.
        is_named = any(c.operator == "in" and c.column == situation.spec.key for c in situation.conditions)
        is_found = situation.is_searched and situation.matches.count == 1 and not (is_named or situation.is_picked)
        return is_found or not (situation.requested or is_asked_about)
    if situation.requested or is_asked_about or situation.wants_booking or has(Select, moves) or has(Undo, moves):
        return True
    if situation.is_searched and (situation.matches.count <= _FEW_MATCHES or not situation.is_in_state):
        return True
    return bool(has(Search, moves) and situation.conditions and not situation.changed and not has(Unclear, moves))


def _facts(situation: Situation, is_general: bool, database: Database) -> list[Inform]:
    domain, slots, row = situation.domain, situation.spec.slots, situation.row or {}
    columns = [
        column
        for column in situation.requested
        if column != REFERENCE and (slots[column].filter != "none" or column in situation.wishes)
    ]
    if situation.is_untrained and any(ask.topic for ask in every(Ask, situation.moves)):  # The notes may tell.
        columns += [name for name in row if name in slots and slots[name].kind == "prose" and name not in columns]
    if is_general:
        columns = [
            name
            for name in row
            if name in slots
            and name not in (situation.spec.key, *situation.spec.title)
            and name not in situation.constraints
        ]
    checks = [ask.whether for ask in every(Ask, situation.moves) if ask.whether]
    checks += [Condition(column, "in", ("yes",)) for column in situation.requested if slots[column].kind == "boolean"]
    holds = None
    if len(columns) == 1 and len(checks) == 1 and checks[0].column in row:
        holds = database.holds(domain, checks, row)
    counts = [name for name in situation.details if slots[name].kind == "count"]
    is_quote = has(Suppose, situation.moves) or set(counts) & set(situation.changed)
    is_priced = (
        is_quote
        and len(counts) == len(situation.spec.booking or ()) == 1
        and any(is_money(row.get(c, "")) for c in columns)
    )
    quantity = int(situation.details[counts[0]]) if is_priced and situation.details[counts[0]].isdecimal() else None
    quantity = quantity if quantity != 1 and not situation.wants_booking else None
    return [Inform(domain=domain, columns=columns, holds=holds, quantity=quantity)] if columns else []


def _no_match(situation: Situation, database: Database) -> NoMatch:
    domain, key = situation.domain, str(situation.spec.key)
    named, query = situation.conditions_on([key]), situation.query
    assert query is not None
    is_unknown = bool(named) and not database.count(domain, named)
    conditions, filters = (named, []) if is_unknown else (list(query.conditions), list(query.filters))
    columns = dict.fromkeys(condition.column for condition in situation.conditions if condition.column != key)
    loosen = [
        column for column in columns if matching.count(database, query, situation.conditions_on([column], others=True))
    ]
    return NoMatch(domain=domain, conditions=conditions, loosen=loosen, filters=filters)
