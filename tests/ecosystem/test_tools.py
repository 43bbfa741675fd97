import json
from pathlib import Path

import evaluate
import pytest
import torch
from safetensors.torch import load_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from transformers import AutoModel, AutoProcessor, AutoTokenizer, GenerationConfig, Trainer, TrainingArguments

from uniconv_hf import UniConvError
from uniconv_hf.data.oov import samples
from uniconv_hf.data.rows import dialogue_rows, turn_rows
from uniconv_hf.dialogue import Dialogue
from uniconv_hf.evaluation.evaluate import evaluate_network
from uniconv_hf.evaluation.modules import metric_path
from uniconv_hf.language.text import split_words
from uniconv_hf.runtime.loading import as_network
from uniconv_hf.training.batches import to_example
from uniconv_hf.training.collator import DialogueCollator, TurnCollator
from uniconv_hf.training.joint_accuracy import JointAccuracy
from uniconv_hf.training.run import train
from uniconv_hf.training.untrained import from_config

HUB_CONFIGS = Path(__file__).parents[2] / "hub_configs"


def test_trainer_lowers_the_loss(make_model, small_dialogues, tmp_path):
    model, processor = make_model()
    options = {"learning_rate": 0.01, "per_device_train_batch_size": 3, "prediction_loss_only": True, "use_cpu": True}
    arguments = TrainingArguments(tmp_path, max_steps=20, report_to="none", **options)
    trainer = Trainer(model, arguments, DialogueCollator(processor), small_dialogues, small_dialogues)
    before = trainer.evaluate()["eval_loss"]
    trainer.train()
    assert trainer.evaluate()["eval_loss"] < before / 2


def test_the_collator_takes_a_datasets_rows(make_model, small_corpus, small_dialogues, caplog):
    processor, rows = make_model()[1], list(dialogue_rows(small_corpus, "train"))
    torch.testing.assert_close(
        DialogueCollator(processor, small_corpus)(rows), DialogueCollator(processor)(small_dialogues)
    )
    assert (DialogueCollator(processor)(rows)["labels"] == -100).all()
    assert "teach no replies" in caplog.text
    with pytest.raises(UniConvError, match="whole dialogue"):
        DialogueCollator(processor)(list(turn_rows(small_corpus, "train", ())))


@pytest.fixture
def trainer(make_model, small_dialogues, tmp_path):
    def trainer(model_fields=(), **options):
        model, processor = make_model(**dict(model_fields))
        arguments = TrainingArguments(tmp_path, max_steps=1, report_to="none", use_cpu=True, **options)
        return Trainer(model, arguments, DialogueCollator(processor), small_dialogues)

    return trainer


@pytest.mark.parametrize("fields", [{}, *({"paper": True, "task": task} for task in ("dst", "context_to_text"))])
def test_predict_gives_each_dialogue_its_turns(trainer, small_dialogues, fields):
    long = Dialogue("long", [turn for dialogue in small_dialogues for turn in dialogue.turns])
    dialogues, run = [*small_dialogues[:5], long, small_dialogues[5]], trainer(fields, per_device_eval_batch_size=4)
    predicted = run.predict(dialogues)
    assert (predicted.label_ids[..., 0] != -100).sum(1).tolist() == [len(d.turns) for d in dialogues]
    for row, dialogue in enumerate(dialogues):
        whole = run.data_collator.processor.collate([to_example(dialogue)])
        output = run.model(**whole)
        expected = {name: part for name, part in (whole | dict(output)).items() if name in predicted.predictions}
        assert expected.keys() == predicted.predictions.keys() - {"dialogues", "reply_ids"} != set()
        for name, part in expected.items():
            found = torch.from_numpy(predicted.predictions[name][row])
            torch.testing.assert_close(found[: len(part)], part, atol=1e-3, rtol=1e-3)
            assert (found[len(part) :] == -100).all()
    if run.model.config.replies:
        assert ((predicted.predictions["reply_ids"] == -100) == (predicted.label_ids == -100)).all()


