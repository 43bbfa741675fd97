"""Finds the sheets that say when a business and its people are there: hours, rotas, closed dates and leave."""

import logging
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import date, timedelta

from uniconv_hf.dialogue import Row
from uniconv_hf.diary.hours import CLOSES, Hours, Spans, Week, merged_weeks, times_of, week_of, weekday_columns
from uniconv_hf.language.dates import cell_date
from uniconv_hf.query.tree import Answer, Field
from uniconv_hf.tables import Database
from uniconv_hf.tables.column import items_of

logger = logging.getLogger(__name__)

_OF_HOURS = re.compile(r"hour|opening|times?$|^open")
OF_SHIFTS = re.compile(r"hour|rota|roster|shift|schedule|availab|working")
OF_CLOSURES = re.compile(r"clos(?:ed|ure|ing)|holiday|blackout|blocked|leave|absence|vacation|(?:^|_)off$|unavailab")
_NAMES_A_PERSON = re.compile(r"staff|who|person|employee")
_MAX_ROWS, _MAX_DAYS = 5000, 731


def hours_table(database: Database, names: Collection[str]) -> str | None:
    """One that is called so, or that is only days and their hours. `names` are of people, who make a table a rota."""
    for domain in _side_tables(database):
        rows = sheet(database, domain)
        is_plain = len(rows) <= 14 and {"day", "days"} & rows[0].keys() and any(map(times_of, rows))
        is_plain = is_plain and database.schema.domains[domain].key in ("day", "days")
        is_named = _OF_HOURS.search(domain) and any(map(week_of, rows))
        if (is_plain or is_named) and not any(_people(row, names) for row in rows):
            return domain
    return None


def business_hours(database: Database, table: str | None, closed: list[str], names: Collection[str]) -> Hours:
    rows = sheet(database, table) if table else []
    dates = {day: times_of(row) or () for row in rows for day in _dates(row)}
    weeks = [week for row in rows if not _dates(row) and (week := _opening_week(row, rows))]
    for row in (row for domain in closed for row in sheet(database, domain)):
        if not _people(row, names) and not any(_NAMES_A_PERSON.search(n) and not _is_all(c) for n, c in row.items()):
            dates |= dict.fromkeys(_dates(row), _reduced_hours(row))
    return Hours(merged_weeks(weeks) if weeks else None, dates)


def closure_tables(database: Database) -> list[str]:
    named = [domain for domain in _side_tables(database) if OF_CLOSURES.search(domain)]
    return [domain for domain in named if any(map(_dates, sheet(database, domain)))]


def rotas(database: Database, staff: str | None, closed: list[str], names: Collection[str]) -> dict[str, Hours]:
    """Each one's hours by their own row, or else by a rota's rows, less their leave."""
    weeks: dict[str, list[Week]] = {}
    dates: dict[str, dict[date, Spans]] = {}
    shifts = [domain for domain in _side_tables(database) if OF_SHIFTS.search(domain) and domain not in closed]
    for domain in dict.fromkeys([*shifts, *filter(None, [staff])]):
        listed, rows = set(weeks), sheet(database, domain)
        is_by_day = any(weekday_columns(row) for row in rows)
        for name, row in [(one, own) for own in rows for one in _people(own, names, is_whole=domain == staff)]:
            if domain != staff and (days := _dates(row)):  # A rota by dates has nobody in on the others.
                weeks.setdefault(name, [])
                own = dates.setdefault(name, {})
                own |= {day: (*own.get(day, ()), *(times_of(row) or ())) for day in days}
            elif name not in listed and ((week := week_of(row)) is not None or is_by_day):
                weeks.setdefault(name, []).append(week or {})
    for row in (row for domain in closed for row in sheet(database, domain)):
        for name in _people(row, names):
            dates.setdefault(name, {}).update(dict.fromkeys(_dates(row), ()))
    return {
        name: Hours(merged_weeks(weeks[name]) if name in weeks else None, dates.get(name, {}))
        for name in {*weeks, *dates}
    }


def sheet(database: Database, domain: str) -> list[Row]:
    """Times keep the owner's spelling, which alone tells "5:30" from "05:30"."""
    rows, slots = database.rows(domain), database.schema.domains[domain].slots
    for name in (name for name, slot in slots.items() if slot.kind == "time"):
        own = [row for row in rows if name in row]
        spelt = database.as_spelt(Answer([name], [(row[name],) for row in own]), [Field(domain, name)])
        for row, (cell,) in zip(own, spelt.rows, strict=True):
            row[name] = str(cell)
    return rows


def _side_tables(database: Database) -> Iterator[str]:
    for domain in database.domains:
        if database.schema.domains[domain].booking is None and 0 < database.count(domain, {}) <= _MAX_ROWS:
            yield domain


def _opening_week(row: Row, rows: list[Row]) -> Week | None:
    """Where other days have hours, a day with none that can be read is closed."""
    week = week_of(row)
    if not week or Hours(week).has_times or times_of(row) is not None or weekday_columns(row):
        return week
    if row.keys() & {"open", "opens", "hours"} and any(map(times_of, rows)):
        logger.warning("The hours in %r cannot be read, so nothing is booked then.", ", ".join(row.values()))
    is_shut = any(map(times_of, rows)) or any(cell.lower() in ("no", "closed") for cell in row.values())
    return dict.fromkeys(week, ()) if is_shut else week


def _reduced_hours(row: Row) -> Spans:
    """Only columns that speak of opening give a closed date hours: others may say when it is shut."""
    return (times_of(row) or ()) if any(name.startswith("open") for name in row) else ()


def _is_all(cell: str) -> bool:
    return cell.lower() in ("all", "everyone", "everybody", "all staff")


def _people(row: Row, names: Collection[str], is_whole: bool = False) -> list[str]:
    """A table of staff may name a manager too, so there only the first name in a row counts."""
    found = [item for cell in row.values() for item in map(str.casefold, [cell, *items_of(cell)]) if item in names]
    return list(dict.fromkeys(found))[: 1 if is_whole else None]


def _dates(row: Row) -> list[date]:
    """Its one date, or all from its first to its last."""
    found: dict[str, date] = {}
    for name, cell in row.items():
        for at, part in enumerate(re.split(r" (?:-|–|to) ", cell)):
            with suppress(ValueError):
                found[f"{name}_to" if at else name] = date.fromisoformat((cell_date(part) or "")[:10])
    first = next(iter(found.values()), None)
    if first is None:
        return []
    last = next((day for name, day in found.items() if CLOSES.search(name) or "last" in name), first)
    return [first + timedelta(step) for step in range(min(max((last - first).days, 0), _MAX_DAYS) + 1)]
