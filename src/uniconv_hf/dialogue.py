"""Typed records of dialogues. `None` always means unknown, and its loss is masked."""

from dataclasses import dataclass, field

from uniconv_hf.language.text import identifier

Pair = tuple[str, str]
"""A domain and one of its slots."""

State = dict[str, dict[str, str]]
"""Domain to slot to value, with empty slots and domains left out. A label may list alternatives as `a|b`."""

Requests = dict[str, list[str]]
"""Domain to the slots that the user asks about. Asking for `ref` is asking for a booking."""

Ages = dict[str, dict[str, int]]
"""For each value of a state, how many turns before that state it was set."""

Row = dict[str, str]
"""One row of a table. A cell that is not known is left out."""

DONTCARE = "dontcare"


def is_dontcare(value: str) -> bool:
    """In any of the spellings that corpora and other systems have for it."""
    return identifier(value) in ("dontcare", "donotcare", "doesntcare", "doesnotcare", "any")


@dataclass(frozen=True)
class Span:
    """A value that the corpus's authors marked in a reply. `start` and `end` are inclusive token indexes."""

    act: str
    slot: str
    value: str
    start: int
    end: int


@dataclass(frozen=True)
class Turn:
    """The user's words, the whole state after them, and the system's reply."""

    user: str
    state: State
    system: str | None = None
    requested: Requests | None = None
    acts: list[str] | None = None
    domain: str | None = None
    """The domain that the reply is about."""
    booked: dict[str, list[Row]] = field(default_factory=dict)
    """The bookings made up to and including this reply."""
    spans: list[Span] | None = None
    template: str | None = None
    """The reply with placeholders for its values: the generator's target."""
    counts: dict[str, int] = field(default_factory=dict)
    """The number of rows that match the state, by domain."""


@dataclass(frozen=True)
class Goal:
    """What the user was told to achieve in one domain."""

    constraints: dict[str, str]
    requests: list[str]
    books: bool


@dataclass(frozen=True)
class Dialogue:
    id: str
    turns: list[Turn]
    goals: dict[str, Goal] | None = None


def flatten(state: State) -> dict[Pair, str]:
    return {(domain, slot): value for domain, slots in state.items() for slot, value in slots.items()}


def nest(values: dict[Pair, str]) -> State:
    """The inverse of `flatten`. Empty values are left out."""
    state: State = {}
    for (domain, slot), value in values.items():
        if value:
            state.setdefault(domain, {})[slot] = value
    return state


def changes(previous: State, state: State) -> State:
    """The values that `state` gained or changed."""
    before = flatten(previous)
    return nest({pair: value for pair, value in flatten(state).items() if before.get(pair) != value})


def next_ages(previous: State, ages: Ages, state: State) -> Ages:
    """The ages of the values of `state`, one turn after `previous`. A kept value of unknown age stays unknown."""
    result: Ages = {}
    for (domain, slot), value in flatten(state).items():
        if previous.get(domain, {}).get(slot) != value:
            result.setdefault(domain, {})[slot] = 0
        elif slot in ages.get(domain, {}):
            result.setdefault(domain, {})[slot] = ages[domain][slot] + 1
    return result


def changed_domain(previous: State, state: State, current: str | None) -> str | None:
    """The domain in focus, judged by the states alone: the current one, unless only others changed."""
    changed = changes(previous, state)
    if not changed or current in changed:
        return current
    return max(changed, key=lambda domain: len(changed[domain]))
