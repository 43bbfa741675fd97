"""Takes out of a conversation's memory what has been withheld since, so that it goes on without it."""

import json
from typing import Any

from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.tables import Database

_ROWS = ("offers", "shown")
_OF_A_SEARCH = ("state", "ages", "passed_over", "conditions", "sorts", "in_doubt", "overruled", "filters", "via")
_LISTS_OF_DOMAINS = ("wants_booking", "chosen")


def without_withheld(record: ConversationRecord, database: Database) -> ConversationRecord:
    """Remembered rows lose their withheld cells, and a search that rests on any is forgotten. Bookings stay."""
    if database.audience == "public" and database.source:
        record = _without_vanished(record, database)
    tables = {own.domain for own in database.withheld if own.slot is None}.difference(database.domains)
    columns = [(own.domain, own.slot) for own in database.withheld if own.slot]
    if not (tables or columns):
        return record
    fields = record.model_dump(mode="json")
    before = json.dumps(fields)
    for domain, slot in columns:
        rows = [fields["offers"].get(domain), *fields["shown"].get(domain, ())]
        rows += [own["offer"] for own in fields["earlier"] if own["domain"] == domain]
        for act in (act for act in fields["acts"] or () if act.get("domain") == domain):
            rows += [own.get("row") for own in (act, *act.get("openings", ()))]
        for row in filter(None, rows):
            row.pop(slot, None)
    lost = [pair for pair in columns if pair not in database.schema.pairs]  # A trained slot stays, with no cells.

    def is_stale(part: Any) -> bool:
        names = _names(part)
        return bool(tables & names) or any({*pair} <= names for pair in lost)

    fields["acts"] = fields["acts"] and [act for act in fields["acts"] if not is_stale(act)]
    for domain in {record.domain or "", *(domain for part in (*_ROWS, *_OF_A_SEARCH) for domain in fields[part])}:
        search = [fields[part].get(domain) for part in _OF_A_SEARCH]
        search += [own for own in fields["earlier"] if own["domain"] == domain]
        search += [fields["question"]] * (domain == record.domain)
        if domain and is_stale([domain, search]):
            _forget(fields, domain, domain in tables)
    return record if json.dumps(fields) == before else ConversationRecord.model_validate(fields)


def _without_vanished(record: ConversationRecord, database: Database) -> ConversationRecord:
    """A row that has left its table may have been hidden. Its name keeps its place in the list, and nothing else."""
    shown = dict(record.shown)
    for domain in shown.keys() & database.domains:
        spec = database.schema.domains[domain]
        shown[domain] = [
            row
            if database.find(domain, (), row.get(str(spec.key), ""))
            else {slot: cell for slot, cell in row.items() if slot in (spec.key, *spec.title)}
            for row in shown[domain]
        ]
    return record if shown == record.shown else record.model_copy(update={"shown": shown})


def _forget(fields: dict[str, Any], domain: str, is_gone: bool) -> None:
    for part in (*_ROWS, *_OF_A_SEARCH):
        fields[part].pop(domain, None)
    for part in _LISTS_OF_DOMAINS:
        fields[part] = [other for other in fields[part] if other != domain]
    fields["earlier"] = [own for own in fields["earlier"] if own["domain"] != domain]
    if fields["domain"] == domain:
        fields |= {"question": None, "acts": [], "domain": None if is_gone else domain}


def _names(part: Any) -> set[str]:
    """Every key and text in some JSON."""
    if isinstance(part, dict):
        return {*part}.union(*map(_names, part.values()))
    if isinstance(part, list):
        return set[str]().union(*map(_names, part))
    return {part} if isinstance(part, str) else set()
