"""Brings a decoded state into line with the tables and with what was really said."""

import re
from collections.abc import Iterator, Mapping, Sequence

from rapidfuzz import fuzz, process

from uniconv_hf.agent import english
from uniconv_hf.agent.hearing import Heard, heard_values, named_rows
from uniconv_hf.agent.numbers import hear_counts, settle_half_of_day
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.agent.references import hear_same, referents, venues
from uniconv_hf.agent.scope import is_named
from uniconv_hf.agent.trips import Pair, hear_ends, hear_free_ends, place_time, resolve_venues, separate_ends
from uniconv_hf.database import Database
from uniconv_hf.dialogue import DONTCARE, State, changed_domain, changes, flatten, nest
from uniconv_hf.schema import NAMED_KINDS
from uniconv_hf.text import CLOCK, value_keys, word_key
from uniconv_hf.times import parse_time, rewrite_times

_NEAR_A_LISTED_VALUE = 80
_SURE_OF_UNSAID = 0.85
"""How sure the gate must be of a closed-set value that is in no message, as "expensive" is of "somewhere fancy"."""


def known_spelling(database: Database, domain: str, slot: str, value: str) -> str | None:
    """How the tables spell a value. A place in a domain without a table may be any table's venue or place."""
    schema = database.schema
    columns = [(domain, slot)]
    kind = schema.slot(domain, slot).kind
    if kind == "place" and schema.domains[domain].key is None:
        columns = [pair for pair in schema.tracked_pairs if schema.slot(*pair).kind in NAMED_KINDS]
    for column in columns:
        if exact := database.values(*column).get(schema.canonical(*column, value)):
            return exact
    found = {spelling for column in columns if (spelling := database.snap(*column, value))}
    if not found and kind in NAMED_KINDS and not any(value in spec.nouns for spec in schema.domains.values()):
        found = {spelling for column in columns if (spelling := database.complete(*column, value))}
    return found.pop() if len(found) == 1 else None


