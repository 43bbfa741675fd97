"""Reads a message about any tables: rules propose candidates, and the network writes and ranks programs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from uniconv_hf.agent.acts import Request
from uniconv_hf.agent.picking import last
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.dialogue import DONTCARE
from uniconv_hf.language.text import Word, split_words
from uniconv_hf.models.parser.inputs import Candidate
from uniconv_hf.models.reader.processor import Question
from uniconv_hf.query.following import query_tokens
from uniconv_hf.query.program import Table
from uniconv_hf.query.tree import Condition, Field, Query
from uniconv_hf.tables import Database
from uniconv_hf.understand.beams import search
from uniconv_hf.understand.candidates import candidates, cell_spans, hints_of, relevant
from uniconv_hf.understand.catalogue import Catalogue
from uniconv_hf.understand.confidence import confidence, features_of
from uniconv_hf.understand.contacts import with_contact, without_contact
from uniconv_hf.understand.hypotheses import Hypothesis, hypotheses_of
from uniconv_hf.understand.layout import Descriptions, Layout
from uniconv_hf.understand.literals import Literals
from uniconv_hf.understand.reader import Reader
from uniconv_hf.understand.scene import Heard, context_of


@dataclass(frozen=True)
class Parsed:
    heard: Heard
    hypotheses: list[Hypothesis]
    """The best first. There is none if no program that the network wrote makes sense."""
    features: dict[str, float]
    confidence: float
    seeking: np.ndarray
    """For each word, the chance that it is part of a question to the tables."""


class Parser:
    def __init__(self, reader: Reader, database: Database) -> None:
        self._reader, self._database = reader, database
        self._describe = Descriptions(reader.embed, reader.spell)
        self._built: dict[tuple[object, ...], Catalogue] = {}

    def catalogue(self, domains: Sequence[str]) -> Catalogue:
        """Rows that were added a moment ago count too."""
        revision = self._database.revision
        if (found := self._built.get((revision, *domains))) is None:
            found = Catalogue.of(self._database, domains, self._database.links)
            found.prepare()
            current = {key: own for key, own in self._built.items() if key[0] == revision}
            self._built = current | {(revision, *domains): found}
        return found

    def __call__(
        self,
        message: str,
        record: ConversationRecord,
        domains: Sequence[str],
        today: date | None,
        contact: Sequence[str],
    ) -> Parsed:
        layout = self._layout(message, record, self.catalogue(domains))
        heard = self._heard(layout, record, today, contact)
        tokens, seen = heard.reading.labels.tokens, len(heard.reading.labels.words)
        layout = replace(layout, words=layout.words[:seen], candidates=layout.candidates[:seen])
        positions = layout.positions(tokens["token_words"], self._describe)
        given = {name: array[None] for name, array in (vars(positions) | {"input_ids": tokens["input_ids"]}).items()}
        begun = self._reader.network.step("begin_program", given | {"shared": tokens["shared"]})
        values = Literals(message, layout.catalogue, self._reader, today)
        written = search(self._reader.network, begun, positions.relations, layout, values)
        ranked = hypotheses_of(written, layout.previous, self.catalogue(domains), self._database)
        of_values, seeking = np.exp(-np.logaddexp(0, -begun["tags"][1 : layout.first_node])).T
        features = features_of(ranked, layout, of_values) if ranked else {}
        weights = self._reader.network.config.get("confidence_weights") or {"support": 1.0}
        return Parsed(heard, ranked, features, confidence(features, weights) if ranked else 0.0, seeking)

    def _layout(self, message: str, record: ConversationRecord, catalogue: Catalogue) -> Layout:
        words, request = split_words(message) or [Word("?", "", 0, 1)], last(Request, record.acts)
        found = candidates(message, words, catalogue, self._reader.processor.is_word)
        previous, asked = _previous(record, catalogue), Field(request.domain, request.column) if request else None
        needed = [*(query_tokens(previous) if previous else ()), *filter(None, [asked])]
        if len(kept := relevant(found, catalogue, needed)) < len(catalogue.nodes):
            catalogue, found = catalogue.only([catalogue.nodes[at] for at in kept]), found[:, kept]
        return Layout(message, words, catalogue, found, previous, asked if asked in catalogue.places else None)

    def _heard(self, layout: Layout, record: ConversationRecord, today: date | None, contact: Sequence[str]) -> Heard:
        """The reader tells a customer's name from a value by the columns of the table in focus."""
        catalogue, message, words = layout.catalogue, layout.message, list(layout.words)
        evidence = np.bincount(catalogue.owners, (layout.candidates == Candidate.CELL).sum(0))
        in_focus = layout.asked.table if layout.asked else record.domain
        table = in_focus if Table(in_focus or "") in catalogue.places else catalogue.nodes[evidence.argmax()].table
        columns = catalogue.columns(str(table))
        asked = columns.index(catalogue[layout.asked]) if layout.asked else None
        question = Question(
            [word.text for word in words],
            hints_of(layout.candidates, catalogue),
            context_of(record.acts),
            [node.column for node in columns],
            asked,
        )
        reading = self._reader.read(message, words, with_contact(question, record, contact))
        reading, contacts = without_contact(reading, message, record, contact, cell_spans(words, layout.candidates))
        return Heard(message, record, today, reading, contacts)


def _previous(record: ConversationRecord, catalogue: Catalogue) -> Query | None:
    """The last question, if its tables and columns are all still there. An older record has only its wishes."""
    question = record.question
    if question is None and record.domain:
        state = record.state.get(record.domain, {})
        wished = [
            Condition(column, "in", tuple(value.split("|"))) for column, value in state.items() if value != DONTCARE
        ]
        conditions = (*wished, *record.conditions.get(record.domain, ()))
        question = Query(record.domain, conditions, record.sorts.get(record.domain))
    tokens = query_tokens(question) if question else ()
    return question if all(token in catalogue.places for token in tokens if isinstance(token, Field | Table)) else None