def test_by_dialogue_keeps_every_logit(trainer, small_dialogues):
    run = trainer(per_device_eval_batch_size=5)
    kept = run.predict(small_dialogues)
    run.data_collator.by_dialogue = True
    predicted = run.predict(small_dialogues)
    gates, _, _, replies = predicted.predictions
    torch.testing.assert_close(gates, kept.predictions["gate_logits"])
    assert replies.shape == (*predicted.label_ids.shape, run.model.config.reply_vocab_size)
    assert predicted.metrics["test_loss"] == pytest.approx(kept.metrics["test_loss"])


def test_joint_accuracy_under_trainer_is_that_of_evaluate(trainer, small_corpus, small_dialogues, small_database):
    run = trainer({"task": "dst"}, per_device_eval_batch_size=5, learning_rate=0.01)
    run.args.max_steps, processor = 25, run.data_collator.processor
    run.train()
    run.compute_metrics = JointAccuracy(run.model, processor)
    metrics = run.evaluate(small_dialogues)
    figures = evaluate_network(as_network(run.model, processor), small_database, small_corpus, "train").figures
    assert 0 < figures["slot_f1"] < 100
    for name in ("joint_goal_accuracy", "slot_accuracy", "slot_f1"):
        assert metrics[f"eval_{name}"] == pytest.approx(figures[name])


@pytest.mark.parametrize("name", ["tiny", "seqptr"])
def test_a_hub_config_trains_under_trainer_and_loads_again(small_corpus, small_dialogues, tmp_path, name):
    model, processor = from_config(HUB_CONFIGS / name, small_corpus)
    collator, data = DialogueCollator(processor), small_dialogues[:3]
    if name == "seqptr":
        collator, data = TurnCollator(processor), list(samples(small_dialogues, processor.schema.pairs))[:3]
    options = {"per_device_eval_batch_size": 2, "report_to": "none", "use_cpu": True}
    run = Trainer(
        model, TrainingArguments(tmp_path, max_steps=3, **options), collator, data, processing_class=processor
    )
    before = run.predict(data).metrics["test_loss"]
    run.train()
    assert run.predict(data).metrics["test_loss"] < before
    run.save_model()
    loaded, collator.processor = AutoModel.from_pretrained(tmp_path), AutoProcessor.from_pretrained(tmp_path)
    torch.testing.assert_close(loaded(**collator(data)).loss, model(**collator(data)).loss)


def test_auto_tokenizer_splits_a_word_level_models_sentence(make_model, small_dialogues, tmp_path):
    processor = make_model()[1]
    processor.save_pretrained(tmp_path)
    tokenizer, saved = AutoTokenizer.from_pretrained(tmp_path), AutoProcessor.from_pretrained(tmp_path)
    for text in (small_dialogues[0].turns[0].user, "I'd like İzmir's café_2 at 12:30, for ½ of 東京!"):
        words = [word.text for word in split_words(text)]
        ids = [id for word in words for id in processor.tokenizer.encode(word).ids]
        assert (len(ids), tokenizer(text)["input_ids"]) == (len(words), ids)
        messages = [{"role": "user", "content": text}]
        assert saved(messages)["input_ids"].equal(processor(messages)["input_ids"])


def test_the_collator_cuts_a_long_dialogue_and_keeps_its_loss(make_model, small_dialogues):
    model, processor = make_model()
    long = [Dialogue("long", [turn for dialogue in small_dialogues for turn in dialogue.turns])]
    cut, whole = DialogueCollator(processor)(long), processor.collate([to_example(long[0])])
    assert cut["input_ids"].size(1) < whole["input_ids"].size(1)
    torch.testing.assert_close(model(**cut).loss, model(**whole).loss, atol=1e-4, rtol=1e-4)


def test_a_checkpoint_is_not_rounded(trainer, tmp_path):
    run = trainer({"storage_dtype": "float16"}, save_steps=1)
    run.train()
    saved = load_file(tmp_path / "checkpoint-1" / "model.safetensors")
    torch.testing.assert_close(saved, dict(run.model.state_dict()), rtol=0, atol=0)


