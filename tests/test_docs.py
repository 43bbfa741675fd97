"""Runs the examples of the README and the docs. The corpus is a small invented one, and a run is cut to a few steps."""

import json
import re
import runpy
import shutil
from pathlib import Path

import pytest
import yaml
from accelerate.commands.config.config_args import load_config_from_file
from pages import ROOT, blocks, commands

from uniconv_hf import Agent, Schema, pretrained_path
from uniconv_hf.models.config import UniConvConfig
from uniconv_hf.training.settings import parse_assignments, read_preset

PAGES = [ROOT / "README.md", ROOT / "hub_configs" / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SHORT = {
    "train": ["--set=max_steps=2"],
    "study": ["--dry-run"],
    "evaluate": ["--limit=2"],
}


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if blocks(page, "python", "sh") and page.name != "tutorial.md"],
    ids=lambda page: str(page.relative_to(ROOT)),
)
@pytest.mark.slow
def test_a_pages_examples_run(page, uniconv, small_archive, tmp_path, monkeypatch):
    """Servers start and uploads are accepted here; tests/serve and tests/ecosystem give them real traffic."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("uniconv_hf.data.loading.locate", lambda s: small_archive if s == "multiwoz21" else Path(s))
    monkeypatch.setattr("uniconv_hf.uploading.upload", lambda folder, *_, **__: folder)
    monkeypatch.setattr("uvicorn.Server.run", lambda *_: None)
    for setting in ("datasets.config.HF_DATASETS_CACHE", "evaluate.config.HF_METRICS_CACHE"):
        monkeypatch.setattr(setting, tmp_path / "cache")
    shutil.copytree(pretrained_path() / "tables", "tables")
    shutil.copytree(ROOT / "hub_configs", "hub_configs")
    names = {}
    for language, code in blocks(page, "python", "sh"):
        if language == "python":
            exec(code, names)
        for command in commands(code) if language == "sh" else ():
            downloads = command[0] == "train" and not {"--preset", "--init"} & set(command)
            status, _, errors = uniconv(*command, *SHORT.get(command[0], ()), *["--preset=tiny"] * downloads)
            assert status == 0, (command, errors)


def test_the_schema_example_loads(tmp_path):
    [(_, text)] = blocks(ROOT / "docs" / "schema.md", "yaml")
    (tmp_path / "schema.yaml").write_text(text, encoding="utf-8")
    assert list(Schema.load(tmp_path / "schema.yaml").domains) == list(yaml.safe_load(text)["domains"])


def test_the_examples_of_improving_it_pass(uniconv, tmp_path):
    shutil.copy(ROOT / "examples" / "cars.csv", tmp_path)
    for name, (_, text) in zip(("t", "w"), blocks(ROOT / "docs" / "improving.md", "yaml"), strict=True):
        (tmp_path / name).write_text(text, encoding="utf-8")
    code, output, _ = uniconv("test", tmp_path / "t", "--wording", tmp_path / "w")
    assert code == 0, output


def test_the_compose_files_server_takes_its_options(uniconv, url, monkeypatch):
    monkeypatch.setattr("uvicorn.Server.run", lambda *_: None)
    server = yaml.safe_load((ROOT / "compose.yaml").read_text(encoding="utf-8"))["services"]["one"]
    for name in filter(lambda name: name.startswith("UNICONV_"), server["environment"]):
        monkeypatch.setenv(name, url)
    command = [re.sub(r"\$\{\w+:-(.*)\}", r"\1", word) for word in server["command"]]
    assert uniconv(*command, "--host=127.0.0.1", "--port=0", f"--database={ROOT}/examples/bistro")[0] == 0
    assert uniconv("bookings")[1].startswith("0 booking(s)")


def test_the_own_data_example_is_a_dialogue(uniconv, tmp_path):
    [(_, line)] = blocks(ROOT / "docs" / "own-data.md", "json")
    (tmp_path / "train.jsonl").write_text(line, encoding="utf-8")
    assert "0 error(s), 0 warning(s)" in uniconv("check", tmp_path)[1]


def test_each_row_of_table_5_is_a_config():
    text = (ROOT / "docs" / "uniconv-paper.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(paper_\w+)` \|([^|]*)\|", text, re.MULTILINE)
    fields = [read_preset(name)["model"] | parse_assignments(re.findall("`(.*?)`", keys))[0] for name, keys in rows]
    assert len({UniConvConfig(**changed).to_json_string() for changed in fields}) == 15


def test_links_lead_somewhere():
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            target = page.parent / file if file else page
            assert target.exists(), (page, file)
            if anchor:
                titles = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
                assert anchor in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles], (page, anchor)


@pytest.mark.parametrize(
    ("example", "printed"), [("book_a_table.py", "Reservations made: 1"), ("generate.py", "'pricerange': 'cheap'")]
)
def test_an_example_runs(capsys, example, printed):
    runpy.run_path(str(ROOT / "examples" / example))
    assert printed in capsys.readouterr().out


@pytest.mark.slow
def test_the_trainer_example_leaves_a_whole_model(small_archive, tmp_path, monkeypatch, agent):
    monkeypatch.setattr("sys.argv", ["trainer.py", str(small_archive), str(tmp_path), "2"])
    runpy.run_path(str(ROOT / "examples" / "trainer.py"))
    trained = Agent.from_pretrained(tmp_path)
    assert trained.domains == agent.domains
    assert f"trained further on `{small_archive.name}`" in (tmp_path / "README.md").read_text(encoding="utf-8")
    assert not trained.model.tracker.request.weight.equal(agent.model.tracker.request.weight)


@pytest.mark.slow
def test_the_packaging_script_chains_its_stages_and_leaves_the_town(small_archive, tmp_path, monkeypatch, agent):
    options = [f"--data={small_archive}", f"--output={tmp_path}", "--preset=tiny", "--set=max_steps=1"]
    monkeypatch.setattr("sys.argv", ["train_packaged.py", *options])
    for _ in range(2):  # The second finds every stage complete.
        runpy.run_path(str(ROOT / "scripts" / "train_packaged.py"), run_name="__main__")
    trained = Agent.from_pretrained(tmp_path / "pretrained")
    assert trained.database.rows("hotel") == agent.database.rows("hotel")
    assert "starting from `stage2`" in (tmp_path / "pretrained" / "README.md").read_text(encoding="utf-8")
    assert not (tmp_path / "pretrained" / "training").exists()


@pytest.mark.slow
def test_the_ablation_trains_each_scheme_and_scores_both_kinds_of_names(small_archive, tmp_path, monkeypatch, capsys):
    options = [f"--data={small_archive}", f"--output={tmp_path}", "--preset=tiny", "--set=max_steps=1"]
    monkeypatch.setattr("sys.argv", ["csg_ablation.py", *options])
    runpy.run_path(str(ROOT / "benchmarks" / "csg_ablation.py"), run_name="__main__")
    figures = json.loads(capsys.readouterr().out)
    for scheme in ("sum", "none"):
        assert json.loads((tmp_path / scheme / "config.json").read_bytes())["csg_scheme"] == scheme
        assert figures[f"{scheme}_real"]["value_loss"] != figures[f"{scheme}_renamed"]["value_loss"]


def test_accelerate_reads_the_multi_gpu_config():
    assert load_config_from_file(str(ROOT / "examples" / "multi_gpu.yaml")).distributed_type == "MULTI_GPU"


def test_the_readmes_transcript_is_what_the_packaged_model_says(uniconv):
    [(_, transcript)] = blocks(ROOT / "README.md", "text")
    lines = "".join(re.findall(r"^you> (.*\n)", transcript, re.MULTILINE))
    said, shown = (
        uniconv("chat", f"--database={ROOT}/examples/cars.csv", lines=lines)[1],
        re.sub(r"(?m)^you> .*\n", "", transcript),
    )
    assert said == shown


def test_the_bistro_takes_changes_and_cancels_bookings(uniconv, tmp_path):
    ledger = tmp_path / "bookings.sqlite"
    options = f"--database={ROOT}/examples/bistro", f"--ledger={ledger}", "--contact=name,phone"
    lines = "Book the window table for two tomorrow at 7pm|Aoife O'Brien|07700 900123|yes|Make it 8pm instead|yes"
    uniconv("chat", *options, lines=f"{lines}|Please cancel my booking|yes|".replace("|", "\n"))
    first, second, total = uniconv("bookings", ledger)[1].splitlines()
    assert all(words in first for words in ("Window table", "name=Aoife O'Brien", "phone=07700 900123", "time=19:00"))
    assert ("time=20:00" in second, total) == (True, "2 booking(s), 2 of them cancelled")
