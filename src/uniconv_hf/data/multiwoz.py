"""Reads MultiWOZ in 2.1's layout. What is true of that corpus alone lives here and in its schema file."""

import hashlib
import json
import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from uniconv_hf.data.corpus import Corpus
from uniconv_hf.data.multiwoz_requests import derive_requests
from uniconv_hf.data.sources import locate, read_files
from uniconv_hf.dialogue import (
    DONTCARE,
    Dialogue,
    Goal,
    Row,
    Span,
    State,
    Turn,
    changed_domain,
    changes,
    is_dontcare,
    nest,
)
from uniconv_hf.errors import UniConvError
from uniconv_hf.language.text import identifier
from uniconv_hf.schema import REFERENCE, multiwoz_schema
from uniconv_hf.tables.sheets import clean_row

_TABLES = {f"{domain}_db.json": domain for domain in ("restaurant", "hotel", "attraction", "train")}
_SPLIT_LISTS = {"validation": "vallistfile", "test": "testlistfile"}
_FILES = ["data.json", "dialogue_acts.json", *_TABLES]
_FILES += [f"{stem}.{ending}" for stem in _SPLIT_LISTS.values() for ending in ("txt", "json")]

_EMPTY = {"", "notmentioned", "none", "notgiven"}
_LEFT_OUT = ("police", "hospital")
_RENAMED = {"reference": REFERENCE, "cartype": "car"}


def read_multiwoz(source: str | Path) -> Corpus:
    """Reads an archive, a folder or an official name."""
    path = locate(source)
    files = read_files(path, _FILES)
    if "data.json" not in files:
        raise UniConvError(f"{path} has no data.json; give a MultiWOZ archive or the folder that it unpacks to.")
    if not files.keys() & _TABLES.keys():  # Copies of 2.4 may leave the tables to 2.1.
        try:
            files |= read_files(locate("multiwoz21"), _TABLES)
        except UniConvError as error:
            raise UniConvError(f"{path} has no *_db.json tables; add MultiWOZ 2.1's. {error}") from None
    if missing := _TABLES.keys() - files.keys():
        raise UniConvError(f"{path} has no {min(missing)}; add MultiWOZ 2.1's.")

    def parse(name: str, convert: Callable[[Any], Any]) -> Any:
        try:
            return convert(json.loads(files[name]))
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise UniConvError(f"{name} in {path} is not in MultiWOZ's format ({error!r}); get a fresh copy.") from None

    tables = {domain: parse(name, lambda rows: [clean_row(row) for row in rows]) for name, domain in _TABLES.items()}
    acts = parse("dialogue_acts.json", _by_id) if "dialogue_acts.json" in files else {}
    dialogues = parse("data.json", lambda raw: [_dialogue(id, d, acts.get(id, {})) for id, d in _by_id(raw).items()])
    split_of = {id: split for split in _SPLIT_LISTS for id in _listed(files, split, path)}
    splits: dict[str, list[Dialogue]] = {"train": [], "validation": [], "test": []}
    for dialogue in dialogues:
        splits[split_of.get(dialogue.id, "train")].append(dialogue)
    seen_acts = sorted({act for dialogue in splits["train"] for turn in dialogue.turns for act in turn.acts or ()})
    digest = hashlib.sha256(b"".join(hashlib.sha256(files[name]).digest() for name in sorted(files)))
    return Corpus(
        multiwoz_schema().model_copy(update={"acts": seen_acts}),
        tables,
        splits,
        digest.hexdigest(),
        path.resolve().stem,
    )


def dialogue_id(name: str) -> str:
    return name.strip().lower().removesuffix(".json")


def _by_id(raw: dict[str, Any]) -> dict[str, Any]:
    return {dialogue_id(name): entry for name, entry in raw.items()}


def _listed(files: dict[str, bytes], split: str, path: Path) -> list[str]:
    stem = _SPLIT_LISTS[split]
    content = files.get(f"{stem}.txt", files.get(f"{stem}.json"))  # Both are plain lines.
    if content is None:
        raise UniConvError(f"{path} has no {stem}.txt, which lists the {split} dialogues; add it.")
    return [dialogue_id(line) for line in content.decode("utf-8-sig", "replace").split()]


