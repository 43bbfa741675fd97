import json
import os
import subprocess
import sys

from huggingface_hub import ModelCard
from loopback_hub import loopback_hub

ROUND_TRIPS = """
import contextlib, json, sys
import datasets
from transformers import pipeline
from uniconv_hf import Agent, UniConvError, UniConvForDialogue, UniConvProcessor
from uniconv_hf.cli import main
from uniconv_hf.data.loading import load_corpus
from uniconv_hf.training.run import train

datasets.config.USE_PARQUET_EXPORT = False
model, archive, message = sys.argv[1:]
for command in (["push", model, "user/cli"], ["prepare", archive, "--output", "data"], ["push", "data", "user/data"]):
    with contextlib.suppress(SystemExit):
        main(command)
UniConvForDialogue.from_pretrained("user/cli").push_to_hub("user/uniconv")
for name in ("user/uniconv", "user/words"):
    UniConvProcessor.from_pretrained(model).push_to_hub(name)
turns = [Agent.from_pretrained(name).conversation().say(message) for name in (model, "user/cli", "user/uniconv")]
piped = pipeline("task-oriented-dialogue", model="user/uniconv")(message)
try:
    Agent.from_pretrained("user/none")
except UniConvError as error:
    rows = datasets.load_dataset("user/data", "default", split="test").num_rows
    assert len(load_corpus("user/data").split("test")) == rows
    train("user/data", "run", "tiny", ["max_steps=1"])
    assert "dialogues of user/data" in open("run/README.md", encoding="utf-8").read()
    print(json.dumps([[turn.reply for turn in turns] + [piped["reply"]], rows, str(error)]))
"""


def test_round_trips_with_the_real_client(overfitted, small_archive, small_corpus, tmp_path):
    message = small_corpus.splits["train"][0].turns[0].user
    with loopback_hub(tmp_path / "home") as (repositories, environment):
        command = [sys.executable, "-c", ROUND_TRIPS, overfitted, small_archive, message]
        run = subprocess.run(command, env=os.environ | environment, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    replies, rows, missing = json.loads(run.stdout.splitlines()[-1])
    assert (replies, rows) == (replies[:1] * 4, len(small_corpus.splits["test"]))
    assert "No model at 'user/none'" in missing
    files = repositories["models", "user/uniconv"]
    assert files == repositories["models", "user/cli"]
    words = ("tokenizer.json", "processor_config.json")
    assert repositories["models", "user/words"] == {name: files[name] for name in words}
    assert files["README.md"] == (overfitted / "README.md").read_bytes()
    assert {path.split("/")[0] for path in files} == {file.name for file in overfitted.iterdir()} - {"training"}


def test_the_card_is_written_from_the_run(overfitted, capsys):
    card = ModelCard.load(overfitted / "README.md")
    last = json.loads((overfitted / "training" / "history.json").read_text())[-1]
    scores = {result.metric_type: result.metric_value for result in card.data.eval_results}
    assert scores == {name: round(last[name], 3) for name in ("loss", "joint_goal_accuracy")}
    assert all(words in card.text for words in ('"learning_rate": 0.005', "12 dialogues of small", "Apache", "Limits"))
    assert str(overfitted.parent) not in card.content
    assert (overfitted / "curves.png").read_bytes().startswith(b"\x89PNG")
    exec(card.text.split("```python")[1].split("```")[0], {"MODEL": overfitted})
    assert capsys.readouterr().out.strip()


def test_a_connection_that_drops_during_a_push_is_one_line(overfitted, tmp_path):
    with loopback_hub(tmp_path / "home") as (_, environment):
        command = [sys.executable, "-m", "uniconv_hf", "push", overfitted, "user/dropped"]
        run = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert (run.returncode, "Could not push" in run.stderr, "Traceback" in run.stderr) == (2, True, False)
