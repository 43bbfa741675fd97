"""The steps of one conversation's turn, each of which becomes a graph. They only call the model's own modules.

A step takes and gives tensors by name. `dialogue_steps` runs them once in order, so that each has
an example of its inputs, made by those before it.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import torch
from torch import Tensor

from uniconv_hf.models.batch import START, Batch
from uniconv_hf.models.generator import Conditions
from uniconv_hf.models.layers import BlockCache, Memory
from uniconv_hf.models.modeling import UniConvForDialogue
from uniconv_hf.models.processor import UniConvProcessor
from uniconv_hf.models.tracked import Tracking
from uniconv_hf.models.transcript import Example, Prior
from uniconv_hf.models.value_head import Pointer, Source

Tensors = dict[str, Tensor]


class Step(NamedTuple):
    name: str
    run: Callable[[Any, Tensors], Tensors]
    example: Tensors
    free_axes: dict[str, list[int]]
    """The axes whose length varies, by the start of an input's name."""


_BATCH_AXES = {name: [1] for name in ("input_ids", "token", "word_ids", "previous_state_ids")}
_BATCH_AXES |= {name: [0, 1] for name in ("previous_value_ids", "domain_name_ids", "slot_name_ids", "act_name_ids")}


def dialogue_steps(model: UniConvForDialogue, processor: UniConvProcessor) -> Iterator[Step]:
    exchanges = [("", "a b c"), ("d e", "f g h i")][-model.config.max_history_turns :]
    arrays, _ = processor.arrays([Example(exchanges, [Prior()])])
    batch, pairs = {name: torch.from_numpy(array) for name, array in arrays.items()}, len(model.schema.pairs)
    exchange = {"ids": batch["input_ids"][0], "types": batch["token_type_ids"][0]}
    yield Step("encode", _encode, exchange, {"": [0]})
    batch["tokens"] = _encode(model, exchange)["tokens"][None]
    yield Step("track", _track, given := batch | {"filled": torch.zeros(1, pairs, dtype=torch.bool)}, _BATCH_AXES)
    batch["pairs"] = _track(model, given)["pairs"]
    yield Step("begin_values", _begin_values, given := batch | {"rows": torch.arange(3)}, _BATCH_AXES | {"rows": [0]})
    given = _begin_values(model, given) | {"word_ids": batch["word_ids"], "said_only": torch.ones(3, dtype=torch.bool)}
    axes = {"word_": [1], "pointer_bias": [0, 1]} | {name: [0] for name in ("fed", "hidden", "dialogues", "said_only")}
    yield Step("next_value_word", _next_value_word, given, axes)
    if model.generator is None:
        return
    given = batch | {"counts": torch.ones(1, len(model.schema.domains), dtype=torch.long)}
    given |= {"marks": torch.zeros(1, pairs, dtype=torch.long), "domain": torch.zeros(1, dtype=torch.long)}
    yield Step("begin_reply", _begin_reply, given, _BATCH_AXES)
    given = _begin_reply(model, given) | {"ids": torch.full((3, 1), START), "parents": torch.zeros(3, dtype=torch.long)}
    axes = {"ids": [0], "parents": [0], "own": [0, 2], "keys": [3], "values": [2], "bias": [3]}
    yield Step("next_reply_word", _next_reply_word, given, axes)


def _batch(given: Tensors) -> Batch:
    return Batch(**{name: tensor for name, tensor in given.items() if name in Batch.__annotations__})


def _tracking(given: Tensors) -> Tracking:
    return Tracking(given["pairs"], None, None, None)


def _encode(model: UniConvForDialogue, given: Tensors) -> Tensors:
    return {"tokens": model.encoder.exchange(given["ids"], given["types"])}


def _track(model: UniConvForDialogue, given: Tensors) -> Tensors:
    assert model.tracker is not None
    batch = _batch(given)
    tracking = model.tracker(batch, model.encoder.view(batch, given["tokens"]), model.encoder, None)
    gates, chances = model.gates(tracking, given["filled"])
    return {name: own for name, own in vars(tracking).items() if own is not None} | {"gates": gates, "chances": chances}


