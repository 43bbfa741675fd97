import json
import shutil

import pytest
from pages import ROOT

from uniconv_hf.study import results, run
from uniconv_hf.study.grid import Cell, grid, reduced_grid
from uniconv_hf.study.report import write_report
from uniconv_hf.training.progress import Progress
from uniconv_hf.training.settings import Settings

SMALL = ["--set=hidden_size=8", "--set=epochs=2", "--domain=train", "--host=trade", "--ratio=100"]


def test_the_grids():
    assert len(grid()) == 18 * 11 * 2
    assert len({cell[1:3] for cell in reduced_grid() if cell.ratio == 100}) == 18
    assert len(reduced_grid()) == 18 + 8 + 4


def test_a_study_resumes_and_skips_finished_cells(uniconv, small_archive, tmp_path, monkeypatch):
    command = ["study", "--data", small_archive, "--output", tmp_path, *SMALL, "--scheme=none", "--scheme=sum"]
    trained, train, evaluate = [], run.train, run.evaluate_tracker

    def stop_at_the_second(*arguments):
        if trained[1:]:
            raise OSError("stopped")
        return evaluate(*arguments)

    monkeypatch.setattr(run, "train", lambda *a, **k: trained.append(a[1].name) or train(*a, **k))
    with monkeypatch.context() as patch:
        patch.setattr(run, "evaluate_tracker", stop_at_the_second)
        assert uniconv(*command)[0] == 2
    code, output, _ = uniconv(*command)
    assert (code, trained) == (0, [f"train-trade-{scheme}-oov_100-seed0" for scheme in ("none", "sum")])
    accuracy = results.read_results(tmp_path)[1].figures["joint_goal_accuracy"]
    assert f"| TRADE + sum | {accuracy:.1f} (52.7) |" in output
    assert all((tmp_path / f"figure{number}.png").stat().st_size > 5000 for number in (3, 4))
    assert "hidden_size=8" in uniconv(*command, "--set=hidden_size=16")[2]


@pytest.mark.parametrize(("with_csg", "verdict"), [((55, 56), "+4.5 | 2.0 | yes"), ((50, 55), "+1.5 | 5.0 | no")])
def test_the_report_weighs_the_gain_against_the_seeds(tmp_path, with_csg, verdict):
    results.start(tmp_path, results.Manifest(data="d", data_fingerprint="", assignments=[], max_minutes=None))
    for scheme, accuracies in (("none", (50, 52)), ("sum", with_csg)):
        for seed, accuracy in enumerate(accuracies):
            figures = {"joint_goal_accuracy": accuracy, "by_unknown_words": {}, "by_length": {}}
            cell = Cell("all", "hd", scheme, 70, seed)
            results.write_result(
                tmp_path, results.Result(cell=cell, figures=figures, epochs=1, best_epoch=1, minutes=1)
            )
    assert f"| {verdict} |" in write_report(tmp_path).read_text()


@pytest.mark.slow
def test_a_tracker_trains_from_an_archive_and_is_scored_by_unknown_words(uniconv, small_archive, tmp_path):
    data = ["--data", small_archive, "--data-config=oov_100"]
    settings = ["--set=hidden_size=32", "--set=learning_rate=0.02", "--set=epochs=150", "--set=validate_steps=1000"]
    assert uniconv("train", *data, "--output", tmp_path, "--preset=seqptr", "--set=csg_scheme=sum", *settings)[0] == 0
    figures = json.loads(uniconv("evaluate", *data, "--model", tmp_path, "--split=train", "--json")[1])
    assert figures["joint_goal_accuracy"] > 60
    assert figures["by_unknown_words"]["several"]["accuracy"] > 60
    options = "--model", tmp_path, "--report", tmp_path / "report", "--json"
    tested, page = json.loads(uniconv("evaluate", *data, *options)[1]), (tmp_path / "report" / "index.html").read_text()
    wrong = round(tested["turns"] * (1 - tested["joint_goal_accuracy"] / 100))
    assert ('id="by_unknown_words"' in page, page.count("<details>")) == (True, wrong)
    assert "CSG tracker cannot reply" in uniconv("chat", "--model", tmp_path)[2]


@pytest.mark.parametrize("preset", ["trade", "tiny"])
@pytest.mark.parametrize("trained_on", ["default", "oov_100"])
def test_evaluate_warns_when_a_model_knows_withheld_words(uniconv, small_archive, tmp_path, caplog, preset, trained_on):
    data, settings = ["--data", small_archive], ["--set=hidden_size=16", "--set=max_steps=1", "--set=min_word_count=1"]
    uniconv("train", *data, "--data-config", trained_on, "--output", tmp_path, "--preset", preset, *settings)
    assert uniconv("evaluate", *data, "--data-config=oov_100", "--model", tmp_path, "--limit=1")[0] == 0
    assert ("not that config's scores" in caplog.text) == (trained_on == "default")


def test_the_docs_hold_the_whole_reduced_grid_and_the_report_that_follows_from_it(tmp_path):
    copy = shutil.copytree(ROOT / "docs" / "study", tmp_path / "study")
    assert {result.cell for result in results.read_results(copy)} >= set(reduced_grid())
    assert write_report(copy).read_text() == (ROOT / "docs" / "study" / "README.md").read_text()


def test_a_plateau_halves_the_rate_and_patience_ends_the_run():
    settings, progress = Settings(schedule="plateau", select_by="joint_goal_accuracy", patience=4), Progress()
    seen = []
    for accuracy in (10, 20, 15, 15, 15, 15):
        progress.note_validation({"joint_goal_accuracy": accuracy}, settings)
        seen.append((progress.rate_factor(settings), progress.finished))
    assert seen == [(1, False), (1, False), (1, False), (0.5, False), (0.5, False), (0.25, True)]
    assert progress.kept["joint_goal_accuracy"] == 20
