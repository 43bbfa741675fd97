"""A turn under way. It is understood with its batch, and then goes on alone for as long as its effects take."""

from dataclasses import dataclass
from datetime import date

from uniconv_hf.agent.clerk import Clerk
from uniconv_hf.agent.conversation import Conversation
from uniconv_hf.agent.moves import Move
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.decide.conclusion import Decision, conclude
from uniconv_hf.decide.effects import Effect, Result, Terms
from uniconv_hf.decide.situation import Situation
from uniconv_hf.models.tracked import Tracked
from uniconv_hf.tables import Database


@dataclass
class Understanding:
    """The first half of a turn, for a batch of conversations. Its records are copies that hold the new states."""

    tracked: Tracked | None
    """None if the model was trained on none of the domains."""
    records: list[ConversationRecord]
    situations: list[Situation]
    """Each of the domain in focus."""
    asides: list[list[Situation]]
    """Those of the other domains that a message spoke of."""
    moves: list[list[Move]]
    messages: list[str]
    conversations: list[Conversation]
    today: date | None


class Draft:
    """One turn of an understanding, decided as far as it can be without calling anything."""

    def __init__(self, understanding: Understanding, row: int, terms: Terms, clerk: Clerk) -> None:
        self.understanding, self.row, self.conversation = understanding, row, understanding.conversations[row]
        self._situations, self._clerk = [*understanding.asides[row], understanding.situations[row]], clerk
        self._deciding = conclude(self._situations, understanding.records[row], terms)
        self._step: Effect | Decision = self._advance(None)

    @property
    def has_effects(self) -> bool:
        """Whether a callback has yet to run."""
        return not isinstance(self._step, Decision)

    def rows_are_in(self, database: Database) -> bool:
        """Whether these tables have the rows that the turn is about, unchanged."""
        return all(database.holds(s.domain, [], s.row) for s in self._situations if s.row)

    def decide(self) -> Decision:
        """Runs the effects that are left, one by one. That needs neither the networks nor the tables."""
        while not isinstance(self._step, Decision):
            self._step = self._advance(self._clerk.run(self._step))
        return self._step

    def _advance(self, result: Result | None) -> Effect | Decision:
        try:
            return next(self._deciding) if result is None else self._deciding.send(result)
        except StopIteration as end:
            return end.value