def _dialogue(id: str, raw: dict[str, Any], separate_acts: dict[str, Any]) -> Dialogue:
    goals = {name: _goal(raw["goal"][name]) for name in multiwoz_schema().domains if raw["goal"].get(name)}
    # Police and hospital dialogues still teach the tracker to leave the state alone, but have no reply to learn.
    left_out = any(raw["goal"].get(name) for name in _LEFT_OUT)
    turns: list[Turn] = []
    previous = Turn("", {})
    for number, (user, system) in enumerate(zip(raw["log"][::2], raw["log"][1::2], strict=False), 1):
        state = _state(system["metadata"])
        labelled = system.get("dialog_act", separate_acts.get(str(number)))
        acts = sorted(act.lower() for act in labelled) if isinstance(labelled, dict) and not left_out else None
        text = " ".join(user["text"].split())
        turn = Turn(
            user=text,
            state=state,
            system=" ".join(system["text"].split()),
            acts=acts,
            domain=None if left_out else _domain(text, state, acts or [], previous, goals),
            booked=_booked(system["metadata"]),
            spans=[Span(*span) for span in system["span_info"]] if "span_info" in system else None,
        )
        previous = replace(turn, requested=derive_requests(turn, previous, goals))
        turns.append(previous)
    return Dialogue(id, turns, goals)


def _slot_name(name: str) -> str:
    return _RENAMED.get(identifier(name), identifier(name))


def _goal(raw: dict[str, Any]) -> Goal:
    constraints = {_slot_name(slot): str(value) for slot, value in raw.get("info", {}).items()}
    return Goal(constraints, [_slot_name(slot) for slot in raw.get("reqt", [])], books="book" in raw)


def _state(metadata: dict[str, Any]) -> State:
    values = {}
    for domain, spec in multiwoz_schema().domains.items():
        parts = metadata.get(domain, {})
        for prefix, part in (("", "semi"), ("book", "book")):
            for name, value in parts.get(part, {}).items():
                slot = prefix + name.lower()
                if value and slot in spec.slots and spec.slots[slot].tracked:
                    values[domain, slot] = _value(domain, slot, _label(value))
    return nest(values)


def _label(value: Any) -> str:
    """MultiWOZ 2.2 lists a value's spellings."""
    spellings = value if type(value) is list else [value]
    if not all(isinstance(spelling, str | int | float) for spelling in spellings):
        raise TypeError(f"a slot's value is {value!r:.60}, not text")
    return "|".join(map(str, spellings))


@cache
def _value(domain: str, slot: str, raw: str) -> str:
    """A label's alternatives, which the corpus joins with `|`, or with `>` or `<` for a preference."""
    options = (_option(domain, slot, option) for option in re.split("[|<>]", raw))
    return "|".join(dict.fromkeys(filter(None, options)))


def _option(domain: str, slot: str, raw: str) -> str:
    if identifier(raw) in _EMPTY:
        return ""
    if is_dontcare(raw):
        return DONTCARE
    schema = multiwoz_schema()
    if schema.slot(domain, slot).kind == "time":  # A label's 6:30 is 06:30, whatever the slot.
        raw = re.sub(r"\b\d:", r"0\g<0>", raw) if "m" not in raw.lower() else raw
    return schema.normalise(domain, slot, raw)


def _booked(metadata: dict[str, Any]) -> dict[str, list[Row]]:
    booked = {}
    for domain in multiwoz_schema().domains:
        if entries := metadata.get(domain, {}).get("book", {}).get("booked"):
            booked[domain] = [
                {"car" if key == "type" else _slot_name(key): str(value) for key, value in entry.items()}
                for entry in entries
            ]
    return booked


def _domain(user: str, state: State, acts: list[str], previous: Turn, goals: dict[str, Goal]) -> str | None:
    """The domain of a reply, by its acts; `booking-` and `general-` acts name none, so then by the user's turn."""
    schema = multiwoz_schema()
    by_state = changed_domain(previous.state, state, previous.domain)
    named = [domain for domain in schema.domains if any(act.startswith(f"{domain}-") for act in acts)]
    if named:
        return by_state if by_state in named else named[0]
    if not changes(previous.state, state):
        said = [domain for domain in goals if any(noun in user.lower() for noun in schema.domains[domain].nouns)]
        if len(said) == 1 and not re.search(r"\bthank", user, re.IGNORECASE):
            return said[0]
    return by_state or next(iter(goals), None)
