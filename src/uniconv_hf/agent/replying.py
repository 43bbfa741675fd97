"""The last step of a turn: a decision's acts become a reply, and the record remembers what was said."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from uniconv_hf.agent.draft import Understanding
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.agent.reporting import report
from uniconv_hf.agent.turn import AgentTurn
from uniconv_hf.decide.conclusion import Decision
from uniconv_hf.decide.decision import remember
from uniconv_hf.models.search import Search
from uniconv_hf.respond.phrasebook import Phrasebook
from uniconv_hf.respond.policy import Policy
from uniconv_hf.respond.wording import needs_generator, word
from uniconv_hf.runtime.network import Network
from uniconv_hf.tables import Database

Candidates = tuple[list[list[tuple[str, float]]], list[list[str]]]
Answers = tuple[list[AgentTurn], list[ConversationRecord]]
"""Turns, and the records as they are after them."""


class Replier:
    def __init__(self, network: Network, database: Database, phrasebook: Phrasebook) -> None:
        self.network, self.database, self.phrasebook = network, database, phrasebook
        self._policy = Policy(database, network.inputs.replies)

    def __call__(self, understanding: Understanding, decisions: Mapping[int, Decision], **search: Any) -> Answers:
        """`decisions` are by their row in the batch. The other rows get no reply."""
        rows = range(len(understanding.records))
        wanted = [row in decisions and needs_generator(decisions[row].situations) for row in rows]
        candidates: list[list[tuple[str, float]]] = [[] for _ in rows]
        acts: list[list[str]] = [[] for _ in rows]
        if any(wanted) or (understanding.tracked and understanding.tracked.maps is not None):
            own = np.stack([self._policy.token_bias(decision.situations[-1]) for decision in decisions.values()])
            bias = np.zeros((len(rows), *own.shape[1:]), own.dtype)
            bias[list(decisions)] = own
            candidates, acts = self.candidates(understanding, bias, wanted, **search)
        turns, records = [], []
        for row, decision in decisions.items():
            situations, record = decision.situations, decision.record.model_copy(deep=True)
            wording = word(situations, candidates[row], record.last_reply, self._policy, self.database, self.phrasebook)
            remember(record, situations, wording.acts)
            self.add_turn(record, understanding.messages[row], wording.text)
            turns.append(
                report(situations, record, wording, understanding.moves[row], acts[row] if wanted[row] else [])
            )
            records.append(record)
        return turns, records

    def candidates(
        self, understanding: Understanding, bias: Any = None, wanted: list[bool] | None = None, **options: Any
    ) -> Candidates:
        """Each conversation's templates with their scores, and its acts. Without `bias`, the bare generator's."""
        design, inputs, situations = self.network.design, self.network.inputs, understanding.situations
        if not design.replies or understanding.tracked is None:
            return [[] for _ in situations], [[] for _ in situations]
        once = None if bias is None else self._policy.placeholders
        search = Search.of(design, **options | {"token_bias": bias, "once": once})
        wanted = [True] * len(situations) if wanted is None or understanding.tracked.maps is not None else wanted
        counts = [
            self.database.counts(record.state) | ({s.domain: s.matches.count} if s.matches else {}) if is_wanted else {}
            for record, s, is_wanted in zip(understanding.records, situations, wanted, strict=True)
        ]
        places = {domain: place for place, domain in enumerate(inputs.schema.domains)}
        focus = [places.get(situation.domain, 0) for situation in situations]
        found = self.network.respond(understanding.tracked, counts, search, focus, wanted)
        acts = [[] if logits is None else inputs.acts(logits) for _, logits in found]
        return [[(inputs.template(h.ids), h.score) for h in hypotheses] for hypotheses, _ in found], acts

    def add_turn(self, record: ConversationRecord, message: str, reply: str) -> None:
        record.turns = [*record.turns, (message, reply)][-self.network.design.max_history_turns :]
