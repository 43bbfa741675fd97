"""The Bi-level State Tracker (UniConv, section 3.2), up to the pair vectors that values are decoded from."""

import torch
from torch import Tensor, nn

from uniconv_hf.models.batch import AGE_BUCKETS, Batch, Gate, given
from uniconv_hf.models.config import UniConvConfig
from uniconv_hf.models.encoder import Encoder, Encoding, age_bias
from uniconv_hf.models.layers import AttentionMaps, Embedding, Stack
from uniconv_hf.models.tracked import Tracking


class BiLevelStateTracker(nn.Module):
    def __init__(self, config: UniConvConfig) -> None:
        super().__init__()
        schema, size = config.read_schema(), config.hidden_size
        self.pair_domains = [list(schema.domains).index(domain) for domain, _ in schema.pairs]
        self.pair_slots = [schema.slot_names.index(slot) for _, slot in schema.pairs]
        self.members = [[own == domain for domain in schema.domains] for own, _ in schema.pairs]
        self.merge, self.pairs_read_dialogue = config.merge_memories, config.pairs_read_dialogue
        self.reads_state_text = config.previous_state == "text"
        dialogue = 1 if self.merge else 2

        self.age_bias = age_bias(config, config.num_attention_heads)
        self.slot_level = Stack(config, "slot", config.num_slot_layers, dialogue + self.reads_state_text)
        self.domain_level = (
            Stack(config, "domain", config.num_domain_layers, dialogue) if config.num_domain_layers else None
        )
        self.domain_slot_level = Stack(config, "pair", config.num_pair_layers, dialogue * self.pairs_read_dialogue)
        self.previous_value = nn.Linear(size, size, bias=False) if config.previous_state == "pairs" else None
        self.previous_age = Embedding(AGE_BUCKETS, size) if config.previous_state == "pairs" else None
        self.request = nn.Linear(size, 1)
        self.gate = nn.Linear(size, len(Gate)) if config.slot_gate else None
        self.focus = nn.Linear(size, 1, bias=False) if config.focus_head else None

    def forward(self, batch: Batch, encoding: Encoding, encoder: Encoder, maps: AttentionMaps | None) -> Tracking:
        turns = batch.turns.numel()
        dialogue = encoding.memories(self.age_bias, self.merge)
        for_slots = list(dialogue)
        if self.reads_state_text:  # Between the context and the utterance, as in the paper's Figure 1.
            for_slots.insert(-1, encoder.state("previous_state", given(batch.previous_state_ids)))
        names = encoding.domains[self.pair_domains] + encoding.slots[self.pair_slots]  # [P, D]

        if self.domain_level is None:  # Table 5's single-level tracker, whose slots are the pairs.
            pairs = self.slot_level(names.expand(turns, -1, -1), for_slots, maps)
        else:
            slots = self.slot_level(encoding.slots.expand(turns, -1, -1), for_slots, maps)
            domains = self.domain_level(encoding.domains.expand(turns, -1, -1), dialogue, maps)
            # The Hadamard product of the valid pairs alone, which is the paper's masking without the wasted work.
            pairs = _select(domains, self.pair_domains) * _select(slots, self.pair_slots)
        if self.previous_value is not None and self.previous_age is not None:
            values = self.previous_value(encoder.names(given(batch.previous_value_ids)))
            previous = nn.functional.embedding(given(batch.previous_values), values)
            pairs = pairs + (names + previous + self.previous_age(given(batch.previous_ages))) / 2
        pairs = self.domain_slot_level(pairs, dialogue if self.pairs_read_dialogue else [], maps)

        gate_logits = None if self.gate is None else self.gate(pairs)
        focus_logits = None
        if self.focus is not None:
            members = pairs.new_tensor(self.members)
            focus_logits = self.focus(pairs).squeeze(2) @ (members / members.sum(0))
        return Tracking(pairs, self.request(pairs).squeeze(2), gate_logits, focus_logits)


def _select(hidden: Tensor, indexes: list[int]) -> Tensor:
    return hidden.index_select(1, torch.tensor(indexes, device=hidden.device))
