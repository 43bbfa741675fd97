"""When a conversation goes to a person."""

from collections.abc import Sequence

from uniconv_hf.agent import moves as m
from uniconv_hf.agent.acts import Handed, Notice, Prompt, Question
from uniconv_hf.agent.picking import every, has
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.decide.effects import Deciding, HandoffEffect, Terms
from uniconv_hf.decide.situation import Situation

MAX_MISSES = 3


def settle_handoff(situations: Sequence[Situation], record: ConversationRecord, terms: Terms) -> Deciding[None]:
    """At once if the user asks, and otherwise after an offer, which a third miss in a row brings."""
    focus, moves = situations[-1], [move for situation in situations for move in situation.moves]
    was_offered = any(act.how == "person" for act in every(Prompt, record.acts))
    is_missed = has(m.Unclear, moves) and not any(s.changed or s.requested for s in situations)
    record.misses = record.misses + 1 if is_missed else 0
    if has(m.HandOff, moves) or (was_offered and has(m.Affirm, moves) and not has(m.Deny, moves)):
        record.misses = 0
        if not terms.can_hand_off:
            focus.acts.append(Notice(reason="no_person"))
        elif (result := (yield HandoffEffect())).status == "done":
            _drop_questions(situations)
            focus.acts.append(Handed(note=result.text))
        else:
            focus.acts.append(Notice(reason="handoff_failed"))
    elif record.misses >= MAX_MISSES:
        record.misses = 0
        if terms.can_hand_off:  # A yes must have only one question to answer.
            _drop_questions(situations)
        focus.acts.append(Prompt(how="person") if terms.can_hand_off else Notice(reason="no_person"))


def _drop_questions(situations: Sequence[Situation]) -> None:
    for situation in situations:
        situation.acts = [act for act in situation.acts if not isinstance(act, Question)]
