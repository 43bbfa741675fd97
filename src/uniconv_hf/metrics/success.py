"""Inform and Success, as the standard evaluator defines them (Nekvinda and Dušek 2021).

The rules name taxis and trains. Here a taxi is any domain without a table, and a train is a row of any table whose
key is a code rather than a name.
"""

from typing import NamedTuple

from uniconv_hf.dialogue import Dialogue, Goal, State, changes
from uniconv_hf.metrics.names import PLACEHOLDER
from uniconv_hf.metrics.predictions import Prediction
from uniconv_hf.metrics.venues import Venues
from uniconv_hf.schema import REFERENCE, Domain, Schema

_CONTACT_SLOTS = {"phone", "address", "postcode"}


class Outcome(NamedTuple):
    inform: bool
    success: bool


class _Reply(NamedTuple):
    """A reply, as one of its active domains sees it."""

    placeholders: set[str]
    constraints: dict[str, str] | None
    booked: bool


class Failure(NamedTuple):
    domain: str
    of_inform: bool
    """Otherwise it fails Success alone."""
    reason: str


def judge(predictions: list[Prediction], dialogue: Dialogue, venues: Venues, schema: Schema) -> Outcome:
    """Whether every goal was matched, and whether all that was wanted was given too."""
    found = failures(predictions, dialogue, venues, schema)
    return Outcome(not any(failure.of_inform for failure in found), not found)


def failures(predictions: list[Prediction], dialogue: Dialogue, venues: Venues, schema: Schema) -> list[Failure]:
    """Why a dialogue fails Inform or Success.

    Predictions without states are context-to-text, and are judged with the true ones.
    """
    turns = list(zip(predictions, dialogue.turns, strict=False))
    states = [turn.state if prediction.state is None else prediction.state for prediction, turn in turns]
    replies: dict[str, list[_Reply]] = {}
    for (prediction, turn), state, estimate in zip(turns, states, estimate_domains(states), strict=True):
        placeholders = set(PLACEHOLDER.findall(prediction.response or ""))
        for domain in estimate if prediction.active_domains is None else prediction.active_domains:
            replies.setdefault(domain, []).append(
                _Reply(placeholders, state.get(domain), bool(turn.booked.get(domain)))
            )
    found = []
    for domain, goal in (dialogue.goals or {}).items():
        spec, own = schema.domains[domain], replies.get(domain, [])
        if reason := _mismatch(domain, spec, goal, own, venues):
            found.append(Failure(domain, True, reason))
        if lacking := sorted(_wanted(spec, goal) - _given(own)):
            when = " (a reference counts only once the corpus has booked)" * (REFERENCE in lacking)
            found.append(Failure(domain, False, f"no reply gave the {', '.join(lacking)}{when}"))
    return found


def estimate_domains(states: list[State]) -> list[list[str]]:
    """Each turn's active domain, judged by the states alone. There is none until a state has a value."""
    estimates = []
    current: str | None = None
    previous: State = {}
    changed_before: list[str] = []
    for state in states:
        changed = list(changes(previous, state))
        if changed and current not in changed:
            current = max(changed, key=lambda domain: len(state[domain]))
        elif not changed and len(changed_before) > 1:
            current = next((domain for domain in changed_before if domain != current and domain in state), current)
        estimates.append([current] if current else [])
        previous, changed_before = state, changed
    return estimates


def _has_ids(spec: Domain) -> bool:
    return spec.key is not None and spec.slots[spec.key].kind == "code"


def _wanted(spec: Domain, goal: Goal) -> set[str]:
    counted = {spec.key} if _has_ids(spec) else _CONTACT_SLOTS
    return {slot for slot in goal.requests if slot in counted} | ({REFERENCE} if goal.books else set())


def _given(replies: list[_Reply]) -> set[str]:
    return {slot for reply in replies for slot in reply.placeholders if slot != REFERENCE or reply.booked}


def _mismatch(domain: str, spec: Domain, goal: Goal, replies: list[_Reply], venues: Venues) -> str | None:
    if spec.key is None or spec.key in goal.constraints:
        return None
    offered: set[str] = set()
    searched: dict[str, str] = {}
    for reply in replies:
        if spec.key in reply.placeholders:
            found = venues.query(domain, reply.constraints) if reply.constraints else set()
            if not offered or not offered <= found:
                offered, searched = found, reply.constraints or {}
    if not offered:
        is_excused = _has_ids(spec) and spec.key not in goal.requests
        return None if is_excused else f"no reply gave a {spec.key} while the state matched a row"
    if offered <= venues.query(domain, goal.constraints):
        return None
    wanted, had = (", ".join(f"{slot}={value}" for slot, value in own.items()) for own in (goal.constraints, searched))
    return f"the offer was for {had}, and the goal is {wanted}"
