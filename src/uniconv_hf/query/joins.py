"""Chooses the links that join a query's tables: the fewest that connect them, and those that `via` names.

Of equally short ways, one through a bridge comes before one through a table that both merely refer to.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import fields, is_dataclass, replace
from functools import lru_cache
from itertools import islice, product
from typing import Any

from uniconv_hf.errors import UniConvError
from uniconv_hf.query.terms import tables_in, tables_of
from uniconv_hf.query.tree import Field, Link, Linked, Query, Share

MAX_READINGS = 8
_MAX_WAYS = 16
"""How many ways are kept at each step of the search, which bounds its time among many tables."""

Way = frozenset[Link]


@lru_cache(1024)
def ways(links: tuple[Link, ...], tables: tuple[str, ...], via: tuple[Field, ...]) -> list[Way]:
    """The shortest sets of links that connect the tables, best first."""
    if unknown := [field for field in via if all(link.source != field for link in links)]:
        raise UniConvError(f"{unknown[0].table}.{unknown[0].column} refers to no table, so no join can go by it.")
    between = [link for link in links if link.source.table != link.target.table]
    chosen = [link for link in between if link.source in via]
    reachable = _tables(_with_chosen(frozenset(), tables[0], between)) | {tables[0]}
    if apart := [table for table in tables if table not in reachable]:
        raise UniConvError(f"No link joins {tables[0]} and {apart[0]}; give a column `refers_to` in the schema.")
    wanted = {*tables, *(_tables(chosen) & reachable)}
    grown, found = {_with_chosen(frozenset(), tables[0], chosen)}, set()
    while grown:
        found |= {way for way in grown if wanted <= _tables(way) | {tables[0]}}
        longer = {more for way in grown - found for more in _extended(way, tables[0], wanted, between, chosen)}
        grown = set(sorted(longer, key=lambda way: _demerit(way, links))[:_MAX_WAYS])
    fewest = min(map(len, found))
    best = sorted({_pruned(way, tables) for way in found if len(way) == fewest}, key=lambda way: _demerit(way, links))
    return [way for way in best if len(way) == len(best[0])]


def in_order(way: Way, start: str, links: Sequence[Link]) -> list[tuple[str, Link]]:
    """Each further table, with the link that joins it to an earlier one."""
    reached, steps = {start}, []
    while link := next((own for own in links if own in way and len(_tables([own]) & reached) == 1), None):
        [table] = _tables([link]) - reached
        reached.add(table)
        steps.append((table, link))
    return steps


def readings(query: Query, links: tuple[Link, ...]) -> list[Query]:
    """The query with each `via` that it, and each query within it, could have."""
    return list(islice(_readings(query, links, None), MAX_READINGS))


def _readings(node: Any, links: tuple[Link, ...], hand: Query | None, is_linked: bool = False) -> Iterator[Any]:
    """`hand` is the query around the node."""
    if isinstance(node, tuple):
        yield from product(*(_readings(part, links, hand) for part in node))
    elif not is_dataclass(node) or isinstance(node, type):
        yield node
    else:
        names, inner = [field.name for field in fields(node)], node if isinstance(node, Query) else hand
        for parts in product(*(_readings(getattr(node, n), links, inner, isinstance(node, Linked)) for n in names)):
            other = replace(node, **dict(zip(names, parts, strict=True)))
            yield from (
                _with_each_via(other, links, hand if is_linked else None) if isinstance(other, Query) else [other]
            )


def _with_each_via(query: Query, links: tuple[Link, ...], hand: Query | None) -> list[Query]:
    """A linked query that has no `via` goes by that of the query around it."""
    via = query.via or (hand.via if hand else ())
    shared = [table for term in query.select if isinstance(term, Share) for table in tables_in(term.meeting)]
    options = ways(links, tuple(dict.fromkeys([*tables_of(query), *shared, (hand or query).domain])), via)
    if len(options) == 1:
        return [query]
    common = frozenset.intersection(*options)
    return [replace(query, via=(*via, *(own.source for own in links if own in way - common))) for way in options]


def _tables(links: Iterable[Link]) -> set[str]:
    return {end.table for link in links for end in (link.source, link.target)}


def _with_chosen(way: Way, start: str, chosen: Sequence[Link]) -> Way:
    """With each chosen link that leads on from it to a new table."""
    while link := next((own for own in chosen if len(_tables([own]) - _tables(way) - {start}) == 1), None):
        way |= {link}
    return way


def _extended(way: Way, start: str, wanted: set[str], links: Sequence[Link], chosen: Sequence[Link]) -> Iterator[Way]:
    """The way with each shortest path to each table that it lacks."""
    paths = {table: [way] for table in _tables(way) | {start}}
    edge = set(paths)
    while edge:
        further: dict[str, list[Way]] = {}
        for link in links:
            for near, far in ((link.source.table, link.target.table), (link.target.table, link.source.table)):
                if near in edge and far not in paths:
                    further.setdefault(far, []).extend(path | {link} for path in paths[near][:_MAX_WAYS])
        paths |= further
        edge = further.keys() - wanted
        yield from (_with_chosen(path, start, chosen) for table in further.keys() & wanted for path in further[table])


def _pruned(way: Way, tables: Collection[str]) -> Way:
    """Without the branches that lead to no table of the query's."""
    while spare := [link for link in way if _tables([link]) - _tables(way - {link}) - set(tables)]:
        way -= {spare[0]}
    return way


def _demerit(way: Way, links: Sequence[Link]) -> tuple[int, int, list[int]]:
    return len(way), len(way) - len({link.target.table for link in way}), sorted(map(links.index, way))
