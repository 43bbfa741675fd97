"""Predicts a split and scores it."""

import logging
import time
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from uniconv_hf.agent.agent import Agent
from uniconv_hf.agent.booking import demo_booking
from uniconv_hf.agent.scope import offered_domains
from uniconv_hf.data.corpus import Corpus
from uniconv_hf.dialogue import DONTCARE, Dialogue, State, flatten, nest
from uniconv_hf.errors import UniConvError
from uniconv_hf.evaluation.audit import Audit
from uniconv_hf.evaluation.meter import meter
from uniconv_hf.evaluation.predict import Outcome, predict
from uniconv_hf.evaluation.tracking import bare_predictions
from uniconv_hf.metrics import Prediction, Predictions, score
from uniconv_hf.metrics.state import count_states
from uniconv_hf.runtime.loading import load_network
from uniconv_hf.tables import Database

logger = logging.getLogger(__name__)

_OF_STATES = ("joint_goal_accuracy", "slot_accuracy")
_OF_REPLIES = ("inform", "success", "bleu", "combined")


@dataclass(frozen=True)
class Evaluation:
    figures: dict[str, Any]
    """The keys of `uniconv score`, and more."""
    predictions: Predictions
    outcomes: dict[str, list[Outcome]]


def load_agent(model: str | Path, corpus: Corpus, device: str = "cpu", runtime: str = "torch") -> Agent:
    """An agent on the corpus's own tables. It is not told the date, which is not the corpus's."""
    network = load_network(model, runtime, "cpu" if runtime == "onnx" else device)
    schema = network.inputs.schema
    if lacking := [" ".join(pair) for pair in corpus.schema.tracked_pairs if pair not in schema.pairs]:
        logger.warning("The model lacks the data's %s, and is wrong wherever that has a value.", ", ".join(lacking))
    domains = schema.domains
    tables = {domain: rows for domain, rows in corpus.tables.items() if domain in domains and domains[domain].key}
    if not offered_domains(database := Database(tables, schema)):
        wanted = ", ".join(f"tables/{name}.csv" for name, spec in domains.items() if spec.key)
        raise UniConvError(f"The data has no table that the model can search; add one to its folder: {wanted}.")
    return Agent(network, None, database, demo_booking(schema), today=None)


def evaluate(
    agent: Agent, corpus: Corpus, split: str = "test", limit: int | None = None, bare: bool = True
) -> Evaluation:
    """`bare` adds the scores of the network without the agent, by a second pass."""
    config, dialogues = agent.network.design, [d for d in corpus.split(split)[:limit] if d.turns]
    started, total = time.perf_counter(), sum(len(dialogue.turns) for dialogue in dialogues)
    with meter(f"Predicting {split}", total) as advance:
        outcomes = predict(agent, dialogues, not config.tracks, advance)
    seconds = time.perf_counter() - started

    def prediction(outcome: Outcome) -> Prediction:
        turn, domains = outcome.turn, [outcome.turn.domain] if outcome.turn.domain else None
        if not config.tracks:  # Nothing hears requests or consent, so it is scored without the policy.
            return Prediction(outcome.bare, None, domains)
        return Prediction(turn.template if config.replies else None, turn.state, domains)

    ours = {id: [*map(prediction, turns)] for id, turns in outcomes.items()}
    figures = score(ours, dialogues, corpus.tables, corpus.schema, warn_of_left_out=False).as_dict()
    figures |= {"task": config.task, "split": split, "seconds": seconds}
    if config.tracks and bare:
        lookup = agent.database.counts if config.replies else None
        with meter(f"Predicting {split} with the bare network", total) as advance:
            own = bare_predictions(agent.model, agent.processor, dialogues, lookup, advance)
        figures |= _bare_figures(own, dialogues, corpus)
        for id, turns in outcomes.items():
            turns[:] = [replace(outcome, bare=p.response) for outcome, p in zip(turns, own[id], strict=True)]
    if config.tracks and config.replies:
        figures |= _grounding(outcomes, dialogues, agent, corpus)
    return Evaluation(figures, ours, outcomes)


def _bare_figures(tracked: Predictions, dialogues: list[Dialogue], corpus: Corpus) -> dict[str, Any]:
    own = score(tracked, dialogues, corpus.tables, corpus.schema, intervals=False, quiet=True)
    figures = {f"bare_{name}": getattr(own, name) for name in _OF_STATES}
    pairs = ((p.state or {}, t.state) for d in dialogues for p, t in zip(tracked[d.id], d.turns, strict=True))
    counts = count_states(((_cared_for(ours), _cared_for(true)) for ours, true in pairs), corpus.schema)
    figures["bare_joint_goal_accuracy_without_dontcare"] = counts.joint_goal_accuracy
    of_replies = {f"bare_{name}": getattr(own, name) for name in _OF_REPLIES}
    return figures | (of_replies if any(figure is not None for figure in of_replies.values()) else {})


def _cared_for(state: State) -> State:
    """As the UniConv paper's authors scored it."""
    return nest({pair: value for pair, value in flatten(state).items() if value != DONTCARE})


def _grounding(
    outcomes: dict[str, list[Outcome]], dialogues: list[Dialogue], agent: Agent, corpus: Corpus
) -> dict[str, Any]:
    sources = Counter(outcome.turn.source for turns in outcomes.values() for outcome in turns)
    heard = [(o.turn, d.turns[:number]) for d in dialogues for number, o in enumerate(outcomes[d.id])]
    rates = {f"{source}_rate": 100 * sources[source] / sources.total() for source in ("fallback", "completed")}
    tables = {domain: corpus.tables[domain] for domain in agent.database.domains}
    return rates | Audit(tables, agent.database.schema).count(heard)
