"""Writes a grounded sentence as a person would read it."""

import re
from dataclasses import replace

from uniconv_hf.agent import english
from uniconv_hf.language.text import split_template
from uniconv_hf.respond.phrasebook import Phrasebook, with_parts
from uniconv_hf.respond.sentence import VERBATIM, Sentence, slot_of
from uniconv_hf.schema import COUNT, NAMED_KINDS, REFERENCE
from uniconv_hf.tables import Database

_SPACING = [
    (re.compile(old), new)
    for old, new in (
        (r" ([,.?!;:)%])", r"\1"),
        (r"([(#]) ", r"\1"),
        (r"(?<=[\w\]]) ([-/]) (?=[\w\[])", r"\1"),
        (r" ' s\b", "'s"),
        (r"[.]+([.?!])$", r"\1"),
        (r"\bi\b", "I"),
        (r"\b(?:id|ok)\b", lambda found: found[0].upper()),
    )
]
_SLOT = re.compile(
    r"(?:\b(?P<article>an?|the) )?\[(?P<slot>\w+)\](?: -(?P<ending>s|ly)\b)?(?P<unit> (?!an? |the )\w+)?"
)
_UNITS = {"people": "person", "nights": "night", "days": "day", "stars": "star", "tickets": "ticket", "seats": "seat"}
_UNITS |= {"guests": "guest"}


def fill_all(sentences: list[Sentence], domain: str, database: Database, phrasebook: Phrasebook | None = None) -> str:
    """A builder's wording stands as it was typed, around the parts that it names."""

    def text(sentence: Sentence) -> str:
        if not phrasebook or sentence.name not in phrasebook:
            return fill(sentence, domain, database)
        own = with_parts(
            phrasebook[sentence.name], lambda part: fill_part(sentence, sentence.parts[part], domain, database)
        )
        return _capital(own) if phrasebook[sentence.name].startswith("{") and own.partition(" ")[0].islower() else own

    return " ".join(map(text, sentences))


def fill_part(sentence: Sentence, part: str, domain: str, database: Database) -> str:
    """Some of a sentence's words, with no capital to start them and no stop of their own."""
    template = " ".join(["x", *split_template(part), "x ."])
    return fill(replace(sentence, template=template), domain, database)[1:-3].lstrip()


def fill(sentence: Sentence, domain: str, database: Database) -> str:
    """Values go in last, so that no cell's or user's text is ever read as part of the template."""
    text, domain = sentence.template, sentence.domain or domain
    for slot, value in sentence.values.items():
        spec = database.schema.domains[domain].slots.get(slot_of(slot)) if domain else None
        if spec and spec.values and value.lower() not in spec.values:  # "The north of town", but "the Soho area".
            label = database.schema.label(domain, slot_of(slot))
            text = re.sub(rf"(in the {re.escape(f'[{slot}]')}){english.OF_TOWN}", rf"\1 {label}", text)
    for old, new in _SPACING:
        text = old.sub(new, text)
    if text[-1] not in ".?!":
        text = text.rstrip(",:;") + ("?" if english.QUESTION.search(sentence.template) else ".")
    text = re.sub(r"\ba(?= [aeio])(?! one)", "an", text)

    def write(found: re.Match[str]) -> str:
        value = _display(sentence.values[found["slot"]], domain, slot_of(found["slot"]), database)
        unit = found["unit"] or ""
        if value == "1" and unit.strip() in _UNITS:
            unit = f" {_UNITS[unit.strip()]}"
        elif (
            value.isdecimal()
            and value != "1"
            and not found["article"]
            and unit.strip() in ("person", "night", "ticket")
        ):
            unit = " people" if unit == " person" else f"{unit}s"
        elif unit and value.lower().endswith(unit.strip()) and len(unit) > 4:  # "seafood food"
            unit = ""
        if found["ending"] == "ly" and value.islower():
            value += "ly"
        elif found["ending"] == "s" and not value.endswith("s"):
            value += "es" if value.endswith(("ch", "sh", "x")) else "s"
        return _article(found["article"], value) + value + unit

    text = _SLOT.sub(write, text)
    return text[0].upper() + text[1:] if text.split()[0].islower() else text  # "iPhone" keeps its own capitals.


def _article(article: str | None, value: str) -> str:
    if article == "the":
        return "" if re.match(r"the |\w+['’]s\b", value, re.IGNORECASE) else "the "
    return "" if not article else "an " if re.match(r"(?!eu|uni|one)[aeiou]|8|1[18]\b", value.lower()) else "a "


def _display(value: str, domain: str, slot: str, database: Database) -> str:
    """A value keeps its own capitals. One that has none gets those that its kind calls for."""
    if slot in (COUNT, REFERENCE, VERBATIM):
        return value
    spec = database.schema.slot(domain, slot)
    if spec.kind in NAMED_KINDS and value.islower():
        named = [pair for pair in database.schema.pairs if database.schema.slot(*pair).kind in NAMED_KINDS]
        cells = (database.values(*pair).get(database.schema.spelling(value), "") for pair in [(domain, slot), *named])
        value = next((cell for cell in cells if cell.lower() == value), value)
    if not value.islower() or spec.kind in ("category", "list", "prose", "number") or "@" in value or "/" in value:
        return value
    if spec.kind == "code":
        return value.upper()
    if spec.kind in NAMED_KINDS or english.STREET.search(value):
        first, *rest = value.split(" ")
        return " ".join([_capital(first), *(word if word in english.SMALL_WORDS else _capital(word) for word in rest)])
    if spec.tracked:
        return english.WEEKDAY.sub(_capital_match, english.PROPER_ADJECTIVE.sub(_capital_match, value))
    return value


def _capital(word: str) -> str:
    return word[:1].upper() + word[1:]


def _capital_match(found: re.Match[str]) -> str:
    return _capital(found[0])