class StateRepair:
    def __init__(self, database: Database) -> None:
        self._database, self._schema = database, database.schema

    def __call__(
        self, record: ConversationRecord, decoded: State, texts: Sequence[str], updated: Mapping[Pair, float]
    ) -> State:
        """`texts` are the messages in view, ending with the last reply and the user's utterance.

        `updated` has the probability of each gate that opened, even if the same value was decoded again.
        """
        before, state, utterance = flatten(record.state), flatten(decoded), texts[-1]
        for pair, value in flatten(changes(record.state, decoded)).items():
            if value != DONTCARE:
                state[pair] = self._checked(pair, value, texts, updated.get(pair, 1.0)) or before.get(pair, "")
            elif english.CHANGES_MIND.search(utterance) and not english.IS_INDIFFERENT.search(utterance):
                state[pair] = before.get(pair, "")  # The user has passed over the question, not answered it.
        unknown = [pair for pair, value in before.items() if self._finds_nothing(pair, value)]
        for pair in [*updated, *unknown, *self._overheard(record, decoded, utterance)]:
            self._prefer_the_said(pair, before, state, utterance)
        for row in named_rows(utterance, self._database):
            self._hold_name(row, before, state, texts, record.domain)
        rows = venues(record, state, self._database)
        names = {owner: row[str(self._schema.domains[owner].key)].lower() for owner, row in rows.items()}
        with_nouns = self._resolve_words(before, state, utterance, referents(utterance, rows, self._database), names)
        separate_ends(self._schema, before, state, with_nouns, names)
        named = [domain for domain in self._schema.domains if is_named(domain, utterance, self._schema)]
        if domain := changed_domain(record.state, nest(state), named[0] if len(named) == 1 else record.domain):
            hear_ends(self._database, domain, state, utterance)
            place_time(self._schema, domain, before, state, texts[-2], utterance)
            hear_same(self._database, domain, state, utterance, rows)
            hear_counts(self._schema, domain, before, state, utterance)
        settle_half_of_day(self._schema, before, state, utterance)
        self._hear_own_values(domain or next(iter(self._database.domains), ""), before, state, utterance)
        resolve_venues(self._schema, before, state, with_nouns, names)
        if domain:
            hear_free_ends(self._schema, domain, state, texts[-2], with_nouns)
        return nest(state)

    def _checked(self, pair: Pair, value: str, texts: Sequence[str], probability: float) -> str | None:
        """The value as the tables spell it; None if it is not of its kind, or if nothing that was said backs it."""
        domain, spec = self._schema.domains[pair[0]], self._schema.slot(*pair)
        if spec.kind == "time":
            is_clock = CLOCK.fullmatch(value)
            return _said_time(value, texts, spec.earliest) if is_clock else parse_time(texts[-1], spec.earliest)
        if spec.kind == "count":
            is_said = any(value in re.findall(r"\d+", " ".join(value_keys(text))) for text in texts)
            is_implied = english.IMPLIES_A_COUNT.search(texts[-1]) and not (
                value == "1" and english.HAS_COMPANY.search(texts[-1])
            )
            is_possible = value.isdecimal() and (int(value) > 0 or spec.filters)  # Nobody books for 0 people.
            return value if is_possible and (is_said or is_implied) else None
        if spec.kind == "choice" and probability < _SURE_OF_UNSAID and value[:4] not in " ".join(texts).lower():
            return None
        if known := known_spelling(self._database, *pair, value) or _listed(value, spec.values):
            return known.lower()
        if spec.kind == "boolean" or (spec.values and pair[1] in domain.needs + (domain.booking or [])):
            return None  # The agent will ask for it again.
        # What a table lacks finds nothing, so it must be the user's present wish.
        said = _as_said(value, texts[-1:] if domain.key else texts)
        if spec.kind == "place" and domain.key:
            said = english.OTHER_END.split(said)[0]
        if spec.kind == "name" and any(said in other.values for other in domain.slots.values()):
            return None  # "That college" is no name.
        return said and (known_spelling(self._database, *pair, said) or said).lower()

    def _finds_nothing(self, pair: Pair, value: str) -> bool:
        """A value that its column lacks is waiting to be corrected, whatever the gate says."""
        column = self._database.values(*pair)
        return bool(column) and value != DONTCARE and self._schema.canonical(*pair, value) not in column

    def _overheard(self, record: ConversationRecord, decoded: State, utterance: str) -> list[Pair]:
        """The wishes in focus that may have changed unnoticed: the tracker saw nothing new, in more than a question."""
        domain = record.domain or ""
        if changes(record.state, decoded).keys() - {domain} or english.ONLY_ENQUIRES.match(utterance):
            return []
        if english.ASKS_ABOUT_IT.search(utterance) or any(named_rows(utterance, self._database)):
            return []
        held = [(domain, slot) for slot in record.state.get(domain, {})]
        return [pair for pair in held if self._schema.slot(*pair).kind in ("choice", "text")]

    def _prefer_the_said(self, pair: Pair, before: dict[Pair, str], state: dict[Pair, str], utterance: str) -> None:
        """An update that the utterance does not hold gives way to the one new value of its slot that it does."""
        kind, value = self._schema.slot(*pair).kind, state.get(pair)
        if kind not in ("choice", "text", *NAMED_KINDS):
            return
        # The "north" of "North Indian" is spoken for.
        longer = [found.span() for held in state.values() if " " in held for found in _find(held, utterance)]
        heard = [
            found
            for found in heard_values(utterance, [pair], self._database)
            if not any(_is_within(found.span, span) for span in longer)
        ]
        rejected = {h.name.lower() for h in heard if english.REJECTS_NEXT.search(utterance[: h.span.start])}
        if value in rejected:  # "Anything but Indian" is no wish for Indian.
            value = state[pair] = "" if before.get(pair) == value else before.get(pair, "")
        said = {found.name.lower() for found in heard if kind == "place" or not found.is_aside}
        if value and value != before.get(pair) and (value in said or value in utterance.lower()):
            return
        taken = {held for other, held in state.items() if other[0] == pair[0] or held != before.get(other)}
        if len(fresh := said - rejected - taken - {before.get(pair)}) == 1:
            state[pair] = fresh.pop()

    def _hear_own_values(self, domain: str, before: dict[Pair, str], state: dict[Pair, str], utterance: str) -> None:
        """A user's table may go beyond a closed set, with areas such as Soho, which the model has never been taught."""
        for pair in (pair for pair in self._schema.tracked_pairs if pair[0] == domain):
            spec = self._schema.slot(*pair)
            listed = set(map(self._schema.spelling, spec.values))
            if spec.kind != "choice" or self._database.values(*pair).keys() <= listed:
                continue
            names = [row.span for row in named_rows(utterance, self._database)]
            for heard in heard_values(utterance, [pair], self._database):
                value, is_in_name = heard.name.lower(), any(heard.span.start in span for span in names)
                if self._schema.spelling(value) in listed or is_in_name:
                    continue
                if not english.REJECTS_NEXT.search(utterance[: heard.span.start]):
                    for other in [other for other in state if state[other] == value != before.get(other)]:
                        state[other] = before.get(other, "")  # It was taken for a name, or for a kind of food.
                    state[pair] = value

    def _hold_name(
        self, row: Heard, before: dict[Pair, str], state: dict[Pair, str], texts: Sequence[str], focus: str | None
    ) -> None:
        """A row that the user names belongs in the state whole, and in its own domain unless a taxi goes there."""
        schema, name = self._schema, row.name.lower()
        own = row.domain, str(schema.domains[row.domain].key)
        if not schema.slot(*own).tracked:
            return
        named = [pair for pair, value in state.items() if value and schema.slot(*pair).kind in NAMED_KINDS]
        new = [pair for pair in named if state[pair] != before.get(pair)]
        words, rest = set(value_keys(name)), f"{texts[-1][: row.span.start]} {texts[-1][row.span.stop :]}".lower()
        for pair in new:
            keys = set(value_keys(state[pair]))
            is_part = keys <= words or (keys & words and not known_spelling(self._database, *pair, state[pair]))
            if is_part and state[pair] not in rest:
                if pair != own and schema.domains[pair[0]].key and not self._database.snap(*pair, name):
                    state[pair], pair = before.get(pair, ""), own
                state[pair] = name
                return
        has_no_table = focus is not None and not schema.domains[focus].key
        is_end = has_no_table and english.NAMES_AN_END.search(texts[-1][: row.span.start].lower())
        if not (new or is_end or row.is_aside or name in state.values() or name in texts[-2].lower() or len(words) < 2):
            state[own] = name

    def _resolve_words(
        self,
        before: dict[Pair, str],
        state: dict[Pair, str],
        utterance: str,
        meant: dict[str, str],
        names: dict[str, str],
    ) -> str:
        """A place decoded as "club" becomes the club's name. Returns the utterance with its domain's noun for it."""
        for pair, value in state.items():
            word = value.removeprefix("the ")
            if word in meant and value != before.get(pair) and self._schema.slot(*pair).kind == "place":
                state[pair] = names[meant[word]]
        for word, owner in meant.items():
            utterance = re.sub(rf"(?i)(?<=\bthe ){re.escape(word)}\b", self._schema.noun(owner), utterance)
        return utterance


