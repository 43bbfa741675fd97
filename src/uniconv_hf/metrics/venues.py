"""The table look-up behind Inform. It keeps to the standard evaluator's rules, whatever the agent's database does."""

from rapidfuzz import fuzz

from uniconv_hf.dialogue import DONTCARE, Pair, Row
from uniconv_hf.language.text import CLOCK
from uniconv_hf.schema import Schema

MIN_PARTIAL_RATIO = 90
_FUZZY_KINDS = ("name", "place", "text")


class Venues:
    def __init__(self, tables: dict[str, list[Row]], schema: Schema) -> None:
        self._tables = tables
        self._schema = schema
        self._columns: dict[Pair, dict[str, list[int]]] = {}
        self._matches: dict[tuple[str, str, str], set[int]] = {}

    def query(self, domain: str, constraints: dict[str, str]) -> set[str]:
        """The names of the rows that meet every constraint. Trains that share an id count as one."""
        spec, rows = self._schema.domains[domain], self._tables[domain]
        numbers = set(range(len(rows)))
        for slot, value in constraints.items():
            if slot in spec.slots and spec.slots[slot].filters:
                numbers &= self._matching(domain, slot, value)
        return {rows[number].get(spec.key or "", str(number)) for number in numbers}

    def knows(self, domain: str, slot: str, value: str) -> bool:
        """Whether a value is one that its column has or, for a bound, one that can be compared."""
        options = [self._schema.canonical(domain, slot, option) for option in value.split("|")]
        if self._schema.slot(domain, slot).filter != "equal":
            return any(option == DONTCARE or CLOCK.fullmatch(option) or option.isdecimal() for option in options)
        return bool(self._matching(domain, slot, value) - set(self._column(domain, slot).get("", ())))

    def _matching(self, domain: str, slot: str, value: str) -> set[int]:
        if (domain, slot, value) not in self._matches:
            options = [self._schema.canonical(domain, slot, option) for option in value.split("|")]
            self._matches[domain, slot, value] = {
                number
                for cell, numbers in self._column(domain, slot).items()
                if any(self._meets(domain, slot, cell, option) for option in options)
                for number in numbers
            }
        return self._matches[domain, slot, value]

    def _column(self, domain: str, slot: str) -> dict[str, list[int]]:
        """Each canonical cell to the numbers of its rows. A cell that is not known is empty."""
        if (domain, slot) not in self._columns:
            column = self._columns[domain, slot] = {}
            for number, row in enumerate(self._tables[domain]):
                column.setdefault(self._schema.canonical(domain, slot, row.get(slot, "")), []).append(number)
        return self._columns[domain, slot]

    def _meets(self, domain: str, slot: str, cell: str, value: str) -> bool:
        if not cell or value in ("", DONTCARE):
            return True
        spec = self._schema.slot(domain, slot)
        if spec.filter != "equal":
            have, bound = _quantity(cell), _quantity(value)
            return have <= bound if spec.filter == "at_most" else have >= bound
        if spec.kind in _FUZZY_KINDS:
            return fuzz.partial_ratio(cell, value) >= MIN_PARTIAL_RATIO
        return cell == value


def _quantity(value: str) -> float:
    """A time in minutes, or a number. The standard evaluator takes what is neither as midnight."""
    if clock := CLOCK.fullmatch(value):
        return 60 * int(clock[1]) + int(clock[2])
    return float(value) if value.isdecimal() else 0
