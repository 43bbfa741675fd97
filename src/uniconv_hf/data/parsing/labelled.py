"""Examples from the span-labelled messages of phrasings/, each put after a query that another of them makes."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from random import Random

from uniconv_hf.data.parsing.draft import Draft, Unsure
from uniconv_hf.data.parsing.example import Example, Invented
from uniconv_hf.data.parsing.notation import as_written
from uniconv_hf.data.parsing.surroundings import TOWN, Surroundings, add_said_cells
from uniconv_hf.data.parsing.translation import SEARCHING, Translation, translated
from uniconv_hf.data.reading import composing
from uniconv_hf.data.reading.frames import Frames
from uniconv_hf.data.reading.lesson import Intents, Lesson, intents, roles
from uniconv_hf.data.reading.phrasings import Phrasing, Table, parse, read_phrasings, read_synonyms
from uniconv_hf.query.following import query_tokens
from uniconv_hf.query.program import Invalid
from uniconv_hf.query.tree import Field, Query
from uniconv_hf.reading import Context, Intent, Kind, Role

_SHARES = {"searches": 59, "town": 12, "frames": 6, "rare": 4, "follow_ups": 4, "others": 15}
_OF_A_BOOKING = (Context.NEED, Context.PROPOSE, Context.FAILED, Context.BOOKED, Context.CANCEL)
_WISHES = roles("is also not min over max under little much lower higher any old")
_FOLLOW_UPS = (
    "what about {}?", "What about {}", "how about {}?", "and {}?", "And for {}?", "{}?", "now {}", "same for {}",
    "and what about {} then?", "{} instead", "ok, and {}?", "try {}",
)  # fmt: skip
_NARROWS = re.compile(r"(?i)\W*(?:\w+\W+)?(?:(?:what|how) about|and|only|just|now|same for|try)\b")


@dataclass(frozen=True)
class _Earlier:
    """A message that may have come before."""

    meaning: Translation
    query: Query
    columns: frozenset[str]
    has_details: bool

    @property
    def is_plain(self) -> bool:
        return not (self.query.select or self.query.ranks or self.query.limit or self.meaning.names_a_row)


def labelled_examples(phrasings_folder: Path, count: int, rng: Random) -> Iterator[Example]:
    return islice(_Drawer(phrasings_folder, rng).examples(), count)


def read_folder(folder: Path) -> tuple[dict[str, Table], list[Phrasing]]:
    """The files that declare the others' tables are read first."""
    return read_phrasings(*sorted(folder.glob("*.txt"), key=lambda f: (f.stem != "tables", f.stem != "subjects", f)))


def clauses_of(lesson: Lesson) -> tuple[tuple[int, Intents], ...]:
    clauses: list[tuple[int, Intents]] = []
    start = 0
    for part in lesson.parts:
        if part.text and (not clauses or clauses[-1][1] != part.intents):
            clauses.append((start, part.intents))
        start += len(part.text)
    return tuple(clauses)


