"""Answers a question that has a shape of its own: aggregates, groups, other tables' columns, or a place in an order.

The query that runs may add to the question what makes its reply useful, such as an order for its groups.
"""

from dataclasses import replace

from uniconv_hf.agent.acts import Result
from uniconv_hf.agent.moves import Ask, Compute, List, Search, Select, Sort, Summarise
from uniconv_hf.agent.picking import every, has, last
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.decide import matching
from uniconv_hf.decide.rows import MAX_LISTED
from uniconv_hf.decide.situation import Situation
from uniconv_hf.decide.telling import MAX_ANSWER_ROWS, as_values, unasked_terms
from uniconv_hf.dialogue import Row
from uniconv_hf.query.english import ranks_of
from uniconv_hf.query.parts import gives_one, gives_rows, is_count, is_measure, is_own
from uniconv_hf.query.tree import Aggregate, Answer, Condition, Count, DatePart, Field, Query, Rank, Term
from uniconv_hf.tables import Database


def compute(situation: Situation, record: ConversationRecord, database: Database) -> bool:
    """Whether the message asked such a question. Its result is then the reply, in place of a row or a list."""
    search = situation.query
    assert search is not None
    shapes = _shapes(situation, record)
    if shapes and situation.is_searched:
        record.shown.pop(situation.domain, None)
    for shape in shapes:
        question = replace(
            shape,
            domain=search.domain,
            conditions=(*search.conditions, *shape.conditions),
            filters=(*search.filters, *shape.filters),
            via=shape.via or search.via,
        )
        _answer(situation, question, database)
    return bool(shapes)


def _shapes(situation: Situation, record: ConversationRecord) -> list[Query]:
    domain, moves = situation.domain, situation.moves
    asked = tuple(dict.fromkeys(Field(domain, ask.column) for ask in every(Ask, moves) if ask.column))
    if move := last(Compute, moves):
        shape, order, listing = move.query, last(Sort, moves), last(List, moves)
        shape = replace(shape, sort=order.order) if order and gives_rows(shape) and not ranks_of(shape) else shape
        shape = replace(shape, limit=listing.limit) if listing and shape.limit is None else shape
        return [replace(shape, select=shape.select or asked)]
    if summaries := every(Summarise, moves):
        return _summaries(domain, summaries)
    before = record.question
    is_new = situation.is_searched or has(Search | List | Sort | Select, moves) or domain in record.offers
    if asked and before and before.domain == domain and gives_rows(before) and before.limit and not is_new:
        # "And their prices?" is asked of the top three, and not of all the matches.
        return [replace(before, conditions=(), filters=(), select=asked)]
    return []


def _summaries(domain: str, moves: list[Summarise]) -> list[Query]:
    """Averages and sums over the same groups are one question."""
    measures: dict[str | None, dict[Term, None]] = {}
    for move in (move for move in moves if move.how != "kinds"):
        measure = Aggregate("mean" if move.how == "mean" else "sum", Field(domain, move.column))
        measures.setdefault(move.by, {})[measure] = None
    kinds = dict.fromkeys(move.column for move in moves if move.how == "kinds")
    shapes = [Query(domain, select=(Field(domain, column),), distinct=True) for column in kinds]
    for by, terms in measures.items():
        groups = (Field(domain, by),) if by else ()
        shapes.append(Query(domain, select=(*groups, *terms), groups=groups))
    return shapes


def _answer(situation: Situation, question: Query, database: Database) -> None:
    query = _for_telling(question, situation)
    found, asked = database.run(query, MAX_ANSWER_ROWS), len(question.select or query.select)
    if situation.finds_nothing and not any(map(is_count, query.select)):
        found = Answer(found.columns, [])
    situation.question, situation.sql = question, database.sql(query)
    situation.answer = database.as_spelt(Answer(found.columns[:asked], found.rows), query.select[:asked])
    if situation.finds_nothing:
        return
    values, rows = found.rows[:MAX_LISTED], list[Row]()
    if found.rows and gives_rows(query):
        values, rows = _with_rows(situation, query, database)
        situation.row = rows[0] if rows and all(row == rows[0] for row in rows) else None
    result = Result(
        domain=situation.domain,
        question=question,
        terms=query.select,
        values=values,
        rows=rows,
        count=len(found.rows) if len(found.rows) < MAX_ANSWER_ROWS else database.size(query),
        ties=_ties(query, len(found.rows), database),
        gaps=_gaps(query, situation, database),
    )
    situation.acts.append(result)


