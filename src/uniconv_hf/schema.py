"""What an assistant can talk about: domains, their slots, and how each slot meets its table."""

import logging
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal, Self

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from uniconv_hf.dialogue import DONTCARE, Pair
from uniconv_hf.errors import UniConvError, first_problem
from uniconv_hf.language.dates import WEEKDAYS
from uniconv_hf.language.text import identifier, joined_keys, plain_name, word_key
from uniconv_hf.language.times import parse_time

logger = logging.getLogger(__name__)

FORMAT_VERSION = 3
"""Version 2 adds kinds and fields, and version 3 links. A schema that states no version is read as version 1."""
REFERENCE = "ref"
"""The slot of a booking's reference. A user who requests it asks for the booking."""
NAMED_KINDS = ("name", "place")
NO_LINK = "none"
"""As a slot's `refers_to`, it keeps a link from being inferred."""
UNLIMITED = "unlimited"
COUNT = "choice"
"""The placeholder for the number of matching rows."""

SlotKind = Literal[
    "text", "name", "place", "choice", "boolean", "time", "count", "code", "category", "list", "number", "date", "prose"
]
BOOLEANS = dict.fromkeys("yes y true t 1 free x ✓ ✔ ✅".split(), "yes") | dict.fromkeys(
    "no n false f 0 ✗ ✘ ❌".split(), "no"
)

_SIGN = re.compile(r"(?<=\w)[+#]+$|(?<=\b[A-Za-z])-$|(?<=\bAB|\bab)-$")
_LIMIT = r"^(?:\d{1,6}|[0-2]?\d:[0-5]\d)$"
_SIGNS = ("+", "#", "-")


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)


class Slot(_Record):
    kind: SlotKind = "text"
    tracked: bool = True
    """Whether the slot is part of the state. An untracked one can only be asked about."""
    filter: Literal["equal", "at_most", "at_least", "none"] = "equal"
    label: str = ""
    """What people call the slot, if not by its name."""
    columns: list[str] = []
    """Other names that its column may have."""
    values: list[str] = []
    phrases: list[str] = []
    """Ways to state a value after the domain's noun, such as `in the {}`. Replies use the first."""
    questions: list[str] = []
    """Ways to ask for a value. Replies use the first."""
    pattern: str | None = None
    """A regular expression for the slot's values in replies. Its first group, if it has one, is the value."""
    cue: str | None = None
    """A regular expression for words that show a reply is speaking of this slot."""
    earliest: str | None = Field(default=None, pattern=r"^[01]\d:[0-5]\d$")
    """A time before this one, with neither a.m. nor a leading zero, means p.m."""
    example: str | None = None
    """What the demo booking gives for a slot that a booking supplies."""
    words: list[str] = []
    """Other words that people use for the column."""
    synonyms: dict[str, list[str]] = {}
    """Other words for each of these cells."""
    unit: str = ""
    """Of a number, where its cell has none, and the one in which numbers are compared."""
    decimal: Literal["point", "comma"] = "point"
    dates: Literal["day_first", "month_first"] | None = None
    """How a date such as 03/04/2027 is read."""
    minimum: str | None = Field(default=None, pattern=_LIMIT)
    maximum: str | None = Field(default=None, pattern=_LIMIT)
    """Of a booking's detail: a count, a time as `HH:MM`, or for its day the days from today."""
    hidden: bool | None = None
    """True leaves the column out when its table is read, and false publishes one that would be withheld."""
    refers_to: str | None = Field(default=None, pattern=rf"^(?:.+\..+|{NO_LINK})$")
    """The `table.column` that holds each of this column's cells, as with a foreign key."""
    tolerant: bool = False
    """A cell that is not of the slot's kind, or a row without its name, gives a warning and not an error."""

    @field_validator("pattern", "cue")
    @classmethod
    def _compiles(cls, expression: str | None) -> str | None:
        try:
            re.compile(expression or "")
        except re.error as error:
            raise ValueError(f"{expression!r} is not a regular expression ({error})") from None
        return expression

    @model_validator(mode="after")
    def _limits_fit_its_kind(self) -> Self:
        if any((":" in limit) != (self.kind == "time") for limit in (self.minimum, self.maximum) if limit):
            raise ValueError("a time's minimum and maximum are written HH:MM, and any other's as whole numbers")
        return self

    @property
    def filters(self) -> bool:
        return self.tracked and self.filter != "none"


class Availability(_Record):
    """What a booking takes up. Whatever is left out is inferred, and `none` keeps a field from being so."""

    lasts: str | None = None
    """A column, a detail such as hours or nights, or a length such as "90 min"."""
    needs: str | None = None
    """A column of people or things, of which a booking takes one."""
    hours: str | None = None
    """A table of opening hours."""
    closed: list[str] | None = None
    """Tables of closed dates, and of people's leave."""
    capacity: str | None = None
    """How many bookings a row takes at once: a number, a column, or `unlimited`."""
    places: str | None = None
    """A column of places, which parties share."""
    fits: str | None = None
    """A column with the largest party."""

    @field_validator("closed", mode="before")
    @classmethod
    def _listed(cls, tables: object) -> object:
        return ([] if tables == NO_LINK else [tables]) if isinstance(tables, str) else tables


