import json
import subprocess
import sys
from dataclasses import replace

import pytest
import torch

from uniconv_hf import Database, Schema, UniConvError, UniConvForDialogue, UniConvProcessor
from uniconv_hf.dialogue import Dialogue, Turn
from uniconv_hf.models.transcript import Example, Prior
from uniconv_hf.training.batches import to_example
from uniconv_hf.training.building import build
from uniconv_hf.training.settings import Settings, model_fields

VARIANTS = {
    "packaged design": {},
    "paper end to end": {"paper": True},
    "paper tracker": {"paper": True, "task": "dst"},
    "paper generator": {"paper": True, "task": "context_to_text"},
    "single level": {"paper": True, "num_domain_layers": 0},
    "whole history, no state": {"paper": True, "max_history_turns": 30, "previous_state": "none"},
    "no act loss": {"paper": True, "act_loss_weight": 0.0},
    "pointer without gate": {"value_head": "pointer", "csg_scheme": "cat", "slot_gate": False},
    "span": {"value_head": "span", "csg_scheme": "sum"},
    "pgn enc": {"csg_scheme": "enc", "pointer_lookback": True},
    "pgn pws": {"csg_scheme": "pws", "merge_memories": False},
}
every_variant = pytest.mark.parametrize("fields", VARIANTS.values(), ids=VARIANTS)
LOGITS = ("request_logits", "gate_logits", "act_logits")


def last_turn(dialogue):
    example = to_example(dialogue)
    return Example(example.exchanges, example.priors[-1:], state=dialogue.turns[-1].state)


@every_variant
def test_every_parameter_gets_a_gradient(make_model, small_dialogues, fields):
    model, processor = make_model(**fields)
    model.train()(**processor.collate([to_example(dialogue) for dialogue in small_dialogues[:6]])).loss.backward()
    assert [name for name, p in model.named_parameters() if p.grad is None or not p.grad.any()] == []
    assert all(p.grad.isfinite().all() for p in model.parameters())


@pytest.mark.parametrize("task", ["dst", "context_to_text", "end_to_end"])
def test_memories_packed_by_turn_change_neither_loss_nor_gradient(make_model, small_dialogues, task):
    model, processor = make_model(paper=True, task=task)
    batch = processor.collate([to_example(dialogue) for dialogue in small_dialogues[:6]])
    packed, whole = (model.train()(**batch, output_attentions=wanted).loss for wanted in (False, True))
    torch.testing.assert_close(packed, whole)
    gradients = (torch.autograd.grad(loss, list(model.parameters())) for loss in (packed, whole))
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-4)


@every_variant
@torch.no_grad()
def test_padding_and_batching_change_no_loss_and_no_logit(make_model, small_dialogues, fields):
    model, processor = make_model(**fields)
    examples = [to_example(dialogue) for dialogue in small_dialogues[:5]]
    lengths = [len(example.priors) for example in examples]
    assert len(set(lengths)) > 1
    together = model(**processor.collate(examples))
    alone = [model(**processor.collate([example])) for example in examples]
    for name in (name for name in together if name.endswith("loss")):
        mean = sum(output[name] * turns for output, turns in zip(alone, lengths, strict=True)) / sum(lengths)
        torch.testing.assert_close(together[name], mean, rtol=1e-4, atol=1e-4)
    for name in together.keys() & set(LOGITS):
        for number, (output, turns) in enumerate(zip(alone, lengths, strict=True)):
            ours = together[name][number * max(lengths) :][:turns]
            torch.testing.assert_close(ours, output[name], rtol=1e-4, atol=1e-4)


@every_variant
def test_batched_generation_equals_one_by_one(make_model, small_dialogues, small_database, fields):
    model, processor = make_model(**fields)
    examples = [last_turn(dialogue) for dialogue in small_dialogues[:3]]

    def generate(examples):
        inputs = processor.collate(examples)
        return processor.batch_decode(model.generate(**inputs, lookup=small_database.counts, max_new_tokens=5))

    assert generate(examples) == [generate([example])[0] for example in examples]


