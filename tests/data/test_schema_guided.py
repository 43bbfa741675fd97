import json

import pytest

from uniconv_hf.data.loading import load_corpus
from uniconv_hf.errors import UniConvError


def write(folder, prefix):
    """`prefix` is MultiWOZ 2.2's way of naming a slot."""

    def user(text, service, values, requested=()):
        named = {prefix(service) + slot: said for slot, said in values.items()}
        state = {"slot_values": named, "requested_slots": [prefix(service) + slot for slot in requested]}
        return {"speaker": "USER", "utterance": text, "frames": [{"service": service, "state": state}]}

    def service(name, **slots):
        specs = [{"name": prefix(name) + s, "is_categorical": bool(v), "possible_values": v} for s, v in slots.items()]
        return {"service_name": name, "slots": specs}

    for split, town in (("train", "Ely"), ("dev", "Hull")):
        reply = {
            "speaker": "SYSTEM",
            "utterance": "Done.",
            "frames": [{"service": "inn", "actions": [{"act": "OFFER"}]}],
        }
        turns = [user(f"An inn in {town}. Its phone?", "inn", {"town": [town, f"{town} town"]}, ["phone"]), reply]
        turns.append(user("And a shared cab.", "cab", {"kind": ["shared"]}))
        (folder / split).mkdir()
        (folder / split / "dialogues_001.json").write_text(json.dumps([{"dialogue_id": "1_00000", "turns": turns}]))
    services = [service("inn", town=[], phone=[]), service("cab", kind=["shared", "private"]), service("bank", sum=[])]
    (folder / "schema.json").write_text(json.dumps(services))
    return folder


@pytest.mark.parametrize("prefix", [lambda _: "", lambda service: f"{service}-"])
def test_states_add_up_over_services(tmp_path, prefix):
    corpus = load_corpus(write(tmp_path, prefix))
    first, second = corpus.split("validation")[0].turns
    assert (first.requested, first.acts, first.system) == ({"inn": ["phone"]}, ["inn-offer"], "Done.")
    assert second.state == {"inn": {"town": "hull|hull town"}, "cab": {"kind": "shared"}}
    assert (set(corpus.schema.domains), corpus.schema.slot("cab", "kind").values) == (
        {"inn", "cab"},
        ["private", "shared"],
    )


def test_a_damaged_part_is_named(tmp_path):
    (write(tmp_path, lambda _: "") / "dev" / "dialogues_002.json").write_text("[{")
    with pytest.raises(UniConvError, match=r"dialogues_002\.json"):
        load_corpus(tmp_path)
