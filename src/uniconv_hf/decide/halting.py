"""Turns that change no search and book nothing: a message in doubt, and a question that cannot be answered."""

from collections.abc import Sequence
from dataclasses import replace

from uniconv_hf.agent import moves as m
from uniconv_hf.agent.acts import Choose, Notice, Reason
from uniconv_hf.agent.picking import every, has, last
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.decide.situation import Situation
from uniconv_hf.query.english import English
from uniconv_hf.query.tree import Query
from uniconv_hf.schema import REFERENCE
from uniconv_hf.tables import Database

MAX_CHOICES = 3


def halts(moves: Sequence[m.Move], record: ConversationRecord) -> bool:
    is_beyond = any(move.reason == "beyond" for move in every(m.Unclear, moves))
    is_refused = has(Choose, record.acts) and has(m.Deny, moves)
    return (
        has(m.Doubt, moves)
        or (is_beyond and all(isinstance(move, m.Unclear | m.Search) for move in moves))
        or (is_refused and all(isinstance(move, m.Deny) and not move.of_booking for move in moves))
    )


def halt(situation: Situation, record: ConversationRecord, database: Database, reason: Reason | None = None) -> None:
    """Offers the readings, or says why there is no answer. Only what stops a booking, or asks for a person, counts."""
    domain, moves, doubt = situation.domain, situation.moves, last(m.Doubt, situation.moves)
    if any(isinstance(move, m.Deny) and move.of_booking for move in moves):
        record.stop_booking(domain)
    if record.is_booking(domain) or has(m.Book | m.Suppose | m.Cancel, moves):
        record.in_doubt[domain] = sorted({*record.in_doubt.get(domain, ()), REFERENCE})
    situation.is_halted = situation.has_loose_end = True
    situation.moves = [move for move in moves if isinstance(move, m.Unclear | m.HandOff) and not _asks_again(move)]
    if doubt and doubt.readings and not reason:
        choose = _choose(domain, doubt, database)
        situation.acts, situation.question = [choose], choose.queries[0]
    else:
        is_beyond = any(move.reason == "beyond" for move in every(m.Unclear, moves))
        situation.acts = [Notice(domain=domain, reason=reason or ("beyond" if is_beyond else "rephrase"))]


def _asks_again(move: m.Move) -> bool:
    return isinstance(move, m.Unclear) and move.column is not None


def _choose(domain: str, doubt: m.Doubt, database: Database) -> Choose:
    english = English(database.schema, domain, database.values)
    offered: dict[str, tuple[tuple[m.Move, ...], Query]] = {}
    for moves, query in zip(doubt.readings, doubt.queries, strict=True):
        words = english.query(query) + "".join(map(_beside_the_query, moves))
        offered.setdefault(words, (tuple(_as_offered(move, query.domain) for move in moves), query))
    choices = list(offered)[:MAX_CHOICES]
    readings, queries = zip(*(offered[choice] for choice in choices), strict=True)
    return Choose(domain=domain, readings=readings, queries=queries, choices=choices)


def _beside_the_query(move: m.Move) -> str:
    """Two readings may differ only in what no query holds."""
    match move:
        case m.Select(position=int(position)):
            return ", only the last one" if position == -1 else f", only number {position + 1}" * (position >= 0)
        case m.Unclear(text=text) | m.Ask(topic=text) if text:
            return f', leaving out "{text}"'
    return ""


def _as_offered(move: m.Move, domain: str) -> m.Move:
    """A choice states only a search, so to pick it is no consent to a booking."""
    move = replace(move, is_plain=False) if isinstance(move, m.Book | m.Affirm) else move
    return replace(move, domain=move.domain or domain)