def test_trainers_label_smoothing_is_refused_with_the_way_to_get_it(trainer):
    with pytest.raises(UniConvError, match="set label_smoothing"):
        trainer(label_smoothing_factor=0.1).train()


def test_a_models_own_generation_config_sets_the_defaults_and_is_saved(make_model, small_database, tmp_path):
    model, processor = make_model()
    model.generation_config = GenerationConfig(num_beams=2, max_new_tokens=3)
    model.save_pretrained(tmp_path)
    model = type(model).from_pretrained(tmp_path)
    inputs = processor([{"role": "user", "content": "A hotel, please."}])
    assert model.generate(**inputs, lookup=small_database.counts).sequences.size(1) == 2
    assert model.generate(**inputs, lookup=small_database.counts, num_beams=4).sequences.size(1) == 4


def test_every_model_has_a_generation_config_to_change(make_model, small_database, tmp_path):
    model, processor = make_model()
    model.save_pretrained(tmp_path)
    assert not (tmp_path / "generation_config.json").exists()
    model = type(model).from_pretrained(tmp_path)
    model.generation_config.max_new_tokens = 2
    inputs = processor([{"role": "user", "content": "A hotel, please."}])
    output = model.generate(**inputs, lookup=small_database.counts, output_hidden_states=True)
    assert output.sequences.size(2) <= 2
    torch.testing.assert_close(output.hidden_states, model(**inputs, output_hidden_states=True).hidden_states)


@pytest.mark.parametrize(("data", "named"), [("user/talks", "user/talks"), ("/home/user/talks.zip", "talks.zip")])
def test_a_card_names_a_hub_dataset_in_full_and_no_local_folder(overfitted, tmp_path, data, named):
    model = AutoModel.from_pretrained(overfitted)
    torch.nn.init.zeros_(next(model.parameters()))
    model.trained_on = data
    model.save_pretrained(tmp_path)
    assert f"trained further on `{named}`" in (tmp_path / "README.md").read_text(encoding="utf-8")


def test_tensorboard_gets_the_curves(small_archive, tmp_path):
    progress = train(small_archive, tmp_path, "tiny", ["max_steps=2", "report_to=tensorboard"])
    events = EventAccumulator(str(tmp_path / "training" / "logs")).Reload()
    assert events.Scalars("validation/loss")[-1].value == pytest.approx(progress.history[-1]["loss"])
    assert events.Scalars("train/loss")[-1].step == 2


def test_the_joint_goal_accuracy_module(tmp_path):
    metric = evaluate.load(metric_path("joint_goal_accuracy"), cache_dir=str(tmp_path))
    metric.add(prediction={"hotel": {"area": "Center"}}, reference={"hotel": {"area": "centre"}})
    metric.add_batch(predictions=[{}, {"taxi": {"leaveat": "9:00"}}], references=[{}, {}])
    figures = metric.compute(predictions=[{}], references=[{"train": {"day": "monday"}}])
    assert figures == pytest.approx({"joint_goal_accuracy": 50, "slot_accuracy": 100 - 200 / 120, "slot_f1": 50})


def test_the_accuracy_module_takes_a_prepared_datasets_states(small_corpus, tmp_path):
    [value] = state = next(turn_rows(small_corpus, "test", ()))["state"][:1]
    right = {value["domain"]: {value["slot"]: value["value"]}}
    metric = evaluate.load(metric_path("joint_goal_accuracy"), cache_dir=str(tmp_path))
    assert metric.compute(predictions=[right, {}], references=[state, state])["joint_goal_accuracy"] == 50


def test_the_reply_module_agrees_with_score(uniconv, overfitted, small_archive, tmp_path):
    file, data = tmp_path / "predictions.json", ["--data", small_archive, "--json"]
    uniconv("evaluate", "--model", overfitted, "--predictions", file, *data)
    predictions = json.loads(file.read_text())
    metric = evaluate.load(metric_path("inform_success_bleu"), cache_dir=str(tmp_path))
    figures = metric.compute(predictions=list(predictions.values()), references=list(predictions), data=small_archive)
    assert figures == json.loads(uniconv("score", file, *data)[1])
