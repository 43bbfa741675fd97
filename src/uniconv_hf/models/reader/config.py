"""The reader's sizes. The defaults are MiniLM's."""

from transformers import PretrainedConfig

from uniconv_hf.models.folder import UNICONV_READER


class ReaderConfig(PretrainedConfig):
    model_type = UNICONV_READER

    format_version: int = 1
    pretrained_encoder: str | None = None
    vocab_size: int = 30522
    pad_token_id: int = 0
    hidden_size: int = 384
    intermediate_size: int = 1536
    num_attention_heads: int = 12
    num_hidden_layers: int = 6
    encoder_attention_heads: int | None = None
    encoder_intermediate_size: int | None = None
    link_size: int = 128
    num_roles: int = 19
    """It labels this many of the roles, from the first."""
    dropout: float = 0.08
    yes_words: list[str] | None = None
    """The words of training's replies that accepted a proposal."""
    answer_words: list[str] | None = None
    """The words that stood beside a value in training's plain answers to a booking's question."""
