"""Lessons from the users of MultiWOZ and Schema-Guided Dialogue.

Their labels say what a message changed, not where. The patterns here only find the words again; what they cannot
settle is left open. None of them runs when the agent does.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from uniconv_hf.data.reading.lesson import (
    ANY_BOUND,
    ANY_ROLE,
    NO_ROLE,
    Intents,
    Lesson,
    Mark,
    cut,
    find,
    intents,
    roles,
)
from uniconv_hf.data.reading.phrasings import Field, Table
from uniconv_hf.dialogue import DONTCARE, Dialogue, Turn, changes
from uniconv_hf.reading import Context, Intent, Kind
from uniconv_hf.schema import REFERENCE, Schema
from uniconv_hf.text import NUMBERS

_BOOKS = re.compile(
    r"(?i)\b(?:book(?!ed|ing)|reserve\b|buy|purchase|make (?:\w+ ){1,2}(?:reservation|booking|appoint))"
)
_ORDERS = re.compile(
    r"(?i)reference|booked|reserved|(?:need|like|get|make)\b[^.?]{0,25}(?:ticket|seat|reservation|table|room)"
)
_OF_BOOKING = re.compile(r"(?i)book|reserv|ticket|seat|table|room|buy|purchase|appointment|visit|rent|taxi|cab|ride")
_DOUBTS = re.compile(r"(?i)\b(?:if|whether|availab\w+|not?|\w+n'?t|maybe|later|might|before|without|yet|see)\b")
_REFUSES = re.compile(r"(?i)(?:\bnot?|n't) (?:\w+ ){0,4}(?:book|reserv|ticket)")
_NEGATES = re.compile(r"(?i)\b(?:not?|\w+n'?t|without|instead|than|but|except)\b")
_YES = re.compile(r"(?i)\W*(?:yes|yeah|yep|sure)\b")
_CLOSES = re.compile(r"(?i)thank|bye|(?:that|this)\S* (?:\w+ ){0,3}(?:all|everything)\b|all (?:i|that i) need|all set")
_OF_REFERENCE = re.compile(r"(?i)reference|confirmation (?:number|code)|booking number")
_POINTS_BACK = (
    r"(?:both|two|2) (?:places|locations)|(?<=between )(?:both|them|the two)|(?:booked|booking|reservation) time|"
    r"in time|(?<=by )(?:my|our|the) (?:reservation|booking)"
)
_SMALL_TALK = intents("yes no chat thanks help pick")
_ORDINARY = _SMALL_TALK | intents("find ask another bye list count")
_UNMARKED = roles("none thing nth")
_OPERATORS = {"after": "over", "by": "max", "before": "under", "at": "is", "around": "is"}
_BOUNDS = re.compile(
    r"(?i)\b(?:not?|\w+n't|or|least|most|latest|earliest|more|less|than|over|under|above|below|up|minimum|between)\b"
)
_WORDS = {str(number): word for word, number in NUMBERS.items()}
_SPELLINGS = {
    "centre": "(?:city |town )?cent(?:re|er|ral(?:ly)?)|downtown",
    "moderate": "moderate(?:ly)?",
    "cheap": "cheap(?:ly)?|inexpensive",
    "expensive": "expensive(?:ly)?|upscale",
    "guesthouse": "guest ?houses?",
    "theatre": "theat(?:re|er)s?",
    "nightclub": "night ?clubs?",
}
_COLUMN_WORDS = {
    "phone": "(?:tele)?phone(?: number)?|contact (?:number|information)",
    "address": "(?:street )?ad+res+",
    "postcode": "post ?(?:al )?code|zip code",
    "entrancefee": "(?:entrance |admission |entry )?fees?|how much|admission|cost",
    "openhours": "hours",
    "trainid": "(?:train )?id|train number",
    "price": "how much|price|cost|fare",
    "duration": "travel time|how long|duration",
    "leaveat": "departure times?",
    "arriveby": "arrival times?",
    "car": "car type|(?:type|kind) of car",
    "area": "area|part of town|side of town|location",
    "pricerange": "price range|price",
    "food": "type of food|food type|cuisine",
    "type": "type",
    "stars": "star rating|stars|rating",
    "parking": "parking",
    "internet": "internet|wi-?fi",
    "day": "day",
    "bookday": "day",
    "bookpeople": "group(?: of people)?|(?:number of )?people",
    "rating": "rating|rated",
    "rent": "rent|how much|cost",
    "fare": "how much|price|cost|fare",
}


def _value_pattern(value: str) -> str:
    if re.fullmatch(r"\d\d:\d\d", value):
        return f"0?{value.removeprefix('0')}"
    if value in _WORDS:
        return rf"(?:{value}|{_WORDS[value]})(?:[ -](?:stars?|people|nights?|days?|tickets?|persons?|seats?))?"
    return _SPELLINGS.get(value, rf"{re.escape(value)}(?:s|ern)?")


def multiwoz_lessons(dialogues: Iterable[Dialogue], schema: Schema, tables: Mapping[str, Table]) -> Iterator[Lesson]:
    """`tables` has an invented table for each domain, with the schema's slots as its columns."""
    for dialogue in dialogues:
        for previous, turn in zip([Turn("", {}), *dialogue.turns], dialogue.turns, strict=False):
            changed = changes(previous.state, turn.state)
            if turn.domain in tables and changed.keys() <= {turn.domain} and len(turn.user) < 200:
                yield _multiwoz_lesson(previous, turn, turn.domain, schema, tables[turn.domain])


