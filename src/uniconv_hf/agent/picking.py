"""Picks the moves or acts of one kind out of a turn's."""

from collections.abc import Iterable
from types import UnionType
from typing import TypeVar

_Kind = TypeVar("_Kind")


def every(kind: type[_Kind], items: Iterable[object] | None) -> list[_Kind]:
    return [item for item in items or () if isinstance(item, kind)]


def last(kind: type[_Kind], items: Iterable[object] | None) -> _Kind | None:
    return next(reversed(every(kind, items)), None)


def has(kind: type | UnionType, items: Iterable[object] | None) -> bool:
    return any(isinstance(item, kind) for item in items or ())