class _Drawer:
    def __init__(self, folder: Path, rng: Random) -> None:
        (tables, phrasings), synonyms = read_folder(folder), read_synonyms(folder / "synonyms.tsv")
        add_said_cells(tables, phrasings, synonyms, rng)
        self._rng, self._names = rng, {table: name for name, table in tables.items()}
        self._compose, self._around = composing.Composer(phrasings, synonyms, rng), Surroundings(tables, rng)
        self._pools: dict[str, list[Phrasing]] = defaultdict(list)
        self._earlier: dict[str, list[_Earlier]] = defaultdict(list)
        for phrasing in phrasings:
            said, name = {piece.intent for piece in phrasing.pieces}, self._names[phrasing.table]
            is_search = said & SEARCHING and Intent.BOOK not in said and phrasing.context not in _OF_A_BOOKING
            self._pools["others" if not is_search else "town" if name in TOWN else "searches"].append(phrasing)
            lesson = composing.as_written(phrasing)
            with suppress(Unsure, Invalid):
                meaning = translated(lesson, lesson, name, lesson.table)
                self._pools["rare"] += [phrasing] * _is_rare(meaning)
                if earlier := _as_earlier(meaning, lesson):
                    self._earlier[name].append(earlier)
        self._frames = Frames(folder / "frames.yaml", self._pools["searches"] + self._pools["town"][::3], rng)

    def examples(self) -> Iterator[Example]:
        while True:
            [source] = self._rng.choices(list(_SHARES), list(_SHARES.values()))
            try:
                example = self._follow_up() if source == "follow_ups" else self._example(self._lesson(source))
                example.check()
            except (Unsure, Invalid):
                continue
            yield example

    def _lesson(self, source: str) -> Lesson:
        """Two phrasings that were joined stay only if one of them leaves the program alone."""
        rng = self._rng
        phrasing = self._frames() if source == "frames" else rng.choice(self._pools[source])
        lesson, own = self._compose(phrasing), {piece.intent for piece in phrasing.pieces}
        joined = {intent for part in lesson.parts for intent in part.intents} - own
        spans = [part for part in lesson.parts if part.is_span and Role.OLD not in part.roles]
        has_more = len(spans) > sum(piece.role not in (Role.NONE, Role.OLD) for piece in phrasing.pieces)
        has_number = _digits(lesson) != _digits(composing.as_written(phrasing))
        is_asked = own == {Intent.BOOK} and joined == {Intent.ASK}
        if (has_more or has_number or joined - intents("chat thanks help bye hedge decline")) and not is_asked:
            lesson = replace(lesson, parts=composing.as_written(phrasing).parts)
        parts = [
            replace(part, text=rng.choice(lesson.table.fields[str(part.column)].cells)) if part.is_cell else part
            for part in lesson.parts
        ]
        may_follow = phrasing.context == "start" and not own & intents("help") and rng.random() < 0.3
        is_first = phrasing.context == "any" and source != "others" and not own & intents("yes no")
        context = Context.LIST if may_follow else Context.START if is_first and rng.random() < 0.3 else lesson.context
        return replace(lesson, parts=parts, context=context, asked=lesson.asked if context == lesson.context else None)

    def _example(self, lesson: Lesson) -> Example:
        rng, name, typed = self._rng, self._names[lesson.table], composing.mistyped(lesson, self._rng)
        tables = self._tables(lesson, name)
        meaning = translated(lesson, typed, name, tables.tables[name])
        nouns = {span.text.lower().removesuffix("s") for span in meaning.spans if span.role == Role.THING}
        if (nouns - set(lesson.table.nouns)) & {*TOWN, *(noun for t in tables.tables.values() for noun in t.nouns)}:
            raise Unsure("it names another table")
        context = Context.LIST if lesson.context == Context.START and meaning.leans else lesson.context
        earlier = None if context == Context.START else self._before(meaning, lesson, tables, context)
        if earlier is None and meaning.leans:
            raise Unsure("nothing can come before it")
        is_named = _names_the_table(meaning, tables)
        others = [one for one in tables.tables if one != name and self._earlier[one]]
        if earlier and others and is_named and not lesson.asked and _may_switch(meaning) and rng.random() < 0.35:
            earlier = rng.choice(self._earlier[rng.choice(others)])
        follows = earlier is not None and earlier.query.domain == name
        if not (follows or is_named or meaning.is_idle):
            tables = tables if len(tables.tables) == 1 else self._around.alone(name)
        if meaning.is_idle and (follows or not is_named or meaning.said.isdisjoint(intents("book muse"))):
            program = "none"
        elif earlier is None or not follows:
            program = meaning.draft.program("new")
        else:
            scope = "same" if context in (Context.ASK, Context.NEED) and meaning.scope == "either" else meaning.scope
            program = (_repeating(meaning, earlier) if scope == "same" else meaning.draft).program(scope)
        asked = Field(name, lesson.asked) if lesson.asked in lesson.table.fields and lesson.asked else None
        return Example(
            tables, typed.text, program, earlier.query if earlier else None, context, asked, clauses_of(typed)
        )

    def _tables(self, lesson: Lesson, name: str) -> Invented:
        """A column is not taken away if its cells are said, since those words could belong to another."""
        draw = self._rng.random()
        if draw < (0.7 if name in TOWN else 0.3):
            return self._around.among_others(name)
        if draw > (0.85 if name in TOWN else 0.7) and lesson.context not in _OF_A_BOOKING:
            reduced, fields = self._around.reduced(name), lesson.table.fields
            gone = fields.keys() - reduced.tables[name].fields.keys()
            said = [fields[p.column] for p in lesson.parts if p.column and p.column in gone and Role.ASK not in p.roles]
            is_no_topic = any(p.column in gone and re.match(r"(?i)wh\w+ ", p.text) for p in lesson.parts)
            is_spelt = any(field.kind in (Kind.PLACE, Kind.CATEGORY) for field in said)
            if lesson.asked not in gone and not is_spelt and not is_no_topic:
                return reduced
        return self._around.alone(name)

    def _before(self, meaning: Translation, lesson: Lesson, tables: Invented, context: Context) -> _Earlier | None:
        rng, name, draft = self._rng, meaning.draft.table, meaning.draft
        if not self._earlier[name] or (context == Context.MORE and not meaning.leans and rng.random() < 0.1):
            return None
        loosened = {span.column for span in meaning.spans if span.role == Role.ALSO}
        loosened |= {column[1:] for column in draft.drop + draft.any if context != Context.ASK}
        is_rich = context in (Context.OFFER, Context.LIST, Context.INVITE, Context.MORE) and rng.random() < 0.5
        fitting = (
            one
            for one in rng.sample(self._earlier[name], min(40, len(self._earlier[name])))
            if one.columns <= tables.tables[name].fields.keys()
            and (lesson.asked not in one.columns)
            and (context in _OF_A_BOOKING or not one.has_details or name == "taxi")
            and (one.is_plain or ((is_rich or context in _OF_A_BOOKING) and _can_follow(meaning, one, context)))
        )
        return (
            max(fitting, key=lambda one: len(loosened & one.columns), default=None) if loosened else next(fitting, None)
        )

    def _follow_up(self) -> Example:
        """Another value for a column of a count, a summary, a superlative or a question about a named row."""
        rng = self._rng
        table = rng.choice(self._pools["searches"]).table
        name = self._names[table]
        rich = [one for one in self._earlier[name] if one.query.select or one.query.ranks]
        earlier = rng.choice(rich) if rich else None
        spans = earlier.meaning.spans if earlier else ()
        worded = [s for s in spans if s.role == Role.IS and s.field and s.kind in (Kind.NAME, Kind.CATEGORY)]
        if not earlier or not worded:
            raise Unsure("it has no value to change")
        span = next((span for span in worded if span.kind == Kind.NAME), rng.choice(worded))
        cell = rng.choice(table.fields[str(span.column)].cells)
        if cell.lower() == span.text.lower():
            raise Unsure("the value is the same")
        words = rng.choice(_FOLLOW_UPS).format(f"[{rng.choice((cell, cell.lower()))}](is {span.column})")
        lesson = composing.as_written(parse(f"offer :: <find> {words}", table))
        typed = composing.mistyped(lesson, rng)
        draft = _with_head(translated(lesson, typed, name, table).draft, earlier)
        tables = self._around.among_others(name) if rng.random() < 0.25 else self._around.alone(name)
        context = rng.choice((Context.OFFER, Context.LIST))
        return Example(tables, typed.text, draft.program("same"), earlier.query, context, None, clauses_of(typed))


