"""How well the agent reads a booking's details in people's own words. docs/results.md has the method.

    python benchmarks/details.py --data FOLDER [--split validation] [--failures]

FOLDER holds utterances.zip. One message in five of restaurant8k and of NLU++ was never trained on. Of those,
restaurant8k's go in turn to the validation and the test split. No value of NLU++ was trained on, so its
other four fifths serve for validation.
"""

import argparse
import json
import re
from collections import Counter
from datetime import date, timedelta
from pathlib import Path
from zipfile import ZipFile

from uniconv_hf import Agent
from uniconv_hf.data.reading.utterances import HELD_OUT, restaurant8k_spans
from uniconv_hf.language.date_grammar import date_phrases
from uniconv_hf.language.dates import weekday_of
from uniconv_hf.language.text import split_words
from uniconv_hf.models.reader.processor import Question
from uniconv_hf.reading import CONTACT_COLUMN, Context, Role
from uniconv_hf.understand.candidates import candidates, hints_of
from uniconv_hf.understand.catalogue import Catalogue
from uniconv_hf.understand.reader import Reader, Reading, Span

NLUPP_TODAY = date(2022, 3, 15)
COLUMNS = {
    "date": "bookday",
    "time": "booktime",
    "people": "bookpeople",
    "first_name": "contact",
    "last_name": "contact",
}
VALUES = (Role.IS, Role.ALSO, Role.MIN, Role.OVER, Role.MAX, Role.UNDER)


def found_spans(reader: Reader, catalogue: Catalogue, text: str, asked: str | None) -> set[tuple[str, int, int]]:
    """The reader's spans on a restaurant's details, whatever the message then does with them."""
    nodes, words = catalogue.columns("restaurant"), split_words(text)
    names = [*(node.token.column for node in nodes), "contact"]
    question = Question(
        [word.text for word in words],
        hints_of(candidates(text, words, catalogue, reader.processor.is_word), catalogue),
        Context.NEED if asked else Context.OFFER,
        [*(node.column for node in nodes), CONTACT_COLUMN],
        asked and names.index(asked),
    )
    reading = reader.read(text, words, question)
    return {
        (name, *whole(span, name, text, reading))
        for span in reading.spans
        if span.role in VALUES and (name := [None, *names][int(span.columns.argmax())]) in COLUMNS.values()
    }


def whole(span: Span, column: str, text: str, reading: Reading) -> tuple[int, int]:
    """The agent takes the spans within one date as one."""
    phrases = [
        found for found in date_phrases(text) if column == "bookday" and found.start() <= span.start < found.end()
    ]
    parts = [other for found in phrases for other in reading.spans if found.start() <= other.start < found.end()] or [
        span
    ]
    return parts[0].start, parts[-1].start + len(parts[-1].text.rstrip(" .,?!"))


def restaurant8k(agent: Agent, entries: list[dict], shows_failures: bool) -> dict[str, float]:
    """Each slot's span F1, averaged: where both ends must be the label's, and where the two only have to overlap."""
    tally: Counter = Counter()
    entries = [entry for entry in entries if entry["userInput"].get("text", "").strip()]
    catalogue = Catalogue.of(agent.database, ["restaurant"], ())
    for entry in entries:
        text, asked = entry["userInput"]["text"], entry.get("context", {}).get("requestedSlots") or [""]
        found = found_spans(agent.reader, catalogue, text, COLUMNS.get(asked[0]))
        wanted = {(COLUMNS[slot], start, end) for slot, start, end in restaurant8k_spans(entry)}
        for kind, fits in (
            ("exact", tuple.__eq__),
            ("overlap", lambda a, b: a[0] == b[0] and a[1] < b[2] and b[1] < a[2]),
        ):
            tally.update((kind, one[0], "hit") for one in wanted if any(fits(one, other) for other in found))
            tally.update((kind, one[0], "hit") for one in found if any(fits(one, other) for other in wanted))
            tally.update((kind, one[0], "all") for one in (*wanted, *found))
        if shows_failures and found != wanted:
            print(text, *([(c, text[a:b]) for c, a, b in one] for one in (wanted - found, found - wanted)))
    scores = {
        kind: {c: 100 * tally[kind, c, "hit"] / tally[kind, c, "all"] for c in dict.fromkeys(COLUMNS.values())}
        for kind in ("exact", "overlap")
    }
    figures = {kind: round(sum(own.values()) / len(own), 1) for kind, own in scores.items()}
    return {"messages": len(entries)} | figures | {column: round(score, 1) for column, score in scores["exact"].items()}


