"""Reads the words that a program points at as values of their columns, each by its column's kind."""

import re
from dataclasses import replace
from datetime import date
from functools import cache

from uniconv_hf.language import grammar
from uniconv_hf.language.allergens import may_hold
from uniconv_hf.language.amounts import SCALES
from uniconv_hf.language.dates import said_period
from uniconv_hf.language.text import identifier, value_keys
from uniconv_hf.query import tree
from uniconv_hf.query.program import COMPARISONS, OF_LETTERS, Invalid, Table, Value, Wish
from uniconv_hf.query.tree import Condition, Field, Operator, Term
from uniconv_hf.reading import Kind
from uniconv_hf.schema import BOOLEANS
from uniconv_hf.understand import quantities
from uniconv_hf.understand.catalogue import Catalogue, Node
from uniconv_hf.understand.cell_matching import match
from uniconv_hf.understand.quantities import Conditions, Said
from uniconv_hf.understand.reader import Reader
from uniconv_hf.understand.values import Fit

_USUAL_PARTY = 30
_OF_TIME = re.compile(r"(?i)hour|hr|min")
_SETS: tuple[Operator, ...] = ("in", "not_in", "has_words", "lacks_words")


class Literals:
    """The `Values` of one message. A wish whose words are no value of its column's kind has no conditions."""

    def __init__(self, message: str, catalogue: Catalogue, reader: Reader, today: date | None) -> None:
        self._message, self._catalogue, self._reader, self._today = message, catalogue, reader, today
        self._stated = cache(self._read)  # The search reads each of its beams again at every step.

    def wish(self, field: Field, relation: str, values: tuple[Value, ...]) -> Wish:
        parts = [self._stated(field, relation, value) for value in values or (None,)]
        if len(parts) == 1:
            return parts[0]
        conditions = [condition for part in parts for condition in part.conditions]
        if len(conditions) != len(parts) or self._catalogue[field].cells is None:
            raise Invalid("these values are no alternatives")
        operator = next((c.operator for c in conditions if c.operator.endswith("words")), conditions[0].operator)
        either = Condition(field.column, operator, tuple(dict.fromkeys(v for c in conditions for v in c.values)))
        is_sure, is_absent = all(part.is_sure for part in parts), all(part.is_absent for part in parts)
        return Wish(field, relation, values, (either,), is_sure, any(part.is_vague for part in parts), is_absent)

    def number(self, value: Value, of: Term) -> float:
        while isinstance(of, tree.Aggregate | tree.Arithmetic):
            of = of.of if isinstance(of, tree.Aggregate) else of.left
        slot = self._catalogue[of].slot if isinstance(of, Field) else None
        if (number := Said.of(value, self._message, self._today).amount(slot.unit if slot else "")) is None:
            raise Invalid(f"{value.text!r} is no number")
        return number

    def place(self, value: Value) -> int:
        if len(places := grammar.parse_positions(value.text, 0)) != 1 or places[0] < 0:
            raise Invalid(f"{value.text!r} is no place")
        return places[0]

    def check(self, term: Term) -> None:
        match term:
            case tree.DatePart(of=field) if not ((slot := self._catalogue[field].slot) and slot.kind == "date"):
                raise Invalid("only a date has parts")
            case tree.Aggregate("sum" | "mean" | "median", Field() as field) if not _is_ordered(self._catalogue[field]):
                raise Invalid("only numbers add up")
            case tree.Aggregate(of=tree.Aggregate() | tree.Count() | tree.Share()):
                raise Invalid("an aggregate is of rows")

    def _read(self, field: Field, relation: str, value: Value | None) -> Wish:
        node, wish = self._catalogue[field], Wish(field, relation, (value,) if value else (), ())
        if value is None:
            return replace(
                wish, conditions=_unspoken(node, field.column, relation), is_vague=relation in ("little", "much")
            )
        said, operator = Said.of(value, self._message, self._today), COMPARISONS.get(relation, "in")
        if node.cells is None:
            return self._detail(wish, node, said, operator)
        if relation in OF_LETTERS:
            return replace(wish, conditions=(Condition(field.column, OF_LETTERS[relation], (value.text.lower(),)),))
        if conditions := _measured(node, said, operator):
            return replace(wish, conditions=conditions)
        if node.kind == Kind.NUMBER and (cheap := _priced(node, said, operator)):
            return replace(wish, conditions=cheap, is_vague=True)
        return self._worded(wish, node, said, operator) if node.is_worded else wish

    def _worded(self, wish: Wish, node: Node, said: Said, operator: Operator) -> Wish:
        assert node.cells is not None
        found, name = match(said.text, node, self._catalogue[Table(node.table)], self._reader), wish.field.column
        if operator not in _SETS:
            is_step = node.cells.has_scale and found and found.fit > Fit.GUESS
            step = (Condition(name, operator, (found.values[0].lower(),)),) if found and is_step else ()
            return replace(wish, conditions=step)
        if node.cells.slot.kind == "list" and (kin := [cell for cell in node.cells.items if may_hold(cell, said.text)]):
            spelt = found.values if found and found.fit > Fit.MEANING and not found.by_words else ()
            values = tuple(dict.fromkeys(cell.lower() for cell in (*spelt, *kin)))
            return replace(wish, conditions=(Condition(name, operator, values),))
        is_absent = found is None or found.fit == Fit.GUESS
        if (found and found.by_words) or node.cells.slot.kind == "prose":
            operator = "has_words" if operator == "in" else "lacks_words"
        values = tuple(value.lower() for value in ((said.text,) if is_absent or not found else found.values))
        return replace(
            wish,
            conditions=(Condition(name, operator, values),),
            is_sure=found is not None and found.fit == Fit.EXACT,
            is_vague=found is not None and found.fit == Fit.MEANING,
            is_absent=is_absent,
            guess=found.values[0].lower() if found and is_absent else "",
        )

    def _detail(self, wish: Wish, node: Node, said: Said, operator: Operator) -> Wish:
        """A booking takes one exact value."""
        assert node.slot is not None
        slot, is_sure, start = node.slot, wish.relation == "is", len(said.before)
        value: object = None
        if operator == "not_in" or (node.kind == Kind.NUMBER and operator != "in"):
            return wish
        if node.kind == Kind.NUMBER and not grammar.is_signed(self._message, start) and ":" not in said.text:
            end = start + len(said.text)
            count = (
                grammar.parse_party(self._message, start, end)
                if wish.values[0].span
                else grammar.parse_count(said.text)
            )
            if count and "hour" in wish.field.column and _OF_TIME.search(self._message, start, end + len(" minutes")):
                count = None if count % 60 else count // 60  # An amount of time is read in minutes.
            value, is_sure = count, is_sure and (count or 0) <= _USUAL_PARTY
        elif node.kind == Kind.TIME:
            value = grammar.parse_clock(said.text, self._message, slot.earliest or "05:00")
            value = value if str(value) <= "24:59" else None
        elif slot.kind == "date":
            period = said_period(said.text, self._today)
            value = period.first if period and period.first == period.last else None
        elif node.kind == Kind.DAY:
            value, is_sure = grammar.parse_day(said.text, self._today) or (None, False)
        elif node.kind != Kind.NUMBER:
            spellings = {self._catalogue.variant("".join(value_keys(listed))): listed for listed in slot.values}
            own = self._catalogue.variant("".join(value_keys(said.text)))
            value = spellings.get(own) if spellings else said.text.lower()
        conditions = (Condition(wish.field.column, "in", (str(value),)),) if value else ()
        return replace(wish, conditions=conditions, is_sure=is_sure)


