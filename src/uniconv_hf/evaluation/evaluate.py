"""Predicts a split and scores it.

The network and the agent are scored apart, and the figures name which of them they are of. The agent's reader and rules
do much of its work, so its scores say little about the weights.
"""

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
from uniconv_hf.evaluation.tracking import network_predictions
from uniconv_hf.metrics import Prediction, Predictions, score
from uniconv_hf.runtime.loading import load_network
from uniconv_hf.runtime.network import Network
from uniconv_hf.schema import Schema
from uniconv_hf.tables import Database

logger = logging.getLogger(__name__)

_WITHOUT_DONTCARE = "joint_goal_accuracy_without_dontcare"


@dataclass(frozen=True)
class Evaluation:
    figures: dict[str, Any]
    """The keys of `uniconv score`, and more. `scored` is `network` or `agent`."""
    predictions: Predictions


def corpus_database(corpus: Corpus, schema: Schema, needs_tables: bool = True) -> Database:
    """The corpus's own tables, under a model's schema."""
    if lacking := [" ".join(pair) for pair in corpus.schema.tracked_pairs if pair not in schema.pairs]:
        logger.warning("The model lacks the data's %s, and is wrong wherever that has a value.", ", ".join(lacking))
    domains = schema.domains
    tables = {domain: rows for domain, rows in corpus.tables.items() if domain in domains and domains[domain].key}
    database = Database(tables, schema)
    if needs_tables and not offered_domains(database):
        wanted = ", ".join(f"tables/{name}.csv" for name, spec in domains.items() if spec.key)
        raise UniConvError(f"The data has no table that the model can search; add one to its folder: {wanted}.")
    return database


def load_agent(model: str | Path, corpus: Corpus, device: str = "cpu", runtime: str = "torch") -> Agent:
    """An agent on the corpus's own tables. It is not told the date, which is not the corpus's."""
    network = load_network(model, runtime, "cpu" if runtime == "onnx" else device)
    schema = network.inputs.schema
    return Agent(network, None, corpus_database(corpus, schema), demo_booking(schema), today=None)


def evaluate_network(
    network: Network, database: Database, corpus: Corpus, split: str = "test", limit: int | None = None
) -> Evaluation:
    """The tracker's own states, and the generator's first choice for those states and their match counts."""
    dialogues, started = _dialogues(corpus, split, limit), time.perf_counter()
    lookup = database.counts if network.design.replies else None
    with meter(f"Predicting {split} with the network", sum(len(d.turns) for d in dialogues)) as advance:
        ours = network_predictions(network.model, network.processor, dialogues, lookup, advance)
    about = {"task": network.design.task, "split": split, "seconds": time.perf_counter() - started}
    return Evaluation({"scored": "network"} | _figures(ours, dialogues, corpus) | about, ours)


def evaluate_agent(agent: Agent, corpus: Corpus, split: str = "test", limit: int | None = None) -> Evaluation:
    """The assistant that users get, with an audit of its finished replies."""
    config, dialogues, started = agent.network.design, _dialogues(corpus, split, limit), time.perf_counter()
    with meter(f"Predicting {split} with the agent", sum(len(d.turns) for d in dialogues)) as advance:
        outcomes = predict(agent, dialogues, advance)
    about = {"task": config.task, "split": split, "seconds": time.perf_counter() - started}

    def prediction(outcome: Outcome) -> Prediction:
        turn, domains = outcome.turn, [outcome.turn.domain] if outcome.turn.domain else None
        if not config.tracks:  # Nothing hears requests or consent, so it is scored without the policy.
            return Prediction(outcome.unsteered, None, domains)
        return Prediction(turn.template if config.replies else None, turn.state, domains)

    ours = {id: [*map(prediction, turns)] for id, turns in outcomes.items()}
    figures = {"scored": "agent"} | _figures(ours, dialogues, corpus) | about
    if config.tracks and config.replies:
        figures |= _grounding(outcomes, dialogues, agent, corpus)
    return Evaluation(figures, ours)


def _dialogues(corpus: Corpus, split: str, limit: int | None) -> list[Dialogue]:
    return [dialogue for dialogue in corpus.split(split)[:limit] if dialogue.turns]


def _figures(ours: Predictions, dialogues: list[Dialogue], corpus: Corpus) -> dict[str, Any]:
    figures = score(ours, dialogues, corpus.tables, corpus.schema, warn_of_left_out=False).as_dict()
    if figures["joint_goal_accuracy"] is None:
        return figures
    states = {id: [Prediction(state=_cared_for(p.state or {})) for p in turns] for id, turns in ours.items()}
    labels = [replace(d, turns=[replace(turn, state=_cared_for(turn.state)) for turn in d.turns]) for d in dialogues]
    cared = score(states, labels, {}, corpus.schema, quiet=True)
    figures["intervals"][_WITHOUT_DONTCARE] = cared.intervals["joint_goal_accuracy"]
    return figures | {_WITHOUT_DONTCARE: cared.joint_goal_accuracy}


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
