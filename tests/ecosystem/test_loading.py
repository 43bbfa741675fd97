import json
import os
import shutil
import subprocess
import sys

import pytest
import torch
from transformers import AutoConfig, AutoModel, AutoProcessor, GenerationConfig, pipeline

from uniconv_hf import Agent, Booking, UniConvError, UniConvForDialogue, pretrained_path

TASK = "task-oriented-dialogue"
HOTEL = [{"role": "user", "content": "A cheap guesthouse in the north, please."}]
STATE = {"hotel": {"pricerange": "cheap", "type": "guesthouse", "area": "north"}}
REMOTE = """
import sys
import transformers
first, source, target = sys.argv[1:]
assert "uniconv_hf" not in sys.modules
if first == "pipeline":
    transformers.pipeline("task-oriented-dialogue", model=source, trust_remote_code=True)("Hello")["reply"]
else:
    getattr(transformers, first).from_pretrained(source, trust_remote_code=True)
model = transformers.AutoModel.from_pretrained(source, trust_remote_code=True)
processor = transformers.AutoProcessor.from_pretrained(source, trust_remote_code=True)
print(processor.decode(model.generate(**processor([{"role": "user", "content": "A hotel"}]), lookup=lambda _: {})))
model.save_pretrained(target)
processor.save_pretrained(target)
"""


@pytest.fixture(scope="module")
def pipe():
    return pipeline(TASK, model=pretrained_path(), device="cpu")


def test_the_auto_classes_load_a_folder(overfitted):
    loaded = [auto.from_pretrained(overfitted) for auto in (AutoConfig, AutoModel, AutoProcessor)]
    assert [type(part).__name__ for part in loaded] == ["UniConvConfig", "UniConvForDialogue", "UniConvProcessor"]


def test_remote_code_works_without_the_import_after_each_save(overfitted, tmp_path):
    source, printed = overfitted, set()
    for first in ("AutoModel", "AutoProcessor", "pipeline"):
        environment = os.environ | {"HF_MODULES_CACHE": str(tmp_path / "modules")}
        command = [sys.executable, "-c", REMOTE, first, source, tmp_path / first]
        run = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert run.returncode == 0, run.stderr
        source, _ = tmp_path / first, printed.add(run.stdout)
        assert [file.name for file in source.glob("*.py")] == ["modeling_uniconv.py"]
    assert len(printed) == 1


def test_the_pipeline_takes_one_conversation_or_a_batch(pipe):
    longer = [*HOTEL, {"role": "assistant", "content": "Any wishes?"}, {"role": "user", "content": "It needs parking."}]
    alone = [pipe(HOTEL), pipe(longer)]
    assert [turn["state"] for turn in alone] == [STATE, {"hotel": STATE["hotel"] | {"parking": "yes"}}]
    assert pipe([HOTEL, longer]) == pipe(iter([HOTEL, longer]), batch_size=1) == alone
    assert pipe(HOTEL[0]["content"])["reply"] == alone[0]["reply"]
    for wrong, named in (([], "must end"), (longer[:2], "must end"), ([{"role": "user"}], "not a message")):
        with pytest.raises(UniConvError, match=named):
            pipe(wrong)


def test_the_pipeline_replays_earlier_turns_without_booking_again(pipe):
    requests = []
    pipe = pipeline(TASK, model=pipe.model, book=lambda request: requests.append(request) or Booking("R1234"))
    messages = [{"role": "user", "content": "Book Izmir Grill for 4 people on Friday at 7pm"}]
    messages += [{"role": "assistant", "content": pipe(messages)["reply"]}, {"role": "user", "content": "Thanks!"}]
    pipe(messages)
    assert ("R1234" in messages[1]["content"], len(requests)) == (True, 1)


def test_generation_options_reach_the_search(pipe, agent):
    def candidates(**options):
        output = agent.model.generate(**agent.processor(HOTEL), lookup=agent.database.counts, **options)
        return agent.processor.decode(output).candidates

    assert len(candidates(num_beams=3)) == 3
    stored = GenerationConfig(num_beams=4, max_new_tokens=4)
    assert candidates(generation_config=stored, num_beams=2, return_dict_in_generate=True) == candidates(
        num_beams=2, max_new_tokens=4
    )
    assert pipe(HOTEL, generation_config=GenerationConfig(num_beams=1)) == pipe(HOTEL, num_beams=1)
    assert candidates(num_return_sequences=2) == candidates()[:2]
    assert max(len(text.split()) for text in candidates(max_new_tokens=4)) == 4
    drawn = [(torch.manual_seed(seed), candidates(do_sample=True, num_return_sequences=8))[1] for seed in (0, 0, 1)]
    assert drawn[0] == drawn[1] != drawn[2]
    for narrow in ({"top_k": 1}, {"top_p": 1e-6}, {"temperature": 1e-4}):
        assert len(set(candidates(do_sample=True, **narrow))) == 1
    assert len({pipe(HOTEL, do_sample=True, num_beams=1)["reply"] for _ in range(6)}) > 1
    for wrong in ({"num_beam": 2}, {"num_beams": 0}, {"temperature": 0}):
        with pytest.raises(UniConvError, match=next(iter(wrong))):
            pipe(HOTEL, **wrong)


