"""Single messages: CLINC150's have nothing for the tables, and restaurant8k's give a booking's details."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from random import Random

from uniconv_hf.data.parsing.draft import Draft, Unsure, pointer
from uniconv_hf.data.parsing.example import Example, Invented
from uniconv_hf.data.parsing.labelled import clauses_of
from uniconv_hf.data.parsing.surroundings import TOWN, Surroundings
from uniconv_hf.data.reading.lesson import ANY_ROLE, Lesson
from uniconv_hf.data.reading.phrasings import Table
from uniconv_hf.data.reading.utterances import clinc_lessons, restaurant8k_lessons
from uniconv_hf.query.tree import Condition, Field, Query
from uniconv_hf.reading import Context, Kind

_BOUND = re.compile(r"(?i)\b(?:after|before|between|by|until|till|least|most|than|not|or|to|from) $")
_MAY_ASK_WHAT_IS_FREE = re.compile(r"(?i)\b(?:you have|is there|are there|free|open\w*|space|room)\b")


def aside_examples(utterances_zip: Path, tables: Mapping[str, Table], rng: Random) -> Iterator[Example]:
    """`tables` are those of phrasings/."""
    around, names, restaurant = Surroundings(tables, rng), {t: name for name, t in tables.items()}, tables["restaurant"]
    for lesson in clinc_lessons(utterances_zip, restaurant, [tables[name] for name in TOWN] * 8 + list(names), rng):
        name = names[lesson.table]
        beside = around.among_others(name) if rng.random() < 0.25 else around.alone(name)
        if lesson.parts[0].roles != ANY_ROLE and not _may_be_about(lesson.text, beside):
            previous = None if lesson.context == Context.START else _a_search(name, lesson.table, rng)
            yield Example(beside, lesson.text, "none", previous, lesson.context, clauses=clauses_of(lesson))
    for lesson in restaurant8k_lessons(utterances_zip, restaurant):
        beside = around.among_others("restaurant") if rng.random() < 0.5 else around.alone("restaurant")
        asked = Field("restaurant", lesson.asked) if lesson.asked and lesson.asked in restaurant.fields else None
        previous = _a_search("restaurant", restaurant, rng)
        with suppress(Unsure):
            yield Example(beside, lesson.text, _details(lesson), previous, lesson.context, asked, clauses_of(lesson))


def _may_be_about(message: str, beside: Invented) -> bool:
    """A question on calories is off topic only where no table has them."""
    tables = beside.tables.values()
    names = [n for table in tables for n in (*table.nouns, *(x for f in table.fields.values() for x in f.labels))]
    own = {name.lower().split()[-1].removesuffix("s") for name in names}
    return any(word.removesuffix("s") in own for word in re.findall(r"\w+", message.lower()))


def _a_search(name: str, table: Table, rng: Random) -> Query:
    columns = [c for c, f in table.fields.items() if f.kind in (Kind.CATEGORY, Kind.PLACE, Kind.YESNO)]
    chosen = rng.sample(columns, min(len(columns), rng.randint(1, 2)))
    return Query(name, tuple(Condition(c, "in", (rng.choice(table.fields[c].cells).lower(),)) for c in chosen))


def _details(lesson: Lesson) -> str:
    text, start = lesson.text, 0
    where: dict[str, str] = {}
    for part in lesson.parts:
        if part.column and part.column in lesson.table.fields:
            if part.column in where or _BOUND.search(text[:start]):
                raise Unsure("a value may be a bound, or a correction")
            where[part.column] = f".{part.column} is {pointer(text, start, start + len(part.text))}"
        start += len(part.text)
    asks_free = "availab" in text.lower()
    if not asks_free and _MAY_ASK_WHAT_IS_FREE.search(text):
        raise Unsure("it may ask what is free")
    draft = Draft("restaurant", asks_free, where=tuple(where.values()))
    return draft.program("same") if where or asks_free else "none"
