import io
import os
import shutil
import time
from pathlib import Path

import pytest
from desk import Desk
from filelock import FileLock
from invented_corpus import write_corpus

from uniconv_hf.data.loading import with_targets
from uniconv_hf.data.multiwoz import read_multiwoz
from uniconv_hf.tables import Database


def pytest_collection_modifyitems(items):
    for item in items:
        if "agent" in item.fixturenames:
            item.add_marker(pytest.mark.packaged)


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("UNICONV_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session", autouse=True)
def early_morning():
    """A zone in which the day has just begun, so that "Friday at 7pm" has not passed when tests run on a Friday."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", f"AAA{time.gmtime().tm_hour:+}")
        getattr(time, "tzset", lambda: None)()
        yield


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("UNICONV_TEST_DATA")
    if not folder:
        pytest.skip("set UNICONV_TEST_DATA to a folder with MultiWOZ_2.1.zip and predictions/")
    return Path(folder)


@pytest.fixture(scope="session")
def multiwoz(real_data):
    return read_multiwoz(real_data / "MultiWOZ_2.1.zip")


@pytest.fixture(scope="session")
def small_archive(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("corpus") / "small.zip")


@pytest.fixture(scope="session")
def small_corpus(small_archive):
    return read_multiwoz(small_archive)


@pytest.fixture(scope="session")
def small_dialogues(small_corpus, private_cache):
    return with_targets(small_corpus, "train")


@pytest.fixture(scope="session")
def small_database(small_corpus):
    return Database(small_corpus.tables, small_corpus.schema)


@pytest.fixture(scope="session")
def make_model(small_corpus, small_dialogues):
    """Builds an untrained tiny model and its processor. `paper` starts from the paper's design."""
    import torch

    from uniconv_hf.training.building import build
    from uniconv_hf.training.settings import Settings, read_preset

    def make(paper=False, **fields):
        preset = read_preset("tiny")
        sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2, "dropout": 0.0}
        torch.manual_seed(0)
        fields = ({} if paper else preset["model"]) | sizes | fields
        model, processor = build(fields, small_corpus.schema, small_dialogues, Settings(**preset["training"]))
        return model.eval(), processor

    return make


@pytest.fixture(scope="session")
def overfitted(request, tmp_path_factory, small_archive, private_cache):
    """The folder of a tiny model that has learned the small corpus by heart. All workers share it: copy, then edit."""
    from uniconv_hf.training.run import train

    base = tmp_path_factory.getbasetemp()
    # Without xdist, the parent outlives the run, and would hold a model of older code.
    folder = (base.parent if hasattr(request.config, "workerinput") else base) / "overfitted"
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            draft = tmp_path_factory.mktemp("unfinished")
            settings = ["epochs=150", "batch_turns=20", "select_by=last", "learning_rate=0.005"]
            train(small_archive, draft, "tiny", settings)
            draft.rename(folder)

    def written():
        return {file: file.stat().st_mtime_ns for file in folder.rglob("*") if file.is_file()}

    before = written()
    yield folder
    assert written() == before, "A test changed the shared `overfitted` folder; give it a copy."


@pytest.fixture(scope="session")
def agent():
    """The packaged model, on its own town."""
    from uniconv_hf import Agent

    return Agent.from_pretrained(runtime="onnx")


@pytest.fixture
def uniconv(capsys, monkeypatch):
    """Runs the command line in this process, and returns its exit code, output and error output."""
    from uniconv_hf.cli import main

    def run(*arguments, lines=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(lines))
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return stop.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def browser():
    """Headless Chromium: the system's, or else Playwright's own."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
        if not (path or Path(playwright.chromium.executable_path).exists()):
            pytest.skip("install Chromium, or run `playwright install chromium`")
        with playwright.chromium.launch(executable_path=path) as chromium:
            yield chromium


@pytest.fixture(scope="session")
def postgres():
    from postgres_server import programs, running

    if not programs():
        pytest.skip("install PostgreSQL")
    with running() as server:
        yield server


@pytest.fixture
def url(postgres):
    """Of an empty database."""
    return postgres.new_database()


@pytest.fixture(params=["sqlite", "postgres"])
def place(request, tmp_path):
    """For a store or a ledger."""
    return request.getfixturevalue("url") if request.param == "postgres" else str(tmp_path / "own.sqlite")


@pytest.fixture
def desk(small_database):
    return Desk(small_database)
