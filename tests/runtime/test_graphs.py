import shutil

import pytest
from safetensors.numpy import load_file, save_file

from uniconv_hf import Agent, UniConvError, pretrained_path
from uniconv_hf.runtime import bundle
from uniconv_hf.runtime.bundle import PACKAGED_GRAPHS, bundle_name, graphs_of


def test_the_packaged_graphs_are_current_and_hold_no_weights():
    wanted = {bundle_name(folder) for folder in (pretrained_path(), pretrained_path() / "reader")}
    assert {file.name for file in PACKAGED_GRAPHS.iterdir()} == wanted, "Run scripts/export_graphs.py."
    assert sum(file.stat().st_size for file in PACKAGED_GRAPHS.iterdir()) < 1 << 18


def test_a_damaged_or_stale_cache_is_rebuilt_and_one_that_cannot_be_written_is_done_without(
    make_model, tmp_path, monkeypatch
):
    for part in make_model(task="dst"):
        part.save_pretrained(folder := tmp_path / "model")
    monkeypatch.setenv("UNICONV_CACHE", str(tmp_path / "cache"))
    steps, kept = list(graphs_of(folder)), tmp_path / "cache" / "graphs" / bundle_name(folder)
    good, exports = kept.read_bytes(), []
    monkeypatch.setattr(bundle, "_export", lambda _, file: exports.append(file.write_bytes(good)))
    flipped = good[: len(good) // 2] + bytes([good[len(good) // 2] ^ 1]) + good[len(good) // 2 + 1 :]
    for content in (good, good[:-40], flipped, next(PACKAGED_GRAPHS.iterdir()).read_bytes()):
        kept.write_bytes(content)
        assert (list(graphs_of(folder)), kept.read_bytes()) == (steps, good)
    monkeypatch.setenv("UNICONV_CACHE", str(kept / "under a file"))
    assert (list(graphs_of(folder)), len(exports)) == (steps, 4)
    monkeypatch.setattr(bundle, "_definition", lambda: "other code")
    assert bundle_name(folder) != kept.name


def test_a_fine_tuned_folder_runs_its_own_weights_and_a_damaged_one_is_refused(tmp_path, agent, monkeypatch):
    monkeypatch.setattr(bundle, "_export", None)
    file = shutil.copytree(pretrained_path(), tmp_path / "model") / "model.safetensors"
    weights = load_file(file)
    save_file(weights | {"generator.output.weight": weights["generator.output.weight"][::-1].copy()}, file)
    changed, message = Agent.from_pretrained(file.parent), "A cheap hotel, please."
    assert changed.runtime == "onnx"
    assert changed.conversation().say(message).reply != agent.conversation().say(message).reply
    file.write_bytes(file.read_bytes()[:-9])
    with pytest.raises(UniConvError, match="damaged"):
        Agent.from_pretrained(file.parent)


def test_modules_that_are_handed_out_answer_from_then_on():
    agent = Agent.from_pretrained()
    chat, calls = agent.conversation(), []
    chat.say("A cheap hotel, please.")
    agent.model.tracker.register_forward_hook(lambda *_: calls.append(1))
    assert (chat.say("In the north.").state["hotel"]["area"], agent.runtime, calls) == ("north", "torch", [1])


@pytest.mark.parametrize("options", [{"runtime": "tensorrt"}, {"runtime": "onnx", "dtype": "float16"}])
def test_a_runtime_that_cannot_be_had_is_an_error(options):
    with pytest.raises(UniConvError, match="torch"):
        Agent.from_pretrained(**options)
