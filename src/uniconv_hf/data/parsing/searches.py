"""Examples from the users of Schema-Guided Dialogue, over tables of the rows that its services returned.

These users add wishes turn by turn and often repeat the noun, so all that follows a query keeps its filters.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random
from typing import Any
from zipfile import ZipFile

from uniconv_hf.data.parsing.draft import Draft, Unsure, pointer
from uniconv_hf.data.parsing.example import Example, Invented
from uniconv_hf.data.reading.cues import COLUMN_WORDS, value_pattern
from uniconv_hf.data.reading.lesson import intents
from uniconv_hf.data.reading.phrasings import Table
from uniconv_hf.data.reading.sgd import HELD_OUT, MEASURED, OTHER_TASKS, SYSTEM_ACTS, USER_ACTS, sgd_table
from uniconv_hf.query.tree import Condition, Field, Query
from uniconv_hf.reading import Context, Kind

_Json = dict[str, Any]
_NOUNS = {"Buses": "bus", "Hotels_2": "house", "Media": "movie", "Music": "song", "RentalCars": "car"}
_NOUNS |= {"Services_1": "salon", "Services_2": "dentist", "Services_3": "doctor"}
_WITHOUT_ROWS = ("Banks", "Calendar", "RideSharing")
_KINDS = {"title": Kind.NAME, "theater_name": Kind.CATEGORY, "pickup_location": Kind.PLACE}
_KEPT_SHARE = {"search": 1.0, "booking": 0.2, "none": 0.08, "bare": 0.3}
_UNSAID_CELLS = 40
_OF_A_BOOKING = (Context.NEED, Context.PROPOSE, Context.FAILED, Context.BOOKED)
_WORDINGS = {
    "inexpensive": r"inexpensive|cheap|budget|low[- ]cost|economical",
    "moderate": r"(?:moderate|reasonabl[ey]|average|intermediate)(?:ly)?(?:[ -]priced)?|af+or\w+ble",
    "expensive": r"expensive|pricey|high[- ]end",
    "compact": r"compact|small",
    "standard": r"standard|intermediate|(?:medium|mid)(?:[ -]?sized?)?",
    "full-size": r"full[ -]?sized?|large|big",
    "music": r"concerts?|music(?:al)?",
    "sports": r"sport(?:s|ing)?|games?|match(?:es)?",
    "gynecologist": r"gyn\w+",
    "ophthalmologist": r"op\w+mologists?|eye (?:doctor|specialist)",
    "dermatologist": r"dermatologists?|skin (?:doctor|specialist)",
    "ent specialist": r"ent(?: specialist| doctor)?|ear,? nose,? (?:and |& )?throat",
    "general practitioner": r"general practi\w+|gp",
}
_SLOT_WORDS = COLUMN_WORDS | {
    "address": r"ad+res+|located|location|where",
    "phone": r"phone|contact|number",
    "alcohol": r"alcohol\w*|liquor|drink\w*|booze",
    "wifi": r"wi-?fi|internet",
    "pets": r"pets?|dogs?|cats?",
    "laundry": r"laundry|wash\w*",
    "arrival": r"arriv\w+|lands?|get there",
    "refundable": r"refund\w*",
    "price": r"how (?:much|expensive|pricey)|pric\w+|costs?|fare",
    "cuisine": r"cuisine|food",
}
_ASKS = re.compile(r"(?i)\?|\b(?:wh\w+|how|tell|give|know|need|get|provide|send|do|does|if|is (?:it|there)|are)\b")
_QUESTIONS = ("GetTimesForMovie", "GetEventDates")
"""Intents that ask for a column, which the corpus does not label."""
_UNITS = {"star": "stars?", "rooms": "(?:hotel )?rooms?"}
_OF_PEOPLE = "people|persons?|tickets?|seats?|passengers?|adults?"
_NO_AMOUNT = re.compile(
    r"(?i)\b(?:another|other|that|this|the|different|which|good|new|some|any|find|get) one\b"
    r"(?! (?:ticket|room|seat|star))|one[ -]way"
)
_BOUNDS = {
    ">=": r"(?:at least|minimum(?: \w+)?(?: of)?|no less than)(?: an?)? _|"
    r"_(?: \w+)? (?:or|and) (?:more|higher|better|above|up)",
    ">": r"(?:above|over|(?:more|higher|better|greater) than|after) _",
    "<": r"(?:below|under|less than|before) _",
}


@dataclass(eq=False)
class _Service:
    name: str
    whole: Table
    searches: set[str]
    """The intents that book nothing."""
    cells: dict[str, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))
    said: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class _Turn:
    service: _Service
    text: str
    frame: _Json
    reply: list[_Json]
    """The actions of the assistant's turn before it."""
    wishes: dict[str, str] | None
    """What the user had asked of this service, or None at its first turn."""


