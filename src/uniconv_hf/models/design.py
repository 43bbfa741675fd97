"""Every variant of UniConv is a value of these fields. The defaults are the paper's end-to-end model."""

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from uniconv_hf.errors import UniConvError
from uniconv_hf.models.folder import UNICONV, check_type, check_version, read_config
from uniconv_hf.schema import Schema, multiwoz_schema

_CHOICES = {
    "task": ("dst", "context_to_text", "end_to_end"),
    "value_head": ("generate", "pointer", "span", "pgn"),
    "csg_scheme": ("none", "enc", "sum", "cat", "pws"),
    "previous_state": ("text", "pairs", "none"),
    "storage_dtype": ("float32", "float16"),
}
_AT_LEAST_ONE = (
    "hidden_size", "intermediate_size", "num_attention_heads", "max_history_turns", "num_pair_layers",
    "num_value_layers", "num_generator_layers", "max_value_length", "max_reply_length", "num_beams",
    "max_search_length",
)  # fmt: skip


@dataclass(kw_only=True, eq=False, repr=False)
class Design:
    """The fields of `UniConvConfig`, which can be read without `transformers`. docs/model.md describes each."""

    task: str = "end_to_end"
    schema: dict[str, Any] = field(default_factory=lambda: multiwoz_schema().model_dump(exclude_defaults=True))
    vocab_size: int = 4096
    value_vocab_size: int = 1024
    reply_vocab_size: int = 1536
    pad_token_id: int = 0
    storage_dtype: str = "float32"

    hidden_size: int = 256
    intermediate_size: int = 1024
    num_attention_heads: int = 8
    dropout: float = 0.3
    max_history_turns: int = 1
    merge_memories: bool = False
    slot_tokens: bool = False

    num_encoder_layers: int = 0
    pretrained_encoder: str | None = None
    encoder_hidden_size: int | None = None
    encoder_intermediate_size: int | None = None
    encoder_attention_heads: int | None = None

    num_slot_layers: int = 3
    num_domain_layers: int = 3
    num_pair_layers: int = 1
    pairs_read_dialogue: bool = False
    previous_state: str = "text"
    slot_gate: bool = False
    change_bias: float = 0.0
    focus_head: bool = False

    value_head: str = "generate"
    csg_scheme: str = "none"
    pointer_lookback: bool = False
    copy_names: bool = False
    num_value_layers: int = 2
    max_value_length: int = 10
    tie_value_embeddings: bool = False
    value_label_smoothing: float = 0.0

    num_generator_layers: int = 3
    label_smoothing: float = 0.1
    reply_loss_weight: float = 1.0
    act_loss_weight: float = 1.0
    max_reply_length: int = 60
    num_beams: int = 5
    length_penalty: float = 1.0
    length_bonus: float = 0.0
    max_search_length: int | None = None

    def check(self) -> None:
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise UniConvError(f"{name} cannot be {getattr(self, name)!r}; use one of {', '.join(choices)}.")
        for name in _AT_LEAST_ONE:
            if getattr(self, name) is not None and getattr(self, name) < 1:
                raise UniConvError(f"{name} cannot be {getattr(self, name)}; use 1 or more.")
        for name in ("label_smoothing", "value_label_smoothing"):
            if not 0 <= getattr(self, name) <= 1:
                raise UniConvError(f"{name} cannot be {getattr(self, name)}; use a share from 0 to 1.")
        scheme, head = self.csg_scheme, self.value_head
        size = self.encoder_hidden_size or self.hidden_size
        heads = self.encoder_attention_heads or self.num_attention_heads
        faults = {
            f"csg_scheme {scheme!r} needs a value_head that copies: pointer, span or pgn.": (
                scheme != "none" and head == "generate"
            ),
            f"csg_scheme 'pws' needs value_head 'pgn', not {head!r}.": scheme == "pws" and head != "pgn",
            f"csg_scheme {scheme!r} needs words in context; set num_encoder_layers to 1 or more.": (
                scheme != "none" and self.num_encoder_layers < 1
            ),
            "slot_gate keeps previous values, so previous_state cannot be 'none'; use text or pairs.": (
                self.slot_gate and self.previous_state == "none"
            ),
            f"hidden_size {self.hidden_size} must be a multiple of twice num_attention_heads.": (
                self.hidden_size % (2 * self.num_attention_heads) != 0
            ),
            f"dropout cannot be {self.dropout}; use a share from 0 to below 1.": not 0 <= self.dropout < 1,
            "slot_tokens and tie_value_embeddings need a vocabulary of our own; set pretrained_encoder to null.": (
                (self.slot_tokens or self.tie_value_embeddings) and self.pretrained_encoder is not None
            ),
            "tie_value_embeddings needs an encoder of hidden_size; leave out encoder_hidden_size.": (
                self.tie_value_embeddings and size != self.hidden_size
            ),
            "value_label_smoothing needs a value_head with a vocabulary: generate or pgn.": (
                self.value_label_smoothing > 0 and head not in ("generate", "pgn")
            ),
            "pretrained_encoder cannot be empty; give a model's name, or null for none.": self.pretrained_encoder == "",
            "The encoder's sizes must be positive, and its hidden size a multiple of twice its heads.": (
                min(size, heads, self.encoder_intermediate_size or 1) < 1 or size % (2 * heads) != 0
            ),
            "num_slot_layers must be 1 or more, and no number of layers can be negative.": (
                min(self.num_slot_layers - 1, self.num_domain_layers, self.num_encoder_layers) < 0
            ),
        }
        for message, at_fault in faults.items():
            if at_fault:
                raise UniConvError(message)

    def read_schema(self) -> Schema:
        """The schema, with its domains and slots in one fixed order: `config.json` is saved with its keys sorted."""
        domains = {
            name: domain | {"slots": dict(sorted(domain["slots"].items()))}
            for name, domain in sorted(self.schema["domains"].items())
        }
        return Schema.model_validate(self.schema | {"domains": domains})

    @property
    def tracks(self) -> bool:
        return self.task != "context_to_text"

    @property
    def replies(self) -> bool:
        return self.task != "dst"


def read_design(folder: Path) -> Design:
    stored = read_config(folder)
    check_type(stored.get("model_type"), UNICONV)
    check_version(stored.get("format_version", 1))
    design = Design(**{field.name: stored[field.name] for field in fields(Design) if field.name in stored})
    design.check()
    return design
