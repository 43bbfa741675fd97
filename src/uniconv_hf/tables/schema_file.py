"""Writes a database's schema as commented YAML, for its builder to correct."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

import yaml

from uniconv_hf.schema import FORMAT_VERSION, REFERENCE, Availability
from uniconv_hf.tables.audience import Withheld
from uniconv_hf.tables.database import Database
from uniconv_hf.tables.folder import domain_of

_PREAMBLE = f"""\
# What the assistant has inferred of your tables. Correct what is wrong; a field that you leave out is inferred again.
#
# A column's `kind` is name, category, list, boolean, number, date, time, prose (searched by its words), code (an
# identifier) or place (an end of a journey). A column may also have:
#
#   hidden: true                     never said, searched or passed on
#   hidden: false                    told even to visitors, who get no costs, suppliers or private people by default
#   label: mileage                   what replies call it
#   words: [miles, on the clock]     other words for the column
#   synonyms: {{Diesel: [derv]}}       other words for a cell
#   unit: km                         of a number whose cell has none
#   values: [small, medium, large]   the order of a category
#   dates: day_first                 or month_first, for dates such as 03/04/2027
#   refers_to: member.member_id      the table and column that hold its cells, or none
#
# A table may be `hidden` too. A booking's detail may be listed among the slots, with its bounds:
#
#   booking_time: {{minimum: "09:00", maximum: "17:30"}}
#   booking_date: {{minimum: 1, maximum: 60}}   days from today

format_version: {FORMAT_VERSION}
complete: true  # A table or a column that is not listed here stays out, for everyone.
domains:"""
_FIELDS = ("unit", "decimal", "dates", "values", "words", "synonyms", "refers_to")
_EXAMPLES, _EXAMPLE_CHARACTERS = 3, 24


def schema_text(
    database: Database, withheld: Sequence[Withheld] = (), diaries: Mapping[str, Availability] | None = None
) -> str:
    """What is `withheld` from visitors gets a comment with the line that publishes it, and so do the `diaries`."""
    lines = [
        line for domain in database.domains for line in _domain(database, domain, withheld, (diaries or {}).get(domain))
    ]
    return "\n".join([_PREAMBLE, *lines]) + "\n"


def _domain(database: Database, domain: str, withheld: Sequence[Withheld], diary: Availability | None) -> Iterator[str]:
    reasons = {own.slot: own.reason for own in withheld if own.domain == domain}
    spec = database.schema.domains[domain]
    yield f"  {_flow(domain)}:"
    if None in reasons:
        yield f"    # hidden: false  # Without this, visitors do not get the table: it is {reasons[None]}."
    if (table := database.table_name(domain)) and domain_of(table, database.domains) not in (domain, None):
        yield f"    table: {_flow(table)}  # Its file's or sheet's name."
    yield f"    nouns: {_flow(spec.nouns)}  # What people call a row. Replies use the first."
    yield f"    key: {_flow(spec.key)}  # The column that names a row."
    yield f"    title: {_flow(spec.title)}  # The columns that do so together, if the key alone does not."
    yield f"    shown: {_flow(spec.shown)}  # The columns that a list of rows gives."
    if spec.booking is None:
        yield "    # To take bookings, say what one needs: a date, a time, or a number of people, nights or tickets."
        yield "    # booking: [booking_date, booking_time]"
        fields = diary.model_dump(exclude_none=True, exclude={"capacity"}) if diary else {}
        if fields.keys() - {"hours", "closed"}:
            yield f"    # availability: {_flow({name: own for name, own in fields.items() if own})}"
    else:
        yield f"    booking: {_flow(spec.booking)}  # What a booking needs."
    yield "    slots:"
    for name, slot in spec.slots.items():
        if name == REFERENCE or not database.has_cells(domain, name):
            continue
        cells = islice(database.column(domain, name).cells.distinct, 1, 1 + _EXAMPLES)
        examples = " | ".join(cell[:_EXAMPLE_CHARACTERS] for cell in cells)
        yield f"      {_flow(name)}:  # {''.join(filter(str.isprintable, examples))}"
        fields = slot.model_dump(exclude_defaults=True)
        yield f"        kind: {slot.kind}"
        if name in reasons:
            yield f"        # hidden: false  # Without this, visitors do not get the column: it is {reasons[name]}."
        yield from (f"        {field}: {_flow(fields[field])}" for field in ("label", *_FIELDS) if field in fields)
    for own in (own for own in database.withheld if own.domain == domain and own.slot):
        yield f"      # {_flow(own.slot)}: {{hidden: false}}  # Without this, nobody gets it: it is {own.reason}."


def _flow(value: object) -> str:
    """On one line, and quoted where YAML needs it."""
    return yaml.safe_dump([value], default_flow_style=True, allow_unicode=True, sort_keys=False, width=1 << 30)[1:-2]
