"""Works out each bookable table's plan from its sheets. What the schema's `availability` states wins."""

import logging
import re
from collections.abc import Iterable, Mapping

import numpy as np

from uniconv_hf.diary.hours import CLOSES, days_in
from uniconv_hf.diary.lengths import DAY, LENGTH, PARTY, minutes_of, unit_minutes
from uniconv_hf.diary.plan import Plan
from uniconv_hf.diary.rotas import OF_CLOSURES, OF_SHIFTS, business_hours, closure_tables, hours_table, rotas
from uniconv_hf.errors import UniConvError
from uniconv_hf.language.text import plain_name
from uniconv_hf.schema import NO_LINK, UNLIMITED, Availability, Domain, Schema, Slot
from uniconv_hf.tables import Database
from uniconv_hf.tables.audience import Withheld
from uniconv_hf.tables.inference import detail_fields

logger = logging.getLogger(__name__)

_STAFF = re.compile(
    r"staff|stylist|therapist|doctor|dentist|vets?(?:_|$)|practitioner|provider|barber|groomer|technician|mechanic"
    r"|instructor|teacher|tutor|trainer|coach|physio|clinician|nurse|artist|consultant|advis[eo]r|employee|team"
    r"|(?:^|_)(?:who|with|(?:done|offered|performed|provided)_by)$"
)
_LEFT = re.compile(
    r"(?:place|space|spot|seat|ticket|slot)s?_(?:left|available|remaining|free)|^(?:remaining|available)_"
)
_SIZE = re.compile(r"(?:^|_)(?:seats|sleeps|capacity|covers|occupancy|guests|people|persons|party|players|size)(?:_|$)")
_PLACES = re.compile(r"(?:^|_)(?:places|spaces|spots|tickets)(?:_|$)")
_SOLD_BY_NUMBER = re.compile(r"tickets|quantity|places|seats")
_STATUS = re.compile(r"^(?:(?:booking_|slot_)?status|availability|(?:is_)?(?:available|booked|taken|free)|sold_out)$")
_OWN_DATE = re.compile(
    r"^(?:date|day|when|starts?|begins|(?:start|class|event|slot|session|departure)_date|date_time)$"
)
_NUMBERS = ("number", "count")
_MAX_NAMES = 5000


def plans_of(database: Database, trained: Schema) -> dict[str, Plan]:
    """A domain that the model was trained on is a directory of venues, and has none unless its schema states one."""
    plans = {}
    for domain in database.domains:
        spec, known = database.schema.domains[domain], trained.domains.get(domain)
        is_directory = known is not None and known.booking == spec.booking and spec.availability is None
        if spec.booking is not None and database.has_rows(domain) and not is_directory:
            plans[domain] = _plan(database, domain, spec)
    for own in _withheld_from_the_diary(database) if plans else ():
        logger.warning("Bookings take no account of %s, which is withheld. %s", own.name, own.remedy)
    return plans


def _withheld_from_the_diary(database: Database) -> list[Withheld]:
    """What seems to say when people are there, and cannot be heeded as this audience does not get it."""
    patterns = (_STAFF, OF_CLOSURES, OF_SHIFTS)
    tables = [own for own in database.withheld if own.slot is None and own.domain not in database.domains]
    return [own for own in tables if any(pattern.search(own.domain) for pattern in patterns)]


def likely_availability(database: Database, domain: str) -> Availability:
    """What would be inferred if a table took bookings for a party, and for a day and a time unless it has its own."""
    spec = database.schema.domains[domain]
    is_timetable = any(slot.kind == "time" for slot in spec.slots.values())
    names = ["booking_people"] if is_timetable else ["booking_people", "booking_date", "booking_time"]
    slots = spec.slots | {name: Slot.model_validate(detail_fields(name)) for name in names}
    return _plan(database, domain, spec.model_copy(update={"booking": names, "slots": slots})).availability


