"""A whole history as words of one vocabulary, so that an unknown word really is UNK, and the way back to a state."""

import json
from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import torch
from transformers import BatchFeature

from uniconv_hf.dialogue import DONTCARE, State, flatten, nest
from uniconv_hf.errors import UniConvError
from uniconv_hf.language.text import value_keys
from uniconv_hf.models.base import BaseProcessor
from uniconv_hf.models.batch import END, IGNORE, PAD, SENTINELS, START, UNKNOWN
from uniconv_hf.models.csg.config import CSGConfig
from uniconv_hf.models.csg.records import _SEPARATOR, CSGGeneration, History, SlotGate, _read
from uniconv_hf.models.folder import hub_options, model_folder
from uniconv_hf.models.targets import pad
from uniconv_hf.models.transcript import Messages, exchanges_of
from uniconv_hf.models.vocabulary import Vocabulary

_WORDS = "processor_config.json"


def word_vocabulary(texts: Iterable[str], min_count: int, withheld: Container[str] = ()) -> Vocabulary:
    counts = Counter(key for text in texts for key, _ in _read(text))
    words = sorted(word for word, count in counts.items() if count >= min_count and word not in withheld)
    return Vocabulary(list(dict.fromkeys(["<pad>", "<unk>", "<end>", DONTCARE, _SEPARATOR, *words])))


class CSGProcessor(BaseProcessor):
    def __init__(self, config: CSGConfig, vocabulary: Vocabulary) -> None:
        self.config, self.vocabulary, self.schema = config, vocabulary, config.read_schema()

    @classmethod
    def from_pretrained(cls, name: str | Path, **options: Any) -> Self:
        folder = model_folder(name, "config.json", _WORDS, **hub_options(options))
        config = CSGConfig.from_pretrained(folder)
        try:
            return cls(config, Vocabulary(json.loads((folder / _WORDS).read_bytes())["words"]))
        except (ValueError, KeyError) as error:
            raise UniConvError(f"The vocabulary in {folder} is damaged ({error}); copy the model again.") from None

    def save_pretrained(self, save_directory: str | Path) -> None:
        self.config.save_pretrained(save_directory)
        fields = {"processor_class": type(self).__name__, "auto_map": self.config.auto_map}
        text = json.dumps(fields | {"words": self.vocabulary.words}, ensure_ascii=False)
        (Path(save_directory) / _WORDS).write_text(text + "\n", encoding="utf-8")

    def __call__(self, messages: Messages | Sequence[Messages], return_tensors: str | None = "pt") -> BatchFeature:
        """The inputs of `generate()` for a conversation that ends with the user's message, or for a list of them."""
        self._check_tensor_type(return_tensors)
        single = not messages or isinstance(messages[0], str | Mapping)
        conversations: Sequence[Any] = [messages] if single else messages
        histories = [[text for pair in exchanges_of(c) for text in pair if text] or [""] for c in conversations]
        return BatchFeature(self.collate(histories) | {"single": single})

    def collate(self, histories: Sequence[Sequence[str]], states: Sequence[State] | None = None) -> dict[str, Any]:
        read = [self.history(messages) for messages in histories]
        inputs: dict[str, Any] = {"word_ids": pad([[END, START, *history.ids] for history in read], PAD)}
        ids = inputs["word_ids"][:, SENTINELS:]
        inputs["input_ids"] = ids.masked_fill(ids >= len(self.vocabulary), UNKNOWN)
        if states is None:
            return inputs | {"histories": read}
        values = [flatten(state) for state in states]
        labels = [self._labels(v.get(p, ""), h) for v, h in zip(values, read, strict=True) for p in self.schema.pairs]
        gates = torch.tensor([gate for gate, _ in labels]).view(len(read), -1)
        words = pad([words for _, words in labels], IGNORE, 2)
        return inputs | {"gate_labels": gates, "labels": words.view(*gates.shape, -1)}

    def decode(self, output: CSGGeneration) -> State | list[State]:
        """One state, or a list if the processor was given a list of conversations."""
        states = []
        for history, values in zip(output.histories or (), output.value_ids or (), strict=True):
            texts = zip(self.schema.pairs, map(history.text, values), strict=True)
            states.append(nest({pair: self.schema.normalise(*pair, text) for pair, text in texts if text}))
        return states[0] if output.single else states

    def history(self, messages: Sequence[str]) -> History:
        return History(messages, self.vocabulary, self.config.max_history_words)

    def is_said(self, messages: Sequence[str], state: State) -> bool:
        """Whether the history holds every value, as a turn must to be trained on."""
        history = self.history(messages)
        return all(v == DONTCARE or self._found(v, history) for v in flatten(state).values())

    def _found(self, value: str, history: History) -> tuple[list[str], list[int]] | None:
        options = (value_keys(option)[: self.config.max_value_length] for option in value.split("|"))
        return next(((keys, places) for keys in options if (places := history.find(keys))), None)

    def _labels(self, value: str, history: History) -> tuple[int, list[int]]:
        """The gate, and the words or positions to decode. A sigmoid has no class for dontcare, so it is decoded."""
        head = self.config.value_head
        if not value:
            return SlotGate.NONE, []
        if value == DONTCARE:
            if self.config.gate == "three_way":
                return SlotGate.DONTCARE, []
            return SlotGate.POINT, {"pgn": [START, END], "pointer": [1, 0], "span": [1, 1]}[head]
        keys, places = self._found(value, history) or (value_keys(value.split("|")[0]), [])
        if head == "pgn":
            return SlotGate.POINT, [*history.extended_ids(keys[: self.config.max_value_length]), END]
        places = [SENTINELS + place for place in places]
        return SlotGate.POINT, places and ([places[0], places[-1]] if head == "span" else [*places, 0])
