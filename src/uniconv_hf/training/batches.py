"""An epoch's batches, augmented. They depend on seed and epoch alone, so a run can resume."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from random import Random
from typing import Any

import torch

from uniconv_hf.data.mentions import Lexicon, untabled_names
from uniconv_hf.data.questions import corpus_questions
from uniconv_hf.data.renaming import invent_names, invent_title, rename
from uniconv_hf.data.simulation import Simulation
from uniconv_hf.data.typing_noise import type_carelessly
from uniconv_hf.dialogue import Dialogue, Pair, State, flatten, nest, next_ages
from uniconv_hf.language.text import value_keys
from uniconv_hf.models.processor import UniConvProcessor
from uniconv_hf.models.transcript import Example, Prior, corpus_exchanges
from uniconv_hf.tables import Database
from uniconv_hf.training.settings import Settings

_PIECE_TURNS = 24
_COMMON_WORDS = 2500
"""A pretrained vocabulary is ordered by frequency; the words before this rank are too common to pass for names."""


def to_example(dialogue: Dialogue, first: int = 0, states: Sequence[State] | None = None) -> Example:
    """A dialogue whose previous states are the true ones, or `states`.

    From a later `first` turn, it begins with a state of unknown age.
    """
    states = states or [turn.state for turn in dialogue.turns]
    priors = [Prior(states[first - 1] if first else {})]
    for state in states[first:-1]:
        priors.append(Prior(state, next_ages(priors[-1].state, priors[-1].ages, state)))
    return Example(corpus_exchanges(dialogue)[first:], priors, dialogue.turns[first:])


def pieces(examples: Iterable[Example], history_turns: int, turns: int = _PIECE_TURNS) -> Iterator[Example]:
    """Memory grows with the square of an example's turns, so a long one is cut. Each turn keeps all that it sees."""
    for example in examples:
        for first in range(0, len(example.priors), turns):
            own = slice(first, first + turns)
            exchanges = example.exchanges[max(first - history_turns + 1, 0) : own.stop]
            yield Example(exchanges, example.priors[own], example.turns and example.turns[own])


def group(examples: Sequence[Example], batch_turns: int) -> list[list[Example]]:
    """Batches of about `batch_turns` turns, of dialogues with equally many, so that next to nothing is padding."""
    batches: list[list[Example]] = []
    size = batch_turns
    for example in sorted(examples, key=lambda example: len(example.priors)):
        if size + len(example.priors) / 2 > batch_turns:
            batches.append([])
            size = 0
        batches[-1].append(example)
        size += len(example.priors)
    return batches


def count_turns(examples: Sequence[Example]) -> int:
    return sum(len(example.priors) for example in examples)


def _everyday_words(vocabulary: Mapping[str, int], dialogues: Sequence[Dialogue]) -> list[str]:
    """Frequent words, but for those that users often say here: a title made of them could not be told from a wish."""
    said = Counter(key for d in dialogues for key in {key for turn in d.turns for key in value_keys(turn.user)})
    words = (word for word, id in vocabulary.items() if id < 2 * _COMMON_WORDS and word.isascii() and word.isalpha())
    return sorted(word for word in words if len(word) > 2 and said[word] <= len(dialogues) / 100)


