"""One domain's wishes: how a move changes them, and how they divide into the state and the rest of the query."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from operator import ge, gt, le, lt
from typing import Self

from uniconv_hf.agent.moves import Constrain
from uniconv_hf.agent.record import ConversationRecord, Earlier
from uniconv_hf.decide import matching
from uniconv_hf.dialogue import DONTCARE, Row
from uniconv_hf.language.amounts import scale_of
from uniconv_hf.query.parts import columns_in, subject
from uniconv_hf.query.tree import (
    BOUNDS,
    LOWER_BOUNDS,
    UPPER_BOUNDS,
    Condition,
    Field,
    Filter,
    Order,
    Query,
    Where,
    state_operator,
)
from uniconv_hf.schema import Slot
from uniconv_hf.tables import Database

_TESTS = {"at_least": ge, "more_than": gt, "at_most": le, "less_than": lt}
_PATTERNS = ("contains", "starts_with", "ends_with")
_SEVERAL_ITEMS = 2.5
MAX_VALUES = 50
"""How many alternatives, or rejected values, a column keeps."""
MAX_FILTERS = 20


@dataclass
class Wishes:
    domain: str
    database: Database
    values: dict[str, str] = field(default_factory=dict)
    """What a state can hold. Alternatives are written `a|b`."""
    others: list[Condition] = field(default_factory=list)
    sort: Order | None = None
    is_chosen: bool = False
    """Whether the name in `values` is only a choice among the matches."""
    filters: list[Filter] = field(default_factory=list)
    via: list[Field] = field(default_factory=list)

    @classmethod
    def of(cls, record: ConversationRecord, domain: str, database: Database) -> Self:
        values, others = dict(record.state.get(domain, {})), list(record.conditions.get(domain, ()))
        known = database.schema.domains
        filters = [  # A table may have lost a column since.
            one
            for one in record.filters.get(domain, ())
            if all(own.table in known and own.column in known[own.table].slots for own in columns_in(one))
        ]
        sort, via = record.sorts.get(domain), list(record.via.get(domain, ()))
        return cls(domain, database, values, others, sort, domain in record.chosen, filters, via)

    def store(self, record: ConversationRecord) -> None:
        _put(record.state, self.domain, self.values)
        _put(record.conditions, self.domain, self.others)
        _put(record.sorts, self.domain, self.sort)
        _put(record.filters, self.domain, self.filters)
        _put(record.via, self.domain, self.filters and self.via)
        is_chosen = self.is_chosen and self._key in self.values
        record.chosen = [other for other in record.chosen if other != self.domain] + [self.domain] * is_chosen

    def snapshot(self, offer: Row | None) -> Earlier:
        return Earlier(
            domain=self.domain,
            values=dict(self.values),
            conditions=list(self.others),
            sort=self.sort,
            offer=offer,
            is_chosen=self.is_chosen,
            filters=list(self.filters),
            via=list(self.via),
        )

    def restore(self, earlier: Earlier) -> None:
        self.values, self.others = dict(earlier.values), list(earlier.conditions)
        self.sort, self.is_chosen = earlier.sort, earlier.is_chosen
        self.filters, self.via = list(earlier.filters), list(earlier.via)

    def on(self, column: str) -> list[Condition]:
        value, slot = self.values.get(column, DONTCARE), self.database.schema.slot(self.domain, column)
        is_one = "|" not in value or self.database.schema.spelling(value) in self.database.values(self.domain, column)
        options = (value,) if is_one else tuple(value.split("|"))
        held = [] if value == DONTCARE else [Condition(column, state_operator(slot), options)]
        return held + [condition for condition in self.others if condition.column == column]

    @property
    def conditions(self) -> list[Condition]:
        """Those that the rows have to meet, in the schema's order."""
        slots = self.database.schema.domains[self.domain].slots
        columns = [
            name for name, slot in slots.items() if slot.filter != "none" and not (name == self._key and self.is_chosen)
        ]
        return [condition for column in columns for condition in self.on(column)]

    def query(self, conditions: Sequence[Condition]) -> Query:
        via = tuple(self.via) if self.filters else ()
        return Query(self.domain, tuple(conditions), self.sort, filters=tuple(self.filters), via=via)

    def count(self, conditions: Sequence[Condition]) -> int:
        """How many rows meet these and the filters."""
        return matching.count(self.database, self.query(()), conditions)

    def narrow(self, filters: Sequence[Filter], conditions: Sequence[Condition]) -> None:
        """One message's wishes all hold, in the place of earlier filters about the same things."""
        stated = [*filters, *(Where(self.domain, condition) for condition in conditions)]
        kept = [old for old in self.filters if old in filters or not any(_replaces(new, old) for new in stated)]
        self.filters = list(dict.fromkeys([*kept, *filters]))[-MAX_FILTERS:]
        for column in self.database.schema.domains[self.domain].slots:
            if any(_replaces(new, Where(self.domain, old)) for new in filters for old in self.on(column)):
                self.drop(column)

    def withdraw(self, name: str, is_indifferent: bool = False) -> None:
        """All that is wished of a column, a `table.column` or a table; or a filter, by its `handle`."""
        is_own = name in self.database.schema.domains[self.domain].slots
        if is_own:
            self.drop(name, is_indifferent)
        about = f"{self.domain}.{name}" if is_own else name
        self.filters = [
            one
            for one in self.filters
            if about != handle(one) and not any(about in (part, part.partition(".")[0]) for part in subject(one))
        ]

    def drop(self, column: str, is_indifferent: bool = False) -> None:
        self.values.pop(column, None)
        self.others = [condition for condition in self.others if condition.column != column]
        if is_indifferent and self.database.schema.slot(self.domain, column).tracked:
            self.values[column] = DONTCARE
        if self.sort and self.sort.column == column and is_indifferent:
            self.sort = None

    def forget_search(self) -> None:
        """A booking's details stay."""
        slots = self.database.schema.domains[self.domain].slots
        self.values = {column: value for column, value in self.values.items() if slots[column].filter == "none"}
        self.others, self.sort, self.is_chosen = [], None, False
        self.filters, self.via = [], []

    def constrain(self, move: Constrain, said: Sequence[Condition] = ()) -> None:
        """The newer wish wins over those on its column that it contradicts, and joins the others.

        `said` is what the same message has already wished of this column, which holds as well.
        """
        new, slot = move.condition, self.database.schema.slot(self.domain, move.condition.column)
        is_searched = slot.filter != "none" and self._key is not None
        if new.column == self._key and self.is_chosen:
            self.drop(new.column)
            self.is_chosen = False
        old = self.on(new.column) if is_searched else []
        old = [condition for condition in old if condition.operator != "is_empty"]
        if new.operator in (*_PATTERNS, "is_empty", "is_filled"):
            merged = _by_letters(new, old, move.adds)
        elif slot.kind in ("list", "prose") or any(c.operator in ("has_words", "lacks_words") for c in (new, *old)):
            merged = self._beside(new, old, move.adds, bool(said))
        else:
            merge = {"in": self._wanted, "not_in": self._rejected}.get(new.operator, self._bounded)
            merged = merge(new, old, move.adds)
        lost = [c for c in said if c in old and c not in merged and not move.adds and _holds_beside(c, new)]
        merged = self._as_steps([*lost, *merged], slot)
        self.others = [condition for condition in self.others if condition.column != new.column]
        held = next((c for c in merged if slot.tracked and c.operator == state_operator(slot)), None)
        self.others += [condition for condition in merged if condition is not held]
        if held:
            self.values[new.column] = "|".join(held.values)
        else:
            self.values.pop(new.column, None)

    def _as_steps(self, conditions: list[Condition], slot: Slot) -> list[Condition]:
        """On a scale, bounds are the steps that they leave: below moderate is cheap."""
        scale = scale_of(slot.values) if slot.filter == "equal" else None
        if not scale or any(c.operator not in BOUNDS or c.values[0] not in scale for c in conditions):
            return conditions
        steps = tuple(
            s for at, s in enumerate(scale) if all(_TESTS[c.operator](at, scale.index(c.values[0])) for c in conditions)
        )
        return [Condition(conditions[0].column, "in", steps)] if steps and conditions else conditions

    def _beside(self, new: Condition, old: list[Condition], adds: bool, keeps: bool) -> list[Condition]:
        """A cell of several items or words can meet several wishes, so an earlier one stays while some row does."""
        old = [condition for condition in old if {*condition.values}.isdisjoint(new.values)][-MAX_VALUES:]
        wanted = [condition for condition in old if condition.operator in ("in", "has_words")]
        if new.operator not in ("in", "has_words") or not wanted:
            return [*old, new]
        is_extra = not adds and self._is_of_extras(new.column) and self.count([*self.conditions, new])
        if keeps or is_extra:
            return [*old, new]
        rest = [condition for condition in old if condition not in wanted]
        is_alternative = adds and wanted[-1].operator == new.operator
        return [*rest, replace(new, values=_joined(wanted[-1].values, new.values)) if is_alternative else new]

    def _is_of_extras(self, column: str) -> bool:
        """Whether its cells mostly have several items, as features do, and unlike genres."""
        cells = self.database.column(self.domain, column)
        return cells.slot.kind == "prose" or cells.items_per_cell >= _SEVERAL_ITEMS

    def _wanted(self, new: Condition, old: list[Condition], adds: bool) -> list[Condition]:
        wanted = next((condition for condition in old if condition.operator == "in"), None)
        if adds and wanted:
            return [replace(new, values=_joined(wanted.values, new.values))]
        if adds and old and all(condition.operator == "not_in" for condition in old):
            return [replace(c, values=rest) for c in old if (rest := tuple(v for v in c.values if v not in new.values))]
        return [new]

    def _rejected(self, new: Condition, old: list[Condition], _: bool) -> list[Condition]:
        wanted = [value for c in old if c.operator == "in" for value in c.values if value not in new.values]
        if wanted:
            return [Condition(new.column, "in", tuple(wanted))]
        earlier = tuple(value for condition in old if condition.operator == "not_in" for value in condition.values)
        bounds = [condition for condition in old if condition.operator not in ("in", "not_in")]
        return [*bounds, replace(new, values=_joined(earlier, new.values))]

    def _bounded(self, new: Condition, old: list[Condition], _: bool) -> list[Condition]:
        is_lower = new.operator in LOWER_BOUNDS

        def fits(other: Condition) -> bool:
            if other.operator not in (UPPER_BOUNDS if is_lower else LOWER_BOUNDS):
                return other.operator == "not_in"
            low, high = (
                self.database.rank(self.domain, c.column, c.values[0])
                for c in ((new, other) if is_lower else (other, new))
            )
            is_closed = {new.operator, other.operator} == {"at_least", "at_most"}
            return low is not None and high is not None and (low < high or (low == high and is_closed))

        return [*filter(fits, old), new]

    @property
    def _key(self) -> str | None:
        return self.database.schema.domains[self.domain].key


