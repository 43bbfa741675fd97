"""Runs the tracker and the reader over a batch of messages about the domains that the tracker knows."""

from dataclasses import replace

import numpy as np

from uniconv_hf.agent.acts import Request
from uniconv_hf.agent.moves import Search
from uniconv_hf.agent.picking import last
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.data.mentions import Mention
from uniconv_hf.dialogue import changed_domain, flatten, nest
from uniconv_hf.language.date_grammar import as_weekdays
from uniconv_hf.language.text import Word, split_words, value_keys
from uniconv_hf.models.reader.processor import Question
from uniconv_hf.models.tracked import Tracked
from uniconv_hf.models.transcript import Example
from uniconv_hf.reading import hint_keys, word_hints
from uniconv_hf.runtime.network import Network
from uniconv_hf.schema import Schema, multiwoz_schema
from uniconv_hf.tables import Database
from uniconv_hf.understand.contacts import with_contact, without_contact
from uniconv_hf.understand.days import apart_from_dates
from uniconv_hf.understand.hearing import Hearing
from uniconv_hf.understand.meaning import meaning_of, sums_up
from uniconv_hf.understand.parse import Parse
from uniconv_hf.understand.reader import Reader
from uniconv_hf.understand.scene import Scene, Tracks, context_of
from uniconv_hf.understand.tidying import tidied
from uniconv_hf.understand.tracker import checked_changes, prior_of
from uniconv_hf.understand.values import Values

_SURE_ENOUGH_TO_LEAD = 0.9


class TrackedListener:
    def __init__(self, network: Network, reader: Reader, database: Database, schema: Schema) -> None:
        self._network, self._reader = network, reader
        self._values = Values(database, reader, schema)

    @property
    def values(self) -> Values:
        """Rows that were added a moment ago count too."""
        if self._values.revision != self._values.database.revision:
            self._values = Values(self._values.database, self._reader, self._values.schema)
        return self._values

    def __call__(self, hearing: Hearing) -> tuple[Tracked, list[Parse]]:
        messages, offered, today, contact = hearing.messages, hearing.offered, hearing.today, hearing.contact
        values, examples = self.values, []
        records = [_as_known(record, values.schema) for record in hearing.records]
        for number, (record, message) in enumerate(zip(records, messages, strict=True)):
            replies = ["", *(reply for _, reply in record.turns)]
            users = [*(user for user, _ in record.turns), values.corrected(message)]
            exchanges = [(reply, as_weekdays(user, today)) for reply, user in zip(replies, users, strict=True)]
            given = hearing.states[number] if hearing.states else None
            examples.append(
                Example(exchanges[-self._network.design.max_history_turns :], [prior_of(record)], state=given)
            )
        tracked = self._network.track(examples, hearing.caches, hearing.maps)
        if tracked.tracking is None:
            domains = [
                changed_domain(r.state, s, r.domain) or offered[0] for r, s in zip(records, tracked.states, strict=True)
            ]
            return tracked, [Parse(domain, [Search(domain=domain)]) for domain in domains]
        tracks = [self._tracks(tracked, row, example) for row, example in enumerate(examples)]
        mentions = [values.mentions(message) for message in messages]
        words = [split_words(message) or [Word("?", "", 0, 0)] for message in messages]
        questions = [self._question(*parts) for parts in zip(words, mentions, records, tracks, strict=True)]
        heard = [found.changes.values() for found in tracks]
        questions = [
            with_contact(question, record, contact) for question, record in zip(questions, records, strict=True)
        ]
        scenes = []
        for row, reading in enumerate(self._reader.network.for_each(self._reader.read, messages, words, questions)):
            message, record, cells = messages[row], records[row], [(m.start, m.end) for m in mentions[row]]
            reading, contacts = without_contact(reading, message, record, contact, cells)
            reading = apart_from_dates(tidied(reading, message, mentions[row], heard[row]), message)
            scenes.append(Scene(message, record, today, reading, contacts, offered, values, mentions[row], tracks[row]))
        return tracked, [replace(meaning_of(scene), is_untrained=sums_up(scene)) for scene in scenes]

    def _tracks(self, tracked: Tracked, row: int, example: Example) -> Tracks:
        tracking, chances = tracked.tracking, tracked.updated[row]
        assert tracking is not None
        texts = [text for exchange in example.exchanges for text in exchange]
        domains = self.values.schema.domains
        decoded = {domain: slots for domain, slots in tracked.states[row].items() if domain in domains}
        changes = checked_changes(tracked.previous[row], decoded, chances, texts, self.values)
        inputs, logits = (
            self._network.inputs,
            [] if tracking.focus_logits is None else tracking.focus_logits[row].tolist(),
        )
        focus = np.exp(np.array(logits) - np.logaddexp.reduce(logits)).tolist()
        requested = {d: own for d, own in inputs.requests(tracking.request_logits[row]).items() if d in domains}
        chances_of = {d: chance for d, chance in zip(inputs.schema.domains, focus, strict=False) if d in domains}
        known, said = inputs.values.ids, " ".join(texts).lower()
        familiar = {pair for pair, value in changes.items() if all(key in known for key in value_keys(value))}
        unsaid = {pair for pair, value in changes.items() if value[:4] not in said}
        own = {pair for pair in changes if pair[0] not in multiwoz_schema().domains}
        leading = frozenset(pair for pair in own if chances.get(pair, 1.0) >= _SURE_ENOUGH_TO_LEAD)
        return Tracks(changes, requested, chances_of, familiar, unsaid, leading)

    def _question(
        self, words: list[Word], mentions: list[Mention], record: ConversationRecord, tracks: Tracks
    ) -> Question:
        values, request = self.values, last(Request, record.acts)
        likely = max(tracks.focus, key=tracks.focus.__getitem__, default=record.domain)
        labels = hint_keys(column.label for pair, column in values.columns.items() if likely in (None, pair[0]))
        in_cells = {at for at, word in enumerate(words) if any(m.start <= word.start < m.end for m in mentions)}
        hints = word_hints([word.key for word in words], in_cells, labels, values.noun_keys)
        pairs = list(values.columns)
        asked = pairs.index(pair) if request and (pair := (request.domain, request.column)) in pairs else None
        return Question(
            [word.text for word in words], hints, context_of(record.acts), list(values.columns.values()), asked
        )


def _as_known(record: ConversationRecord, schema: Schema) -> ConversationRecord:
    """Without the domains and the columns that the tracker knows nothing of."""
    state, overruled = (
        nest({pair: value for pair, value in flatten(own).items() if pair in schema.pairs})
        for own in (record.state, record.overruled)
    )
    request = last(Request, record.acts)
    acts = [] if request and (request.domain, request.column) not in schema.pairs else record.acts
    domain = record.domain if record.domain in schema.domains else None
    return record.model_copy(update={"state": state, "overruled": overruled, "acts": acts, "domain": domain})
