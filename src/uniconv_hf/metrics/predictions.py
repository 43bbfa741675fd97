"""Reads and writes predictions in the MultiWOZ leaderboard's format."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from uniconv_hf.dialogue import DONTCARE, Pair, State, is_dontcare, nest
from uniconv_hf.errors import UniConvError
from uniconv_hf.language.text import identifier
from uniconv_hf.metrics.names import PLACEHOLDER, Names
from uniconv_hf.schema import Schema

MAX_PREDICTIONS_BYTES = 128 << 20

_EMPTY = {"", "notmentioned", "notgiven"}
"""`none` is kept, because the standard evaluator looks it up in the tables like any other value."""
_TURN_EXAMPLE = '{"response": "...", "state": {...}}'


@dataclass(frozen=True)
class Prediction:
    """What a system made of one user turn. `None` is a part that the system does not predict."""

    response: str | None = None
    """The reply, with placeholders for its values."""
    state: State | None = None
    active_domains: list[str] | None = None


Predictions = dict[str, list[Prediction]]
"""Dialogue id to one prediction for each user turn, from the first."""


def read_predictions(path: str | Path, schema: Schema) -> Predictions:
    """Reads any system's file, and respells its ids, domains, slots and placeholders as the project does."""
    return parse_predictions(_read_json(Path(path)), schema, str(path))


def parse_predictions(raw: object, schema: Schema, path: str) -> Predictions:
    """The same for a file's content. `path` names it in messages."""
    if not isinstance(raw, dict):
        raise UniConvError(f'{path} must hold an object from dialogue id to turns: {{"sng0073": [{_TURN_EXAMPLE}]}}.')
    names = Names(schema)
    predictions: Predictions = {}
    for name, turns in raw.items():
        place = f"{path}, dialogue {name!r}"
        if not isinstance(turns, list):
            raise UniConvError(f"{place}: give a list with one entry for each user turn, such as [{_TURN_EXAMPLE}].")
        if (id := dialogue_key(name)) in predictions:
            raise UniConvError(f"{place}: it is listed twice, as ids ignore case and '.json'; remove one.")
        predictions[id] = [_turn(turn, names, f"{place}, turn {number}") for number, turn in enumerate(turns, 1)]
    return predictions


def write_predictions(predictions: Predictions, path: str | Path, scored: str | None = None) -> None:
    """Writes one dialogue a line, leaving out the parts that are `None`.

    `scored` names what made them. It goes in each turn, as the format takes any key above those for a dialogue's id.
    """
    lines = []
    for id, turns in predictions.items():
        records = (asdict(turn) | {"scored": scored} for turn in turns)
        entries = [{key: part for key, part in record.items() if part is not None} for record in records]
        lines.append(f"{json.dumps(dialogue_key(id))}: {json.dumps(entries)}")
    try:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    except OSError as error:
        raise UniConvError(f"Cannot write predictions to {path} ({error.strerror}); choose another path.") from None


def dialogue_key(id: str) -> str:
    return id.strip().lower().removesuffix(".json")


def _read_json(path: Path) -> object:
    try:
        with path.open("rb") as file:  # A pipe has no size to check beforehand.
            content = file.read(MAX_PREDICTIONS_BYTES + 1)
    except OSError as error:
        raise UniConvError(f"Cannot read {path} ({error.strerror}); give the path of a predictions file.") from None
    if len(content) > MAX_PREDICTIONS_BYTES:
        raise UniConvError(
            f"{path} is over the limit of {MAX_PREDICTIONS_BYTES >> 20} MiB for predictions; "
            "keep one split, and only each turn's response, state and active_domains."
        )
    try:
        return json.loads(content)
    except UnicodeDecodeError:
        raise UniConvError(f"{path} is not UTF-8 text; give an uncompressed JSON file in UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise UniConvError(f"{path} is not valid JSON ({error}); correct it there.") from None


def _turn(raw: object, names: Names, place: str) -> Prediction:
    if not isinstance(raw, dict) or (raw.get("response") is None and raw.get("state") is None):
        raise UniConvError(f"{place}: give an object with a response, a state or both, such as {_TURN_EXAMPLE}.")
    response, state, domains = raw.get("response"), raw.get("state"), raw.get("active_domains")
    if response is not None:
        if not isinstance(response, str):
            raise UniConvError(f"{place}: 'response' must be one string; join its words.")
        response = PLACEHOLDER.sub(lambda found: f"[{names.placeholder(found[1])}]", response)
    if domains is not None:
        if not isinstance(domains, list) or not all(isinstance(domain, str) for domain in domains):
            raise UniConvError(f"{place}: 'active_domains' must be a list of names, such as [\"taxi\"].")
        domains = [names.domain(domain) for domain in domains]
    return Prediction(response, None if state is None else _state(state, names, place), domains)


def _state(raw: object, names: Names, place: str) -> State:
    if not isinstance(raw, dict) or not all(isinstance(slots, dict) for slots in raw.values()):
        raise UniConvError(f'{place}: \'state\' must nest slots in domains, as in {{"taxi": {{"leaveat": "17:15"}}}}.')
    values: dict[Pair, str] = {}
    for domain_name, slots in raw.items():
        domain = names.domain(domain_name)
        for slot_name, value in slots.items():
            value = str(value) if type(value) is int else value
            if not isinstance(value, str | None):
                raise UniConvError(f"{place}: the value of {domain_name!r} {slot_name!r} must be one string.")
            key = identifier(value or "")
            if value is None or key in _EMPTY:
                continue
            value = DONTCARE if is_dontcare(value) else value
            if values.setdefault((domain, names.slot(domain, slot_name)), value) != value:
                raise UniConvError(f"{place}: {domain_name!r} {slot_name!r} has a value under two spellings; keep one.")
    return nest(values)
