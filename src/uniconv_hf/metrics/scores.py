"""Scores predictions against labelled dialogues.

Every metric is a function of counts that add up over dialogues, so a bootstrap resample costs one weighted sum.
"""

import logging
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from uniconv_hf.dialogue import Dialogue, Row, State, Turn
from uniconv_hf.errors import UniConvError
from uniconv_hf.metrics.bleu import bleu, count_ngrams, distinct_trigrams, mean_length
from uniconv_hf.metrics.names import CLASSES, PLACEHOLDER, Names
from uniconv_hf.metrics.predictions import Prediction, Predictions, dialogue_key
from uniconv_hf.metrics.references import reference
from uniconv_hf.metrics.state import StateCounts, count_states
from uniconv_hf.metrics.success import judge
from uniconv_hf.metrics.venues import Venues
from uniconv_hf.schema import Schema

RESAMPLES = 1000
SEED = 0
_STRANGE_SHARE = 0.3
_OF_STATES = ("joint_goal_accuracy", "slot_accuracy", "slot_f1")
_OF_GOALS = ("inform", "success")

logger = logging.getLogger(__name__)

_Paired = list[tuple[list[Prediction], Dialogue]]


@dataclass(frozen=True, kw_only=True)
class Scores:
    """Percentages, down to `combined`. `None` is a figure that the predictions or the data cannot support."""

    joint_goal_accuracy: float | None = None
    slot_accuracy: float | None = None
    slot_f1: float | None = None
    inform: float | None = None
    success: float | None = None
    bleu: float | None = None
    combined: float | None = None
    mean_length: float | None = None
    distinct_trigrams: int | None = None
    dialogues: int
    turns: int
    intervals: dict[str, list[float]] = field(default_factory=dict)
    """Metric to the low and high ends of its 95% bootstrap interval."""
    left_out: dict[str, str] = field(default_factory=dict)
    """Why each metric that is `None` is left out."""

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class _Tally:
    counts: Sequence[Sequence[int]]
    """One row for each dialogue."""
    figures: Callable[[list[int]], dict[str, float]]
    """The metrics of a sum of rows."""


def score(
    predictions: Predictions,
    dialogues: list[Dialogue],
    tables: dict[str, list[Row]],
    schema: Schema,
    *,
    intervals: bool = True,
    quiet: bool = False,
    warn_of_left_out: bool = True,
) -> Scores:
    """Scores the turns that have predictions, and unless `quiet` logs a warning for whatever is left out.

    Names must be spelt as in the schema, which `read_predictions` sees to.
    """
    paired = _pair(predictions, dialogues)
    has_states, has_responses = _has(paired, "state"), _has(paired, "response")
    if not has_states and not has_responses:
        raise UniConvError("The predictions have neither responses nor states; give each turn one or both.")
    responses = [turn.response for turns, _ in paired for turn in turns if turn.response is not None]
    lacks = {
        _OF_STATES: None if has_states else "the predictions have no states",
        _OF_GOALS: _lack_for_success(paired, tables, schema) if has_responses else "the predictions have no responses",
        ("bleu",): _lack_for_bleu(paired) if has_responses else "the predictions have no responses",
    }
    left_out = {name: lack for names, lack in lacks.items() if lack for name in names}
    if lack := left_out.get("inform") or left_out.get("bleu"):
        left_out["combined"] = lack
    if not quiet:
        _warn_of_coverage(paired, predictions, dialogues)
        _warn_of_placeholders(responses, schema)
        _warn_of_values(paired, tables, schema)
        _warn_of_gaps(paired, left_out if has_responses else {}, warn_of_left_out)

    tallies = [_state_tally(paired, schema)] if has_states else []
    tallies += [] if "inform" in left_out else [_success_tally(paired, tables, schema)]
    tallies += [] if "bleu" in left_out else [_bleu_tally(paired, schema)]
    [figures] = _figures(tallies, np.ones((1, len(paired)), dtype=np.int64))
    return Scores(
        **figures,
        mean_length=mean_length(responses) if responses else None,
        distinct_trigrams=distinct_trigrams(responses) if responses else None,
        dialogues=len(paired),
        turns=sum(len(turns) for turns, _ in paired),
        intervals=_intervals(tallies, len(paired)) if intervals else {},
        left_out=left_out,
    )


