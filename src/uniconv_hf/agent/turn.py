"""What the agent returns for one message."""

from dataclasses import dataclass, field
from typing import Any

from uniconv_hf.agent.moves import Move
from uniconv_hf.dialogue import Requests, Row, State
from uniconv_hf.query.tree import Answer, Query


@dataclass(frozen=True)
class AgentTurn:
    reply: str
    state: State
    requested: Requests = field(default_factory=dict)
    acts: list[str] = field(default_factory=list)
    """The generator's own view of its dialogue acts, before the policy chose a reply."""
    matches: list[Row] = field(default_factory=list)
    """The first 100 rows of `domain` that match."""
    match_count: int | None = None
    """None where no table was asked."""
    domain: str | None = None
    offered: Row | None = None
    """The row that the reply speaks of."""
    booking: dict[str, str] | None = None
    """The reference and further fields of a booking made in this turn."""
    template: str = ""
    source: str = "refused"
    """`generated`, `completed` or `fallback`; `refused` for an empty or overlong message, which changes nothing."""
    query: Query | None = field(default=None, kw_only=True)
    """The search in focus, whose result `matches` is."""
    moves: list[Move] = field(default_factory=list, kw_only=True)
    """What was understood."""
    unclear: list[str] = field(default_factory=list, kw_only=True)
    """The parts of the message that were not."""
    awaiting: str | None = field(default=None, kw_only=True)
    """`confirmation`, `choice`, or the detail that the reply asked for."""
    answer: Answer | None = field(default=None, kw_only=True)
    """What the reply tells from the tables, up to 1,000 rows."""
    sql: str | None = field(default=None, kw_only=True)
    """The query that ran, to read."""
    choices: list[str] = field(default_factory=list, kw_only=True)
    """What is on offer while `awaiting` is `choice`."""
    confidence: float = field(default=1.0, kw_only=True)
    """The chance, from 0 to 1, that this is what was meant."""


@dataclass(frozen=True)
class AttendedTurn(AgentTurn):
    """A turn that was asked for with `output_attentions`."""

    attentions: dict[str, Any] = field(default_factory=dict, compare=False)
    """Each a tensor [1, H, Q, memory] on the CPU, padded as its batch was. A refused message has none."""
