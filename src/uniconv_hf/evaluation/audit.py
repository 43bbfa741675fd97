"""Counts untrue replies, from their final text and the tables' rows alone.

It shares no check with the policy, and does not use the database's queries, so that a fault there shows here.
"""

import operator
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime

from uniconv_hf.agent.booking import DEMO_NOTE
from uniconv_hf.agent.turn import AgentTurn
from uniconv_hf.data.mentions import Entry, Lexicon
from uniconv_hf.dialogue import DONTCARE, Row, Turn
from uniconv_hf.query.tree import Condition, Query
from uniconv_hf.schema import Schema

FAULTS = (
    "unfilled_placeholders",
    "foreign_values",
    "wrong_counts",
    "offers_without_match",
    "false_no_match",
    "false_confirmations",
)

_PLACEHOLDER = re.compile(r"\[\w*\]|<\w+>| -(?:s|ly)\b")
_NUMBER = re.compile(r"\d+(?:[:.]\d+)?")
_CODE = re.compile(r"(?i)(?:reference|contact)[^.]*? (?:is|number):? ((?=[A-Z]*\d)\w{6,}|(?-i:[A-Z]{8}))")
_NO_MATCH = re.compile(
    r"\b(?:there (?:is|are) no|there (?:is|are)(?:n't| not)|found no|have no|nothing|none|no match|"
    r"(?:n't|not|unable to) (?:find|locate|have any|see any|seeing any|finding))\b"
)
_NOT_ABOUT_ROWS = re.compile(r"information|listed|\bfee\b|problem|no earlier search|like that which")
_QUOTED = re.compile(r'"[^"]*"')
"""The user's own words, which a reply repeats to say that it could not use them."""
_DATE = re.compile(r"(\w+day) \d{1,2} \w+ \d{4}")
_TESTS = {"at_least": operator.ge, "more_than": operator.gt, "at_most": operator.le, "less_than": operator.lt}
_CONFIRMATION = re.compile(
    r"(?<!have not )\b(?:booked|reserved|booking was successful|all set|reference (?:number )?is)\b"
)


