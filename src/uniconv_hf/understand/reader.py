"""Runs the reader, and cuts its labels into clauses and spans."""

import logging
import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any, Self

import numpy as np

from uniconv_hf.language.text import Word
from uniconv_hf.models.folder import READER, UNICONV_READER, model_type, pretrained_path, reader_folder
from uniconv_hf.models.reader.processor import Question, ReaderProcessor
from uniconv_hf.reading import Context, Intent, Role
from uniconv_hf.runtime.loading import load_reader_network
from uniconv_hf.runtime.network import ReaderNetwork

logger = logging.getLogger(__name__)

_NEW_CLAUSE_COST, _NEW_CLAUSE_COST_AT_A_STOP = 3.0, 0.5
_DOUBTS = [Intent.MUSE, Intent.HEDGE, Intent.DECLINE]
"""One word that may belong to such a clause counts against consent, even if no clause is labelled so."""
_FAINT_TOPIC = 0.1
_CACHED_PHRASES = 8192


@dataclass(frozen=True)
class Clause:
    intent: Intent
    start: int
    end: int
    chance: float


@dataclass(frozen=True, eq=False)
class Span:
    role: Role
    text: str
    start: int
    end: int
    clause: Clause
    chance: float
    """That these words are a span at all."""
    role_chance: float
    columns: np.ndarray
    """The log-probability of no column, then of each column, up to a constant."""


@dataclass(frozen=True, eq=False)
class Labels:
    """What the reader made of each word."""

    words: list[Word]
    roles: np.ndarray
    """Probabilities, as `intents` are."""
    columns: np.ndarray
    intents: np.ndarray
    tokens: dict[str, np.ndarray]
    """The encoder's inputs and states, from which the parser goes on."""

    def words_of(self, clause: Clause) -> list[bool]:
        return [clause.start <= word.start < clause.end for word in self.words]

    def span(self, message: str, start: int, end: int, clauses: list[Clause], among: Sequence[Role] = ()) -> Span:
        """These characters as one span, in the likeliest of some roles, or of all."""
        run = [at for at, word in enumerate(self.words) if start < word.end and word.start < end]
        chances, columns = self.roles[run].mean(0), self.columns[run].mean(0)
        clause = next((clause for clause in clauses if start < clause.end), clauses[-1])
        role = max(among or list(Role)[1 : len(chances)], key=lambda role: chances[role])
        chance = max(1 - float(chances[Role.NONE]), 1e-9)
        return Span(role, message[start:end], start, end, clause, chance, float(chances[role]) / chance, columns)


@dataclass(frozen=True)
class Reading:
    clauses: list[Clause]
    spans: list[Span]
    consent: float
    """The chance that the message says, without a doubt or a condition, to book now."""

    is_usual_answer: bool
    """Whether its words, values aside, are all such as plain answers to that question had in training."""
    labels: Labels

    @property
    def intents(self) -> set[Intent]:
        return {clause.intent for clause in self.clauses}

    def with_intent(self, intent: Intent, chosen: Collection[Clause]) -> "Reading":
        """With another intent in the `chosen` clauses, also where a span refers to one."""
        clauses = {clause: replace(clause, intent=intent) if clause in chosen else clause for clause in self.clauses}
        spans = [replace(span, clause=clauses[span.clause]) for span in self.spans]
        return replace(self, clauses=list(clauses.values()), spans=spans)


