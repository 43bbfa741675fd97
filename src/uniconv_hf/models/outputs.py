"""What `forward` and `generate()` return."""

from dataclasses import dataclass

from torch import Tensor
from transformers.utils import ModelOutput

from uniconv_hf.dialogue import State


@dataclass
class UniConvOutput(ModelOutput):
    """Each part of the loss is a sum over the batch divided by its number of turns, before any weight."""

    loss: Tensor | None = None
    value_loss: Tensor | None = None
    gate_loss: Tensor | None = None
    request_loss: Tensor | None = None
    focus_loss: Tensor | None = None
    act_loss: Tensor | None = None
    reply_loss: Tensor | None = None
    gate_logits: Tensor | None = None  # [N, P, 4]
    request_logits: Tensor | None = None  # [N, P]
    act_logits: Tensor | None = None  # [N, A]
    logits: Tensor | None = None  # [N, K, reply vocabulary]
    attentions: dict[str, Tensor] | None = None  # each [N, H, Q, memory], under keys such as `slot.0.utterance`
    hidden_states: tuple[Tensor, ...] | None = None  # The tokens' [B, L, D], pairs' [N, P, D] and reply's [N, K, D].


@dataclass
class UniConvGeneration(ModelOutput):
    states: list[State] | None = None
    counts: list[dict[str, int]] | None = None
    request_logits: Tensor | None = None  # [B, P]
    act_logits: Tensor | None = None  # [B, A]
    sequences: Tensor | None = None  # [B, beams, K], best first, padded
    sequences_scores: Tensor | None = None  # [B, beams]
    attentions: dict[str, Tensor] | None = None  # The tracker's, and those of each dialogue's best reply.
    single: bool | None = None
    hidden_states: tuple[Tensor, ...] | None = None  # The tokens' [B, L, D] and the pairs' [B, P, D].
