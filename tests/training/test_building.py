import pytest
import torch
from transformers import BertConfig, BertModel, BertTokenizer

from uniconv_hf import UniConvError, UniConvForDialogue, UniConvProcessor
from uniconv_hf.training.run import train


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bert")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a", "cheap", "hot", "##el", "which", "area", "?"]
    BertTokenizer(vocab={word: id for id, word in enumerate(words)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 24, "intermediate_size": 40, "num_attention_heads": 3, "num_hidden_layers": 3}
    model = BertModel(BertConfig(vocab_size=len(words), initializer_range=0.3, **sizes)).eval()
    model.save_pretrained(folder)
    return folder, model


@torch.no_grad()
def test_the_pretrained_encoder_computes_what_berts_first_layers_do(make_model, bert, tmp_path):
    folder, original = bert
    built, processor = make_model(pretrained_encoder=str(folder), num_encoder_layers=2)
    built.save_pretrained(tmp_path)
    model = UniConvForDialogue.from_pretrained(tmp_path)
    inputs = processor([{"role": "assistant", "content": "Which area?"}, {"role": "user", "content": "A cheap HOTEL"}])
    assert inputs["input_ids"].tolist() == [[2, 9, 10, 11, 3, 5, 6, 7, 8, 3]]
    states = original(inputs["input_ids"], token_type_ids=inputs["token_type_ids"], output_hidden_states=True)
    expected = model.encoder.to_hidden(states.hidden_states[2])
    torch.testing.assert_close(model.track(**inputs).encoding.tokens, expected, atol=0.05, rtol=0)  # Eight-bit words.


def test_too_many_layers_are_refused(make_model, bert):
    with pytest.raises(UniConvError, match="has 3 layers"):
        make_model(pretrained_encoder=str(bert[0]), num_encoder_layers=4)


@pytest.mark.slow
def test_the_authors_choices_train_and_reload(small_archive, tmp_path):
    sizes = ["hidden_size=32", "intermediate_size=32", "max_steps=2", "min_word_count=1", "validation_dialogues=1"]
    train(small_archive, tmp_path / "dst", "authors_dst", sizes)
    train(small_archive, tmp_path / "all", "authors_end_to_end", sizes, init=tmp_path / "dst")
    model, processor = (kind.from_pretrained(tmp_path / "all") for kind in (UniConvForDialogue, UniConvProcessor))
    inputs = processor([{"role": "user", "content": "A cheap hotel, please."}])
    assert inputs["slot_name_ids"].size(1) == 1
    assert model.tied_embeddings() is not None
    assert 0 < model.generate(**inputs, lookup=lambda _: {}).sequences.size(-1) <= 20
