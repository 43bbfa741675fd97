"""Compiles a `Query` to DuckDB's SQL with SQLGlot: its joins, groups, orders and limits, around its expressions.

Joins are inner joins, and the result has each combination of the domain's and the selected tables' rows once. Without
`groups`, a selection of aggregates alone is of all matching rows, and other tables' aggregates are for each domain row.
"""

import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace

from sqlglot import exp

from uniconv_hf.errors import UniConvError
from uniconv_hf.query import tree
from uniconv_hf.query.catalog import Catalog, Kind, Relation, View
from uniconv_hf.query.expressions import CELL, KEY, ORDER, Scope
from uniconv_hf.query.terms import aggregations, first_term, heading, kind_of, leaves, tables_in, tables_of
from uniconv_hf.query.tree import BOUNDS, LOWER_BOUNDS, Field, Link, Query, Rank, Term
from uniconv_hf.query.writers import ReadWriter, RunWriter, Sql, Value, Writer, applied, call, relation_name, tested

_ALL = 10**15
"""No result has so many rows, and DuckDB refuses a limit that is much larger."""
_MAX_SHAPES = 1024
_PLACEHOLDER = re.compile(r"\$(v\d+)")


@dataclass(frozen=True)
class Output:
    heading: str
    kind: Kind
    """Where it has `cells_of`, the result holds places among those cells."""
    is_item: bool
    """Whether the places are among a list column's items instead."""


@dataclass(frozen=True)
class Statement:
    sql: str
    values: Mapping[str, Value]
    views: Mapping[Relation, set[tuple[str, View]]]
    """The columns and views that it reads."""
    scans: Sequence[Relation]
    """Each relation, as often as it is read."""
    outputs: Sequence[Output] = ()


def compile_answer(query: Query, catalog: Catalog, page: int = -1) -> Statement:
    """For the first `page` rows of the result, or for all."""
    select = _Select(writer := RunWriter(catalog), query)
    terms = query.select or [Field(query.domain, column) for column in catalog.columns(query.domain)]
    kinds = [kind_of(term, catalog) for term in terms]
    outputs = [
        Output(heading(term, catalog, query.domain), kind, select.gives_items(term))
        for term, kind in zip(terms, kinds, strict=True)
    ]
    sql = select.sql([exp.alias_(select.shown(term), f"value_{at}", copy=False) for at, term in enumerate(terms)])
    if page >= 0 and (sql.args.get("limit") is None or page < (select.query.limit or 0)):
        sql.set("limit", exp.Limit(expression=writer.number(page)))
    return _statement(sql, writer, outputs)


def compile_rows(query: Query, catalog: Catalog, shapes: dict[Hashable, Statement]) -> Statement:
    """For the numbers of the domain's rows, in order.

    Most searches are only conditions and a sort. Those are kept in `shapes`, and only get new values bound.
    """
    if query != Query(query.domain, query.conditions, query.sort):
        return _statement(_Select(writer := RunWriter(catalog), query).of_rows(), writer)
    tests = [tested(catalog, query.domain, condition) for condition in query.conditions]
    forms = [(own.column, own.operator, test) for own, (test, _) in zip(query.conditions, tests, strict=True)]
    if (statement := shapes.get(shape := (query.domain, query.sort, *forms))) is None:
        if len(shapes) >= _MAX_SHAPES:
            shapes.clear()
        statement = shapes[shape] = _statement(_Select(writer := RunWriter(catalog), query).of_rows(), writer)
    return replace(statement, values=dict(zip(statement.values, (value for _, value in tests), strict=True)))


def readable_sql(query: Query, catalog: Catalog) -> str:
    select = _Select(ReadWriter(catalog), query)
    everything = exp.Column(this=exp.Star(), table=exp.to_identifier(query.domain))
    sql = select.sql([select.shown(term) for term in query.select] or [everything])
    if len({table.name for table in sql.find_all(exp.Table)}) == 1:
        for column in sql.find_all(exp.Column):
            column.set("table", None)
    return sql.sql("duckdb", copy=False)