def labelled_day(label: dict | None) -> date | None:
    """None also where the label is not sound: it is no date, is not in the coming year, or is on another weekday."""
    try:
        day = date(**label["value"]) if label else None
    except (TypeError, ValueError):
        return None
    weekdays = [weekday_of(word) for word in re.findall(r"[A-Za-z]+", label["text"])] if label else []
    is_near = day and 0 <= (day - NLUPP_TODAY).days <= 365
    is_sound = is_near and all(weekday in (None, day.weekday()) for weekday in weekdays)
    return day if is_sound else None


def nlupp(agent: Agent, entries: list[dict], shows_failures: bool) -> dict[str, float]:
    """Each message is said to an agent that has offered a hotel. Those about an earlier booking are left out."""
    tally: Counter = Counter()
    chat = agent.conversation()
    chat.say("I need a cheap hotel in the north.")
    offered = chat.record.to_json()
    for entry in entries:
        slots, intents = entry.get("slots", {}), set(entry.get("intents", ()))
        wanted: dict[str, object] = {"from": labelled_day(slots.get("date_from") or slots.get("date"))}
        wanted["to"] = labelled_day(slots.get("date_to")) if wanted["from"] else None
        wanted["to"] = wanted["to"] if str(wanted["to"]) > str(wanted["from"]) else None
        counts = [slots[slot].get("value") for slot in ("adults", "kids") if slot in slots]
        wanted["party"] = (
            slots["people"].get("value")
            if "people" in slots
            else sum(counts)
            if "adults" in slots and None not in counts
            else None
        )
        if not any(wanted.values()) or intents & {"cancel_close_leave_freeze", "change", "existing"}:
            continue
        chat = agent.conversation(offered)
        state = chat.say(entry["text"]).state
        own = state.get(chat.record.domain, {})
        day, nights = chat.record.dates.get(chat.record.domain), own.get("bookstay", "")
        found = {"from": day, "to": day + timedelta(int(nights)) if day and nights.isdecimal() else None}
        found["party"] = own.get("bookpeople")
        for kind in (kind for kind, value in wanted.items() if value):
            is_right = str(found[kind]) == str(wanted[kind])
            tally.update({"values": 1, "right": is_right, f"{kind} wrong": not is_right})
            if shows_failures and not is_right:
                print(entry["text"], "|", kind, wanted[kind], found[kind])
    return {**tally, "right %": round(100 * tally["right"] / tally["values"], 1)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--split", choices=["validation", "test"], default="test")
    parser.add_argument("--failures", action="store_true", help="Of the validation split alone.")
    parser.add_argument("--only", choices=["restaurant8k", "nlupp"])
    parser.add_argument("--runtime", default="auto", help="auto, torch or onnx")
    parser.add_argument("--reader", help="Default: the packaged one.")
    options = parser.parse_args()
    if options.failures and options.split == "test":
        parser.error("The test split's failures are not shown, so that nothing is tuned on them.")
    with ZipFile(options.data / "utterances.zip") as files:
        calls, hotels = (json.loads(files.read(name)) for name in ("restaurant8k/train.json", "nlupp/hotels.json"))
    is_test, base = options.split == "test", Agent.from_pretrained(runtime=options.runtime)
    reader = Reader.from_pretrained(options.reader, base.runtime) if options.reader else base.reader
    parts = base.network, None, base.database
    if options.only != "nlupp":
        calls = calls[::HELD_OUT]
        agent = Agent(*parts, reader=reader)
        print(json.dumps({"restaurant8k": restaurant8k(agent, calls[is_test::2], options.failures)}))
    if options.only != "restaurant8k":
        hotels = [entry for number, entry in enumerate(hotels) if (number % HELD_OUT == 0) == is_test]
        print(json.dumps({"nlupp": nlupp(Agent(*parts, today=NLUPP_TODAY, reader=reader), hotels, options.failures)}))


if __name__ == "__main__":
    main()
