"""Lessons from MultiWOZ's users."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from uniconv_hf.data.reading.cues import BOOKS, COLUMN_WORDS, DOUBTS, OF_BOOKING, UNMARKED, value_pattern
from uniconv_hf.data.reading.lesson import (
    ANY_BOUND,
    ANY_ROLE,
    NO_ROLE,
    Intents,
    Lesson,
    Mark,
    Part,
    cut,
    find,
    intents,
    roles,
)
from uniconv_hf.data.reading.phrasings import Table
from uniconv_hf.dialogue import DONTCARE, Dialogue, Turn, changes
from uniconv_hf.reading import Context, Kind
from uniconv_hf.schema import REFERENCE, Schema

_ORDERS = re.compile(
    r"(?i)reference|booked|reserved|(?:need|like|get|make)\b[^.?]{0,25}(?:ticket|seat|reservation|table|room)"
)
_REFUSES = re.compile(r"(?i)(?:\bnot?|n't) (?:\w+ ){0,4}(?:book|reserv|ticket)")
_NEGATES = re.compile(r"(?i)\b(?:not?|\w+n'?t|without|instead|than|but|except)\b")
_OPENS = re.compile(r"(?i)(?:yes|yeah|yep|sure|(no|nope)(?=[,.]))\b[,.!]?")
_YES = re.compile(r"(?i)\W*(?:yes|yeah|yep|sure)\b")
_CLOSES = re.compile(r"(?i)thank|bye|(?:that|this)\S* (?:\w+ ){0,3}(?:all|everything)\b|all (?:i|that i) need|all set")
_OF_REFERENCE = re.compile(r"(?i)reference|confirmation (?:number|code)|booking number")
_POINTS_BACK = (
    r"(?:both|two|2) (?:places|locations)|(?<=between )(?:both|them|the two)|(?:booked|booking|reservation) time|"
    r"in time|(?<=by )(?:my|our|the) (?:reservation|booking)"
)
_SMALL_TALK = intents("yes no chat thanks help pick")
_ORDINARY = _SMALL_TALK | intents("find ask another bye list count")
_OPERATORS = {"after": "over", "by": "max", "before": "under", "at": "is", "around": "is"}
_BOUNDS = re.compile(
    r"(?i)\b(?:not?|\w+n't|or|least|most|latest|earliest|more|less|than|over|under|above|below|up|minimum|between)\b"
)


def multiwoz_lessons(dialogues: Iterable[Dialogue], schema: Schema, tables: Mapping[str, Table]) -> Iterator[Lesson]:
    """`tables` has an invented table for each domain, with the schema's slots as its columns."""
    for dialogue in dialogues:
        for previous, turn in zip([Turn("", {}), *dialogue.turns], dialogue.turns, strict=False):
            changed = changes(previous.state, turn.state)
            if turn.domain and turn.domain in tables and changed.keys() <= {turn.domain} and len(turn.user) < 200:
                yield multiwoz_lesson(previous, turn, turn.domain, schema, tables[turn.domain])


def multiwoz_lesson(previous: Turn, turn: Turn, domain: str, schema: Schema, table: Table) -> Lesson:
    text, changed = turn.user, changes(previous.state, turn.state).get(domain, {})
    requested = (turn.requested or {}).get(domain, [])
    marks, is_covered = _state_marks(text, changed, turn.state.get(domain, {}), table)
    marks += [
        mark
        for slot in requested
        if slot in COLUMN_WORDS
        for mark in find(COLUMN_WORDS[slot], text, roles("ask"), slot)
    ]
    marks += find("|".join(f"{noun}s?" for noun in table.nouns), text, roles("thing"))
    marks += find(r"(?:booking |reservation )?(?:reference|confirmation|booking)(?: number| code| #)", text, NO_ROLE)
    marks += [] if domain in ("train", "taxi") else find("cambridge", text, NO_ROLE)
    if domain == "taxi":
        marks = [*find(_POINTS_BACK, text, roles("same")), *marks]
        marks += find("the (?:hotel|restaurant|attraction|museum|college|guest ?house)", text, roles("is"))
    context, asked = _multiwoz_context(previous, domain, schema, table)
    has_details = any(table.fields[slot].is_detail for slot in changed if slot in table.fields)
    goes_on = bool(BOOKS.search(text) or (context == Context.NEED and has_details and "?" not in text))
    goes_on |= (context == Context.INVITE and bool(_YES.match(text)) and REFERENCE in requested) or (
        domain == "taxi" and bool(re.search("(?i)(?:need|like|want|get me) an? (?:taxi|cab)", text))
    )
    goes_on |= REFERENCE in requested and has_details and bool(_ORDERS.search(text))
    is_open = has_details or OF_BOOKING.search(text) or context in (Context.INVITE, Context.NEED)
    consents = True if goes_on and not DOUBTS.search(text) else None if is_open or goes_on else False
    is_covered &= not re.search(r"(?i)\?|est\b|er\b|\b(?:any|same|matter|prefer\w*|care|free)\b", text)
    parts = cut(text, marks, UNMARKED if is_covered else ANY_ROLE, lambda s, own: _allowed(s, own, table, context))
    if found := _OPENS.match(parts[0].text):
        rest = replace(parts[0], text=parts[0].text[found.end() :])
        parts = [Part(found[0], intents("no" if found[1] else "yes")), rest, *parts[1:]]
    shows = intents("book") if consents and BOOKS.search(text) else frozenset()
    shows |= intents("status") if _OF_REFERENCE.search(text) and not OF_BOOKING.search(text) else frozenset()
    return Lesson(table, context, asked, parts, consents, shows)