def _plan(database: Database, domain: str, spec: Domain) -> Plan:
    key = str(spec.key)
    details = {name: spec.slots[name].kind for need in spec.booking or () for name in need.split("|")}
    columns = {
        name: slot.kind
        for name, slot in database.schema.domains[domain].slots.items()
        if database.has_cells(domain, name)
    }
    day = spec.day_slot if spec.day_slot in details and spec.day_slot not in columns else None
    time = _first({name: kind for name, kind in details.items() if name not in columns}, ["time"])
    clocks = [name for name, kind in columns.items() if kind == "time" and not (time or LENGTH.search(name))]
    start = next((name for name in clocks if not re.search(f"{CLOSES.pattern}|open|check", name)), None)
    dated = None if day else _first(columns, ["date"], _OWN_DATE) or (start and _first(columns, ["date"]))
    weekly = None if day or dated else _weekday_column(database, domain, columns)
    stated = _stated(database, domain, columns, details)
    is_timetabled = bool(dated or weekly or start)
    needs = None if is_timetabled or not day else _needs(database, domain, columns)
    counted = [name for name, kind in details.items() if kind == "count"]
    lasts = next((name for name in counted if unit_minutes(name)), None) or _length(database, domain, columns)
    size = _first(columns, _NUMBERS, _SIZE) if any(map(PARTY.search, counted)) else None
    is_by_number = any(map(_SOLD_BY_NUMBER.search, counted))
    places = _first(columns, _NUMBERS, _LEFT)
    if is_timetabled or is_by_number:
        places = places or _first(columns, _NUMBERS, _PLACES) or size or _first(columns, _NUMBERS, re.compile("capac"))
    places = None if "capacity" in stated else places
    inferred = {
        "lasts": lasts,
        "needs": needs,
        "places": places,
        "fits": None if places or "places" in stated else size,
    }
    found: dict[str, object] = inferred | stated
    found = {field: None if value == NO_LINK else value for field, value in found.items()}
    if not (found["needs"] or found["places"]):
        found.setdefault("capacity", UNLIMITED if is_by_number or not (day or dated or weekly) else "1")

    listed = str(found["needs"] or key)
    names = set(map(str.casefold, database.column(domain, listed).items[1:_MAX_NAMES]))
    refers_to = spec.slots[listed].refers_to or ""
    staff = (refers_to.partition(".")[0] or _table_of(database, domain, names)) if found["needs"] else None
    staff = staff if staff in database.domains else None
    if staff:
        names |= set(map(str.casefold, database.column(staff, str(database.schema.domains[staff].key)).items[1:]))
    found.setdefault("hours", hours_table(database, names))
    found.setdefault("closed", closure_tables(database))
    availability = Availability.model_validate(found)
    status = _first(columns, ["category", "boolean", "choice", "text"], _STATUS)
    id_column = next((n for n, kind in columns.items() if kind == "code" and _are_unique(database, domain, n)), None)
    return Plan(
        domain,
        spec,
        availability,
        day_detail=day,
        time_detail=time,
        date_column=dated,
        weekday_column=weekly,
        time_column=start,
        end_column=next((name for name in clocks if CLOSES.search(name)), None),
        status_column=status,
        id_column=id_column,
        namesakes=_namesakes(database, domain, key),
        apart=(id_column,) if id_column else _telling(database, domain, columns, {status, availability.places}),
        hours=business_hours(database, availability.hours, availability.closed or [], names),
        staff=staff,
        rotas=rotas(database, staff, availability.closed or [], names),
    )


def _stated(database: Database, domain: str, columns: Mapping[str, str], details: Mapping[str, str]) -> dict:
    own = database.schema.domains[domain].availability or Availability()
    stated = own.model_dump(exclude_none=True)

    def resolved(field: str, value: str) -> str:
        is_table = field in ("hours", "closed")
        known = [*database.domains] if is_table else [*columns, *(details if field == "lasts" else ())]
        name = (is_table and database.domain_of(value)) or plain_name(value)
        is_literal = (field == "capacity" and (value.isdecimal() or value == UNLIMITED)) or value == NO_LINK
        is_literal &= field != "closed"
        if is_literal or (field == "lasts" and name not in known and value[:1].isdecimal() and minutes_of(value)):
            return value
        if name not in known:
            raise UniConvError(f"The availability of {domain} has {field}: {value}; use one of {', '.join(known)}.")
        return name

    closed = {"closed": [resolved("closed", name) for name in stated.pop("closed")]} if "closed" in stated else {}
    return {field: resolved(field, value) for field, value in stated.items()} | closed


