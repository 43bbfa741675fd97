"""Finds the tables that are copies or exports of one another, so that none tells what another hides.

Twins are known by their content: most of the narrower one's headers, and half of the shorter one's rows, hidden or not.
A name only says which of two twins is the copy. Each table's rows are indexed once, and a pair is judged by a sample.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, permutations
from pathlib import Path

from uniconv_hf.language.text import identifier
from uniconv_hf.tables.cells import Cells, holds_values
from uniconv_hf.tables.sheet import Sheet

_SAMPLED = 200
_COPY_MARKS = re.compile(
    r"(?i)^(?:copy|backup) (?:\(\d+\) )?of |\(\d{1,3}\)|\([^()]*(?:conflict|autosaved|recovered)[^()]*\)"
    r"|(?<![^\W_])(?:copy|kopie|copie|copia|backup|bak|old|orig|original)(?: \d+)?(?=[\W_]*(?:\(\d+\))?$)"
)

_Rows = Counter[tuple[str, ...]]


@dataclass(eq=False)
class Candidate:
    """A table that was read, with what its owner chose. Columns go by their headers' identifiers."""

    sheet: Sheet
    is_hidden: bool = False
    hidden: frozenset[str] = frozenset()
    """The columns that are hidden in its workbook or in the schema."""
    shown: frozenset[str] = frozenset()
    """The columns that it would tell without the schema's `hidden: false`."""
    is_listed: bool = False
    is_published: bool = False
    is_new: bool = False
    _rows: dict[tuple[str, ...], tuple[_Rows, _Rows]] = field(default_factory=dict)

    @cached_property
    def cells(self) -> dict[str, Cells]:
        """The hidden rows come last."""
        more = self.sheet.hidden_rows
        return {identifier(h): own.joined(more[h]) if h in more else own for h, own in self.sheet.cells.items()}

    @cached_property
    def words(self) -> list[str]:
        """The columns of text. Numbers tell little, since any two tables may count their rows from 1."""
        return [column for column, own in self.cells.items() if not holds_values(own.distinct[1:20])]

    @cached_property
    def file(self) -> str:
        return identifier(_file(self.sheet).stem)

    @cached_property
    def is_marked(self) -> bool:
        return is_marked(self.sheet)

    def rows(self, key: tuple[str, ...]) -> tuple[_Rows, _Rows]:
        """How often each identity occurs among all its rows, and among those that it shows."""
        if key not in self._rows:
            folded = [self.cells[column].changed(str.casefold) for column in key]
            rows = list(zip(*([own.distinct[code] for code in own.codes.tolist()] for own in folded), strict=True))
            self._rows[key] = Counter(filter(any, rows)), Counter(filter(any, rows[: len(self.sheet)]))
        return self._rows[key]


def is_marked(sheet: Sheet) -> bool:
    """Whether it, or its file, is called as copies are."""
    return bool(_COPY_MARKS.search(sheet.name) or _COPY_MARKS.search(_file(sheet).stem))


def full_name(sheet: Sheet) -> str:
    """It tells apart two tables of one name."""
    file = _file(sheet)
    return file.name if sheet.name == file.stem else f"{file.name} {sheet.name}".strip()


def are_namesakes(one: Sheet, other: Sheet) -> bool:
    return any(
        identifier(a.name) in (identifier(b.name), identifier(b.other_name)) for a, b in ((one, other), (other, one))
    )


def showing_more(tables: Sequence[Candidate]) -> dict[Sheet, Sheet]:
    """Each table that shows a row or a column that a twin hides, or whose twin is hidden whole, with that twin."""

    def shows_more(table: Candidate, other: Candidate) -> bool:
        if table.is_published and not are_namesakes(table.sheet, other.sheet):
            return False
        is_all = other.is_hidden and not _is_called_copy(other.sheet, table.sheet)  # To hide a backup is to tidy up.
        if not (is_all or other.hidden or other.sheet.hidden_rows) or not (key := _twins_key(table, other)):
            return False
        if is_all or table.shown & other.hidden:
            return True
        for column in table.shown.difference(other.cells):  # It may have been renamed in the twin.
            cells = table.cells[column].distinct[1:]
            if any(_share_half(cells, {*other.cells[own].distinct}) for own in other.hidden.difference(table.cells)):
                return True
        (every, shown), told = other.rows(key), table.rows(key)[1]
        return bool(other.sheet.hidden_rows) and any(told[row] > shown[row] for row in every - shown)

    return _pairs(tables, shows_more)


