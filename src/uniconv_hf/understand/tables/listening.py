"""Runs the reader over a batch of messages, each beside the one table that it is about."""

from collections.abc import Sequence

from uniconv_hf.agent import english
from uniconv_hf.agent.acts import Invite, Prompt, Request
from uniconv_hf.agent.picking import last
from uniconv_hf.agent.questions import question_act
from uniconv_hf.data.mentions import Entry
from uniconv_hf.language.text import Word, split_words
from uniconv_hf.models.reader.processor import Question
from uniconv_hf.tables import Database
from uniconv_hf.understand.clauses import Meaning
from uniconv_hf.understand.contacts import with_contact, without_contact
from uniconv_hf.understand.days import apart_from_dates
from uniconv_hf.understand.hearing import Hearing
from uniconv_hf.understand.reader import Reader
from uniconv_hf.understand.scene import Heard, context_of
from uniconv_hf.understand.tables.catalogue import Catalogue
from uniconv_hf.understand.tables.meaning import table_meaning
from uniconv_hf.understand.tables.spotting import spotted
from uniconv_hf.understand.tables.subject import asked_column, subject


class TableListener:
    def __init__(self, reader: Reader, database: Database) -> None:
        self._reader, self._database = reader, database
        self._built: tuple[int, dict[str, Catalogue]] = database.revision, {}

    def catalogues(self, domains: Sequence[str]) -> dict[str, Catalogue]:
        """Rows that were added a moment ago count too."""
        revision, built = self._built
        if revision != self._database.revision:
            self._built = revision, built = self._database.revision, {}
        for domain in domains:
            if domain not in built:
                built[domain] = Catalogue(self._database, domain, self._reader)
        return {domain: built[domain] for domain in domains}

    def observer(self, domain: str) -> "Observer":
        return Observer(self.catalogues([domain])[domain])

    def __call__(self, hearing: Hearing) -> list[Meaning]:
        records, messages, today, contact = hearing.records, hearing.messages, hearing.today, hearing.contact
        catalogues, chosen, questions = self.catalogues(hearing.offered), [], []
        words = [split_words(message) or [Word("?", "", 0, 1)] for message in messages]
        for record, message, own in zip(records, messages, words, strict=True):
            spelt = {domain: catalogue.spelt(message) for domain, catalogue in catalogues.items()}
            domain = subject(message, record, catalogues, spelt)
            catalogue, request = catalogues[domain], last(Request, record.acts)
            names = list(catalogue.columns)
            asked = (
                names.index(request.column)
                if request and request.domain == domain and request.column in names
                else None
            )
            hints, columns = catalogue.hints(own, spelt[domain]), list(catalogue.columns.values())
            question = Question([word.text for word in own], hints, context_of(record.acts), columns, asked)
            questions.append(with_contact(question, record, contact))
            chosen.append((catalogue, spelt[domain]))
        meanings = []
        for row, reading in enumerate(self._reader.read(messages, words, questions)):
            (catalogue, cells), message, record = chosen[row], messages[row], records[row]
            places = [(found.start, found.end) for found in cells if not found.is_everyday]
            reading, contacts = without_contact(reading, message, record, contact, places)
            reading = apart_from_dates(spotted(reading, message, cells, catalogue), message)
            meanings.append(table_meaning(Heard(message, record, today, reading, contacts), catalogue))
        return meanings


class Observer:
    """Finds a table's rows and columns in a reply that someone else gave."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue, self.schema, self.database = catalogue, catalogue.schema, catalogue.database

    def names(self, text: str) -> list[Entry]:
        catalogue, key = self._catalogue, str(self._catalogue.spec.key)
        named = [text[s.start : s.end] for s in catalogue.spelt(text) if key in s.columns and not s.is_everyday]
        return list(dict.fromkeys(Entry(catalogue.domain, key, catalogue.exact(name, key)[0]) for name in named))

    def asked_for(self, question: str, domain: str, known: dict[str, str]) -> Request | Invite | Prompt | None:
        catalogue = self._catalogue
        if english.ASKS_FOR_A_VALUE.search(question) and not english.ANYTHING_ELSE.search(question):
            column = asked_column(english.NEXT_QUESTION.split(question)[0], known, catalogue)
            return Request(
                domain=domain, column=column or "", for_booking=bool(column) and column not in catalogue.cells
            )
        act = question_act(question, domain, catalogue.spec, known)
        return None if isinstance(act, Request) else act