def _digits(lesson: Lesson) -> int:
    """How many stand outside its spans."""
    return sum(letter.isdecimal() for part in lesson.parts if not part.is_span for letter in part.text)


def _is_rare(meaning: Translation) -> bool:
    """Whether its program is of a sort that few phrasings show."""
    draft = meaning.draft
    is_bare = draft == Draft(draft.table) and not meaning.is_idle
    return is_bare or bool(re.search(r" (?:free @|drop \.|select all|or \(|place \[)", draft.program("new")))


def _as_earlier(meaning: Translation, lesson: Lesson) -> _Earlier | None:
    """None unless its query stands alone and has values, which a vague wish does not."""
    if not any(part.column for part in lesson.parts) or any(p.roles & roles("little much") for p in lesson.parts):
        return None
    draft, query = meaning.draft, as_written(meaning.draft.program("new")).query
    if query is None or meaning.leans or draft.compares or draft.check or draft.place or draft.topic:
        return None
    if not (draft.where or draft.order or any(term[0] != "." and term != "all" for term in draft.select)):
        return None
    columns = frozenset(token.column for token in query_tokens(query) if isinstance(token, Field))
    return _Earlier(meaning, query, columns, any(lesson.table.fields[column].is_detail for column in columns))


def _is_a_fragment(meaning: Translation) -> bool:
    """Whether it only changes or adds a value, as "what about Norton?" does."""
    draft = meaning.draft
    if not draft.where or meaning.leans or draft != Draft(draft.table, where=draft.where):
        return False
    message = meaning.spans[0].message
    return meaning.said <= intents("find chat") and len(message.split()) < 8 and bool(_NARROWS.match(message))


