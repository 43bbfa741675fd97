"""Examples from MultiWOZ's users, on the town's tables. A turn counts only if all that it changed is in its words."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from uniconv_hf.data.parsing.draft import Draft, Unsure
from uniconv_hf.data.parsing.example import Example, Invented
from uniconv_hf.data.parsing.labelled import clauses_of
from uniconv_hf.data.parsing.spans import filters, spans_of
from uniconv_hf.data.parsing.surroundings import TOWN
from uniconv_hf.data.reading.lesson import NO_ROLE, Lesson, intents, roles
from uniconv_hf.data.reading.multiwoz import multiwoz_lesson
from uniconv_hf.data.reading.phrasings import Table
from uniconv_hf.dialogue import DONTCARE, Dialogue, Turn, changes
from uniconv_hf.query.tree import Condition, Field, Query, state_operator
from uniconv_hf.reading import Kind, Role
from uniconv_hf.schema import REFERENCE, Schema

_UNLABELLED = re.compile(
    r"(?i)\b(?:not?(?![,.])|\w+n'?t|without|instead|than|or|if|same|near\w*|\w{3,}est|(?:cheap|lat|earli)er|first|"
    r"info\w*|about (?!\w+\?)|details|how many|availab\w+|list|options|reference|confirmation)\b"
)
_QUESTION = re.compile(r"(?i)\b(?:what(?! about)|which|when|where|how (?!about)|does|is (?:it|that)|(?:are|do) they)\b")
_PLAIN_ROLES = roles("is over max under ask any thing")


def multiwoz_examples(dialogues: Iterable[Dialogue], schema: Schema, tables: Mapping[str, Table]) -> Iterator[Example]:
    """`tables` are those of phrasings/. The town's gain the names and the foods of the dialogues' states."""
    dialogues = list(dialogues)
    town = Invented({name: _with_cells(tables[name], name, dialogues) for name in TOWN})
    for dialogue in dialogues:
        for before, turn in zip([Turn("", {}), *dialogue.turns], dialogue.turns, strict=False):
            changed = changes(before.state, turn.state)
            if turn.domain in TOWN and changed.keys() <= {turn.domain} and len(turn.user) < 200:
                with suppress(Unsure):
                    yield _example(before, turn, str(turn.domain), schema, town)


def _with_cells(table: Table, name: str, dialogues: list[Dialogue]) -> Table:
    """A value that few dialogues have is likely a slip."""
    fields = dict(table.fields)
    for slot, field in table.fields.items():
        if field.kind in (Kind.NAME, Kind.PLACE, Kind.CATEGORY) and not field.is_detail:
            said = [d.turns[-1].state.get(name, {}).get(slot, DONTCARE) for d in dialogues if d.turns]
            known = {DONTCARE, *map(str.lower, field.cells)}
            more = [value for value in dict.fromkeys(said) if value not in known and said.count(value) > 3]
            fields[slot] = replace(field, cells=field.cells + more)
    return replace(table, fields=fields)


def _example(before: Turn, turn: Turn, name: str, schema: Schema, town: Invented) -> Example:
    if _UNLABELLED.search(turn.user):
        raise Unsure("it may say more than its labels do")
    follows = before.domain == name
    if not follows and before.state.get(name):
        raise Unsure("it goes back to an earlier table")
    lesson = multiwoz_lesson(before, turn, name, schema, town.tables[name])
    draft = _draft(lesson, name)
    said = {part.column for part in lesson.parts}
    due = {*changes(before.state, turn.state).get(name, {}), *(turn.requested or {}).get(name, [])} - {REFERENCE}
    if not due or not due <= said or (_QUESTION.search(turn.user) and not draft.select):
        raise Unsure("its labels are not all found in its words")
    previous = _query(before, schema, town) if before.domain in TOWN else None
    stands_alone = not follows or bool(draft.select and any(stated.startswith(".name ") for stated in draft.where))
    asked = Field(name, lesson.asked) if lesson.asked else None
    program = draft.program("new" if stands_alone else "same")
    return Example(town, turn.user, program, previous, lesson.context, asked, clauses_of(lesson))


def _draft(lesson: Lesson, name: str) -> Draft:
    for part in lesson.parts:
        is_plain = len(part.roles) == 1 and part.roles <= _PLAIN_ROLES and (part.column or Role.THING in part.roles)
        if (part.is_span or part.column) and not is_plain:
            raise Unsure("a span has several readings")
    parts = [replace(p, intents=intents("find"), roles=p.roles if p.is_span else NO_ROLE) for p in lesson.parts]
    plain = replace(lesson, parts=parts)
    spans = spans_of(plain, plain, lesson.table)
    stated = [span.column for span in spans if span.column]
    if len(set(stated)) < len(stated) or any(span.column and not span.field for span in spans):
        raise Unsure("a column is found twice, or is missing")
    asked, loose = (tuple(f".{span.column}" for span in spans if span.role == role) for role in (Role.ASK, Role.ANY))
    return Draft(name, select=asked, where=filters(spans, name), any=loose)


def _query(turn: Turn, schema: Schema, town: Invented) -> Query:
    name = str(turn.domain)
    state, slots = turn.state.get(name, {}), schema.domains[name].slots
    kept = [slot for slot, value in state.items() if value != DONTCARE and slot in town.tables[name].fields]
    return Query(name, tuple(Condition(slot, state_operator(slots[slot]), (state[slot],)) for slot in kept))
