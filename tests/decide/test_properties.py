"""What holds for any conversation, whatever was understood and whatever the generator proposes."""

import re
from dataclasses import replace

import pytest
from desk import DETAILS, ROUTE, TAXI, TOWN, Desk, where, wish
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from plain_filter import ORDERED, columns, conditions, matching, orders

from uniconv_hf.agent import acts as a
from uniconv_hf.agent import moves as m
from uniconv_hf.agent.booking import Booking, BookingRefused
from uniconv_hf.agent.picking import every
from uniconv_hf.agent.record import MAX_PASSED_OVER, MAX_UNDO, ConversationRecord
from uniconv_hf.decide.rows import MAX_LISTED

QUICK = settings(max_examples=120, derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck])
READY = {
    "restaurant": DETAILS,
    "hotel": wish(bookpeople="2", bookday="friday", bookstay="3"),
    "train": [*ROUTE, *wish(bookpeople="2")],
    "taxi": TAXI,
    "attraction": [m.Search()],
}
CONSENTS = [m.Book(), m.Book(is_answer=True), m.Affirm()]
DOUBTS = [m.Book(is_plain=False), m.Book(is_plain=False, is_hedged=True), m.Affirm(is_plain=False), m.Suppose()]
DOUBTS += [m.Unclear("with a [view]"), m.Unclear("will it rain", "off_topic"), m.Deny(), m.Deny(of_booking=True)]
OTHERS = [m.Search(), m.Undo(), m.Drop(), m.Ask(), m.Ask(topic="dogs"), m.Change(), m.Cancel(), m.Status()]
OTHERS += [m.HandOff(), m.Greet(), m.Close(), m.Close(is_final=True)]
CANDIDATES = [
    "how about [name] ?",
    "there are [choice] of them . do you have an area in mind ?",
    "booking was successful . your reference is [ref] .",
    "sure , [trainid] leaves at [leaveat] . shall i book it ?",
    "yes , the phone number is [phone] . anything else ?",
    "would you like me to book it ?",
    "for how many people ?",
    "sorry , nothing matches .",
]


def moves_in(domain):
    common = [st.sampled_from(moves) for moves in (CONSENTS, DOUBTS, OTHERS, READY[domain])]
    if domain == "taxi":
        return st.one_of(*common, st.sampled_from(wish("taxi", arriveby="18:00", destination="alba")))
    column = st.sampled_from(columns(domain))
    name = st.sampled_from([next(iter(row.values())).lower() for row in TOWN[domain]])
    ordered = st.sampled_from([own for own in columns(domain) if own in ORDERED])
    wishes = st.builds(m.Constrain, conditions(domain), adds=st.booleans(), is_sure=st.booleans())
    return st.one_of(
        *common,
        wishes,
        st.builds(where, ordered, st.sampled_from(["less_than", "more_than"])),
        st.builds(m.Drop, column, st.booleans()) | st.builds(m.Ask, column),
        st.builds(m.Sort, orders(domain)),
        st.builds(m.List, st.booleans()),
        st.builds(m.Compare, st.none() | orders(domain), names=st.just(()) | st.tuples(name, name)),
        st.builds(m.Select, st.integers(-2, 3)) | st.builds(m.Select, name=name) | st.just(m.Select(is_other=True)),
        st.sampled_from(wish(bookpeople="5") if domain != "attraction" else [m.Search()]),
    )


MOVES = {domain: moves_in(domain) for domain in READY}


@st.composite
def conversations(draw):
    """Most turns stay in one domain, and many give every detail or consent, so that bookings are frequent."""
    home, turns = draw(st.sampled_from(list(READY))), []
    for _ in range(draw(st.integers(1, 8))):
        domain = draw(st.sampled_from([home] * 15 + list(READY)))
        moves = [*READY[domain] * draw(st.booleans()), *draw(st.lists(MOVES[domain], max_size=2))]
        moves += draw(st.lists(st.sampled_from(CONSENTS), min_size=not moves, max_size=1))
        aside = draw(st.sampled_from([[]] * 7 + [[replace(move, domain="taxi") for move in (*TAXI, m.Book())]]))
        result = draw(st.sampled_from([Booking(f"REF{len(turns)}")] * 3 + [BookingRefused("Full"), None]))
        candidates = draw(st.lists(st.sampled_from(CANDIDATES), max_size=2))
        turns.append(
            (aside * (domain != "taxi") + [replace(move, domain=domain) for move in moves], candidates, result)
        )
    return turns


def play(turns, confirm="doubtful"):
    """After each turn: the desk, the moves, and the requests that reached the callback."""
    desk = Desk(confirm=confirm)
    for moves, candidates, desk.result in turns:
        desk.requests = []
        desk.say(moves, *candidates)
        yield desk, moves, desk.requests


