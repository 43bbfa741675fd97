"""Infers a column's slot from its header and its cells.

Where a cell has two readings, as `1.200` and `14/03/55` have, and nothing in the table settles it, it is refused.
A schema that states the column's kind must go on opening, so there the column is text, and nothing is compared.
"""

import logging
import re
from collections import Counter
from collections.abc import Callable, Collection
from datetime import date
from functools import cached_property
from statistics import fmean
from typing import Any, NamedTuple

from uniconv_hf.errors import UniConvError
from uniconv_hf.language.amounts import SCALES
from uniconv_hf.language.dates import WEEKDAYS, cell_date, lacks_century, month_of, serial_date, weekday_of
from uniconv_hf.language.measures import MULTIPLES, ORDINAL, Measure, cell_measure, dimension_of, number_in, unit_of
from uniconv_hf.language.text import identifier
from uniconv_hf.schema import BOOLEANS
from uniconv_hf.tables.cells import Cells, holds_values
from uniconv_hf.tables.column import items_of
from uniconv_hf.tables.headers import read_header
from uniconv_hf.tables.sheet import CLOCK_FORMAT, Sheet
from uniconv_hf.tables.table import NEAR_YEARS, PAST_WORDS, with_point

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
_LENGTH_WORDS = frozenset("length duration runtime elapsed lasts takes prep cook cooking lap".split())
_FUTURE_WORDS = frozenset("expires expiry expiration due until end ends maturity matures renewal deadline".split())
_LIST_WORDS = frozenset("tags features amenities facilities skills ingredients allergens keywords extras".split())
_CODE = re.compile(
    r"\S+@\S+\.\w+|(?:https?://|www\.)\S+|(?:0\d|\+\d+ |\(\d+\) ?)[\d ()-]*\d|\d{3}-\d{3}-\d{4}|\d{13,}"
    r"|(?i:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})"
)
_SERIAL = re.compile(r"[A-Za-z]{1,5}[-_ ]?\d{2,}[\w-]*")
_CLOCK = re.compile(r"(?i)\d\d?(?::\d\d(?::00)?|(?:[:.]\d\d(?::00)?)? ?[ap]\.?m\.?)|noon|midday|midnight")
_SPAN = re.compile(r"\d{1,3}:[0-5]\d")
_NUMBER = r"[^\d.,]{{0,5}}(?:{})(?:[^\d.,]\D{{0,9}})?"
_NOTATIONS = {
    "comma": re.compile(_NUMBER.format(r"\d[\d. ]*,(?:\d\d?|\d{4,})|(?:0|\d[\d. ]{3,}),\d{3}|\d{1,3}(?:\.\d{3}){2,}")),
    "point": re.compile(_NUMBER.format(r"[\d, ]*\.(?:\d\d?|\d{4,})|(?:0?|\d[\d, ]{3,})\.\d{3}|\d{1,3}(?:,\d{3}){2,}")),
}
"""Numbers that can have only this decimal mark."""
_EITHER_NOTATION = re.compile(_NUMBER.format(r"[1-9]\d{0,2}([.,])\d{3}"))
_ONE_WORD = re.compile(r"\d\W*[^\W\d]*\W*(?:/\w+)?$")
_ENDLESS = ("infinity", "-infinity")
"""Dates, in PostgreSQL."""
_DATED = re.compile(r"(?:born|built|joined|hired|created|updated|opened|expires|expiry|deadline)(?: on| at)?|\w+ed on")
"""Labels under which 44269 is a spreadsheet's count of days."""
_NO_UNITS = ("bc", "bce", "ad", "ce")
_SHORT_UNIT = 4
_ENDS = {
    "from origin departure departs pickup": r"\bfrom\b|\bleav|\bdepart|\borigin|\bout of\b|\bstart",
    "to destination arrival arrives dropoff": r"\b(?:in)?to\b|\barriv|\bdestination|\bgoing\b|\bhead|\bvisit",
}


class _Doubt(NamedTuple):
    """A cell with two readings."""

    cell: str
    problem: str
    may_refuse: bool = True
    """Whether its table may be refused for it. Any diary of a month's first twelve days has dates like 03/04/2027."""


