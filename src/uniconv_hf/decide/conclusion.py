"""The end of a decision: what is due to be booked, cancelled or handed off, and the one question of the reply."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from uniconv_hf.agent import moves as m
from uniconv_hf.agent.acts import Act, Notice, Prompt, Question, Request, Result, Which
from uniconv_hf.agent.picking import every, has
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.decide.amending import settle_cancellation
from uniconv_hf.decide.answers import ask_again
from uniconv_hf.decide.consent import settle_booking
from uniconv_hf.decide.effects import Deciding, Terms
from uniconv_hf.decide.handing import settle_handoff
from uniconv_hf.decide.situation import Situation


@dataclass(frozen=True)
class Decision:
    situations: list[Situation]
    """They hold the acts of the reply. The domain in focus comes last."""
    record: ConversationRecord


def conclude(situations: Sequence[Situation], record: ConversationRecord, terms: Terms) -> Deciding[Decision]:
    """Yields the effects that are due, and completes each situation's acts, of which only one asks a question.

    It works on copies, so what it is given stays as it is.
    """
    situations = [replace(situation, acts=list(situation.acts)) for situation in situations]
    record = record.model_copy(deep=True)
    for situation in situations:
        if situation.is_unavailable:
            situation.acts += [] if situation.is_closing else [Notice(domain=situation.domain, reason="no_table")]
            continue
        is_focus = situation is situations[-1]
        if not (has(Which, situation.acts) or (yield from settle_cancellation(situation, record, terms, is_focus))):
            yield from settle_booking(situation, record, terms)
        ask_again(situation)
        if situation.missing and not has(Request, situation.acts):
            situation.acts.append(
                Request(domain=situation.domain, column=situation.missing[0], for_booking=situation.wants_booking)
            )
    yield from settle_handoff(situations, record, terms)
    asking = [situation for situation in situations if has(Question, situation.acts)]
    for situation in asking[1:]:
        situation.acts, situation.missing = (
            [act for act in situation.acts if not isinstance(act, Question)],
            [],
        )
    focus = situations[-1]
    if focus.is_idle and not (focus.is_closing or asking):
        focus.acts += _when_idle(focus, record)
    elif any(move.column is None for move in every(m.Drop, focus.moves)) and not (
        focus.values or focus.conditions or (focus.query and focus.query.filters) or has(Result, focus.acts)
    ):
        focus.acts, focus.changed, focus.row = [Notice(reason="cleared"), Prompt(how="open")], [], None
    return Decision(situations, record)


def _when_idle(situation: Situation, record: ConversationRecord) -> list[Act]:
    moves = situation.moves
    if any(move.column is None for move in every(m.Drop, moves)):
        return [Notice(reason="cleared"), Prompt(how="open")]
    if has(m.Contact, moves):
        return [Prompt(how="more" if situation.values else "open")]
    if has(m.Search | m.Select | m.Drop | m.Constrain, moves) and record.domain:
        return []
    if (situation.values or situation.conditions) and not has(m.Greet, moves):
        return [Prompt(how="more")]
    return [Notice(reason="capabilities"), Prompt(how="open")]
