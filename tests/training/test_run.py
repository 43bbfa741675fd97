import multiprocessing
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from filelock import FileLock
from invented_corpus import write_corpus
from safetensors import SafetensorError
from safetensors.torch import load_file

from uniconv_hf import Agent, UniConvError
from uniconv_hf.training import loop
from uniconv_hf.training.run import train

NOISY = ["dropout=0.1", "word_dropout=0.1", "rename_rate=0.5", "simulation_rate=0.3", "plant_value_rate=0.2"]
SHORT = ["max_steps=6", "batch_turns=12", "checkpoint_steps=2", "validate_steps=3", "select_by=last", *NOISY]


def weights(folder):
    return load_file(folder / "model.safetensors")


def options(archive, folder, assignments):
    return ["--data", archive, "--output", folder, "--preset", "tiny", *(f"--set={a}" for a in assignments)]


@pytest.fixture(scope="module")
def uninterrupted(small_archive, tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    train(small_archive, folder, "tiny", SHORT)
    return folder


KILLED_WHILE_SAVING = """
import os, signal, sys
from uniconv_hf.cli import main
from uniconv_hf.training import run_folder

def save_file(tensors, path, metadata, save=run_folder.save_file):
    save(tensors, path, metadata)
    if '"step":4,' in metadata["progress"][:12]:
        os.truncate(path, 1000)
        os.kill(os.getpid(), signal.SIGKILL)

run_folder.save_file = save_file
main(["train", *sys.argv[1:]])
"""


@pytest.mark.slow
def test_a_kill_during_a_save_loses_nothing_that_was_saved(small_archive, uninterrupted, tmp_path, monkeypatch):
    killed = subprocess.run([sys.executable, "-c", KILLED_WHILE_SAVING, *options(small_archive, tmp_path, SHORT)])
    assert killed.returncode == -signal.SIGKILL
    assert Agent.from_pretrained(tmp_path).conversation().say("Hello").reply

    steps, step = [], loop.Loop._step
    monkeypatch.setattr(loop.Loop, "_step", lambda self, b: (steps.append(self.progress.step), step(self, b)))
    train(small_archive, tmp_path, resume=True)
    assert steps == [3, 4, 5]
    torch.testing.assert_close(weights(tmp_path), weights(uninterrupted))


@pytest.mark.slow
def test_loader_workers_change_nothing_and_may_join_a_resumed_run(small_archive, tmp_path):
    settings = [*SHORT, "schedule=inverse_sqrt", "gradient_accumulation=2", "max_steps=9"]
    alone = train(small_archive, tmp_path / "alone", "tiny", settings)
    assert alone.epoch > 1
    train(small_archive, tmp_path / "helped", "tiny", [*settings, "max_steps=1"])
    helped = train(small_archive, tmp_path / "helped", None, ["max_steps=9", "loader_workers=2"], resume=True)
    assert (helped.epochs_done, helped.turns) == (alone.epochs_done, alone.turns)
    torch.testing.assert_close(weights(tmp_path / "helped"), weights(tmp_path / "alone"), atol=0, rtol=0)
    assert not multiprocessing.active_children()


def test_dialogues_without_turns_are_refused(small_corpus, tmp_path):
    empty = [replace(dialogue, turns=[]) for dialogue in small_corpus.splits["train"]]
    with pytest.raises(UniConvError, match="has a turn"):
        train(replace(small_corpus, splits={"train": empty}, fingerprint="empty"), tmp_path, "tiny")


@pytest.mark.slow
def test_a_stop_at_any_rename_can_be_resumed(small_archive, tmp_path, monkeypatch):
    class Stop(BaseException):
        pass

    def run(folder, renames_allowed, **arguments):
        renames, replace = [], Path.replace

        def counted(path, target):
            if folder in Path(target).parents:
                if len(renames) == renames_allowed:
                    raise Stop
                renames.append(target)
            return replace(path, target)

        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", counted)
            train(small_archive, folder, "tiny", ["max_steps=1", "validation_dialogues=1"], **arguments)
        return len(renames)

    total = run(tmp_path / "whole", None)
    assert total > 10
    for allowed in range(total):
        with pytest.raises(Stop):
            run(tmp_path / str(allowed), allowed)
        run(tmp_path / str(allowed), None, resume=True)
        torch.testing.assert_close(weights(tmp_path / str(allowed)), weights(tmp_path / "whole"))


def test_a_time_limit_leaves_a_model_and_resuming_goes_on(small_archive, tmp_path):
    first = train(small_archive, tmp_path, "tiny", ["epochs=100000"], max_minutes=1e-6)
    assert (first.step, first.finished) == (1, True)
    assert Agent.from_pretrained(tmp_path).database.domains == ["attraction", "hotel", "restaurant", "train"]
    assert train(small_archive, tmp_path, max_minutes=1e-6, resume=True).step == 2


def test_a_complete_run_goes_on_only_with_more_to_do(small_archive, tmp_path):
    train(small_archive, tmp_path, "tiny", ["max_steps=2"])
    assert train(small_archive, tmp_path, resume=True).step == 2
    assert train(small_archive, tmp_path, assignments=["max_steps=3"], resume=True).step == 3


def test_the_best_validation_is_the_model_that_stays(small_archive, tmp_path, monkeypatch):
    losses, seen = iter([5.0, 3.0, 4.0]), []

    def validate(model, *_):
        seen.append({name: weight.clone() for name, weight in model.state_dict().items()})
        return {"loss": next(losses)}

    monkeypatch.setattr("uniconv_hf.training.run.validate", validate)
    train(small_archive, tmp_path, "tiny", ["max_steps=3", "validate_steps=1"])
    torch.testing.assert_close(weights(tmp_path), seen[1])


def test_init_starts_from_the_trained_weights(small_archive, overfitted, tmp_path):
    progress = train(small_archive, tmp_path, "tiny", ["max_steps=1", "learning_rate=1e-9"], init=overfitted)
    assert progress.history[0]["training_loss"] < 0.5
    torch.testing.assert_close(weights(tmp_path), weights(overfitted), atol=1e-6, rtol=0)


def test_a_run_on_its_own_states_learns_to_repair_those_of_its_initial_model(small_archive, tmp_path):
    def trained(name, *assignments, **options):
        train(small_archive, tmp_path / name, "tiny", ["max_steps=1", *assignments], **options)
        return weights(tmp_path / name)["tracker.gate.weight"]

    trained("first")
    own, again = (trained(name, "own_state_rate=1", init=tmp_path / "first") for name in ("own", "again"))
    assert torch.equal(own, again)
    assert not torch.equal(own, trained("true", init=tmp_path / "first"))
    with pytest.raises(UniConvError, match="add --init"):
        trained("alone", "own_state_rate=1")
    train(small_archive, tmp_path / "generator", "tiny", ["max_steps=1", "task=context_to_text"])
    with pytest.raises(UniConvError, match="tracks this data's slots"):
        trained("untracked", "own_state_rate=1", init=tmp_path / "generator")


def test_the_papers_end_to_end_model_starts_from_its_tracker(small_archive, tmp_path):
    small = ["max_steps=1", "hidden_size=16", "intermediate_size=16", "mixed_precision=no", "validation_dialogues=1"]
    train(small_archive, tmp_path / "dst", "paper_dst", small)
    train(small_archive, tmp_path / "both", "paper_end_to_end", [*small, "seed=1"], init=tmp_path / "dst")
    tracker, both = weights(tmp_path / "dst"), weights(tmp_path / "both")
    assert {name.split(".")[0] for name in both.keys() - tracker.keys()} == {"generator"}
    torch.testing.assert_close({name: both[name] for name in tracker}, tracker, atol=1e-5, rtol=0)


def test_an_existing_folder_is_never_overwritten_unasked(small_archive, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for arguments in ({}, {"resume": True}, {"overwrite": True}):
        with pytest.raises(UniConvError, match="holds no training run"):
            train(small_archive, tmp_path, "tiny", **arguments)
    assert [file.name for file in tmp_path.iterdir()] == ["notes.txt"]

    run = tmp_path / "run"
    train(small_archive, run, "tiny", ["max_steps=1"])
    before = (run / "model.safetensors").read_bytes()
    (run / "notes.txt").write_text("mine")
    with pytest.raises(UniConvError, match="--resume or --overwrite"):
        train(small_archive, run, "tiny", ["max_steps=2"])
    with FileLock(run / "training" / "lock"), pytest.raises(UniConvError, match="Another run"):
        train(small_archive, run, "tiny", ["max_steps=2"], overwrite=True)
    assert (run / "model.safetensors").read_bytes() == before
    assert train(small_archive, run, "tiny", ["max_steps=2"], overwrite=True).step == 2
    assert (run / "notes.txt").read_text() == "mine"


def test_resuming_refuses_other_settings_and_other_data(small_archive, uninterrupted, tmp_path):
    with pytest.raises(UniConvError, match="hidden_size=64, not 32"):
        train(small_archive, uninterrupted, assignments=["hidden_size=32"], resume=True)
    with pytest.raises(UniConvError, match="not the data"):
        train(write_corpus(tmp_path / "other.zip", "2.0"), uninterrupted, resume=True)


def test_two_runs_in_one_process_may_differ_in_precision(small_archive, tmp_path):
    for precision in ("bf16", "no"):
        progress = train(small_archive, tmp_path / precision, "tiny", ["max_steps=1", f"mixed_precision={precision}"])
        assert progress.step == 1


@pytest.mark.parametrize(
    ("launched", "assignments", "used"),
    [("bf16", [], "bf16"), ("no", ["mixed_precision=auto"], "no"), ("bf16", ["mixed_precision=no"], "no")],
)
def test_only_an_assignment_overrules_the_launchers_precision(
    small_archive, tmp_path, monkeypatch, caplog, launched, assignments, used
):
    """The preset says `no`, and the device is made to favour bf16, as a GPU does."""
    monkeypatch.setenv("ACCELERATE_MIXED_PRECISION", launched)
    monkeypatch.setattr("uniconv_hf.training.run._product_seconds", lambda dtype: dtype.itemsize)
    caplog.set_level("INFO", "uniconv_hf")
    train(small_archive, tmp_path, "tiny", ["max_steps=1", "validation_dialogues=1", *assignments])
    assert f"mixed precision: {used}." in caplog.text
    assert ("overrules the launcher's" in caplog.text) == (used != launched)
    assert f'"mixed_precision": "{used}"' in (tmp_path / "README.md").read_text(encoding="utf-8")


def test_a_checkpoint_that_cannot_be_written_is_named(small_archive, tmp_path, monkeypatch):
    def fail(*_):
        raise SafetensorError("No space left on device")

    monkeypatch.setattr("uniconv_hf.training.run_folder.save_file", fail)
    with pytest.raises(UniConvError, match=r"Cannot write .*checkpoint\.safetensors"):
        train(small_archive, tmp_path, "tiny", ["max_steps=1"])


def test_a_damaged_checkpoint_advises_init_only_beside_weights(small_archive, tmp_path):
    train(small_archive, tmp_path, "tiny", ["max_steps=1"])
    (tmp_path / "training" / "checkpoint.safetensors").write_bytes(b"damaged")
    weights = tmp_path / "model.safetensors"
    with pytest.raises(UniConvError, match=r"--init .* another --output"):
        train(small_archive, tmp_path, resume=True)
    for spoil in (lambda: weights.write_bytes(weights.read_bytes()[:-100]), weights.unlink):
        spoil()
        with pytest.raises(UniConvError, match="--overwrite"):
            train(small_archive, tmp_path, resume=True)
