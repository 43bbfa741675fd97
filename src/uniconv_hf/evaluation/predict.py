"""Runs the agent over dialogues. It sees their text alone, but for a context-to-text model, which gets true states."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from uniconv_hf.agent.agent import Agent
from uniconv_hf.agent.turn import AgentTurn
from uniconv_hf.dialogue import Dialogue
from uniconv_hf.evaluation.meter import Advance

BATCH_DIALOGUES = 32


@dataclass(frozen=True)
class Outcome:
    """What the agent made of one turn."""

    turn: AgentTurn
    unsteered: str | None
    """A context-to-text generator's likeliest template, with no policy."""


def predict(agent: Agent, dialogues: Sequence[Dialogue], advance: Advance | None = None) -> dict[str, list[Outcome]]:
    """The agent proposes a reply to each turn, and then takes the corpus's as what was said."""
    outcomes: dict[str, list[Outcome]] = {dialogue.id: [] for dialogue in dialogues}
    by_length = sorted(dialogues, key=lambda dialogue: -len(dialogue.turns))
    for first in range(0, len(by_length), BATCH_DIALOGUES):
        for id, outcome in _predict_batch(agent, by_length[first : first + BATCH_DIALOGUES]):
            outcomes[id].append(outcome)
            if advance:
                advance(1)
    return outcomes


def _predict_batch(agent: Agent, dialogues: Sequence[Dialogue]) -> Iterator[tuple[str, Outcome]]:
    """`dialogues` come longest first, so those still going are always the first few."""
    chats = [agent.conversation(id=dialogue.id) for dialogue in dialogues]
    for number in range(len(dialogues[0].turns)):
        turns = [dialogue.turns[number] for dialogue in dialogues if number < len(dialogue.turns)]
        states = None if agent.network.design.tracks else [turn.state for turn in turns]
        understanding = agent.understand(chats[: len(turns)], [turn.user for turn in turns], states)
        answers, _ = agent.finish(agent.draft(understanding))
        unsteered = agent.candidates(understanding)[0] if states else [[] for _ in turns]
        records = agent.follow(understanding, [turn.system or "" for turn in turns])
        for dialogue, chat, answer, candidates, record in zip(
            dialogues, chats, answers, unsteered, records, strict=False
        ):
            chat.record = record
            yield dialogue.id, Outcome(answer, candidates[0][0] if candidates else None)
