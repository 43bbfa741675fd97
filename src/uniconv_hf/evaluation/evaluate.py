"""Predicts a split and scores it."""

import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import Progress

from uniconv_hf.agent.agent import Agent
from uniconv_hf.data.corpus import Corpus
from uniconv_hf.database import Database
from uniconv_hf.dialogue import Dialogue
from uniconv_hf.evaluation.audit import Audit
from uniconv_hf.evaluation.predict import Outcome, predict
from uniconv_hf.metrics import Prediction, Predictions, score
from uniconv_hf.models.folder import model_folder
from uniconv_hf.models.processor import UniConvProcessor

_OF_REPLIES = ("inform", "success", "bleu", "combined")


@dataclass(frozen=True)
class Evaluation:
    figures: dict[str, Any]
    """The keys of `uniconv score`, and more."""
    predictions: Predictions
    outcomes: dict[str, list[Outcome]]


def load_agent(model: str | Path, corpus: Corpus, device: str = "cpu") -> Agent:
    """An agent on the corpus's own tables."""
    folder = model_folder(model)
    schema = UniConvProcessor.from_pretrained(folder).schema
    return Agent.from_pretrained(folder, Database(corpus.tables, schema), device=device)


def evaluate(agent: Agent, corpus: Corpus, split: str = "test", limit: int | None = None) -> Evaluation:
    config, dialogues = agent.model.config, [d for d in corpus.split(split)[:limit] if d.turns]
    started = time.perf_counter()
    with Progress(console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task(f"Predicting {split}", total=sum(len(dialogue.turns) for dialogue in dialogues))
        outcomes = predict(agent, dialogues, advance=lambda turns: progress.advance(task, turns))
    seconds = time.perf_counter() - started

    def predictions(bare: bool) -> Predictions:
        return {
            id: [
                Prediction(
                    (outcome.bare if bare else outcome.turn.template) if config.replies else None,
                    outcome.turn.state if config.tracks else None,
                    [outcome.turn.domain] if outcome.turn.domain else None,
                )
                for outcome in turns
            ]
            for id, turns in outcomes.items()
        }

    # Without a tracker nothing hears requests or consent, so a context-to-text model is scored without the policy.
    ours = predictions(bare=not config.tracks)
    figures = score(ours, dialogues, corpus.tables, corpus.schema).as_dict()
    figures |= {"task": config.task, "split": split, "seconds": seconds}
    if config.tracks and config.replies:
        bare = score(predictions(bare=True), dialogues, corpus.tables, corpus.schema, intervals=False).as_dict()
        figures |= {f"bare_{name}": bare[name] for name in _OF_REPLIES} | _grounding(outcomes, dialogues, agent, corpus)
    return Evaluation(figures, ours, outcomes)


def _grounding(
    outcomes: dict[str, list[Outcome]], dialogues: list[Dialogue], agent: Agent, corpus: Corpus
) -> dict[str, Any]:
    sources = Counter(outcome.turn.source for turns in outcomes.values() for outcome in turns)
    heard = [(o.turn, d.turns[:number]) for d in dialogues for number, o in enumerate(outcomes[d.id])]
    rates = {f"{source}_rate": 100 * sources[source] / sources.total() for source in ("fallback", "completed")}
    return rates | Audit(corpus.tables, agent.database.schema).count(heard)
