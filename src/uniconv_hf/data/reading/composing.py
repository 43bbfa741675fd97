"""Makes many lessons of each phrasing: with other values, joined to another, over another table, and mistyped."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from uniconv_hf.data.reading.lesson import Lesson, Part, intents, roles
from uniconv_hf.data.reading.phrasings import ANY_CONTEXT, CONTACT, NO_COLUMN, Field, Phrasing, Piece, Table
from uniconv_hf.data.renaming import invent_word
from uniconv_hf.data.typing_noise import typo
from uniconv_hf.language.text import NUMBERS
from uniconv_hf.reading import Context, Intent, Kind, Role

_ANY = (
    Context.START,
    Context.OFFER,
    Context.OFFER,
    Context.LIST,
    Context.INVITE,
    Context.INVITE,
    Context.BOOKED,
    Context.MORE,
)
_VALUES = roles("is also not min over max under old check")
_ODD_NAMES = {Kind.NAME: 0.3, Kind.CATEGORY: 0.1, Kind.PLACE: 0.1}
_DOUBTS = intents("hedge muse decline")
_NEUTRAL = intents("chat thanks help")
_WORDS = list(NUMBERS)
_NUMBER = re.compile(rf"(?i)(?<![\w:.,])(?:[2-9]|{'|'.join(_WORDS[2:10])})(?![\w:]|[.,]\d)")
_REPAIRS = (", sorry, ", ", I mean ", ", no, ", ", no wait, ", ", actually ", ", or rather ", " sorry ", ", make that ")
_DAYS = "monday tuesday wednesday thursday friday saturday sunday".split()


def as_written(phrasing: Phrasing) -> Lesson:
    context = Context.OFFER if phrasing.context == ANY_CONTEXT else Context(phrasing.context)
    parts = [Part(p.text, frozenset({p.intent}), frozenset({p.role}), p.column) for p in phrasing.pieces]
    return Lesson(
        phrasing.table, context, phrasing.asked, parts, consents(context, [p.intent for p in phrasing.pieces])
    )


def consents(context: Context, said: Sequence[Intent]) -> bool:
    agrees = (
        Intent.YES in said and context in (Context.PROPOSE, Context.INVITE, Context.CANCEL) and Intent.NO not in said
    )
    return (Intent.BOOK in said or agrees) and _DOUBTS.isdisjoint(said)


class Composer:
    def __init__(self, phrasings: Sequence[Phrasing], synonyms: dict[str, list[str]], rng: Random) -> None:
        self._phrasings, self._synonyms, self._rng = phrasings, synonyms, rng
        self._tables = list(dict.fromkeys(phrasing.table for phrasing in phrasings))
        self._by_table: dict[Table, list[Phrasing]] = defaultdict(list)
        self._spans: dict[tuple[Table, str | None, bool], list[str]] = defaultdict(list)
        clauses: dict[Intent, dict[str, None]] = defaultdict(dict)
        for phrasing in phrasings:
            self._by_table[phrasing.table].append(phrasing)
            for piece in phrasing.pieces:
                if piece.role in (Role.IS, Role.NOT, Role.ALSO):
                    self._spans[phrasing.table, piece.column, False].append(piece.text)
                elif piece.role == Role.ASK and piece.column == NO_COLUMN:
                    self._spans[phrasing.table, piece.column, True].append(piece.text)
            last = phrasing.pieces[-1]
            if len(phrasing.pieces) > 1 and phrasing.pieces[-2].intent != last.intent and last.role == Role.NONE:
                follows_request = any(piece.intent == Intent.BOOK for piece in phrasing.pieces)
                if follows_request or last.intent in _NEUTRAL:
                    clauses[last.intent][last.text] = None
        self._endings = {intent: list(texts) for intent, texts in clauses.items()}
        fields = [field for table in self._tables for field in table.fields.values()]
        self._names = [cell for field in fields if field.kind == Kind.NAME for cell in field.cells]
        self._people = [piece.text for p in phrasings for piece in p.pieces if piece.column == CONTACT]
        self._fillers = [p for p in phrasings if {piece.intent for piece in p.pieces} <= _NEUTRAL]

    def __call__(self, phrasing: Phrasing | None = None) -> Lesson:
        """A lesson from this phrasing, or from any."""
        rng = self._rng
        phrasing = phrasing or rng.choice(self._phrasings)
        table, asked = phrasing.table, phrasing.asked
        pieces = self._extended(phrasing)
        pieces = self._corrected(pieces, table) if rng.random() < 0.06 else pieces
        said = [piece.intent for piece in pieces]
        context = Context(rng.choice(_ANY) if phrasing.context == ANY_CONTEXT else phrasing.context)
        if phrasing.context == ANY_CONTEXT and {Intent.YES, Intent.NO} & set(said):
            context = Context.OFFER
        elif phrasing.context in (ANY_CONTEXT, Context.OFFER, Context.INVITE) and Intent.YES not in said:
            context, asked = self._interrupted(table, said) or (context, asked)
        is_bare = len(pieces) == 1 and not re.search(r"(?i)book|reserv|table|ticket|room|taxi|cancel", pieces[0].text)
        if context == Context.PROPOSE and is_bare and said[0] in intents("yes no hedge") and rng.random() < 0.15:
            context = Context.CANCEL
        parts = [self._part(piece, table) for piece in pieces]
        if not asked and not any(part.is_span for part in parts) and Intent.ASK not in said and rng.random() < 0.3:
            table = rng.choice(self._tables)
        return Lesson(table, context, asked, parts, consents(context, said))

    def _interrupted(self, table: Table, said: list[Intent]) -> tuple[Context, str | None] | None:
        """Users do not always answer the question. A bare detail after `need` would be an answer, so it stays out."""
        rng, draw = self._rng, self._rng.random()
        details = [name for name, field in table.fields.items() if field.is_detail]
        wishes = [name for name, field in table.fields.items() if field.kind != Kind.TEXT and not field.is_detail]
        times = [name for name in wishes if table.fields[name].kind == Kind.TIME]
        if times and draw > 0.65 and len(said) > 1:
            return Context.ASK, rng.choice(times)
        if draw < 0.1:
            return Context.PROPOSE, None
        if draw < 0.18 and details and Intent.FIND not in said:
            return Context.NEED, rng.choice(details)
        if draw > 0.82 and wishes and (len(said) > 1 or Intent.FIND not in said):
            return Context.ASK, rng.choice(wishes)
        return (rng.choice((Context.NOMATCH, Context.FAILED)), None) if 0.18 <= draw < 0.24 else None

    def _extended(self, phrasing: Phrasing) -> list[Piece]:
        rng, pieces, draw = self._rng, phrasing.pieces, self._rng.random()
        said = {piece.intent for piece in pieces}
        if Intent.BOOK in said and draw < 0.22:
            intent = rng.choice([Intent.HEDGE, Intent.DECLINE, Intent.CHAT])
            if endings := self._endings.get(intent):
                return self._joined(pieces, [Piece(rng.choice(endings), intent)])
        if said == {Intent.BOOK} and draw < 0.34:
            questions = [
                p for p in self._by_table[phrasing.table] if {piece.intent for piece in p.pieces} == {Intent.ASK}
            ]
            return self._joined(pieces, rng.choice(questions).pieces) if questions else pieces
        if draw > 0.94 and self._fillers:
            filler = rng.choice(self._fillers).pieces
            return self._joined(filler, pieces) if rng.random() < 0.6 else self._joined(pieces, filler)
        if 0.76 < draw <= 0.94:
            other = rng.choice(self._by_table[phrasing.table])
            more = {piece.intent for piece in other.pieces}
            clashes = (said | more) & intents("book yes") and (said | more) & intents(
                "muse decline hedge cancel change status no undo"
            )
            if other.context in (ANY_CONTEXT, Context.OFFER) and not clashes and more.isdisjoint(intents("yes no")):
                return self._joined(pieces, other.pieces)
        return pieces

    def _corrected(self, pieces: list[Piece], table: Table) -> list[Piece]:
        """With a slip of the tongue before one value: "for 4, sorry, 6"."""
        fields = [table.fields.get(piece.column or "") if piece.role == Role.IS else None for piece in pieces]
        places = [at for at, field in enumerate(fields) if field and field.kind not in (Kind.YESNO, Kind.TEXT)]
        if not places:
            return pieces
        at = self._rng.choice(places)
        slip = replace(pieces[at], text=self._rng.choice(table.fields[str(pieces[at].column)].cells), role=Role.OLD)
        return [*pieces[:at], slip, Piece(self._rng.choice(_REPAIRS), slip.intent), *pieces[at:]]

    def _joined(self, first: list[Piece], second: list[Piece]) -> list[Piece]:
        is_closed = first[-1].text.rstrip().endswith((".", "?", "!", ","))
        return [
            *first,
            Piece(" " if is_closed else self._rng.choice((". ", ", ", ", ", " ")), first[-1].intent),
            *second,
        ]

    def _part(self, piece: Piece, table: Table) -> Part:
        """A title may be any words at all, so that only the table tells it from the sentence around it."""
        rng, field = self._rng, table.fields.get(piece.column or "")
        part = Part(self._varied(piece, table), frozenset({piece.intent}), frozenset({piece.role}), piece.column)
        if piece.column == CONTACT and rng.random() < 0.7:
            words = [rng.choice(self._people).split()[at] if rng.random() < 0.7 else invent_word(rng) for at in (0, -1)]
            return replace(part, text=" ".join(words[: rng.choice((1, 2, 2))]))
        if (
            not field
            or piece.role not in _VALUES
            or piece.text not in field.cells
            or rng.random() > _ODD_NAMES.get(field.kind, 0)
        ):
            return part
        words = " ".join(other.text for other in rng.choice(self._phrasings).pieces).split()
        start, draw = rng.randrange(len(words)), rng.random()
        name = " ".join(words[start : start + rng.randint(2, 4)]).strip(".,?!")
        if draw < 0.6 or field.kind != Kind.NAME or len(name.split()) < 2:
            name = (
                rng.choice(self._names) if draw < 0.45 else " ".join(invent_word(rng) for _ in range(rng.randint(1, 2)))
            )
        return replace(part, text=name, is_cell=True)

    def _varied(self, piece: Piece, table: Table) -> str:
        rng, field = self._rng, table.fields.get(piece.column or "")
        if piece.column == NO_COLUMN and rng.random() < 0.15:
            return rng.choice(self._spans[table, NO_COLUMN, piece.role == Role.ASK] or [piece.text])
        if field is None or piece.role not in _VALUES or rng.random() < 0.3:
            return piece.text
        if field.kind == Kind.NUMBER:
            return _NUMBER.sub(lambda _: rng.choice((str(rng.randint(2, 12)), rng.choice(_WORDS[2:11]))), piece.text)
        if field.kind == Kind.TIME and piece.text[0].isdecimal():
            return _time(rng)
        if field.kind == Kind.DAY and piece.text.lower() in _DAYS:
            return rng.choice(_DAYS)[: rng.choice((9, 9, 9, 9, 3))]
        if field.kind in (Kind.NAME, Kind.PLACE, Kind.CATEGORY) and piece.text.lower() in map(str.lower, field.cells):
            return self._cell(field, self._spans[table, piece.column, False])
        return piece.text

    def _cell(self, field: Field, said: list[str]) -> str:
        rng, draw = self._rng, self._rng.random()
        cell = rng.choice(field.cells)
        if draw < 0.25:
            return rng.choice(self._synonyms.get(cell.lower(), [cell]))
        return rng.choice(said) if draw > 0.9 and said else cell


def _time(rng: Random) -> str:
    hour, minute = rng.randint(1, 12), rng.choice(("00", "15", "30", "45", "20"))
    half = rng.choice(("am", "pm", "pm", " pm", " a.m.", "PM"))
    forms = (f"{hour}{half}", f"{hour}:{minute}{half}", f"{rng.randint(5, 23):02d}:{minute}", f"{hour}.{minute}")
    return rng.choice((*forms, *forms[:3], f"{hour} o'clock", f"half past {_WORDS[hour]}", "noon"))


def mistyped(lesson: Lesson, rng: Random) -> Lesson:
    """As people type: without stops or apostrophes, or with slips of the finger."""
    parts = lesson.parts
    if rng.random() < 0.25:
        parts = [p if p.is_span else replace(p, text=re.sub(r"[?!,;.]", " ", p.text)) for p in parts]
    elif rng.random() < 0.3 and lesson.text[-1].isalnum():
        parts = [*parts, Part(rng.choice("..!"), parts[-1].intents)]
    if rng.random() < 0.15:
        parts = [replace(part, text=part.text.replace("'", "")) for part in parts]
    if rng.random() < 0.15:

        def slip(found: re.Match[str]) -> str:
            return typo(found[0], rng) if rng.random() < 0.2 else found[0]

        parts = [replace(part, text=re.sub(r"[a-z]{4,}", slip, part.text)) for part in parts]
    return replace(lesson, parts=parts) if any(part.text.strip() for part in parts) else lesson