def _multiwoz_lesson(previous: Turn, turn: Turn, domain: str, schema: Schema, table: Table) -> Lesson:
    text, changed = turn.user, changes(previous.state, turn.state).get(domain, {})
    requested = (turn.requested or {}).get(domain, [])
    marks, is_covered = _state_marks(text, changed, turn.state.get(domain, {}), table)
    marks += [
        mark
        for slot in requested
        if slot in _COLUMN_WORDS
        for mark in find(_COLUMN_WORDS[slot], text, roles("ask"), slot)
    ]
    marks += find("|".join(f"{noun}s?" for noun in table.nouns), text, roles("thing"))
    marks += find(r"(?:booking |reservation )?(?:reference|confirmation|booking)(?: number| code| #)", text, NO_ROLE)
    if domain == "taxi":
        marks = [*find(_POINTS_BACK, text, roles("same")), *marks]
        marks += find("the (?:hotel|restaurant|attraction|museum|college|guest ?house)", text, roles("is"))
    context, asked = _multiwoz_context(previous, domain, schema, table)
    has_details = any(table.fields[slot].is_detail for slot in changed if slot in table.fields)
    goes_on = bool(_BOOKS.search(text) or (context == Context.NEED and has_details and "?" not in text))
    goes_on |= (context == Context.INVITE and bool(_YES.match(text)) and REFERENCE in requested) or (
        domain == "taxi" and bool(re.search("(?i)(?:need|like|want|get me) an? (?:taxi|cab)", text))
    )
    goes_on |= REFERENCE in requested and has_details and bool(_ORDERS.search(text))
    is_open = has_details or _OF_BOOKING.search(text) or context in (Context.INVITE, Context.NEED)
    consents = True if goes_on and not _DOUBTS.search(text) else None if is_open or goes_on else False
    is_covered &= not re.search(r"(?i)\?|est\b|er\b|\b(?:any|same|matter|prefer\w*|care|free)\b", text)
    parts = cut(text, marks, _UNMARKED if is_covered else ANY_ROLE, lambda s, own: _allowed(s, own, table, context))
    shows = intents("book") if consents and _BOOKS.search(text) else frozenset()
    shows |= intents("status") if _OF_REFERENCE.search(text) and not _OF_BOOKING.search(text) else frozenset()
    return Lesson(table, context, asked, parts, consents, shows)


