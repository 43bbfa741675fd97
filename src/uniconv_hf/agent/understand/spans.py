"""Settles each span's column and value, from the reader's guess, the cells and the tracker's vote."""

import re
from dataclasses import dataclass

import numpy as np

from uniconv_hf.agent.understand import grammar
from uniconv_hf.agent.understand.reader import Span
from uniconv_hf.agent.understand.scene import Scene
from uniconv_hf.agent.understand.values import Fit, Match
from uniconv_hf.amounts import parse_amount
from uniconv_hf.dialogue import DONTCARE, Pair, flatten
from uniconv_hf.reading import Kind, Role
from uniconv_hf.text import value_keys
from uniconv_hf.times import parse_time

OF_A_COLUMN = frozenset({Role.ANY, Role.SAME, Role.ASK, Role.LOW, Role.HIGH, Role.LOWER, Role.HIGHER})
"""The roles whose words name a column. The others' state a value."""
ORDERING = frozenset({Role.LOW, Role.HIGH, Role.LOWER, Role.HIGHER})

# In nats, added to the reader's log-probability of a column. Chosen on the validation split.
_FIT_GAIN = {Fit.EXACT: 5.0, Fit.SLIP: 3.5, Fit.MEANING: 1.5, Fit.GUESS: 0.0}
_PARSED_GAIN, _TRACKER_GAIN, _LABEL_GAIN, _ASKED_GAIN = 2.0, 1.5, 2.0, 1.0
_UNREAD_COST = 1.0
_CLEAR_LEAD = 1.5


@dataclass(frozen=True)
class Link:
    span: Span
    domain: str
    column: str | None
    value: str | None = None
    """As a state holds it. None if the words are no value of the column."""
    guess: str | None = None
    is_sure: bool = True


def link(span: Span, domain: str, scene: Scene) -> Link:
    columns = scene.values.columns
    pairs = [pair for pair in columns if pair[0] == domain]
    logits = span.columns[[0, *(1 + number for number, pair in enumerate(columns) if pair[0] == domain)]]
    chances = (logits - np.logaddexp.reduce(logits)).clip(min=-9).tolist()
    options = [(chances[0], Link(span, domain, None))]
    for pair, chance in zip(pairs, chances[1:], strict=True):
        gain, found = (_as_column if span.role in OF_A_COLUMN else _as_value)(span, pair, scene)
        options.append((chance + gain + _ASKED_GAIN * (pair == scene.asked and span.role != Role.ASK), found))
    (best, found), (second, other) = sorted(options, key=lambda option: -option[0])[:2]
    is_close = best - second < _CLEAR_LEAD and other.value is not None
    return Link(span, domain, found.column, found.value, found.guess, found.is_sure and not is_close)


def _as_column(span: Span, pair: Pair, scene: Scene) -> tuple[float, Link]:
    values, gain = scene.values, 0.0
    if values.is_about(span.text, pair) and values.columns[pair].kind not in (Kind.PLACE, Kind.TIME):
        gain += _LABEL_GAIN
    if span.role == Role.ASK:
        gain += _TRACKER_GAIN * any(pair[1] in slots for slots in scene.tracks.requested.values()) * (gain > 0 or 0.5)
    elif span.role == Role.ANY:
        gain += _TRACKER_GAIN * (scene.tracks.changes.get(pair) == DONTCARE)
        gain += _LABEL_GAIN * any(
            m.start < span.end and span.start < m.end and (e.domain, e.slot) == pair
            for m in scene.mentions
            for e in m.entries
        )
    value = _same(span, pair, scene) if span.role == Role.SAME else None
    return gain + _TRACKER_GAIN * bool(value), Link(span, *pair, value)


def _same(span: Span, pair: Pair, scene: Scene) -> str | None:
    """The tracker's value, or else the only one that the earlier domains, or the one that is named, hold."""
    if (tracked := scene.tracks.changes.get(pair)) and tracked != DONTCARE:
        return tracked
    columns, held = scene.values.columns, flatten(scene.record.state)
    held = {(domain, s): cell.lower() for domain, row in scene.venues.items() for s, cell in row.items()} | held
    kind = columns[pair].kind
    alike = {
        other[0]: value
        for other, value in held.items()
        if other[0] != pair[0] and value != DONTCARE and other in columns
        if other[1] == pair[1] or kind == columns[other].kind == Kind.DAY
    }
    owners = [
        scene.referent(s.text) for s in scene.reading.spans if s.start >= span.end and s.role in (Role.THING, Role.IS)
    ]
    found = {alike[owner] for owner in owners[:1] if owner in alike} or set(alike.values())
    return found.pop() if len(found) == 1 and pair[1] not in scene.record.state.get(pair[0], {}) else None


