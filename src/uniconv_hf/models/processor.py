"""Text in, tensors out, and back."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, Self

import torch
from tokenizers import Tokenizer
from torch import Tensor
from transformers import BatchFeature

from uniconv_hf.dialogue import Requests, State, flatten
from uniconv_hf.errors import UniConvError
from uniconv_hf.models.base import BaseProcessor
from uniconv_hf.models.batch import AGE_BUCKETS, PAD
from uniconv_hf.models.config import UniConvConfig
from uniconv_hf.models.encoder import MAX_EXCHANGE_TOKENS
from uniconv_hf.models.folder import PROCESSOR_FILES, hub_options, model_folder
from uniconv_hf.models.outputs import UniConvGeneration
from uniconv_hf.models.targets import Targets, pad
from uniconv_hf.models.transcript import Example, Messages, Prior, StateReader, Transcript, exchanges_of, read_message
from uniconv_hf.models.vocabulary import Vocabulary, name_texts

_MAX_REPLY_TOKENS = 125
_MAX_UTTERANCE_TOKENS = MAX_EXCHANGE_TOKENS - _MAX_REPLY_TOKENS - 3
_TOKENIZER, _VOCABULARIES = PROCESSOR_FILES


@dataclass(frozen=True)
class Decoded:
    state: State
    requested: Requests
    acts: list[str]
    candidates: list[str]
    """Delexicalised replies, the likeliest first."""


class UniConvProcessor(BaseProcessor):
    def __init__(self, config: UniConvConfig, tokenizer: Tokenizer, values: Vocabulary, replies: Vocabulary) -> None:
        self.config, self.tokenizer, self.values, self.replies = config, tokenizer, values, replies
        self.schema = config.read_schema()
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokens = tokenizer.get_vocab()
        self._marks = tokens["[CLS]"], tokens["[SEP]"]
        tokenize = lru_cache(1 << 15)(lambda word: tokenizer.encode(word, add_special_tokens=False).ids)
        self._read = lru_cache(1 << 11)(partial(read_message, tokenize=tokenize))
        self._targets = Targets(config, self.schema, values, replies)
        self._names = {
            f"{kind}_name_ids": pad([self._ids(name) for name in names], PAD)
            for kind, names in zip(("domain", "slot", "act"), name_texts(self.schema), strict=True)
        }

    @classmethod
    def from_pretrained(cls, name: str | Path, **options: Any) -> Self:
        """`options` are the Hub's, such as `revision` and `token`."""
        folder = model_folder(name, "config.json", **hub_options(options))
        config = UniConvConfig.from_pretrained(folder)
        model_folder(folder, *PROCESSOR_FILES)
        try:
            words = json.loads((folder / _VOCABULARIES).read_bytes())
            tokenizer = Tokenizer.from_buffer((folder / _TOKENIZER).read_bytes())
            return cls(config, tokenizer, Vocabulary(words["value_words"]), Vocabulary(words["reply_words"]))
        except (ValueError, KeyError) as error:
            raise UniConvError(f"The vocabularies in {folder} are damaged ({error}); copy the model again.") from None

    def save_pretrained(self, save_directory: str | Path) -> None:
        folder = Path(save_directory)
        folder.mkdir(parents=True, exist_ok=True)
        self.config.save_pretrained(folder)
        self.tokenizer.save(str(folder / _TOKENIZER), pretty=False)
        words = {
            "processor_class": type(self).__name__,
            "auto_map": self.config.auto_map,
            "value_words": self.values.words,
            "reply_words": self.replies.words,
        }
        (folder / _VOCABULARIES).write_text(json.dumps(words, ensure_ascii=False) + "\n", encoding="utf-8")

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

    def requests(self, logits: Tensor) -> Requests:
        requested: Requests = {}
        for (domain, slot), logit in zip(self.schema.pairs, logits.tolist(), strict=True):
            if logit > 0:
                requested.setdefault(domain, []).append(slot)
        return requested

    def acts(self, logits: Tensor) -> list[str]:
        return [act for act, logit in zip(self.schema.acts, logits.tolist(), strict=True) if logit > 0]

    def template(self, ids: Sequence[int]) -> str:
        return " ".join(self.replies.words[id] for id in ids if id != PAD)

    def collate(self, examples: Sequence[Example]) -> dict[str, Any]:
        """A batch: with labels if the examples have turns, or else with what `generate()` needs to read values."""
        transcripts = [self._transcript(example) for example in examples]
        width = max(len(example.priors) for example in examples)
        inputs: dict[str, Any] = self._names | {
            "input_ids": pad([transcript.ids for transcript in transcripts], PAD),
            "token_type_ids": pad([transcript.types for transcript in transcripts], 0),
            "token_turns": pad([transcript.turns for transcript in transcripts], -1),
            "token_words": pad([transcript.owners for transcript in transcripts], 0),
            "word_ids": pad([transcript.word_ids for transcript in transcripts], PAD),
            "turns": pad([range(len(e.exchanges) - len(e.priors), len(e.exchanges)) for e in examples], -1),
        }
        priors = [prior for e in examples for prior in (*e.priors, *[Prior()] * (width - len(e.priors)))]
        if not self.config.tracks:
            states = [self._true_states(example) for example in examples]
            inputs["state_ids"] = self._as_text([s for known in states for s in known + [{}] * (width - len(known))])
        elif self.config.previous_state == "text":
            inputs["previous_state_ids"] = self._as_text([prior.state for prior in priors])
        elif self.config.previous_state == "pairs":
            inputs |= self._as_pairs(priors)
        if examples[0].turns is not None:
            return inputs | self._targets(examples, transcripts, width)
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

    @staticmethod
    def _true_states(example: Example) -> list[State]:
        if example.turns is not None:
            return [turn.state for turn in example.turns]
        if example.state is None:
            raise UniConvError("A context-to-text model tracks no state; pass the true one as `state`.")
        return [example.state]

    def _ids(self, text: str) -> list[int]:
        return self._read(text, max_tokens=_MAX_REPLY_TOKENS).ids

    def _transcript(self, example: Example) -> Transcript:
        messages = [
            (self._read(reply, max_tokens=_MAX_REPLY_TOKENS), self._read(utterance, max_tokens=_MAX_UTTERANCE_TOKENS))
            for reply, utterance in example.exchanges
        ]
        return Transcript(messages, self._marks, self.values)

    def _as_text(self, states: Sequence[State]) -> Tensor:
        """The paper's template: `value slot value slot ... domain`, for each domain."""
        rows = []
        for state in states:
            parts = []
            for domain, slots in sorted(state.items()):
                parts += [f"{value} {self.schema.label(domain, slot)}" for slot, value in sorted(slots.items())]
                parts.append(domain)
            rows.append([self._marks[0], *(id for part in parts for id in self._ids(part))][:MAX_EXCHANGE_TOKENS])
        return pad(rows, PAD)

    def _as_pairs(self, priors: Sequence[Prior]) -> dict[str, Tensor]:
        distinct, values, ages = {"": 0}, [], []
        for prior in priors:
            state = flatten(prior.state)
            buckets = {}
            for domain, slot in state:
                age = prior.ages.get(domain, {}).get(slot, self.config.max_history_turns)
                buckets[domain, slot] = min(2 + age, AGE_BUCKETS - 1) if age + 1 < self.config.max_history_turns else 1
            values.append([distinct.setdefault(state.get(pair, ""), len(distinct)) for pair in self.schema.pairs])
            ages.append([buckets.get(pair, 0) for pair in self.schema.pairs])
        return {
            "previous_value_ids": pad([self._ids(value) or [self._marks[1]] for value in distinct], PAD),
            "previous_values": torch.tensor(values),
            "previous_ages": torch.tensor(ages),
        }
