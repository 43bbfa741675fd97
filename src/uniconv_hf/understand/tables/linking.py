"""Settles each span's column and value, from the reader's guess, the cells, and the labels that stand near it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product

import numpy as np

from uniconv_hf.language.amounts import parse_amount
from uniconv_hf.language.text import stem, value_keys
from uniconv_hf.query.tree import Condition, Operator
from uniconv_hf.reading import Kind, Role
from uniconv_hf.understand.reader import Span
from uniconv_hf.understand.scene import Heard
from uniconv_hf.understand.tables import quantities, serials
from uniconv_hf.understand.tables.catalogue import FUNCTION_WORDS, Catalogue
from uniconv_hf.understand.tables.matching import Fit, match
from uniconv_hf.understand.tables.quantities import Stated
from uniconv_hf.understand.tables.spotting import BOUNDS, VALUES

ORDERING = (Role.LOW, Role.HIGH, Role.LOWER, Role.HIGHER)
VAGUE = (Role.LITTLE, Role.MUCH)

# In nats, added to the reader's log-probability of a column. Chosen on the validation tables.
_FIT_GAIN = {Fit.EXACT: 11.0, Fit.PART: 7.5, Fit.SLIP: 6.5, Fit.MEANING: 4.0, Fit.GUESS: 1.0}
_PROSE_COST, _UNREAD_COST = 1.0, 2.0
_LABEL_GAIN, _NEIGHBOUR_GAIN, _CUE_GAIN, _MEANING_GAIN = 6.0, 3.0, 3.0, 6.0
_UNRELATED = 0.25
"""The cosine of a phrase and a label that have nothing to do with each other."""
_UNLIKE_A_FLAG = 4.0
"""Any words can pass for a yes/no column, and any number for a count, so being unlike the label counts more."""
_GUESS_GAIN = 3.0
"""The reader's column means little for words that it did not mark."""
_LOOSE_COST = 2.5
"""For one word of a name, or one common word of any cell."""
_ROWS_GAIN, _CLASH_COST = 2.5, 3.0
_MOST_DOUBT = 6.0
"""However sure the reader is against a column, the table can outweigh it."""
_LACKING = frozenset({"free", "no", "non"})
_RIVALS, _MARGIN, _MAX_READINGS = 3, 5.0, 100
_CLEAR_LEAD = 1.0


@dataclass(frozen=True)
class Link:
    span: Span
    column: str | None
    score: float
    stated: Stated | None = None
    """None if the words name the column, or are no value of it."""
    guess: Condition | None = None

    @property
    def conditions(self) -> tuple[Condition, ...]:
        return self.stated.conditions if self.stated else ()


def linked(spans: Sequence[Span], heard: Heard, catalogue: Catalogue) -> list[Link]:
    """The best reading of them all together: one that some row meets, and that gives no column two jobs."""
    options = [_options(span, heard, catalogue) for span in spans]
    while np.prod([len(own) for own in options], dtype=float) > _MAX_READINGS:
        max(options, key=lambda own: own[0].score - own[-1].score if own[1:] else -1).pop()
    if all(len(own) == 1 for own in options):
        return [own[0] for own in options]
    scored = sorted(((_score(links, heard, catalogue), links) for links in product(*options)), key=lambda one: -one[0])
    links, close = scored[0][1], [links for score, links in scored[1:] if scored[0][0] - score < _CLEAR_LEAD]
    doubted = {at for other in close for at, link in enumerate(other) if link.stated and link is not links[at]}
    return [
        replace(link, stated=replace(link.stated, is_sure=False)) if at in doubted and link.stated else link
        for at, link in enumerate(links)
    ]


def _score(links: Sequence[Link], heard: Heard, catalogue: Catalogue) -> float:
    total = sum(link.score for link in links)
    wishes = [link for link in links if link.conditions and link.span.role not in (Role.OLD, Role.CHECK, Role.ANY)]
    for first, second in combinations(links, 2):
        between = heard.message[first.span.end : second.span.start]
        if not (first.column and second.column):
            continue
        is_pair = bool(first.conditions and second.conditions) and is_coordinated(between)
        if first.column == second.column:
            is_list = catalogue.spec.slots[first.column].kind in ("list", "prose")
            roles = {first.span.role, second.span.role}
            clashes = roles == {Role.IS, Role.ASK} or (roles == {Role.IS} and not is_pair and not is_list)
            is_spelt_out = not roles.isdisjoint(ORDERING[2:]) and not roles.isdisjoint(BOUNDS)  # "Older, 8 or over"
            total += _CLASH_COST * (is_pair / 2 - clashes + is_spelt_out)
    searched = [link for link in wishes if link.column in catalogue.cells]
    searched = [link for link in searched if catalogue.columns[str(link.column)].kind not in (Kind.PLACE, Kind.NUMBER)]
    conditions = {link.column: link.conditions for link in searched}.values()
    has_rows = (
        not catalogue.cells or catalogue.database.count(catalogue.domain, [c for own in conditions for c in own]) > 0
    )
    return total + _ROWS_GAIN * has_rows