def sgd_examples(archive: Path) -> Iterator[Example]:
    """From the archive's `train/` folder alone, with every search but only a share of the other turns."""
    rng, turns = Random(0), list(_turns(archive))
    tables = {service: _tables(service) for service in dict.fromkeys(turn.service for turn in turns)}
    for turn in turns:
        try:
            example = _example(turn, tables[turn.service], rng)
        except Unsure:
            continue
        is_search = turn.frame["state"]["active_intent"] in turn.service.searches
        sort = "search" if is_search else "booking"
        if rng.random() < _KEPT_SHARE[{1: "none", 2: "bare"}.get(len(example.program.split()), sort)]:
            example.check()
            yield example


def _turns(archive: Path) -> Iterator[_Turn]:
    with ZipFile(archive) as files:
        schemas = json.loads(files.read("train/schema.json"))
        services = {s["service_name"]: _service(s) for s in schemas}
        services = {name: s for name, s in services.items() if not name.startswith(MEASURED + _WITHOUT_ROWS)}
        for file in sorted(name for name in files.namelist() if name.startswith("train/dialogues")):
            for number, dialogue in enumerate(json.loads(files.read(file))):
                if number % HELD_OUT:
                    yield from _dialogue_turns(dialogue["turns"], services)


def _service(schema: _Json) -> _Service:
    table, name = sgd_table(schema), schema["service_name"]
    table.nouns = [_NOUNS.get(name) or _NOUNS.get(name.partition("_")[0]) or table.nouns[0]]
    searches = [intent for intent in schema["intents"] if not intent["is_transactional"]]
    returned = {slot for intent in searches for slot in intent["result_slots"]}
    for slot, column in table.fields.items():
        is_detail = column.is_detail and slot not in returned
        table.fields[slot] = replace(column, kind=_KINDS.get(slot, column.kind), is_detail=is_detail)
    return _Service(name, table, {intent["name"] for intent in searches})


def _dialogue_turns(turns: list[_Json], services: dict[str, _Service]) -> Iterator[_Turn]:
    """It also gathers each service's cells."""
    meant: dict[str, str] = {}
    wishes: dict[str, dict[str, str]] = {}
    reply: list[_Json] = []
    for turn in turns:
        for frame in (frame for frame in turn["frames"] if frame["service"] in services):
            service = services[frame["service"]]
            for slot, cell in (pair for row in frame.get("service_results", ()) for pair in row.items()):
                service.cells[slot][cell] = None
            if turn["speaker"] != "USER":
                continue
            is_used = frame["state"]["active_intent"] in service.searches or not service.name.startswith(OTHER_TASKS)
            if len(turn["frames"]) == 1 and is_used:
                yield _Turn(service, turn["utterance"], frame, reply, wishes.get(service.name))
            for action in frame["actions"]:
                meant |= zip(action["values"], action["canonical_values"], strict=True)
                service.said.update(action["canonical_values"])
            state = frame["state"]["slot_values"].items()
            wishes[service.name] = {slot: meant[one] for slot, values in state for one in values if one in meant}
        reply = [action for frame in turn["frames"] for action in frame["actions"]]


def _tables(service: _Service) -> tuple[Invented, Invented]:
    """With a booking's details, and without them."""
    fields = {}
    for slot, column in service.whole.fields.items():
        cells = list(service.cells[slot]) or column.cells
        if column.kind != Kind.YESNO and cells:
            is_numeric = all(re.fullmatch(r"[\d.]+", cell) for cell in cells)
            is_worded = column.kind in (Kind.NAME, Kind.PLACE, Kind.CATEGORY) and not is_numeric
            kept = [c for at, c in enumerate(cells) if at < _UNSAID_CELLS or (is_worded and c in service.said)]
            column = replace(column, kind=Kind.NUMBER if is_numeric else column.kind, cells=kept)
        if column.cells:
            fields[slot] = column
    [noun], of_rows = service.whole.nouns, {slot: column for slot, column in fields.items() if not column.is_detail}
    return Invented({noun: Table([noun], fields, True)}), Invented({noun: Table([noun], of_rows, True)})


def _example(turn: _Turn, choices: tuple[Invented, Invented], rng: Random) -> Example:
    acts = {action["act"] for action in turn.frame["actions"]}
    is_search = turn.frame["state"]["active_intent"] in turn.service.searches
    context, asked = _context(turn, is_search)
    tables = choices[0] if context in _OF_A_BOOKING else rng.choice(choices)
    [(name, table)] = tables.tables.items()
    if asked and (asked not in table.fields or (len(turn.text.split()) > 6 and rng.random() < 0.15)):
        context, asked = Context.OFFER, None
    draft, previous = _draft(turn, name, table), None if turn.wishes is None else _query(turn.wishes, name, table)
    seeks = "REQUEST_ALTS" in acts or ("INFORM_INTENT" in acts and (is_search or previous is None))
    program = draft.program("same" if previous else "new") if seeks or draft != Draft(name) else "none"
    possible = intents(" ".join(USER_ACTS[act] for act in acts))
    possible = possible - intents("book") if is_search else possible
    return Example(
        tables, turn.text, program, previous, context, Field(name, asked) if asked else None, ((0, possible),)
    )


