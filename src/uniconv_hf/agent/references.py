"""What a user's "the museum" and "the same area" stand for, among the rows that the conversation has come to."""

import re

from uniconv_hf.agent import english
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.agent.trips import Pair
from uniconv_hf.database import Database
from uniconv_hf.dialogue import DONTCARE, Requests, Row, State, flatten

_SHORTEST_NOUN = 4
_THE_WORD = re.compile(r"\b(?:the|my|our|that) (\w+)", re.IGNORECASE)


def venues(record: ConversationRecord, state: dict[Pair, str], database: Database) -> dict[str, Row]:
    """The row that the conversation has settled on, last offered or travelled to, in each domain of named rows."""
    schema, found = database.schema, {}
    places = [value for pair, value in state.items() if value and schema.slot(*pair).kind == "place"]
    for domain, spec in schema.domains.items():
        if not spec.key or spec.slots[spec.key].kind != "name":
            continue
        known = database.values(domain, spec.key)
        visited = next((place for place in places if schema.spelling(place) in known), DONTCARE)
        name = state.get((domain, spec.key)) or record.offers.get(domain, {}).get(spec.key, visited)
        if name != DONTCARE:
            row = database.find(domain, {}, name) if schema.spelling(name) in known else None
            found[domain] = row or {spec.key: name}
    return found


def referents(message: str, rows: dict[str, Row], database: Database) -> dict[str, str]:
    """Each word after a "the" that means one of these rows, with its domain: "club" is the row of type nightclub."""
    schema, found = database.schema, {}
    for word in map(str.lower, _THE_WORD.findall(message)):
        owners = [domain for domain in rows if word == schema.noun(domain)] or [
            domain
            for domain, row in rows.items()
            if len(word) >= _SHORTEST_NOUN
            and any(cell.lower().endswith(word) and _says_what_it_is(database, domain, s) for s, cell in row.items())
        ]
        if len(owners) == 1:
            found[word] = owners[0]
    return found


def hear_same(database: Database, domain: str, state: dict[Pair, str], utterance: str, rows: dict[str, Row]) -> None:
    """Fills an open slot from a row: "in the same area as the museum", or as the only row in question."""
    for name, slot in database.schema.domains[domain].slots.items():
        is_open = slot.kind == "choice" and slot.filters and not state.get((domain, name))
        if is_open and slot.cue and (same := re.search(rf"\bsame (?:{slot.cue})", utterance.lower())):
            meant = referents(utterance[same.end() :], rows, database).values() or rows
            if len(values := {rows[owner][name].lower() for owner in meant if name in rows[owner]}) == 1:
                state[domain, name] = values.pop()


def turn_to_referent(
    record: ConversationRecord, state: State, message: str, requested: Requests, database: Database
) -> str | None:
    """The domain whose row a question is of, as in "the phone number of the hotel". That row becomes its offer."""
    rows, slots = venues(record, flatten(state), database), {slot for asked in requested.values() for slot in asked}
    meant = set(referents(" ".join(english.OF_A_THING.findall(message)), rows, database).values())
    if len(meant) != 1 or not slots <= rows[domain := meant.pop()].keys():
        return None
    record.offers.setdefault(domain, rows[domain])
    return domain


def _says_what_it_is(database: Database, domain: str, slot: str) -> bool:
    """A closed set whose values follow "a", as its phrases show: "that is a {}"."""
    spec = database.schema.domains[domain].slots.get(slot)
    return spec is not None and spec.kind == "choice" and any(phrase.endswith("a {}") for phrase in spec.phrases)
