import json

import evaluate
import pytest
import torch
from safetensors.torch import load_file
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from transformers import AutoModel, GenerationConfig, Trainer, TrainingArguments

from uniconv_hf import UniConvError
from uniconv_hf.data.rows import dialogue_rows, turn_rows
from uniconv_hf.dialogue import Dialogue
from uniconv_hf.evaluation.modules import metric_path
from uniconv_hf.training.collator import DialogueCollator
from uniconv_hf.training.run import train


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
        return Trainer(model, arguments, DialogueCollator(processor, by_dialogue=True), small_dialogues)

    return trainer


def test_predict_gives_each_dialogue_its_turns(trainer, small_dialogues):
    predicted = trainer(per_device_eval_batch_size=5).predict(small_dialogues)
    assert {len(logits) for logits in predicted.predictions} == {len(small_dialogues)}
    assert (predicted.label_ids[..., 0] != -100).sum(1).tolist() == [len(d.turns) for d in small_dialogues]


def test_predict_warns_of_batches_that_it_would_cut(trainer, small_dialogues, recwarn):
    run = trainer()
    run.predict(small_dialogues)
    run.data_collator.by_dialogue = False
    run.train()
    assert not [warning for warning in recwarn if "by_dialogue" in str(warning.message)]
    with pytest.warns(UserWarning, match="by_dialogue=True"):
        run.predict(small_dialogues)


def test_the_collator_cuts_a_long_dialogue_and_keeps_its_loss(make_model, small_dialogues):
    model, processor = make_model()
    long = [Dialogue("long", [turn for dialogue in small_dialogues for turn in dialogue.turns])]
    cut, whole = DialogueCollator(processor)(long), DialogueCollator(processor, by_dialogue=True)(long)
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