def plain_copies(tables: Sequence[Candidate], stale: Iterable[Sheet], is_wary: bool) -> dict[Sheet, Sheet]:
    """Each table that is only a copy, with its original. The `stale` ones show more than a twin.

    To the wary, a twin whose name adds anything to the other's is one. To anyone, so is `stock (1)` with no more than
    the columns of `stock`, since all the rows may have changed.
    """
    stale = set(stale)
    stale_files = {_file(sheet) for sheet in stale}

    def is_copy(table: Candidate, other: Candidate) -> bool:
        own, theirs = table.sheet, other.sheet
        is_namesake = are_namesakes(own, theirs)
        if other.is_hidden or (other.is_new and not table.is_new) or (table.is_listed and not is_namesake):
            return False
        if table.is_marked and not other.is_marked:
            is_called_so = is_namesake or _is_called_copy(own, theirs)
            return bool(_shared(table, other) if is_called_so else is_wary and _twins_key(table, other))
        if theirs in stale or other.is_marked > table.is_marked:
            return False
        if is_namesake:
            is_later = _lateness(table, stale_files) > _lateness(other, stale_files)
            is_later |= _lateness(table, stale_files) == _lateness(other, stale_files) and _adds(table.file, other.file)
        else:
            is_later = is_wary and _adds(identifier(own.name), identifier(theirs.name))
        return is_later and bool(_twins_key(table, other))

    return _pairs(tables, is_copy)


def _pairs(tables: Sequence[Candidate], holds: Callable[[Candidate, Candidate], bool]) -> dict[Sheet, Sheet]:
    """A database's views are judged by what they read."""
    found: dict[Sheet, Sheet] = {}
    for table, other in permutations(sorted(tables, key=lambda own: own.is_marked), 2):
        is_view = bool(table.sheet.reads or other.sheet.reads) and _file(table.sheet) == _file(other.sheet)
        if not (table.is_hidden or is_view or table.sheet in found) and holds(table, other):
            found[table.sheet] = other.sheet
    return found


def _lateness(table: Candidate, stale_files: set[Path]) -> tuple[bool, bool, bool]:
    """A text file is saved from a workbook, and seldom the other way round."""
    file = _file(table.sheet)
    return table.is_new, file in stale_files, str(file) == table.sheet.place


def _is_called_copy(sheet: Sheet, of: Sheet) -> bool:
    bare = _COPY_MARKS.sub("", sheet.name)
    return bare != sheet.name and identifier(bare) in {identifier(of.name), identifier(of.other_name)} - {""}


def _adds(name: str, other: str) -> bool:
    return bool(other) and name != other and other in name


def _shared(one: Candidate, other: Candidate) -> list[str]:
    """Their common columns, if those are most of the narrower one's."""
    shared = [column for column in other.cells if column in one.cells]
    return shared if 2 * len(shared) > min(len(one.cells), len(other.cells)) else []


def _twins_key(one: Candidate, other: Candidate) -> tuple[str, ...]:
    """The columns that identify a row in both, or none if they are no twins."""
    if not (shared := _shared(one, other)):
        return ()
    words = [column for column in shared if column in other.words] or shared[:1]
    best = max(words, key=lambda column: min(len(own.cells[column].distinct) for own in (one, other)))
    is_name = 2 * (len(other.cells[best].distinct) - 1) > len(other.cells[best])
    key = (best,) if is_name or best == shared[0] else (shared[0], best)
    fewer, more = sorted((one.rows(key)[0], other.rows(key)[0]), key=len)
    return key if _share_half(fewer, more) else ()


def _share_half(some: Sequence[object] | _Rows, others: set[str] | _Rows) -> bool:
    sample = list(islice(some, 0, None, len(some) // _SAMPLED + 1))
    return bool(sample) and 2 * sum(own in others for own in sample) >= len(sample)


def _file(sheet: Sheet) -> Path:
    return Path(re.sub(r", (?:sheet|table) .*", "", sheet.place))
