"""Simulates the turns that a crowd-sourced corpus lacks: one-word answers, changes of mind, small talk and the like.

They are made from the schema's slot kinds and phrases, and teach the tracker only: they have no reply target.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random
from typing import TypeVar

import yaml

from uniconv_hf.data.questions import Questions
from uniconv_hf.data.renaming import invent_name, invent_word
from uniconv_hf.dialogue import DONTCARE, Dialogue, Pair, Requests, Turn, flatten, nest
from uniconv_hf.schema import NAMED_KINDS, REFERENCE, Slot
from uniconv_hf.tables import Database

_Item = TypeVar("_Item")


@cache
def _phrasebook() -> dict[str, list[str]]:
    return dict(yaml.load((Path(__file__).parent / "phrasebook.yaml").read_bytes(), yaml.BaseLoader))


class Simulation:
    """One dialogue, which goes on from some real turns. Each move adds turns, or does nothing if it does not apply."""

    def __init__(
        self,
        start: Sequence[Turn],
        database: Database,
        rng: Random,
        real_words: Sequence[str],
        questions: Questions | None = None,
        labels: Mapping[Pair, Sequence[str]] | None = None,
    ) -> None:
        """`labels` are the corpus's values. They stand in for a table's, or every text would be an invented word."""
        self.turns, self._questions, self._labels = list(start), questions or {}, labels or {}
        self._database, self._schema, self._rng, self._real_words = database, database.schema, rng, real_words
        self._state = flatten(start[-1].state) if start else {}
        self._domain = (start[-1].domain if start else None) or ""
        self._booked = set(start[-1].booked) if start else set()
        self._real_turns = len(start)

    def run(self, id: str, turns: int) -> Dialogue:
        moves: dict[Callable[[], None], float] = {
            self._open: 1.5, self._open_two: 1, self._refer: 1.5, self._small_talk: 1.5,
            self._answer: 4, self._add: 1, self._change: 3, self._relax: 1,
            self._name: 0.7, self._request: 1.5, self._book: 2, self._turn_down: 1,
        }  # fmt: skip
        openings = [self._open] * 5 + [self._open_two] * 3 + [self._small_talk]
        for _ in range(20 * turns):
            if len(self.turns) < self._real_turns + turns:
                (
                    self._rng.choices(list(moves), list(moves.values()))[0]
                    if self._domain
                    else self._rng.choice(openings)
                )()
        return Dialogue(id, self.turns)

    def _open(self) -> None:
        if domains := self._new_domains(1):
            self._turn(self._more(), self._say("open", thing=self._wish(domains[0])))

    def _open_two(self) -> None:
        """Each domain keeps its own wishes, unless the user says that one holds for both."""
        if domains := self._new_domains(2):
            user = self._say("both", first=self._wish(domains[0]), second=self._wish(domains[1]))
            first, second = (self._slots(domain, filled=False) for domain in domains)
            common = [(slot, spec) for slot, spec in first if (slot, spec) in second and spec.kind == "choice"]
            if common and self._rng.random() < 0.25:
                slot, spec = self._rng.choice(common)
                value = self._state[domains[0], slot] = self._set(domains[1], slot)
                user = self._say("shared", both=user.rstrip(".?"), phrase=self._phrase(spec, value))
            self._turn(self._more(), user)

    def _refer(self) -> None:
        """A new domain takes values from an earlier one: "the same day as the hotel", "a taxi to the hotel"."""
        for domain in self._new_domains(1):
            parts: list[str] = []
            used = set()
            for slot, spec in self._shuffled(self._slots(domain)):
                for (other, source), value in self._shuffled(list(self._state.items())):
                    known, noun = self._schema.slot(other, source), self._schema.noun(other)
                    if other == domain or value == DONTCARE or (other, source) in used or len(parts) == 2:
                        continue
                    if spec.kind == "place" and known.kind == "name" and self._schema.domains[domain].key is None:
                        parts.append(self._phrase(spec, f"the {noun}"))
                    elif spec.kind in ("choice", "count") and (spec.kind, spec.values) == (known.kind, known.values):
                        if spec.kind == "count" and slot != source:
                            continue
                        label = self._label(domain, slot).removeprefix("booking ")
                        preposition = (spec.phrases or ["with"])[0].split()[0]
                        parts.append(f"{preposition} {self._say('same', label=label, noun=noun)}")
                    else:
                        continue
                    used.add((other, source))
                    self._state[domain, slot] = value
                    break
            if parts:
                self._domain = domain
                self._turn(self._more(), self._say("open", thing=f"{self._noun(domain)} {' and '.join(parts)}"))

    def _small_talk(self) -> None:
        closed = [v for pair in self._schema.pairs for v in self._schema.slot(*pair).values if len(v) > 3] or ["it"]
        question = [q for _, spec in self._slots(self._domain, filled=False) for q in spec.questions]
        reply = self._rng.choice(question) if question and self._rng.random() < 0.5 else self._more()
        self._turn(reply, self._say("small_talk", value=self._rng.choice(closed)), requested=[], about=False)

    def _answer(self) -> None:
        for slot, spec in self._shuffled(self._slots(self._domain, filled=False))[:1]:
            if question := self._question(slot):
                if spec.filters and spec.kind != "place" and self._rng.random() < 0.26:
                    user = self._not_mind(slot)
                elif spec.kind == "boolean":
                    self._state[self._domain, slot], user = "yes", self._say("agree")
                else:
                    value = self._set(self._domain, slot, bare=True)
                    user = self._say("answer", value=value, phrase=self._phrase(spec, value))
                    others = [other for other in spec.values if other != value]
                    if others and self._rng.random() < 0.12:
                        user = self._say("contrast", value=value, old=self._rng.choice(others))
                count = f"I have {self._rng.randint(2, 40)} options. " if self._rng.random() < 0.3 else ""
                self._turn(count + question, user, requested=None)

    def _not_mind(self, slot: str) -> str:
        """Indifference to what was asked, at times with a wish of another slot."""
        self._state[self._domain, slot], user = DONTCARE, self._say("indifferent")
        others = [(s, spec) for s, spec in self._slots(self._domain, filled=False) if spec.filters]
        if not others or self._rng.random() > 0.35:
            return user
        other, spec = self._rng.choice(others)
        phrase = self._phrase(spec, self._set(self._domain, other))
        return self._say("indifferent_but", any=user.rstrip("."), phrase=phrase)

    def _add(self) -> None:
        for slot, spec in self._shuffled(self._slots(self._domain, filled=False))[:1]:
            reply = self._any_reply()
            self._turn(
                reply, self._say("add", phrase=self._phrase(spec, self._set(self._domain, slot))), requested=None
            )

    def _change(self) -> None:
        filled = self._slots(self._domain, filled=True)
        for slot, spec in self._shuffled([(s, spec) for s, spec in filled if spec.kind != "boolean"])[:1]:
            reply, old = self._any_reply(), self._state[self._domain, slot]
            if (value := self._set(self._domain, slot)) == old:
                return
            rivals = [other for _, other in filled if other.kind == spec.kind != "choice"]
            move = "change_bare" if len(rivals) < 2 and self._rng.random() < 0.6 else "change"
            words = {"value": value, "old": old.replace(DONTCARE, "any"), "label": self._label(self._domain, slot)}
            self._turn(reply, self._say(move, phrase=self._phrase(spec, value), **words), requested=None)

    def _relax(self) -> None:
        slots = [slot for slot, spec in self._slots(self._domain) if spec.filters and spec.kind not in NAMED_KINDS]
        if slots:
            reply, slot = self._any_reply(), self._rng.choice(slots)
            self._state[self._domain, slot] = DONTCARE
            self._turn(reply, self._say("indifferent_to", label=self._label(self._domain, slot)))

    def _name(self) -> None:
        if key := self._name_slot():
            reply = self._any_reply()
            self._turn(
                reply, self._say("named", value=self._set(self._domain, key), noun=self._schema.noun(self._domain))
            )

    def _request(self) -> None:
        key = self._name_slot()
        if key and (self._domain, key) not in self._state:  # Whether asking about an offer accepts it is unclear.
            return
        spec = self._schema.domains[self._domain]
        asked = [s for s, slot in spec.slots.items() if slot.filter != "none" and slot.kind not in NAMED_KINDS]
        slots = self._shuffled([slot for slot in asked if slot != REFERENCE])[: self._rng.choice((1, 1, 2))]
        if slots and spec.key:
            is_boolean = spec.slots[slots[0]].kind == "boolean"
            slots = [slot for slot in slots if (spec.slots[slot].kind == "boolean") == is_boolean]
            label = " and ".join(self._label(self._domain, slot) for slot in slots)
            self._turn(self._more(), self._say("request_boolean" if is_boolean else "request", label=label), slots)

    def _book(self) -> None:
        """The user asks for a booking, and then gives what it still needs. The last of those turns requests it."""
        domain, spec = self._domain, self._schema.domains[self._domain]
        if spec.booking is None or spec.key is None or domain in self._booked:
            return
        if any((domain, slot) not in self._state for slot in spec.needs):
            return
        name = self._offered()
        reply = self._say("system_offer", value=name, thing=self._describe())
        if key := self._name_slot():
            self._state[domain, key] = name
        missing = self._shuffled([need.split("|")[0] for need in spec.booking if (domain, need) not in self._state])
        at_once = [missing.pop() for _ in range(self._rng.randint(0, len(missing)))]
        details = " ".join(self._phrase(spec.slots[slot], self._set(domain, slot)) for slot in at_once)
        user = f"{self._say('book' if self._rng.random() < 0.5 else 'accept')} {details}".strip()
        self._turn(reply, user, [] if missing else [REFERENCE])
        while missing:
            slot = spec.slots[name := missing.pop()]
            value = self._set(domain, name, bare=True)
            user = self._say("answer", value=value, phrase=self._phrase(slot, value))
            self._turn(self._question(name) or "What else?", user, [] if missing else [REFERENCE])
        self._booked.add(domain)

    def _turn_down(self) -> None:
        spec, key = self._schema.domains[self._domain], self._name_slot()
        if spec.key and (self._domain, key) not in self._state:
            reply = self._say("system_offer", value=self._offered(), thing=self._describe())
            self._turn(reply, self._say(self._rng.choice(("another", "decline"))))
        elif spec.booking is not None:
            self._turn("Would you like me to book it?", self._say("decline"))

    def _turn(self, reply: str, user: str, requested: Sequence[str] | None = (), about: bool = True) -> None:
        """Adds the user's turn, after the system's `reply`. A real reply keeps all but its last sentence."""
        if self.turns:
            last = self.turns[-1]
            if len(self.turns) == self._real_turns:
                reply = f"{' '.join(re.split(r'(?<=[.!]) ', last.system or '')[:-1])} {reply}".strip()
            self.turns[-1] = replace(last, system=reply)
        requests: Requests | None
        if requested is None:  # A booking's last detail may or may not ask for it; a search's never does.
            booking = self._schema.domains[self._domain].booking or []
            undecided = booking and all(any((self._domain, s) in self._state for s in n.split("|")) for n in booking)
            requests = None if undecided else {}
        else:
            tableless = about and self._schema.domains[self._domain].key is None
            requests = None if tableless else {self._domain: list(requested)} if requested else {}
        self.turns.append(Turn(user, nest(self._state), requested=requests, domain=self._domain if about else None))

    def _say(self, move: str, **words: str) -> str:
        rng = self._rng
        made_up: dict[str, Callable[[], str]] = {
            "count": lambda: str(rng.randint(2, 12)),
            "time": self._time,
            "word": lambda: rng.choice(self._real_words) if self._real_words else invent_word(rng),
            "code": lambda: "".join(rng.choices("ABCDEFGHJKLMNPQRSTUVWXYZ0123456789", k=8)),
        }
        return re.sub(r"{(\w+)}", lambda f: words.get(f[1]) or made_up[f[1]](), rng.choice(_phrasebook()[move]))

    def _wish(self, domain: str) -> str:
        """A noun phrase with a few constraints, which enter the state."""
        self._domain = domain
        slots = [(slot, spec) for slot, spec in self._slots(domain) if spec.filters or self._rng.random() < 0.25]
        chosen = self._shuffled([(s, spec) for s, spec in slots if spec.kind != "name" or self._rng.random() < 0.3])
        chosen = chosen[: self._rng.choice((0, 1, 1, 2, 2, 3))]
        before, after = [], []
        for slot, spec in [pair for pair in chosen if pair[1].kind == "name"] or chosen:
            value = self._set(domain, slot)
            if spec.kind in ("choice", "text") and spec.filters and self._rng.random() < 0.4:
                before.append(value)
            elif spec.kind == "boolean" and self._rng.random() < 0.15:
                self._state[domain, slot] = "no"
                after.append(f"{self._rng.choice(('without', 'with no'))} {self._label(domain, slot)}")
            else:
                after.append(self._phrase(spec, value))
        return " ".join([self._noun(domain, *before), *after])

    def _set(self, domain: str, slot: str, bare: bool = False) -> str:
        """Gives a slot a new value, as the user types it."""
        rng, spec = self._rng, self._schema.slot(domain, slot)
        known = list(self._database.values(domain, slot).values()) or spec.values
        if not known and spec.kind in ("text", "name"):
            known = [label.split("|")[0] for label in self._labels.get((domain, slot), ()) if label != DONTCARE]
        if spec.kind == "time":
            value = str(rng.randint(1, 12)) if bare and rng.random() < 0.15 else self._time()
        elif spec.kind == "count":
            value = rng.choice(spec.values) if spec.values else str(rng.randint(1, rng.choice((6, 9, 20))))
        elif spec.kind == "boolean":
            value = "yes"
        elif spec.kind in NAMED_KINDS and (not known or rng.random() < 0.75):
            kind = spec.kind if known or rng.random() < 0.3 else "name"
            value = invent_name(rng, kind, self._real_words, rng.choice(known) if known else "")
        elif not known or (spec.kind == "text" and rng.random() < 0.1):
            value = invent_word(rng)
        else:
            value = rng.choice(spec.values or known)
        self._state[domain, slot] = value
        return value

    def _time(self) -> str:
        minute = self._rng.choice((0, 0, 15, 30, 30, 45, self._rng.randrange(60)))
        return f"{self._rng.randint(1, 23):0{self._rng.choice((1, 2))}d}:{minute:02d}"

    def _question(self, slot: str) -> str | None:
        """One of the schema's or of the corpus's. A yes or no answers only the schema's."""
        spec = self._schema.slot(self._domain, slot)
        found = [] if spec.kind == "boolean" else self._questions.get((self._domain, slot), [])
        questions = found if found and (not spec.questions or self._rng.random() < 0.6) else spec.questions
        return self._rng.choice(questions) if questions else None

    def _any_reply(self) -> str:
        key, roll = self._schema.domains[self._domain].key, self._rng.random()
        if self._domain in self._booked and roll < 0.6:
            return self._say("system_booked")
        if key is None or roll > 0.8:
            return self._more()
        move = "system_none" if roll < 0.2 else self._rng.choice(("system_inform", "system_offer"))
        return self._say(move, value=self._offered(), thing=self._describe())

    def _more(self) -> str:
        return self._say(
            "system_booked" if self._domain in self._booked and self._rng.random() < 0.5 else "system_more"
        )

    def _offered(self) -> str:
        key = str(self._schema.domains[self._domain].key)
        known = list(self._database.values(self._domain, key).values())
        if not self._name_slot():
            return self._rng.choice(known) if known else invent_word(self._rng)
        named = self._state.get((self._domain, key), DONTCARE)
        like = self._rng.choice(known) if known else ""
        return invent_name(self._rng, "name", self._real_words, like) if named == DONTCARE else named

    def _describe(self) -> str:
        """What the system says of a row, which may be more than the user asked for and must stay out of the state."""
        slots = [(slot, spec) for slot, spec in self._slots(self._domain) if spec.filters and spec.kind == "choice"]
        values = [
            (spec, self._state.get((self._domain, s)) or self._rng.choice(spec.values or ["-"])) for s, spec in slots
        ]
        phrases = [self._phrase(spec, value) for spec, value in values if value != DONTCARE]
        return " ".join([self._noun(self._domain), *self._shuffled(phrases)[:2]])

    def _noun(self, domain: str, *adjectives: str) -> str:
        """A noun that is also a value, as "hotel" is a type of hotel, is avoided: its label would be a guess."""
        values = {value for _, spec in self._slots(domain) for value in spec.values}
        nouns = [noun for noun in self._schema.domains[domain].nouns if noun not in values] or [domain]
        words = " ".join([*adjectives, self._rng.choice(nouns)])
        return (
            words if "some" in words or self._rng.random() < 0.15 else f"{'an' if words[0] in 'aeiou' else 'a'} {words}"
        )

    def _phrase(self, spec: Slot, value: str) -> str:
        return self._rng.choice(spec.phrases or ["{}"]).replace("{}", value)

    def _label(self, domain: str, slot: str) -> str:
        label = self._schema.label(domain, slot)
        first = label.split()[0]
        shortens = self._schema.slot(domain, slot).kind in ("choice", "text", "code") and slot.startswith(first)
        return first if shortens and first != domain and self._rng.random() < 0.4 else label

    def _name_slot(self) -> str | None:
        key = self._schema.domains[self._domain].key
        return key if key and self._schema.slot(self._domain, key).tracked else None

    def _slots(self, domain: str, filled: bool | None = None) -> list[tuple[str, Slot]]:
        slots = self._schema.domains[domain].slots.items() if domain else ()
        return [(s, spec) for s, spec in slots if spec.tracked and filled in (None, (domain, s) in self._state)]

    def _new_domains(self, count: int) -> list[str]:
        domains = [domain for domain in self._schema.domains if not self._slots(domain, filled=True)]
        return self._rng.sample(domains, count) if len(domains) >= count else []

    def _shuffled(self, items: list[_Item]) -> list[_Item]:
        return self._rng.sample(items, len(items))
