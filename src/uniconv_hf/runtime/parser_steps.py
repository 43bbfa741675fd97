"""The steps of reading and parsing one message, each of which becomes a graph. They only call the model's modules."""

from collections.abc import Iterator

import torch
from torch import Tensor

from uniconv_hf.models.layers import BlockCache, Memory
from uniconv_hf.models.parser.inputs import FEATURES, Positions
from uniconv_hf.models.parser.modeling import ParserForQueries, spell
from uniconv_hf.models.reader.modeling import through
from uniconv_hf.models.reader.processor import Columns
from uniconv_hf.runtime.steps import Step, Tensors, own_cache


def parser_steps(model: ParserForQueries) -> Iterator[Step]:
    """Each has an example of its inputs, made by those before it."""
    message = {name: torch.ones(7, dtype=torch.long) for name in ("input_ids", "token_type_ids", "hints")}
    yield Step("read", _read, message, {"": [0]})
    yield Step("spell", _spell, {"ids": torch.ones(2, 3, dtype=torch.long)}, {"": [0, 1]})
    read, vectors = _read(model, message), torch.ones(1, 5, model.config.hidden_size)
    owners, ids = torch.tensor([[-1, 0, 1, 1, 2, 3, -1]]), message["input_ids"][None]
    given = {"tokens": read["tokens"], "input_ids": ids, "token_words": owners}
    given |= {"labels": vectors, "cells": vectors.clone(), "label_ids": torch.ones(1, 5, 2, dtype=torch.long)}
    yield Step("label", _label, given | {"traits": torch.ones(1, 5, dtype=torch.long)}, {"label_ids": [1, 2], "": [1]})
    given = {"shared": read["shared"], "input_ids": ids, "owners": owners, "features": torch.ones(1, 5, FEATURES)}
    given |= {name: vectors.clone() for name in ("labels", "spellings", "cells")}
    given |= {"keywords": torch.zeros(1, 5, dtype=torch.long), "relations": torch.ones(1, 5, 5, dtype=torch.long)}
    yield Step("begin_program", _begin_program, given, {"shared": [0], "relations": [1, 2], "": [1]})
    given = _begin_program(model, given) | {name: torch.zeros(3, dtype=torch.long) for name in ("ids", "parents")}
    given |= {"step": torch.ones(1, dtype=torch.long), "related": torch.ones(1, 3, 5, dtype=torch.long)}
    axes = {"ids": [0], "parents": [0], "own": [0, 2], "keys": [3], "values": [2], "related": [1, 2]}
    yield Step("next_program_token", _next_program_token, given, axes | {"fed": [0], "memory": [2]})


def _read(model: ParserForQueries, given: Tensors) -> Tensors:
    begun = model.encoder.begin(given["input_ids"], given["token_type_ids"], given["hints"])
    shared = through(model.shared_layers, begun)
    tokens = through(model.encoder.layers[len(model.shared_layers) :], shared)[None]
    return {"shared": shared, "tokens": tokens, "vector": model.pool(tokens)}


def _spell(model: ParserForQueries, given: Tensors) -> Tensors:
    return {"vectors": spell(model.encoder.words, given["ids"])}


def _label(model: ParserForQueries, given: Tensors) -> Tensors:
    columns = Columns(*(given[name] for name in Columns.__annotations__))
    return dict(model.label(given["tokens"], given["input_ids"], given["token_words"], columns))


def _begin_program(model: ParserForQueries, given: Tensors) -> Tensors:
    linker, decoder = model.parser.linker, model.parser.decoder
    positions = Positions(*(given[name] for name in Positions.__annotations__))
    memory = linker(through(linker.layers, given["shared"])[None], model.encoder.words(given["input_ids"]), positions)
    found = {"fed": decoder.inputs(memory)[0], "memory": memory.transpose(1, 2), "tags": model.parser.tags(memory)[0]}
    caches = [BlockCache() for _ in decoder.stack.blocks]
    fed = found["fed"][None, :1] + decoder.steps.weight[:1]
    found |= _next(model, fed, memory, found["memory"], positions.relations[:, :1], caches)
    for block, cache in enumerate(caches):  # Keys are turned once, not at every step.
        found |= {f"keys.{block}": cache.memories[0][0].transpose(2, 3), f"values.{block}": cache.memories[0][1]}
    return found


def _next_program_token(model: ParserForQueries, given: Tensors) -> Tensors:
    caches = []
    for block in range(len(model.parser.decoder.stack.blocks)):
        keys, values = (given[f"own.{block}.{part}"].index_select(0, given["parents"]) for part in range(2))
        caches.append(BlockCache((keys, values), [(given[f"keys.{block}"].transpose(2, 3), given[f"values.{block}"])]))
    fed = given["fed"].index_select(0, given["ids"]) + model.parser.decoder.steps(given["step"])
    return _next(model, fed[:, None], torch.empty(0), given["memory"], given["related"], caches)


def _next(
    model: ParserForQueries, fed: Tensor, memory: Tensor, keys: Tensor, related: Tensor, caches: list[BlockCache]
) -> Tensors:
    """One message has no padding, so nothing is hidden."""
    decoder, nothing = model.parser.decoder, keys.new_zeros(1, 1, 1, 1)
    hidden = decoder(fed, Memory("", memory, nothing), caches=caches).transpose(0, 1)
    return own_cache(caches) | {"steps": decoder.logits(hidden, keys, related, nothing[0])[0].log_softmax(1)}