def _find(value: str, text: str) -> Iterator[re.Match[str]]:
    return re.finditer(re.escape(value), text, re.IGNORECASE)


def _is_within(part: range, whole: tuple[int, int]) -> bool:
    return whole[0] <= part.start and part.stop <= whole[1] and len(part) < whole[1] - whole[0]


def _listed(value: str, values: Sequence[str]) -> str | None:
    """Closed sets are small, so a loose match is safe: "eastern" is east, and "wendsday" Wednesday."""
    alike = [listed for listed in values if listed[0] == value[0]]
    close = process.extractOne(value, alike, scorer=fuzz.ratio, score_cutoff=_NEAR_A_LISTED_VALUE)
    return close[0] if close else next((listed for listed in alike if value.startswith(listed)), None)


def _said_time(value: str, texts: Sequence[str], earliest: str | None) -> str | None:
    """A time whose digits are in no message gives way to the utterance's one time, if it has one."""
    hour, minute = value.split(":")
    hours = f"(?<!\\d)0?(?:{int(hour)}|{int(hour) % 12 or 12})"
    digits = rf"{hours}\D{{0,3}}{minute}"
    if minute == "00":
        digits += rf"|{hours}(?![:.]?\d)"
    newest_first = (re.sub(r"[a-z]+", lambda w: word_key(w[0]), rewrite_times(t).lower()) for t in reversed(texts))
    is_said = any(re.search(digits, text) for text in newest_first)
    return value if is_said else parse_time(texts[-1], earliest)


def _as_said(value: str, texts: Sequence[str]) -> str:
    """A value, cut off where the decoder stopped following the text."""
    said = f" {' '.join(key for text in texts for key in value_keys(text))} "
    words = value.split()
    while words and f" {' '.join(value_keys(' '.join(words)))} " not in said:
        words.pop()
    while words and words[-1] in english.SMALL_WORDS and len(words) < len(value.split()):
        words.pop()
    return " ".join(words)
