"""Infers a column's slot from its header and its cells."""

import logging
import re
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from statistics import fmean
from typing import Any

from uniconv_hf.language.amounts import SCALES
from uniconv_hf.language.dates import WEEKDAYS, cell_date, serial_date, weekday_of
from uniconv_hf.language.measures import Measure, cell_measure, dimension_of, unit_of
from uniconv_hf.language.text import identifier
from uniconv_hf.schema import BOOLEANS
from uniconv_hf.tables.column import items_of
from uniconv_hf.tables.headers import read_header
from uniconv_hf.tables.sheet import Sheet
from uniconv_hf.tables.table import with_point

logger = logging.getLogger(__name__)

Fields = dict[str, Any]
"""Those of a slot."""

_SAMPLED = 400
_SIZES = {"xs": "extra small", "s": "small", "m": "medium", "l": "large", "xl": "extra large"}
_MOST = 0.75
"""The share of a column's cells that must be of a kind, so that a few like "POA" do not change it."""
_CODE_WORDS = frozenset(
    "id ids uuid code sku ref reference isbn ean upc barcode vin plate reg registration serial phone telephone mobile "
    "fax zip zipcode postcode email mail url website link number".split()
)
_PROSE_WORDS = frozenset(
    "description remarks notes note comments comment summary details about bio synopsis address".split()
)
_COUNT_WORDS = frozenset("number quantity count amount total rank position level score age".split())
_LENGTH_WORDS = frozenset("length duration runtime".split())
_LIST_WORDS = frozenset("tags features amenities facilities skills ingredients allergens keywords extras".split())
_CODE = re.compile(
    r"\S+@\S+\.\w+|(?:https?://|www\.)\S+|(?:0\d|\+\d+ |\(\d+\) ?)[\d ()-]*\d|\d{3}-\d{3}-\d{4}|\d{13,}"
    r"|(?i:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})"
)
_SERIAL = re.compile(r"[A-Za-z]{1,5}[-_ ]?\d{2,}[\w-]*")
_CLOCK = re.compile(r"(?i)\d\d?(?::\d\d(?::00)?|(?:[:.]\d\d(?::00)?)? ?[ap]\.?m\.?)|noon|midday|midnight")
_WITH_COMMA = re.compile(r"\D*\d[\d. ]*,(?:\d\d?|\d{4,})\D*|\D*\d{1,3}(?:\.\d{3}){2,}\D*")
_IN_THOUSANDS = re.compile(r"\D*[1-9]\d{0,2}\.\d{3}\D*")
_ENDS = {
    "from origin departure departs pickup": r"\bfrom\b|\bleav|\bdepart|\borigin|\bout of\b|\bstart",
    "to destination arrival arrives dropoff": r"\b(?:in)?to\b|\barriv|\bdestination|\bgoing\b|\bhead|\bvisit",
}


