import shutil

import pytest
from safetensors.numpy import load_file, save_file

from uniconv_hf import Agent, UniConvError, pretrained_path
from uniconv_hf.runtime import bundle, finding
from uniconv_hf.runtime.bundle import bundle_name
from uniconv_hf.runtime.finding import PACKAGED_GRAPHS, graphs_of
from uniconv_hf.runtime.fingerprint import fingerprint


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
    monkeypatch.setattr(finding, "_export", lambda _, file: exports.append(file.write_bytes(good)))
    flipped = good[: len(good) // 2] + bytes([good[len(good) // 2] ^ 1]) + good[len(good) // 2 + 1 :]
    for content in (good, good[:-40], flipped, next(PACKAGED_GRAPHS.iterdir()).read_bytes()):
        kept.write_bytes(content)
        assert (list(graphs_of(folder)), kept.read_bytes()) == (steps, good)
    monkeypatch.setenv("UNICONV_CACHE", str(kept / "under a file"))
    assert (list(graphs_of(folder)), len(exports)) == (steps, 4)
    monkeypatch.setattr(bundle, "_definition", lambda: "other code")
    assert bundle_name(folder) != kept.name


def test_a_fine_tuned_folder_runs_its_own_weights_and_a_damaged_one_is_refused(tmp_path, agent, monkeypatch):
    monkeypatch.setattr(finding, "_export", None)
    file = shutil.copytree(pretrained_path(), tmp_path / "model") / "model.safetensors"
    weights = load_file(file)
    save_file(weights | {"generator.output.weight": weights["generator.output.weight"][::-1].copy()}, file)
    changed, message = Agent.from_pretrained(file.parent), "A cheap hotel, please."
    assert changed.runtime == "onnx"
    assert changed.conversation().say(message).reply != agent.conversation().say(message).reply
    file.write_bytes(file.read_bytes()[:-9])
    with pytest.raises(UniConvError, match="damaged"):
        Agent.from_pretrained(file.parent)


CODE = "def scale(x, by=0):\n    return x * (by + 2)\n"


def test_comments_docstrings_and_formatting_leave_the_name_of_the_graphs_alone():
    dressed = '"""Scales."""\n\ndef scale(\n  x,  # A tensor.\n  by = 0,\n):\n  """By two more."""\n  return (x*(by+2))'
    assert fingerprint([dressed]) == fingerprint([CODE])


@pytest.mark.parametrize(
    ("old", "new"), [("2", "2.0"), ("=0", "=False"), ("=0", "=None"), ("=0", ""), ("(by + 2)", "by + 2"), ("*", "@")]
)
def test_a_change_to_what_the_code_does_changes_the_name(old, new):
    assert fingerprint([CODE.replace(old, new)]) != fingerprint([CODE])


@pytest.mark.parametrize(("runtime", "running", "calls"), [("auto", "onnx", 0), ("torch", "torch", 2)])
def test_reading_the_model_leaves_the_runtime_and_a_change_counts_only_in_pytorch(runtime, running, calls):
    agent, seen = Agent.from_pretrained(runtime=runtime), []
    agent.model.tracker.register_forward_hook(lambda *_: seen.append(1))
    chat = agent.conversation()
    chat.say("A cheap hotel, please.")
    [turn] = agent.say([chat], ["In the north."], output_attentions=True)
    assert (turn.state["hotel"]["area"], agent.runtime, len(seen)) == ("north", running, calls)


def test_a_changed_copy_is_saved_with_a_warning_that_it_never_answered(tmp_path, caplog):
    agent = Agent.from_pretrained()
    for _ in range(2):
        agent.save_pretrained(tmp_path)
    assert "was changed" not in caplog.text
    agent.model.tracker.request.weight.data.zero_()
    agent.save_pretrained(tmp_path)
    assert 'runtime="torch"' in caplog.text
    saved = Agent.from_pretrained(tmp_path)
    assert not saved.model.tracker.request.weight.any()


def test_weights_that_were_replaced_under_an_agent_are_not_passed_off_as_its_own(tmp_path, caplog):
    file = shutil.copytree(pretrained_path(), tmp_path / "model") / "model.safetensors"
    agent = Agent.from_pretrained(file.parent)
    save_file(load_file(file), file, {"format": "pt"})
    agent.save_pretrained(tmp_path / "saved")
    assert "have changed since this agent was loaded" in caplog.text


@pytest.mark.parametrize("options", [{"runtime": "tensorrt"}, {"runtime": "onnx", "dtype": "float16"}])
def test_a_runtime_that_cannot_be_had_is_an_error(options):
    with pytest.raises(UniConvError, match="torch"):
        Agent.from_pretrained(**options)
