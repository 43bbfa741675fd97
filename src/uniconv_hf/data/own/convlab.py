"""Reads ConvLab-3's unified format: `ontology.json`, `dialogues.json` and, beside them, any tables."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from uniconv_hf.data.own.draft import MALFORMED, Declared, Draft
from uniconv_hf.data.own.jsonl import SPLIT_NAMES
from uniconv_hf.data.sources import read_text
from uniconv_hf.dialogue import Dialogue, Goal, Pair, Requests, Turn, nest
from uniconv_hf.errors import UniConvError
from uniconv_hf.schema import Schema
from uniconv_hf.tables.folder import sheet_files

DIALOGUES, ONTOLOGY = "dialogues.json", "ontology.json"


def read_convlab(folder: Path) -> Draft:
    draft = Draft(sources=[folder / ONTOLOGY, folder / DIALOGUES])
    if not (folder / ONTOLOGY).is_file():
        raise UniConvError(f"{folder} has {DIALOGUES} but no {ONTOLOGY}; add it, as ConvLab-3's format has both.")
    texts = [read_text(file) for file in draft.sources]
    try:
        draft.declared = _declared(json.loads(texts[0]))
        dialogues = list(json.loads(texts[1]))
    except MALFORMED as error:
        raise UniConvError(f"{folder} is not in ConvLab-3's unified format ({error!r}); get a fresh copy.") from None
    if (folder / "schema.yaml").is_file():
        draft.schema = Schema.load(folder / "schema.yaml")
        draft.sources.append(folder / "schema.yaml")
    draft.table_files = [file for file in sheet_files(folder) if file not in draft.sources]
    unread = set()
    for number, raw in enumerate(dialogues, 1):
        place = f"{folder / DIALOGUES}, dialogue {number}"
        try:
            if split := SPLIT_NAMES.get(raw["data_split"]):
                draft.add(place, split, Dialogue(str(raw["dialogue_id"]), _turns(raw["turns"]), _goals(raw, draft)))
            else:
                unread.add(str(raw["data_split"]))
        except MALFORMED as error:
            draft.error(place, f"not in ConvLab-3's unified format ({error!r}); correct it, or remove it.")
    for split in sorted(unread):
        draft.warn(folder / DIALOGUES, f"the split {split!r} is not read; call it train, validation or test.")
    return draft


def _declared(ontology: dict[str, Any]) -> dict[Pair, Declared]:
    domains, state = ontology.get("domains") or {}, ontology.get("state") or {}
    declared = {}
    for domain in domains | state:
        slots, tracked = domains.get(domain, {}).get("slots") or {}, state.get(domain) or {}
        for slot in slots | tracked:
            spec = slots.get(slot, {})
            values = (spec.get("possible_values") or []) if spec.get("is_categorical") else []
            declared[domain, slot] = Declared(slot in tracked, [str(value) for value in values])
    return declared


def _turns(raw_turns: list[dict[str, Any]]) -> list[Turn]:
    """Either side may open the dialogue, or speak twice in a row."""
    labelled = {raw["speaker"] for raw in raw_turns if _acts(raw)}
    turns: list[Turn] = []
    for raw in raw_turns:
        text, acts, last = " ".join(raw["utterance"].split()), _acts(raw), turns[-1] if turns else Turn("", {})
        goes_on = bool(turns) and (last.system is None or raw["speaker"] != "user")
        if raw["speaker"] == "user":
            state = last.state if raw.get("state") is None else _state(raw["state"])
            requested: Requests = dict(last.requested or {}) if goes_on else {}
            for act in acts:
                if act["intent"].lower() == "request" and act.get("domain") and act.get("slot"):
                    requested[act["domain"]] = [*requested.get(act["domain"], []), act["slot"]]
            user = f"{last.user} {text}" if goes_on else text
            turn = Turn(user, state, requested=requested if "user" in labelled else None)
        else:
            names = {"-".join(filter(None, (act.get("domain"), act["intent"]))) for act in acts}
            known = sorted(names.union(last.acts or ())) if raw["speaker"] in labelled else None
            turn = replace(last, system=f"{last.system or ''} {text}".strip(), acts=known)
        turns[len(turns) - goes_on :] = [turn]
    return turns


def _acts(turn: dict[str, Any]) -> list[dict[str, Any]]:
    return [act for acts in (turn.get("dialogue_acts") or {}).values() for act in acts]


def _state(raw: dict[str, dict[str, Any]]) -> dict[str, dict[str, str]]:
    return nest({(domain, slot): str(v) for domain, slots in raw.items() for slot, v in slots.items() if v is not None})


def _goals(raw: dict[str, Any], draft: Draft) -> dict[str, Goal] | None:
    goal = raw.get("goal") or {}
    inform, request = _state(goal.get("inform") or {}), goal.get("request") or {}
    goals = {
        domain: Goal(
            {slot: value for slot, value in inform.get(domain, {}).items() if (domain, slot) in draft.declared},
            [slot for slot in request.get(domain, ()) if (domain, slot) in draft.declared],
            books=False,
        )
        for domain in inform | request
    }
    return {domain: goal for domain, goal in goals.items() if goal.constraints or goal.requests} or None
