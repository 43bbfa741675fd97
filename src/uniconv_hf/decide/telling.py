"""What a reply about rows tells from the tables, as a whole query and its answer.

The answer has every matching row, though the reply may list a few. It is made of the rows that the turn has fetched.
"""

from collections.abc import Sequence
from dataclasses import replace

from uniconv_hf.agent.acts import Comparison, Differs, Inform, Listing, NoMatch, Offer
from uniconv_hf.agent.moves import Ask, List, Select, Sort
from uniconv_hf.agent.picking import every, has, last
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.decide.situation import Situation
from uniconv_hf.dialogue import Row
from uniconv_hf.language.measures import says_more
from uniconv_hf.query.english import ranks_of
from uniconv_hf.query.tree import Answer, Condition, Count, Field, Query, Term
from uniconv_hf.tables import Database

MAX_ANSWER_ROWS = 1000
_MAX_UNASKED_COLUMNS = 4


def tell(situation: Situation, record: ConversationRecord, database: Database) -> None:
    query, matches, acts = situation.query, situation.matches, situation.acts
    is_told = has(Offer | Listing | Comparison | Inform | Differs | NoMatch, acts)
    # On a trained domain, the generator may answer a search with an offer or a count of its own.
    if query is None or matches is None or not (is_told or (situation.is_searched and not situation.is_untrained)):
        return
    listing = last(List, situation.moves)
    if listing and listing.only_count and not has(Comparison, acts):
        situation.question = replace(query, sort=None, select=(Count(query.domain),))
        situation.answer, situation.sql = Answer(["count"], [(matches.count,)]), database.sql(situation.question)
        return
    question, rows = _rows_told(situation, record, database)
    asked = _asked(situation, database)
    situation.question = question = replace(question, select=tuple(Field(query.domain, column) for column in asked))
    columns = asked or _unasked_columns(question, situation, database)
    fields = tuple(Field(query.domain, column) for column in columns)
    situation.answer = database.as_spelt(Answer(columns, as_values(query.domain, rows, columns, database)), fields)
    situation.sql = database.sql(replace(question, select=fields))


def _unasked_columns(question: Query, situation: Situation, database: Database) -> list[str]:
    """Those that were compared, all for a question about a row as a whole, or else the main ones."""
    if comparison := last(Comparison, situation.acts):
        return list(dict.fromkeys([*_naming(situation), *comparison.columns]))
    if any(not (ask.column or ask.topic) for ask in every(Ask, situation.moves)):
        filled = [name for name in situation.spec.slots if database.has_cells(situation.domain, name)]
        return list(dict.fromkeys([*_naming(situation), *filled]))
    return [term.column for term in unasked_terms(question, situation) if isinstance(term, Field)]


def unasked_terms(query: Query, situation: Situation) -> tuple[Term, ...]:
    """A row's name, then what orders the rows, what the wishes leave open, and the table's main columns."""
    fixed = {c.column for c in query.conditions if c.operator == "in" and len(c.values) == 1}
    others = [c.column for c in query.conditions if c.operator != "is_empty"] + situation.spec.shown
    terms: list[Term] = [Field(query.domain, column) for column in _naming(situation)]
    terms += [*([] if query.per is None else [query.per]), *(rank.term for rank in ranks_of(query))]
    terms += [Field(query.domain, column) for column in others if column not in fixed]
    return tuple(dict.fromkeys(terms))[:_MAX_UNASKED_COLUMNS]


def as_values(
    domain: str, rows: Sequence[Row], columns: Sequence[str], database: Database
) -> list[tuple[str | float | None, ...]]:
    """Rows as an `Answer` holds them."""

    def values(column: str) -> list[str | float | None]:
        cells: list[str | float | None] = [row.get(column) for row in rows]
        if (slot := database.schema.slot(domain, column)).kind not in ("number", "count"):
            return cells
        plain = {cell for cell in set(cells) if cell and not says_more(str(cell), slot.unit)}
        ranks = {cell: database.rank(domain, column, str(cell), is_cell=True) for cell in plain}
        numbers: dict[object, float] = {c: int(n) if n == int(n) else n for c, n in ranks.items() if n is not None}
        return [numbers.get(cell, cell) for cell in cells]

    return list(zip(*map(values, columns), strict=True))


def _naming(situation: Situation) -> list[str]:
    return list(dict.fromkeys([*situation.spec.title, str(situation.spec.key)]))


def _asked(situation: Situation, database: Database) -> list[str]:
    """Not the details of a booking, which no table holds."""
    slots = situation.spec.slots
    return [c for c in situation.requested if slots[c].filter != "none" or database.has_cells(situation.domain, c)]


def _rows_told(situation: Situation, record: ConversationRecord, database: Database) -> tuple[Query, list[Row]]:
    query, matches, acts, row = situation.query, situation.matches, situation.acts, situation.row
    assert query is not None and matches is not None
    comparison, offer, listing = last(Comparison, acts), last(Offer, acts), last(List, situation.moves)
    if comparison:
        compared = replace(_named(comparison.rows, situation, is_matched=False), sort=comparison.order)
        is_won = comparison.order and not comparison.is_tie
        return (replace(compared, limit=1), comparison.rows[:1]) if is_won else (compared, comparison.rows)
    is_first = has(Sort, situation.moves) and not listing and not has(Select, situation.moves)
    if row and offer and offer.order:
        return replace(query, sort=offer.order, limit=1), [row]
    if is_first:
        return replace(query, limit=1), [row] if row else []
    is_of_one = has(Inform, acts) or (offer and (situation.is_picked or has(Select, situation.moves)))
    if row and is_of_one and matches.count > 1:
        was_first = record.question and record.question.limit == 1 and query.sort and row == matches.rows[0]
        return replace(query, limit=1) if was_first else _named([row], situation, is_matched=True), [row]
    limit = listing.limit if listing else None
    wanted = min(limit or MAX_ANSWER_ROWS, MAX_ANSWER_ROWS, matches.count)
    rows = matches.rows[:wanted] if wanted <= len(matches.rows) else database.search(query, wanted).rows
    return replace(query, limit=limit), rows


def _named(rows: Sequence[Row], situation: Situation, is_matched: bool) -> Query:
    """The search for just these rows: by their names, and by what tells a row from its namesakes."""
    assert situation.query is not None
    key = str(situation.spec.key)
    own = [Condition(key, "in", tuple(dict.fromkeys(row[key] for row in rows)))]
    if not is_matched:
        return Query(situation.domain, tuple(own))
    own += [Condition(column, "in", (rows[0][column],)) for column in situation.tells_apart if column in rows[0]]
    others = situation.conditions_on([condition.column for condition in own], others=True)
    return replace(situation.query, conditions=(*own, *others), sort=None)