class Audit:
    def __init__(self, tables: Mapping[str, list[Row]], schema: Schema) -> None:
        self._tables, self._schema = tables, schema
        self._keys = {
            domain: [
                {
                    slot: schema.canonical(domain, slot, row[slot])
                    for slot in schema.domains[domain].slots
                    if slot in row
                }
                for row in rows
            ]
            for domain, rows in tables.items()
        }
        entries = [
            Entry(domain, slot, value)
            for domain, rows in tables.items()
            for slot, spec in schema.domains[domain].slots.items()
            if spec.kind not in ("time", "count", "boolean")
            for value in {row[slot] for row in rows if slot in row} - set(schema.domains)
            if not value.isdecimal()  # Numbers are checked apart, and a row's id may be any count.
        ]
        self._lexicon = Lexicon(schema, entries)

    def count(self, answers: Iterable[tuple[AgentTurn, Sequence[Turn]]]) -> dict[str, int]:
        """Each of the agent's turns comes with the corpus's turns before it."""
        found = Counter(fault for turn, before in answers for fault in self.faults(turn, before))
        return {fault: found[fault] for fault in FAULTS}

    def faults(self, turn: AgentTurn, before: Sequence[Turn]) -> set[str]:
        domain = turn.domain or ""
        wishes = turn.state.get(domain, {})
        matches = self._meeting(turn.query) if turn.query else self._matches(domain, wishes)
        text = _QUOTED.sub("", turn.reply.removesuffix(DEMO_NOTE).strip())
        text = _DATE.sub(_as_weekday, text)
        statements = [s.lower() for s in re.split(r"(?<=[.?!]) ", text) if not s.endswith("?")]
        repeated = [] if turn.booking else self._repeated(text, before)
        checks: dict[str, Callable[[], object]] = {
            "unfilled_placeholders": lambda: _PLACEHOLDER.search(text),
            "foreign_values": lambda: self._foreign_values(turn, text, matches, repeated),
            "wrong_counts": lambda: (
                "[choice]" in turn.template and str(len(matches or ())) not in _NUMBER.findall(text)
            ),
            "offers_without_match": lambda: turn.offered is not None and not self._among(domain, turn.offered, matches),
            "false_no_match": lambda: matches and any(self._denies_rows(domain, s) for s in statements),
            "false_confirmations": lambda: (
                any(_CONFIRMATION.search(s) for s in statements)
                and not (
                    turn.booking or (before and domain in before[-1].booked) or ("[ref]" in turn.template and repeated)
                )
            ),
        }
        return {fault for fault, check in checks.items() if check()}

    def _matches(self, domain: str, wishes: Mapping[str, str]) -> list[Row] | None:
        """The rows that meet the state. A named row that exists counts whatever else was asked for before."""
        if domain not in self._tables:
            return None
        spec = self._schema.domains[domain]
        wanted = {
            slot: self._schema.canonical(domain, slot, value)
            for slot, value in wishes.items()
            if value != DONTCARE and spec.slots[slot].filters
        }
        if spec.key in wanted:
            wanted = {spec.key: wanted[spec.key]}
        starts = [slot for slot in spec.slots if spec.slots[slot].filter == "at_least"]

        def meets(keys: Row, slot: str, value: str) -> bool:
            if slot not in keys or spec.slots[slot].filter == "equal":
                return keys.get(slot) == value
            if spec.slots[slot].filter == "at_least":
                return keys[slot] >= value
            return keys[slot] <= value and all(keys.get(start, "") <= keys[slot] for start in starts)

        return [
            row
            for row, keys in zip(self._tables[domain], self._keys[domain], strict=True)
            if all(meets(keys, slot, value) for slot, value in wanted.items())
        ]

    def _meeting(self, query: Query) -> list[Row]:
        rows = zip(self._tables[query.domain], self._keys[query.domain], strict=True)
        return [row for row, keys in rows if all(self._meets(query.domain, row, keys, c) for c in query.conditions)]

    def _meets(self, domain: str, row: Row, keys: Row, condition: Condition) -> bool:
        name, slots = condition.column, self._schema.domains[domain].slots
        if name not in keys:
            return False
        if condition.operator in ("has_words", "lacks_words"):
            said = (value.lower().split() for value in condition.values)
            holds = any(all(word.removesuffix("s") in row[name].lower() for word in words) for words in said)
            return holds == (condition.operator == "has_words")
        wanted = [self._schema.canonical(domain, name, value) for value in condition.values]
        if condition.operator not in _TESTS:
            is_amount = not slots[name].tracked and _amount(row[name]) in map(_amount, condition.values)
            return (keys[name] in wanted or (is_amount and _amount(row[name]) is not None)) == (
                condition.operator == "in"
            )
        test = _TESTS[condition.operator]
        if slots[name].kind == "time":
            starts = [keys.get(other, "") for other in slots if slots[other].filter == "at_least"]
            is_next_day = slots[name].filter == "at_most" and any(start > keys[name] for start in starts)
            return bool(test((is_next_day, keys[name]), (False, wanted[0])))
        steps = slots[name].values if slots[name].kind == "choice" else []
        own, bound = (steps.index(t) if t in steps else _amount(t) for t in (row[name].lower(), condition.values[0]))
        return own is not None and bound is not None and bool(test(own, bound))

    def _rows_named(self, turn: AgentTurn, text: str, matches: list[Row] | None) -> list[Row]:
        """A list, a comparison, a second domain and an earlier booking bring in rows beside the offered one."""
        kinds = {move.kind for move in turn.moves}
        others = {move.domain for move in turn.moves} - {turn.domain}
        rows = [(str(turn.domain), row) for row in matches or ()] if kinds & {"List", "Select"} else []
        for domain, table in self._tables.items():
            rows += [(domain, row) for row in table] if domain in others or kinds & {"Compare", "Status"} else []
        return [row for domain, row in rows if row[str(self._schema.domains[domain].key)].lower() in text.lower()]

    def _among(self, domain: str, row: Row, matches: list[Row] | None) -> bool:
        key = str(self._schema.domains[domain].key)
        return any(match[key] == row.get(key) for match in matches or ())

    def _foreign_values(self, turn: AgentTurn, text: str, matches: list[Row] | None, repeated: list[str]) -> list[str]:
        """Table values and numbers that are in neither the row, the state, the booking nor every match."""
        spelling = self._schema.spelling
        allowed = [*(turn.offered or {}).values(), *turn.state.get(turn.domain or "", {}).values()]
        allowed += [*(turn.booking or {}).values(), *repeated]
        allowed += [cell for row in self._rows_named(turn, text, matches) for cell in row.values()]
        allowed += [value for move in turn.moves for value in turn.state.get(move.domain, {}).values()]
        allowed += [value for condition in (turn.query.conditions if turn.query else ()) for value in condition.values]
        if any(move.kind == "Status" for move in turn.moves):  # It may recall another domain's booking.
            allowed += [value for slots in turn.state.values() for value in slots.values()]
        allowed += [option for value in allowed for option in value.split("|")]
        if turn.awaiting and turn.unclear:  # The reply says what the column that it asks for can be.
            allowed += [row.get(turn.awaiting, "") for move in turn.moves for row in self._tables.get(move.domain, ())]
        allowed = list(filter(None, set(allowed)))
        if matches:
            allowed += [cell for slot, cell in matches[0].items() if all(row.get(slot) == cell for row in matches)]
        rest = re.sub(r"and \d+ more\.", "", text.lower())
        for value in sorted(allowed, key=len, reverse=True):
            rest = re.sub(rf"(?<!\w){re.escape(value.lower())}(?:e?s|ly)?(?!\w)", "|", rest)
        known = {spelling(value) for value in allowed}
        mentions = [m for part in rest.split("|") for m in self._lexicon.find(part) if not m.entries[0].partial]
        values = [m.entries[0].value for m in mentions if spelling(m.entries[0].value) not in known]
        values = [value for value in values if not (value == "free" and "feel free" in rest)]
        return values + [number for number in _NUMBER.findall(rest) if number != str(len(matches or ()))]

    def _denies_rows(self, domain: str, statement: str) -> bool:
        slots = self._schema.domains[domain].slots.values()
        of_a_fact = any(slot.kind == "boolean" and slot.cue and re.search(slot.cue, statement) for slot in slots)
        of_another = any(f"no {self._schema.noun(other)} " in statement for other in self._tables if other != domain)
        return bool(_NO_MATCH.search(statement)) and not (of_a_fact or of_another or _NOT_ABOUT_ROWS.search(statement))

    @staticmethod
    def _repeated(text: str, before: Sequence[Turn]) -> list[str]:
        """What a reply repeats of the bookings that the corpus's earlier replies confirmed."""
        replies = " ".join(turn.system or "" for turn in before)
        codes = [code for code in _CODE.findall(text) if code.lower() in replies.lower()]
        booked = before[-1].booked.values() if before else ()
        cells = [cell for bookings in booked for booking in bookings for cell in booking.values()]
        return codes + [cell for cell in cells if cell.lower() in text.lower()]


def _as_weekday(said: re.Match[str]) -> str:
    """A state has only the weekday, so a date is left to be checked as that, if it does fall on it."""
    with suppress(ValueError):
        if datetime.strptime(said[0], "%A %d %B %Y").strftime("%A") == said[1]:
            return said[1]
    return said[0]


def _amount(text: str) -> float | None:
    found = re.search(r"\d+(?:\.\d+)?", text.replace(",", ""))
    return 0 if text.lower() == "free" else float(found[0]) if found else None
