"""A corpus as the rows of a dataset, and back. A mapping is a list of records, as Arrow pads mappings with nulls."""

from collections.abc import Container, Iterator
from dataclasses import asdict
from functools import lru_cache
from typing import Any

import pyarrow as pa

from uniconv_hf.data.corpus import Corpus
from uniconv_hf.data.oov import open_pairs, samples, value_words
from uniconv_hf.dialogue import Dialogue, Goal, Requests, Row, Span, State, Turn, flatten, nest
from uniconv_hf.language.text import split_words

Record = dict[str, Any]

_TEXT, _NUMBER = pa.string(), pa.int32()
_TEXTS = pa.list_(_TEXT)


def _records(**fields: pa.DataType) -> pa.DataType:
    return pa.list_(pa.struct(fields))


_CELLS = _records(slot=_TEXT, value=_TEXT)
DIALOGUE_COLUMNS = pa.schema(
    {
        "id": _TEXT,
        "turns": _records(
            user=_TEXT,
            state=_records(domain=_TEXT, slot=_TEXT, value=_TEXT),
            system=_TEXT,
            requested=_records(domain=_TEXT, slot=_TEXT),
            acts=_TEXTS,
            domain=_TEXT,
            booked=_records(domain=_TEXT, cells=_CELLS),
            spans=_records(act=_TEXT, slot=_TEXT, value=_TEXT, start=_NUMBER, end=_NUMBER),
        ),
        "goals": _records(domain=_TEXT, constraints=_CELLS, requests=_TEXTS, books=pa.bool_()),
    }
)
TURN_COLUMNS = pa.schema(
    {
        "dialogue_id": _TEXT,
        "turn": _NUMBER,
        "history": _TEXTS,
        "state": _records(domain=_TEXT, slot=_TEXT, value=_TEXT, withheld_words=_NUMBER),
        "withheld": _TEXTS,
    }
)


def dialogue_rows(corpus: Corpus, split: str) -> Iterator[Record]:
    for dialogue in corpus.splits[split]:
        goals = [
            {"domain": domain} | asdict(goal) | {"constraints": _cells(goal.constraints)}
            for domain, goal in (dialogue.goals or {}).items()
        ]
        turns = [_turn_record(turn) for turn in dialogue.turns]
        yield {"id": dialogue.id, "turns": turns, "goals": None if dialogue.goals is None else goals}


def turn_rows(corpus: Corpus, split: str, withheld: Container[str]) -> Iterator[Record]:
    """The text keeps its words, so that a model can learn to copy them. `withheld` lists those to read as unknown."""
    said: dict[str, set[str]] = {}
    for sample in samples(corpus.splits[split], open_pairs(corpus.schema)):
        for text in sample.history:
            if text not in said:
                said[text] = {key for key in _keys(text) if key in withheld}
        state = _state_records(sample.state)
        yield {
            "dialogue_id": sample.dialogue,
            "turn": sample.turn,
            "history": list(sample.history),
            "state": [v | {"withheld_words": sum(word in withheld for word in value_words(v["value"]))} for v in state],
            "withheld": sorted(set[str]().union(*(said[text] for text in sample.history))),
        }


def to_dialogue(row: Record) -> Dialogue:
    goals = {g["domain"]: Goal(_row(g["constraints"]), g["requests"], g["books"]) for g in row["goals"] or ()}
    return Dialogue(row["id"], [_turn(turn) for turn in row["turns"]], None if row["goals"] is None else goals)


def to_state(records: list[Record]) -> State:
    return nest({(record["domain"], record["slot"]): record["value"] for record in records})


@lru_cache(1 << 18)  # Every config reads the same messages.
def _keys(text: str) -> tuple[str, ...]:
    return tuple({word.key for word in split_words(text)})


def _turn_record(turn: Turn) -> Record:
    requested = [{"domain": domain, "slot": slot} for domain, slots in (turn.requested or {}).items() for slot in slots]
    return {
        "user": turn.user,
        "state": _state_records(turn.state),
        "system": turn.system,
        "requested": None if turn.requested is None else requested,
        "acts": turn.acts,
        "domain": turn.domain,
        "booked": [{"domain": domain, "cells": _cells(row)} for domain, rows in turn.booked.items() for row in rows],
        "spans": None if turn.spans is None else [vars(span) for span in turn.spans],
    }


def _turn(record: Record) -> Turn:
    requested: Requests = {}
    for request in record["requested"] or ():
        requested.setdefault(request["domain"], []).append(request["slot"])
    booked: dict[str, list[Row]] = {}
    for booking in record["booked"]:
        booked.setdefault(booking["domain"], []).append(_row(booking["cells"]))
    return Turn(
        user=record["user"],
        state=to_state(record["state"]),
        system=record["system"],
        requested=None if record["requested"] is None else requested,
        acts=record["acts"],
        domain=record["domain"],
        booked=booked,
        spans=None if record["spans"] is None else [Span(**span) for span in record["spans"]],
    )


def _state_records(state: State) -> list[Record]:
    return [{"domain": domain, "slot": slot, "value": value} for (domain, slot), value in flatten(state).items()]


def _cells(row: Row) -> list[Record]:
    return [{"slot": slot, "value": value} for slot, value in row.items()]


def _row(cells: list[Record]) -> Row:
    return {cell["slot"]: cell["value"] for cell in cells}