def _context(turn: _Turn, is_search: bool) -> tuple[Context, str | None]:
    """Of several columns that were asked for, the first that is answered counts."""
    if turn.wishes is None:
        return Context.MORE if turn.reply else Context.START, None
    acts = {action["act"] for action in turn.reply}
    context = next((context for act, context in SYSTEM_ACTS.items() if act in acts), Context.OFFER)
    if context != Context.ASK:
        return Context.NOMATCH if context == Context.FAILED and is_search else context, None
    requested = [action["slot"] for action in turn.reply if action["act"] == "REQUEST"]
    answered = {action["slot"] for action in turn.frame["actions"]}
    return context if is_search else Context.NEED, next((s for s in requested if s in answered), requested[0])


def _query(wishes: dict[str, str], name: str, table: Table) -> Query:
    cells = {slot: {"True": "yes", "False": "no"}.get(value, value.lower()) for slot, value in wishes.items()}
    kept = [slot for slot in cells if slot in table.fields and cells[slot] != "dontcare"]
    return Query(name, tuple(Condition(slot, "in", (cells[slot],)) for slot in kept))


def _draft(turn: _Turn, name: str, table: Table) -> Draft:
    text, actions = turn.text, turn.frame["actions"]
    places = {span["slot"]: (span["start"], span["exclusive_end"]) for span in turn.frame["slots"]}
    values = {a["slot"]: a["values"][0] for a in actions if a["act"] in ("INFORM", "SELECT") and a["values"]}
    loose = [slot for slot, value in values.items() if value == "dontcare"]
    for slot in sorted(values.keys() - places.keys() - set(loose), key=lambda slot: (-len(values[slot]), slot)):
        places[slot] = _found(_blanked(text, places), slot, values[slot], turn.service.whole)
    stated = sorted(places.keys() & values.keys(), key=places.__getitem__)
    requested = [action["slot"] for action in actions if action["act"] == "REQUEST"]
    if not table.fields.keys() >= {*requested, *loose}:
        raise Unsure("the words for a missing column are not labelled")
    if (requested and not _ASKS.search(text)) or any(value in _QUESTIONS for a in actions for value in a["values"]):
        raise Unsure("its labels and its words differ on what is asked")
    if requested[1:]:
        requested.sort(key=lambda slot: _cue(text, slot, table))
    return Draft(
        name,
        select=tuple(f".{slot}" for slot in requested),
        where=tuple(_filter(text, slot, values[slot], places[slot], table) for slot in stated if slot in table.fields),
        any=tuple(f".{slot}" for slot in loose),
        unknown=tuple(pointer(text, *places[slot]) for slot in stated if slot not in table.fields),
    )


def _blanked(text: str, places: dict[str, tuple[int, int]]) -> str:
    for start, end in places.values():
        text = text[:start] + "_" * (end - start) + text[end:]
    return text


def _cue(text: str, slot: str, table: Table) -> tuple[int, int]:
    """Where the message has a word for the column."""
    words = [word for word in slot.split("_") if len(word) > 3 and word not in ("number", "serves", "offers", "time")]
    for word in sorted(words, key=lambda word: sum(word in other for other in table.fields)):
        if found := re.search(rf"(?i)\b(?:{_SLOT_WORDS.get(word, word.removesuffix('s') + 's?')})\b", text):
            return found.span()
    raise Unsure(f"no word stands for {slot}")


def _found(text: str, slot: str, value: str, table: Table) -> tuple[int, int]:
    """The words for a value of a closed list, which the corpus does not mark."""
    if table.fields[slot].kind == Kind.YESNO:
        return _cue(text, slot, table)
    if value.isdecimal():
        unit = next((unit for word, unit in _UNITS.items() if word in slot), _OF_PEOPLE)
        number, text = value_pattern(value).partition("(?:[ -]")[0], _NO_AMOUNT.sub(lambda m: "_" * len(m[0]), text)
        patterns = [rf"{number}[ -](?:{unit})", rf"{number}(?![ -](?:stars?|rooms?|days?|nights?|{_OF_PEOPLE}))"]
    else:
        patterns = [_WORDINGS.get(value.lower(), f"{re.escape(value)}s?"), re.escape(value.split()[0])]
    for pattern in patterns:
        if len(found := list(re.finditer(rf"(?i)(?<![\w:])(?:{pattern})(?![\w:])", text))) == 1:
            return found[0].span()
    raise Unsure(f"the words for {value!r} are not found")


def _filter(text: str, slot: str, value: str, place: tuple[int, int], table: Table) -> str:
    kind, around = table.fields[slot].kind, f"{text[: place[0]]}_{text[place[1] :]}"
    if kind == Kind.YESNO:
        return f".{slot} {'yes' if value == 'True' else 'no'}"
    if re.search(r"(?i)\b(?:not|\w+n't) (?:too |be |that |very )?_", around):
        raise Unsure("a value is said by its opposite")
    bounds = [
        sign for sign, cue in _BOUNDS.items() if kind in (Kind.NUMBER, Kind.TIME) and re.search(cue, around, re.I)
    ]
    return f".{slot} {bounds[0] if bounds else 'is'} {pointer(text, *place)}"