class Domain(_Record):
    slots: dict[str, Slot]
    key: str | None = None
    """The column that names a row. A domain without one has no table."""
    title: list[str] = []
    """The columns that together name a row in replies, if the key alone does not: a make and a model."""
    shown: list[str] = []
    """The columns that a list of rows gives unasked."""
    nouns: list[str] = []
    """What people call one of its rows. Replies use the first."""
    needs: list[str] = []
    """The slots needed before a row is offered. `a|b` is met by either."""
    booking: list[str] | None = None
    """The slots that a booking needs, or None where nothing can be booked."""
    availability: Availability | None = None
    buckets: list[int] = Field(default=[1, 2, 3, 4, 5], min_length=5, max_length=5)
    """The lower bounds of the database pointer's buckets, after the one for no match."""
    hidden: bool | None = None
    """As for a slot, of the whole table."""

    @property
    def day_slot(self) -> str | None:
        """The one that holds a booking's day: a detail, or else a column of weekdays, as a timetable has."""
        days = [n for n, slot in self.slots.items() if slot.kind == "date" or tuple(slot.values) == WEEKDAYS]
        details = [name for name in days if self.slots[name].filter == "none"]
        weekdays = [name for name in days if self.slots[name].values]
        return next(iter(details + weekdays), None) if self.booking is not None else None

    def name_of(self, row: Mapping[str, str]) -> str:
        return " ".join(row[column] for column in self.title if column in row) or row[str(self.key)]

    @staticmethod
    def unmet(needs: list[str], values: Mapping[str, str]) -> list[str]:
        """The slots to ask for before `needs` are met."""
        options = [need.split("|") for need in needs]
        return [slots[0] for slots in options if values.keys().isdisjoint(slots)]

    @model_validator(mode="after")
    def _names_its_own_slots(self) -> Self:
        named = [slot for need in self.needs + (self.booking or []) for slot in need.split("|")]
        named += [*self.title, *self.shown, *([] if self.key is None else [self.key])]
        named += [REFERENCE] if self.booking is not None else []
        if unknown := [slot for slot in named if slot not in self.slots]:
            raise ValueError(f"{unknown[0]!r} is not among the domain's slots; add it there")
        return self