def _state_marks(
    text: str, changed: Mapping[str, str], state: Mapping[str, str], table: Table
) -> tuple[list[Mark], bool]:
    """Also whether every new value was found. Names come first, as they may hold other values."""
    marks, is_covered = [], True
    for slot in sorted(state.keys() & table.fields, key=lambda slot: -len(state[slot])):
        value, kind, words = state[slot], table.fields[slot].kind, _COLUMN_WORDS.get(slot)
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
            found = find(_value_pattern(value), text, possible if slot in changed else possible | roles("check"), slot)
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
    if _BOOKS.search(sentence) and not _DOUBTS.search(sentence):
        return intents("book") | lead | asks | status | (intents("find") if columns else frozenset())
    if _OF_BOOKING.search(sentence) or any(column.is_detail for column in columns) or context == Context.NEED:
        if columns and not _DOUBTS.search(sentence) and "?" not in sentence:
            return intents("find book") | lead | asks | status
        return _ORDINARY | intents("book muse hedge status change")
    if any(mark.roles == roles("ask") for mark in marks) and all(m.roles <= roles("ask thing") for m in marks):
        return asks | lead
    if columns:
        return intents("find another pick") | lead | asks
    if _CLOSES.search(sentence) and "?" not in sentence and not marks:
        return intents("thanks bye no yes chat pick")
    return _ORDINARY | status


_OTHER_TASKS = ("Banks", "Calendar", "Media", "Music", "Weather")
"""Services whose transactions are no bookings."""
_SYSTEM_ACTS = {
    "CONFIRM": Context.PROPOSE,
    "OFFER_INTENT": Context.INVITE,
    "REQUEST": Context.ASK,
    "NOTIFY_FAILURE": Context.FAILED,
    "REQ_MORE": Context.MORE,
    "NOTIFY_SUCCESS": Context.BOOKED,
    "OFFER": Context.OFFER,
    "INFORM": Context.OFFER,
}
_USER_ACTS = {
    "INFORM": "find book",
    "INFORM_INTENT": "find book chat",
    "REQUEST": "ask",
    "REQUEST_ALTS": "another find no list",
    "AFFIRM": "yes book thanks",
    "AFFIRM_INTENT": "yes book thanks",
    "NEGATE": "no bye thanks chat",
    "NEGATE_INTENT": "no decline thanks bye",
    "SELECT": "pick yes thanks chat",
    "THANK_YOU": "thanks bye chat",
    "GOODBYE": "bye thanks no",
}


def sgd_lessons(archive: Path) -> Iterator[Lesson]:
    """From the archive's `train/` folder alone."""
    with ZipFile(archive) as files:
        services = {s["service_name"]: s for s in json.loads(files.read("train/schema.json"))}
        tables = {name: _sgd_table(s) for name, s in services.items() if not name.startswith(_OTHER_TASKS)}
        for file in sorted(name for name in files.namelist() if name.startswith("train/dialogues")):
            for dialogue in json.loads(files.read(file)):
                turns = dialogue["turns"]
                for before, turn in zip([None, *turns[1::2]], turns[::2], strict=False):
                    if len(turn["frames"]) == 1 and (name := turn["frames"][0]["service"]) in tables:
                        yield _sgd_lesson(before, turn, services[name], tables[name])


def _sgd_table(service: dict[str, Any]) -> Table:
    searched = {
        s for i in service["intents"] if not i["is_transactional"] for s in (*i["required_slots"], *i["optional_slots"])
    }
    booked = {
        s for i in service["intents"] if i["is_transactional"] for s in (*i["required_slots"], *i["optional_slots"])
    }
    table = Table([service["service_name"].partition("_")[0].lower().removesuffix("s")])
    for slot in service["slots"]:
        name, values = slot["name"], slot["possible_values"]
        kinds = {
            Kind.YESNO: "True" in values,
            Kind.DAY: "date" in name,
            Kind.TIME: name.endswith("time"),
            Kind.NUMBER: (re.search("price|fare|rent$|rating|days", name) and not values)
            or "".join(values).isdecimal(),
            Kind.NAME: name.endswith("name") and "station" not in name,
            Kind.PLACE: re.search("origin|destination|from_|to_", name),
            Kind.TEXT: re.search("address|phone", name),
        }
        kind = next((kind for kind, fits in kinds.items() if fits), Kind.CATEGORY)
        cells = ["yes", "no"] if kind == Kind.YESNO else list(values)
        table.fields[name] = Field(
            kind, [name.replace("_", " ")], cells, name in booked - searched and kind != Kind.NAME
        )
    return table


