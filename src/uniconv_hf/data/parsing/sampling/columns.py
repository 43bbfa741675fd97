"""Sorts a table's columns into the classes that wordings ask for, and words their labels and cells.

A class says what may be left unsaid. "Under £500" needs no label only where one column is in pounds.
"""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import date
from random import Random
from typing import Any

from uniconv_hf.data.parsing.example import Invented
from uniconv_hf.data.reading.phrasings import Field
from uniconv_hf.language.nouns import plural, singular
from uniconv_hf.query import tree
from uniconv_hf.reading import Kind

_AMOUNT = re.compile(r"([£$€]?)(\d[\d,]*(?:\.\d+)?)( ?[^\d\s][^\d]*)?")
_DATE = re.compile(r"[12]\d{3}-(0[1-9]|1[0-2])-[0-3]\d")
_TIME = re.compile(r"([01]?\d|2[0-3]):[0-5]\d")
_CURRENCIES = {"£": ("pounds", "quid"), "$": ("dollars", "bucks"), "€": ("euros",)}
_SMALL = "zero one two three four five six seven eight nine ten".split()


class Unfit(Exception):
    """The table has nothing that a wording needs."""


@dataclass(frozen=True, eq=False)
class Column:
    field: tree.Field
    cells: list[str]
    unit: str
    classes: frozenset[str]
    words: dict[str, list[str]]
    """Its labels by their form, and the adjectives of its scale."""


@dataclass(frozen=True, eq=False)
class Subject:
    """A table that questions can be about."""

    database: Invented
    name: str
    nouns: list[str]
    columns: dict[str, list[Column]]
    """By class."""
    words: frozenset[str]
    """The stems of all the words in its database."""


def subjects_of(database: Invented, patterns: dict[str, Any]) -> dict[str, Subject]:
    tables = database.tables.values()
    said = [text for table in tables for f in table.fields.values() for text in (*table.nouns, *f.labels, *f.cells)]
    words, subjects = stems(" ".join(said)), {}
    for name, table in database.tables.items():
        by_class: dict[str, list[Column]] = {}
        for column in _columns(database, name, patterns):
            for one in column.classes:
                by_class.setdefault(one, []).append(column)
        # A noun that is also a cell would be a filter.
        cells = {cell.lower() for field in table.fields.values() for cell in field.cells}
        nouns = [noun for noun in table.nouns if noun.lower() not in cells and not re.search(r"^some| to ", noun)]
        subjects[name] = Subject(database, name, nouns or table.nouns[:1], by_class, words)
    return subjects


def stems(text: str) -> frozenset[str]:
    return frozenset(word[:4] for word in re.findall(r"[a-z]{3,}", text.lower().replace("s ", " ").removesuffix("s")))


def in_plural(noun: str) -> str:
    head, of, rest = noun.partition(" of ")
    return plural(singular(head)) + of + rest


