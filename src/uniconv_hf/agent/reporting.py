"""Makes the `AgentTurn` of what a turn decided and said."""

from collections.abc import Sequence
from copy import deepcopy

from uniconv_hf.agent.acts import (
    Act,
    AskContact,
    Choose,
    Comparison,
    Differs,
    Inform,
    Listing,
    NoMatch,
    NotKnown,
    Offer,
    Openings,
    Prompt,
    Propose,
    ProposeCancel,
    Request,
    Result,
    Standing,
    Which,
)
from uniconv_hf.agent.booked import Booked
from uniconv_hf.agent.moves import Book, Constrain, Move, Status, Unclear
from uniconv_hf.agent.picking import every, has
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.agent.turn import AgentTurn
from uniconv_hf.decide.situation import Situation
from uniconv_hf.respond.wording import Wording
from uniconv_hf.schema import COUNT, REFERENCE


def report(
    situations: Sequence[Situation], record: ConversationRecord, wording: Wording, moves: list[Move], acts: list[str]
) -> AgentTurn:
    focus, message = situations[-1], record.turns[-1][0]
    booked = next((s.booking for s in reversed(situations) if s.just_booked), None)
    requested = {
        s.domain: s.requested
        + [REFERENCE] * any(isinstance(m, Book | Status) for m in s.moves if REFERENCE in s.spec.slots)
        for s in situations
    }
    matches = focus.matches if record.domain else None
    told = next((s for s in reversed(situations) if s.answer and _tells(s, wording)), None)
    return AgentTurn(
        reply=" ".join(filter(None, [wording.text, *wording.notes])),
        state=deepcopy(record.state),
        requested={domain: slots for domain, slots in requested.items() if slots},
        acts=acts,
        matches=matches.rows if matches else [],
        match_count=matches.count if matches else None,
        domain=focus.domain,
        offered=focus.row if focus.domain in record.offers else None,
        booking=dict(booked.values) if booked else None,
        template=wording.template,
        source=wording.source,
        query=focus.query if matches else None,
        moves=moves,
        unclear=[text for move in moves if (text := _left_out(move, message, wording))],
        awaiting=awaited(wording.acts),
        answer=told.answer if told else None,
        sql=told.sql if told else None,
        choices=[choice for act in wording.acts if isinstance(act, Choose | Openings) for choice in act.choices],
        confidence=focus.confidence,
    )


def _tells(situation: Situation, wording: Wording) -> bool:
    """The generator may give the number of matches with no act to show for it."""
    own = [act for act in wording.acts if act.domain == situation.domain]
    is_counted = f"[{COUNT}]" in wording.template
    return is_counted or has(Offer | Listing | Comparison | Inform | Differs | NoMatch | Result, own)


def awaited(acts: list[Act]) -> str | None:
    for act in reversed(acts):
        match act:
            case Propose() | ProposeCancel() | Prompt(how="person") | Standing(booking=Booked(status="unknown")):
                return "confirmation"
            case Request():
                return act.column
            case AskContact():
                return act.field
            case Choose() | Openings():
                return "choice"
            case Which():
                return "booking"
    return None


def _left_out(move: Move, message: str, wording: Wording) -> str:
    """The words of a move that changed nothing: it was not understood, or its column is one that the table lacks."""
    if isinstance(move, Unclear):
        return move.text
    lacking = [(act.domain, column) for act in every(NotKnown, wording.acts) for column in act.columns]
    is_unchecked = isinstance(move, Constrain) and (move.domain, move.condition.column) in lacking
    return message[slice(*move.span)] if is_unchecked and move.span else ""