@every_variant
@torch.no_grad()
def test_no_turn_sees_a_later_one(make_model, small_dialogues, fields):
    model, processor = make_model(**fields)
    dialogue, other = small_dialogues[1], small_dialogues[4]
    # The second reply is a label of the second turn, and an input only from the third on.
    altered = replace(dialogue, turns=[dialogue.turns[0], replace(dialogue.turns[1], system="No."), *other.turns[1:3]])
    first, second = (model(**processor.collate([to_example(d)])) for d in (dialogue, altered))
    for name in first.keys() & set(LOGITS):
        torch.testing.assert_close(first[name][:2], second[name][:2], rtol=1e-4, atol=1e-4)
        assert not torch.allclose(first[name][2], second[name][2], atol=1e-4)
    early = [replace(d, turns=d.turns[:2]) for d in (dialogue, altered)]
    batch = processor.collate([to_example(altered)])
    if model.config.tracks:  # Nor can a value be copied from a later turn.
        of_early = batch["value_rows"] < 2 * len(processor.schema.pairs)
        batch |= {name: batch[name][of_early] for name in ("value_rows", "value_labels")}
        alone = model(**processor.collate([to_example(early[0])])).value_loss
        torch.testing.assert_close(model(**batch).value_loss * 4, alone * 2, rtol=1e-4, atol=1e-4)


@torch.no_grad()
def test_no_reply_token_sees_a_later_one_and_acts_see_none(make_model, small_dialogues):
    model, processor = make_model()
    batch = processor.collate([to_example(small_dialogues[0])])
    labels = batch["labels"].clone()
    labels[:, 3:] = 5
    first, second = model(**batch), model(**batch | {"labels": labels})
    torch.testing.assert_close(first.logits[:, :4], second.logits[:, :4])
    torch.testing.assert_close(first.act_logits, second.act_logits)
    assert not torch.allclose(first.logits[:, 4], second.logits[:, 4])


@torch.no_grad()
def test_a_turn_reads_only_max_history_turns(make_model, small_dialogues):
    model, processor = make_model(max_history_turns=2)
    example = last_turn(small_dialogues[1])
    whole, window, less = (
        model(**processor.collate([replace(example, exchanges=example.exchanges[-count:])])).gate_logits
        for count in (4, 2, 1)
    )
    torch.testing.assert_close(whole, window, rtol=1e-4, atol=1e-4)
    assert not torch.allclose(window, less, atol=1e-4)


@pytest.mark.parametrize("paper", [False, True])
def test_cached_decoding_equals_uncached(make_model, small_dialogues, small_database, paper):
    model, processor = make_model(paper=paper)
    inputs = processor.collate([last_turn(dialogue) for dialogue in small_dialogues[:3]])
    cached, uncached = (
        model.generate(**inputs, lookup=small_database.counts, max_new_tokens=8, use_cache=use) for use in (True, False)
    )
    assert cached.sequences.shape == (3, 5, 8)
    assert torch.equal(cached.sequences, uncached.sequences)
    torch.testing.assert_close(cached.sequences_scores, uncached.sequences_scores, rtol=1e-4, atol=1e-4)


def test_cached_encodings_equal_fresh_ones_and_keep_only_the_window(make_model, small_dialogues):
    model, processor = make_model()
    exchanges, cache = to_example(small_dialogues[4]).exchanges, {}
    for turn in range(1, len(exchanges) + 1):
        inputs = processor.collate([Example(exchanges[:turn][-2:], [Prior()])])
        cached, fresh = model.track(**inputs, caches=[cache]), model.track(**inputs)
        torch.testing.assert_close(cached.tracking.pairs, fresh.tracking.pairs, rtol=1e-4, atol=1e-4)
        assert len(cache) == min(turn, 2)