def _pair(predictions: Predictions, dialogues: list[Dialogue]) -> _Paired:
    by_key = {dialogue_key(id): turns for id, turns in predictions.items()}
    paired = [(turns, dialogue) for dialogue in dialogues if (turns := by_key.get(dialogue_key(dialogue.id)))]
    if not paired:
        example = f", whose ids look like {dialogues[0].id!r}" if dialogues else ""
        raise UniConvError(f"No prediction is for a dialogue of the data{example}; check the data and the split.")
    for turns, dialogue in paired:
        if len(turns) > len(dialogue.turns):  # There is no telling which ones are extra.
            raise UniConvError(
                f"Dialogue {dialogue.id!r} has {len(turns)} predictions for {len(dialogue.turns)} user turns; "
                "give one for each user turn."
            )
    return paired


def _has(paired: _Paired, part: str) -> bool:
    """Whether every turn has the part, rather than none."""
    lacking = [
        (dialogue.id, number)
        for turns, dialogue in paired
        for number, turn in enumerate(turns, 1)
        if getattr(turn, part) is None
    ]
    if 0 < len(lacking) < sum(len(turns) for turns, _ in paired):
        id, number = lacking[0]
        raise UniConvError(
            f"Dialogue {id!r}, turn {number}, has no {part}, though others do; give one for every turn or none."
        )
    return not lacking


def _warn_of_coverage(paired: _Paired, predictions: Predictions, dialogues: list[Dialogue]) -> None:
    scored, total = sum(len(turns) for turns, _ in paired), sum(len(dialogue.turns) for dialogue in dialogues)
    if scored < total:
        logger.warning(
            "The predictions are incomplete: scoring %d of %d dialogues and %d of %d turns.",
            *(len(paired), len(dialogues), scored, total),
        )
    known = {dialogue_key(dialogue.id) for dialogue in dialogues}
    if extra := [id for id in predictions if dialogue_key(id) not in known]:
        logger.warning("Ignoring predicted dialogues that the data lacks (%d, such as %r).", len(extra), extra[0])


def _warn_of_placeholders(responses: list[str], schema: Schema) -> None:
    """Not done on reading, where it would come before the warning that the predictions are incomplete."""
    used = {name for response in responses for name in PLACEHOLDER.findall(response)}
    if unknown := sorted(used - {*CLASSES, *schema.slot_names}):
        listed = ", ".join(f"[{name}]" for name in unknown[:10]) + (" and more" if unknown[10:] else "")
        logger.warning("Unknown placeholders earn nothing in Inform, Success or BLEU: %s.", listed)


def _warn_of_values(paired: _Paired, tables: dict[str, list[Row]], schema: Schema) -> None:
    """Users do ask for what is not there, so only a share well above that of the true states is a sign of a fault."""
    venues, strange = Venues(tables, schema), []

    def unknown(states: list[State], domain: str, slot: str) -> list[str]:
        values = (state.get(domain, {}).get(slot) for state in states)
        return [value for value in values if value and not venues.knows(domain, slot, value)]

    ours = [turn.state or {} for turns, _ in paired for turn in turns]
    true = [turn.state for turns, dialogue in paired for turn in dialogue.turns[: len(turns)]]
    for domain, slot in schema.tracked_pairs:
        if domain in tables and schema.slot(domain, slot).filters and (found := unknown(ours, domain, slot)):
            stated = sum(slot in state.get(domain, {}) for state in ours)
            if len(found) - len(unknown(true, domain, slot)) > _STRANGE_SHARE * stated:
                strange.append(f"{domain} {slot} ({len(found)} of {stated}, such as {found[0]!r})")
    if strange:
        logger.warning("Many values match nothing in the tables; check their spelling: %s.", ", ".join(strange))


