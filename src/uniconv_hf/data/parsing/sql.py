"""Reads a corpus's SQL as the simplest `Query` that means the same, with the SQL's own values.

Joins are left to the links. The query's table is that of its first selected column, or else the one that is counted
or summed; `count(*)` counts the join's "many" side. A table that is joined and not used becomes `has`. Groups of
rows go by the key that the join uses, and not by a name. A query that selects nothing stands for `select *`.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

import sqlglot
from sqlglot import exp

from uniconv_hf.data.parsing.sets import Sets, Unconvertible, all_of, any_of, each_of, negated, tables_in
from uniconv_hf.query import tree
from uniconv_hf.query.tree import Condition, Field, Filter, Link, Operator, Query, Statistic, Term, Where
from uniconv_hf.tables.database import Database

_STATISTICS: dict[type, Statistic] = {exp.Sum: "sum", exp.Avg: "mean", exp.Min: "lowest", exp.Max: "highest"}
_SIGNS: dict[type, Literal["+", "-", "*", "/"]] = {exp.Add: "+", exp.Sub: "-", exp.Mul: "*", exp.Div: "/"}
_OPERATORS: dict[type, Operator] = {exp.EQ: "in", exp.NEQ: "not_in", exp.GT: "more_than", exp.GTE: "at_least"}
_OPERATORS |= {exp.LT: "less_than", exp.LTE: "at_most"}
_PATTERNS: dict[tuple[bool, bool], Operator] = {(True, True): "contains", (False, True): "starts_with"}
_PATTERNS |= {(True, False): "ends_with", (False, False): "in"}
_TRUTHS = dict.fromkeys(("1", "y", "yes", "t", "true"), "yes") | dict.fromkeys(("0", "n", "no", "f", "false"), "no")


def queries_of(sql: str, database: Database, links: list[Link]) -> Iterator[Query]:
    """The preferred reading, and then others to try if it gives the wrong rows. Conditions are all in `filters`."""
    try:
        statement = sqlglot.parse_one(sql.replace("> =", ">=").replace("< =", "<=").replace("! =", "!="), "sqlite")
    except sqlglot.errors.SqlglotError:
        raise Unconvertible("the SQL cannot be parsed") from None
    found: list[Query] = []
    failure = None
    for is_second_try, names_path in ((False, False), (True, False), (False, True)):
        try:
            query = _query(statement, Sets(database, links, is_second_try), names_path)
        except Unconvertible as error:
            failure = failure or error
            continue
        if query not in found:
            found.append(query)
            yield query
    if failure and not found:
        raise failure


def _query(node: exp.Expr, sets: Sets, names_path: bool) -> Query:
    node = node.unnest()
    if isinstance(node, exp.SetOperation):
        if node.args.get("order") or node.args.get("limit"):
            raise Unconvertible("a set is ordered")
        return sets.combined(node.key, _query(node.this, sets, names_path), _query(node.expression, sets, names_path))
    if not isinstance(node, exp.Select) or (source := node.find(exp.From)) is None:
        raise Unconvertible("the SQL selects from no table")
    if isinstance(source.this, exp.Subquery):
        return _counted(node, _query(source.this, sets, names_path), sets)
    return _Select(node, source.this, sets, names_path).query()


def _counted(node: exp.Select, inner: Query, sets: Sets) -> Query:
    """Of the queries over another's result, only its count has a program."""
    if [type(one) for one in node.expressions] != [exp.Count] or any(map(node.args.get, ("where", "group", "joins"))):
        raise Unconvertible("the SQL selects from a query")
    field = next(iter(inner.groups or inner.select), None)
    if not isinstance(field, Field) or inner.limit or len(inner.groups) > 1:
        raise Unconvertible("the SQL counts the rows of a query")
    count: Term = tree.Count(field.table) if sets.is_key(field) else tree.Aggregate("distinct_count", field)
    if not inner.having:
        return Query(inner.domain, select=(count,), filters=inner.filters, via=inner.via)
    among = tree.Compared(field, "in", replace(inner, select=(field,), ranks=(), distinct=False))
    return Query(field.table, select=(count,), filters=(among,))


