"""Decides whether one of the generator's sentences is true in a situation, and with which values."""

import re

from uniconv_hf.agent import english
from uniconv_hf.agent.acts import Confirm
from uniconv_hf.agent.picking import has
from uniconv_hf.agent.questions import asked_slots, cued_slots, is_detail
from uniconv_hf.decide.situation import Situation
from uniconv_hf.language.text import PLACEHOLDER, split_sentences
from uniconv_hf.respond.sentence import Sentence
from uniconv_hf.schema import COUNT, REFERENCE
from uniconv_hf.tables import Database

_SINGULAR_COUNT = re.compile(
    r"(?:\bis|'s) (?:\w+ )?\[choice\]|\[choice\] (?:(?!\w+s\b|-s)\S+ ){0,3}(?:that|which) \w+s\b"
)
_PLURAL_COUNT = re.compile(
    r"\bare (?:\w+ )?\[choice\]|\[choice\] (?:(?!that|which|in |at |, |\. )\S+ ){0,4}(?:\w{3,}|-)s\b"
)


class Grounding:
    def __init__(self, situation: Situation, database: Database) -> None:
        self._situation, self._database = situation, database
        self._slots, self._facts = situation.spec.slots, situation.facts
        self._count = situation.matches.count if situation.matches else 0
        self._checked: dict[str, Sentence | None] = {}

    def sentences(self, template: str) -> list[Sentence | None]:
        """A candidate's sentences; None for each that is false, unfounded or useless here."""
        key = re.escape(f"[{self._situation.spec.key}]")
        for slot in self._slots.values():
            if not slot.tracked and slot.cue:  # The corpus's possessives went into its placeholders.
                template = re.sub(rf"({key}) (?={slot.cue})(?=\w+ (?:\w+ )?is )", r"\1 ' s ", template)
        for old, new in english.REWORDINGS:
            template = old.sub(new, template)
        for slot in self._slots.values():
            if slot.kind == "boolean" and slot.cue:  # A table says that there is one, not that it is free.
                template = re.sub(rf"\bfree (?={slot.cue})", "", template)
        # Nothing has checked a yes or a no.
        texts = list(filter(None, (english.ASSENT.sub("", text) for text in split_sentences(template))))
        for text in texts:
            if text not in self._checked:
                self._checked[text] = self._check(text)
        return [self._checked[text] for text in texts]

    def _check(self, text: str) -> Sentence | None:
        situation, sentence = self._situation, Sentence(text)
        if english.PROMISES.search(text) and not situation.just_booked:
            return None
        if english.MALFORMED.search(text) or self._names_another_domain(text):
            return None
        reference = english.NAMES_A_REFERENCE.search(text)
        if reference and REFERENCE not in self._slots and not self._cued(reference[0]):
            return None  # This domain has none, so another value would pass for it.
        if situation.is_closing and ("[" in text or english.ABOUT_BOOKING.search(text)) and not situation.booking:
            return None
        if english.FAREWELL.search(text) and (situation.missing or not situation.is_closing):
            return None
        if english.QUESTION.search(text):
            is_sound = self._question(sentence)
        elif english.NEGATION.search(english.HARMLESS_NEGATION.sub("", text)):
            is_sound = self._denial(sentence)
        else:
            is_sound = self._statement(sentence)
        return sentence if is_sound else None

    def _question(self, sentence: Sentence) -> bool:
        situation, text = self._situation, sentence.template
        if english.NEGATION.search(english.HARMLESS_NEGATION.sub("", text)) or english.UNFOUNDED.search(text):
            return False
        if situation.says_goodbye or (situation.just_booked and "[" in text):  # It is settled.
            return False
        sentence.asks = set(asked_slots(text, situation.spec))
        if situation.matches and any(self._lacks_column(name) for name in sentence.asks):
            return False
        if situation.finds_nothing:
            if not self._would_help(text):
                return False
            return bool(english.PROPOSES_A_CHANGE.search(text)) and not (
                "[" in text or english.ABOUT_BOOKING.search(text)
            )
        has_time = any(slot.kind == "time" for slot in self._slots.values())
        if english.PROPOSES_A_RETRY.search(text) or (english.ASKS_FOR_A_TIME.search(text) and not has_time):
            return False
        if english.ABOUT_BOOKING.search(text) and not self._may_propose_booking():
            return False
        if english.BOOKS_IT.search(text) and situation.spec.key and situation.row is None:
            return False
        known = sentence.asks.intersection(situation.values)
        if known and (len(known) == len(sentence.asks) or " and " in text):  # The user has already said.
            return False
        is_of_details = any(is_detail(name, situation.spec) for name in sentence.asks)
        is_due = situation.wants_booking or (situation.spec.key is None and not situation.declines)
        if (sentence.asks and situation.booking) or (is_of_details and not is_due):
            return False
        if " or " in text and any(
            self._slots[name].tracked for name in self._placeholders(text) if name in self._slots
        ):
            return False
        if not situation.booking and (
            english.CONFIRMS.search(text.rpartition(",")[0]) or REFERENCE in self._cued(text)
        ):
            return False
        return self._fill(sentence) and (not sentence.of_row or self._yes_no_agrees(sentence, negated=False))

    def _denial(self, sentence: Sentence) -> bool:
        situation, text = self._situation, sentence.template
        cued, used = self._cued(text), self._placeholders(text)
        if situation.finds_nothing:
            if (
                not english.NEGATION.search(text.removeprefix("no , "))
                or situation.is_closing
                or english.ABOUT_BOOKING.search(text)
                or re.search(r"\b(?:but|however|only|other)\b", text)
            ):
                return False
            if any(not self._slots[name].tracked for name in cued) or re.search(r"\] (?:is|are|has|does)\b", text):
                return False  # It speaks of a row as if there were one.
            named = {name for name in used + cued if name in situation.constraints}
            sentence.values = {name: situation.constraints[name] for name in used if name in named}
            sentence.denies_match = True
            whole = english.WHOLE_SEARCH.search(text) and not english.NOT_KNOWN.search(text)
            claim = situation.conditions_on(named)
            return len(sentence.values) == len(used) and bool(
                whole or not self._database.count(situation.domain, claim)
            )
        if situation.row is None or re.search(r"\b(?:but|however|any|there are)\b", text):
            return False
        unknown = [name for name in cued if name not in self._facts and name in situation.requested]
        if english.NOT_KNOWN.search(text) and unknown == cued != []:
            sentence.tells, sentence.of_row = set(unknown), True
        elif [self._slots[name].kind for name in cued] != ["boolean"] or not self._yes_no_agrees(
            sentence, negated=True
        ):
            return False
        return set(used) <= {situation.spec.key} and self._fill(sentence)

    def _statement(self, sentence: Sentence) -> bool:
        situation, text = self._situation, sentence.template
        if english.UNFOUNDED.search(text) or (english.APOLOGY.search(text) and len(text.split()) > 5):
            return False
        if english.APOLOGY.search(text) and situation.just_booked:
            return False
        used = self._placeholders(text)
        sentence.confirms = bool(english.CONFIRMS.search(text)) or REFERENCE in used
        if situation.spec.key is None and used:  # Without a table, a value can only describe a booking.
            sentence.confirms = True
            if not self._ends_are_clear(text):
                return False
        if sentence.confirms and not (
            situation.booking
            and situation.booking.values  # An observed reply may have claimed a booking and shown nothing for it.
            and (has(Confirm, situation.acts) or situation.requested)
        ):
            return False
        of_booking = english.ABOUT_BOOKING.search(text) or any(
            self._slots[n].filter == "none" for n in used if n != COUNT and n in self._slots
        )
        is_fact = (
            used
            and not any(name in self._slots and self._slots[name].tracked for name in used)
            and situation.spec.key not in used
        )
        if of_booking and not (
            situation.booking or is_fact or (english.OFFERS_TO.search(text) and self._may_propose_booking())
        ):
            return False
        if not self._count and not sentence.confirms and english.CLAIMS_ROWS.search(text):
            return False
        if english.ONLY_ONE.search(text) and self._count != 1:
            return False
        if any(not self._slots[name].tracked and name not in used for name in self._cued(text)):
            return False  # It announces a value that it does not give.
        return self._fill(sentence) and self._yes_no_agrees(sentence, negated=False) and self._rank_holds(text)

    def _fill(self, sentence: Sentence) -> bool:
        """A value that describes the matches must hold for all of them; any other is the row's or the booking's."""
        situation, text, key = self._situation, sentence.template, self._situation.spec.key
        general = self._is_general(text)
        for found in PLACEHOLDER.finditer(text):
            name = found[1]
            general = general and name != key
            is_bound = name in self._slots and self._slots[name].filter in ("at_least", "at_most")
            if name == COUNT:
                value = str(self._count) if self._count_reads_well(text) else None
            elif is_bound and name in situation.constraints and self._is_the_wish(text[: found.start()]):
                value = situation.constraints[name]
            elif is_bound and key and re.search(r"\b(?:after|before) $", text[: found.start()]):
                value = None
            elif general or (situation.row is None and key):
                value = self._common(name)
            else:
                value = self._facts.get(name)
                sentence.tells.add(name)
                sentence.of_row |= (
                    bool(key) and name in (situation.row or {}) and (name == key or not self._common(name))
                )
            if value is None:
                return False
            sentence.values[name] = value
        if COUNT in sentence.values or key not in sentence.values:
            sentence.tells |= {name for name in sentence.values if sentence.values[name] == self._facts.get(name)}
        return True

    def _is_the_wish(self, lead: str) -> bool:
        """Whether a bound follows these words. After a row's name, "arrives by" is read as its own time."""
        is_rows_own = f"[{self._situation.spec.key}]" in lead and lead.endswith(" by ") and self._situation.row
        return bool(english.BOUND.search(lead)) and not is_rows_own

    def _ends_are_clear(self, text: str) -> bool:
        """Each place and time follows words of its own slot: "picks you up at" must not lead to the arrival time."""
        parts = PLACEHOLDER.split(text)
        for lead, name in zip(parts[::2], parts[1::2], strict=False):
            slot = self._slots.get(name)
            if slot and slot.kind in ("place", "time") and slot.cue:
                is_phrase = any(f"{lead}{{}}".endswith(f" {phrase}") for phrase in slot.phrases)
                if not (is_phrase or re.search(slot.cue, lead)):
                    return False
        return True

    def _is_general(self, text: str) -> bool:
        return self._count > 1 and bool(f"[{COUNT}]" in text or english.OF_ALL_MATCHES.search(text) or "] -s" in text)

    def _common(self, name: str) -> str | None:
        """The value that every match has, or the user's own for a slot that is no column."""
        situation = self._situation
        if name not in self._slots or not situation.matches or not situation.matches.rows:
            return None
        if not self._slots[name].filters:
            return situation.wishes.get(name)
        if self._count == 1 and situation.row and name not in situation.constraints:
            return None
        shared = self._database.shared(situation.domain, situation.conditions, name)
        return situation.matches.rows[0].get(name) if shared else None

    def _count_reads_well(self, text: str) -> bool:
        mismatch = _PLURAL_COUNT if self._count == 1 else _SINGULAR_COUNT
        named = self._situation.spec.key in self._situation.constraints or not self._situation.is_in_state
        return bool(self._count) and not (named or mismatch.search(text) or english.INEXACT_COUNT.search(text))

    def _yes_no_agrees(self, sentence: Sentence, negated: bool) -> bool:
        situation, text = self._situation, sentence.template
        names = [name for name in self._cued(text) if self._slots[name].kind == "boolean"]
        general = self._is_general(text) and situation.spec.key not in sentence.values
        if not names and re.match(r"yes\b|(?:it|they|we) do(?:es)?\b", text):
            names = [name for name in situation.requested if self._slots[name].kind == "boolean"]
        if not names and english.BARE_YES.fullmatch(text):  # It answers a question that nothing has checked.
            return False
        for name in names:
            if (self._common(name) if general else self._facts.get(name)) != ("no" if negated else "yes"):
                return False
            sentence.tells.add(name)
            sentence.of_row |= not self._common(name)
        return not (negated and text.startswith("yes"))

    def _rank_holds(self, text: str) -> bool:
        """Only the first row, in the order that the bounds give, is the earliest or the latest."""
        situation = self._situation
        bounds = {self._slots[name].filter for name in situation.constraints}
        is_first = bool(situation.is_in_state and situation.matches and situation.matches.rows[:1] == [situation.row])
        if "[" in text and english.EARLIEST.search(text):
            return is_first and bounds & {"at_most", "at_least"} == {"at_least"}
        return not ("[" in text and english.LATEST.search(text)) or (
            is_first and bounds & {"at_most", "at_least"} == {"at_most"}
        )

    def _would_help(self, text: str) -> bool:
        """Whether something matches without the wishes that a question proposes to change."""
        situation, cued = self._situation, self._cued(text)
        if not cued:
            return not english.ANYTHING_ELSE.search(text) or situation.is_closing
        return self._database.count(situation.domain, situation.conditions_on(cued, others=True)) > 0

    def _lacks_column(self, name: str) -> bool:
        return self._slots[name].filters and not self._database.values(self._situation.domain, name)

    def _may_propose_booking(self) -> bool:
        situation = self._situation
        is_possible = situation.spec.booking is not None and not (situation.booking or situation.is_unavailable)
        return is_possible and not situation.declines

    def _names_another_domain(self, text: str) -> bool:
        """Facts of this domain must not be told under another's noun."""
        schema, situation = self._database.schema, self._situation
        others = (schema.noun(domain) for domain in schema.domains if domain != situation.domain)
        states_facts = "[" in text or english.NEGATION.search(text) or english.CLAIMS_ROWS.search(text)
        return bool(states_facts and situation.spec.key) and any(
            re.search(rf"\b{re.escape(n)}s?\b", text) for n in others
        )

    def _cued(self, text: str) -> list[str]:
        return cued_slots(text, self._situation.spec)

    @staticmethod
    def _placeholders(text: str) -> list[str]:
        return PLACEHOLDER.findall(text)
