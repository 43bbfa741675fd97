"""A column's average, its sum or its different values, over the matches."""

from uniconv_hf.agent.acts import Summary
from uniconv_hf.agent.moves import Summarise
from uniconv_hf.agent.picking import every
from uniconv_hf.decide.situation import Situation
from uniconv_hf.query.tree import Condition
from uniconv_hf.tables import Database

MAX_VALUES_TOLD = 15


def summarise(situation: Situation, database: Database) -> bool:
    """Whether the message asked for a summary, which is then the reply, in place of a row."""
    moves = [] if situation.finds_nothing else every(Summarise, situation.moves)
    situation.acts += [_summary(move, situation, database) for move in {(m.column, m.how): m for m in moves}.values()]
    return bool(moves)


def _summary(move: Summarise, situation: Situation, database: Database) -> Summary:
    domain, conditions = situation.domain, situation.conditions
    act = Summary(domain=domain, column=move.column, how=move.how, count=0)

    def measured(*more: Condition) -> tuple[int, float]:
        numbers = database.numbers(domain, [*conditions, *more], move.column)
        return len(numbers), float(numbers.sum()) / (max(len(numbers), 1) if move.how == "mean" else 1)

    if move.how != "kinds" and not move.by:
        return act.model_copy(update=dict(zip(("count", "number"), measured(), strict=True)))
    count, tally = database.tally(domain, conditions, move.by or move.column)
    values: list[tuple[str, float]] = [*tally]
    if move.by:
        groups = {value: measured(Condition(move.by, "in", (value,))) for value, _ in tally}
        values = sorted(((value, number) for value, (rows, number) in groups.items() if rows), key=lambda one: -one[1])
        count -= len(tally) - len(values)
    return act.model_copy(update={"count": count, "values": values[:MAX_VALUES_TOLD], "by": move.by})