def _sample(cells: Cells) -> dict[str, int]:
    places = range(1, len(cells.distinct), len(cells.distinct) // _SAMPLED + 1)
    return {cells.distinct[at]: int(cells.counts[at]) for at in places}


def _notations(cells: Collection[str]) -> set[str]:
    """The decimal marks that some cells show. A lone "1,15" among many like "1,150" may be a slip."""
    either = sum(map(bool, map(_EITHER_NOTATION.fullmatch, cells)))
    shown = {mark: sum(map(bool, map(form.fullmatch, cells))) for mark, form in _NOTATIONS.items()}
    return {mark for mark, count in shown.items() if count > (either // 10 if mark == "comma" else 0)}


class Profile:
    """One column, judged by a sample of its distinct cells, each as heavy as its rows are many."""

    def __init__(self, sheet: Sheet, header: str) -> None:
        self.sheet, self.header, self.cells = sheet, header, sheet.cells[header]
        self.label, self.unit = read_header(header)
        self.words = self.label.split() or [""]
        self.unit = self.unit or sheet.units.get(header, "")
        self.sample = _sample(self.cells)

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
        dated = self.share(lambda cell: cell_date(cell, True) or cell_date(cell, False))
        if dated and dated + self.share(_ENDLESS.__contains__) >= _MOST:
            return "date"
        if ("date" in self.words or _DATED.fullmatch(self.label)) and self.share(serial_date) == 1:
            return "date"
        if self.share(_CLOCK.fullmatch) >= _MOST and not self._is_length:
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
        if doubt := self._doubt(kind, stated):
            if doubt.may_refuse and "kind" not in stated:
                where = self.sheet.where(self.cells.first_row(doubt.cell))
                raise UniConvError(f"{where} has {doubt.cell!r} for {self.header}, {doubt.problem}")
            self.warn(doubt.cell, f"{doubt.problem} Until then the column is text, and is not compared.")
            return found | stated | {"kind": "category", "filter": "equal"}
        if kind == "boolean":
            found["label"] = re.sub(r"^(?:has|is) ", "", self.label)
        elif kind == "number":
            found |= self._number_fields(stated)
        elif kind == "date" and not stated.get("dates"):
            found |= self._date_fields()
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
    def _is_length(self) -> bool:
        """Whether cells such as 1:30 say how long, and not when."""
        is_timed = self.unit not in ("", CLOCK_FORMAT) or not _LENGTH_WORDS.isdisjoint(self.words)
        return is_timed and self.share(_SPAN.search) > 0 and not self.share(lambda cell: cell[-1] in "mM.")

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
    def _notation(self) -> str | None:
        """The decimal mark, by the column's own cells or else by the other columns'. None if it could be either."""
        if own := _notations(self.sample):
            return "point" if "point" in own else "comma"
        marks = {found[1] for found in map(_EITHER_NOTATION.fullmatch, self.sample) if found}
        if not marks or not self.sheet.separator:
            return "point"
        shown = [_sample(cells) for header, cells in self.sheet.cells.items() if header not in self.sheet.hidden]
        numbers = [own for own in shown if holds_values(list(own))]
        if len(others := {mark for own in numbers for mark in _notations(own)}) == 1:
            return others.pop()
        if any(re.search(r"\d,\d\d?(?!\d|,)", cell) for cell in self.sample):
            return None
        is_english = self.unit in ("£", "$") or any(cell[0] in "£$" for cell in self.sample)
        if is_english or (self.sheet.separator != ";" and marks == {","}):
            return "point"
        return None

    def _measure(self, cell: str) -> Measure | None:
        return cell_measure(with_point(cell) if self._notation == "comma" else cell)

    @cached_property
    def _unit(self) -> str:
        """The cells' commonest. One that is not known must be short or in lower case, and follow most numbers."""
        measures = {cell: measure for cell in self.sample if (measure := self._measure(cell))}
        units = Counter(own.unit for cell, own in measures.items() if own.unit and not ORDINAL.fullmatch(cell))
        if not units:
            return ""
        unit = units.most_common(1)[0][0]
        alike = [cell for cell, own in measures.items() if dimension_of(own.unit) == dimension_of(unit)]
        if unit_of(unit):
            return unit if 4 * len(alike) >= len(measures) or not unit.isalpha() else ""
        is_last = fmean(bool(_ONE_WORD.search(cell)) for cell in alike) > 0.5  # Not "2009 MLS SuperDraft".
        is_date = unit.lower() in _NO_UNITS or month_of(unit)
        is_year = all(re.match(r"(?:19|20)\d\d ", cell) for cell in alike) and not unit.islower()
        is_name = unit.istitle() and len(unit) > _SHORT_UNIT and self.variety > 0.5  # "3 Series"
        return unit if 2 * len(alike) > len(measures) and is_last and not (is_date or is_year or is_name) else ""

    def _is_number(self, cell: str) -> bool:
        """Its unit must be the column's: "12 Mill Lane" and "224B" are no numbers."""
        measure = self._measure(cell)
        if measure is None or measure.unit in ("", "*") or ORDINAL.fullmatch(cell):
            return measure is not None
        return dimension_of(measure.unit) == dimension_of(self._unit or self.unit)

    def _number_fields(self, stated: Fields) -> Fields:
        own = self._unit
        is_multiple = self.unit.partition(" ")[0] in MULTIPLES
        if is_multiple and self.unit in MULTIPLES and own:
            own = f"{self.unit} {own}" if unit_of(f"{self.unit} {own}") else own
        elif is_multiple or not own:
            own = self._span_unit if self.unit in ("", CLOCK_FORMAT) else self.unit
        unit = stated.get("unit") or own
        found: Fields = {"unit": unit_of(unit) or unit} if unit else {}
        if "decimal" not in stated and self._notation == "comma":
            found["decimal"] = "comma"
        read = with_point if (found | stated).get("decimal") == "comma" else str
        if unread := [cell for cell in self.sample if number_in(read(cell), found.get("unit", "")) is None]:
            self.warn(unread[0], f"which is no number{f' in {unit}' * bool(unit)}; no comparison finds such a row.")
        return found

    @property
    def _span_unit(self) -> str:
        """Whether 3:45 is hours or minutes. Songs do not all last a round five seconds."""
        spans = [cell for cell in self.sample if _SPAN.fullmatch(cell)]
        if not spans or "mm:ss" in self.header.lower():
            return "min" if spans else ""
        is_round = spans[1:] and all(cell[-1] in "05" for cell in spans)
        return "h" if self.unit == CLOCK_FORMAT or "h:mm" in self.header.lower() or is_round else ""

    def _doubt(self, kind: str, stated: Fields) -> _Doubt | None:
        if kind == "number" and "decimal" not in stated and self._notation is None:
            cell = next(filter(_EITHER_NOTATION.fullmatch, self.sample))
            return _Doubt(
                cell,
                f"where the {'.' if '.' in cell else ','!r} may mark thousands or decimals; write thousands without "
                "it, or give the column `decimal: point` or `decimal: comma` in schema.yaml.",
            )
        if kind != "date":
            return None
        words = {*(stated.get("label") or self.label).split()}
        if words.isdisjoint(PAST_WORDS) and _FUTURE_WORDS.isdisjoint([*words, *self.words]):
            for cell in filter(lacks_century, self.cells.distinct):
                year = int((cell_date(cell, True) or cell_date(cell, False) or "0")[:4])
                if year > date.today().year + NEAR_YEARS:
                    return _Doubt(cell, f"which may be in {year - 100} or {year}; write years with four digits.")
        is_settled = stated.get("dates") or self._date_order
        if not is_settled and (unsure := next((cell for cell in self._short_dates if not cell_date(cell)), None)):
            fix = "set `kind: date` and `dates: day_first` or `month_first` in schema.yaml"
            return _Doubt(unsure, f"where the day or the month may come first; {fix}.", may_refuse=False)
        return None

    @cached_property
    def _short_dates(self) -> list[str]:
        return [cell for cell in self.cells.distinct if re.match(r"\d\d?[-/.]\d\d?[-/.]", cell)]

    @cached_property
    def _date_order(self) -> str | None:
        dates = self._short_dates
        only_day, only_month = (sum(not cell_date(cell, not first) for cell in dates) for first in (True, False))
        return None if only_day == only_month else "day_first" if only_day > only_month else "month_first"

    def _date_fields(self) -> Fields:
        if endless := next((cell for cell in _ENDLESS if cell in self.cells.distinct), None):
            self.warn(endless, "which is no day; no comparison finds such a row.")
        return {"dates": self._date_order} if self._date_order else {}

    @property
    def _is_list(self) -> bool:
        split = [own for cell in self.sample if len(own := items_of(cell)) > 1]
        items = Counter(item.lower() for cell in self.sample for item in items_of(cell))
        if not split or fmean(len(item.split()) for item in items) > 4 or self.words[-1] in _PROSE_WORDS:
            return False
        recur = fmean(fmean(items[item.lower()] > 1 for item in own) for own in split)
        is_marked = self.share(lambda cell: ";" in cell or "|" in cell) > 0.1
        if is_marked or self.words[-1] in _LIST_WORDS:
            return True
        # The parts of "Congo, Dem. Rep." recur too, but each in its place. An item also stands alone, or elsewhere.
        places = {(item.lower(), at, len(own) > 1) for own in map(items_of, self.sample) for at, item in enumerate(own)}
        moves = Counter(item for item, *_ in places)
        return recur > 0.5 and fmean(any(moves[item.lower()] > 1 for item in own) for own in split) > 0.5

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
