import pytest
import torch
from safetensors.torch import load_file
from transformers import pipeline

from uniconv_hf import Agent, UniConvForDialogue, UniConvProcessor, pretrained_path
from uniconv_hf.training.run import train

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")

MESSAGES = ["A cheap hotel in the north, please.", "What is its phone number?"]


def converse(agent):
    chat = agent.conversation()
    return [(turn.state, turn.reply) for turn in map(chat.say, MESSAGES)]


def test_the_agent_says_the_same_as_on_a_cpu(agent):
    assert converse(Agent.from_pretrained(device="cuda")) == converse(agent)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.float16])
def test_the_pipeline_takes_a_device_and_a_dtype(dtype):
    assistant = pipeline("task-oriented-dialogue", model=str(pretrained_path()), device="cuda", dtype=dtype)
    assert (assistant.model.device.type, assistant.model.dtype) == ("cuda", dtype)
    for options in ({}, {"do_sample": True}):
        assert assistant(MESSAGES[0], **options)["state"] == {"hotel": {"pricerange": "cheap", "area": "north"}}


def test_generate_takes_inputs_that_were_moved():
    model = UniConvForDialogue.from_pretrained(pretrained_path()).to("cuda")
    processor = UniConvProcessor.from_pretrained(pretrained_path())
    inputs = processor([{"role": "user", "content": MESSAGES[0]}]).to("cuda")
    decoded = processor.decode(model.generate(**inputs, lookup=lambda state: {"hotel": 3}, output_attentions=True))
    assert decoded.state["hotel"]["area"] == "north"
    assert decoded.candidates


@pytest.mark.parametrize("precision", ["no", "bf16", "fp16"])
@pytest.mark.parametrize("preset", ["tiny", "trade"])
def test_training_learns_and_resumes_in_each_precision(small_archive, tmp_path, uniconv, preset, precision):
    settings = [f"mixed_precision={precision}", "hidden_size=64", "epochs=99", "validate_steps=1000", "select_by=last"]
    first = train(small_archive, tmp_path, preset, [*settings, "max_steps=10"])
    last = train(small_archive, tmp_path, None, ["max_steps=30"], resume=True)
    assert last.step == 30
    assert last.kept["loss"] < first.kept["loss"]
    assert all(weight.isfinite().all() for weight in load_file(tmp_path / "model.safetensors").values())
    code, output, _ = uniconv("evaluate", "--data", small_archive, "--model", tmp_path, "--limit=1")
    assert code == 0
    assert "joint_goal_accuracy" in output
