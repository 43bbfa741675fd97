import json
import signal
import subprocess
import sys
from dataclasses import replace

import datasets
import pytest
from invented_corpus import write_corpus

from uniconv_hf import UniConvError
from uniconv_hf.data import oov
from uniconv_hf.data.builder import DialogueBuilder
from uniconv_hf.data.loading import load_corpus
from uniconv_hf.data.prepared import prepare
from uniconv_hf.language.text import word_key
from uniconv_hf.models.architectures import load
from uniconv_hf.study.paper import TABLE_1
from uniconv_hf.training.run import train

WITHOUT_THE_PACKAGE = """
import json, sys
sys.modules["uniconv_hf"] = None
from datasets import get_dataset_config_names, load_dataset
folder, cache = sys.argv[1:]
turns, whole = (load_dataset(folder, name, cache_dir=cache) for name in ("oov_70", "default"))
print(json.dumps([get_dataset_config_names(folder), turns["test"][-1], whole.num_rows]))
"""


@pytest.fixture(scope="module")
def prepared(small_corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("prepared") / "dataset"
    prepare(small_corpus, folder, seed=3)
    return folder


def test_plain_load_dataset_opens_it(prepared, small_corpus, tmp_path):
    run = subprocess.run([sys.executable, "-c", WITHOUT_THE_PACKAGE, prepared, tmp_path], capture_output=True)
    assert run.returncode == 0, run.stderr
    configs, row, sizes = json.loads(run.stdout)
    assert configs == ["default", *(f"oov_{ratio}" for ratio in range(0, 101, 10))]
    assert sizes == {split: len(dialogues) for split, dialogues in small_corpus.splits.items()}
    last = small_corpus.splits["test"][-1]
    assert (row["dialogue_id"], row["history"][-1]) == (last.id, last.turns[-1].user)
    assert {value["slot"] for value in row["state"]} <= {"name", "departure", "destination"}


def test_data_reads_it_back_with_its_own_seed(prepared, small_corpus):
    corpus = load_corpus(prepared, "oov_50")
    assert (corpus.splits, corpus.tables) == (small_corpus.splits, small_corpus.tables)
    assert corpus.schema.model_dump() == small_corpus.schema.model_dump()
    assert corpus.withheld == set(oov.withheld_words(small_corpus, 50, 3)) != set(oov.withheld_words(small_corpus, 50))


def test_a_folder_of_the_same_name_serves_no_stale_rows(small_corpus, tmp_path):
    for size in (2, 1):
        folder = tmp_path / str(size) / "dataset"
        prepare(replace(small_corpus, splits={"train": small_corpus.splits["train"][:size]}), folder)
        assert len(datasets.load_dataset(str(folder), "default", split="train", cache_dir=tmp_path / "cache")) == size


def test_the_builder_gives_the_same_rows_and_follows_its_source(prepared, small_archive, tmp_path):
    def built(source, name):
        builder = DialogueBuilder(source, name, seed=3, cache_dir=str(tmp_path))
        builder.download_and_prepare()
        return builder.as_dataset("test").to_list()

    stored = datasets.load_dataset(str(prepared), "oov_70", split="test", cache_dir=tmp_path)
    assert built(small_archive, "oov_70") == stored.to_list()
    source = tmp_path / "corpus.zip"
    assert built(write_corpus(source, "2.1"), "default") != built(write_corpus(source, "2.0"), "default")


@pytest.mark.parametrize("preset", ["trade", "tiny"])
def test_no_withheld_word_reaches_a_vocabulary(small_archive, tmp_path, preset):
    def words(config):
        settings = ["max_steps=1", "hidden_size=8", "validation_dialogues=1"]
        train(small_archive, tmp_path / config, preset, settings, data_config=config)
        processor = load(tmp_path / config)[1]
        if preset == "trade":
            return set(processor.vocabulary.words)
        return set(map(word_key, [*processor.tokenizer.get_vocab(), *processor.values.words, *processor.replies.words]))

    withheld = load_corpus(small_archive, "oov_100").withheld
    assert withheld & words("oov_0")
    assert not withheld & words("oov_100")


def test_mistakes_are_named(uniconv, prepared, small_archive, tmp_path):
    assert "not an empty folder" in uniconv("prepare", small_archive, "--output", prepared)[2]
    with pytest.raises(UniConvError, match="oov_75"):
        load_corpus(prepared, "oov_75")
    with pytest.raises(UniConvError, match="already knows"):
        train(small_archive, tmp_path / "model", data_config="oov_70")
    assert uniconv("prepare", small_archive, "--output", tmp_path / "new")[0] == 0
    (tmp_path / "new" / "uniconv.json").write_text('{"format_version": 2}')
    with pytest.raises(UniConvError, match="format_version 2"):
        load_corpus(tmp_path / "new")


def test_the_real_splits_are_the_papers(multiwoz):
    pairs = oov.open_pairs(multiwoz.schema)
    test = list(oov.samples(multiwoz.splits["test"], pairs))
    assert (len(pairs), len(test)) == (7, pytest.approx(5568, rel=0.01))
    shares = oov.unknown_value_shares(test, set(oov.withheld_words(multiwoz, 100)))
    assert shares == pytest.approx((TABLE_1["one"][-1], TABLE_1["several"][-1]), abs=1)


def test_a_prepare_that_is_stopped_leaves_nothing(uniconv, small_archive, tmp_path, monkeypatch):
    (tmp_path / ".out.partial" / "default").mkdir(parents=True)  # As `kill -9` leaves it.
    monkeypatch.setattr("uniconv_hf.data.prepared._card", lambda *_: signal.raise_signal(signal.SIGTERM))
    code, _, _ = uniconv("prepare", small_archive, "--output", tmp_path / "out")
    assert (code, list(tmp_path.iterdir())) == (143, [])
