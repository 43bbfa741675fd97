"""Lessons from the users of Schema-Guided Dialogue."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from uniconv_hf.data.reading.cues import BOOKS, COLUMN_WORDS, DOUBTS, OF_BOOKING, UNMARKED, value_pattern
from uniconv_hf.data.reading.lesson import (
    ANY_BOUND,
    ANY_ROLE,
    Lesson,
    Mark,
    cut,
    find,
    intents,
    roles,
)
from uniconv_hf.data.reading.phrasings import Field, Table
from uniconv_hf.reading import Context, Intent, Kind

OTHER_TASKS = ("Banks", "Calendar", "Media", "Music", "Weather")
"""Services whose transactions are no bookings."""
MEASURED = ("Buses_1", "Events_1", "Homes_1", "Travel_1")
"""Services whose tables are in the table-conversations benchmark."""
HELD_OUT = 8
"""One dialogue in this many is never trained on, so that settings can be chosen on it."""
_WORDED = (Kind.NAME, Kind.PLACE, Kind.CATEGORY)
_BOUNDS = re.compile(r"(?i)\b(?:least|most|more|less|over|under|after|before|until|till|by|up to|or)\b")
SYSTEM_ACTS = {
    "CONFIRM": Context.PROPOSE,
    "OFFER_INTENT": Context.INVITE,
    "REQUEST": Context.ASK,
    "NOTIFY_FAILURE": Context.FAILED,
    "REQ_MORE": Context.MORE,
    "NOTIFY_SUCCESS": Context.BOOKED,
    "OFFER": Context.OFFER,
    "INFORM": Context.OFFER,
}
USER_ACTS = {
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
    return (_sgd_lesson(*parts) for parts in _user_turns(archive))


def sgd_synonyms(archive: Path) -> dict[str, list[str]]:
    """The other words that users had for a service's places and kinds, such as a city's nickname."""
    found: dict[str, dict[str, None]] = {}
    for _, turn, _, table in _user_turns(archive):
        for action in turn["frames"][0]["actions"]:
            if action["slot"] in table.fields and table.fields[action["slot"]].kind in (Kind.PLACE, Kind.CATEGORY):
                for said, cell in zip(action["values"], action["canonical_values"], strict=True):
                    if cell.lower() not in said.lower():
                        found.setdefault(cell.lower(), {})[said.lower()] = None
    return {cell: list(words) for cell, words in found.items()}


def _user_turns(archive: Path) -> Iterator[tuple[dict[str, Any] | None, dict[str, Any], dict[str, Any], Table]]:
    """From the archive's `train/` folder alone: the turn before, the turn, its service and that one's table."""
    with ZipFile(archive) as files:
        services = {s["service_name"]: s for s in json.loads(files.read("train/schema.json"))}
        tables = {name: sgd_table(s) for name, s in services.items() if not name.startswith(OTHER_TASKS + MEASURED)}
        for file in sorted(name for name in files.namelist() if name.startswith("train/dialogues")):
            for number, dialogue in enumerate(json.loads(files.read(file))):
                if number % HELD_OUT == 0:
                    continue
                turns = dialogue["turns"]
                for before, turn in zip([None, *turns[1::2]], turns[::2], strict=False):
                    if len(turn["frames"]) == 1 and (name := turn["frames"][0]["service"]) in tables:
                        yield before, turn, services[name], tables[name]


def sgd_table(service: dict[str, Any]) -> Table:
    searched = {
        s for i in service["intents"] if not i["is_transactional"] for s in (*i["required_slots"], *i["optional_slots"])
    }
    booked = {
        s for i in service["intents"] if i["is_transactional"] for s in (*i["required_slots"], *i["optional_slots"])
    }
    table = Table([service["service_name"].partition("_")[0].lower().removesuffix("s")], is_a_service=True)
    for slot in service["slots"]:
        name, values = slot["name"], slot["possible_values"]
        kinds = {
            Kind.YESNO: "True" in values,
            Kind.DAY: "date" in name,
            Kind.TIME: name.endswith("time"),
            Kind.NUMBER: (re.search("price|fare|rent$|rating|days", name) and not values)
            or "".join(values).isdecimal(),
            Kind.NAME: name.endswith("name") and "station" not in name,
            Kind.PLACE: re.search("origin|destination|from_|to_", name) and "Hotels" not in service["service_name"],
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
    context = next((context for act, context in SYSTEM_ACTS.items() if act in last), Context.START)
    asked = last["REQUEST"] if context == Context.ASK and last["REQUEST"] in table.fields else None
    is_booking = any(i["is_transactional"] and i["name"] == frame["state"]["active_intent"] for i in service["intents"])
    context = (
        context if context != Context.ASK else Context.OFFER if not asked else Context.NEED if is_booking else context
    )
    marks, is_covered = _sgd_marks(text, frame, table)
    allowed = intents(" ".join(USER_ACTS[act] for act in acts))
    books = is_booking and bool(BOOKS.search(text)) and bool(acts & {"INFORM_INTENT", "AFFIRM_INTENT"})
    allowed |= intents("find muse") if is_booking and "INFORM_INTENT" in acts and not books else frozenset()
    allowed -= frozenset() if is_booking or OF_BOOKING.search(text) else intents("book")
    agrees = (
        books
        or bool(acts & {"AFFIRM", "AFFIRM_INTENT"})
        or (context == Context.NEED and acts == {"INFORM"} and "?" not in text)
    )
    is_open = Intent.BOOK in allowed or ("SELECT" in acts and OF_BOOKING.search(text))
    consents = True if agrees and not DOUBTS.search(text) else None if is_open and "NEGATE" not in acts else False
    shown = {"AFFIRM": "yes", "REQUEST": "ask", "REQUEST_ALTS": "" if "INFORM" in acts else "another"}
    shows = intents(" ".join(shown.get(act, "") for act in acts) + " book" * books)
    parts = cut(text, marks, UNMARKED if is_covered else ANY_ROLE, lambda *_: allowed)
    return Lesson(table, context, asked, parts, consents, shows & allowed)


def _sgd_marks(text: str, frame: dict[str, Any], table: Table) -> tuple[list[Mark], bool]:
    marks, meant = [], {a["slot"]: a["canonical_values"][0] for a in frame["actions"] if a["canonical_values"]}
    is_one_day = sum(table.fields[span["slot"]].kind == Kind.DAY for span in frame["slots"]) == 1
    for span in frame["slots"]:
        field, said = table.fields[span["slot"]], text[span["start"] : span["exclusive_end"]]
        cell = meant.get(span["slot"], said)
        is_open = field.kind == Kind.TIME or (field.kind == Kind.DAY and (not is_one_day or _BOUNDS.search(text)))
        is_cell = field.kind in _WORDED and cell.lower() in said.lower()
        marks.append(
            Mark(span["start"], span["exclusive_end"], ANY_BOUND if is_open else roles("is"), span["slot"], is_cell)
        )
        if len(field.cells) < 8 and cell not in field.cells:
            field.cells.append(cell)
    is_covered = True
    for action in frame["actions"]:
        slot = action["slot"]
        if slot not in table.fields or any(mark.column == slot for mark in marks):
            continue
        own = [word for word in slot.split("_") if len(word) > 3 and sum(word in name for name in table.fields) == 1]
        words = "|".join(COLUMN_WORDS.get(word, f"{word.removesuffix('s')}s?") for word in own) or "$^"
        if action["act"] == "REQUEST":
            found = find(words, text, roles("ask"), slot)
        elif table.fields[slot].kind == Kind.YESNO:
            found = find(words, text, roles({"True": "is", "False": "not any"}.get(action["values"][0], "any")), slot)
        elif action["values"][0] == "dontcare":
            found = find(words, text, roles("any"), slot)
        else:
            possible = ANY_BOUND if action["values"][0].isdecimal() and _BOUNDS.search(text) else roles("is")
            found = find(value_pattern(action["values"][0].lower()), text, possible, slot)
        marks += found[:1] if len(found) == 1 else []
        is_covered &= len(found) == 1
    return marks, is_covered