def _first(kinds: Mapping[str, str], wanted: Iterable[str], pattern: re.Pattern[str] | None = None) -> str | None:
    return next((n for n, kind in kinds.items() if kind in wanted and (not pattern or pattern.search(n))), None)


def _weekday_column(database: Database, domain: str, columns: Mapping[str, str]) -> str | None:
    named = (name for name in columns if re.fullmatch(r"(?:week_?)?days?|day_of_(?:the_)?week|when", name))
    return next((name for name in named if all(map(days_in, database.column(domain, name).items[1:]))), None)


def _length(database: Database, domain: str, columns: Mapping[str, str]) -> str | None:
    """A car's length is none, as its cells have no unit of time."""
    for name in (name for name in columns if LENGTH.search(name) or name in ("time", "hours")):
        slot, cell = database.schema.slot(domain, name), database.column(domain, name).items[1]
        has_unit = unit_minutes(f"{slot.unit} {name}") or re.search(r"(?i)\d ?(?:h\b|hr|hour|min)", cell)
        is_length = has_unit or (name == "duration" and not slot.unit)
        if is_length and (LENGTH.search(name) or slot.kind == "number") and (minutes_of(cell) or DAY) < 400 * DAY:
            return name
    return None


def _needs(database: Database, domain: str, columns: Mapping[str, str]) -> str | None:
    """A column of people: by its own name, or by that of the table which it refers to."""
    spec = database.schema.domains[domain]
    worded = [name for name, kind in columns.items() if kind in ("list", "category") and name != spec.key]
    targets = {name: (spec.slots[name].refers_to or "").partition(".")[0] for name in worded}
    is_staff = bool(_STAFF.search(domain))
    return next((n for n in worded if not is_staff and (_STAFF.search(n) or _STAFF.search(targets[n]))), None)


def _table_of(database: Database, domain: str, names: set[str]) -> str | None:
    """The one whose rows have most of these names."""
    for other in (other for other in database.domains if other != domain and database.has_rows(other)):
        key = str(database.schema.domains[other].key)
        cells = database.column(other, key).items[1:_MAX_NAMES]
        if 2 * len(names.intersection(map(str.casefold, cells))) > len(names) and _are_unique(database, other, key):
            return other
    return None


def _are_unique(database: Database, domain: str, column: str) -> bool:
    return _kinds_of_row(database, domain, [column]) == database.count(domain, {})


def _kinds_of_row(database: Database, domain: str, columns: list[str]) -> int:
    codes = np.zeros(1, np.int64)
    for column in columns:
        cells = database.column(domain, column).cells
        codes = np.unique(codes * len(cells.distinct) + cells.codes, return_inverse=True)[1]
    return int(codes.max()) + 1


def _namesakes(database: Database, domain: str, key: str) -> frozenset[str]:
    cells = database.column(domain, key).cells
    return frozenset(cells.distinct[code].casefold() for code in np.flatnonzero(np.bincount(cells.codes) > 1))


def _telling(database: Database, domain: str, columns: Mapping[str, str], changing: set[str | None]) -> tuple[str, ...]:
    """The fewest columns that tell namesakes apart. Numbers come last, since prices and mileages change."""
    chosen = [str(database.schema.domains[domain].key)]
    known, size = _kinds_of_row(database, domain, chosen), database.count(domain, {})
    steady = [name for name, kind in columns.items() if name not in changing and kind != "prose"]
    for name in sorted(steady, key=lambda name: columns[name] in _NUMBERS):
        if known < size and (more := _kinds_of_row(database, domain, [*chosen, name])) > known:
            chosen, known = [*chosen, name], more
    return tuple(chosen[1:])