def _begin_values(model: UniConvForDialogue, given: Tensors) -> Tensors:
    head = model.value_head
    assert head is not None
    batch = _batch(given)
    encoding = model.encoder.view(batch, given["tokens"])
    start, source = model.value_inputs(batch, encoding, _tracking(given), given["rows"])
    fed, hidden = head.begin(start, source)
    found = {"fed": fed, "dialogues": source.dialogues} | {f"hidden.{n}": own.clone() for n, own in enumerate(hidden)}
    if head.kind == "generate":
        return found
    pointer = head.pointer(source)
    return found | {"word_states": pointer.states, "word_keys": pointer.keys.clone(), "pointer_bias": pointer.bias}


def _next_value_word(model: UniConvForDialogue, given: Tensors) -> Tensors:
    head = model.value_head
    assert head is not None
    unused, dialogues, pointer = torch.empty(0), given["dialogues"], None
    said_only = given["said_only"] if model.config.copy_names else None
    source = Source(unused, given["word_ids"], dialogues, unused, said_only, model.tied_embeddings())
    if head.kind != "generate":
        pointer = Pointer(given["word_states"], given["word_keys"], given["pointer_bias"], dialogues)
    step = head.step(given["fed"], [given[f"hidden.{n}"] for n in range(len(head.cells))], pointer, source, None)
    return {"choice": step.choice, "fed": step.next_input} | {f"hidden.{n}": own for n, own in enumerate(step.hidden)}


def _begin_reply(model: UniConvForDialogue, given: Tensors) -> Tensors:
    generator = model.generator
    assert generator is not None
    batch, caches = _batch(given), [BlockCache() for _ in generator.stack.blocks]
    encoding = model.encoder.view(batch, given["tokens"])
    conditions = model.conditions(batch, encoding, _tracking(given), given["counts"], given["marks"], given["domain"])
    hidden = generator(torch.full((1, 1), START), conditions, caches=caches)
    found = _next_token(generator.output(hidden[:, -1]), caches)
    for block, cache in enumerate(caches):
        for number, (keys, values) in enumerate(cache.memories):  # Keys are turned once, not at every step.
            found |= {f"keys.{block}.{number}": keys.transpose(2, 3), f"values.{block}.{number}": values}
    found |= {f"bias.{number}": memory.bias for number, memory in enumerate(conditions.memories)}
    acts = generator.act_logits(hidden[:, 0], model.encoder.names(batch.act_name_ids))
    return found | {name: own for name, own in (("act_logits", acts), ("focus", conditions.focus)) if own is not None}


def _next_reply_word(model: UniConvForDialogue, given: Tensors) -> Tensors:
    generator = model.generator
    assert generator is not None
    numbers, caches = range(sum(name.startswith("bias.") for name in given)), []
    for block in range(len(generator.stack.blocks)):
        keys, values = (given[f"own.{block}.{part}"].index_select(0, given["parents"]) for part in range(2))
        memories = [(given[f"keys.{block}.{n}"].transpose(2, 3), given[f"values.{block}.{n}"]) for n in numbers]
        caches.append(BlockCache((keys, values), memories))
    conditions = Conditions([Memory("", torch.empty(0), given[f"bias.{n}"]) for n in numbers], given.get("focus"))
    return _next_token(generator.output(generator(given["ids"], conditions, caches=caches)[:, 0]), caches)


def _next_token(logits: Tensor, caches: list[BlockCache]) -> Tensors:
    return own_cache(caches) | {"steps": logits.log_softmax(1)}


def own_cache(caches: list[BlockCache]) -> Tensors:
    return {f"own.{b}.{part}": kept for b, cache in enumerate(caches) for part, kept in enumerate(cache.own or ())}