def _is_ordered(node: Node) -> bool:
    return node.cells is not None and len(node.cells.sorted_ranks) > 0


def _unspoken(node: Node, name: str, relation: str) -> tuple[Condition, ...]:
    cells = node.cells
    if relation in ("yes", "no"):
        if node.kind == Kind.YESNO:
            return (Condition(name, "in", (relation,)),)
        if node.kind == Kind.NUMBER and cells:
            return (Condition(name, "more_than" if relation == "yes" else "in", ("0",)),)
        spelt = [cell for cell in cells.items[:20] if BOOLEANS.get(cell.lower()) == relation] if cells else []
        if spelt:
            return (Condition(name, "in", tuple(cell.lower() for cell in spelt)),)
    elif cells and relation in ("empty", "filled"):
        return (Condition(name, "is_empty" if relation == "empty" else "is_filled", ()),)
    elif cells and cells.is_ordered and relation in ("lower", "higher"):
        return (Condition(name, "less_than" if relation == "lower" else "more_than", ()),)
    elif cells and cells.is_ordered and (conditions := quantities.third(cells, relation == "little")):
        return conditions
    raise Invalid(f"{name} cannot be {relation}")


def _measured(node: Node, said: Said, operator: Operator) -> Conditions:
    """By the grammar of the column's kind."""
    assert node.cells is not None
    cells, slot, name = node.cells, node.cells.slot, node.cells.pair[1]
    if operator == "in" and slot.filter in ("at_least", "at_most"):
        operator = "at_least" if slot.filter == "at_least" else "at_most"
    if slot.kind == "date":
        return quantities.calendar_day(said, operator, cells)
    if node.kind == Kind.DAY:
        return quantities.weekdays(said, operator, name)
    if node.kind == Kind.TIME:
        opening = int(cells.sorted_ranks[0]) // 60 if len(cells.sorted_ranks) else 0
        return quantities.clock(said, operator, name, slot.earliest or f"{min(max(opening - 1, 5), 10):02d}:00")
    if node.kind == Kind.YESNO:
        answer = BOOLEANS.get(said.text.lower())
        return (Condition(name, operator, (answer,)),) if answer and operator in _SETS else None
    is_serial = operator not in _SETS and _is_ordered(node) and not cells.has_scale
    return quantities.number(said, operator, node, cells) if node.kind == Kind.NUMBER or is_serial else None


def _priced(node: Node, said: Said, operator: Operator) -> Conditions:
    """A step of the price scale, put to a column of amounts."""
    steps, word = SCALES[0], identifier(said.text)
    if (
        node.cells is None
        or word not in steps[1:]
        or steps.index("moderate") <= steps.index(word) < steps.index("pricey")
    ):
        return None
    return quantities.third(node.cells, (steps.index(word) < steps.index("moderate")) == (operator != "not_in"))