def _columns(database: Invented, name: str, patterns: dict[str, Any]) -> list[Column]:
    fields = database.tables[name].fields
    sources = {link.source for link in database.links}
    shapes = {key: _shape(field) for key, field in fields.items()}
    # Only one column names the rows. Others name people or firms, and need their label as categories do.
    keys = [key for key, field in fields.items() if not re.search(patterns["identifier"], field.labels[0], re.I)]
    names = [key for key in fields if shapes[key] == "name" and (key in keys[:1] or key in ("name", "title"))]
    shapes |= {key: "cat" for key in fields if shapes[key] == "name" and key not in names[:1]}
    units = {key: _unit(field) if shapes[key] == "num" else "" for key, field in fields.items()}
    scales = {key: _scale(field, shapes[key], patterns["scales"]) for key, field in fields.items()}
    holders = Counter(cell for field in fields.values() for cell in {cell.lower() for cell in field.cells})
    labels = Counter(label for field in fields.values() for label in field.labels)
    columns = []
    for key, field in fields.items():
        shape, own = shapes[key], [label for label in field.labels if labels[label] == 1]
        cells = [
            cell for cell in field.cells if re.fullmatch(r"[\w£$€][^\[\]{}\n]{0,44}", cell) and cell == cell.strip()
        ]
        if field.is_detail or tree.Field(name, key) in sources or not own or not cells or not shape:
            continue
        if shape != "name" and key not in keys:
            continue
        words = {form: [one for one in own if re.search(found, one)] for form, found in patterns["forms"].items()}
        words["label"] = words["label"] or own
        classes = {shape} | {
            one for one, (of, found) in patterns["classes"].items() if shape in of and re.search(found, own[0], re.I)
        }
        if field.kind == Kind.NAME and shape == "cat":
            classes = (classes - {"key"}) | {"labelled"}
        if shape == "cat" and "town" not in classes and 3 * sum(", " in cell for cell in cells) > len(cells):
            classes, cells = classes | {"list"}, [item for cell in cells for item in cell.split(", ") if item]
        if "list" in classes:
            classes -= {"cat", "key", "word"}
        if shape == "cat" and all(holders[c.lower()] == 1 and re.search("[A-Za-z]{3}", c) for c in cells):
            classes |= {"plain"} if "list" not in classes and "labelled" not in classes else set()
        if "plain" not in classes:
            classes -= {"town", "trait", "sort"}
        elif cells[0].islower():
            classes.add("trait")
        if shape == "name" and re.search(patterns["people"], database.tables[name].nouns[0]):
            classes.add("person")
        if units[key] and list(units.values()).count(units[key]) == 1:
            classes.add("unit")
        if shape == "num" and words["plural"] and all(cell.isdecimal() for cell in cells):
            classes.add("tally")
            words["label"] = words["label"] + [f"number of {label}" for label in words["plural"]]
        if shape in ("date", "year") and sum(one in ("date", "year") for one in shapes.values()) == 1:
            classes.add(f"only{shape}")
        if scales[key] and list(scales.values()).count(scales[key]) == 1:
            words |= patterns["scales"][scales[key]]["words"]
            classes |= {"scale", scales[key], *["size"] * (shape == "num")}
        columns.append(Column(tree.Field(name, key), cells, units[key], frozenset(classes), words))
    return columns


def _shape(field: Field) -> str:
    if field.kind == Kind.NUMBER:
        if all(re.fullmatch(r"1[5-9]\d\d|20[0-4]\d", cell) for cell in field.cells):
            return "year"
        return "num" if any(map(_AMOUNT.fullmatch, field.cells)) else ""
    if field.kind == Kind.DAY:
        return "date" if all(map(_DATE.match, field.cells)) else "cat"
    if field.kind == Kind.TIME:
        return "time" if all(map(_TIME.match, field.cells)) else ""
    return {Kind.NAME: "name", Kind.YESNO: "flag", Kind.TEXT: "text"}.get(field.kind, "cat")


def _unit(field: Field) -> str:
    found = [found for cell in field.cells if (found := _AMOUNT.fullmatch(cell))][-1]
    return found[1] or (found[3] or "").strip()


def _scale(field: Field, shape: str, scales: dict[str, Any]) -> str:
    fitting = (name for name, scale in scales.items() if shape in scale["of"])
    return next((name for name in fitting if re.search(scales[name]["labels"], field.labels[0], re.I)), "")


