"""Reads the layout of Schema-Guided Dialogue and of MultiWOZ 2.2: a folder of `dialogues_NNN.json` for each split."""

import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from uniconv_hf.data.own.draft import MALFORMED, Declared, Draft
from uniconv_hf.data.own.jsonl import SPLIT_NAMES
from uniconv_hf.data.sources import read_text
from uniconv_hf.dialogue import Dialogue, Pair, Turn, flatten
from uniconv_hf.errors import UniConvError
from uniconv_hf.schema import Schema
from uniconv_hf.tables.folder import sheet_files

PART = re.compile(r"dialogues_\d+\.json", re.IGNORECASE)
_SERVICES = "schema.json"


def read_schema_guided(folder: Path) -> Draft:
    draft = Draft()
    for file in sorted(file for file in folder.glob("*/*") if PART.fullmatch(file.name)):
        if split := SPLIT_NAMES.get(file.parent.name.lower()):
            _read_part(file, split, draft)
        else:
            draft.warn(file, f"the split {file.parent.name!r} is not read; call its folder train, dev or test.")
    tracked = {pair for entry in draft.entries for turn in entry.dialogue.turns for pair in flatten(turn.state)}
    for file in sorted((*folder.glob(_SERVICES), *folder.glob(f"*/{_SERVICES}"))):
        draft.sources.append(file)
        try:
            draft.declared |= _declared(json.loads(read_text(file)), tracked)
        except MALFORMED as error:
            raise UniConvError(f"{file} is not a list of services ({error!r}); get a fresh copy.") from None
    if (folder / "schema.yaml").is_file():
        draft.schema = Schema.load(folder / "schema.yaml")
        draft.sources.append(folder / "schema.yaml")
    draft.table_files = sheet_files(folder / "tables") if (folder / "tables").is_dir() else []
    return draft


def _read_part(file: Path, split: str, draft: Draft) -> None:
    draft.sources.append(file)
    try:
        for number, raw in enumerate(json.loads(read_text(file)), 1):
            dialogue = Dialogue(str(raw["dialogue_id"]).removesuffix(".json"), _turns(raw["turns"]))
            draft.add(f"{file}, dialogue {number}", split, dialogue)
    except MALFORMED as error:
        draft.error(file, f"not in the Schema-Guided format ({error!r}); get a fresh copy.")


def _slot(service: str, name: str) -> str:
    """MultiWOZ 2.2 puts the service before each slot's name."""
    return name.removeprefix(f"{service}-")


def _declared(services: list[dict[str, Any]], tracked: set[Pair]) -> dict[Pair, Declared]:
    """A service that no state holds is left out."""
    declared, used = {}, {domain for domain, _ in tracked}
    for service in services:
        for slot in service["slots"] if (domain := service["service_name"]) in used else ():
            pair = domain, _slot(domain, slot["name"])
            values = slot.get("possible_values") or [] if slot.get("is_categorical") else []
            declared[pair] = Declared(pair in tracked, list(map(str, values)))
    return declared


def _turns(raw_turns: list[dict[str, Any]]) -> list[Turn]:
    """A turn has frames only for the services that it is about; the others' states stand."""
    turns: list[Turn] = []
    for raw in raw_turns:
        text, last = " ".join(raw["utterance"].split()), turns[-1] if turns else Turn("", {})
        if raw["speaker"] == "USER":
            state, requested = dict(last.state), {}
            for frame in raw["frames"]:
                service, own = frame["service"], frame["state"]
                state[service] = {_slot(service, slot): "|".join(values) for slot, values in own["slot_values"].items()}
                if own.get("requested_slots"):
                    requested[service] = [_slot(service, slot) for slot in own["requested_slots"]]
            turns.append(Turn(text, {name: slots for name, slots in state.items() if slots}, requested=requested))
        elif turns:
            acts = {f"{frame['service']}-{act['act']}" for frame in raw["frames"] for act in frame.get("actions", ())}
            turns[-1] = replace(last, system=text, acts=sorted(acts) or None)
    return turns