def _as_value(span: Span, pair: Pair, scene: Scene) -> tuple[float, Link]:
    kind, tracked = scene.values.columns[pair].kind, scene.tracks.changes.get(pair)
    if kind == Kind.YESNO:
        return _LABEL_GAIN * scene.values.is_about(span.text, pair), Link(span, *pair, "yes")
    if kind in (Kind.NUMBER, Kind.TIME, Kind.DAY):
        value, is_sure = _parsed(span, pair, scene)
        if value is None:
            return -_UNREAD_COST, Link(span, *pair)
        gain = _PARSED_GAIN + _TRACKER_GAIN * (value == tracked)
        return gain + _LABEL_GAIN * (kind == Kind.NUMBER and _has_unit(span.text, pair, scene)), Link(
            span, *pair, value, is_sure=is_sure
        )
    match = _matched(span, pair, scene)
    if match and match.fit > Fit.GUESS:
        value = scene.values.schema.normalise(*pair, match.value)
        is_sure = match.fit == Fit.EXACT or kind == Kind.CATEGORY or value == tracked
        return _FIT_GAIN[match.fit] + _TRACKER_GAIN * (value == tracked), Link(span, *pair, value, is_sure=is_sure)
    slot, guess = scene.values.schema.slot(*pair), match.value.lower() if match else None
    if (
        tracked
        and tracked != DONTCARE
        and (tracked == guess or (kind != Kind.CATEGORY and set(value_keys(tracked)) & set(value_keys(span.text))))
    ):
        return _TRACKER_GAIN, Link(span, *pair, tracked)
    if slot.values or not slot.tracked or (kind == Kind.PLACE and scene.values.domain_of(span.text)):
        return -_UNREAD_COST * (guess is None), Link(span, *pair, guess=guess)
    literal = " ".join(span.text.lower().split()).removeprefix("the ")
    is_tracked = bool(tracked) and set(value_keys(str(tracked))) <= set(value_keys(literal))
    return _TRACKER_GAIN * is_tracked - _UNREAD_COST * (guess is None), Link(
        span, *pair, tracked if is_tracked else literal, guess, is_tracked
    )


def _matched(span: Span, pair: Pair, scene: Scene) -> Match | None:
    """A cell that is spelt out counts whole, though the reader marked a part of it or a word more."""
    values, is_free_place = (
        scene.values,
        scene.values.columns[pair].kind == Kind.PLACE and scene.values.columns[pair].is_detail,
    )
    for mention in scene.mentions:
        if mention.start <= span.start and span.end <= mention.end:
            text = scene.message[mention.start : mention.end]
            is_a_kind = all(values.columns[e.domain, e.slot].kind == Kind.CATEGORY for e in mention.entries)
            if not (is_free_place and is_a_kind):
                return values.match(text, pair, by_meaning=False)
    if is_free_place:
        exact = values.match(span.text, pair)
        if exact and exact.fit == Fit.EXACT:
            return exact
        owner = (
            scene.referent(span.text)
            if len(value_keys(span.text)) <= 2 and not (exact and len(value_keys(span.text)) > 1)
            else None
        )
        if value_keys(span.text) in (["there"], ["here"], ["it"]):
            owner = (
                scene.record.domain
                if scene.record.domain in scene.venues
                else next(iter(scene.venues), None)
                if len(scene.venues) == 1
                else None
            )
        if owner:
            return Match(scene.venues[owner][str(values.schema.domains[owner].key)], Fit.SLIP)
    return values.match(span.text, pair)


def _has_unit(text: str, pair: Pair, scene: Scene) -> bool:
    column = scene.values.columns[pair]
    units = {
        key.removesuffix("s") for words in (column.label, *column.cells) for key in value_keys(words) if key.isalpha()
    }
    return any(key.removesuffix("s") in units - {"of", "number"} for key in value_keys(text))


def _parsed(span: Span, pair: Pair, scene: Scene) -> tuple[str | None, bool]:
    column, slot = scene.values.columns[pair], scene.values.schema.slot(*pair)
    if column.kind == Kind.DAY:
        return grammar.parse_day(span.text, scene.today) or (None, False)
    if column.kind == Kind.TIME:
        return _time(span, pair, scene), True
    is_signed = re.search(r"(?:^|\s)-$", scene.message[: span.start])
    if is_signed or re.search(r"(?i)\d:\d|\d ?[ap]m\b", span.text):
        return None, False
    if slot.kind == "count" and column.is_detail:
        count = grammar.parse_count(span.text)
        return str(count) if count else None, True
    amount = parse_amount(span.text)
    return None if amount is None else f"{amount:.6f}".rstrip("0").removesuffix("."), True


def _time(span: Span, pair: Pair, scene: Scene) -> str | None:
    """An open "8" is 20:00 beside another booking at 20:00, as the "2" of "2 to 4pm" is 14:00."""
    slot, text = scene.values.schema.slot(*pair), span.text
    time = grammar.parse_clock(text, scene.message, slot.earliest or "05:00")
    late = grammar.parse_clock(text, scene.message, "12:00")
    if time is None or late is None or time == late:
        return time if time is None or time <= "24:59" else None
    later = [other for other in scene.reading.spans if other.start >= span.end and other.role in (Role.MAX, Role.UNDER)]
    end = parse_time(later[0].text, "05:00") if later and span.role in (Role.MIN, Role.OVER) else None
    earlier = [
        other for other in scene.reading.spans if other.end <= span.start and other.role in (Role.MIN, Role.OVER)
    ]
    start = parse_time(earlier[-1].text, "05:00") if earlier and span.role in (Role.MAX, Role.UNDER) else None
    is_held = any(value == late for other, value in flatten(scene.record.state).items() if other[0] != pair[0])
    return late if is_held or (end and late < end) or (start and time < start) else time
