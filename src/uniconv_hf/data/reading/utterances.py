"""Lessons from single messages: CLINC150's training split, restaurant8k and NLU++."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any
from zipfile import ZipFile

from uniconv_hf.data.reading.lesson import ANY_BOUND, ANY_ROLE, NO_ROLE, Lesson, Mark, Part, cut, intents, roles
from uniconv_hf.data.reading.phrasings import CONTACT, Table
from uniconv_hf.reading import Context, Intent, Kind

HELD_OUT = 5
"""One message in this many of restaurant8k and NLU++ is never trained on, so that they can measure the reader."""
_OPEN_CONTEXTS = (Context.START, Context.OFFER, Context.INVITE, Context.INVITE, Context.MORE, Context.PROPOSE)
_CLINC = {
    "greeting": "help chat",
    "what_can_i_ask_you": "help",
    "goodbye": "bye thanks",
    "thank_you": "thanks",
    "yes": "yes",
    "no": "no",
    "maybe": "hedge",
    "cancel": "clear decline undo cancel",
}
_OF_RESTAURANTS = {
    "cancel_reservation": "cancel chat",
    "confirm_reservation": "status",
    "restaurant_reservation": "book muse",
    "accept_reservations": "ask muse",
    "how_busy": "ask muse",
    "restaurant_reviews": "ask",
    "restaurant_suggestion": "find list",
}
_SEARCHES = ("meal_suggestion", "book_hotel", "uber", "travel_suggestion")
"""Whether these are off topic depends on the tables."""
_NLUPP = {
    "change": "change",
    "cancel_close_leave_freeze": "cancel",
    "handoff": "human",
    "affirm": "yes",
    "deny": "no",
    "end_call": "bye",
}


def _read(archive: Path, member: str) -> Any:
    with ZipFile(archive) as files:
        return json.loads(files.read(member))


def clinc_lessons(archive: Path, restaurant: Table, tables: Sequence[Table], rng: Random) -> Iterator[Lesson]:
    data = _read(archive, "clinc/data.json")
    for text, label in data["train"] + data["oos_train"] * 10:
        context = rng.choice(_OPEN_CONTEXTS)
        if label in _OF_RESTAURANTS:
            consents = None if label == "restaurant_reservation" else False
            yield Lesson(
                restaurant, Context.OFFER, None, [Part(text, intents(_OF_RESTAURANTS[label]), ANY_ROLE)], consents
            )
        elif label not in _SEARCHES:
            consents = None if label == "yes" and context in (Context.INVITE, Context.PROPOSE) else False
            part = Part(text, intents(_CLINC.get(label, "other")), NO_ROLE if label in _CLINC else roles("none thing"))
            yield Lesson(rng.choice(tables), context, None, [part], consents)


def with_a_cell(lesson: Lesson, rng: Random) -> Lesson:
    """An off-topic message stays so with one of the table's values in it: "how do you say thai in french"."""
    [part], words = lesson.parts, lesson.text.split()
    cells = [c for f in lesson.table.fields.values() if f.kind in (Kind.CATEGORY, Kind.DAY) for c in f.cells]
    if part.intents != intents("other") or len(words) < 5 or not cells:
        return lesson
    words.insert(rng.randint(3, len(words)), rng.choice(cells))
    return replace(lesson, parts=[replace(part, text=" ".join(words))])


def restaurant8k_spans(entry: dict[str, Any]) -> list[tuple[str, int, int]]:
    """Without a closing stop, and with a first and a last name as one `first_name`."""
    text = entry["userInput"].get("text", "")
    spans: list[tuple[str, int, int]] = []
    labels = [
        (label["valueSpan"], label["slot"]) for label in entry.get("labels", []) if "endIndex" in label["valueSpan"]
    ]
    for span, slot in sorted(labels, key=lambda label: label[0].get("startIndex", 0)):
        start = span.get("startIndex", 0)
        end = start + len(text[start : span["endIndex"]].rstrip(" .,?!"))
        if slot == "last_name" and spans and spans[-1][0] == "first_name" and not text[spans[-1][2] : start].strip():
            start = spans.pop()[1]
        spans.append(("first_name" if slot == "last_name" else slot, start, end))
    return spans


def restaurant8k_lessons(archive: Path, restaurant: Table) -> Iterator[Lesson]:
    """Only the spans are labelled."""
    columns = {"date": "bookday", "time": "booktime", "people": "bookpeople"}
    columns |= dict.fromkeys(("first_name", "last_name"), CONTACT)
    for number, entry in enumerate(_read(archive, "restaurant8k/train.json")):
        text, labels = entry["userInput"].get("text", ""), entry.get("labels", [])
        if number % HELD_OUT == 0 or not labels:
            continue
        marks = [
            Mark(start, end, ANY_BOUND if slot in ("date", "time") else roles("is"), columns[slot])
            for slot, start, end in restaurant8k_spans(entry)
        ]
        asked = columns.get(next(iter(entry.get("context", {}).get("requestedSlots", ())), ""))
        parts = cut(
            text, marks, roles("none thing old"), lambda *_: intents("find book muse change cancel status hedge yes no")
        )
        yield Lesson(restaurant, Context.NEED if asked else Context.OFFER, asked, parts, None)


def nlupp_lessons(archive: Path, hotel: Table) -> Iterator[Lesson]:
    """Only the intents are used."""
    for number, entry in enumerate(_read(archive, "nlupp/hotels.json")):
        labels = set(entry.get("intents", ()))
        shows = intents(" ".join(_NLUPP.get(label, "") for label in labels))
        if number % HELD_OUT == 0 or not labels or (shows & intents("change cancel") and "booking" not in labels):
            continue
        makes = "make_open_apply_setup_get_activate" in labels or "new" in labels
        allowed = frozenset(Intent) - (frozenset() if makes else intents("book"))
        context = Context.BOOKED if shows & intents("change cancel") else Context.OFFER
        yield Lesson(hotel, context, None, [Part(entry["text"], allowed, ANY_ROLE)], None if makes else False, shows)
