import json

import evaluate
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from transformers import Trainer, TrainingArguments

from uniconv_hf import UniConvError
from uniconv_hf.data.rows import dialogue_rows, turn_rows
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


def test_the_collator_says_what_to_give_it_instead_of_rows(make_model, small_corpus):
    with pytest.raises(UniConvError, match="with_targets"):
        DialogueCollator(make_model()[1])(list(dialogue_rows(small_corpus, "train")))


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