def _conjuncts(node: exp.Expr | None) -> list[exp.Expr]:
    if node is None:
        return []
    node = node.this if isinstance(node, exp.Where | exp.Having) else node
    if isinstance(node, exp.Paren):
        return _conjuncts(node.this)
    return _conjuncts(node.this) + _conjuncts(node.expression) if isinstance(node, exp.And) else [node]


class _Select:
    def __init__(self, node: exp.Select, first: exp.Expr, sets: Sets, names_path: bool) -> None:
        self.node, self.sets, self.names_path = node, sets, names_path
        joins = node.args.get("joins") or []
        sources = [first, *(join.this for join in joins)]
        self.sources = {source.alias_or_name.lower(): source.name for source in sources}
        self.tables = [domain for source in sources if (domain := sets.database.domain_of(source.name))]
        if len(self.tables) < len(sources):
            raise Unconvertible("a table is left out")
        if len({*self.tables}) < len(sources):
            raise Unconvertible("a table is joined to itself")
        self.conditions: list[exp.Expr] = []
        self.joined: list[Link] = []
        for clause in (*(join.args.get("on") for join in joins), node.args.get("where")):
            for part in _conjuncts(clause):
                if link := self.link(part):
                    self.joined.append(link)
                elif not isinstance(part, exp.Boolean):
                    self.conditions.append(part)

    def query(self) -> Query:
        args = self.node.args
        is_all = any(one.is_star and not isinstance(one, exp.Count) for one in self.node.expressions)
        select = () if is_all else tuple(dict.fromkeys(map(self.term, self.node.expressions)))
        groups = tuple(map(self.term, args["group"].expressions)) if args.get("group") else ()
        orders = args["order"].expressions if args.get("order") else []
        named = [term for term in (*select, *groups) if isinstance(term, Field)]
        tables = [table for term in (*named, *select) for table in tables_in(term)]
        query = Query(
            tables[0] if tables else self.tables[0],
            select=select,
            distinct=bool(args.get("distinct") and select),
            filters=each_of(one for part in self.conditions for one in self.filters(part)),
            groups=groups,
            having=each_of(one for part in _conjuncts(args.get("having")) for one in self.filters(part)),
            ranks=tuple(tree.Rank(self.term(order.this), bool(order.args.get("desc"))) for order in orders),
            limit=int(args["limit"].expression.name) if args.get("limit") else None,
        )
        if args.get("offset"):
            raise Unconvertible("the SQL has an offset")
        return self.with_joins(self.with_best_rows(self.with_plain_groups(self.about_parents(query))))

    def about_parents(self, query: Query) -> Query:
        """Groups that show cells of the rows that they refer to are about those rows."""
        for link in self.joined:
            shown = [term for term in query.select if isinstance(term, Field) and term != link.source]
            if {link.source, link.target} & {*query.groups} and {term.table for term in shown} == {link.target.table}:
                select = tuple(dict.fromkeys(link.target if term == link.source else term for term in query.select))
                return replace(query, domain=link.target.table, select=select)
        return query

    def with_plain_groups(self, query: Query) -> Query:
        keys = [link.target for link in self.joined if link.target.table == query.domain and link in self.sets.links]
        groups = []
        for group in query.groups:
            if group not in query.select:
                ends = [{link.source, link.target} for link in self.joined]
                same = [end for pair in ends if group in pair for end in pair]
                group = next((end for end in same if end in query.select or end.table == query.domain), group)
            is_name = isinstance(group, Field) and group.table == query.domain and self.sets.is_key(group)
            groups.append(keys[0] if is_name and keys and self.sets.is_unique(keys[0]) else group)
        ranked = [rank.term for rank in query.ranks]
        if all(isinstance(term, Field) for term in (*query.select, *ranked)) and not query.having:
            if groups and query.select and {*query.groups} == {*query.select}:
                return replace(query, groups=(), distinct=True)
        elif not groups and any(isinstance(term, tree.Count | tree.Aggregate) for term in ranked):
            raise Unconvertible("the SQL orders by an aggregate of no groups")
        return replace(query, groups=tuple(dict.fromkeys(groups)))

    def with_best_rows(self, query: Query) -> Query:
        """Beside a lone `min` or `max`, SQLite gives the other cells of the row that has it."""
        others = [term for term in query.select if not isinstance(term, Field)]
        loose = [term for term in query.select if isinstance(term, Field) and term not in query.groups]
        if not loose or not others or any(map(self.sets.is_key, query.groups)):
            return query
        best = others[0]
        is_alone = len(others) == 1 and len(query.groups) < 2 and not (query.having or query.ranks or query.limit)
        if is_alone and isinstance(best, tree.Aggregate) and best.statistic in ("lowest", "highest"):
            select = tuple(dict.fromkeys(best.of if term == best else term for term in query.select))
            rank, per = tree.Rank(best.of, best.statistic == "highest"), next(iter(query.groups), None)
            return replace(query, select=select, groups=(), ranks=(rank,), limit=1, per=per)
        if not query.groups and any(isinstance(term, tree.Count | tree.Aggregate) for term in others):
            raise Unconvertible("the SQL selects a column beside an aggregate of no groups")
        return query

    def with_joins(self, query: Query) -> Query:
        nodes = (*query.select, *query.filters, *query.groups, *query.having, *(rank.term for rank in query.ranks))
        used, joined = {query.domain, *(table for node in nodes for table in tables_in(node))}, self.joined
        for table in self.tables * 2:
            around = [link for link in joined if table in (link.source.table, link.target.table)]
            is_parent = len(around) == 1 and around[0].target.table == table and around[0] in self.sets.links
            if is_parent and table not in used and not self.sets.is_second_try:
                joined = [link for link in joined if link != around[0]]
        ends = [end for pair in {frozenset((j.source.table, j.target.table)) for j in joined} for end in pair]
        known = [link for link in joined if link in self.sets.links]
        via = tuple(link.source for link in known) if self.names_path else self.sets.via(known)
        filters = query.filters
        for table in self.tables:
            if table not in used and ends.count(table) == 1:
                own = tuple(j.source for j in known if j.source in via and table in (j.source.table, j.target.table))
                filters += (tree.Linked(Query(table, via=own)),)
                via = tuple(field for field in via if field not in own)
        return replace(query, filters=filters, via=tuple(dict.fromkeys(via)))

    def link(self, node: exp.Expr) -> Link | None:
        """The join that an equality makes, from its "many" side."""
        if not isinstance(node, exp.EQ) or self.literal(node.expression) is not None:
            return None
        if not isinstance(node.this, exp.Column) or not isinstance(node.expression, exp.Column):
            return None
        left, right = self.field(node.this), self.field(node.expression)
        if left.table == right.table:
            return None
        if Link(left, right) in self.sets.links or Link(right, left) in self.sets.links:
            return Link(left, right) if Link(left, right) in self.sets.links else Link(right, left)
        return Link(left, right) if self.sets.is_unique(right) else Link(right, left)

    def many_side(self) -> str:
        targets = {link.target.table for link in self.joined}
        many = [table for table in self.tables if table not in targets] or self.tables
        grouped = self.node.args["group"].expressions if self.node.args.get("group") else []
        apart = {self.field(one).table for one in grouped if isinstance(one, exp.Column)}
        return next((table for table in reversed(many) if table not in apart), many[-1])

    def lookup(self, column: exp.Column) -> Field | None:
        tables = [self.sources.get(column.table.lower(), column.table)] if column.table else self.sources.values()
        found = (self.sets.database.origin(table, column.name) for table in tables)
        return next((field for field in found if field and field.table in self.tables), None)

    def field(self, column: exp.Column) -> Field:
        if (field := self.lookup(column)) is None:
            raise Unconvertible("a column is left out")
        return field

    def literal(self, node: exp.Expr) -> str | None:
        """SQLite takes a word in double quotes for text, unless a column has that name."""
        if isinstance(node, exp.Neg) and isinstance(node.this, exp.Literal):
            return f"-{node.this.name}"
        is_text = isinstance(node, exp.Column) and not node.table and node.this.args.get("quoted")
        return node.name.strip() if isinstance(node, exp.Literal) or is_text else None

    def term(self, node: exp.Expr) -> Term:
        if isinstance(node, exp.Alias | exp.Paren):
            return self.term(node.this)
        if isinstance(node, exp.Subquery):
            return _query(node, self.sets, self.names_path)
        if isinstance(node, exp.Column) and self.lookup(node):
            return self.field(node)
        if isinstance(node, exp.Count):
            if isinstance(node.this, exp.Distinct):
                return tree.Aggregate("distinct_count", self.term(node.this.expressions[0]))
            return tree.Count(self.many_side())
        if type(node) in _STATISTICS:
            of = node.this.expressions[0] if isinstance(node.this, exp.Distinct) else node.this
            return tree.Aggregate(_STATISTICS[type(node)], self.term(of))
        if type(node) in _SIGNS:
            return tree.Arithmetic(_SIGNS[type(node)], self.term(node.this), self.term(node.expression))
        try:
            return float(self.literal(node) or "")
        except ValueError:
            raise Unconvertible(f"a {node.key} is no term") from None

    def filters(self, node: exp.Expr) -> tuple[Filter, ...]:
        """All of them must hold."""
        if node.args.get("negate"):
            plain = node.copy()
            plain.set("negate", None)
            return (negated(all_of(self.filters(plain))),)
        match node:
            case exp.Paren() | exp.And():
                return each_of(one for part in _conjuncts(node) for one in self.filters(part))
            case exp.Or():
                return (any_of(all_of(self.filters(side)) for side in (node.this, node.expression)),)
            case exp.Not():
                return (negated(all_of(self.filters(node.this))),)
            case exp.Between():
                low, high = node.args["low"], node.args["high"]
                return self.compared(node.this, "at_least", low), self.compared(node.this, "at_most", high)
            case exp.In() if node.args.get("query"):
                return self.sets.among(self.term(node.this), _query(node.args["query"], self.sets, self.names_path))
            case exp.In():
                return (any_of(self.compared(node.this, "in", value) for value in node.expressions),)
            case exp.Is():
                return (self.where(node.this, "is_empty"),)
            case exp.Like() if pattern := self.literal(node.expression):
                operator = _PATTERNS[pattern.startswith("%"), pattern.endswith("%")]
                return (self.where(node.this, operator, pattern.strip("% ")),)
        if type(node) not in _OPERATORS:
            raise Unconvertible(f"a {node.key} is no filter")
        return (self.compared(node.this, _OPERATORS[type(node)], node.expression),)

    def compared(self, left: exp.Expr, operator: Operator, right: exp.Expr) -> Filter:
        if isinstance(left, exp.Column) and (text := self.literal(right)) is not None:
            if text.lower() in ("", "null") and operator in ("in", "not_in"):
                return self.where(left, "is_empty" if operator == "in" else "is_filled")
            return self.where(left, operator, text)
        return tree.Compared(self.term(left), operator, self.term(right))

    def where(self, column: exp.Expr, operator: Operator, *values: str) -> Filter:
        if not isinstance(column, exp.Column):
            raise Unconvertible("only a column has letters")
        field, values = self.field(column), tuple(value.lower() for value in values)
        is_boolean = self.sets.database.schema.slot(field.table, field.column).kind == "boolean"
        if is_boolean and operator in ("in", "not_in") and values[0] in _TRUTHS:
            truth = Where(field.table, Condition(field.column, "in", (_TRUTHS[values[0]],)))
            return truth if operator == "in" else negated(truth)
        return Where(field.table, Condition(field.column, operator, values))
