"""Makes the model that a run starts from: a new one, or a trained one moved to this corpus."""

import logging
from collections.abc import Collection, Sequence
from typing import Any

import torch
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer

from uniconv_hf.dialogue import Dialogue
from uniconv_hf.errors import UniConvError
from uniconv_hf.language.text import split_template
from uniconv_hf.models.batch import END, PAD
from uniconv_hf.models.config import UniConvConfig
from uniconv_hf.models.encoder import MAX_EXCHANGE_TOKENS, Encoder, FrozenEmbedding
from uniconv_hf.models.modeling import UniConvForDialogue
from uniconv_hf.models.processor import UniConvProcessor
from uniconv_hf.models.reader.modeling import ReaderEncoder
from uniconv_hf.models.vocabulary import reply_vocabulary, slot_token, value_vocabulary, word_tokenizer
from uniconv_hf.schema import Schema
from uniconv_hf.training.settings import Settings

logger = logging.getLogger(__name__)

_BERT_LAYER = {
    "attention.query": ["attention.self.query"],
    "attention.key_value": ["attention.self.key", "attention.self.value"],
    "attention.output": ["attention.output.dense"],
    "attention_norm": ["attention.output.LayerNorm"],
    "feed_forward.up": ["intermediate.dense"],
    "feed_forward.down": ["output.dense"],
    "output_norm": ["output.LayerNorm"],
}
_BY_WORD = ("value_head.embedding.", "value_head.vocabulary.", "generator.embedding.", "generator.output.")


def build(
    fields: dict[str, Any],
    schema: Schema,
    dialogues: Sequence[Dialogue],
    settings: Settings,
    start: tuple[UniConvForDialogue, UniConvProcessor] | None = None,
    withheld: Collection[str] = (),
) -> tuple[UniConvForDialogue, UniConvProcessor]:
    """A model with these config fields and vocabularies from `dialogues`. It takes what weights it can from `start`."""
    config = UniConvConfig(**fields, schema=schema.model_dump(exclude_defaults=True))
    bert = None
    if withheld and (start is not None or config.pretrained_encoder):
        raise UniConvError(
            "An oov config withholds words that a pretrained encoder or an --init model already knows; "
            "use a preset without one, such as trade or paper_dst."
        )
    copies_times = config.value_head != "generate" and not config.tie_value_embeddings
    values = value_vocabulary(dialogues, schema, settings.min_value_count, copies_times).without(withheld)
    replies = reply_vocabulary(dialogues, schema, settings.min_reply_count).without(withheld)
    if start is not None:
        config.schema = _with_foreign_words(schema, start[1].schema, dialogues).model_dump(exclude_defaults=True)
        for name in ("pretrained_encoder", "slot_tokens", "tie_value_embeddings"):
            if getattr(config, name) != getattr(start[0].config, name):
                raise UniConvError(f"--init keeps its model's {name}; leave out one or the other.")
        # A small corpus must not make the model forget the words that it lacks. Tied words have their rows already.
        tokenizer, replies = start[1].tokenizer, start[1].replies.extended(replies)
        values = start[1].values if config.tie_value_embeddings else start[1].values.extended(values)
    elif config.pretrained_encoder:
        bert, tokenizer = _load_bert(config)
    else:
        reserved = values.words[END:] if config.tie_value_embeddings else []
        reserved += map(slot_token, schema.slot_names if config.slot_tokens else ())
        tokenizer = word_tokenizer(dialogues, schema, settings.min_word_count, withheld, reserved)
    config.vocab_size = tokenizer.get_vocab_size()
    config.value_vocab_size, config.reply_vocab_size = len(values), len(replies)
    model, processor = UniConvForDialogue(config), UniConvProcessor(config, tokenizer, values, replies)
    if bert is not None:
        copy_bert(bert.state_dict(), model.encoder)
    if start is not None:
        _carry_over(start[0], model)
    return model, processor


def _with_foreign_words(schema: Schema, old: Schema, dialogues: Sequence[Dialogue]) -> Schema:
    """The old schema's places, domains, amenities and values stay in the reply vocabulary, and are false of the new."""
    templates = {word for d in dialogues for turn in d.turns for word in split_template(turn.template or "")}
    dropped = [pair for pair in old.pairs if pair[0] not in schema.domains]
    words = {word for domain, slot in dropped for word in (domain, f"{domain}s", *old.slot(domain, slot).values)}
    amenities = [pair for pair in dropped if old.slot(*pair).kind == "boolean"]
    words |= {word for pair in amenities for word in (pair[1], old.label(*pair))}
    foreign = sorted({*old.local_words, *words} - templates - {*schema.local_words, "yes", "no"})
    return schema.model_copy(update={"local_words": [*schema.local_words, *foreign]})


def _load_bert(config: UniConvConfig) -> tuple[Any, Tokenizer]:
    """Also writes the encoder's sizes into the config."""
    name = config.pretrained_encoder
    try:
        bert, tokenizer = AutoModel.from_pretrained(name), AutoTokenizer.from_pretrained(name)
    except (OSError, ValueError) as error:
        raise UniConvError(
            f"Could not load pretrained_encoder {name!r} ({type(error).__name__}); check the name and the connection, "
            "or give a local folder."
        ) from None
    found = bert.config
    if (found.model_type, getattr(found, "hidden_act", None), tokenizer.pad_token_id) != ("bert", "gelu", PAD):
        raise UniConvError(f"pretrained_encoder {name!r} is not a standard BERT; use one, such as a MiniLM.")
    if config.num_encoder_layers > found.num_hidden_layers:
        raise UniConvError(f"{name} has {found.num_hidden_layers} layers; set num_encoder_layers to at most that.")
    config.encoder_hidden_size, config.encoder_intermediate_size = found.hidden_size, found.intermediate_size
    config.encoder_attention_heads = found.num_attention_heads
    return bert, Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())


def copy_bert(bert: dict[str, torch.Tensor], encoder: Encoder | ReaderEncoder) -> None:
    assert isinstance(encoder.words, FrozenEmbedding)
    encoder.words.fill(bert["embeddings.word_embeddings.weight"][: len(encoder.words.codes)].float())
    weights = encoder.state_dict()
    positions = bert["embeddings.position_embeddings.weight"][:MAX_EXCHANGE_TOKENS]
    weights["positions.weight"][: len(positions)] = positions
    weights["types.weight"] = bert["embeddings.token_type_embeddings.weight"]
    for part in ("weight", "bias"):
        weights[f"norm.{part}"] = bert[f"embeddings.LayerNorm.{part}"]
        for layer in range(len(encoder.layers)):
            for ours, theirs in _BERT_LAYER.items():
                weights[f"layers.{layer}.{ours}.{part}"] = torch.cat(
                    [bert[f"encoder.layer.{layer}.{name}.{part}"] for name in theirs]
                )
    encoder.load_state_dict(weights)


def _carry_over(old: UniConvForDialogue, model: UniConvForDialogue) -> None:
    """No shape depends on the schema. The value and reply vocabularies only grow, so each word keeps its row."""
    weights, trained = model.state_dict(), old.state_dict()
    for name in weights.keys() & trained.keys():
        fresh, learned = weights[name], trained[name]
        fresh = fresh[: len(learned)] if name.startswith(_BY_WORD) else fresh
        if fresh.shape != learned.shape:
            raise UniConvError(f"The settings change the shape of {name}; leave out --init, or keep its model's sizes.")
        fresh.copy_(learned)
    if new := sorted({name.split(".")[0] for name in weights.keys() - trained.keys()}):
        logger.info("Weights that the initial model lacks start afresh, in: %s.", ", ".join(new))