def _can_follow(meaning: Translation, earlier: _Earlier, context: Context) -> bool:
    """Whether it is plain what a message repeats of a query that is more than a search."""
    draft, query = meaning.draft, earlier.query
    is_summary = bool(query.distinct or query.groups or any(not isinstance(term, Field) for term in query.select))
    if context in (*_OF_A_BOOKING, Context.INVITE) and (is_summary or query.select or (query.limit or 1) > 1):
        return False
    if meaning.is_idle or meaning.scope != "same":
        return context != Context.INVITE or meaning.scope != "either"
    if meaning.names_a_row:
        return earlier.meaning.names_a_row and len(query.conditions) == 1 and (not query.select or bool(draft.select))
    is_wished = any(span.field and not span.field.is_detail for span in meaning.spans if span.role in _WISHES)
    if _is_of_the_row(meaning) and not is_wished:
        return not is_summary and not (draft.pick and (query.limit == 1 or earlier.meaning.names_a_row))
    if earlier.meaning.names_a_row or meaning.leans:
        return False
    if _is_a_fragment(meaning):
        return is_summary or not query.select
    return bool(draft.order or draft.select or Intent.LIST in meaning.said) and not query.limit


def _is_of_the_row(meaning: Translation) -> bool:
    """Whether it asks about, picks or books the row in hand."""
    draft = meaning.draft
    if draft.order or draft.limit or draft.compares or meaning.said & intents("another list count"):
        return False
    is_asked = draft.select or draft.check or draft.topic or draft.pick or meaning.said & intents("book muse")
    return bool(is_asked) and all(term[0] == "." or term == "all" for term in draft.select)


def _repeating(meaning: Translation, earlier: _Earlier) -> Draft:
    if _is_a_fragment(meaning) and not meaning.names_a_row:
        return _with_head(meaning.draft, earlier)
    if _is_of_the_row(meaning) and earlier.query.limit and not meaning.names_a_row:
        return replace(_with_head(meaning.draft, earlier), select=meaning.draft.select)
    return meaning.draft


def _with_head(draft: Draft, earlier: _Earlier) -> Draft:
    head, count = earlier.meaning.draft, earlier.query.limit
    limit = () if not count else ("one",) if count == 1 else (f"{{{count}}}",)
    return replace(draft, select=head.select, group=head.group, order=head.order, limit=limit)


def _names_the_table(meaning: Translation, tables: Invented) -> bool:
    """Whether it has a noun or a name of its own table that none of the others has."""
    said = [span for span in meaning.spans if span.role == Role.THING or span.kind in (Kind.NAME, Kind.CATEGORY)]
    for span in said:
        text, homes = span.text.lower(), set()
        for name, table in tables.tables.items():
            cells = [c for f in table.fields.values() if not f.is_detail for c in f.cells if span.field]
            if any(text in (word.lower(), f"{word.lower()}s") for word in (*table.nouns, *cells)):
                homes.add(name)
        if homes == {meaning.draft.table}:
            return True
    return False


def _may_switch(meaning: Translation) -> bool:
    """Whether it could come after a query on another table."""
    is_ordered = meaning.said & intents("book") and meaning.draft.table in ("taxi", "train")
    is_apart = meaning.scope != "same" or meaning.names_a_row or bool(is_ordered)
    return is_apart and not meaning.leans and meaning.said.isdisjoint(intents("yes change cancel"))