def is_coordinated(between: str) -> bool:
    return bool(re.fullmatch(r"(?i)\W*(?:[,/&–-]|\b(?:and|or|nor|to)\b)\W*(?:(?:an?|the|in) )?", between))


def _options(span: Span, heard: Heard, catalogue: Catalogue) -> list[Link]:
    chances = (span.columns - np.logaddexp.reduce(span.columns)).clip(min=-_MOST_DOUBT).tolist()
    options = [Link(span, None, chances[0])]
    is_literal = any(catalogue.exact(span.text, name) for name in catalogue.named) or any(map(str.isdigit, span.text))
    for name, chance in zip(catalogue.columns, chances[1:], strict=True):
        found = _as_value(span, name, heard, catalogue, not is_literal) if span.role in VALUES + VAGUE else None
        if span.role == Role.ANY or span.role not in VALUES + VAGUE:
            named = _as_column(span, name, catalogue)
            found = named if found is None or (named and named.score > found.score) else found
        options += [replace(found, score=found.score + chance)] if found else []
    options.sort(key=lambda link: -link.score)
    return [link for link in options[:_RIVALS] if link.score > options[0].score - _MARGIN]


def _naming(text: str, name: str, catalogue: Catalogue) -> float:
    """How much some words are a name of the column."""
    nearness = max(catalogue.nearness(text, catalogue.labels[name]))
    return _LABEL_GAIN * catalogue.likeness(text, name) + _MEANING_GAIN * (min(nearness, 0.7) - _UNRELATED)


def _as_column(span: Span, name: str, catalogue: Catalogue) -> Link | None:
    cells = catalogue.cells.get(name)
    if span.role in ORDERING and not (cells and cells.is_ordered):
        return None
    if span.role in (Role.MEAN, Role.TOTAL) and not (cells and catalogue.columns[name].kind == Kind.NUMBER):
        return None
    gain = _naming(span.text, name, catalogue)
    if span.role in ORDERING:
        gain = max(gain, _NEIGHBOUR_GAIN) if quantities.is_of_age(span.text, name, catalogue) else gain
        gain *= 1 if gain > 0 or len(span.text.split()) == 1 else _UNLIKE_A_FLAG
    return None if span.role == Role.KINDS and not cells else Link(span, name, gain)


