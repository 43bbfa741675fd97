"""What the chat page shows of a conversation. It is worked out from the record and the tables, and not stored."""

from dataclasses import dataclass

from uniconv_hf.agent.agent import Agent
from uniconv_hf.agent.booked import Booked
from uniconv_hf.agent.messages import MAX_MESSAGE_CHARACTERS
from uniconv_hf.agent.moves import Drop
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.agent.reporting import awaited
from uniconv_hf.decide.situation import Situation
from uniconv_hf.decide.wishes import Wishes, handle
from uniconv_hf.errors import UniConvError
from uniconv_hf.language.dates import in_words
from uniconv_hf.query.tree import Query
from uniconv_hf.respond.bookings import BookingWords
from uniconv_hf.respond.describing import Writer
from uniconv_hf.respond.filling import fill_part
from uniconv_hf.serve.conversations import StoredConversation
from uniconv_hf.tables import Database

ROWS_SHOWN = 20
_NO_SUCH_WISH = "There is no such wish to remove."
_STATUS = {
    "booked": "Booked",
    "cancelled": "Cancelled",
    "unknown": "Not confirmed",
    "cancel_unknown": "Cancellation not confirmed",
}


@dataclass(frozen=True)
class Wish:
    """All that is wanted of one column, or one filter."""

    domain: str
    column: str
    text: str


@dataclass(frozen=True)
class Table:
    count: int
    headers: list[str]
    rows: list[list[str]]


@dataclass(frozen=True)
class View:
    turns: list[tuple[int, str, str]]
    """Each with its number, the message and the reply."""
    turn_count: int
    wishes: list[Wish]
    matches: Table | None
    bookings: list[tuple[str, str]]
    """How each stands, and what it is."""
    wants_yes_or_no: bool


def view(stored: StoredConversation, record: ConversationRecord, agent: Agent) -> View:
    database, domains = agent.database, agent.database.schema.domains
    wishes = [_known(Wishes.of(record, domain, database)) for domain in domains]
    focus = next((own for own in wishes if own.domain == record.domain), None)
    return View(
        [(turn.number, turn.user, turn.reply) for turn in stored.turns],
        stored.turn_count,
        [wish for own in wishes for wish in _wishes(own, record, has_several=len(agent.domains) > 1)],
        _matches(focus) if focus else None,
        [(_STATUS[booked.status], _described(booked, database)) for booked in record.bookings],
        awaited(record.acts or []) == "confirmation",
    )


def removal(domain: str, column: str, record: ConversationRecord, database: Database) -> tuple[str, Drop]:
    """The message that stands for the removal of a wish, and its meaning."""
    if domain not in database.schema.domains:
        raise UniConvError(_NO_SUCH_WISH)
    if filters := [one for one in Wishes.of(record, domain, database).filters if handle(one) == column]:
        message = f"Forget {Writer(domain, database).english.filters(filters)}."[:MAX_MESSAGE_CHARACTERS]
        return message, Drop(column, domain=domain, span=(0, len(message)))
    if (domain, column) not in database.schema.pairs or database.schema.slot(domain, column).hidden:
        raise UniConvError(_NO_SUCH_WISH)
    message, order = f"Forget the {database.schema.label(domain, column)}.", record.sorts.get(domain)
    return message, Drop(column, bool(order and order.column == column), domain=domain, span=(0, len(message)))


def _known(wishes: Wishes) -> Wishes:
    """The table may have lost a column since."""
    slots = wishes.database.schema.domains[wishes.domain].slots
    wishes.sort = wishes.sort if wishes.sort and wishes.sort.column in slots else None
    return wishes


def _wishes(wishes: Wishes, record: ConversationRecord, has_several: bool) -> list[Wish]:
    domain, database, found = wishes.domain, wishes.database, []
    spec = database.schema.domains[domain]
    noun = f"{database.schema.noun(domain)}: " * has_several
    for column in spec.slots:
        write, conditions = Writer(domain, database), wishes.on(column)
        if conditions and column == spec.day_slot and domain in record.dates:
            parts = [f"on {write.verbatim(in_words(record.dates[domain]))}"]
        else:
            parts = [write.conditions(conditions).removeprefix("with ")] if conditions else []
        parts += [write.extreme(wishes.sort)] if wishes.sort and wishes.sort.column == column else []
        if text := " , ".join(parts):
            found.append(Wish(domain, column, noun + fill_part(write.sentence(text), text, domain, database)))
    english = Writer(domain, database).english
    return found + [Wish(domain, handle(one), noun + english.filters([one])) for one in wishes.filters]


def _matches(wishes: Wishes) -> Table | None:
    domain, database = wishes.domain, wishes.database
    if not database.has_rows(domain):
        return None
    spec = database.schema.domains[domain]
    matches = database.search(wishes.query(wishes.conditions), ROWS_SHOWN)
    if not matches.count and (named := wishes.on(str(spec.key))):  # A reply shows a named row, and how it differs.
        matches = database.search(Query(domain, tuple(named)), ROWS_SHOWN)
    columns = [c for c in dict.fromkeys([*spec.title, str(spec.key), *spec.slots]) if any(c in r for r in matches.rows)]
    write = Writer(domain, database)
    rows = [[write.shown(c, row[c]) if c in row else "" for c in columns] for row in matches.rows]
    return Table(matches.count, [database.schema.label(domain, column) for column in columns], rows)


def _described(booked: Booked, database: Database) -> str:
    spec = database.schema.domains.get(booked.domain)
    if spec is None or not booked.details.keys() <= spec.slots.keys() or (booked.row and spec.key not in booked.row):
        return ", ".join([booked.domain, *booked.details.values(), *booked.values.values()])
    return BookingWords(Situation(booked.domain, spec, [], []), database).described(booked)
