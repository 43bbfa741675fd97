"""Holds a test conversation, and says where it differs from what was expected. Nothing is booked for real."""

from collections import Counter
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from itertools import count

from uniconv_hf.agent.agent import Agent
from uniconv_hf.agent.booked import Booked
from uniconv_hf.agent.booking import Booking
from uniconv_hf.agent.clerk import nothing_taken
from uniconv_hf.agent.turn import AgentTurn
from uniconv_hf.dialogue import Row
from uniconv_hf.language.text import plain_name
from uniconv_hf.language.times import parse_time
from uniconv_hf.schema import Domain, Schema
from uniconv_hf.tables import Database
from uniconv_hf.trials.file import Bookings, Step, Trial

_NAMES_SHOWN = 10


@dataclass(frozen=True)
class Exchange:
    message: str
    reply: str
    differences: list[str]


def run(trial: Trial, agent: Agent) -> list[Exchange]:
    """Up to the first turn that differs, as the later ones depend on it. References are TEST1, TEST2 and so on."""
    agent, numbers, exchanges = copy(agent), count(1), []
    agent.book, agent.cancel, agent.handoff = (
        (lambda _: Booking(f"TEST{next(numbers)}")),
        lambda _: None,
        lambda _: None,
    )
    agent.ledger, agent.look, agent.free = None, nothing_taken, None
    chat = agent.conversation()
    for step in trial.turns:
        turn = chat.say(step.say)
        differences = [*_of_rows(step, turn, agent.database), *_of_words(step, turn.reply)]
        if step.bookings is not None:
            differences += _of_bookings(step.bookings, chat.record.standing, agent.database.schema)
        exchanges.append(Exchange(step.say, turn.reply, differences))
        if differences:
            break
    return exchanges


def _plain(text: str) -> str:
    return " ".join(text.replace("’", "'").casefold().split())


def _of_words(step: Step, reply: str) -> Iterator[str]:
    yield from (f'words: the reply lacks "{words}"' for words in step.words if _plain(words) not in _plain(reply))
    yield from (f'never: the reply has "{words}"' for words in step.never if _plain(words) in _plain(reply))


def _names(row: Row, spec: Domain) -> tuple[str, str]:
    return _plain(spec.name_of(row)), _plain(row[str(spec.key)])


def _listed(names: list[str]) -> str:
    return "; ".join(names[:_NAMES_SHOWN]) + f"; and {len(names) - _NAMES_SHOWN:,} more" * (len(names) > _NAMES_SHOWN)


def _of_rows(step: Step, turn: AgentTurn, database: Database) -> Iterator[str]:
    if step.rows is None and step.first is None and step.count is None:
        return
    if turn.query is None:
        yield "rows: no table was searched"
        return
    spec, rows = database.schema.domains[turn.query.domain], database.search(turn.query, -1).rows
    if step.count is not None and step.count != len(rows):
        yield f"count: expected {step.count}, got {len(rows)}"
    if step.first is not None and not (rows and _plain(step.first) in _names(rows[0], spec)):
        yield f"first: expected {step.first}, got {spec.name_of(rows[0]) if rows else 'no match'}"
    if step.rows is not None:
        wanted, spelt, extra = Counter(map(_plain, step.rows)), {_plain(name): name for name in step.rows}, []
        for row in rows:
            if name := next((name for name in _names(row, spec) if wanted[name] > 0), None):
                wanted[name] -= 1
            else:
                extra.append(spec.name_of(row))
        yield from [f"rows: missing {_listed([spelt[name] for name in wanted.elements()])}"] * bool(wanted.total())
        yield from [f"rows: not expected {_listed(extra)}"] * bool(extra)


def _fields(booked: Booked, schema: Schema) -> dict[str, str]:
    spec = schema.domains[booked.domain]
    what = {"what": spec.name_of(booked.row) if booked.row else booked.domain}
    contact = {f"contact {field}": value for field, value in booked.contact.items()}
    return what | booked.details | ({"date": str(booked.date)} if booked.date else {}) | contact


def _fits(wanted: dict[str, str], booked: Booked, schema: Schema) -> bool:
    spec, fields = schema.domains[booked.domain], (booked.row or {}) | _fields(booked, schema)
    fields = {plain_name(name): value for name, value in fields.items()}
    fields |= {plain_name(schema.label(booked.domain, slot)): value for slot, value in booked.details.items()}
    return all(
        _plain(fields.get(plain_name(name), "")) in (_plain(value), parse_time(value) if "time" in name else None)
        or (name == "what" and booked.row is not None and _plain(value) in _names(booked.row, spec))
        for name, value in wanted.items()
    )


def _of_bookings(wanted: Bookings, made: list[Booked], schema: Schema) -> list[str]:
    def line(bookings: Bookings) -> str:
        return "; ".join(", ".join(f"{name}: {value}" for name, value in own.items()) for own in bookings) or "none"

    if len(wanted) == len(made) and all(_fits(*pair, schema) for pair in zip(wanted, made, strict=True)):
        return []
    return [f"bookings: expected {line(wanted)}", f"          got {line([_fields(b, schema) for b in made])}"]
