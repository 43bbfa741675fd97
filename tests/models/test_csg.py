import pytest
import torch

from uniconv_hf import CSGConfig, CSGForStateTracking, CSGProcessor, UniConvError
from uniconv_hf.models.csg.processor import word_vocabulary
from uniconv_hf.study.grid import ROWS
from uniconv_hf.training.settings import read_preset

HISTORIES = [["A table at Zoë Vrank please"], ["Hello", "Yes?", "A table at St. Qux please"], ["Any name"], ["Hello"]]
STATES = [*({"restaurant": {"name": name}} for name in ("zoë vrank", "st qux", "dontcare")), {}]
KNOWN = ["a table at please hello yes? any name ."]


def make(host, scheme, **fields):
    torch.manual_seed(0)
    vocabulary = word_vocabulary(KNOWN, 1)
    fields = read_preset(host)["model"] | {"hidden_size": 24, "dropout": 0.0, "domain": "restaurant"} | fields
    config = CSGConfig(**fields, csg_scheme=scheme, vocab_size=len(vocabulary))
    return CSGForStateTracking(config), CSGProcessor(config, vocabulary)


@pytest.mark.parametrize(("host", "scheme"), ROWS)
def test_each_row_of_table_2_copies_unknown_words_as_they_were_written(host, scheme):
    model, processor = make(host, scheme)
    batch, optimizer = processor.collate(HISTORIES, STATES), torch.optim.Adam(model.parameters(), 0.02)
    for _ in range(90):
        optimizer.zero_grad()
        model(**batch).loss.backward()
        optimizer.step()
    assert [name for name, parameter in model.named_parameters() if parameter.grad is None] == []
    assert processor.decode(model.eval().generate(**processor.collate(HISTORIES))) == STATES


@pytest.mark.parametrize(("host", "scheme"), ROWS)
def test_after_two_unknown_words_the_next_inputs_differ_only_under_csg(host, scheme):
    model, processor = make(host, scheme)
    inputs = processor.collate([["at Zoë"], ["please Vrank"]])
    start, source = model._inputs(model._encode(inputs["input_ids"]), inputs["word_ids"], torch.arange(2))
    source.bias[:, 1] = 100  # Both attend to their unknown word, which an untrained model would not.
    unknown = inputs["word_ids"][:, 3:4] if model.config.value_head == "pgn" else torch.full((2, 1), 3)
    [step] = model.value_head.steps(start, source, 1, unknown)
    assert torch.equal(*step.next_input) == (scheme == "none")


@pytest.mark.parametrize("host", ["spanptr", "hd", "trade"])
def test_padding_changes_nothing(host):
    model, processor = make(host, "sum", domain=None)
    together = model.eval().generate(**processor.collate(HISTORIES))
    for row, history in enumerate(HISTORIES):
        alone = model.generate(**processor.collate([history]))
        torch.testing.assert_close(alone.gate_logits[0], together.gate_logits[row])
        assert alone.value_ids[0] == together.value_ids[row]


@pytest.mark.parametrize("host", ["spanptr", "hd", "trade"])
def test_attention_maps_cover_each_pair_and_skip_padding(host):
    model, processor = make(host, "sum", domain=None)
    inputs = processor.collate(HISTORIES)
    assert model.eval()(**inputs).attentions is None
    output = model(**inputs, output_attentions=True, output_hidden_states=True)
    maps, [states] = output.attentions["pointer"], output.hidden_states
    assert states.shape == (*inputs["input_ids"].shape, 24)
    torch.testing.assert_close(maps.sum(2), torch.ones(len(HISTORIES), 7))
    assert torch.equal(maps[:, 0] > 0, inputs["word_ids"] != 0)
    torch.testing.assert_close(model.generate(**inputs, output_attentions=True).attentions["pointer"], maps)


def test_generation_options_are_followed_or_refused():
    model, processor = make("trade", "sum")
    model.gate.bias.data[0] = 100  # Every slot is decoded.
    inputs = processor([{"role": "user", "content": HISTORIES[0][0]}], return_tensors="pt")
    [[whole]], [[cut]] = (
        model.eval().generate(**inputs, **options).value_ids for options in ({"num_beams": 1}, {"max_new_tokens": 1})
    )
    assert cut == whole[:1] != whole
    for wrong in ({"num_beams": 3}, {"do_sample": True}, {"max_new_tokens": 0}):
        with pytest.raises(UniConvError, match=next(iter(wrong))):
            model.generate(**inputs, **wrong)


def test_a_gru_with_one_flat_buffer_is_saved_whole(tmp_path):
    model, processor = make("trade", "cat")
    gru = list(model.encoder.forwards.parameters())
    torch.nn.utils.vector_to_parameters(torch.nn.utils.parameters_to_vector(gru).detach(), gru)  # As cuDNN has them.
    model.save_pretrained(tmp_path)
    processor.save_pretrained(tmp_path)
    torch.testing.assert_close(CSGForStateTracking.from_pretrained(tmp_path).state_dict(), model.state_dict())
    assert CSGProcessor.from_pretrained(tmp_path).vocabulary.words == processor.vocabulary.words


def test_training_drops_a_turn_whose_value_was_never_said():
    processor = make("trade", "none")[1]
    assert [processor.is_said(HISTORIES[0], state) for state in STATES] == [True, False, True, True]


def test_a_bad_config_is_named():
    with pytest.raises(UniConvError, match="pws"):
        CSGConfig(value_head="span", csg_scheme="pws")
    with pytest.raises(UniConvError, match="'police'"):
        CSGForStateTracking(CSGConfig(domain="police"))
