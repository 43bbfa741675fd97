"""Works out the arrays of numbers that stand for a column in DuckDB. `query/catalog.py` says what each view holds."""

import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from datetime import date

import numpy as np

from uniconv_hf.language.text import bulk_keys
from uniconv_hf.query.catalog import Family, View
from uniconv_hf.tables.column import Column
from uniconv_hf.tables.links import loose_key

_EPOCH = date(1970, 1, 1).toordinal()
_ABSENT = -1
"""The key of a cell that the other column lacks. It equals none of them, and yet is not empty."""


def family_of(column: Column) -> Family:
    kind = column.slot.kind
    if kind in ("date", "time", "boolean"):
        return kind
    if kind in ("number", "count") or (column.is_ordered and not column.has_scale):
        return "number"
    return "step" if column.is_ordered else "text"


def row_view(column: Column, view: View, like: Column | None) -> np.ndarray:
    if view.name == "cell":
        return column.cells.codes
    if view.name in ("number", "order") and like is None and column.slot.kind == "time":
        return column.ranks  # A row's time may be on the next day.
    return _cell_view(column, view, like)[column.cells.codes]


def _cell_view(column: Column, view: View, like: Column | None) -> np.ndarray:
    """For each distinct cell."""
    cells, family = column.cells.distinct[1:], family_of(column)
    if like is not None:
        return _known({"link": _links, "key": _keys_like, "order": _order_like}[view.name](cells, like))
    if view.name == "key":
        ranks = column.cell_ranks[1:].tolist() if family in ("number", "date") else [np.nan] * len(cells)
        keys = [cell.casefold() for cell in cells] if column.slot.kind == "list" else column.keys[1:]
        firsts: dict[float | str, int] = {}
        meanings = (key if rank != rank else rank for rank, key in zip(ranks, keys, strict=True))
        return _known([firsts.setdefault(meaning, place) for place, meaning in enumerate(meanings, 1)])
    if family == "boolean":
        return _known([{"no": 0, "yes": 1}.get(cell, np.nan) for cell in cells])
    if view.name == "order" and family == "text":
        return _known(_order_like(cells, column))
    if view.name in ("month", "year"):
        days = np.nan_to_num(column.cell_ranks - _EPOCH) // 1
        months = days.astype("datetime64[D]").astype("datetime64[M]").astype(float) + 12 * 1970
        return np.where(np.isnan(column.cell_ranks), np.nan, months // 12 if view.name == "year" else months)
    return np.floor(column.cell_ranks) if view.name == "day" else column.cell_ranks


def _known(numbers: Sequence[float | None]) -> np.ndarray:
    """DuckDB reads NaN as NULL."""
    return np.array([np.nan, *numbers], float)


def _links(cells: list[str], target: Column) -> list[float | None]:
    places = {cell: place for place, cell in enumerate(target.cells.distinct)}
    if all(cell in places for cell in cells):
        return [places[cell] for cell in cells]
    alike = {loose_key(cell): place for cell, place in reversed(places.items())}
    return [places.get(cell) or alike.get(loose_key(cell)) for cell in cells]


def _keys_like(cells: list[str], other: Column) -> list[float | None]:
    def keys(texts: list[str]) -> list[str]:
        texts = list(map(loose_key, texts))
        return other.schema.spellings(texts, bulk_keys(texts)) if texts else []

    places = {key: place for place, key in enumerate(keys(other.items[1:]))}
    return [places.get(key, _ABSENT) for key in keys(cells)]


def _order_like(cells: list[str], other: Column) -> list[float | None]:
    if family_of(other) == "step":
        return [other.rank(cell) for cell in cells]
    alphabet = sorted(set(map(_letters, other.cells.distinct)))
    places = {text: place for place, text in enumerate(alphabet)}
    return [places.get(text) or bisect_left(alphabet, text) - 0.5 for text in map(_letters, cells)]


def _letters(cell: str) -> str:
    """Without case and accents."""
    if cell.isascii():
        return cell.lower()
    return "".join(
        letter for letter in unicodedata.normalize("NFKD", cell.casefold()) if not unicodedata.combining(letter)
    )
