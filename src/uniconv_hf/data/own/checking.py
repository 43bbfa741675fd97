"""Brings a draft's dialogues into line with a schema, and notes each problem with its place and its fix."""

import difflib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from uniconv_hf.data.own.draft import Draft, Entry
from uniconv_hf.data.own.inference import Labels
from uniconv_hf.dialogue import (
    DONTCARE,
    Dialogue,
    Goal,
    Pair,
    Requests,
    Turn,
    changed_domain,
    flatten,
    is_dontcare,
    nest,
)
from uniconv_hf.language.text import CLOCK, identifier, value_keys
from uniconv_hf.language.times import rewrite_times
from uniconv_hf.schema import REFERENCE, Schema


class Conformer:
    """Respells one dialogue's names and values as the schema does."""

    def __init__(self, entry: Entry, schema: Schema, draft: Draft) -> None:
        self._entry, self._schema, self._draft = entry, schema, draft
        self._noted: set[str] = set()

    def dialogue(self) -> Dialogue:
        turns: list[Turn] = []
        for number, turn in enumerate(self._entry.dialogue.turns, 1):
            state = {}
            for raw_pair, value in flatten(turn.state).items():
                if (pair := self._pair(*raw_pair, number)) and self._is_tracked(pair, number):
                    state[pair] = self._value(pair, value, number)
            turn = Turn(
                user=_as_text(turn.user),
                state=nest(state),
                system=turn.system and _as_text(turn.system),
                requested=None if turn.requested is None else self._requests(turn.requested, number),
                acts=None if turn.acts is None else [_as_text(act.lower()) for act in turn.acts],
            )
            turns.append(replace(turn, domain=self._domain(turn, turns[-1] if turns else Turn("", {}))))
        self._check_values_are_said(turns)
        return Dialogue(_as_text(self._entry.dialogue.id), turns, self._goals())

    def _note(self, turn: int, message: str, is_error: bool = False) -> None:
        """Once a dialogue, as a state repeats its faults in every later turn."""
        if message not in self._noted:
            self._noted.add(message)
            (self._draft.error if is_error else self._draft.warn)(f"{self._entry.place}, turn {turn}", message)

    def _pair(self, domain: str, slot: str, turn: int) -> Pair | None:
        if (known := _find(domain, self._schema.domains)) is None:
            self._note(turn, f"unknown domain {domain!r}; {_fix(domain, self._schema.domains)}", is_error=True)
        elif (name := _find(slot, slots := self._schema.domains[known].slots)) is None:
            self._note(turn, f"unknown slot {slot!r} for {known}; {_fix(slot, slots)}", is_error=True)
        else:
            return known, name
        return None

    def _is_tracked(self, pair: Pair, turn: int) -> bool:
        if not self._schema.slot(*pair).tracked:
            self._note(turn, f"the state holds {pair[1]!r}, which the schema does not track; track it.", is_error=True)
        return self._schema.slot(*pair).tracked

    def _value(self, pair: Pair, raw: str, turn: int) -> str:
        slot, options = self._schema.slot(*pair), []
        for option in filter(None, map(_as_text, raw.split("|"))):
            value = DONTCARE if is_dontcare(option) else self._schema.normalise(*pair, option)
            fits = {"time": CLOCK.fullmatch(value), "count": value.isdecimal()}.get(slot.kind, True)
            if value != DONTCARE and not fits:
                self._note(turn, f"{pair[1]} is {option!r}, which is no {slot.kind}; correct it, or the slot's kind.")
            elif value != DONTCARE and slot.values and value not in slot.values:
                self._note(turn, f"{pair[1]} is {option!r}, which is not among its values; correct it, or list it.")
            options.append(value)
        return "|".join(dict.fromkeys(options))

    def _requests(self, raw: Requests, turn: int) -> Requests:
        requests: Requests = {}
        for domain, slot in filter(None, (self._pair(d, s, turn) for d, slots in raw.items() for s in slots)):
            requests.setdefault(domain, []).append(slot)
        return requests

    def _goals(self) -> dict[str, Goal] | None:
        goals = {}
        for raw_domain, goal in (self._entry.dialogue.goals or {}).items():
            if domain := _find(raw_domain, self._schema.domains):
                slots = self._schema.domains[domain].slots
                constraints = {name: v for slot, v in goal.constraints.items() if (name := _find(slot, slots))}
                goals[domain] = Goal(constraints, [n for s in goal.requests if (n := _find(s, slots))], goal.books)
        return goals or None

    def _domain(self, turn: Turn, previous: Turn) -> str | None:
        """The domain of the reply: its acts', or the one that the user asked about or changed."""
        domains = self._schema.domains
        by_state = changed_domain(previous.state, turn.state, previous.domain)
        named = [*filter(None, (_find(act.split("-")[0], domains) for act in turn.acts or ())), *(turn.requested or ())]
        if named:
            return by_state if by_state in named else named[0]
        return by_state or (next(iter(domains)) if len(domains) == 1 else None)

    def _check_values_are_said(self, turns: list[Turn]) -> None:
        texts = [text for turn in turns for text in (turn.user, turn.system or "")]
        keys = [key for text in texts for key in value_keys(rewrite_times(text))]
        first_turns: dict[tuple[Pair, str], int] = {}
        for number, turn in enumerate(turns, 1):
            for label in flatten(turn.state).items():
                first_turns.setdefault(label, number)
        for (pair, value), number in first_turns.items():
            if self._is_said(pair, value, keys):
                continue
            if self._schema.slot(*pair).kind != "time" and self._is_said(pair, value, value_keys(" ".join(texts))):
                self._note(number, f"{pair[1]} is {value!r}, which the model reads as a time; give it kind: time.")
            else:
                self._note(number, f"{pair[1]} is {value!r}, which nobody says in the dialogue; check the label.")

    def _is_said(self, pair: Pair, value: str, keys: list[str]) -> bool:
        kind, options = self._schema.slot(*pair).kind, value.split("|")
        if value == DONTCARE or kind == "boolean":
            return True
        if kind in ("time", "count"):
            forms = {form for key in keys for form in (key, key.lstrip("0"))}
            likeliest = sorted(forms, key=str.isalpha)
            return any(self._schema.normalise(*pair, form) in options for form in likeliest)
        spellings, said = [self._schema.spelling(option) for option in options], "".join(keys)
        others = [old for old, new in self._schema.variants.items() if self._schema.spelling(new) in spellings]
        return any("".join(value_keys(option)) in said for option in options + others)