def _as_value(span: Span, name: str, heard: Heard, catalogue: Catalogue, by_meaning: bool) -> Link | None:
    column, cells = catalogue.columns[name], catalogue.cells.get(name)
    near = _neighbours(span, name, heard, catalogue)
    has_yes = name in catalogue.named and catalogue.exact("yes", name) and catalogue.likeness(span.text, name)
    if column.kind == Kind.YESNO or (has_yes and name != catalogue.spec.key):
        is_turned = (
            column.label.endswith(" free")
            and _LACKING.isdisjoint(value_keys(span.text))
            and stem(column.label.split()[0]) in map(stem, value_keys(span.text))
        )
        wanted = Condition(name, "in", ("no" if (span.role == Role.NOT) != is_turned else "yes",))  # "No gluten"
        gain = _naming(span.text, name, catalogue) - _MEANING_GAIN * 0.05
        return (
            None
            if span.role in BOUNDS
            else Link(span, name, gain * (1 if gain > 0 else _UNLIKE_A_FLAG), Stated((wanted,)))
        )
    if (
        span.role in VAGUE
        and cells
        and cells.is_ordered
        and not (cells.has_scale and match(span.text, name, catalogue))
    ):
        stated = quantities.vague(quantities.directed(span, name, heard, catalogue), name, catalogue)
        return Link(span, name, _naming(span.text, name, catalogue), stated)
    if column.kind in (Kind.NUMBER, Kind.TIME, Kind.DAY):
        if column.kind == Kind.NUMBER:
            stated = quantities.number(span, name, heard, catalogue) if cells else quantities.party(span, name, heard)
        else:
            stated = (quantities.time if column.kind == Kind.TIME else quantities.day)(span, name, heard, catalogue)
        if stated is None:
            return Link(span, name, -_UNREAD_COST)
        counted = _counted(span, heard) if column.kind == Kind.NUMBER and stated.gain < 4 else ""
        named = _naming(counted, name, catalogue) if counted else _LABEL_GAIN * catalogue.likeness(span.text, name)
        near += 1.5 * (name == catalogue.price) * (stated.gain >= 3)
        return Link(span, name, stated.gain + near + named * (1 if named > 0 else _UNLIKE_A_FLAG), stated)
    if cells is None:
        value = catalogue.schema.normalise(catalogue.domain, name, span.text)
        is_listed = value in catalogue.spec.slots[name].values
        return Link(span, name, _FIT_GAIN[Fit.EXACT], Stated((Condition(name, "in", (value,)),))) if is_listed else None
    found = match(span.text, name, catalogue, by_meaning)
    if found is None:
        return Link(span, name, near - _UNREAD_COST)
    operators: tuple[Operator, Operator] = ("has_words", "lacks_words") if found.by_words else ("in", "not_in")
    operator = (
        quantities.OPERATORS[span.role] if span.role in BOUNDS and cells.has_scale else operators[span.role == Role.NOT]
    )
    values = tuple(value.lower() for value in found.values)
    condition = Condition(name, operator, values[:1] if span.role in BOUNDS and cells.has_scale else values)
    gain = _FIT_GAIN[found.fit] + near - _PROSE_COST * (cells.slot.kind == "prose")
    is_place = catalogue.is_address(name) or column.kind == Kind.PLACE  # "A boat" is not from "Old Boat Quay".
    is_loose = found.fit < Fit.EXACT and len(value_keys(span.text)) == 1 and (name == catalogue.spec.key or is_place)
    if is_loose and not span.chance and (is_place or catalogue.is_like_a_noun(span.text)):
        return None
    gain -= _LOOSE_COST * (found.fit == Fit.PART and (is_loose or not catalogue.is_rare(span.text.lower())))
    gain += _GUESS_GAIN * (
        not span.chance and found.fit >= Fit.SLIP and any(map(catalogue.is_rare, value_keys(span.text)))
    )
    is_code = cells.slot.kind == "code"
    if is_code and serials.could_count(span) and not serials.is_introduced(span, name, heard, catalogue):
        if not serials.stands_for_a_row(span, heard, catalogue):
            return None
        is_code = False
    gain -= _FIT_GAIN[Fit.PART] * (span.text.isdecimal() and not is_code)
    if found.fit == Fit.GUESS:
        return Link(span, name, gain, guess=condition)
    is_sure = found.fit == Fit.EXACT or name != catalogue.spec.key
    return Link(span, name, gain, Stated((condition,), is_sure=is_sure, is_vague=found.fit == Fit.MEANING))


def _counted(span: Span, heard: Heard) -> str:
    """What a number is a number of: "2 tickets" is no number of stops."""
    after = re.match(r"[ -]([^\W\d]+)", heard.message[span.end :]) if len(span.text.split()) == 1 else None
    words = [key for key in value_keys(span.text) if key.isalpha() and parse_amount(key) is None]
    words = words or ([after[1].lower()] if after else [])
    is_taken = after and any(other.start == span.end + 1 and other.role != Role.THING for other in heard.reading.spans)
    return "" if is_taken else " ".join(word for word in words if word not in FUNCTION_WORDS)


def _neighbours(span: Span, name: str, heard: Heard, catalogue: Catalogue) -> float:
    """For the column's label or cue among the few words around a value, up to the next value."""
    others = [other for other in heard.reading.spans if other.role != Role.THING]
    start = max((other.end for other in others if other.end <= span.start), default=0)
    end = min((other.start for other in others if other.start >= span.end), default=len(heard.message))
    before = " ".join(re.split(r"[.?!;,] ", heard.message[start : span.start])[-1].split()[-5:])
    after = " ".join(re.split(r"(?i)[.?!;,]| (?:and|but|with) ", heard.message[span.end : end])[0].split()[:2])
    cue = catalogue.spec.slots[name].cue if catalogue.columns[name].kind in (Kind.PLACE, Kind.TIME) else None
    is_cued = cue and re.search(cue, " ".join(before.lower().split()[-2:]))
    words = " ".join(word for word in f"{before} {after}".split() if not catalogue.is_noun(word))
    is_beside = (
        catalogue.likeness(" ".join(before.split()[-2:] + after.split()[:1]), name) == 1 and name != catalogue.spec.key
    )
    return _NEIGHBOUR_GAIN * (catalogue.likeness(words, name) + is_beside) + _CUE_GAIN * bool(is_cued)