@QUICK
@given(conversations())
def test_the_callback_runs_only_on_a_plain_request_or_yes_with_nothing_in_doubt(turns):
    for _, moves, requests in play(turns):
        for request in requests:
            own = [move for move in moves if move.domain == request.domain]
            assert any(move.is_plain for move in own if isinstance(move, m.Book | m.Affirm))
            assert not any(isinstance(move, m.Unclear | m.Suppose) for move in own)


@QUICK
@given(conversations())
def test_a_request_that_is_not_plain_stops_the_whole_messages_booking(turns):
    for _, moves, requests in play(turns):
        assert not {request.domain for request in requests} & {b.domain for b in every(m.Book, moves) if not b.is_plain}


@QUICK
@given(conversations())
def test_every_confirmation_is_of_a_result_of_the_callback(turns):
    made = {}
    for desk, _, requests in play(turns):
        new = {(r.domain, desk.result.reference): r for r in requests if isinstance(desk.result, Booking)}
        assert not {r.idempotency_key for r in requests} & {r.idempotency_key for r in made.values()}
        made |= new
        confirmations = every(a.Confirm, desk.wording.acts)
        assert {(act.domain, act.values["ref"]) for act in confirmations if act.is_new} == new.keys()
        for act in confirmations:
            assert made[act.domain, act.values["ref"]].row == act.row
            assert act.values["ref"] in desk.reply
        assert made or not re.search(r"successful|have booked|REF\d", desk.reply)


@QUICK
@given(conversations())
def test_no_row_outside_the_query_is_offered_listed_or_booked(turns):
    for desk, _, requests in play(turns):
        if query := desk.focus.query:
            acts = [act for act in desk.wording.acts if act.domain == query.domain]
            rows = [act.row for act in acts if isinstance(act, a.Offer | a.Propose)]
            rows += [row for act in every(a.Listing, acts) for row in act.rows]
            rows += [request.row for request in requests if request.domain == query.domain]
            assert [row for row in rows if row not in matching(query)] == []
            assert sorted(desk.matches) == desk.names(matching(query))


@QUICK
@given(conversations())
def test_a_row_is_booked_only_once_it_was_shown_or_named(turns):
    heard = ""
    for desk, moves, requests in play(turns):
        wanted = [move.condition for move in every(m.Constrain, moves) if move.condition.operator == "in"]
        heard += str([*wanted, *every(m.Select, moves), *every(m.Compare, moves)]).lower()
        for request in requests:
            assert request.row is None or next(iter(request.row.values())).lower() in heard
        heard += desk.reply.lower()


@QUICK
@given(conversations())
def test_with_confirm_always_a_booking_follows_its_own_proposal(turns):
    proposed = []
    for desk, _, requests in play(turns, "always"):
        for request in requests:
            details = {s: v for s, v in request.slots.items() if s.startswith("book") or request.row is None}
            assert (request.domain, request.row, details) in proposed
        proposed = [(act.domain, act.row, act.details) for act in every(a.Propose, desk.wording.acts)]
        assert len(proposed) == desk.reply.count("Shall I book ") - desk.wording.template.count("shall i book it")


@pytest.mark.parametrize("confirm", ["doubtful", "always"])
@settings(QUICK, max_examples=80)
@given(conversations())
def test_a_reply_is_never_empty_and_has_no_placeholder(confirm, turns):
    for desk, *_ in play(turns, confirm):
        assert re.fullmatch(r"[^][{}_]+[.?!]", desk.reply)
        assert not re.search(r"\bNone\b|dontcare|\||  ", desk.reply)


@QUICK
@given(conversations())
def test_the_record_survives_json_and_stays_bounded(turns):
    for desk, *_ in play(turns):
        record, text = desk.record, desk.record.to_json()
        desk.record = ConversationRecord.from_json(text)
        assert desk.record == record
        assert len(record.earlier) <= MAX_UNDO and len(text) < 20_000
        assert all(len(rows) <= MAX_LISTED for rows in record.shown.values())
        assert all(len(set(own)) == len(own) for own in (record.wants_booking, record.chosen))


def test_the_record_stops_growing():
    desk, sizes = Desk(), []
    for _ in range(2):
        for _ in range(MAX_PASSED_OVER + 2):
            for moves in (wish(food="italian"), m.Select(is_other=True), wish(name="cedar"), m.List()):
                desk.say(moves)
        desk.record.ages = {}
        sizes.append(len(desk.record.to_json()))
    assert sizes[1] <= sizes[0] + 20
