import json
import os
import shutil
import subprocess
import sys

import pytest
from huggingface_hub import ModelCard
from loopback_hub import loopback_hub
from pages import ROOT

from uniconv_hf import Database, pretrained_path
from uniconv_hf.tables.folder import read_tables
from uniconv_hf.training.card import CITATION
from uniconv_hf.uploading import may_go_up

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
pushes = (["push", folder, name, "--with-tables"] for folder, name in ((model, "user/cli"), ("data", "user/data")))
for command in (["prepare", archive, "--output", "data"], *pushes):
    with contextlib.suppress(SystemExit):
        main(command)
UniConvForDialogue.from_pretrained("user/cli").push_to_hub("user/uniconv", with_tables=True)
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

UNASKED = """
import contextlib, pathlib, shutil, sys
from uniconv_hf import Agent, UniConvForDialogue
from uniconv_hf.cli import main

agent = Agent.from_pretrained()
agent.save_pretrained("town")
shutil.copytree("town", "extra")
pathlib.Path("extra/tables/customers.csv").write_text("Name\\nZebedee\\n")
agent.database.add("hotel", {"name": "Zebedee"})
agent.save_pretrained("edited")
for command in (
    *(["push", name, f"user/{name}"] for name in ("packaged", "town", "extra", "edited")),
    ["prepare", sys.argv[1], "--output", "data"],
    ["push", "data", "user/data"],
):
    with contextlib.suppress(SystemExit):
        main(command)
UniConvForDialogue.from_pretrained("edited").push_to_hub("user/python")
"""


@pytest.mark.packaged
def test_only_public_tables_are_uploaded_unasked(small_archive, tmp_path):
    with loopback_hub(tmp_path / "home") as (repositories, environment):
        command = [sys.executable, "-c", UNASKED, small_archive]
        run = subprocess.run(command, env=os.environ | environment, cwd=tmp_path, capture_output=True, text=True)
    assert (run.returncode, run.stderr.count("--with-tables")) == (0, 4), run.stderr
    models = {name: files for (kind, name), files in repositories.items() if kind == "models"}
    assert [name for name in models if any("tables/" in path for path in models[name])] == [
        "user/packaged",
        "user/town",
    ]
    assert sum("model.safetensors" in files for files in models.values()) == 5
    assert json.loads(repositories["datasets", "user/data"]["uniconv.json"])["tables"] == {}


def test_what_trainer_saves_and_may_upload_has_only_public_tables(make_model, small_database, tmp_path):
    from transformers import Trainer, TrainingArguments

    model, processor = make_model()
    model.save_pretrained(own := tmp_path / "own", processor=processor)
    small_database.save(own / "tables")
    model = type(model).from_pretrained(own)
    trainer = Trainer(model, TrainingArguments(str(tmp_path / "run"), use_cpu=True, report_to=[]))
    trainer.save_model()
    model.save_pretrained(tmp_path / "kept")
    shutil.rmtree(own / "tables")
    shutil.copytree(pretrained_path() / "tables", own / "tables")
    trainer.save_model(str(tmp_path / "town"))
    assert [(tmp_path / name / "tables").exists() for name in ("run", "kept", "town")] == [False, True, True]


def test_multiwozs_tables_are_public_as_read_and_as_saved(multiwoz, tmp_path):
    Database(multiwoz.tables, multiwoz.schema).save(tmp_path)
    assert (may_go_up(multiwoz.tables), may_go_up(read_tables(tmp_path, multiwoz.schema))) == (True, True)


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
    assert card.text.endswith(CITATION)
    assert str(overfitted.parent) not in card.content
    assert (overfitted / "curves.png").read_bytes().startswith(b"\x89PNG")
    exec(card.text.split("```python")[1].split("```")[0], {"MODEL": overfitted})
    assert capsys.readouterr().out.strip()


def test_a_connection_that_drops_during_a_push_is_one_line(overfitted, tmp_path):
    with loopback_hub(tmp_path / "home") as (_, environment):
        command = [sys.executable, "-m", "uniconv_hf", "push", overfitted, "user/dropped"]
        run = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert (run.returncode, "Could not push" in run.stderr, "Traceback" in run.stderr) == (2, True, False)


PUSH_OPTIONS = """
import contextlib, sys
from uniconv_hf import Agent, UniConvError, UniConvForDialogue, UniConvProcessor

model, processor = (kind.from_pretrained(sys.argv[1]) for kind in (UniConvForDialogue, UniConvProcessor))
model.save_pretrained("saved", push_to_hub=True, repo_id="user/saved", private=True, commit_message="First")
model.push_to_hub("user/shards")
model.add_model_tags("mine")
model.push_to_hub("user/shards", tags=["hotels"], max_shard_size="100KB", with_tables=True)
loaded = Agent.from_pretrained("user/shards").model.state_dict()
assert all(weight.equal(loaded[name]) for name, weight in model.state_dict().items())
new = UniConvForDialogue(model.config)
with contextlib.suppress(UniConvError):
    new.save_pretrained("new", push_to_hub=True, repo_id="user/refused")
new.save_pretrained("new", push_to_hub=True, repo_id="user/new", processor=processor, tags="new")
"""


def test_a_model_is_pushed_whole_with_the_options_of_transformers(make_model, small_database, tmp_path):
    folder = tmp_path / "model"
    for part in make_model():
        part.save_pretrained(folder)
    small_database.save(folder / "tables")
    (folder / "README.md").write_text("---\ntags: [uniconv]\n---\n\nIts own scores.\n")
    with loopback_hub(tmp_path / "home") as (repositories, environment):
        command = [sys.executable, "-c", PUSH_OPTIONS, folder]
        run = subprocess.run(command, env=os.environ | environment, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    saved, shards, new = (repositories.pop(("models", f"user/{name}")) for name in ("saved", "shards", "new"))
    assert not repositories
    for files in (saved, shards, new):
        assert {"config.json", "tokenizer.json", "processor_config.json", "README.md"} <= files.keys()
    assert ("model.safetensors" in shards, "model.safetensors.index.json" in shards) == (False, True)
    card = ModelCard(shards["README.md"].decode())
    assert (card.data.tags, card.text.strip()) == (["uniconv", "mine", "hotels"], "Its own scores.")
    assert "new" in ModelCard(new["README.md"].decode()).data.tags


def test_the_docs_and_the_packaged_card_cite_both_papers():
    assert CITATION.count("@misc{") == 2
    for page in (ROOT / "docs" / "citing.md", pretrained_path() / "README.md"):
        assert CITATION in page.read_text(encoding="utf-8")
