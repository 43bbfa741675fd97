"""How a turn went wrong, judged by its moves and acts. `uniconv review` counts these."""

from uniconv_hf.agent import moves as m
from uniconv_hf.agent.acts import Choose, Handed, NoMatch, NotKnown, Propose, Request, has_notice
from uniconv_hf.agent.picking import every, has
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.agent.turn import AgentTurn
from uniconv_hf.query.operators import in_signs
from uniconv_hf.query.parts import subject

UNCLEAR, NO_MATCH, CORRECTED, HANDED_OFF = "unclear", "no match", "corrected", "handed off"


def troubles(before: ConversationRecord, after: ConversationRecord, turn: AgentTurn) -> dict[str, list[str]]:
    """What each kind was about, in words that are the same whenever it recurs."""
    acts = after.acts or []
    unknown = [words for act in every(NotKnown, acts) for words in ([act.topic] if act.topic else act.columns)]
    is_missed = after.misses > before.misses or has(Choose, acts) or has_notice(acts, "too_large", "cannot_run")
    unclear = turn.unclear or unknown or ([after.turns[-1][0]] if is_missed else [])
    is_empty = has(NoMatch, acts) or (turn.match_count == 0 and has(m.Constrain | m.Narrow, turn.moves))
    conditions = sorted(map(in_signs, turn.query.conditions)) if turn.query else []
    conditions += [" ".join(subject(one)) for one in turn.query.filters] if turn.query else []
    handed = ["passed to a person"] if has(Handed, acts) else ["no person was reached"] * has(m.HandOff, turn.moves)
    found = {
        UNCLEAR: [" ".join(words.lower().split()).strip(".,!?") or words for words in unclear],
        NO_MATCH: [f"{turn.domain}: {', '.join(conditions)}"] * is_empty,
        CORRECTED: _corrected(before, after, turn),
        HANDED_OFF: handed,
    }
    return {kind: list(dict.fromkeys(subjects)) for kind, subjects in found.items() if subjects}


def _corrected(before: ConversationRecord, after: ConversationRecord, turn: AgentTurn) -> list[str]:
    """A value that is replaced in the very next message, unless it matched nothing; a no with a wish; an undo."""
    if has(NoMatch, before.acts) and not has(m.Deny, turn.moves):
        return []
    asked = {(act.domain, act.column) for act in every(Request, before.acts)}
    columns = [(move.domain, move.condition.column) for move in every(m.Constrain, turn.moves) if not move.adds]
    columns += [(move.domain, move.column) for move in every(m.Drop, turn.moves) if move.column]

    def held(record: ConversationRecord, domain: str, column: str) -> set[object]:
        others = {condition for condition in record.conditions.get(domain, ()) if condition.column == column}
        return {own for own in (record.state.get(domain, {}).get(column), *others) if own}

    is_prompted = has(m.Deny, turn.moves) or has(Propose, before.acts)
    replaced = [
        f"{domain} {column}"
        for domain, column in columns
        if (domain, column) not in asked and held(before, domain, column) - held(after, domain, column)
        if is_prompted or before.ages.get(domain, {}).get(column, 0) == 0
    ]
    return replaced + [f"{turn.domain} search undone"] * has(m.Undo, turn.moves)
