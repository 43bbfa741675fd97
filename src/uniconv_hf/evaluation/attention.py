"""What each level of the model attends to in one turn, as in the UniConv paper's appendix."""

from dataclasses import dataclass

from accelerate.utils import send_to_device

from uniconv_hf.dialogue import Dialogue, State
from uniconv_hf.models.transcript import Example, Prior, corpus_exchanges
from uniconv_hf.runtime.network import Network
from uniconv_hf.tables import Database


@dataclass(frozen=True)
class AttentionMap:
    name: str
    queries: list[str]
    tokens: list[str]
    weights: list[list[float]]
    """For each query, the mean over heads."""


def attention_maps(
    network: Network, database: Database, dialogue: Dialogue, number: int, previous: State
) -> list[AttentionMap]:
    """Each layer's attention on the turn's last exchange. `previous` is the model's own state before the turn."""
    model, processor, schema = network.model, network.processor, network.inputs.schema
    exchanges = corpus_exchanges(dialogue)[: number + 1]
    given = None if model.config.tracks else dialogue.turns[number].state
    inputs = processor.collate([Example(exchanges[-model.config.max_history_turns :], [Prior(previous)], state=given)])
    output = model.generate(**send_to_device(inputs, model.device), lookup=database.counts, output_attentions=True)
    pairs = [" ".join(pair) for pair in schema.pairs]
    reply = [] if output.sequences is None else processor.template(output.sequences[0, 0].tolist()).split()
    queries = {
        "slot": schema.slot_names if model.config.num_domain_layers else pairs,
        "domain": list(schema.domains),
        "pair": pairs,
        "reply": ["(acts)", *reply, "(end)"],
    }
    last = inputs["token_turns"][0] == inputs["token_turns"].max()
    is_users = inputs["token_type_ids"][0] == 1
    columns = {"dialogue": last, "utterance": last & is_users, "context": last & ~is_users}
    maps = []
    for name, weights in (output.attentions or {}).items():
        level, _, memory = name.split(".")
        if memory in columns:
            tokens = processor.tokens(inputs["input_ids"][0, columns[memory]].tolist())
            shown = weights[0].float().cpu().mean(0)[:, columns[memory]]
            maps.append(AttentionMap(name, queries[level], tokens, shown.tolist()))
    return maps
