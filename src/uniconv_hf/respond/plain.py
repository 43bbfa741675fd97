"""Plain sentences for every act, built from the schema."""

import re
from collections.abc import Sequence

from uniconv_hf.agent import acts as a
from uniconv_hf.decide.situation import Situation
from uniconv_hf.dialogue import Row
from uniconv_hf.language.amounts import cell_amount, is_money, with_amount
from uniconv_hf.language.dates import in_words
from uniconv_hf.language.text import split_template
from uniconv_hf.query.english import listed
from uniconv_hf.query.tree import Query
from uniconv_hf.respond.bookings import BookingWords
from uniconv_hf.respond.describing import Writer
from uniconv_hf.respond.openings import openings, unavailable
from uniconv_hf.respond.phrasebook import standard, with_parts
from uniconv_hf.respond.results import ResultWords
from uniconv_hf.respond.sentence import Sentence
from uniconv_hf.schema import COUNT, REFERENCE, Schema
from uniconv_hf.tables import Database

_MOST_CHOICES = 12
_CLOSED = ("choice", "category", "list")
_LISTED = ("place", "category", "list")
_MAX_QUOTED = 60


def capabilities(domains: list[str], schema: Schema, name: str = "capabilities") -> Sentence:
    parts = {
        "things": listed([f"a {schema.noun(domain)}" for domain in domains], "or").replace("[", "(").replace("]", ")")
    }
    template = " ".join(split_template(with_parts(standard()[name], parts.__getitem__)))
    return Sentence(template, is_generated=False, name=name, parts=parts)