@torch.no_grad()
def test_the_loss_is_the_weighted_sum_of_its_parts(make_model, small_dialogues):
    model, processor = make_model(reply_loss_weight=0.25, act_loss_weight=0.5)
    out = model(**processor.collate([to_example(small_dialogues[0])]))
    tracker = out.value_loss + out.gate_loss + out.request_loss + out.focus_loss
    torch.testing.assert_close(out.loss, tracker + 0.25 * out.reply_loss + 0.5 * out.act_loss)


def test_unknown_labels_cost_nothing_and_every_parameter_stays_in_the_graph(make_model):
    model, processor = make_model()
    out = model(**processor.collate([to_example(Dialogue("d", [Turn("Hello", {})]))]))
    assert [out[f"{part}_loss"].item() for part in ("value", "request", "focus", "act", "reply")] == [0] * 5
    out.loss.backward()
    assert all(parameter.grad is not None for parameter in model.parameters())


@torch.no_grad()
def test_attention_maps_follow_the_papers_order_and_split(make_model, small_dialogues):
    model, processor = make_model(paper=True)
    batch = processor.collate([to_example(small_dialogues[0])])
    maps = model(**batch, output_attentions=True).attentions
    assert [name[7:] for name in maps if name.startswith("slot.0")] == [
        "self",
        "context",
        "previous_state",
        "utterance",
    ]
    assert [name[8:] for name in maps if name.startswith("reply.0")] == [
        *("self", "context", "utterance", "state", "database")
    ]
    second_utterance = (batch["token_turns"][0] == 1) & (batch["token_type_ids"][0] == 1)
    on_it = maps["domain.2.utterance"][1][..., second_utterance].sum(-1)
    torch.testing.assert_close(on_it, torch.ones_like(on_it))
    assert maps["pair.0.self"].shape[2:] == (len(processor.schema.pairs),) * 2


def test_the_database_pointer_has_the_papers_buckets(make_model):
    model, _ = make_model()
    domains = list(model.schema.domains)
    bits = model.generator.database.one_hot(torch.tensor([0, 1, 2, 3, 5, 6, 11, 40, 41, -1])[:, None].expand(-1, 5))
    assert bits[:-1, domains.index("hotel")].argmax(1).tolist() == [0, 1, 2, 3, 5, 5, 5, 5, 5]
    assert bits[:-1, domains.index("train")].argmax(1).tolist() == [0, 1, 1, 2, 2, 3, 4, 4, 5]
    assert not bits[-1].any()


def test_a_tiny_model_overfits_tiny_data(overfitted, small_dialogues, small_database):
    model, processor = UniConvForDialogue.from_pretrained(overfitted), UniConvProcessor.from_pretrained(overfitted)
    for dialogue in small_dialogues:
        example = to_example(dialogue)
        turns = [Example(example.exchanges[: n + 1], [prior]) for n, prior in enumerate(example.priors)]
        decoded = processor.decode(model.generate(**processor.collate(turns), lookup=small_database.counts))
        assert [(d.state, d.candidates[0], d.acts) for d in decoded] == [
            (turn.state, turn.template, turn.acts) for turn in dialogue.turns
        ]


def test_trained_weights_load_onto_another_schema(overfitted):
    old, old_processor = UniConvForDialogue.from_pretrained(overfitted), UniConvProcessor.from_pretrained(overfitted)
    slots = {"title": {"kind": "name"}, "day": {"kind": "choice", "values": ["monday", "someday"]}}
    schema = Schema(domains={"film": {"key": "title", "slots": slots}}, acts=["film-offer"])
    turn = Turn(
        "Dune on monday", {"film": {"title": "dune", "day": "monday"}}, "Try it.", template="you could see [title]"
    )
    fields = {name: getattr(old.config, name) for name in model_fields()}
    settings = Settings(min_reply_count=1, min_value_count=1)
    model, processor = build(fields, schema, [Dialogue("d", [turn])], settings, (old, old_processor))

    before, after = old.state_dict(), model.state_dict()
    resized = {name for name in after if after[name].shape != before[name].shape}
    assert {name.rsplit(".", 1)[0] for name in resized} == {
        *("value_head.embedding", "value_head.vocabulary", "generator.embedding", "generator.output")
    }
    assert all(torch.equal(after[name], before[name]) for name in after.keys() - resized)
    for name, words, word in (
        ("value_head.embedding.weight", "values", "monday"),
        ("generator.output.weight", "replies", "could"),
    ):
        old_row, row = (getattr(p, words).ids[word] for p in (old_processor, processor))
        assert torch.equal(after[name][row], before[name][old_row])
    assert processor.values.words[len(old_processor.values) :] == ["someday", "dune"]
    lookup = Database({"film": [{"title": "Dune", "day": "monday"}]}, schema).counts
    output = model.eval().generate(**processor([{"role": "user", "content": "Dune"}]), lookup=lookup)
    assert output.request_logits.shape == (1, 2)
    assert output.act_logits.shape == (1, 1)


