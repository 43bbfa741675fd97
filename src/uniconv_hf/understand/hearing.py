"""A batch of messages, with all that is needed to read them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any, Self

from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.dialogue import State
from uniconv_hf.models.tracked import EncodingCache


@dataclass(frozen=True)
class Hearing:
    records: Sequence[ConversationRecord]
    messages: Sequence[str]
    offered: list[str]
    today: date | None
    contact: Sequence[str]
    caches: list[EncodingCache]
    states: Sequence[State] | None = None
    """The true ones, which only a context-to-text model is given. The messages are then not read."""
    maps: dict[str, Any] | None = None
    """Collects the tracker's attention maps."""
    may_ask: bool = True
    """False if someone else has replied already, so that a message in doubt is taken in its likeliest reading."""

    def alone(self, message: str, record: ConversationRecord, domain: str) -> Self:
        """One message, to be read as about one domain."""
        return replace(
            self, records=[record], messages=[message], offered=[domain], caches=[{}], states=None, maps=None
        )