def _state_tally(paired: _Paired, schema: Schema) -> _Tally:
    def figures(total: list[int]) -> dict[str, float]:
        counts = StateCounts(*total)
        return {name: getattr(counts, name) for name in _OF_STATES}

    rows = [
        count_states(
            ((ours.state or {}, true.state) for ours, true in zip(turns, dialogue.turns, strict=False)), schema
        )
        for turns, dialogue in paired
    ]
    return _Tally(rows, figures)


def _lack_for_success(paired: _Paired, tables: dict[str, list[Row]], schema: Schema) -> str | None:
    if lacking := [dialogue.id for _, dialogue in paired if dialogue.goals is None]:
        return f"dialogue {lacking[0]!r} has no goal in the data"
    domains = {domain for _, dialogue in paired for domain in dialogue.goals or {}}
    if lacking := sorted(domain for domain in domains if schema.domains[domain].key and domain not in tables):
        return f"the data has no table for {lacking[0]}"
    return None if tables else "the data has no tables"


def _lack_for_bleu(paired: _Paired) -> str | None:
    if any(turn.spans is not None for turn in _replied(paired)):
        return None
    return "references are made from spans that mark the values in replies, and this data has none"


def _replied(paired: _Paired) -> list[Turn]:
    return [turn for turns, dialogue in paired for turn in dialogue.turns[: len(turns)] if turn.system is not None]


def _warn_of_gaps(paired: _Paired, left_out: dict[str, str], tells_reasons: bool) -> None:
    if "inform" in left_out and tells_reasons:
        logger.warning("Inform, Success and combined are left out: %s.", left_out["inform"])
    if "bleu" in left_out and tells_reasons:
        logger.warning("BLEU and combined are left out: %s. MultiWOZ 2.1 has them.", left_out["bleu"])
    has_bleu = "bleu" not in left_out and paired[0][0][0].response is not None
    if has_bleu and (unmarked := sum(t.spans is None for t in _replied(paired))):
        total = len(_replied(paired))
        logger.warning("BLEU leaves out %d of %d replies, which have no spans in the data.", unmarked, total)


def _success_tally(paired: _Paired, tables: dict[str, list[Row]], schema: Schema) -> _Tally:
    venues = Venues(tables, schema)
    rows = [(*judge(turns, dialogue, venues, schema), 1) for turns, dialogue in paired]
    return _Tally(rows, lambda total: {"inform": 100 * total[0] / total[2], "success": 100 * total[1] / total[2]})


def _bleu_tally(paired: _Paired, schema: Schema) -> _Tally:
    names = Names(schema)
    rows = []
    for turns, dialogue in paired:
        replies, references = [], []
        for ours, true in zip(turns, dialogue.turns, strict=False):
            if true.system is not None and true.spans is not None:
                replies.append(ours.response or "")
                references.append(reference(true.system, true.spans, names))
        rows.append(count_ngrams(replies, references))
    return _Tally(rows, lambda total: {"bleu": bleu(total)})


def _figures(tallies: list[_Tally], weights: np.ndarray) -> list[dict[str, Any]]:
    """The metrics under each row of `weights`, which says how many times each dialogue counts."""
    samples: list[dict[str, Any]] = [{} for _ in weights]
    for tally in tallies:
        for sample, total in zip(samples, (weights @ np.array(tally.counts, dtype=np.int64)).tolist(), strict=True):
            sample |= tally.figures(total)
    for sample in samples:
        if "inform" in sample and "bleu" in sample:
            sample["combined"] = (sample["inform"] + sample["success"]) / 2 + sample["bleu"]
    return samples


def _intervals(tallies: list[_Tally], size: int) -> dict[str, list[float]]:
    weights = np.random.default_rng(SEED).multinomial(size, np.full(size, 1 / size), RESAMPLES)
    samples = _figures(tallies, weights)
    return {name: np.percentile([sample[name] for sample in samples], [2.5, 97.5]).tolist() for name in samples[0]}