LOAD_AND_GENERATE = """
import json, sys
from uniconv_hf import UniConvForDialogue, UniConvProcessor
results = []
for folder in sys.argv[1:]:
    model, processor = UniConvForDialogue.from_pretrained(folder), UniConvProcessor.from_pretrained(folder)
    inputs = processor([{"role": "user", "content": "A cheap hotel."}], {"train": {"day": "monday"}})
    output = model.generate(**inputs, lookup=lambda state: {"hotel": 2}, max_new_tokens=6)
    results.append([vars(processor.decode(output)), output.request_logits.tolist(), output.sequences_scores.tolist()])
print(json.dumps(results))
"""


def test_save_and_load_give_the_same_output_in_a_fresh_process(make_model, tmp_path):
    folders, expected = [tmp_path / "ours", tmp_path / "paper"], []
    for folder, paper in zip(folders, (False, True), strict=True):
        model, processor = make_model(paper=paper)
        model.save_pretrained(folder)
        processor.save_pretrained(folder)
        inputs = processor([{"role": "user", "content": "A cheap hotel."}], {"train": {"day": "monday"}})
        output = model.generate(**inputs, lookup=lambda state: {"hotel": 2}, max_new_tokens=6)
        expected.append((vars(processor.decode(output)), output.request_logits, output.sequences_scores))
        assert {file.suffix for file in folder.iterdir()} == {".json", ".py", ".safetensors"}
    run = subprocess.run([sys.executable, "-c", LOAD_AND_GENERATE, *folders], capture_output=True, check=True)
    for (decoded, *numbers), (our_decoded, *ours) in zip(json.loads(run.stdout), expected, strict=True):
        assert decoded == our_decoded
        torch.testing.assert_close([torch.tensor(values) for values in numbers], ours)


def test_half_precision_on_disk_loads_as_full_precision(make_model, tmp_path):
    model, _ = make_model(storage_dtype="float16")
    model.save_pretrained(tmp_path)
    loaded = UniConvForDialogue.from_pretrained(tmp_path)
    assert (tmp_path / "model.safetensors").stat().st_size < 2.5 * model.num_parameters()
    assert loaded.dtype == torch.float32
    assert all(
        torch.equal(weight, model.state_dict()[name].half().float()) for name, weight in loaded.state_dict().items()
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [({"format_version": 2}, "format_version 2.*upgrade"), ({"num_slot_layers": 2}, "do not fit"), (None, "damaged")],
)
def test_a_bad_folder_is_refused_by_its_cause(make_model, tmp_path, change, message):
    make_model()[0].save_pretrained(tmp_path)
    config, weights = tmp_path / "config.json", tmp_path / "model.safetensors"
    config.write_text(json.dumps(json.loads(config.read_text()) | (change or {})))
    if change is None:
        weights.write_bytes(weights.read_bytes()[:-100])
    with pytest.raises(UniConvError, match=message):
        UniConvForDialogue.from_pretrained(tmp_path)


def test_generate_needs_a_lookup(make_model):
    model, processor = make_model()
    with pytest.raises(UniConvError, match="lookup"):
        model.generate(**processor([{"role": "user", "content": "Hello"}]))
