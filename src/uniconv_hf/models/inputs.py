"""Text in, arrays out, and back. The processor makes tensors of these; ONNX Runtime takes them as they are."""

import json
from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, Self

import numpy as np
from tokenizers import Tokenizer

from uniconv_hf.dialogue import Requests, State, flatten
from uniconv_hf.errors import UniConvError
from uniconv_hf.models.batch import AGE_BUCKETS, MAX_EXCHANGE_TOKENS, PAD, padded
from uniconv_hf.models.design import Design
from uniconv_hf.models.folder import PROCESSOR_FILES, model_folder
from uniconv_hf.models.transcript import Example, Prior, Transcript, read_message
from uniconv_hf.models.vocabulary import Vocabulary, name_texts, slot_token

_MAX_REPLY_TOKENS = 125
_MAX_UTTERANCE_TOKENS = MAX_EXCHANGE_TOKENS - _MAX_REPLY_TOKENS - 3
TOKENIZER, VOCABULARIES = PROCESSOR_FILES


class Inputs:
    def __init__(self, config: Design, tokenizer: Tokenizer, values: Vocabulary, replies: Vocabulary) -> None:
        self.config, self.tokenizer, self.values, self.replies = config, tokenizer, values, replies
        self.schema = config.read_schema()
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self._marks = token_id(tokenizer, "[CLS]"), token_id(tokenizer, "[SEP]")
        tokenize = lru_cache(1 << 15)(lambda word: tokenizer.encode(word, add_special_tokens=False).ids)
        self._read = lru_cache(1 << 11)(partial(read_message, tokenize=tokenize))
        self._slot_tokens = {s: [id] for s in self.schema.slot_names if (id := tokenizer.token_to_id(slot_token(s)))}
        domains, labels, acts = ([self._ids(name) for name in names] for names in name_texts(self.schema))
        slots = [self._slot_tokens.get(slot, ids) for slot, ids in zip(self.schema.slot_names, labels, strict=True)]
        names = {"domain_name_ids": domains, "slot_name_ids": slots, "act_name_ids": acts}
        self._names = {name: padded(ids, PAD) for name, ids in names.items()}

    @classmethod
    def read(cls, folder: Path, config: Design) -> Self:
        model_folder(folder, *PROCESSOR_FILES)
        try:
            words = json.loads((folder / VOCABULARIES).read_bytes())
            tokenizer = Tokenizer.from_buffer((folder / TOKENIZER).read_bytes())
            return cls(config, tokenizer, Vocabulary(words["value_words"]), Vocabulary(words["reply_words"]))
        except (ValueError, KeyError) as error:
            raise UniConvError(f"The vocabularies in {folder} are damaged ({error}); copy the model again.") from None

    def requests(self, logits: Any) -> Requests:
        requested: Requests = {}
        for (domain, slot), logit in zip(self.schema.pairs, logits.tolist(), strict=True):
            if logit > 0:
                requested.setdefault(domain, []).append(slot)
        return requested

    def acts(self, logits: Any) -> list[str]:
        return [act for act, logit in zip(self.schema.acts, logits.tolist(), strict=True) if logit > 0]

    def template(self, ids: Sequence[int]) -> str:
        return " ".join(self.replies.words[id] for id in ids if id != PAD)

    def arrays(self, examples: Sequence[Example]) -> tuple[dict[str, np.ndarray], list[Transcript]]:
        """The fields of a `Batch` that are no labels."""
        transcripts = [self._transcript(example) for example in examples]
        width = max(len(example.priors) for example in examples)
        inputs = self._names | {
            "input_ids": padded([transcript.ids for transcript in transcripts], PAD),
            "token_type_ids": padded([transcript.types for transcript in transcripts], 0),
            "token_turns": padded([transcript.turns for transcript in transcripts], -1),
            "token_words": padded([transcript.owners for transcript in transcripts], 0),
            "word_ids": padded([transcript.word_ids for transcript in transcripts], PAD),
            "turns": padded([range(len(e.exchanges) - len(e.priors), len(e.exchanges)) for e in examples], -1),
        }
        priors = [prior for e in examples for prior in (*e.priors, *[Prior()] * (width - len(e.priors)))]
        if not self.config.tracks:
            states = [self._true_states(example) for example in examples]
            inputs["state_ids"] = self._as_text([s for known in states for s in known + [{}] * (width - len(known))])
        elif self.config.previous_state == "text":
            inputs["previous_state_ids"] = self._as_text([prior.state for prior in priors])
        elif self.config.previous_state == "pairs":
            inputs |= self._as_pairs(priors)
        return inputs, transcripts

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

    def _as_text(self, states: Sequence[State]) -> np.ndarray:
        """The paper's template: `value slot value slot ... domain`, for each domain."""
        rows = []
        for state in states:
            ids = [self._marks[0]]
            for domain, slots in sorted(state.items()):
                for slot, value in sorted(slots.items()):
                    own = self._slot_tokens.get(slot)
                    ids += self._ids(value) + own if own else self._ids(f"{value} {self.schema.label(domain, slot)}")
                ids += self._ids(domain)
            rows.append(ids[:MAX_EXCHANGE_TOKENS])
        return padded(rows, PAD)

    def _as_pairs(self, priors: Sequence[Prior]) -> dict[str, np.ndarray]:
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
            "previous_value_ids": padded([self._ids(value) or [self._marks[1]] for value in distinct], PAD),
            "previous_values": np.array(values, np.int64),
            "previous_ages": np.array(ages, np.int64),
        }


def token_id(tokenizer: Tokenizer, token: str) -> int:
    if (found := tokenizer.token_to_id(token)) is None:
        raise UniConvError(f"The tokenizer has no {token}; use one of BERT's kind.")
    return found