def _statement(sql: Sql, writer: RunWriter, outputs: Sequence[Output] = ()) -> Statement:
    text = sql.sql("duckdb", copy=False)
    values = {name: writer.values[name] for name in _PLACEHOLDER.findall(text)}
    return Statement(text, values, writer.views, writer.scans, outputs)


class _Select(Scope):
    def __init__(self, writer: Writer, query: Query, hand: str | None = None, is_nested: bool = False) -> None:
        """With the table of a row in `hand`, it finds those of its rows that the query's rows are linked to."""
        if min(query.limit or 0, query.offset) < 0:
            raise UniConvError(f"A limit of {query.limit} from {query.offset} on is no page; give neither below 0.")
        query = _of_chosen_rows(query)
        counted = [
            a.of for a in _aggregations(query) if isinstance(a, tree.Aggregate) and a.statistic == "distinct_count"
        ]
        apart = [*query.groups, query.per, *counted, *(query.select if query.distinct or is_nested else ())]
        lists = [term for term in dict.fromkeys(apart) if isinstance(term, Field) and writer.catalog.is_list(term)]
        super().__init__(writer, query, list(dict.fromkeys([*tables_of(query), hand or query.domain])), lists)
        self.is_grouped = bool(query.groups or query.having or _aggregations(query))
        self.grouped_rows = hand if self.is_grouped else None
        """The table each of whose rows makes a group."""
        if self.is_grouped and not (hand or query.groups or _is_summary(query)):
            if own := [a for a in _aggregations(query) if {*tables_in(a)} <= {query.domain}]:
                name = heading(own[0], self.catalog)
                raise UniConvError(f"{name!r} is of many rows, and cannot stand beside one; give the query `groups`.")
            self.grouped_rows = query.domain

    def gives_items(self, term: Term) -> bool:
        if isinstance(term, Query):
            inner = _Select(RunWriter(self.catalog), _selecting(term, self.catalog), is_nested=True)
            return inner.gives_items(inner.query.select[0])
        return self.gives_items(term.of) if isinstance(term, tree.Aggregate) else term in self.lists

    def shown(self, term: Term) -> Sql:
        if isinstance(term, Field) and term in self.query.groups:
            return self.term(term, KEY)
        return self.term(term, CELL, self.is_grouped)

    def of_rows(self) -> Sql:
        return self.sql([self.of_first_row(self.writer.row(self.query.domain), self.is_grouped)])

    def sql(self, outputs: list[Sql]) -> Sql:
        query, distinct, order = self.query, self._distinct(), self._order()
        select = self._source(outputs)
        if query.per is not None and (query.limit is not None or query.offset):
            return self._best_of_each(select, distinct, order, self.term(query.per, KEY, self.is_grouped))
        if distinct:
            is_plain = query.distinct and query.select and not self.writer.is_run
            select.set("distinct", exp.Distinct(on=None if is_plain else exp.Tuple(expressions=distinct)))
        select.set("order", exp.Order(expressions=order) if order else None)
        if query.limit is not None:
            select.set("limit", exp.Limit(expression=self.writer.number(min(query.limit, _ALL))))
        if query.offset:
            select.set("offset", exp.Offset(expression=self.writer.number(min(query.offset, _ALL))))
        return select

    def nested(self, query: Query, view: View, is_first: bool) -> Sql:
        query = _selecting(query, self.catalog)
        inner = _Select(self.writer, query, is_nested=True)
        sql = inner.sql([inner.term(query.select[0], view, inner.is_grouped)])
        if is_first and not _is_summary(query) and (query.per is not None or query.limit != 0):
            sql.set("limit", exp.Limit(expression=exp.Literal.number(1)))
        return exp.Subquery(this=sql)

    def linked(self, query: Query) -> Sql:
        hand, is_cut = self.query.domain, query.limit is not None or query.offset > 0
        via = query.via if query.domain == hand else query.via or self.query.via
        query = replace(query, select=(), distinct=False, via=via)
        if is_cut and query.groups:
            raise UniConvError(f"The groups of linked {query.domain} rows take no limit; compare with a query instead.")
        loop = next(
            (own for own in self.catalog.links if own.source in via and own.target.table == own.source.table), None
        )
        if query.domain == hand and loop and loop.source.table == hand:
            target = replace(query, select=(loop.target,), groups=(loop.target, *query.groups) if query.groups else ())
            refers = self.writer.column(Relation(hand), loop.source.column, View("link", loop.target))
            return call("COALESCE", exp.In(this=refers, query=self.nested(target, CELL, False)), exp.false())
        if is_cut and query.domain == hand:
            found = _Select(self.writer, query).of_rows()
        else:
            if is_cut:
                query = Query(query.domain, filters=(tree.Linked(query),), via=via)
            inner = _Select(self.writer, replace(query, sort=None, ranks=(), per=None), hand)
            found = inner._source([self.writer.row(hand)])
        return exp.In(this=self.writer.row(hand), query=exp.Subquery(this=found))

    def _source(self, outputs: list[Sql]) -> Sql:
        """All but the order and the limit."""
        query, writer = self.query, self.writer
        select = exp.Select(expressions=outputs).from_(writer.table(Relation(query.domain)), copy=False)
        joins = [join for table, link in self.steps for join in self._joins(table, link)]
        for field in self.lists:
            items = Relation(field.table, field.column)
            on = exp.EQ(this=writer.row(relation_name(items)), expression=writer.row(field.table))
            joins.append(exp.Join(this=writer.table(items), on=on, side="LEFT"))
        select.set("joins", joins)
        filters = [*(tree.Where(query.domain, condition) for condition in query.conditions), *query.filters]
        if filters:
            select.set("where", exp.Where(this=self.filter(tree.AllOf(tuple(filters)))))
        keys = [writer.row(self.grouped_rows)] if self.grouped_rows else []
        if keys := keys + [self.term(term, KEY) for term in query.groups]:
            select.set("group", exp.Group(expressions=keys))
        if query.having:
            select.set("having", exp.Having(this=self.filter(tree.AllOf(query.having), in_group=True)))
        return select

    def _joins(self, table: str, link: Link) -> list[Sql]:
        """A list refers to a row by each of its items."""
        writer, source, target = self.writer, link.source, link.target
        items = Relation(source.table, source.column if self.catalog.is_list(source) else "")
        alias = f"{relation_name(items)} links" if items.items_of else ""
        refers = writer.column(items, source.column, View("link", target), alias)
        on = exp.EQ(this=refers, expression=writer.column(Relation(target.table), target.column, CELL))
        if not alias:
            return [exp.Join(this=writer.table(Relation(table)), on=on)]
        own = exp.EQ(this=writer.row(alias), expression=writer.row(source.table))
        first, second = (on, own) if table == source.table else (own, on)
        return [
            exp.Join(this=writer.table(items, alias), on=first),
            exp.Join(this=writer.table(Relation(table)), on=second),
        ]

    def _distinct(self) -> list[Sql]:
        """What no two rows of the result may share."""
        query = self.query
        if query.distinct and query.select:
            return [self.term(term, KEY, self.is_grouped) for term in query.select]
        tables = dict.fromkeys([query.domain, *tables_in(*query.select, query.per or 0.0)])
        if self.is_grouped or not self.repeats(tables):
            return []
        return [*map(self.writer.row, tables), *(self.term(field, KEY) for field in self.lists)]

    def _order(self) -> list[Sql]:
        query, in_group = self.query, self.is_grouped
        ranks = [Rank(Field(query.domain, query.sort.column), query.sort.descending)] if query.sort else []
        ranks += [*query.ranks, *([] if in_group else self._nearest_to_bounds())]
        order = [_ordered(self.term(rank.term, ORDER, in_group), rank.descending) for rank in ranks]
        if _is_summary(query):
            return []
        if not self.writer.is_run:
            return order
        if not in_group:
            ties = self.rows(tables_in(*query.select)) + [self.term(field, ORDER) for field in self.lists]
            return order + list(map(_ordered, ties))
        if query.groups:  # Rows that lack a make are not the commonest make.
            is_empty = exp.and_(*(applied("is_empty", self.term(term, KEY, True)) for term in query.groups), copy=False)
            order.insert(0, _ordered(is_empty))
        ties = [self.term(term, view, True) for view in (ORDER, KEY) for term in query.groups]
        return order + list(map(_ordered, ties or [self.writer.row(query.domain)]))

    def _nearest_to_bounds(self) -> list[Rank]:
        domain, bounded = self.query.domain, self.catalog.bounded(self.query.domain)
        bounds = [c for c in self.query.conditions if c.operator in BOUNDS and c.column in bounded]
        places = sorted((bounded.index(c.column), c.operator not in LOWER_BOUNDS) for c in bounds)
        return [Rank(Field(domain, bounded[at]), descending) for at, descending in places]

    def _best_of_each(self, select: Sql, distinct: list[Sql], order: list[Sql], per: Sql) -> Sql:
        """A window would count the rows before repeats are taken out, so it stands in a SELECT of its own."""
        names = [f"value_{at}" for at in range(len(select.expressions))]
        outputs = [o if o.is_star else exp.alias_(o, name) for o, name in zip(select.expressions, names, strict=True)]
        keys = [exp.alias_(key.this, f"rank_{at}") for at, key in enumerate(order)]
        ranked = [_ordered(exp.column(f"rank_{at}"), bool(key.args.get("desc"))) for at, key in enumerate(order)]
        select.set("expressions", [*outputs, exp.alias_(per, "per"), *keys])
        if distinct:
            select.set("distinct", exp.Distinct(on=exp.Tuple(expressions=[*distinct, per.copy()])))
            select = select.order_by(*ranked) if ranked else select
        within = exp.Order(expressions=[key.copy() for key in ranked]) if ranked else None
        place = exp.Window(this=call("ROW_NUMBER"), partition_by=[exp.column("per")], order=within)
        offset, limit = self.query.offset, self.query.limit
        tests = [applied("more_than", place.copy(), self.writer.number(offset))] if offset else []
        tests += [] if limit is None else [applied("at_most", place, self.writer.number(offset + limit))]
        outer = exp.select(*(["*"] if outputs[0].is_star else names)).from_(exp.Subquery(this=select)).qualify(*tests)
        return outer.order_by(*ranked) if ranked else outer


def _ordered(sql: Sql, descending: bool = False) -> Sql:
    return exp.Ordered(this=sql, desc=descending or None, nulls_first=False)


def _selecting(query: Query, catalog: Catalog) -> Query:
    return replace(query, select=query.select or (first_term(query, catalog),))


def _aggregations(query: Query) -> list[tree.Count | tree.Aggregate | tree.Share]:
    return aggregations(*query.select, *query.having, *(rank.term for rank in query.ranks))


def _is_summary(query: Query) -> bool:
    """Whether its result is one row that speaks of all the matches."""
    found = aggregations(*query.select)
    return bool(found) and not query.groups and len(found) == len(list(leaves(*query.select)))


def _of_chosen_rows(query: Query) -> Query:
    """In a summary, such as the mean price of the three oldest, `having` and an order's limit choose the rows."""
    is_cut = bool(query.sort or query.ranks) and (query.limit is not None or query.offset > 0)
    if not _is_summary(query) or not (is_cut or query.having):
        return query
    filters = (*query.filters, tree.Linked(query if is_cut else replace(query, limit=None, offset=0)))
    return Query(query.domain, query.conditions, filters=filters, select=query.select, via=query.via)
