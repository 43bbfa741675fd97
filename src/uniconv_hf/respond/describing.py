"""Phrases for values and conditions, built from the schema."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from itertools import pairwise

from uniconv_hf.language.amounts import with_amount
from uniconv_hf.language.dates import in_words
from uniconv_hf.language.measures import with_unit, written
from uniconv_hf.language.nouns import plural
from uniconv_hf.language.text import PLACEHOLDER, split_template
from uniconv_hf.query.english import English, listed, related
from uniconv_hf.query.tree import BOUNDS, Condition, Order, Query, Where
from uniconv_hf.respond.phrasebook import standard, with_parts
from uniconv_hf.respond.sentence import VERBATIM, Sentence
from uniconv_hf.tables import Database

_ORDER = "name code text category list place count time date choice number boolean prose".split()
"""The order in which values follow a noun: "for 2 people at 19:00 on Friday"."""
_COUNTED_UNITS = ("years", "months", "weeks", "days", "hours", "miles")


class Writer:
    """Gives each value a placeholder of its own, so that no cell and no user's word becomes part of a template."""

    def __init__(self, domain: str, database: Database) -> None:
        self.domain, self.database, self.schema = domain, database, database.schema
        self.slots = self.schema.domains[domain].slots
        self.english = English(self.schema, domain, database.values)
        self.noun = self.schema.noun(domain).replace("[", "(").replace("]", ")")
        self._values: dict[str, str] = {}

    def value(self, slot: str, text: str) -> str:
        name = f"{slot.removesuffix(VERBATIM)}__{len(self._values)}"
        self._values[name] = self.shown(slot, text) if slot in self.slots else text
        return f"[{name}]"

    def name(self, row: Mapping[str, str]) -> str:
        spec = self.schema.domains[self.domain]
        return self.verbatim(spec.name_of(row)) if spec.title else self.value(str(spec.key), row[str(spec.key)])

    def amount(self, slot: str, number: float) -> str:
        """As text, with the unit of its column or of that column's cells."""
        if self.slots[slot].kind == "number":
            return written(number, self.slots[slot].unit)
        return self._with_unit(slot, written(number).replace(",", ""))

    def counted(self, count: int) -> str:
        return f"{self.verbatim(f'{count:,}')} {self.noun if count == 1 else plural(self.noun)}"

    def verbatim(self, text: str) -> str:
        return self.value(VERBATIM, text)

    def sentence(self, text: str, tells: Iterable[str] = ()) -> Sentence:
        values = {name: self._values[name] for name in PLACEHOLDER.findall(text) if name in self._values}
        return Sentence(" ".join(split_template(text)), values, set(tells), is_generated=False)

    def say(self, name: str, tells: Iterable[str] = (), /, **parts: str) -> Sentence:
        """A sentence of the phrasebook, with these templates in its places."""
        sentence = self.sentence(with_parts(standard()[name], parts.__getitem__), tells)
        sentence.name, sentence.parts = name, parts
        return sentence

    def label(self, slot: str) -> str:
        return self.schema.label(self.domain, slot).replace("[", "(").replace("]", ")")

    def labels(self, slots: Iterable[str], conjunction: str = "and") -> str:
        return listed([self.label(slot) for slot in slots], conjunction)

    def cell(self, slot: str, row: Mapping[str, str]) -> str:
        """As an item of a list: "price range cheap", "no parking"."""
        if slot not in row:
            return f"{self.label(slot)} unknown"
        if self.slots[slot].kind == "boolean" and not self.slots[slot].phrases:
            return f"{self.label(slot)} : {row[slot]}"
        if self.slots[slot].kind == "boolean":
            return self.label(slot) if row[slot] == "yes" else f"no {self.label(slot)}"
        return f"{self.label(slot)} {self.value(slot, row[slot])}"

    def phrases(self, values: Mapping[str, str]) -> str:
        """After a noun: "for 2 people at 19:00"."""
        return self.conditions([Condition(slot, "in", (value,)) for slot, value in values.items()])

    def wishes(self, query: Query | None, of_several: bool = False) -> str:
        """A whole search, after its noun."""
        own = self.conditions(query.conditions, of_several) if query else ""
        if not (query and query.filters):
            return own
        words = ", ".join(filter(None, [self.english.filters(query.filters, not own), self.english.paths(query.via)]))
        return f"{own} and with {self.verbatim(words)}" if own else f"with {self.verbatim(words)}"

    def conditions(self, conditions: Sequence[Condition], of_several: bool = False) -> str:
        parts: list[str] = []
        for condition in sorted(
            conditions,
            key=lambda c: (
                c.operator not in ("in", self.slots[c.column].filter),
                _ORDER.index(self.slots[c.column].kind),
                list(self.slots).index(c.column),
            ),
        ):
            own = {other.operator: other for other in conditions if other.column == condition.column}
            if own.keys() == {"at_least", "at_most"}:
                if condition.operator == "at_most":
                    continue
                name = condition.column
                ends = (self.value(name, self._with_unit(name, own[end].values[0])) for end in ("at_least", "at_most"))
                part = f"with {self.label(name)} from {' to '.join(ends)}"
            else:
                part = self._condition(condition, of_several)
            if part.startswith("without ") and parts and self.slots[condition.column].kind != "boolean":
                part = f"but {part}"
            parts.append(
                f"and {part.removeprefix('with ')}"
                if parts and part.startswith("with ") and parts[-1].startswith(("with ", "and "))
                else part
            )
        return " ".join(
            f", {part.removeprefix('and ')}" if part.startswith("and ") and later.startswith("and ") else part
            for part, later in pairwise([*parts, ""])
        )

    def extreme(self, order: Order, of_two: bool = False) -> str:
        """Such as "lowest price"."""
        if self.is_alphabetical(order.column):
            return f"alphabetically {'last' if order.descending else 'first'} {self.label(order.column)}"
        words = ("earli", "lat") if self.slots[order.column].kind in ("time", "date") else ("low", "high")
        return f"{words[order.descending]}{'er' if of_two else 'est'} {self.label(order.column)}"

    def is_alphabetical(self, slot: str) -> bool:
        return self.slots[slot].kind not in ("time", "date", "boolean") and not self.database.is_ordered(
            self.domain, slot
        )

    def _condition(self, condition: Condition, of_several: bool) -> str:
        name, slot, label = condition.column, self.slots[condition.column], self.label(condition.column)
        if condition.operator not in ("in", "not_in", *BOUNDS, "has_words", "lacks_words"):
            return f"with {self.verbatim(self.english.filters([Where(self.domain, condition)]))}"
        if slot.kind == "boolean":
            is_wanted = (condition.values == ("yes",)) == (condition.operator == "in")
            if not slot.phrases:  # Its label may be any words: "vegan", "pets allowed", "takes cards".
                return f"with {label} : {'yes' if is_wanted else 'no'}"
            return f"{'with' if is_wanted else 'without'} {label}"
        values = listed([self.value(name, self._with_unit(name, value)) for value in condition.values], "or")
        if condition.operator == "in" and slot.kind == "list" and label.endswith("s"):
            return f"with {values} among the {label}"
        if condition.operator == "in" or (condition.operator == slot.filter and slot.phrases):
            fitting = (phrase for phrase in slot.phrases if not (of_several and "is" in phrase.split()))
            return next(fitting, f"with {label} {{}}").replace("{}", values)
        if condition.operator in ("has_words", "lacks_words"):
            words = listed([self.verbatim(f'"{value}"') for value in condition.values], "or")
            return f"{'with' if condition.operator == 'has_words' else 'without'} {words} in the {label}"
        if condition.operator == "not_in" and slot.kind == "list" and label.endswith("s"):
            return f"without {values} among the {label}"
        return f"with {label} {related(condition.operator, values, slot.kind)}"

    def shown(self, name: str, value: str) -> str:
        """A cell with the unit that its header gives, a wish as its column spells it, and a booking's date in words."""
        slot = self.slots[name]
        if slot.kind == "number" and slot.unit and not value.strip("-.,0123456789"):
            unit = slot.unit[:-1] if value == "1" and slot.unit in _COUNTED_UNITS else slot.unit
            return with_unit(value, unit)
        if slot.kind == "date" and slot.filter == "none":
            return in_words(date.fromisoformat(value))
        if slot.kind in ("category", "list"):
            cell = self.database.values(self.domain, name).get(self.schema.spelling(value), value)
            return cell if cell.lower() == value else value
        return value

    def _with_unit(self, slot: str, value: str) -> str:
        if self.slots[slot].kind == "number" and not value.strip("-.0123456789"):
            return written(float(value), self.slots[slot].unit)
        if self.slots[slot].kind != "text" or not value.replace(".", "", 1).isdecimal():
            return value
        cells = self.database.values(self.domain, slot).values() if self.database.is_ordered(self.domain, slot) else ()
        cell = next((cell for cell in cells if sum(map(str.isdigit, cell)) and "h" not in cell.lower()), None)
        return with_amount(cell, float(value)) if cell else value
