"""Text in, tensors out, and back."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import torch
from tokenizers import Tokenizer
from transformers import BatchFeature

from uniconv_hf.dialogue import Requests, State, flatten
from uniconv_hf.errors import UniConvError
from uniconv_hf.models.base import BaseProcessor
from uniconv_hf.models.config import UniConvConfig
from uniconv_hf.models.folder import hub_options, model_folder
from uniconv_hf.models.inputs import TOKENIZER, VOCABULARIES, Inputs
from uniconv_hf.models.outputs import UniConvGeneration
from uniconv_hf.models.targets import Targets
from uniconv_hf.models.transcript import Example, Messages, Prior, StateReader, exchanges_of
from uniconv_hf.models.vocabulary import Vocabulary, for_sentences


@dataclass(frozen=True)
class Decoded:
    state: State
    requested: Requests
    acts: list[str]
    candidates: list[str]
    """Delexicalised replies, the likeliest first."""


class UniConvProcessor(Inputs, BaseProcessor):
    config: UniConvConfig

    def __init__(self, config: UniConvConfig, tokenizer: Tokenizer, values: Vocabulary, replies: Vocabulary) -> None:
        super().__init__(config, tokenizer, values, replies)
        self._targets = Targets(config, self.schema, values, replies)

    @classmethod
    def from_pretrained(cls, name: str | Path, **options: Any) -> Self:
        """`options` are the Hub's, such as `revision` and `token`."""
        folder = model_folder(name, "config.json", **hub_options(options))
        return cls.read(folder, UniConvConfig.from_pretrained(folder))

    def save_pretrained(self, save_directory: str | Path) -> None:
        folder = Path(save_directory)
        folder.mkdir(parents=True, exist_ok=True)
        self.config.save_pretrained(folder)
        for_sentences(self.tokenizer).save(str(folder / TOKENIZER), pretty=False)
        words = {
            "processor_class": type(self).__name__,
            "auto_map": self.config.auto_map,
            "value_words": self.values.words,
            "reply_words": self.replies.words,
        }
        (folder / VOCABULARIES).write_text(json.dumps(words, ensure_ascii=False) + "\n", encoding="utf-8")

    def __call__(
        self,
        messages: Messages | Sequence[Messages],
        previous_state: State | Sequence[State] | None = None,
        state: State | Sequence[State] | None = None,
        return_tensors: str | None = "pt",
    ) -> BatchFeature:
        """The inputs of `generate()` for a conversation that ends with the user's message, or for a list of them.

        `previous_state` is the state before that message. A context-to-text model takes the true `state` instead.
        """
        self._check_tensor_type(return_tensors)
        if isinstance(messages, str) or not messages:
            raise UniConvError('Give a list of messages, such as [{"role": "user", "content": "A cheap hotel."}].')
        single = isinstance(messages[0], Mapping)
        conversations: Sequence[Any] = [messages] if single else messages
        priors, states = (self._one_each(given, len(conversations)) for given in (previous_state, state))
        examples = [
            Example(exchanges_of(conversation)[-self.config.max_history_turns :], [Prior(prior or {})], state=known)
            for conversation, prior, known in zip(conversations, priors, states, strict=True)
        ]
        return BatchFeature(self.collate(examples) | {"single": single})

    def decode(self, output: UniConvGeneration) -> Decoded | list[Decoded]:
        """One record, or a list if the processor was given a list of conversations."""
        decoded = self.batch_decode(output)
        return decoded[0] if output.single else decoded

    def batch_decode(self, output: UniConvGeneration) -> list[Decoded]:
        decoded = []
        for row, state in enumerate(output.states or ()):
            requested = {} if output.request_logits is None else self.requests(output.request_logits[row])
            acts = [] if output.act_logits is None else self.acts(output.act_logits[row])
            replies = [] if output.sequences is None else output.sequences[row].tolist()
            decoded.append(Decoded(state, requested, acts, [text for ids in replies if (text := self.template(ids))]))
        return decoded

    def collate(self, examples: Sequence[Example]) -> dict[str, Any]:
        """A batch: with labels if the examples have turns, or else with what `generate()` needs to read values."""
        arrays, transcripts = self.arrays(examples)
        inputs: dict[str, Any] = {name: torch.from_numpy(array) for name, array in arrays.items()}
        if examples[0].turns is not None:
            return inputs | self._targets(examples, transcripts, arrays["turns"].shape[1])
        inputs["readers"] = [
            StateReader(self.schema, transcript, example.priors[-1].state, example.state)
            for example, transcript in zip(examples, transcripts, strict=True)
        ]
        return inputs

    def tokens(self, ids: Sequence[int]) -> list[str]:
        return [self.tokenizer.id_to_token(id) or "" for id in ids]

    def _one_each(self, given: State | Sequence[State] | None, count: int) -> Sequence[State | None]:
        states = [given] * count if given is None or isinstance(given, Mapping) else given
        if len(states) != count:
            raise UniConvError(f"There are {count} conversations but {len(states)} states; give one for each.")
        for state in states:
            for (domain, slot), value in flatten(state or {}).items():
                self.schema.slot(domain, slot)
                if not isinstance(value, str):
                    raise UniConvError(f"The value of {domain} {slot} is {value!r}; a state holds strings.")
        return states