class Plain:
    def __init__(self, situation: Situation, database: Database) -> None:
        self._situation, self._write = situation, Writer(situation.domain, database)
        self._database, self._noun = database, self._write.noun
        self._bookings = BookingWords(situation, database)

    def words(self, act: a.Act, is_named: bool = False) -> list[Sentence]:
        """`is_named` says that the reply has already named the row."""
        match act:
            case a.Offer():
                return self._offer(act)
            case a.Listing():
                return [self._listing(act)]
            case a.Comparison():
                return self._comparison(act)
            case a.Result():
                matches = self._situation.matches
                return ResultWords(act, matches.count if matches else 0, self._write).sentences()
            case a.Summary():
                return []
            case a.Gloss():
                meaning = self._write.conditions(act.conditions).removeprefix("with ")
                return [self._write.say("meaning", words=self._quoted(act.text), meaning=meaning)]
            case a.Inform():
                return self._inform(act, is_named)
            case a.Differs():
                return self._differences(act)
            case a.Request():
                return self._request(act)
            case a.Choose():
                return [self._choose(act)]
            case a.Invite():
                return [self._invite(is_named)]
            case a.Propose():
                return self._bookings.proposal(act)
            case a.Confirm():
                return self._confirmation(act)
            case a.AskContact() | a.Which() | a.ProposeCancel() | a.Standing() | a.Handed():
                return self._bookings.words(act)
            case a.Unavailable():
                return unavailable(act, self._write)
            case a.Openings():
                return openings(act, self._write)
            case a.Failure():
                return self._failure(act)
            case a.NoMatch():
                return self._no_match(act)
            case a.NotKnown():
                return [self._not_known(act)]
            case a.NotUnderstood():
                return [*([] if act.fault else [self._not_understood(act)]), *self._bookings.fault(act)]
            case a.Notice():
                return self._notice(act)
            case a.Prompt():
                return [self._write.say(act.how)]

    def loosen(self, act: a.NoMatch) -> Sentence:
        article = "" if act.loosen and self._is_plural(act.loosen[0]) else "a"
        labels = self._write.labels(act.loosen[:2], "or")
        return self._write.say("try_other" if act.loosen else "try_else", a=article, labels=labels)

    def subject(self) -> Sentence:
        return self._write.say("looked_for", noun=self._noun)

    def try_again(self) -> Sentence:
        return self._write.say("try_again")

    def choices(self, act: a.NoMatch) -> list[Sentence]:
        """Where the user names a place or a kind that the table lacks, and it has only a few."""
        domain, schema = act.domain, self._database.schema
        for condition in (
            c for c in act.conditions if c.operator == "in" and schema.slot(domain, c.column).kind in _LISTED
        ):
            known = self._database.values(domain, condition.column)
            if any(schema.spelling(value) not in known for value in condition.values):
                return self._choices(condition.column)
        return []

    def facts(self, slots: Sequence[str], is_named: bool, lead: str = "") -> list[Sentence]:
        """Each slot's value, or that it is not known."""
        write, facts, key = self._write, self._situation.facts, self._situation.spec.key
        name = None if is_named or key in slots or not self._situation.row else self._name(self._situation.row)
        parts: list[tuple[str, list[str]]] = []
        for answer, verb, conjunction in (("yes", "has", "and"), ("no", "does not have", "or")):
            if own := [s for s in slots if write.slots[s].kind == "boolean" and facts.get(s) == answer]:
                parts.append((f"{name if name and not parts else 'it'} {verb} {write.labels(own, conjunction)}", own))
        if known := [slot for slot in slots if slot in facts and write.slots[slot].kind != "boolean"]:
            owners = [f" for {name}" if name and not parts else "", *[""] * len(known)]
            told = [
                f"the {write.label(slot)}{owner} {self._verb(slot)} {write.value(slot, facts[slot])}"
                for slot, owner in zip(known, owners, strict=False)
            ]
            parts.append((listed(told), known))
        if unknown := [slot for slot in slots if slot not in facts]:
            owner = f" for {name}" if name and not parts else ""
            parts.append((f"i don't know the {write.labels(unknown, 'or')}{owner}", unknown))
        named = [str(key)] if name else []
        return [
            write.say("facts", own + named, facts=text if at else lead + text) for at, (text, own) in enumerate(parts)
        ]

    def booked(self, act: a.Confirm) -> Sentence:
        return self._bookings.booked(act)

    def reference(self, value: str) -> Sentence:
        sentence = self._write.say("reference", [REFERENCE], reference=self._write.value(REFERENCE, value))
        sentence.confirms = True
        return sentence

    def earlier_stands(self) -> Sentence:
        return self._write.say("earlier_stands")

    def _offer(self, act: a.Offer) -> list[Sentence]:
        """The row, with its times, whatever the user left open that they must know, and how it meets a range."""
        situation, write, row = self._situation, self._write, act.row
        slots = [name for name, slot in write.slots.items() if slot.kind == "time" and name in row and slot.tracked]
        slots.sort(key=lambda slot: write.slots[slot].filter)
        slots += [slot for slot in situation.spec.needs if slot in row and slot not in situation.wishes]
        slots += [
            c.column
            for c in situation.conditions
            if c.column in row and (c.operator != "in" or c.values[1:] or c.column not in situation.wishes)
        ]
        key, order = str(situation.spec.key), act.order if act.order and act.order.column in row else None
        slots = [slot for slot in dict.fromkeys(slots) if slot != key and not (order and slot == order.column)]
        details = f" , with {listed([write.cell(slot, row) for slot in slots])}" if slots else ""
        if order:
            value = write.value(order.column, row[order.column])
            parts = {"row": self._name(row), "extreme": write.extreme(order), "value": value, "details": details}
            return [write.say("best", [key, order.column, *slots], **parts)]
        name = "found" if key in situation.constraints else "picked" if situation.is_picked else "suggest"
        return [write.say(name, [key, *slots], row=self._name(row) + details)]

    def _invite(self, is_named: bool) -> Sentence:
        """After "I found no cheaper one", "book it" would point at nothing."""
        situation = self._situation
        if situation.row and a.has_notice(situation.acts, "no_further") and not is_named:
            return self._write.say("invite_named", row=self._name(situation.row))
        return self._write.say("invite")

    def _listing(self, act: a.Listing) -> Sentence:
        write, situation = self._write, self._situation
        matches = f"{write.value(COUNT, str(act.count))} {'match' if act.count == 1 else 'matches'}"
        wishes = "" if situation.is_in_state or act.rows else f"for a {self._noun} {write.wishes(situation.query)}"
        items = [self._with_cells(row, act.columns) for row in act.rows]
        rest = act.count - act.first - len(act.rows)
        items += [f"{write.verbatim(str(rest))} more"] if rest else []
        return self._list(act, matches=matches, wishes=wishes, rows=listed(items))

    def _list(self, act: a.Listing, **parts: str) -> Sentence:
        name = ("list" if act.rows else "count") + "_one" * (act.count == 1)
        return self._write.say("list_next" if act.rows and act.first else name, **parts)

    def _comparison(self, act: a.Comparison) -> list[Sentence]:
        write = self._write
        if act.order is None:
            return [
                write.say("compare", name=self._name(row), cells=" , ".join(write.cell(c, row) for c in act.columns))
                for row in act.rows
            ]
        column = act.order.column
        cell = act.rows[0][column]
        tied = [row for row in act.rows if row[column] == cell] if act.is_tie else act.rows[:1]
        rest = listed([f"{write.value(column, row[column])} for {self._name(row)}" for row in act.rows[len(tied) :]])
        what = f"same {write.label(column)}" if not rest else write.extreme(act.order, len(act.rows) == 2)
        parts = {"names": listed([self._name(row) for row in tied]), "has": "have" if tied[1:] else "has"}
        others = f" , against {rest}" if rest else ""
        return [write.say("compare_order", extreme=what, value=write.value(column, cell), others=others, **parts)]

    def _inform(self, act: a.Inform, is_named: bool) -> list[Sentence]:
        lead = "" if act.holds is None else "yes , " if act.holds else "no , "
        sentences, row = self.facts(act.columns, is_named, lead), self._situation.row or {}
        for cell in (row[column] for column in act.columns if act.quantity and is_money(row.get(column, ""))):
            total = self._write.verbatim(with_amount(cell, (cell_amount(cell) or 0) * (act.quantity or 1)))
            sentences.append(
                self._write.say("price_for", quantity=self._write.verbatim(str(act.quantity)), total=total)
            )
        return sentences

    def _differences(self, act: a.Differs) -> list[Sentence]:
        situation, write = self._situation, self._write
        plainly = [slot for slot in act.columns if slot not in situation.facts or write.slots[slot].kind == "boolean"]
        labels = write.labels(slot for slot in act.columns if slot not in plainly)
        known = (
            [write.say("differs", [str(situation.spec.key)], name=self._name(act.row), labels=labels)] if labels else []
        )
        return known + self.facts(plainly, is_named=bool(known))

    def _request(self, act: a.Request) -> list[Sentence]:
        write = self._write
        if act.dates:
            return [write.say("which_date", dates=listed([write.verbatim(in_words(day)) for day in act.dates], "or"))]
        if act.guess:
            return [write.say("did_you_mean", value=write.value(act.column, act.guess.values[0]))]
        questions = write.slots[act.column].questions
        question = (
            write.say("ask_own", question=questions[0])
            if questions
            else write.say("ask", label=write.label(act.column))
        )
        question.asks = {act.column}
        if self._situation.values.get(act.column) and act.column not in self._situation.wishes:
            return [write.say("need_exact", label=write.label(act.column)), question]
        is_unread = any(other.kind == "NotUnderstood" and other.column == act.column for other in self._situation.acts)
        return [
            *(self._choices(act.column) if is_unread and write.slots[act.column].kind in _CLOSED else ()),
            question,
        ]

    def _choose(self, act: a.Choose) -> Sentence:
        if len(act.choices) == 1:
            return self._write.say("did_you_mean", value=self._write.verbatim(act.choices[0]))
        readings = [self._write.verbatim(f"({at}) {choice}") for at, choice in enumerate(act.choices, 1)]
        return self._write.say("which_reading", readings=" ; ".join(readings))

    def _choices(self, column: str) -> list[Sentence]:
        write = self._write
        order = write.slots[column].values
        if len(self._database.values(write.domain, column)) > _MOST_CHOICES:
            return []
        known = sorted(
            self._database.values(write.domain, column).values(),
            key=lambda v: (order.index(v.lower()) if v.lower() in order else len(order), v),
        )
        values = listed([write.verbatim(value) for value in known], "or")
        return [write.say("choices", label=write.label(column), values=values)] if values else []

    def _confirmation(self, act: a.Confirm) -> list[Sentence]:
        own = self._situation.booking
        fields = [slot for slot in act.values if slot != REFERENCE and own and own.values == act.values]
        reference = [self.reference(act.values[REFERENCE])] if REFERENCE in act.values else []
        if not act.values:
            return [self._write.say("no_reference")]
        booked = [self.booked(act)] if act.row or act.details else []
        return [*booked, *self.facts(fields, is_named=True), *reference, *[self.earlier_stands()] * act.has_earlier]

    def _failure(self, act: a.Failure) -> list[Sentence]:
        write, row, reason = self._write, self._situation.row, act.reason.strip()
        sentences = [write.say("failed", name=self._name(row) if row else f"your {self._noun}")]
        stop = reason[-1] if reason.endswith((".", "?", "!")) else "."
        return sentences + [write.sentence(f"{write.verbatim(reason.removesuffix(stop))} {stop}")] * bool(reason)

    def _no_match(self, act: a.NoMatch) -> list[Sentence]:
        wishes = self._write.wishes(Query(act.domain, tuple(act.conditions), filters=tuple(act.filters)))
        sentence = self._write.say("no_match", noun=self._noun, wishes=wishes)
        sentence.denies_match = True
        return [sentence, *self.choices(act)]

    def _not_known(self, act: a.NotKnown) -> Sentence:
        if act.columns:
            return self._write.say("no_column", labels=self._write.labels(act.columns, "or"))
        return self._write.say("no_topic", words=self._quoted(act.topic))

    def _not_understood(self, act: a.NotUnderstood) -> Sentence:
        if act.column:
            return self._write.say("not_understood", words=self._quoted(act.text), label=self._write.label(act.column))
        return self._write.say("left_out", words=self._quoted(act.text))

    def _notice(self, act: a.Notice) -> list[Sentence]:
        situation = self._situation
        name = self._name(situation.row) if situation.row else "that"
        told = [str(situation.spec.key)] * (act.reason == "no_other")
        sentences = (
            [] if act.reason == "capabilities" else [self._write.say(act.reason, told, noun=self._noun, name=name)]
        )
        is_alone = all(other.kind in ("Notice", "Prompt") for other in situation.acts) and not situation.changed
        sentences += [self._write.say("can_work_out")] * (act.reason == "beyond")
        if act.reason in ("no_table", "capabilities") or (act.reason == "off_topic" and is_alone):
            sentences.append(capabilities(situation.offered_domains, self._database.schema))
        return sentences

    def _quoted(self, text: str) -> str:
        words = " ".join(re.sub(r"[^\w£$€%&'’:/+-]|_", " ", text).split())
        return self._write.verbatim(f'"{words[:_MAX_QUOTED].strip()}"')

    def _name(self, row: Row) -> str:
        return self._write.name(row)

    def _with_cells(self, row: Row, columns: Sequence[str]) -> str:
        cells = " , ".join(self._write.cell(column, row) for column in columns)
        return f"{self._name(row)} ( {cells} )" if cells else self._name(row)

    def _verb(self, slot: str) -> str:
        return "are" if self._is_plural(slot) else "is"

    def _is_plural(self, slot: str) -> bool:
        return bool(re.search(r"[^sui]s$", self._write.label(slot)))
