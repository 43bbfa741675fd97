"""A run on two processes, stopped and resumed, beside an unbroken one that accumulates the same batches on one."""

import json
import os
import socket
import subprocess
import sys
from types import SimpleNamespace

import pytest
import torch
import watched_training

from uniconv_hf.training.run import train

# Each dialogue is a batch, and an epoch has five: the second process has none in an epoch's third step.
SETTINGS = ["batch_turns=1", "schedule=inverse_sqrt", "select_by=last"]
STOP, END = 2, 6


def dialogue(title, length):
    state = {"film": {"title": title}} if title else {}
    turn = {"user": f"Tickets for {title or 'anything'}, please.", "state": state, "system": "Certainly."}
    return json.dumps({"id": title or "no value", "turns": [turn] * length})


def launch(folder, *options):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    run = subprocess.run(
        [
            *(sys.executable, "-m", "accelerate.commands.launch", "--multi_gpu", "--num_processes=2"),
            *("--main_process_ip=127.0.0.1", f"--main_process_port={port}", watched_training.__file__),
            *("--data=data", "--output=two", *options),
        ],
        env=os.environ | {"ACCELERATE_USE_CPU": "true", "GLOO_SOCKET_IFNAME": "lo"},
        cwd=folder,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert run.returncode == 0, run.stderr
    assert "2 process(es)" in run.stderr
    assert "ETA" in run.stderr
    return [torch.load(folder / f"rank{rank}.pt") for rank in range(2)]


def last_validation(folder):
    return json.loads((folder / "training" / "history.json").read_bytes())[-1]


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("processes")
    (folder / "data").mkdir()
    splits = {"train": ["alien", "brazil", None, "casino", "dune"], "validation": ["emma", "fargo", "gandhi"]}
    for split, titles in splits.items():
        lines = [dialogue(title, length) for length, title in enumerate(titles, 1)]
        (folder / "data" / f"{split}.jsonl").write_text("\n".join(lines))
    with watched_training.watched() as alone:
        train(folder / "data", folder / "one", "tiny", [*SETTINGS, "gradient_accumulation=2", f"max_steps={END}"])
    begun = launch(folder, "--preset=tiny", *(f"--set={setting}" for setting in [*SETTINGS, f"max_steps={STOP}"]))
    resumed = launch(folder, "--resume", f"--set=max_steps={END}")
    ranks = [{name: one[name] + other[name] for name in one} for one, other in zip(begun, resumed, strict=True)]
    return SimpleNamespace(folder=folder, alone=alone, resumed=resumed, ranks=ranks)


@pytest.mark.slow
def test_two_processes_train_and_resume_as_one_does(runs):
    """One test, as each worker that took a part of it would launch the runs again."""
    first, second = runs.ranks
    assert (runs.folder / "again" / "model.safetensors").is_file()

    # The processes had batches of their own, among them none at all and one with no value to decode.
    assert first["parts"] != second["parts"]
    assert [weight for [(weight, _)] in second["parts"]].count(0) == 2
    assert sum(weight > 0 and values == 0 for rank in runs.ranks for [(weight, values)] in rank["parts"]) == 2

    assert [rank["steps"] for rank in runs.resumed] == [list(range(STOP, END))] * 2
    assert not first["weights"][0].equal(first["weights"][-1])
    torch.testing.assert_close(first["weights"], second["weights"], atol=0, rtol=0)
    for together, alone in zip(first["gradients"], runs.alone["gradients"], strict=True):
        assert (together - alone).norm() < 1e-3 * alone.norm()

    shares = [rank["validated"] for rank in runs.resumed]
    assert all(shares)
    assert sorted(shares[0] + shares[1]) == ["emma", "fargo", "gandhi"]
    assert last_validation(runs.folder / "two") == pytest.approx(last_validation(runs.folder / "one"), rel=1e-3)
