"""UniConv (Le et al. 2020): the encoders, the tracker and the generator of its Figure 1, as one model."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers import GenerationConfig
from transformers import initialization as init
from transformers.utils import can_return_tuple

from uniconv_hf.dialogue import Pair, State
from uniconv_hf.errors import UniConvError
from uniconv_hf.models.base import BaseModel
from uniconv_hf.models.batch import IGNORE, PAD, START, Batch, Gate, given
from uniconv_hf.models.config import UniConvConfig
from uniconv_hf.models.decoding import beam_search, sample
from uniconv_hf.models.encoder import Encoder, Encoding, age_bias
from uniconv_hf.models.generator import ActAndResponseGenerator, Conditions
from uniconv_hf.models.layers import AgeBias, AttentionMaps, plain_memory
from uniconv_hf.models.outputs import LOGITS, UniConvGeneration, UniConvOutput, by_dialogue, trainer_predictions
from uniconv_hf.models.search import Hypothesis, Search, generation_options
from uniconv_hf.models.targets import pad
from uniconv_hf.models.tracked import (
    EncodingCache,
    Tracked,
    Tracking,
    domain_counts,
    filled_pairs,
    named_pairs,
    state_marks,
    update_chances,
)
from uniconv_hf.models.tracker import BiLevelStateTracker
from uniconv_hf.models.transcript import StateReader
from uniconv_hf.models.value_head import Source, ValueHead


class UniConvForDialogue(BaseModel):
    config_class = UniConvConfig
    config: UniConvConfig
    base_model_prefix = "uniconv"

    def __init__(self, config: UniConvConfig) -> None:
        super().__init__(config)
        config.check()
        self.schema = config.read_schema()
        self.encoder = Encoder(config)
        self.tracker = BiLevelStateTracker(config) if config.tracks else None
        self.word_age_bias = age_bias(config, 1) if config.tracks and config.value_head != "generate" else None
        self.value_head = None
        if config.tracks:
            self.value_head = ValueHead(
                config.value_head,
                config.csg_scheme,
                config.hidden_size,
                config.value_vocab_size,
                config.num_value_layers,
                config.dropout,
                config.pointer_lookback,
                tied=config.tie_value_embeddings,
            )
        self.generator = ActAndResponseGenerator(config) if config.replies else None
        self.generation_config = GenerationConfig()
        self.post_init()

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, nn.Linear):
            init.normal_(module.weight, std=(3 * module.in_features) ** -0.5)
            if module.bias is not None:
                init.zeros_(module.bias)
        elif isinstance(module, nn.Embedding):
            init.normal_(module.weight, std=module.embedding_dim**-0.5)
        elif isinstance(module, nn.GRUCell):
            for parameter in module.parameters():
                init.uniform_(parameter, -(module.hidden_size**-0.5), module.hidden_size**-0.5)
        elif isinstance(module, nn.LayerNorm):
            init.ones_(module.weight)
            init.zeros_(module.bias)
        elif isinstance(module, AgeBias):
            init.copy_(module.weight, module.initial())

    @can_return_tuple
    def forward(
        self, input_ids: Tensor, labels: Tensor | None = None, output_attentions: bool | None = None, **inputs: Any
    ) -> UniConvOutput:
        """Takes a batch from the processor. With labels, previous states and database results are teacher-forced."""
        wants_states = inputs.pop("output_hidden_states", None)
        wants_states = self.config.output_hidden_states if wants_states is None else wants_states
        if self.training and labels is None and not inputs.keys().isdisjoint(("request_labels", "act_labels")):
            raise UniConvError("Training needs `labels`. For Trainer's label_smoothing_factor, set label_smoothing.")
        turn_rows, dialogues = inputs.pop("turn_rows", None), inputs.pop("dialogues", None)
        if labels is not None and turn_rows is not None:
            labels = _by_row(labels, turn_rows, inputs["turns"].numel(), is_trimmed=dialogues is not None)
        batch = _batch(input_ids=input_ids, labels=labels, **inputs)
        maps = self._maps(output_attentions)
        encoding = replace(self.encoder(batch), by_turn=maps is None)
        tracking = self.tracker(batch, encoding, self.encoder, maps) if self.tracker else None
        outputs: dict[str, Any] = {"attentions": maps}
        if tracking:
            outputs |= {"gate_logits": tracking.gate_logits, "request_logits": tracking.request_logits}
        if wants_states:
            outputs["hidden_states"] = _hidden_states(encoding, tracking)
        if labels is None:
            return UniConvOutput(**outputs)

        losses = self._tracker_losses(batch, encoding, tracking) if tracking else {}
        if self.generator:
            conditions = self.conditions(
                batch, encoding, tracking, given(batch.counts), batch.marks, batch.focus_labels
            )
            hidden = self.generator(F.pad(labels[:, :-1].clamp(min=PAD), (1, 0), value=START), conditions, maps)
            if wants_states:
                outputs["hidden_states"] += (hidden[:, 1:],)
            logits = outputs["logits"] = self.generator.output(hidden[:, 1:])
            losses["reply_loss"] = _cross_entropy(logits, labels, self.config.label_smoothing)
            if (act_logits := self._act_logits(batch, hidden[:, 0])) is not None:
                outputs["act_logits"] = act_logits
                losses["act_loss"] = _binary_cross_entropy(act_logits, given(batch.act_labels))
        losses = {name: total / (batch.turns >= 0).sum() for name, total in losses.items()}
        weights = {"reply_loss": self.config.reply_loss_weight, "act_loss": self.config.act_loss_weight}
        loss = torch.stack([weights.get(name, 1.0) * part for name, part in losses.items()]).sum()
        if turn_rows is not None:
            named = {name: part for name, part in outputs.items() if name.endswith("logits") and part is not None}
            if dialogues is None:
                outputs |= {name: by_dialogue(part, turn_rows) for name, part in named.items()}
                outputs["predictions"] = tuple(outputs[name] for name in LOGITS if name in named)
            elif not self.training:
                outputs["predictions"] = trainer_predictions(named, batch, turn_rows, self.config.max_reply_length)
                outputs["predictions"]["dialogues"] = dialogues
        outputs |= losses
        return UniConvOutput(loss=loss, **outputs)

    @torch.no_grad()
    def generate(
        self,
        lookup: Callable[[State], dict[str, int]] | None = None,
        output_attentions: bool | None = None,
        single: bool = False,
        **inputs: Any,
    ) -> UniConvGeneration:
        """Decodes each dialogue's state, asks `lookup` for its match counts, and searches for the reply.

        Beside the processor's outputs it takes the options of `Search`, such as `num_beams` and `do_sample`.
        """
        tensors = {name: inputs.pop(name) for name in (*Batch.__annotations__, "readers") if name in inputs}
        own = generation_options(self.generation_config)
        options = own | generation_options(**inputs, output_attentions=output_attentions)
        output_attentions = options.pop("output_attentions", None)
        wants_states = options.pop("output_hidden_states", self.config.output_hidden_states)
        search = Search.of(self.config, **options)
        tracked = self.track(**tensors, maps=self._maps(output_attentions))
        request_logits = tracked.tracking.request_logits if tracked.tracking else None
        outputs: dict[str, Any] = {"request_logits": request_logits, "attentions": tracked.maps, "single": single}
        if wants_states:
            outputs["hidden_states"] = _hidden_states(tracked.encoding, tracked.tracking)
        if self.generator is None:
            return UniConvGeneration(states=tracked.states, **outputs)
        if lookup is None:
            raise UniConvError("A reply depends on the database; pass lookup=database.counts to generate().")
        counts = [lookup(state) for state in tracked.states]
        replies, act_logits = self.respond(tracked, counts, search)
        width = search.num_return_sequences or search.num_beams
        best = [one for found in replies for one in (found + [Hypothesis([], -torch.inf)] * width)[:width]]
        return UniConvGeneration(
            states=tracked.states,
            counts=counts,
            act_logits=act_logits,
            sequences=pad([hypothesis.ids for hypothesis in best], PAD).unflatten(0, (len(counts), -1)),
            sequences_scores=torch.tensor([hypothesis.score for hypothesis in best]).view(len(counts), -1),
            **outputs,
        )

    @torch.no_grad()
    def track(
        self,
        readers: Sequence[StateReader],
        caches: list[EncodingCache] | None = None,
        maps: AttentionMaps | None = None,
        **inputs: Any,
    ) -> Tracked:
        batch = _batch(**inputs)
        encoding = self.encoder(batch, caches)
        previous = [reader.previous for reader in readers]
        if self.tracker is None or self.value_head is None:
            states = [deepcopy(reader.given or {}) for reader in readers]
            return Tracked(batch, encoding, None, previous, states, [{} for _ in readers], maps)
        tracking = self.tracker(batch, encoding, self.encoder, maps)
        pairs, filled = len(self.schema.pairs), [filled_pairs(self.schema, state) for state in previous]
        gates, chances = self.gates(tracking, torch.tensor(filled, device=self.device))
        rows = (gates == Gate.UPDATE).flatten().nonzero()[:, 0]
        values: list[dict[int, list[int]]] = [{} for _ in readers]
        if len(rows):
            start, source = self.value_inputs(batch, encoding, tracking, rows)
            if self.config.copy_names:
                source.said_only = torch.tensor(named_pairs(self.schema), device=self.device)[rows % pairs]
            decoded = self.value_head.decode(start, source, self.config.max_value_length)
            for row, ids in zip(rows.tolist(), decoded, strict=True):
                values[row // pairs][row % pairs] = ids
        states = [reader.read(gate, words) for reader, gate, words in zip(readers, gates.tolist(), values, strict=True)]
        updated: list[dict[Pair, float]] = [{} for _ in readers]
        if tracking.gate_logits is not None:
            updated = [update_chances(self.schema, *own) for own in zip(gates.tolist(), chances.tolist(), strict=True)]
        return Tracked(batch, encoding, tracking, previous, states, updated, maps)

    @torch.no_grad()
    def respond(
        self, tracked: Tracked, counts: Sequence[dict[str, int]], search: Search, focus: Tensor | None = None
    ) -> tuple[list[list[Hypothesis]], Tensor | None]:
        """The second half of `generate()`: each dialogue's replies, best first, and the act logits [B, A]."""
        if self.generator is None:
            raise UniConvError("This model only tracks states; train one with task=end_to_end for replies.")
        if focus is None and tracked.tracking and tracked.tracking.focus_logits is not None:
            focus = tracked.tracking.focus_logits.argmax(1)
        marks = [state_marks(self.schema, *states) for states in zip(tracked.previous, tracked.states, strict=True)]
        conditions = self.conditions(
            tracked.batch,
            tracked.encoding,
            tracked.tracking,
            torch.tensor([domain_counts(self.schema, found) for found in counts], device=self.device),
            torch.tensor(marks, device=self.device),
            focus,
        )
        replies, latent = (sample if search.do_sample else beam_search)(self.generator, conditions, search)
        if tracked.maps is not None:  # Those of each dialogue's best reply.
            best = pad([[START, *(found[0].ids if found else ())] for found in replies], PAD)
            self.generator(best.to(self.device), conditions, tracked.maps)
        return replies, self._act_logits(tracked.batch, latent)

    def gates(self, tracking: Tracking, filled: Tensor) -> tuple[Tensor, Tensor]:
        """Each pair's gate, and its chance of an update: [B, P] both.

        Opening a `filled` slot's gate in error is cheap, as its value is then mostly decoded again.
        """
        tracked = torch.tensor([int(self.schema.slot(*pair).tracked) for pair in self.schema.pairs], device=self.device)
        if (logits := tracking.gate_logits) is None:
            return (tracked * Gate.UPDATE.value).expand_as(filled), torch.ones_like(tracking.request_logits)
        bias = logits.new_tensor([self.config.change_bias * (gate == Gate.UPDATE) for gate in Gate])
        return (logits + bias * filled[..., None]).argmax(2) * tracked, logits.softmax(2)[..., Gate.UPDATE.value]

    def _tracker_losses(self, batch: Batch, encoding: Encoding, tracking: Tracking) -> dict[str, Tensor]:
        assert self.value_head is not None
        rows, labels = given(batch.value_rows), given(batch.value_labels)
        if not len(rows):  # One ignored row keeps the head in the graph, which distributed training waits on.
            rows, labels = rows.new_zeros(1), labels.new_full((1, 2), IGNORE)
        start, source = self.value_inputs(batch, encoding, tracking, rows)
        losses = {
            "value_loss": self.value_head.loss(start, source, labels, smoothing=self.config.value_label_smoothing),
            "request_loss": _binary_cross_entropy(tracking.request_logits, given(batch.request_labels)),
        }
        if tracking.gate_logits is not None:
            losses["gate_loss"] = _cross_entropy(tracking.gate_logits, given(batch.gate_labels))
        if tracking.focus_logits is not None:
            losses["focus_loss"] = _cross_entropy(tracking.focus_logits, given(batch.focus_labels))
        return losses

    def value_inputs(self, batch: Batch, encoding: Encoding, tracking: Tracking, rows: Tensor) -> tuple[Tensor, Source]:
        """What the values of these `rows`, among N * P, start from and are copied from."""
        words = encoding.words(batch, self.word_age_bias)
        turns = rows // tracking.pairs.size(1)
        bias = words.bias[:, 0].flatten(0, 1)[turns]
        source = Source(words.states, batch.word_ids, turns // batch.turns.size(1), bias)
        return tracking.pairs.flatten(0, 1)[rows], replace(source, embeddings=self.tied_embeddings())

    def tied_embeddings(self) -> Tensor | None:
        """Where they are tied, the value words are the first rows of the source vocabulary."""
        if not self.config.tie_value_embeddings:
            return None
        return self.encoder.words.get_parameter("weight")[: self.config.value_vocab_size]

    def conditions(
        self,
        batch: Batch,
        encoding: Encoding,
        tracking: Tracking | None,
        counts: Tensor,
        marks: Tensor | None,
        focus: Tensor | None,
    ) -> Conditions:
        assert self.generator is not None
        state = (
            plain_memory("state", tracking.pairs) if tracking else self.encoder.state("state", given(batch.state_ids))
        )
        return self.generator.condition(encoding, state, counts, marks, focus)

    def _act_logits(self, batch: Batch, latent: Tensor) -> Tensor | None:
        assert self.generator is not None
        return self.generator.act_logits(latent, self.encoder.names(batch.act_name_ids))


def _batch(readers: object = None, single: object = None, **tensors: Tensor | None) -> Batch:
    """The tensors among a processor's outputs."""
    return Batch(**tensors)  # type: ignore[arg-type]


def _by_row(labels: Tensor, turn_rows: Tensor, rows: int, is_trimmed: bool) -> Tensor:
    """The collator's labels [dialogues, turns, K] as [N, K]. Trimming spares the generator the columns of padding."""
    flat, is_turn = labels.new_full((rows, labels.size(2)), IGNORE), turn_rows >= 0
    flat[turn_rows[is_turn]] = labels[is_turn]
    return flat[:, : max(int((flat != IGNORE).sum(1).max()), 1)].contiguous() if is_trimmed else flat


def _hidden_states(encoding: Encoding, tracking: Tracking | None) -> tuple[Tensor, ...]:
    return (encoding.tokens, tracking.pairs) if tracking else (encoding.tokens,)


def _cross_entropy(logits: Tensor, labels: Tensor, smoothing: float = 0.0) -> Tensor:
    return F.cross_entropy(logits.flatten(0, -2).float(), labels.flatten(), reduction="sum", label_smoothing=smoothing)


def _binary_cross_entropy(logits: Tensor, labels: Tensor) -> Tensor:
    known = (labels != IGNORE).float()
    return F.binary_cross_entropy_with_logits(logits.float(), labels * known, known, reduction="sum")