def _for_telling(question: Query, situation: Situation) -> Query:
    """Rows get their main columns, a column's values their numbers of rows, and groups an order."""
    if not question.select:
        terms = (*question.groups, Count(question.domain)) if question.groups else unasked_terms(question, situation)
        return replace(question, select=terms)
    if gives_one(question):  # Nested queries alone would give their values once for each row.
        return question if any(map(is_measure, question.select)) else replace(question, limit=1)
    is_open = not (ranks_of(question) or question.limit or question.offset)
    first, *others = question.select
    if is_open and question.distinct and not (others or question.groups) and is_own(first, question):
        question = replace(question, select=(first, Count(question.domain)), groups=(first,), distinct=False)
    measures = [term for term in question.select if is_measure(term)]
    if is_open and question.groups and measures and not question.distinct:
        key = question.groups[0]
        return replace(question, ranks=(Rank(key) if isinstance(key, DatePart) else Rank(measures[0], True),))
    if question.limit and not question.distinct:  # The reply shows what put them first.
        reasons = [rank.term for rank in ranks_of(question) if rank.term not in question.select]
        return replace(question, select=(*question.select, *reasons[:1]))
    return question


def _with_rows(
    situation: Situation, query: Query, database: Database
) -> tuple[list[tuple[str | float | None, ...]], list[Row]]:
    """The result's first rows, and the row of the domain that each is of. As names repeat, all cells must agree."""
    assert situation.matches is not None and situation.query is not None
    domain, key, width = query.domain, str(situation.spec.key), len(query.select)
    columns = [name for name in situation.spec.slots if database.has_cells(domain, name)]
    wide = replace(query, select=(*query.select, *(Field(domain, column) for column in columns)))
    found, candidates = database.run(wide, MAX_LISTED).rows, situation.matches.rows
    if len(candidates) < situation.matches.count:
        names = dict.fromkeys(row[width + columns.index(key)] for row in found)
        named = Condition(key, "in", tuple(f"{name:.15g}" if isinstance(name, float) else str(name) for name in names))
        candidates = database.search(Query(domain, (*query.conditions, named)), MAX_ANSWER_ROWS).rows
    known = dict(zip(as_values(domain, candidates, columns, database), candidates, strict=True))
    rows = [known[row[width:]] for row in found if row[width:] in known]
    return [row[:width] for row in found], rows if len(rows) == len(found) else []


def _ties(query: Query, taken: int, database: Database) -> int:
    """How many rows or groups the limit leaves out, though they rank with the last one that it keeps."""
    keys = tuple(rank.term for rank in ranks_of(query))
    if not (keys and taken and taken == query.limit) or query.per is not None or query.distinct or gives_one(query):
        return 0
    whole = replace(query, select=(*query.select, *keys), limit=None, offset=0)
    ranked = [row[-len(keys) :] for row in database.run(whole, MAX_ANSWER_ROWS).rows]
    kept = ranked[query.offset : query.offset + taken]
    return ranked.count(kept[-1]) - kept.count(kept[-1]) if kept else 0


def _gaps(query: Query, situation: Situation, database: Database) -> int:
    """How many matches a lone aggregate of a column leaves out, as they have no number in it."""
    assert situation.matches is not None
    term = query.select[0]
    is_of_some = query.groups or query.having or ranks_of(query)
    if query.select[1:] or is_of_some or not isinstance(term, Aggregate) or term.statistic == "distinct_count":
        return 0
    if not (
        isinstance(term.of, Field) and is_own(term.of, query) and database.is_ordered(query.domain, term.of.column)
    ):
        return 0
    return situation.matches.count - matching.count_numbers(database, query, term.of.column)
