"""Settles each span's column and value, from the reader's guess, the cells and the tracker's vote."""

import re
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import OSA

from uniconv_hf.dialogue import DONTCARE, Pair, flatten
from uniconv_hf.language import grammar
from uniconv_hf.language.amounts import parse_amount
from uniconv_hf.language.text import value_keys
from uniconv_hf.language.times import parse_time
from uniconv_hf.reading import Kind, Role
from uniconv_hf.understand.reader import Span
from uniconv_hf.understand.scene import Scene
from uniconv_hf.understand.values import Fit, Match

OF_A_COLUMN = frozenset({Role.ANY, Role.SAME, Role.ASK, Role.LOW, Role.HIGH, Role.LOWER, Role.HIGHER})
"""The roles whose words name a column. The others' state a value."""
ORDERING = frozenset({Role.LOW, Role.HIGH, Role.LOWER, Role.HIGHER})

# In nats, added to the reader's log-probability of a column. Chosen on the validation split.
_FIT_GAIN = {Fit.EXACT: 5.0, Fit.SLIP: 3.5, Fit.MEANING: 1.5, Fit.GUESS: 0.0}
_PARSED_GAIN, _LABEL_GAIN = 2.0, 2.0
_TRACKER_GAIN, _CUE_GAIN = 2.0, 5.0
_VOTES = {Kind.TIME: 3.0, Kind.PLACE: 10.0, Kind.NAME: 4.0, Kind.CATEGORY: 4.0, Kind.NUMBER: 6.0}
"""For the column in which the tracker put these very words."""
_OPERATOR_WORDS = ("after", "before", "by")
_UNLIKELY = -0.7
"""The tracker copies any word into a slot. Such a copy counts only if the reader, too, thinks of some column."""
_MOST_DOUBT = 7.0
"""However sure the reader is against a column, the other sources together can outweigh it."""
_CUE_WORDS = 4
_USUAL_COUNT = 30
_DAWN = "05:00"
"""An open time before this is taken as p.m., where the schema sets no other."""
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
    chances = (logits - np.logaddexp.reduce(logits)).clip(min=-_MOST_DOUBT).tolist()
    options = [(chances[0], Link(span, domain, None))]
    tracked, cued = scene.tracked_at(span), _cued_time(span, pairs, scene)
    for pair, chance in zip(pairs, chances[1:], strict=True):
        gain, found = (_as_column if span.role in OF_A_COLUMN else _as_value)(span, pair, scene)
        if span.role not in OF_A_COLUMN and pair in tracked and (scene.is_known(pair) or chances[0] < _UNLIKELY):
            gain += _VOTES.get(columns[pair].kind, _TRACKER_GAIN)
        elif span.role not in OF_A_COLUMN and found.value and found.value == scene.tracks.changes.get(pair):
            gain += _TRACKER_GAIN
        options.append((chance + gain + _CUE_GAIN * (pair == cued), found))
    (best, found), (second, other) = sorted(options, key=lambda option: -option[0])[:2]
    is_close = best - second < _CLEAR_LEAD and other.value is not None and (domain, found.column) not in tracked
    return Link(span, domain, found.column, found.value, found.guess, found.is_sure and not is_close)


def _cued_time(span: Span, pairs: list[Pair], scene: Scene) -> Pair | None:
    """The time column whose cue in the schema comes last before a time, the operator's own word aside."""
    if span.role in OF_A_COLUMN or not grammar.parse_clock(span.text, "", None):
        return None
    lead = " ".join(re.split(r"[.?!;,]", scene.message[: span.start].lower())[-1].split()[-_CUE_WORDS:])
    cues = {
        pair: cue
        for pair in pairs
        if scene.values.columns[pair].kind == Kind.TIME and (cue := scene.values.schema.slot(*pair).cue)
    }
    found = {
        pair: ends[-1]
        for pair, cue in cues.items()
        if (ends := [m.end() for m in re.finditer(cue, lead) if m[0] not in _OPERATOR_WORDS])
    }
    return max(found, key=found.__getitem__, default=None)


