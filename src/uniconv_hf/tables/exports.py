"""Undoes two habits of programs that export tables: numbering the rows, and stating a product only once."""

import logging
import re
from dataclasses import replace

import numpy as np

from uniconv_hf.language.text import identifier
from uniconv_hf.tables.cells import Cells, holds_values
from uniconv_hf.tables.sheet import Sheet

logger = logging.getLogger(__name__)

_ROW_NUMBERS = re.compile(r"unnamed0?|row(?:names?|number|num|no)|index|level0|(?:s|sr|sl)no|(?:column|field|[xv])1")
_NAMES = ("title", "name", "product", "productname", "producttitle", "item", "itemname")
_SAMPLED = 200


def row_numbers(sheet: Sheet) -> frozenset[str]:
    """The first column, if pandas or R added it. One called `No` or `ID` may be what people know a row by."""
    header, cells = next(iter(sheet.cells.items()))
    numbers = cells.distinct[1:]
    is_counting = len(numbers) == len(sheet) > 1 and all(map(str.isdecimal, numbers))
    if is_counting and identifier(header) == "index":  # An index may also be a measure.
        is_counting = int(numbers[0]) < 2 and int(numbers[-1]) - int(numbers[0]) == len(numbers) - 1
    is_added = is_counting and sheet.columns[1:] and _ROW_NUMBERS.fullmatch(identifier(header))
    return frozenset([header] if is_added else [])


def with_variants_filled(sheet: Sheet) -> Sheet:
    """A shop's export gives a product's title only in the first of the rows that share its handle.

    The others get its words, but not its numbers, which a sum would then count again.
    """
    handle, *others = sheet.cells
    codes = sheet.cells[handle].codes
    is_later = np.append(False, (codes[1:] == codes[:-1]) & (codes[1:] > 0))[: len(codes)]
    stated_once = [header for header in others if not sheet.cells[header].codes[is_later].any()]
    names = [header for header in stated_once if identifier(header) in _NAMES]
    if not is_later.any() or not any(sheet.cells[header].codes[~is_later].all() for header in names):
        return sheet
    firsts = np.maximum.accumulate(np.where(is_later, 0, np.arange(len(codes))))
    filled = {
        header: Cells(cells.distinct, cells.codes[firsts])
        for header in stated_once
        if not holds_values((cells := sheet.cells[header]).distinct[:_SAMPLED])
    }
    is_variant = ~is_later
    for header in others:
        is_variant |= (sheet.cells[header].codes > 0) & ("image" not in header.lower())
    if not is_variant.all():
        logger.warning("%s only adds an image; such rows are left out.", sheet.where(int(is_variant.argmin())))
    return replace(sheet, cells=sheet.cells | filled).kept(is_variant)