class Schema(_Record):
    format_version: int = 1
    domains: dict[str, Domain] = Field(min_length=1)
    acts: list[str] = []
    variants: dict[str, str] = {}
    """Spellings that count as another, such as `center: centre`."""
    local_words: list[str] = []
    """Words of the training replies that are true only where the corpus was collected. Replies never use them."""
    complete: bool = False
    """Whether the tables and columns that it does not list stay out."""

    @field_validator("format_version")
    @classmethod
    def _is_readable(cls, version: int) -> int:
        if version > FORMAT_VERSION:
            raise ValueError(f"version {version} is newer than this release reads; upgrade uniconv-hf")
        return version

    @model_validator(mode="after")
    def _names_fit_placeholders(self) -> Self:
        for name in (*self.domains, *(slot for domain in self.domains.values() for slot in domain.slots)):
            if name != (fit := plain_name(name)) or not name:
                raise ValueError(f"{name!r} cannot be a name; use small letters, digits and _, as in {fit or 'a_b'!r}")
        if any(COUNT in domain.slots for domain in self.domains.values()):
            raise ValueError(f"{COUNT!r} stands for the number of matches; give the slot another name")
        return self

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return cls.model_validate(read_yaml(path))
        except ValidationError as error:
            raise UniConvError(f"{path}: {first_problem(error)}") from None

    def save(self, path: Path) -> None:
        fields = {"format_version": self.format_version} | self.model_dump(exclude_defaults=True)
        path.write_text(yaml.safe_dump(fields, sort_keys=False, allow_unicode=True, width=120), encoding="utf-8")

    @cached_property
    def pairs(self) -> list[Pair]:
        """Every valid (domain, slot), tracked or not."""
        return [(name, slot) for name, domain in self.domains.items() for slot in domain.slots]

    @cached_property
    def tracked_pairs(self) -> list[Pair]:
        return [pair for pair in self.pairs if self.slot(*pair).tracked]

    @cached_property
    def slot_names(self) -> list[str]:
        return list(dict.fromkeys(slot for _, slot in self.pairs))

    def slot(self, domain: str, slot: str) -> Slot:
        if domain not in self.domains:
            raise UniConvError(f"Unknown domain {domain!r}; use one of {', '.join(self.domains)}.")
        slots = self.domains[domain].slots
        if slot not in slots:
            known = ", ".join(name for name, own in slots.items() if not own.hidden)
            raise UniConvError(f"Unknown slot {slot!r} for {domain}; use one of {known}.")
        return slots[slot]

    def label(self, domain: str, slot: str) -> str:
        return self.slot(domain, slot).label or slot.replace("_", " ")

    def noun(self, domain: str) -> str:
        return next(iter(self.domains[domain].nouns), domain.replace("_", " "))

    def key_columns(self, domain: str) -> list[str]:
        """The names that the column which names a row may have."""
        key = str(self.domains[domain].key)
        return [key, *self.slot(domain, key).columns, f"{domain} {key}", domain]

    def match_columns(self, domain: str, columns: Iterable[str]) -> dict[str, str]:
        """The slot of each column that has one, by the column's identifier. A slot's own name beats its others."""
        spec, free = self.domains[domain], set(map(identifier, columns))
        names = [(slot, slot) for slot in spec.slots]
        names += [(other, name) for name, slot in spec.slots.items() for other in (slot.label, *slot.columns) if other]
        names += [(other, spec.key) for other in self.key_columns(domain)] if spec.key else []
        slots: dict[str, str] = {}
        for name, slot in names:
            if identifier(name) in free and slot not in slots.values():
                slots.setdefault(identifier(name), slot)
        return slots

    @cached_property
    def _variants(self) -> dict[str, str]:
        return {joined_keys(old): joined_keys(new) for old, new in self.variants.items()}

    def spelling(self, value: str) -> str:
        """Text without its case, accents, spacing, punctuation, leading "the" and known spelling variants."""
        return self._spelling(joined_keys(value), value)

    def spellings(self, values: Sequence[str], keys: Sequence[str]) -> list[str]:
        """The same for many values, given their `bulk_keys`."""
        return [self._spelling(key.replace(" ", ""), value) for key, value in zip(keys, values, strict=True)]

    def _spelling(self, key: str, value: str) -> str:
        if value.endswith(_SIGNS) and (sign := _SIGN.search(value)):  # C++ is not C, nor A- A+.
            key += sign[0]
        return self.variant(key) or value.strip()  # A price range may be written ££.

    def variant(self, key: str) -> str:
        """The spelling that another counts as."""
        return self._variants.get(key, key)

    def canonical(self, domain: str, slot: str, value: str) -> str:
        """The form in which two values of a slot are compared. It is not for display."""
        spec = self.slot(domain, slot)
        return value.lower() if spec.kind == "number" else self.spelling(self._by_kind(spec, value, None))

    def normalise(self, domain: str, slot: str, value: str) -> str:
        """A value as a state holds it: lower case, times as `HH:MM`, counts as digits, closed sets as listed."""
        spec = self.slot(domain, slot)
        value = self._by_kind(spec, " ".join(value.lower().split()), spec.earliest)
        spelling = self.spelling(value)
        return next((known for known in (DONTCARE, *spec.values) if self.spelling(known) == spelling), value)

    @staticmethod
    def _by_kind(spec: Slot, value: str, earliest: str | None) -> str:
        if spec.kind == "time":
            return parse_time(value, earliest) or value
        if spec.kind == "boolean":
            return BOOLEANS.get(identifier(value) or value, value)
        if spec.kind == "count" and word_key(value).isdecimal() and value.isalnum():
            return word_key(value)
        return value


class _StrictLoader(yaml.BaseLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if (name := str(key.value).lower()) in seen:
                raise yaml.MarkedYAMLError(problem=f"{name!r} is given twice", problem_mark=key.start_mark)
            seen.add(name)
        return super().construct_mapping(node, deep)


class _MergingLoader(yaml.BaseLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        found: dict[str, Any] = {}
        for key, value in node.value:
            pair: Any = super().construct_mapping(yaml.MappingNode(node.tag, [(key, value)]), deep)
            found = merged(found, pair)
        return found


def merged(first: Mapping[str, Any], second: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of both, as when a key is repeated. Where they differ, hiding wins, and otherwise the second."""
    found = dict(first)
    for key, new in second.items():
        old = found.get(key, "")
        if isinstance(old, dict) and isinstance(new or {}, dict):
            found[key] = merged(old, new or {})
        elif key == "hidden" and str(old).lower() in ("true", "yes", "on", "y", "t", "1"):
            continue
        else:
            if old not in ("", new) and key != "hidden":
                logger.warning("%r is given twice, as %r and as %r; the second is used.", key, old, new)
            found[key] = new
    return found


def read_yaml(path: Path, is_strict: bool = False) -> Any:
    """Scalars stay text: otherwise YAML reads `no` as false and `10:00` as 600.

    A strict file repeats no key. In any other, what stands under a repeated key is merged.
    """
    try:
        return yaml.load(path.read_bytes(), _StrictLoader if is_strict else _MergingLoader)
    except yaml.reader.ReaderError:
        raise UniConvError(f"{path} is not plain UTF-8 text; save it again as UTF-8.") from None
    except (yaml.YAMLError, RecursionError) as error:
        raise UniConvError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None


@cache
def multiwoz_schema() -> Schema:
    """The five MultiWOZ domains, which are also the packaged model's."""
    return Schema.load(Path(__file__).parent / "schemas" / "multiwoz.yaml")
