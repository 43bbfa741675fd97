"""A column's average, its sum or its different values, over the matches."""

from uniconv_hf.agent.acts import Summary
from uniconv_hf.agent.decide.situation import Situation
from uniconv_hf.agent.moves import Summarise
from uniconv_hf.agent.picking import every
from uniconv_hf.database import Database

MAX_VALUES_TOLD = 15


def summarise(situation: Situation, database: Database) -> bool:
    """Whether the message asked for a summary, which is then the reply, in place of a row."""
    domain, moves = situation.domain, [] if situation.finds_nothing else every(Summarise, situation.moves)
    for column, how in dict.fromkeys((move.column, move.how) for move in moves):
        if how == "kinds":
            count, values = database.tally(domain, situation.conditions, column)
            act = Summary(domain=domain, column=column, how=how, count=count, values=values[:MAX_VALUES_TOLD])
        else:
            numbers = database.numbers(domain, situation.conditions, column)
            number = float(numbers.mean() if how == "mean" else numbers.sum()) if len(numbers) else None
            act = Summary(domain=domain, column=column, how=how, count=len(numbers), number=number)
        situation.acts.append(act)
    return bool(moves)