def _as_column(span: Span, pair: Pair, scene: Scene) -> tuple[float, Link]:
    values, gain = scene.values, 0.0
    if values.is_about(span.text, pair) and values.columns[pair].kind not in (Kind.PLACE, Kind.TIME):
        gain += _LABEL_GAIN
    if span.role == Role.ASK:
        gain += _TRACKER_GAIN * any(pair[1] in slots for slots in scene.tracks.requested.values()) * (gain > 0)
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
    values = scene.values
    kind = values.columns[pair].kind
    if kind == Kind.YESNO:
        is_like = pair in scene.tracks.changes or values.is_like_label(span.text, pair)
        return _LABEL_GAIN * (1 if values.is_about(span.text, pair) else 0 if is_like else -3), Link(span, *pair, "yes")
    if kind in (Kind.NUMBER, Kind.TIME, Kind.DAY):
        value, is_sure = _parsed(span, pair, scene)
        gain = _PARSED_GAIN + _LABEL_GAIN * (kind == Kind.NUMBER and has_unit(span.text, pair, scene))
        return gain if value else -_UNREAD_COST, Link(span, *pair, value, is_sure=is_sure)
    match, tracked = _matched(span, pair, scene), scene.tracks.changes.get(pair)
    heard = tracked if pair in scene.tracked_at(span) else None
    near = match.value.lower() if match and match.fit == Fit.MEANING and match.value.lower() != heard else None
    is_longer = heard and match and set(value_keys(match.value)) < set(value_keys(heard))
    if heard and (is_longer or (pair in scene.tracks.familiar and (match is None or match.fit <= Fit.MEANING))):
        return _PARSED_GAIN, Link(span, *pair, heard, near)  # Catalan food is a wish of its own, if near to Spanish.
    if match and (match.fit > Fit.GUESS or match.value.lower() == tracked):
        value = values.schema.normalise(*pair, match.value)
        is_sure = match.fit == Fit.EXACT or kind == Kind.CATEGORY or value == tracked
        gain = _FIT_GAIN[match.fit if is_sure or kind != Kind.NAME else Fit.GUESS]
        return gain, Link(span, *pair, value, is_sure=is_sure)
    if tracked and OSA.distance(tracked, span.text.lower()) == 1:
        return _FIT_GAIN[Fit.SLIP], Link(span, *pair, tracked)
    guess = match.value.lower() if match else None
    if heard and not guess:
        return 0.0, Link(span, *pair, heard)
    is_a_noun = any(values.is_noun(span.text.split()[-1], domain) for domain in values.nouns)
    is_open = kind == Kind.PLACE and (values.columns[pair].is_detail or pair == scene.asked)
    is_open &= not grammar.parse_day(span.text, scene.today) and (
        pair == scene.asked or _follows_cue(span, pair, scene)
    )
    is_resolved = tracked and list(scene.tracks.changes.values()).count(tracked) == 1
    if is_open and not (is_a_noun or is_resolved or value_keys(span.text) == ["1"]):
        return -_UNREAD_COST, Link(span, *pair, " ".join(span.text.lower().split()).removeprefix("the "))
    return -_UNREAD_COST * (guess is None), Link(span, *pair, guess=guess)


def _follows_cue(span: Span, pair: Pair, scene: Scene) -> bool:
    cue = scene.values.schema.slot(*pair).cue
    return bool(cue and re.search(cue, " ".join(scene.message[: span.start].lower().split()[-2:])))


def _matched(span: Span, pair: Pair, scene: Scene) -> Match | None:
    """A cell that is spelt out counts whole, though the reader marked only a part of it."""
    values, column = scene.values, scene.values.columns[pair]
    mention = next((m for m in scene.mentions_in(span) if m.start <= span.start and span.end <= m.end), None)
    text = scene.message[mention.start : mention.end] if mention else span.text
    match = values.match(text, pair, by_meaning=mention is None)
    if not (column.kind == Kind.PLACE and column.is_detail) or (match and match.fit == Fit.EXACT):
        return match
    keys = [key for key in value_keys(text) if key not in ("my", "our", "that")]
    owner = scene.referent(text) if len(keys) == 1 or not match else None
    if keys in (["there"], ["here"], ["it"]):
        owners = [scene.record.domain] if scene.record.domain in scene.venues else list(scene.venues)
        owner = owners[0] if len(owners) == 1 else None
    if owner:
        return Match(scene.venues[owner][str(values.schema.domains[owner].key)], Fit.EXACT)
    is_tracked = match and match.value.lower() == scene.tracks.changes.get(pair)
    return match if is_tracked or len(keys) > 1 else None


def has_unit(text: str, pair: Pair, scene: Scene) -> bool:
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
        time, tracked = _time(span, pair, scene), scene.tracks.changes.get(pair)
        if column.is_detail and time != tracked == parse_time(span.text) and not slot.earliest and str(tracked) < _DAWN:
            return (tracked, False) if ":" in span.text else (time, False)  # "2:15" may be in the night.
        return time, True
    if grammar.is_signed(scene.message, span.start) or re.search(r"(?i)\d:\d|\d ?[ap]m\b", span.text):
        return None, False
    if slot.kind == "count" and column.is_detail:
        is_idiom = span.text.lower() in ("me", "one") and pair != scene.asked and pair not in scene.tracks.changes
        count = (
            None if is_idiom else grammar.parse_party(scene.message, span.start, span.end)
        )  # "Book one for me" gives no party.
        return str(count) if count else None, (count or 0) <= _USUAL_COUNT
    amount = parse_amount(span.text)
    return None if amount is None else f"{amount:.6f}".rstrip("0").removesuffix("."), True


def _time(span: Span, pair: Pair, scene: Scene) -> str | None:
    """An open "8" is 20:00 beside another booking at 20:00, as the "2" of "2 to 4pm" is 14:00."""
    slot, text = scene.values.schema.slot(*pair), span.text
    time = grammar.parse_clock(text, scene.message, slot.earliest or _DAWN)
    late = grammar.parse_clock(text, scene.message, "12:00")
    if time is None or late is None or time == late:
        return time if time is None or time <= "24:59" else None
    later = [other for other in scene.reading.spans if other.start >= span.end and other.role in (Role.MAX, Role.UNDER)]
    end = parse_time(later[0].text, _DAWN) if later and span.role in (Role.MIN, Role.OVER) else None
    earlier = [
        other for other in scene.reading.spans if other.end <= span.start and other.role in (Role.MIN, Role.OVER)
    ]
    start = parse_time(earlier[-1].text, _DAWN) if earlier and span.role in (Role.MAX, Role.UNDER) else None
    is_held = any(value == late for other, value in flatten(scene.record.state).items() if other[0] != pair[0])
    own = scene.record.state.get(pair[0], {}).get(pair[1], "")
    is_held |= "16:00" <= own <= "24:00" and time < "12:00" and late >= "17:00"  # "Make it 10:30", after 22:00
    return late if is_held or (end and late < end) or (start and time < start) else time
