"""Finds a table's rows and columns in a reply that someone else gave."""

import re

import numpy as np

from uniconv_hf.agent import english
from uniconv_hf.agent.acts import Invite, Prompt, Request
from uniconv_hf.agent.questions import question_act
from uniconv_hf.data.mentions import Entry
from uniconv_hf.language.text import split_words
from uniconv_hf.models.parser.inputs import Candidate
from uniconv_hf.query.tree import Field
from uniconv_hf.reading import Kind
from uniconv_hf.tables import Database
from uniconv_hf.understand.candidates import candidates, cell_spans
from uniconv_hf.understand.catalogue import Catalogue, Node
from uniconv_hf.understand.cell_matching import match
from uniconv_hf.understand.reader import Reader

_LIKE_A_LABEL = 0.3
_NAMING = {Candidate.LABEL: 0.5, Candidate.IN_LABEL: 0.25, Candidate.LIKE_LABEL: 0.25}
_CUED, _KNOWN = 0.3, 0.5
"""These are added to a cosine, or taken from it."""


class ObservedTable:
    def __init__(self, domain: str, catalogue: Catalogue, database: Database, reader: Reader) -> None:
        self._domain, self._reader, self.schema, self.database = domain, reader, database.schema, database
        self._catalogue = catalogue.only([node for node in catalogue.nodes if node.table == domain])

    def names(self, text: str) -> list[Entry]:
        key = Field(self._domain, str(self.schema.domains[self._domain].key))
        if key not in self._catalogue.places:
            return []
        spans = cell_spans(split_words(text), self._candidates(text)[:, [self._catalogue.places[key]]])
        found = (
            match(text[slice(*span)], self._catalogue[key], self._catalogue.nodes[0], self._reader) for span in spans
        )
        return list(dict.fromkeys(Entry(key.table, key.column, one.values[0]) for one in found if one))

    def asked_for(self, question: str, domain: str, known: dict[str, str]) -> Request | Invite | Prompt | None:
        if english.ASKS_FOR_A_VALUE.search(question) and not english.ANYTHING_ELSE.search(question):
            node = self._asked(english.NEXT_QUESTION.split(question)[0], known)
            return Request(domain=domain, column=_name(node) if node else "", for_booking=bool(node and not node.cells))
        act = question_act(question, domain, self.schema.domains[domain], known)
        return None if isinstance(act, Request) else act

    def _asked(self, question: str, known: dict[str, str]) -> Node | None:
        """A question is more likely about a column that is not in the state."""
        found, plain = self._candidates(question), re.sub(r"\b(?:like|want|need|plan\w*|wish) to\b", "", question)

        def merit(node: Node) -> float:
            vectors = self._reader.embed([question, *node.labels])
            named = max((_NAMING.get(one, 0.0) for one in found[:, self._catalogue.places[node.token]]), default=0.0)
            is_cued = node.kind == Kind.PLACE and node.slot and node.slot.cue and re.search(node.slot.cue, plain)
            return (
                float((vectors[1:] @ vectors[0]).max())
                + named
                + _CUED * bool(is_cued)
                - _KNOWN * (_name(node) in known)
            )

        columns = [node for node in self._catalogue.columns(self._domain) if node.kind not in (Kind.TEXT, Kind.NAME)]
        best = max(columns, key=merit, default=None)
        return best if best and merit(best) >= _LIKE_A_LABEL else None

    def _candidates(self, text: str) -> np.ndarray:
        return candidates(text, split_words(text), self._catalogue, self._reader.processor.is_word)


def _name(node: Node) -> str:
    return node.token.column if isinstance(node.token, Field) else node.token.name