def _state_marks(
    text: str, changed: Mapping[str, str], state: Mapping[str, str], table: Table
) -> tuple[list[Mark], bool]:
    """Also whether every new value was found. Names come first, as they may hold other values."""
    marks, is_covered = [], True
    for slot in sorted(state.keys() & table.fields, key=lambda slot: -len(state[slot])):
        value, kind, words = state[slot], table.fields[slot].kind, COLUMN_WORDS.get(slot)
        is_new = slot in changed and kind != Kind.YESNO
        wanted = roles("is not old any check") if _NEGATES.search(text) and not is_new else roles("is")
        wanted |= roles("check") if re.search(r"(?i)\b(?:is|does) (?:it|that)|(?:are|do) they", text) else frozenset()
        if value == DONTCARE:
            found = find(words, text, roles("any"), slot) if words and slot in changed else []
        elif kind == Kind.YESNO:
            possible = roles("is ask") if "?" in text and wanted == roles("is") else wanted
            found = find(f"(?:free )?(?:{words})", text, possible if slot in changed else possible | roles("ask"), slot)
        else:
            is_bound = kind == Kind.TIME or (kind == Kind.NUMBER and not table.fields[slot].is_detail)
            possible = ANY_BOUND if is_bound else wanted
            found = find(value_pattern(value), text, possible if slot in changed else possible | roles("check"), slot)
            found = [_with_operator(mark, text) for mark in found] if is_bound else found
            if list(state.values()).count(value) > 1 or (value.isdecimal() and slot not in changed):
                found = [Mark(mark.start, mark.end, ANY_ROLE) for mark in found]
            elif value == "hotel":
                found = [Mark(mark.start, mark.end, roles("is thing"), slot) for mark in found]
            if not found and words and slot in changed:
                found = find(f"same (?:{words})", text, roles("same"), slot)
        marks += found
        is_covered &= bool(found) or slot not in changed or kind == Kind.NAME
    return marks, is_covered


def _with_operator(mark: Mark, text: str) -> Mark:
    """The word before a value settles its operator, unless another word nearby might."""
    lead, near = text[: mark.start].lower().split(), text[max(0, mark.start - 30) : mark.end + 20]
    is_time = ":" in text[mark.start : mark.end]
    role = _OPERATORS.get(lead[-1] if lead else "", None if is_time else "is")
    return mark if role is None or _BOUNDS.search(near) else Mark(mark.start, mark.end, roles(role), mark.column)


def _multiwoz_context(previous: Turn, domain: str, schema: Schema, table: Table) -> tuple[Context, str | None]:
    reply = (previous.system or "").lower()
    question = re.split("[.!] ", reply)[-1]
    if not reply:
        return Context.START, None
    if re.search("anything else|what else|help you with|further", question):
        return Context.MORE, None
    if re.search(r"\b(?:what|which|when|where|how many|how long|prefer\w*)\b", question) and previous.domain == domain:
        for name, slot in schema.domains[domain].slots.items():
            if (
                slot.tracked
                and slot.cue
                and name not in previous.state.get(domain, {})
                and re.search(slot.cue, question)
            ):
                return Context.NEED if table.fields[name].is_detail else Context.ASK, name
    if "?" in question and re.search("book|reserv", question):
        return Context.INVITE, None
    if any(act.endswith("nooffer") for act in previous.acts or ()):
        return Context.NOMATCH, None
    if any(act.endswith("nobook") for act in previous.acts or ()):
        return Context.FAILED, None
    return Context.BOOKED if _OF_REFERENCE.search(reply) else Context.OFFER, None


def _allowed(sentence: str, marks: list[Mark], table: Table, context: Context) -> Intents:
    """What the words of one sentence may be doing."""
    columns = [table.fields[mark.column] for mark in marks if mark.column in table.fields]
    lead = (
        _SMALL_TALK
        if re.match(r"(?i)(?:\S+ ){0,5}\S+,|\W*(?:yes|no|ok|hi|hello|great|sure|thank)", sentence)
        else frozenset()
    )
    asks = intents("ask") if any(mark.roles & roles("ask check") for mark in marks) else frozenset()
    status = intents("status") if _OF_REFERENCE.search(sentence) else frozenset()
    if _REFUSES.search(sentence):
        return _ORDINARY | intents("decline hedge book muse")
    if BOOKS.search(sentence) and not DOUBTS.search(sentence):
        return intents("book") | lead | asks | status | (intents("find") if columns else frozenset())
    if OF_BOOKING.search(sentence) or any(column.is_detail for column in columns) or context == Context.NEED:
        if columns and not DOUBTS.search(sentence) and "?" not in sentence:
            return intents("find book") | lead | asks | status
        return _ORDINARY | intents("book muse hedge status change")
    if any(mark.roles == roles("ask") for mark in marks) and all(m.roles <= roles("ask thing") for m in marks):
        return asks | lead
    if columns:
        return intents("find another pick") | lead | asks
    if _CLOSES.search(sentence) and "?" not in sentence and not marks:
        return intents("thanks bye no yes chat pick")
    return _ORDINARY | status