def worded(column: Column, form: str, rng: Random) -> str:
    """A label or an adjective, or else a value as someone would type it."""
    if form == "labels":
        return in_plural(worded(column, "label", rng))
    if form in column.words:
        if not (words := column.words[form]):
            raise Unfit
        return words[0] if rng.random() < 0.3 else rng.choice(words)
    cell = rng.choice(column.cells)
    if form == "values":
        if not re.fullmatch(r"[A-Za-z ]+(?<!ed|al|ic|ng|ss|us|ry|le|ly|or|ve)", cell):
            raise Unfit
        return cell if cell.endswith("s") else plural(cell)
    if form in ("start", "end", "part", "word"):
        return _letters(cell, form, rng)
    if form not in ("value", "low", "high", "full", "bare", "year"):
        raise Unfit
    if "num" in column.classes:
        return _amount(column, form, rng)
    if "year" in column.classes or form == "year":
        years = [int(cell[:4]) for cell in column.cells]
        year = {"low": min(years) - rng.randrange(6), "high": max(years) + rng.randrange(1, 4)}.get(form)
        return str(year or int(cell[:4]) - rng.randrange(4))
    if "date" in column.classes:
        return _day(int(cell[:4]), form, rng)
    return _time(form, rng) if "time" in column.classes else cell


def _letters(cell: str, form: str, rng: Random) -> str:
    if not (words := re.findall(r"[A-Za-z]{3,}", cell)):
        raise Unfit
    size = rng.choice((1, 1, 2, 3, 20))
    return {"start": words[0][:size], "end": words[-1][-size:], "part": rng.choice(words)[: max(size, 3)]}.get(
        form, max(words, key=len)
    )


def _amount(column: Column, form: str, rng: Random) -> str:
    found = [found for cell in column.cells if (found := _AMOUNT.fullmatch(cell))]
    found.sort(key=lambda one: float(one[2].replace(",", "")))
    half = len(found) // 2
    sign, digits, unit = rng.choice({"low": found[:half], "high": found[half:]}.get(form) or found).groups("")
    number = float(digits.replace(",", ""))
    if number >= 10 and rng.random() < 0.7:
        number = float(f"{number * rng.uniform(0.8, 1.2):.{rng.choice((1, 2, 2))}g}")
    number = (number or 1) + (form == "high" and (number < 3 or not half)) * max(1, number)
    text = f"{number:{rng.choice(('', ','))}.2f}".removesuffix(".00")
    text = text.removesuffix("0") if "." in text and not sign else text
    if 1000 <= number < 1e6 and number % 500 == 0 and rng.random() < 0.35:
        text = f"{number / 1000:g}k"
    elif 1e6 <= number < 1e9 and number % 1e5 == 0 and rng.random() < 0.6:
        text = f"{number / 1e6:g} million"
    elif not sign and unit[:1] in ("", " ") and number in range(2, 11) and rng.random() < 0.2:
        text = _SMALL[int(number)]
    if form == "bare" or (form != "full" and rng.random() < 0.35):
        return text
    if sign and rng.random() < 0.2:
        return f"{text} {rng.choice(_CURRENCIES[sign])}"
    return sign + text + (unit.strip() if len(unit) < 4 and text[-1].isdecimal() and rng.random() < 0.4 else unit)


def _day(year: int, form: str, rng: Random) -> str:
    day = date(year, rng.randint(1 + 6 * (form == "high"), 12 - 6 * (form == "low")), rng.randint(1, 28))
    nth = f"{day.day}{'th' if 3 < day.day < 21 else {1: 'st', 2: 'nd', 3: 'rd'}.get(day.day % 10, 'th')}"
    orders = (
        f"{day.day} %B",
        f"%b {day.day}",
        f"%B {nth}",
        f"{nth} %b",
        f"{nth} of %B",
        f"{day.day} %B %Y",
        "%Y-%m-%d",
    )
    return day.strftime(rng.choice((*orders, f"%B {day.day}, %Y", "%d/%m/%Y")))


def _time(form: str, rng: Random) -> str:
    hour = rng.randint(13 if form == "high" else 6, 12 if form == "low" else 22)
    minute, half = rng.choice((0, 0, 0, 15, 30, 30, 45)), rng.choice(("", " ")) + ("am" if hour < 12 else "pm")
    spoken = f"{(hour - 1) % 12 + 1}{f':{minute}' * bool(minute)}{half}"
    return rng.choice((spoken, spoken, f"{hour:02}:{minute:02}", f"{hour}:{minute:02}"))
