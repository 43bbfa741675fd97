"""The framework of the CSG paper's Figure 2: a bi-GRU over the whole history, a slot gate, and the value head."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers import initialization as init
from transformers.utils import ModelOutput, can_return_tuple

from uniconv_hf.errors import UniConvError
from uniconv_hf.models.base import BaseModel
from uniconv_hf.models.batch import IGNORE, PAD, START
from uniconv_hf.models.csg.config import CSGConfig
from uniconv_hf.models.csg.records import CSGGeneration, History, SlotGate
from uniconv_hf.models.layers import AttentionMaps, Dropout, hide
from uniconv_hf.models.search import generation_options
from uniconv_hf.models.value_head import Source, ValueHead

_GREEDY = (("num_beams", 1), ("do_sample", False))


@dataclass
class CSGOutput(ModelOutput):
    """The gate's loss is a mean over slots, and the values' over their words."""

    loss: Tensor | None = None
    value_loss: Tensor | None = None
    gate_loss: Tensor | None = None
    gate_logits: Tensor | None = None  # [B, P, 3], or [B, P] for a sigmoid
    attentions: AttentionMaps | None = None  # `pointer` [B, P, W]: each pair's first step, over `word_ids`
    hidden_states: tuple[Tensor] | None = None  # The encoder's, over `input_ids`


class BiGRUEncoder(nn.Module):
    """The two directions are summed. Each row is reversed within its length, which a CPU does faster than packing."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.forwards, self.backwards = nn.GRU(size, size, batch_first=True), nn.GRU(size, size, batch_first=True)

    def forward(self, embedded: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """The paper's OT [B, W, D] and S [B, D]."""
        rows = torch.arange(len(lengths), device=lengths.device)
        mirror = (lengths[:, None] - 1 - torch.arange(embedded.size(1), device=rows.device)) % embedded.size(1)
        ahead, behind = self.forwards(embedded)[0], self.backwards(embedded[rows[:, None], mirror])[0]
        return ahead + behind[rows[:, None], mirror], (ahead + behind)[rows, lengths - 1]


class CSGForStateTracking(BaseModel):
    config_class = CSGConfig
    config: CSGConfig
    base_model_prefix = "csg"

    def __init__(self, config: CSGConfig) -> None:
        super().__init__(config)
        config.check()
        self.schema, size = config.read_schema(), config.hidden_size
        self.words = nn.Embedding(config.vocab_size, size)
        self.domains = nn.Embedding(len(self.schema.domains), size)
        self.slots = nn.Embedding(len(self.schema.slot_names), size)
        self.dropout = Dropout(config.dropout)
        self.encoder = BiGRUEncoder(size)
        head, scheme = config.value_head, config.csg_scheme
        self.value_head = ValueHead(head, scheme, size, config.vocab_size, 1, config.dropout, plain=True)
        self.gate = nn.Linear(size, len(self.schema.pairs) if config.gate == "sigmoid" else len(SlotGate))
        self.slot_query = nn.Linear(size, size) if config.gate == "sigmoid" else None
        self.post_init()

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, nn.Embedding):
            init.normal_(module.weight, std=0.1)
        elif isinstance(module, nn.Linear | nn.GRU | nn.GRUCell):
            bound = (module.in_features if isinstance(module, nn.Linear) else module.hidden_size) ** -0.5
            for parameter in module.parameters():
                init.uniform_(parameter, -bound, bound)

    @can_return_tuple
    def forward(
        self,
        input_ids: Tensor,
        word_ids: Tensor,
        labels: Tensor | None = None,
        gate_labels: Tensor | None = None,
        output_attentions: bool | None = None,
        output_hidden_states: bool | None = None,
        **_: Any,
    ) -> CSGOutput:
        """In training, one draw for each batch decides whether the decoder is fed the true words."""
        encoded = self._encode(input_ids)
        logits, maps = self._gate_logits(encoded, word_ids), self._attentions(encoded, word_ids, output_attentions)
        hidden = encoded[:1] if output_hidden_states else None
        if labels is None or gate_labels is None:
            return CSGOutput(gate_logits=logits, attentions=maps, hidden_states=hidden)
        if self.config.gate == "sigmoid":
            gate_loss = F.binary_cross_entropy_with_logits(logits.float(), (gate_labels == SlotGate.POINT).float())
        else:
            gate_loss = F.cross_entropy(logits.flatten(0, 1).float(), gate_labels.flatten())
        labels = labels.flatten(0, 1)
        rows = (labels[:, 0] != IGNORE).nonzero()[:, 0]
        rows = rows if len(rows) else rows.new_zeros(1)  # An ignored row keeps the head in the graph.
        forcing = not self.training or torch.rand(()).item() < self.config.teacher_forcing
        total = self.value_head.loss(*self._inputs(encoded, word_ids, rows), labels[rows], forcing)
        value_loss = total / (labels != IGNORE).sum().clamp(min=1)
        return CSGOutput(gate_loss + value_loss, value_loss, gate_loss, logits, maps, hidden)

    @torch.no_grad()
    def generate(
        self,
        input_ids: Tensor,
        word_ids: Tensor,
        histories: list[History] | None = None,
        single: bool = False,
        **options: Any,
    ) -> CSGGeneration:
        """Decodes greedily, as the paper does. `max_new_tokens` limits the words of a value."""
        options = generation_options(**options)
        attend = options.pop("output_attentions", None)
        if (length := options.pop("max_new_tokens", self.config.max_value_length)) < 1:
            raise UniConvError(f"max_new_tokens cannot be {length}; use 1 or more.")
        if unfit := [name for name, option in options.items() if (name, option) not in _GREEDY]:
            raise UniConvError(f"A CSG tracker decodes greedily; leave out {unfit[0]}.")
        encoded = self._encode(input_ids)
        logits = self._gate_logits(encoded, word_ids)
        is_sigmoid = self.config.gate == "sigmoid"
        gates = (torch.where(logits > 0, SlotGate.POINT, SlotGate.NONE) if is_sigmoid else logits.argmax(2)).flatten()
        values: list[list[int]] = [[START] if gate == SlotGate.DONTCARE else [] for gate in gates.tolist()]
        if len(rows := (gates == SlotGate.POINT).nonzero()[:, 0]):
            decoded = self.value_head.decode(*self._inputs(encoded, word_ids, rows), length)
            for row, ids in zip(rows.tolist(), decoded, strict=True):
                values[row] = ids
        pairs = len(self.schema.pairs)
        by_history = [values[first : first + pairs] for first in range(0, len(values), pairs)]
        return CSGGeneration(logits, by_history, histories, single, self._attentions(encoded, word_ids, attend))

    def _attentions(
        self, encoded: tuple[Tensor, Tensor], word_ids: Tensor, wanted: bool | None
    ) -> AttentionMaps | None:
        if (maps := self._maps(wanted)) is not None:
            by_pair = self.value_head.first_attention(*self._inputs(encoded, word_ids))
            maps["pointer"] = by_pair.unflatten(0, (len(word_ids), -1))
        return maps

    def _encode(self, input_ids: Tensor) -> tuple[Tensor, Tensor]:
        return self.encoder(self.dropout(self.words(input_ids)), (input_ids != PAD).sum(1))

    def _gate_logits(self, encoded: tuple[Tensor, Tensor], word_ids: Tensor) -> Tensor:
        """HD classifies the history as a whole. The others classify what the decoder's first step attends to."""
        if self.config.gate == "sigmoid":
            return self.gate(encoded[1])
        return self.gate(self.value_head.first_read(*self._inputs(encoded, word_ids))).unflatten(0, (len(word_ids), -1))

    def _inputs(
        self, encoded: tuple[Tensor, Tensor], word_ids: Tensor, rows: Tensor | None = None
    ) -> tuple[Tensor, Source]:
        """The decoder's first input is the domain's embedding plus the slot's. `rows` picks some of the B * P."""
        schema, (states, summary) = self.schema, encoded
        rows = torch.arange(len(word_ids) * len(schema.pairs), device=word_ids.device) if rows is None else rows
        places = [(list(schema.domains).index(domain), schema.slot_names.index(slot)) for domain, slot in schema.pairs]
        domains, slots = torch.tensor(places, device=rows.device)[rows % len(places)].unbind(1)
        start, histories = (self.domains(domains) + self.slots(slots)).to(states.dtype), rows // len(places)
        visible = word_ids[histories, -states.size(1) :] != PAD
        source = Source(states, word_ids, histories, hide(visible), None, self.words.weight, summary[histories])
        source.query_shift = None if self.slot_query is None else self.slot_query(start)
        return start, source