def test_attentions_come_from_generate_too(agent):
    inputs = agent.processor(HOTEL)
    maps = agent.model.generate(**inputs, lookup=agent.database.counts, output_attentions=True).attentions
    assert {name.split(".")[0] for name in maps} == {"slot", "domain", "pair", "reply"}
    assert maps["domain.0.dialogue"].shape == (1, 8, 5, inputs["input_ids"].size(1))
    assert AutoModel.from_pretrained(pretrained_path(), output_attentions=True)(**inputs).attentions


def test_the_pipeline_returns_the_attentions_that_generate_does(pipe, agent):
    maps = agent.model.generate(**agent.processor(HOTEL), lookup=agent.database.counts, output_attentions=True)
    turn = pipe(HOTEL, output_attentions=True)
    attentions = turn.pop("attentions")
    assert turn == pipe(HOTEL)
    assert attentions.keys() == maps.attentions.keys()
    for name, weights in attentions.items():
        if not name.startswith("reply"):  # The agent's search is steered, so its best reply may be another.
            torch.testing.assert_close(weights, maps.attentions[name])


def test_each_conversation_of_a_batch_gets_its_own_attentions(pipe):
    messages = ["I need a train to Ely on Monday, leaving after ten in the morning.", " ", "A cheap hotel."]
    first, refused, last = pipe(messages, output_attentions=True)
    assert refused["attentions"] == {}
    for message, turn in ((messages[0], first), (messages[2], last)):
        for name, alone in pipe(message, output_attentions=True)["attentions"].items():
            assert len(turn["attentions"][name]) == 1
            if not name.startswith("reply"):
                padded = turn["attentions"][name]
                torch.testing.assert_close(padded[..., : alone.size(3)], alone, atol=1e-4, rtol=0)


def test_attentions_may_be_asked_for_wherever_transformers_allows(pipe):
    assert pipe(HOTEL, generation_config=GenerationConfig(output_attentions=True))["attentions"]
    assert pipeline(TASK, model=pipe.model, output_attentions=True)(HOTEL)["attentions"]
    by_config = pipeline(TASK, model=AutoModel.from_pretrained(pretrained_path(), output_attentions=True))
    assert by_config(HOTEL)["attentions"]
    assert by_config(HOTEL, output_attentions=False) == pipe(HOTEL)


def test_the_usual_keywords_of_a_processor_and_of_forward(agent):
    inputs = agent.processor(HOTEL, return_tensors="pt")
    as_tuple = agent.model(**inputs, return_dict=False, output_hidden_states=False)
    assert isinstance(as_tuple, tuple)
    torch.testing.assert_close(as_tuple, agent.model(**inputs).to_tuple())
    with pytest.raises(UniConvError, match="return_tensors"):
        agent.processor(HOTEL, return_tensors="np")
    tokens, pairs = agent.model(**inputs, output_hidden_states=True).hidden_states
    assert (tokens.shape[:2], pairs.size(1)) == (inputs["input_ids"].shape, len(agent.model.schema.pairs))


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_another_dtype_gives_the_same_state(dtype):
    pipe = pipeline(TASK, model=pretrained_path(), dtype=dtype, device="cpu")
    assert (pipe.model.dtype, pipe(HOTEL)["state"]) == (dtype, STATE)


def test_a_saved_pipeline_is_a_whole_model(pipe, tmp_path):
    pipe.save_pretrained(tmp_path)
    assert pipeline(TASK, model=tmp_path)(HOTEL) == pipe(HOTEL)


def test_changed_weights_keep_the_old_licences_but_not_the_old_scores(overfitted, tmp_path):
    model = UniConvForDialogue.from_pretrained(overfitted)
    model.tracker.request.bias.data += 1
    model.save_pretrained(tmp_path)
    old, new = ((folder / "README.md").read_text() for folder in (overfitted, tmp_path))
    assert [part in new for part in ("model-index", "## Training", "## Validation", "## Usage")] == [False] * 3 + [True]
    assert new.endswith(old[old.index("## Licences") :])
    assert Agent.from_pretrained(tmp_path).domains


def edit(**fields):
    return lambda folder: (folder / "config.json").write_text(
        json.dumps(json.loads((folder / "config.json").read_text()) | fields)
    )


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        (lambda folder: (folder / "model.safetensors").unlink(), "no model.safetensors"),
        (lambda folder: os.truncate(folder / "model.safetensors", 5000), "damaged"),
        (lambda folder: os.truncate(folder / "config.json", 50), "config.json"),
        (lambda folder: os.truncate(folder / "tokenizer.json", 50), "damaged"),
        (edit(format_version=2), "format_version 2"),
        (edit(num_pair_layers=3), "do not fit"),
        (edit(intermediate_size=16), "do not fit"),
        (edit(model_type="bert"), "'bert'"),
    ],
)
def test_a_damaged_folder_names_its_cause(overfitted, tmp_path, damage, named):
    damage(shutil.copytree(overfitted, tmp_path / "model"))
    with pytest.raises((UniConvError, OSError), match=named):
        Agent.from_pretrained(tmp_path / "model")