class Reader:
    def __init__(self, network: ReaderNetwork, processor: ReaderProcessor) -> None:
        self.network, self.processor = network, processor
        self._answer_words = {"", *(self.network.config.get("answer_words") or ())}
        self._yes_words = {"", *(self.network.config.get("yes_words") or ())}
        self._vectors: dict[str, np.ndarray] = {}

    @classmethod
    def from_pretrained(cls, folder: str | Path, runtime: str = "torch") -> Self:
        return cls(load_reader_network(folder, runtime), ReaderProcessor.from_pretrained(folder))

    @classmethod
    def beside(cls, model_folder: Path | None, runtime: str = "torch") -> "Reader":
        """The reader that was saved with a model, or else the packaged one."""
        if model_folder is None or model_folder == pretrained_path() or not (model_folder / READER).is_dir():
            return _packaged(runtime)
        if model_type(reader_folder(model_folder / READER)) == UNICONV_READER:
            logger.warning(
                "The reader in %s is of version 1 and has no parser, so the packaged one is used.", model_folder
            )
            return _packaged(runtime)
        return cls.from_pretrained(model_folder / READER, runtime)

    @property
    def model(self) -> Any:
        return self.network.model

    def save_pretrained(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.processor.save_pretrained(folder)

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        known = {text: vector for text in texts if (vector := self._vectors.get(text)) is not None}
        if new := [text for text in dict.fromkeys(texts) if text not in known]:
            known |= zip(new, self.network.embed(self.processor.phrases(new)), strict=True)
            self._vectors = (self._vectors if len(self._vectors) < _CACHED_PHRASES else {}) | known
        return np.stack([known[text] for text in texts])

    def spell(self, lists: Sequence[Sequence[str]]) -> np.ndarray:
        return self.network.step("spell", {"ids": self.processor.pieces(lists)})["vectors"]

    def read(self, message: str, words: list[Word], question: Question) -> Reading:
        inputs = self.processor([question], self.embed)
        columns, tokens = inputs.pop("columns"), {name: array[0] for name, array in inputs.items()}
        tokens |= self.network.step("read", tokens)
        found = self.network.step("label", inputs | vars(columns) | {"tokens": tokens["tokens"]})
        seen = words[: int(tokens["token_words"].max()) + 1]
        roles, intents = (np.exp(_log_softmax(found[f"{name}_logits"][0])) for name in ("role", "intent"))
        labels, clauses = Labels(seen, roles, found["column_logits"][0], intents, tokens), clauses_of(seen, intents)
        spans = _spans(message, labels, clauses, (found["start_logits"][0] > 0).tolist())
        doubt = float(intents[:, _DOUBTS].sum(1).max())
        consent = min(math.exp(-np.logaddexp(0, -float(found["consent_logits"][0]))), 1 - doubt / 2)
        if len(seen) < len(words):  # What did not fit may have taken the request back.
            clauses, consent = [*clauses, Clause(Intent.OTHER, seen[-1].end, len(message), 1.0)], 0.0
        told = [c for c in clauses if c.intent not in (Intent.ASK, Intent.THANKS, Intent.STATUS)]
        rest = {
            w.key
            for w in seen
            if any(c.start <= w.start < c.end for c in told) and not any(s.start <= w.start < s.end for s in spans)
        }
        usual = self._yes_words if question.context == Context.PROPOSE else self._answer_words
        return Reading(clauses, spans, consent, rest <= usual, labels)


@cache
def _packaged(runtime: str) -> Reader:
    return Reader.from_pretrained(pretrained_path() / READER, runtime)


def _log_softmax(logits: np.ndarray) -> np.ndarray:
    return logits - np.logaddexp.reduce(logits, 1, keepdims=True)


def clauses_of(words: list[Word], intents: np.ndarray) -> list[Clause]:
    """The likeliest run of intents, where a change costs less at a stop than in the middle of a phrase."""
    scores = np.log(intents + 1e-30)
    totals, origins = scores[0], []
    for before, own in zip(words, scores[1:], strict=False):
        changed = totals.max() - (_NEW_CLAUSE_COST if before.key else _NEW_CLAUSE_COST_AT_A_STOP)
        origins.append(np.where(totals >= changed, np.arange(len(totals)), totals.argmax()))
        totals = np.maximum(totals, changed) + own
    path = [int(totals.argmax())]
    for origin in reversed(origins):
        path.insert(0, int(origin[path[0]]))
    runs = [(intent, list(run)) for intent, run in groupby(range(len(words)), path.__getitem__)]
    return [
        Clause(Intent(intent), words[run[0]].start, words[run[-1]].end, float(intents[run, intent].mean()))
        for intent, run in runs
        if len(runs) == 1 or any(words[at].key for at in run)
    ] or [Clause(Intent.OTHER, words[0].start, words[-1].end, 1.0)]


def _spans(message: str, labels: Labels, clauses: list[Clause], starts: list[bool]) -> list[Span]:
    words, roles = labels.words, labels.roles
    runs: list[list[int]] = []
    marked = roles[:, Role.NONE] < 0.5
    for clause in (clause for clause in clauses if clause.intent == Intent.ASK):
        own = np.array([clause.start <= word.start < clause.end for word in words])
        if not (marked & own & (roles.argmax(1) != Role.THING)).any():
            marked |= own & (roles[:, Role.ASK] > _FAINT_TOPIC)  # A question is about something.
    for at in marked.nonzero()[0].tolist():
        if runs and runs[-1][-1] == at - 1 and not starts[at]:
            runs[-1].append(at)
        else:
            runs.append([at])
    return [
        labels.span(message, words[run[0]].start, words[run[-1]].end, clauses)
        for run in runs
        if any(words[at].key for at in run)
    ]