def _sgd_lesson(before: dict[str, Any] | None, turn: dict[str, Any], service: dict[str, Any], table: Table) -> Lesson:
    text, [frame] = turn["utterance"], turn["frames"]
    acts = {action["act"] for action in frame["actions"]}
    last = {a["act"]: a["slot"] for f in (before["frames"] if before else ()) for a in reversed(f["actions"])}
    context = next((context for act, context in _SYSTEM_ACTS.items() if act in last), Context.START)
    asked = last["REQUEST"] if context == Context.ASK and last["REQUEST"] in table.fields else None
    is_booking = any(i["is_transactional"] and i["name"] == frame["state"]["active_intent"] for i in service["intents"])
    context = (
        context if context != Context.ASK else Context.OFFER if not asked else Context.NEED if is_booking else context
    )
    marks, is_covered = _sgd_marks(text, frame, table)
    allowed = intents(" ".join(_USER_ACTS[act] for act in acts))
    books = is_booking and bool(_BOOKS.search(text)) and bool(acts & {"INFORM_INTENT", "AFFIRM_INTENT"})
    allowed |= intents("find muse") if is_booking and "INFORM_INTENT" in acts and not books else frozenset()
    allowed -= frozenset() if is_booking or _OF_BOOKING.search(text) else intents("book")
    agrees = (
        books
        or bool(acts & {"AFFIRM", "AFFIRM_INTENT"})
        or (context == Context.NEED and acts == {"INFORM"} and "?" not in text)
    )
    is_open = Intent.BOOK in allowed or ("SELECT" in acts and _OF_BOOKING.search(text))
    consents = True if agrees and not _DOUBTS.search(text) else None if is_open and "NEGATE" not in acts else False
    shown = {"AFFIRM": "yes", "REQUEST": "ask", "REQUEST_ALTS": "" if "INFORM" in acts else "another"}
    shows = intents(" ".join(shown.get(act, "") for act in acts) + " book" * books)
    parts = cut(text, marks, _UNMARKED if is_covered else ANY_ROLE, lambda *_: allowed)
    return Lesson(table, context, asked, parts, consents, shows & allowed)


def _sgd_marks(text: str, frame: dict[str, Any], table: Table) -> tuple[list[Mark], bool]:
    marks = []
    for span in frame["slots"]:
        field, said = table.fields[span["slot"]], text[span["start"] : span["exclusive_end"]]
        marks.append(
            Mark(
                span["start"],
                span["exclusive_end"],
                ANY_BOUND if field.kind in (Kind.TIME, Kind.DAY) else roles("is"),
                span["slot"],
            )
        )
        if len(field.cells) < 8 and said not in field.cells:
            field.cells.append(said)
    is_covered = True
    for action in frame["actions"]:
        slot = action["slot"]
        if slot not in table.fields or any(mark.column == slot for mark in marks):
            continue
        own = [word for word in slot.split("_") if len(word) > 3 and sum(word in name for name in table.fields) == 1]
        words = "|".join(_COLUMN_WORDS.get(word, f"{word.removesuffix('s')}s?") for word in own) or "$^"
        if action["act"] == "REQUEST":
            found = find(words, text, roles("ask"), slot)
        elif table.fields[slot].kind == Kind.YESNO:
            found = find(words, text, roles("is not any"), slot)
        else:
            possible = ANY_BOUND if action["values"][0].isdecimal() else roles("is")
            found = find(_value_pattern(action["values"][0].lower()), text, possible, slot)
        marks += found[:1] if len(found) == 1 else []
        is_covered &= len(found) == 1
    return marks, is_covered
