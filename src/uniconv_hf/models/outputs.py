"""What `forward` and `generate()` return."""

from dataclasses import dataclass

from torch import Tensor
from torch.nn import functional as F
from transformers.utils import ModelOutput

from uniconv_hf.dialogue import State
from uniconv_hf.models.batch import IGNORE, Batch, given

LOGITS = ("gate_logits", "request_logits", "act_logits", "logits")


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
    predictions: dict[str, Tensor] | tuple[Tensor, ...] | None = None  # What `Trainer` keeps of a collator's batch.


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


def by_dialogue(rows: Tensor, turn_rows: Tensor) -> Tensor:
    """[N, ...] as [dialogues, turns, ...]. `turn_rows` has each turn's row, or -1 for a turn that is padding."""
    found = rows[turn_rows]
    found[turn_rows < 0] = IGNORE
    return found


def trainer_predictions(logits: dict[str, Tensor], batch: Batch, turn_rows: Tensor, width: int) -> dict[str, Tensor]:
    """Each head's logits and labels. `Trainer` holds a whole split's, so a reply has only its likeliest words."""
    kept = {}
    for name, part in logits.items():
        if name == "logits":
            words = part.argmax(2).masked_fill(given(batch.labels) == IGNORE, IGNORE)
            kept["reply_ids"] = F.pad(words, (0, width - words.size(1)), value=IGNORE)
        else:
            labels = name.replace("logits", "labels")
            kept |= {name: part, labels: getattr(batch, labels)}
    return {name: by_dialogue(part, turn_rows) for name, part in kept.items()}
