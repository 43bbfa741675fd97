"""Sends each message to the way of reading that its domain needs: with the tracker, or by its table alone."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from uniconv_hf.agent.acts import Act, Confirm
from uniconv_hf.agent.moves import Ask, Compare, Constrain, Drop, Move, Search, Sort, Summarise
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.language.text import split_words
from uniconv_hf.models.tracked import Tracked
from uniconv_hf.query.tree import Query
from uniconv_hf.reading import Hint
from uniconv_hf.runtime.network import Network
from uniconv_hf.schema import Schema
from uniconv_hf.tables import Database
from uniconv_hf.understand.candidates import candidates, hints_of
from uniconv_hf.understand.hearing import Hearing
from uniconv_hf.understand.observation import acts_of_reply
from uniconv_hf.understand.observed_tables import ObservedTable
from uniconv_hf.understand.parse import Parse
from uniconv_hf.understand.parsed_moves import parse_of
from uniconv_hf.understand.parser import Parser
from uniconv_hf.understand.reader import Reader
from uniconv_hf.understand.resolving import Resolver
from uniconv_hf.understand.tracking import TrackedListener


class Listener:
    def __init__(
        self, network: Network, reader: Reader, database: Database, schema: Schema | None, offered: Sequence[str]
    ) -> None:
        """`schema` is the part of the database's that the tracker knows."""
        self._database, self._schema = database, schema
        self._tracked = TrackedListener(network, reader, database, schema) if schema else None
        self._trained = set(network.inputs.schema.domains)
        self._reader, self._parser, self._offered = reader, Parser(reader, database), offered
        self._unknown = set(database.schema.pairs) - set(schema.pairs if schema else ())
        if self._unknown:
            self._parser.catalogue(offered)

    def __call__(self, hearing: Hearing) -> tuple[Tracked | None, list[Parse]]:
        tracked, meanings = self._read(hearing)

        def read_again(message: str, record: ConversationRecord, domain: str) -> Parse:
            there = record.model_copy(
                update={"domain": domain, "acts": [Confirm(domain=domain, row=None, details={}, values={})]}
            )
            return self._read(hearing.alone(message, there, domain))[1][0]

        domain_of = self._tracked.values.domain_of if self._tracked else lambda _: None
        resolver = Resolver(self._database.schema, hearing.offered, hearing.today, domain_of, read_again)
        return tracked, list(map(resolver, meanings, hearing.messages, hearing.records))

    def _read(self, hearing: Hearing) -> tuple[Tracked | None, list[Parse]]:
        known = [domain for domain in hearing.offered if self._schema and domain in self._schema.domains]
        if self._tracked is None or not known:
            pairs = zip(self._tables(hearing), hearing.messages, strict=True)
            return None, [self._or_elsewhere(*pair, hearing.offered) for pair in pairs]
        tracked, meanings = self._tracked(replace(hearing, offered=known))
        if tracked.tracking is None:
            return tracked, meanings
        return tracked, list(map(partial(self._better, hearing), meanings, hearing.messages, hearing.records))

    def _tables(self, hearing: Hearing) -> list[Parse]:
        sure_from = self._reader.network.config["sure_from"] if hearing.may_ask else 0.0

        def meaning(message: str, record: ConversationRecord) -> Parse:
            parsed = self._parser(message, record, hearing.offered, hearing.today, hearing.contact)
            domain = record.domain if record.domain in hearing.offered else hearing.offered[0]
            return parse_of(parsed, self._database.schema, domain, sure_from)

        return self._reader.network.for_each(meaning, hearing.messages, hearing.records)

    def _better(self, hearing: Hearing, own: Parse, message: str, record: ConversationRecord) -> Parse:
        """The tracker's reading, unless the tables have something of the message that it knows nothing of."""
        if not (self._unknown or own.is_untrained):
            return own
        assert self._schema is not None
        [other] = self._tables(replace(hearing, records=[record], messages=[message]))
        turns_elsewhere = own.domain not in (record.domain, other.domain) and other.domain == record.domain
        if turns_elsewhere and other.domain in self._schema.domains:  # Among its domains, the tracker hears that best.
            if own.domain not in self._database.domains:
                return replace(own, is_untrained=False)
            [other] = self._tables(hearing.alone(message, record, own.domain))
        if (own.is_untrained and other.domain in self._database.domains) or self._is_beyond(other, record):
            return other
        return replace(own, is_untrained=False)

    def observed(self, reply: str, record: ConversationRecord, domain: str, query: Query | None) -> list[Act]:
        """The acts of a reply that someone else gave."""
        if self._tracked and self._schema and domain in self._schema.domains:
            return acts_of_reply(reply, record, domain, query, self._tracked.values)
        table = ObservedTable(domain, self._parser.catalogue(self._offered), self._database, self._reader)
        return acts_of_reply(reply, record, domain, query, table)

    def _or_elsewhere(self, meaning: Parse, message: str, offered: list[str]) -> Parse:
        """Whoever has a town's restaurants is also asked for its hotels, and has to say that they have none."""
        if not (self._schema and meaning.domain in self._trained):
            return meaning
        words, catalogue = split_words(message), self._parser.catalogue(offered)
        found = candidates(message, words, catalogue, self._reader.processor.is_word)
        absent = [
            word.key
            for at, word in enumerate(words)
            if word.key in self._schema.domains and word.key not in offered
            if not found[at].any() and not (at and words[at - 1].key == "the")
        ]
        if not absent or Hint.NOUN in hints_of(found, catalogue):
            return meaning
        return Parse(absent[0], [Search(domain=absent[0], span=(0, len(message)))], meaning.reading)

    def _is_beyond(self, meaning: Parse, record: ConversationRecord) -> bool:
        """Whether a message, or the search that it goes on with, has a domain or a column that the tracker lacks."""
        assert self._schema is not None
        domain, order = meaning.domain, record.sorts.get(meaning.domain)
        columns = [column for move in meaning.moves if not self._is_idle(move) for column in _columns(move)]
        columns += [*record.state.get(domain, ()), *(c.column for c in record.conditions.get(domain, ()))]
        columns += [order.column] if order else []
        return domain not in self._schema.domains or any((domain, column) in self._unknown for column in columns)

    def _is_idle(self, move: Move) -> bool:
        """Whether it is a wish that every row meets, as when a column of kinds says "restaurant" throughout."""
        if not isinstance(move, Constrain) or not move.condition.values:  # "Cheaper" gets its bound later, from a row.
            return False
        if not self._database.has_cells(move.domain, move.condition.column):
            return False
        return self._database.count(move.domain, [move.condition]) == self._database.count(move.domain, [])


def _columns(move: Move) -> list[str | None]:
    match move:
        case Constrain():
            return [move.condition.column]
        case Sort():
            return [move.order.column]
        case Ask() | Drop() | Summarise():
            return [move.column]
        case Compare():
            return [*move.columns, move.order.column if move.order else None]
    return []