class Batches:
    def __init__(
        self,
        dialogues: Sequence[Dialogue],
        database: Database,
        processor: UniConvProcessor,
        settings: Settings,
        own_states: Mapping[str, Sequence[State]] | None = None,
    ) -> None:
        """A dialogue that has `own_states`, under its id, is read with those as its previous ones."""
        self._own_states = own_states or {}
        self._dialogues, self._database, self._processor, self._settings = dialogues, database, processor, settings
        self._schema = database.schema
        self._lexicon = Lexicon.of(database, untabled_names(dialogues, database))
        self._questions = corpus_questions(dialogues) if settings.simulation_rate else {}
        vocabulary = processor.tokenizer.get_vocab() if processor.config.pretrained_encoder else {}
        self._real_words = sorted(
            word
            for word, id in vocabulary.items()
            if id > _COMMON_WORDS and len(word) > 3 and word.isascii() and word.isalpha() and not word.endswith("ly")
        )
        self._everyday_words = _everyday_words(vocabulary, dialogues) if settings.title_rate else []
        self._values: dict[Pair, list[str]] = defaultdict(list)
        for dialogue in dialogues:
            for pair, value in flatten(dialogue.turns[-1].state).items():
                self._values[pair].append(value)

    def epoch(self, number: int) -> list[list[Example]]:
        rng = Random(f"{self._settings.seed} {number}")
        simulated = [self._simulate(rng) for _ in range(round(self._settings.simulation_rate * len(self._dialogues)))]
        examples = [self._real_example(dialogue, rng) for dialogue in self._dialogues if dialogue.turns]
        examples += [self._example(dialogue, rng) for dialogue in simulated if dialogue.turns]
        history_turns = self._processor.config.max_history_turns
        if self._settings.shuffle_turns:
            examples = list(pieces(examples, history_turns, turns=1))
        rng.shuffle(examples)
        cut = examples if self._settings.shuffle_turns else list(pieces(examples, history_turns))
        batches = group(cut, self._settings.batch_turns)
        rng.shuffle(batches)
        return batches

    @staticmethod
    def turns(examples: Sequence[Example]) -> int:
        return count_turns(examples)

    def collate(self, examples: Sequence[Example]) -> dict[str, Any]:
        inputs = self._processor.collate(examples)
        ids = inputs["input_ids"]
        dropped = (torch.rand(ids.shape) < self._settings.word_dropout) & (inputs["token_words"] > 0)
        return inputs | {"input_ids": ids.masked_fill(dropped, self._processor.tokenizer.token_to_id("[UNK]"))}

    def _simulate(self, rng: Random) -> Dialogue:
        real = self._rename(rng.choice(self._dialogues), rng)
        start = real.turns[: rng.choice((0, 0, 0, 0, 1, 2, 3))]
        simulation = Simulation(start, self._database, rng, self._real_words, self._questions, self._values)
        return simulation.run(real.id, rng.randint(3, 7))

    def _rename(self, dialogue: Dialogue, rng: Random) -> Dialogue:
        if rng.random() >= self._settings.rename_rate:
            return dialogue
        names = invent_names(dialogue, self._lexicon, self._schema, rng, self._real_words)
        for old in names if self._everyday_words else ():
            if rng.random() < self._settings.title_rate:
                names[old] = invent_title(rng, self._everyday_words)
        return rename(dialogue, names, self._lexicon, self._schema)

    def _real_example(self, dialogue: Dialogue, rng: Random) -> Example:
        if states := self._own_states.get(dialogue.id):  # They are of this very text, so it is not augmented.
            return to_example(dialogue, states=states)
        return self._example(self._rename(dialogue, rng), rng)

    def _example(self, dialogue: Dialogue, rng: Random) -> Example:
        if rng.random() < self._settings.typing_rate:
            dialogue = type_carelessly(dialogue, self._schema, rng)
        first = rng.randrange(len(dialogue.turns)) // 2 if rng.random() < self._settings.truncation_rate else 0
        example = to_example(dialogue, first)
        priors = [example.priors[0], *(self._corrupt(prior, rng) for prior in example.priors[1:])]
        return Example(example.exchanges, priors, example.turns)

    def _corrupt(self, prior: Prior, rng: Random) -> Prior:
        """Errors like the tracker's own, for it to mend. Only values whose evidence is still in view are touched."""
        in_view = self._processor.config.max_history_turns - 1
        state, ages = flatten(prior.state), {domain: dict(slots) for domain, slots in prior.ages.items()}
        settled = {(d, slot) for d, slot in state if ages.get(d, {}).get(slot, in_view) >= in_view}
        for pair in list(state):
            if pair not in settled and rng.random() < self._settings.drop_value_rate:
                del state[pair]
        pairs = [pair for pair in self._values if pair[0] in prior.state and pair not in settled]
        if pairs and in_view and rng.random() < self._settings.plant_value_rate:
            domain, slot = rng.choice(pairs)
            state[domain, slot] = rng.choice(self._values[domain, slot])
            ages.setdefault(domain, {})[slot] = 0
        return Prior(nest(state), ages)