def check_repeats(draft: Draft) -> None:
    """A dialogue in two splits makes a model look better than it is."""
    by_id: dict[tuple[str, str], Entry] = {}
    by_text: dict[tuple[str, ...], Entry] = {}
    for entry in draft.entries:
        id, turns = entry.dialogue.id, entry.dialogue.turns
        namesake = by_id.setdefault((entry.split, id.strip().lower()), entry)
        twin = by_text.setdefault(tuple(identifier(text or "") for t in turns for text in (t.user, t.system)), entry)
        if namesake is not entry:
            draft.error(entry.place, f"the id {id!r} is also at {namesake.place}; give each dialogue its own.")
        elif twin.split != entry.split:
            message = f"dialogue {id!r} is in two splits, as it is also at {twin.place}; remove one."
            # Two people may type the same short exchange.
            (draft.error if twin.dialogue.id == id or len(turns) > 2 else draft.warn)(entry.place, message)


def check_misspelt_names(draft: Draft, labels: Labels) -> None:
    """Without a schema, a slip in a name would quietly become a domain or a slot."""
    sizes = {domain: sum(map(len, slots.values())) for domain, slots in labels.items()}
    doubts: dict[Pair, str] = {}
    for domain, slots in labels.items():
        of_domain, slot_sizes = _rare("domain", domain, sizes), {slot: len(slots[slot]) for slot in slots}
        for slot in slots:
            if doubt := of_domain or _rare("slot", slot, slot_sizes):
                doubts[identifier(domain), identifier(slot)] = doubt
    if not doubts:
        return
    for entry in draft.entries:
        pairs = {(identifier(d), identifier(s)) for turn in entry.dialogue.turns for d, s in flatten(turn.state)}
        for doubt in sorted({doubts[pair] for pair in pairs & doubts.keys()}):
            draft.warn(entry.place, doubt)


def check_requests(draft: Draft, columns: Mapping[str, Sequence[str]]) -> None:
    """Without a schema, so would a request for a column under another name. `columns` are each table's."""
    noted = set()
    for entry in draft.entries:
        for turn in entry.dialogue.turns:
            held = {identifier(slot) for _, slot in flatten(turn.state)} | {REFERENCE}
            for domain, slot in ((d, s) for d, slots in (turn.requested or {}).items() for s in slots):
                known = columns.get(_find(domain, columns) or "")
                if known and not _find(slot, [*known, *held]) and (domain, slot) not in noted:
                    noted.add((domain, slot))
                    draft.warn(entry.place, f"{slot!r} is requested, but is no column; use one of {', '.join(known)}.")


def _rare(kind: str, name: str, sizes: Mapping[str, int]) -> str | None:
    common = [other for other in sizes if sizes[other] > 5 * max(1, sizes[name])]
    close = difflib.get_close_matches(name, common, 1, cutoff=0.8)
    return f"the {kind} {name!r} is rare; did you mean {close[0]!r}?" if close else None


def _find(name: str, known: Iterable[str]) -> str | None:
    return next((other for other in known if identifier(other) == identifier(name)), None)


def _fix(name: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(name.lower(), list(known), 1)
    return f"did you mean {close[0]!r}?" if close else f"use one of {', '.join(known)}, or add it to schema.yaml."


def _as_text(text: str) -> str:
    """Evenly spaced, and without the lone surrogates that a JSON escape can make."""
    return " ".join(text.split()).encode(errors="replace").decode()
