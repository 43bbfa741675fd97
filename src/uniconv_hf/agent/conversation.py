"""One user's side of an agent."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol, Self

from uniconv_hf.agent.booked import Booked
from uniconv_hf.agent.messages import MAX_MESSAGE_CHARACTERS, as_text
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.agent.turn import AgentTurn
from uniconv_hf.dialogue import State
from uniconv_hf.errors import UniConvError
from uniconv_hf.models.tracked import EncodingCache


class Speaker(Protocol):
    """What a conversation and its holder need of an `Agent`."""

    def say(
        self, conversations: Sequence["Conversation"], messages: Sequence[str], *, metadata: Sequence[Any] | None = None
    ) -> list[AgentTurn]: ...

    def observe(self, conversation: "Conversation", user: str, system: str) -> ConversationRecord: ...

    def refreshed(self) -> Self: ...


class Conversation:
    """One user's conversation. All that it remembers is in `record`; `cache` only saves time."""

    def __init__(self, agent: Speaker, record: ConversationRecord) -> None:
        self.agent, self.record = agent, record
        self.cache: EncodingCache = {}
        self.journal: Callable[[ConversationRecord], None] | None = None
        """Is given the record before a booking or a cancellation is tried, to store. If it raises, nothing is."""

    @property
    def state(self) -> State:
        return {domain: dict(slots) for domain, slots in self.record.state.items()}

    def say(self, message: str, metadata: Any = None) -> AgentTurn:
        """`metadata` reaches the callbacks of this turn as it is."""
        return self.agent.say([self], [message], metadata=[metadata])[0]

    def note(self, attempt: Booked) -> None:
        """Keeps what is about to be tried, so that the record knows of it even if the turn never ends."""
        record = self.record.model_copy(deep=True)
        record.note_booking(attempt)
        if self.journal:
            self.journal(record)
        self.record = record

    def observe(self, user: str, system: str) -> None:
        """Replays a finished turn with no side effect: offers and bookings follow the given reply."""
        user, system = as_text(user), as_text(system)
        if max(len(user), len(system)) > MAX_MESSAGE_CHARACTERS:
            raise UniConvError(f"A turn to observe has over {MAX_MESSAGE_CHARACTERS:,} characters; shorten it.")
        self.record = self.agent.observe(self, user, system)