def handle(filter: Filter) -> str:
    """What a `Drop` names to withdraw just this filter."""
    return f"({','.join(subject(filter))})"


def _replaces(new: Filter, old: Filter) -> bool:
    """The two ends of a range hold together."""
    if isinstance(new, Where) and isinstance(old, Where):
        ends = {new.condition.operator, old.condition.operator}
        if ends & {*LOWER_BOUNDS} and ends & {*UPPER_BOUNDS}:
            return False
    return subject(new) == subject(old)


def _by_letters(new: Condition, old: list[Condition], adds: bool) -> list[Condition]:
    """A pattern replaces the earlier one of its kind and any exact value, and no cell is empty and something else."""
    if new.operator == "is_empty":
        return [new]
    same = next((condition for condition in old if condition.operator == new.operator), None)
    kept = [c for c in old if c is not same and (c.operator != "in" or new.operator == "is_filled")]
    return [*kept, replace(new, values=_joined(same.values, new.values)) if same and adds else new][-MAX_VALUES:]


def _holds_beside(earlier: Condition, new: Condition) -> bool:
    """Within a message, only a second value or a second bound of one kind is a correction."""
    operators = {earlier.operator, new.operator}
    if operators <= {"in", "not_in"} or operators <= {*LOWER_BOUNDS} or operators <= {*UPPER_BOUNDS}:
        return False
    return len(operators) > 1 or new.operator in _PATTERNS


def _joined(earlier: tuple[str, ...], later: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(earlier + later))[-MAX_VALUES:]


def _put(memory: dict, domain: str, value: object) -> None:
    if value:
        memory[domain] = value
    else:
        memory.pop(domain, None)