class Profile:
    """One column, judged by a sample of its distinct cells, each as heavy as its rows are many."""

    def __init__(self, sheet: Sheet, header: str) -> None:
        self.sheet, self.header, self.cells = sheet, header, sheet.cells[header]
        self.label, self.unit = read_header(header)
        self.words = self.label.split() or [""]
        places = range(1, len(self.cells.distinct), len(self.cells.distinct) // _SAMPLED + 1)
        self.sample = {self.cells.distinct[at]: int(self.cells.counts[at]) for at in places}

    def share(self, fits: Callable[[str], object]) -> float:
        return sum(rows for cell, rows in self.sample.items() if fits(cell)) / (sum(self.sample.values()) or 1)

    @property
    def variety(self) -> float:
        """1 if every row has a cell of its own."""
        return (len(self.cells.distinct) - 1) / (self.cells.filled or 1)

    @cached_property
    def kind(self) -> str:
        if not self.sample:
            return "category"
        if self._is_boolean:
            return "boolean"
        if self.share(lambda cell: cell_date(cell, True) or cell_date(cell, False)) >= _MOST:
            return "date"
        if "date" in self.words and self.share(serial_date) == 1:
            return "date"
        if self.share(_CLOCK.fullmatch) >= _MOST and _LENGTH_WORDS.isdisjoint(self.words) and not self.unit:
            return "time"
        if self._is_code:
            return "code"
        if self.share(self._is_number) >= _MOST:
            return "number"
        if self._is_list:
            return "list"
        length = fmean(len(cell.split()) for cell in self.sample)
        is_prose = self.words[-1] in _PROSE_WORDS or self.words[0] == "address" or (length >= 6 and self.variety > 0.5)
        return "prose" if is_prose else "place" if self._end else "category"

    def fields(self, stated: Fields) -> Fields:
        """What is `stated` of the column holds, and the rest is inferred."""
        kind = stated.get("kind", self.kind)
        found: Fields = {"kind": kind, "label": self.label}
        if kind == "boolean":
            found["label"] = re.sub(r"^(?:has|is) ", "", self.label)
        elif kind == "number":
            found |= self._number_fields(stated)
        elif kind == "date" and not stated.get("dates"):
            found |= self._date_fields(is_stated="kind" in stated)
        elif kind in ("category", "list"):
            found |= self._steps(kind)
        if self._end and kind in ("place", "time"):
            found["cue"] = self._end
        return found | stated

    def warn(self, cell: str, problem: str) -> None:
        logger.warning("%s has %r for %s, %s", self.sheet.where(self.cells.first_row(cell)), cell, self.header, problem)

    @cached_property
    def _end(self) -> str | None:
        """The cue of the end of a journey that the header names, if it names one."""
        words = [word for at, word in enumerate(self.words) if at == 0 or word not in ("from", "to")]  # "Reports to"
        return next((cue for names, cue in _ENDS.items() if not {*names.split()}.isdisjoint(words)), None)

    @property
    def _is_boolean(self) -> bool:
        answers = {cell.lower() for cell in self.sample}
        if answers <= {"0", "1"}:
            is_counted = self.words[-1].endswith("s") or not _COUNT_WORDS.isdisjoint(self.words)
            return not (is_counted or self.words[-1] in _CODE_WORDS)
        return answers <= BOOLEANS.keys() and answers not in ({"free"}, {"f"}, {"t"}, {"n"})

    @property
    def _is_code(self) -> bool:
        is_serial = self.variety > 0.9 and self.share(_SERIAL.fullmatch) > 0.9
        is_written_as_one = self.share(lambda cell: re.search(r"[\d@./]", cell)) > 0.5
        is_called_one = self.words[-1] in _CODE_WORDS and is_written_as_one and not self.unit
        has_zeros = any(re.fullmatch(r"0\d{3,}", cell) for cell in self.sample)
        return is_serial or is_called_one or has_zeros or self.share(_CODE.fullmatch) > 0.5

    @cached_property
    def _has_decimal_comma(self) -> bool:
        has_point = any(re.search(r"\d\.(?:\d\d?|\d{4,})(?!\d)|,\d{3},", cell) for cell in self.sample)
        return any(map(_WITH_COMMA.fullmatch, self.sample)) and not has_point

    def _measure(self, cell: str) -> Measure | None:
        return cell_measure(with_point(cell) if self._has_decimal_comma else cell)

    @cached_property
    def _unit(self) -> str:
        units = Counter(measure.unit for measure in map(self._measure, self.sample) if measure and measure.unit)
        return next((unit for unit, _ in units.most_common(1)), "")

    def _is_number(self, cell: str) -> bool:
        """Its unit must be the column's: "12 Mill Lane" and "3 Series" are no numbers."""
        measure = self._measure(cell)
        if measure is None or not measure.unit:
            return measure is not None
        is_unit = unit_of(measure.unit) or not (measure.unit.istitle() and self.variety > 0.5 and " " in cell[3:])
        return bool(is_unit) and dimension_of(measure.unit) == dimension_of(self._unit)

    def _number_fields(self, stated: Fields) -> Fields:
        unit = stated.get("unit") or self._unit or self.unit
        found: Fields = {"unit": unit_of(unit) or unit} if unit else {}
        odd = [cell for cell in self.sample if "." in cell]
        if "decimal" not in stated and self._has_decimal_comma:
            found["decimal"] = "comma"
        elif "decimal" not in stated and odd and all(map(_IN_THOUSANDS.fullmatch, odd)):
            self.warn(odd[0], "which is read with a decimal point; if it marks thousands, set `decimal: comma`.")
        unread = [cell for cell in self.sample if not (m := self._measure(cell)) or m.to(found.get("unit", "")) is None]
        if unread and stated.get("decimal") != "comma":
            self.warn(unread[0], f"which is no number{f' in {unit}' * bool(unit)}; no comparison finds such a row.")
        return found

    def _date_fields(self, is_stated: bool) -> Fields:
        """Where no cell shows whether the day or the month comes first, the column stays text."""
        dates = [cell for cell in self.cells.distinct if re.match(r"\d\d?[-/.]\d\d?[-/.]", cell)]
        only_day, only_month = (sum(not cell_date(cell, not first) for cell in dates) for first in (True, False))
        if only_day != only_month:
            return {"dates": "day_first" if only_day > only_month else "month_first"}
        if unsure := next((cell for cell in dates if not cell_date(cell)), None):
            fix = "set `kind: date` and `dates: day_first` or `month_first` in schema.yaml"
            self.warn(unsure, f"where the day or the month may come first, so it is not read as a date; {fix}.")
            return {} if is_stated else {"kind": "category"}
        return {}

    @property
    def _is_list(self) -> bool:
        split = [own for cell in self.sample if len(own := items_of(cell)) > 1]
        items = Counter(item.lower() for cell in self.sample for item in items_of(cell))
        if not split or fmean(len(item.split()) for item in items) > 4 or self.words[-1] in _PROSE_WORDS:
            return False
        recur = fmean(fmean(items[item.lower()] > 1 for item in own) for own in split)
        is_marked = self.share(lambda cell: ";" in cell or "|" in cell) > 0.1
        return is_marked or recur > 0.5 or self.words[-1] in _LIST_WORDS

    def _steps(self, kind: str) -> Fields:
        """The order of a scale, and the plain words for its signs and for short weekdays."""
        items = list(dict.fromkeys(item for cell in self.sample for item in items_of(cell)))
        days = {item: weekday_of(item) for item in items}
        if None not in days.values():
            short = {item: [WEEKDAYS[day or 0]] for item, day in days.items() if item.lower() not in WEEKDAYS}
            return {"synonyms": short} if short else {}
        if kind == "category" and all(re.fullmatch(r"([£$€])\1{0,4}", item) for item in items):
            words = {item: [("cheap", "moderate", "expensive")[min(len(item), 3) - 1]] for item in items}
            return {"values": sorted(items, key=len), "synonyms": dict(sorted(words.items()))}
        for scale in SCALES if kind == "category" and items[1:] else ():
            if all(identifier(item) in scale for item in items):
                steps = {identifier(item): item for item in items}
                sizes = {item: [_SIZES[step]] for step, item in steps.items() if step in _SIZES}
                return {"values": [steps[step] for step in scale if step in steps]} | (
                    {"synonyms": sizes} if sizes else {}
                )
        return {}
