"""Infers a schema from dialogues and tables. Names may come from any split; values only from training and tables."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import ValidationError

from uniconv_hf.data.own.draft import Draft
from uniconv_hf.dialogue import DONTCARE, Dialogue, Pair, flatten, is_dontcare
from uniconv_hf.errors import UniConvError, first_problem
from uniconv_hf.language.text import identifier, plain_name, word_key
from uniconv_hf.language.times import is_time, parse_time
from uniconv_hf.schema import COUNT, REFERENCE, Schema
from uniconv_hf.tables.sheets import Sheet

_MAX_CHOICES = 12
_NEARLY_ALL = 0.9
_BOOKING_SHARE = 0.15
"""A domain can be booked if the replies confirm a booking in this share of its dialogues."""
_CONFIRMATION = re.compile(
    r"\b(?:booked|reserved|purchased|enrolled|(?:is|are|been|purchase|booking) confirmed|your reference)\b[^?]*$", re.I
)
_DIGITAL = re.compile(r"\d:\d|\d ?[ap]\.?m\b")
_BOUNDS = {"at_least": re.compile("leave|depart|after|earliest"), "at_most": re.compile("arriv|before|latest")}

Labels = dict[str, dict[str, list[str]]]
"""Domain to slot to the values that training dialogues give it, once a dialogue."""


def labels_of(draft: Draft) -> Labels:
    """Every slot that a state holds, under its first spelling."""
    labels: Labels = defaultdict(dict)
    spellings: dict[Pair, Pair] = {}
    domains: dict[str, str] = {}

    def values(domain: str, slot: str) -> list[str]:
        domain = domains.setdefault(identifier(domain), plain_name(domain))
        domain, slot = spellings.setdefault((domain, identifier(slot)), (domain, plain_name(slot)))
        return labels[domain].setdefault(slot, [])

    for pair, declared in draft.declared.items():
        if declared.tracked:
            values(*pair)
    for entry in draft.entries:
        for pair, value in dict.fromkeys(item for turn in entry.dialogue.turns for item in flatten(turn.state).items()):
            options = [option.strip().lower() for option in value.split("|") if not is_dontcare(option)]
            values(*pair).extend(filter(None, options) if entry.split == "train" else ())
    return dict(labels)


def infer_schema(draft: Draft, labels: Labels, sheets: Mapping[str, Sheet]) -> Schema:
    """`sheets` has the table of each domain that has one."""
    if not labels:
        raise UniConvError("No turn of the data has a state, so there is nothing to track; label some values.")
    train = [entry.dialogue for entry in draft.entries if entry.split == "train"]
    domains = {domain: _domain(domain, slots, sheets.get(domain), draft, train) for domain, slots in labels.items()}
    try:
        return Schema.model_validate({"domains": domains})
    except ValidationError as error:
        raise UniConvError(f"No schema can be inferred from the data: {first_problem(error)}.") from None


def _domain(
    domain: str, labels: dict[str, list[str]], sheet: Sheet | None, draft: Draft, train: Sequence[Dialogue]
) -> dict[str, Any]:
    declared = {identifier(s): slot for (d, s), slot in draft.declared.items() if identifier(d) == identifier(domain)}
    columns = sheet.columns if sheet else []
    cells = {c: [row[c] for row in sheet.rows if c in row] for c in map(identifier, columns)} if sheet else {}
    asked = [pair for e in draft.entries for t in e.dialogue.turns for pair in _pairs(t.requested or {})]
    others = [slot for owner, slot in [*draft.declared, *asked] if identifier(owner) == identifier(domain)]
    names = {identifier(name): name for name in reversed([*labels, *map(plain_name, others)])}
    key = _key(domain, cells) if cells else None
    kept = [column for column in columns if not declared or identifier(column) in (key, *declared)]
    names = {identifier(column): plain_name(column) for column in kept if plain_name(column) != COUNT} | names

    slots: dict[str, dict[str, Any]] = {}
    for name in dict.fromkeys([*labels, *names.values()]):
        column, closed = (
            identifier(name),
            declared[identifier(name)].closed_values if identifier(name) in declared else [],
        )
        slots[name] = _slot(name, labels.get(name), cells.get(column), closed, is_key=column == key)
        if key and name in labels and column not in cells:
            slots[name]["filter"] = "none"
    spec: dict[str, Any] = {"slots": slots, "key": names[key] if key else None}
    needed, is_asked = _booking(domain, train), REFERENCE in slots and REFERENCE not in (*labels, *cells)
    if needed is not None or is_asked:
        details = [slot for slot in labels if identifier(slot) not in cells]
        spec["booking"] = [slot for slot in details if needed is None or identifier(slot) in needed]
        if is_asked or REFERENCE not in slots:
            slots[REFERENCE] = {"kind": "code", "tracked": False}
    return spec


def _pairs(requested: Mapping[str, list[str]]) -> list[Pair]:
    return [(domain, slot) for domain, slots in requested.items() for slot in slots]


def _key(domain: str, cells: Mapping[str, list[str]]) -> str:
    """A column called a name, or else the first whose cells all differ; one of words rather than of numbers."""
    own, rows = identifier(domain), max(map(len, cells.values()))
    named = [column for column in ("name", "title", f"{own}name", f"{own}title", own, f"{own}id") if column in cells]
    distinct = [column for column, found in cells.items() if len(set(found)) == rows]
    worded = [column for column in distinct if not any(cell.isdecimal() for cell in cells[column])]
    return [*named, *worded, *distinct, *cells][0]


def _slot(
    name: str, labels: list[str] | None, cells: list[str] | None, closed: list[str], is_key: bool
) -> dict[str, Any]:
    """`labels` is None for a slot that no state holds."""
    values = {cell.lower() for cell in cells or ()} or set(labels or ()) or {v.lower() for v in closed} - {DONTCARE}
    kind = _kind(values, strict=bool(cells), padded=labels is None)
    slot: dict[str, Any] = {"tracked": labels is not None}
    if is_key:
        return slot | {"kind": "code" if kind == "code" or (kind == "count" and labels is None) else "name"}
    if labels is None:
        return slot | {"kind": kind}
    if kind == "time":
        bound = next((bound for bound, words in _BOUNDS.items() if words.search(name)), "equal")
        slot |= {"filter": bound} | ({"earliest": "10:00"} if _is_after_morning(values) else {})
    elif kind == "boolean":
        slot["values"] = ["yes", "no"]
    elif kind == "text" and name in ("departure", "destination", "origin"):
        kind = "place"
    elif kind == "text" and (closed or (cells and len(values) <= min(_MAX_CHOICES, len(cells) / 2))):
        kind, slot["values"] = "choice", sorted({value.lower() for value in closed} - {DONTCARE} or values)
    elif kind == "text" and (re.search("name|title", name) or _look_like_names(values)):
        kind = "name"
    return slot | {"kind": kind}


def _kind(values: set[str], strict: bool, padded: bool) -> str:
    """A table's cells must all be of the kind, or it would be refused. A long or `padded` number is a code."""

    def hold(test: Any) -> bool:
        return bool(values) and sum(map(bool, map(test, values))) >= (1 if strict else _NEARLY_ALL) * len(values)

    if values and values <= {"yes", "no", "true", "false", "y", "n"}:
        return "boolean"
    if hold(lambda value: (is_time(value) or (_DIGITAL.search(value) and len(value) < 12)) and parse_time(value)):
        return "time"
    if hold(lambda value: re.fullmatch(r"0|[1-9]\d{0,3}", word_key(value)) and value.isalnum()):
        return "count"
    is_code = hold(lambda value: re.fullmatch(r"[a-z]{0,4}[-\d ()+]{3,}[a-z]{0,2}", value) and re.search(r"\d", value))
    return "code" if is_code and (padded or strict) else "text"


