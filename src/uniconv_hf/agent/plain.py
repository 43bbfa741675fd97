"""Plain sentences built from the schema, for whatever the generator leaves unsaid."""

import re

from uniconv_hf.agent import english
from uniconv_hf.agent.grounding import Sentence
from uniconv_hf.agent.situation import Situation
from uniconv_hf.database import Database
from uniconv_hf.schema import COUNT, REFERENCE, Schema
from uniconv_hf.text import PLACEHOLDER, split_template

_ORDER = ("name", "code", "text", "place", "count", "time", "choice", "boolean")
"""The order in which values follow a noun: "for 2 people at 19:00 on Friday"."""
_MOST_LISTED = 8


def _listed(items: list[str], conjunction: str = "and") -> str:
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else "".join(items)


def capabilities(domains: list[str], schema: Schema) -> Sentence:
    things = _listed([f"a {schema.noun(domain)}" for domain in domains], "or")
    return Sentence(" ".join(split_template(f"i can help you find {things} .")), is_generated=False)


class Plain:
    def __init__(self, situation: Situation, database: Database) -> None:
        self._situation, self._database, self._schema = situation, database, database.schema
        self._noun, self._key = self._schema.noun(situation.domain), f"[{situation.spec.key}]"

    def capabilities(self) -> Sentence:
        return capabilities(self._situation.offered_domains, self._schema)

    def unavailable(self) -> Sentence:
        return self._sentence(f"sorry , i cannot look up a {self._noun} here .")

    def cannot_check(self, slots: list[str]) -> Sentence:
        return self._sentence(f"i have no information on {_listed([self._label(slot) for slot in slots], 'or')} .")

    def known_places(self) -> list[Sentence]:
        """Where the user names a place that the table lacks, and it has only a few."""
        domain = self._situation.domain
        for slot, value in self._situation.constraints.items():
            known = self._database.values(domain, slot)
            is_lacking = self._schema.canonical(domain, slot, value) not in known
            if self._schema.slot(domain, slot).kind == "place" and is_lacking and len(known) <= _MOST_LISTED:
                places = _listed(sorted(known.values()), "or")
                return [self._sentence(f"the {self._label(slot)} can be [{slot}] .", {slot: places})]
        return []

    def no_match(self) -> Sentence:
        constraints, key = self._situation.constraints, self._situation.spec.key
        if key in constraints and not self._database.count(self._situation.domain, {str(key): constraints[str(key)]}):
            constraints = {str(key): constraints[str(key)]}
        return self._sentence(f"sorry , i found no {self._noun} {self._describe(constraints)} .", constraints)

    def relax(self) -> Sentence:
        """Proposes giving up a wish without which something matches."""
        situation = self._situation
        wishes, key = situation.constraints, situation.spec.key
        slots = [
            self._label(slot)
            for slot in wishes
            if slot != key and self._database.count(situation.domain, {s: v for s, v in wishes.items() if s != slot})
        ]
        other = f"a different {_listed(slots[:2], 'or')}" if slots else "something else"
        return self._sentence(f"would you like to try {other} ?")

    def offer(self) -> Sentence:
        """The row, with its times and whatever the user left open that they must know."""
        situation = self._situation
        times = [s for s, slot in situation.spec.slots.items() if slot.kind == "time" and s in (situation.row or {})]
        times.sort(key=lambda slot: situation.spec.slots[slot].filter)
        times += [slot for slot in situation.spec.needs if slot in situation.facts and slot not in situation.wishes]
        details = f" , with {_listed([f'{self._label(slot)} [{slot}]' for slot in times])}" if times else ""
        return self._sentence(f"i suggest {self._key}{details} .")

    def count(self) -> Sentence:
        count = self._situation.matches.count if self._situation.matches else 0
        text = f"there is [{COUNT}] match ." if count == 1 else f"there are [{COUNT}] matches ."
        return self._sentence(text, {COUNT: str(count)})

    def no_other(self) -> Sentence:
        return self._sentence(f"{self._key} is the only {self._noun} that matches .")

    def differences(self) -> list[Sentence]:
        """How a named row stands to the wishes that were set aside for it."""
        slots, facts = self._situation.set_aside, self._situation.facts
        plainly = [slot for slot in slots if slot not in facts or self._situation.spec.slots[slot].kind == "boolean"]
        labels = _listed([self._label(slot) for slot in slots if slot not in plainly])
        known = [self._sentence(f"{self._key} differs in {labels} from what you asked for .")] if labels else []
        return known + self.facts(plainly, with_name=not known)

    def unfit_id(self) -> Sentence:
        return self._sentence(f"that {self._noun} is not among those that match .")

    def facts(self, slots: list[str], with_name: bool) -> list[Sentence]:
        """Each slot's value, or that it is not known."""
        facts, specs = self._situation.facts, self._situation.spec.slots
        subject = self._key if with_name else "it"
        sentences = []
        for answer, verb, conjunction in (("yes", "has", "and"), ("no", "does not have", "or")):
            if labels := [self._label(s) for s in slots if specs[s].kind == "boolean" and facts.get(s) == answer]:
                sentences.append(self._sentence(f"{subject} {verb} {_listed(labels, conjunction)} ."))
        known = [slot for slot in slots if slot in facts and specs[slot].kind != "boolean"]
        with_name = with_name and self._situation.spec.key not in known
        if known:
            owners = [f" for {self._key}" if with_name and not sentences else "", *[""] * len(known)]
            parts = [
                f"the {self._label(slot)}{owner} {self._verb(slot)} [{slot}]"
                for slot, owner in zip(known, owners, strict=False)
            ]
            sentences.append(self._sentence(f"{_listed(parts)} ."))
        if unknown := [self._label(slot) for slot in slots if slot not in facts]:
            owner = f" for {self._key}" if with_name and not sentences else ""
            sentences.append(self._sentence(f"i don't know the {_listed(unknown, 'or')}{owner} ."))
        return sentences

    def confirmation(self) -> Sentence:
        situation = self._situation
        subject = self._key if situation.row else f"your {self._noun}"
        starts = [s for s, slot in situation.spec.slots.items() if (slot.kind, slot.filter) == ("time", "at_least")]
        particulars = situation.particulars
        start = "".join(f" at [{slot}]" for slot in starts if slot in situation.facts and slot not in particulars)
        return self._sentence(f"i have booked {subject}{start} {self._describe(particulars)} .")

    def reference(self, value: str) -> Sentence:
        return self._sentence(f"your reference number is [{REFERENCE}] .", {REFERENCE: value})

    def proposal(self) -> Sentence:
        situation = self._situation
        subject = "it" if situation.row else f"a {self._noun}"
        return self._sentence(f"shall i book {subject} {self._describe(situation.details)} ?")

    def needs_exactly(self, slot: str) -> Sentence:
        return self._sentence(f"i need the exact {self._label(slot)} to book .")

    def other_booking(self) -> Sentence:
        if self._situation.proposes:
            return self._sentence("i cannot change a booking , so the earlier one would still stand .")
        return self._sentence("your earlier booking still stands .")

    def cannot_cancel(self) -> Sentence:
        return self._sentence("sorry , i cannot cancel a booking .")

    def failure(self) -> Sentence:
        subject = self._key if self._situation.row else f"your {self._noun}"
        return self._sentence(f"sorry , i could not book {subject} .")

    def try_again(self) -> Sentence:
        return self._sentence("would you like to try different details ?")

    def ask(self, slot: str) -> Sentence:
        questions = self._situation.spec.slots[slot].questions
        return self._sentence(questions[0] if questions else f"what {self._label(slot)} would you like ?")

    def next_step(self) -> Sentence:
        situation = self._situation
        if situation.says_goodbye:
            return self._sentence("goodbye .")
        is_declined = english.DECLINES.search(situation.message) or english.CLOSES.search(situation.message)
        if situation.row and situation.spec.booking is not None and not (situation.booking or is_declined):
            return self._sentence("would you like me to book it ?")
        return self._sentence("is there anything else i can help you with ?")

    def anything_else(self) -> Sentence:
        return self._sentence("what are you looking for ?")

    def _describe(self, values: dict[str, str]) -> str:
        parts = []
        for name in sorted(values, key=lambda name: _ORDER.index(self._situation.spec.slots[name].kind)):
            slot = self._situation.spec.slots[name]
            if slot.kind == "boolean":
                parts.append(f"{'with' if values[name] == 'yes' else 'without'} {self._label(name)}")
            else:
                parts.append((slot.phrases or [f"with {self._label(name)} {{}}"])[0].replace("{}", f"[{name}]"))
        return " ".join(parts)

    def _verb(self, slot: str) -> str:
        return "are" if re.search(r"[^s]s$", self._label(slot)) else "is"

    def _label(self, slot: str) -> str:
        return self._schema.label(self._situation.domain, slot)

    def _sentence(self, text: str, values: dict[str, str] | None = None) -> Sentence:
        known = self._situation.facts if values is None else values
        used = {name: known[name] for name in PLACEHOLDER.findall(text)}
        return Sentence(
            " ".join(split_template(text)), used, set(used) if values is None else set(), is_generated=False
        )