def _is_after_morning(times: set[str]) -> bool:
    return all((parse_time(time) or "24") >= "10:00" for time in times)


def _look_like_names(values: set[str]) -> bool:
    return len(values) >= 5 and sum(" " in value for value in values) >= 0.4 * len(values)


def _booking(domain: str, train: Sequence[Dialogue]) -> set[str] | None:
    """The slots that nearly every confirmed booking had, by their identifiers. None if nothing gets booked."""
    dialogues, confirmed, filled = 0, 0, Counter[str]()
    for dialogue in train:
        previous: dict[str, str] = {}
        is_latest = has_confirmed = False
        for turn, before in zip(dialogue.turns, [None, *dialogue.turns], strict=False):
            state = next((slots for name, slots in turn.state.items() if identifier(name) == identifier(domain)), {})
            is_latest = state != previous or (is_latest and before is not None and before.state == turn.state)
            if is_latest and not has_confirmed and _CONFIRMATION.search(turn.system or ""):
                has_confirmed = True
                filled.update(map(identifier, state))
            previous = state
        dialogues, confirmed = dialogues + bool(previous), confirmed + has_confirmed
    if not confirmed or confirmed < _BOOKING_SHARE * dialogues:
        return None
    return {slot for slot, count in filled.items() if count >= _NEARLY_ALL * confirmed}
